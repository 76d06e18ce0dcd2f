// A panel's frame: its title, axes and legend, and the layer that holds its marks.
// It is drawn at its real size in pixels, so that text is as legible on a phone as on a laptop.

import { html, keepChildren, plainText, setAttributes, setText, svg, uniqueId } from "./dom.js";
import { Legend } from "./legend.js";
import { Marks } from "./marks.js";
import { formatTicks, makeScale, ticksOf } from "./scales.js";

const NARROW = 540; // pixels, as in figure.css
const STACKED_HEIGHT = 180;
const TALL = 1.6; // the factor on the height of a panel that the lecture view sets beside two others

export class Frame {
  #options;
  #grid = svg("path", { class: "gp-grid" });
  #axisLine = svg("path");
  #ticks = [svg("text"), svg("text", { class: "gp-end" })]; // one element for an axis is laid out sooner than many
  #labels = [svg("text", { class: "gp-label" }), svg("text", { class: "gp-label" })];
  #clip = svg("rect");
  #clipId = uniqueId();
  #marks = new Marks(this.#clipId);
  #title = html("div", { class: "gp-title" });
  #legend = new Legend();
  #svg;
  #drawn = {};
  #width = 0;
  #stacks;
  #colours = new Map();
  #tallest = Infinity;
  #growth = 1;
  /** A factor on the height, by which the lecture view fills the screen. */
  stretch = 1;

  constructor({ span = 12, narrowSpan = 12, lectureSpan = span, lectureTall = false, ...options }) {
    this.#options = { title: "", height: 200, left: 44, ...options };
    this.#stacks = span < 12 && narrowSpan === 12;
    const clipPath = svg("clipPath", { id: this.#clipId }, this.#clip);
    const axes = svg("g", { class: "gp-axes" }, this.#axisLine, ...this.#ticks, ...this.#labels);
    this.#svg = svg("svg", { "aria-hidden": true }, clipPath, this.#grid, axes, this.#marks.element);
    this.plot = html("div", { class: "gp-plot" }, this.#svg);
    const style = `--span: ${span}; --narrow-span: ${narrowSpan}; --lecture-span: ${lectureSpan}`;
    const shape = lectureTall ? "tall" : lectureSpan === 12 ? "wide" : "";
    this.element = html("div", { class: "gp-panel", style, "data-lecture": shape }, this.#title, this.plot, this.#legend.element);
  }

  get title() {
    return this.#options.title;
  }

  /** Changes the title, the size or parts of the axes. Call it before drawing the marks. */
  update({ x, y, ...others }) {
    const old = this.#options;
    this.#options = { ...old, ...others, x: { ...old.x, ...x }, y: { ...old.y, ...y } };
    this.#layOut();
  }

  /** Reads the width that the page gives the panel, and says whether it has changed. */
  measure() {
    const previous = this.#width;
    this.#width = Math.max(this.element.clientWidth || previous, 120);
    // Panels that a phone puts one above another are lower, so that two fit its screen.
    const narrow = this.element.parentElement.clientWidth < NARROW;
    this.#tallest = narrow && this.#stacks ? STACKED_HEIGHT : Infinity;
    this.#growth = !narrow && this.element.matches('.gp-lecture [data-lecture="tall"]') ? TALL : 1;
    this.#layOut();
    return this.#width !== previous;
  }

  #layOut() {
    const { x, y, square, ...wanted } = this.#options;
    const room = this.#width - wanted.left - 12;
    const tallest = Math.round(this.stretch * this.#growth * Math.min(wanted.height, this.#tallest));
    const height = Math.min(tallest, square ? room : Infinity);
    const width = square ? height : room;
    const left = wanted.left + Math.round((room - width) / 2);
    const top = 8;
    this.area = { left, top, width, height, right: left + width, bottom: top + height };
    this.size = { width: this.#width, height: top + height + (x.label ? 38 : 22) };
    this.x = makeScale(x, left, left + width);
    this.y = makeScale(y, top + height, top);
  }

  /** CSS that puts an element over a pixel of the drawing, even when print rescales it. */
  position(x, y) {
    return `left: ${(100 * x) / this.size.width}%; top: ${(100 * y) / this.size.height}%;`;
  }

  /** CSS that puts an element over a rectangle of the drawing. */
  cover(x, y, width, height) {
    const size = `width: ${(100 * width) / this.size.width}%; height: ${(100 * height) / this.size.height}%;`;
    return `${this.position(x, y)} ${size}`;
  }

  /** The round values on the axes that are nearest to a pixel. */
  valuesAt([x, y]) {
    return [this.x.round(this.x.invert(x)), this.y.round(this.y.invert(y))];
  }

  /** Whether a pixel lies outside the axes. */
  isOutside(x, y) {
    const { left, right, top, bottom } = this.area;
    return x < left - 1 || x > right + 1 || y < top - 1 || y > bottom + 1;
  }

  /** The pixel of the drawing under a pointer. */
  pixelAt({ clientX, clientY }) {
    const box = this.plot.getBoundingClientRect();
    const zoom = this.size.width / box.width;
    return [(clientX - box.left) * zoom, (clientY - box.top) * zoom];
  }

  /** A palette colour's red, green and blue, for a canvas. Asking the page is slow, so they are kept. */
  channels(color) {
    // The figure has the same ones, and asking anything within it would lay out the half-drawn panels.
    const ask = () => getComputedStyle(this.plot.closest(".gp-figure")).getPropertyValue(`--gp-${color}`).trim();
    const hex = this.#colours.get(color) || ask();
    this.#colours.set(color, hex);
    return [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
  }

  forgetColours() {
    this.#colours.clear();
  }

  begin() {
    this.#marks.begin();
    this.#legend.begin();
  }

  /** Draws one SVG element. */
  mark(tag, attributes, { clip = true } = {}) {
    return this.#marks.add(tag, attributes, clip);
  }

  /** Adds a legend entry. The swatch is "line", "dashed", "area", "dot", "ring" or "ramp". */
  legend(label, swatch, look) {
    if (label) this.#legend.add(label, swatch, look);
  }

  end() {
    this.#marks.end();
    this.#legend.end();
    this.#drawFrame();
  }

  /** Draws the title and axes, and has the browser lay them out now. */
  layOutAxes() {
    this.#drawFrame();
    this.element.getBoundingClientRect();
  }

  #drawFrame() {
    if (this.#drawn.area === this.area) return; // neither updated nor measured since
    this.#drawn.area = this.area;
    const { title, x, y } = this.#options;
    this.#ifChanged("title", [title, this.area.left], () => {
      setText(this.#title, title);
      this.plot.setAttribute("aria-label", `${plainText(title) || "Plot"}. Arrow keys read its values.`);
      this.element.style.setProperty("--indent", `${this.area.left}px`);
    });
    this.#ifChanged("axes", [x, y, this.size, this.area], () => this.#drawAxes());
  }

  #ifChanged(part, inputs, draw) {
    const signature = JSON.stringify(inputs);
    if (signature !== this.#drawn[part]) draw();
    this.#drawn[part] = signature;
  }

  #drawAxes() {
    const { x, y, left: margin } = this.#options;
    const { left, right, top, bottom, width, height } = this.area;
    const xTicks = x.ticks ?? ticksOf(x, Math.max(2, width / 55));
    const yTicks = y.ticks ?? ticksOf(y, Math.max(2, height / 30));
    const crisp = (pixel) => Math.round(pixel) + 0.5;

    setAttributes(this.#svg, { viewBox: `0 0 ${this.size.width} ${this.size.height}` });
    setAttributes(this.#clip, { x: left, y: top - 1, width, height: height + 2 });
    const rows = yTicks.map((tick) => `M${left},${crisp(this.y(tick))}H${right}`);
    const stubs = xTicks.map((tick) => `M${crisp(this.x(tick))},${bottom}v4`);
    setAttributes(this.#grid, { d: rows.join("") });
    setAttributes(this.#axisLine, { d: `M${left},${crisp(bottom)}H${right}${stubs.join("")}` });
    writeTicks(this.#ticks[0], x, xTicks, (tick) => ({ x: this.x(tick), y: bottom + 17 }));
    writeTicks(this.#ticks[1], y, yTicks, (tick) => ({ x: left - 6, y: this.y(tick) + 4 }));
    const transform = `translate(${left - margin + 11},${top + height / 2}) rotate(-90)`;
    setText(setAttributes(this.#labels[0], { x: left + width / 2, y: bottom + 33 }), x.label ?? "");
    setText(setAttributes(this.#labels[1], { transform }), y.label ?? "");
  }
}

function writeTicks(text, axis, ticks, placeOf) {
  const elements = keepChildren(text, ticks.length, () => svg("tspan"));
  const texts = axis.format ? ticks.map((tick) => axis.format(tick)) : formatTicks(ticks);
  ticks.forEach((tick, i) => setText(setAttributes(elements[i], placeOf(tick)), texts[i]));
}
