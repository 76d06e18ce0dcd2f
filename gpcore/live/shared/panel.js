// The marks that a figure draws, in the units of a panel's axes. Later marks lie on top.
// A style may have color (a name in the palette), opacity, width, dashed and a legend label.
// The probe reads a mark under its label, or under the name `probe`, unless that is false.
// For values that were stored roughly, `digits` is the most significant figures that it shows.

import { entry, linspace } from "./arrays.js";
import { paint, pathPoint, setText } from "./dom.js";
import { Frame } from "./frame.js";
import { bandPath, linePath, relativeSteps } from "./polyline.js";
import { Probe } from "./probe.js";
import { readBand, readBars, readLine, readPoints, readSpan, readSpread } from "./readings.js";

/** Two slashes across a bar whose end lies beyond the axis, in pixels as [across, along]. */
function cutMarks(end, [first, last], [side, otherSide]) {
  const places = end < first - 1 ? [first + 8, first + 15] : end > last + 1 ? [last - 8, last - 15] : [];
  return places.map((place) => [[side, place + 3], [otherSide, place - 3]]);
}

export class Panel extends Frame {
  probe = new Probe(this);

  constructor(options) {
    super(options);
    if (options.square) this.probe.height = options.y.label ?? "y";
  }

  begin() {
    super.begin();
    this.probe.clear();
  }

  end() {
    super.end();
    this.probe.show();
  }

  #pixel(x, y) {
    return pathPoint(this.x(x), this.y(y));
  }

  /** Strokes SVG path data, given in pixels. */
  stroke(d, { color = "ink", width = 2, opacity = 1, dashed = false, label } = {}) {
    this.mark("path", {
      d,
      class: "gp-stroke",
      style: `stroke: ${paint(color)}`,
      "stroke-width": width,
      "stroke-dasharray": dashed ? "5 5" : "none",
      "stroke-opacity": opacity,
    });
    this.legend(label, dashed ? "dashed" : "line", { color, opacity });
  }

  /** Fills SVG path data, given in pixels. */
  fill(d, { color = "ink", opacity = 0.16, label } = {}) {
    this.mark("path", { d, style: `fill: ${paint(color)}`, "fill-opacity": opacity });
    this.legend(label, "area", { color, opacity: Math.min(1, opacity + 0.1) });
  }

  /** A line through the points. A null in ys leaves a gap. */
  line(xs, ys, style) {
    this.lines([[xs, ys]], style);
  }

  /** Many lines [xs, ys] of one style, which are quicker to draw as one mark. */
  lines(curves, style) {
    this.stroke(curves.map(([xs, ys]) => linePath(this, xs, ys)).join(""), style);
    for (const [xs, ys] of curves) this.probe.add(readLine(this, xs, ys), style);
  }

  /** One line, moved along a linear x axis by each of the `shifts`. Its corners are found only once. */
  copies(xs, ys, shifts, style) {
    const steps = relativeSteps(this, xs, ys);
    this.stroke(shifts.map((shift) => `M${this.#pixel(xs[0] + shift, ys[0])}${steps}`).join(""), style);
    for (const shift of shifts) this.probe.add((place) => readLine(this, xs.map((x) => x + shift), ys)(place), style);
  }

  /** Sample paths of one colour, each fainter than the last so that the eye can follow one. */
  paths(xs, paths, { width = 1.8, opacity = 1, ...style } = {}) {
    paths.forEach((ys, i) => {
      const fade = 1 - (0.55 * i) / Math.max(paths.length - 1, 1);
      this.line(xs, ys, { ...style, width, opacity: opacity * fade });
    });
  }

  /** The region between lower and upper, each an array or a number. */
  band(xs, lower, upper, style) {
    this.fill(bandPath(this, xs, lower, upper), style);
    this.probe.add(readBand(this, xs, lower, upper), style);
  }

  /** A mean inside its band, as `predict` gives them. A label of "" leaves that legend entry out. */
  prediction(xs, { mean, variance, lower, upper }, style = {}) {
    const { color = "posterior", label = "mean", bandLabel = "95% band of f", ...line } = style;
    this.band(xs, lower, upper, { color, label: bandLabel });
    this.line(xs, mean, { color, width: 2.5, label, ...line });
    if (!variance) return;
    this.probe.add(readSpread(this, xs, variance, Math.sqrt), { color, probe: "standard deviation" });
    this.probe.add(readSpread(this, xs, variance, Number), { color, probe: "variance" });
  }

  segment(x0, y0, x1, y1, style) {
    this.line([x0, x1], [y0, y1], { probe: Boolean(style?.label) && x0 !== x1, ...style });
  }

  /** A vertical rule at {x}, or a horizontal one at {y}. */
  rule({ x, y }, style) {
    const { left, right, top, bottom } = this.area;
    const d = y === undefined ? `M${this.x(x)},${top}V${bottom}` : `M${left},${this.y(y)}H${right}`;
    const rule = { color: "muted", width: 1.2, dashed: true, ...style };
    this.stroke(d, rule);
    if (y !== undefined && rule.label) this.probe.add(() => ({ values: [y] }), rule);
  }

  /** Dots. Those whose centres are outside the panel are left out. */
  points(xs, ys, { color = "data", radius: r = 4.5, opacity = 1, hollow = false, ...style } = {}) {
    // A dot with no outline is the round cap of a line of no length, which is far cheaper than arcs.
    const plain = !hollow && r < 3;
    const shape = plain ? "h0" : `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
    let d = "";
    for (let i = 0; i < xs.length; i++) {
      const x = this.x(xs[i]), y = this.y(entry(ys, i));
      if (!this.isOutside(x, y)) d += `M${pathPoint(x, y)}${shape}`;
    }
    const [inside, edge] = hollow || plain ? ["paper", color] : [color, "paper"];
    const attributes = {
      d,
      class: "gp-stroke",
      style: `fill: ${plain ? "none" : paint(inside)}; stroke: ${paint(edge)}`,
      "stroke-width": plain ? 2 * r : 1.5,
      "stroke-opacity": opacity,
      "fill-opacity": opacity,
    };
    this.mark("path", attributes, { clip: false });
    this.legend(style.label, hollow ? "ring" : "dot", { color, opacity });
    this.probe.add(readPoints(this, xs, ys), { color, ...style });
  }

  /** Bars centred on xs, `width` wide in the units of x, from `base` to each height. */
  bars(xs, heights, { width = 0.8, base = 0, ...style } = {}) {
    const bar = (x, i) =>
      heights[i] === entry(base, i) ? "" : this.#box(x - width / 2, entry(base, i), x + width / 2, heights[i]);
    this.fill(xs.map(bar).join(""), { opacity: 0.8, ...style });
    const { top, bottom } = this.area;
    const sides = (x) => [this.x(x - width / 2), this.x(x + width / 2)];
    this.#cut(xs.map((x, i) => cutMarks(this.y(heights[i]), [top, bottom], sides(x))));
    this.probe.add(readBars(this, xs, heights, width), style);
  }

  /** A bar that lies along the x axis, from x0 to x1, at the height y. */
  sidewaysBar(x0, x1, y, { width = 0.72, ...style } = {}) {
    const sides = [y - width / 2, y + width / 2];
    this.rectangle(x0, sides[0], x1, sides[1], { opacity: 0.8, ...style });
    const marks = cutMarks(this.x(x1), [this.area.left, this.area.right], sides.map(this.y));
    this.#cut([marks.map((line) => line.map((pixel) => pixel.toReversed()))]);
    this.probe.add(readSpan(x0, x1), style);
  }

  #cut(marks) {
    const d = marks.flat().map(([from, to]) => `M${from}L${to}`);
    if (d.length) this.stroke(d.join(""), { color: "paper", width: 3 });
  }

  rectangle(x0, y0, x1, y1, style) {
    this.fill(this.#box(x0, y0, x1, y1), style);
  }

  #box(x0, y0, x1, y1) {
    const [left, bottom, right, top] = [this.x(x0), this.y(y0), this.x(x1), this.y(y1)];
    return `M${pathPoint(left, bottom)}L${pathPoint(right, bottom)}L${pathPoint(right, top)}L${pathPoint(left, top)}Z`;
  }

  /** The contour that holds probability `mass` of a two-dimensional Gaussian. */
  ellipse([x, y], [[xx, xy], [, yy]], { mass = 0.95, fill = 0.12, ...style } = {}) {
    const radius = Math.sqrt(-2 * Math.log(1 - mass));
    const a = Math.sqrt(xx);
    const b = a > 0 ? xy / a : 0;
    const c = Math.sqrt(Math.max(yy - b * b, 0));
    const outline = linspace(0, 2 * Math.PI, 97).map((angle) => {
      const [u, v] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      return this.#pixel(x + a * u, y + b * u + c * v);
    });
    const d = `M${outline.join("L")}Z`;
    this.fill(d, { color: style.color, opacity: fill });
    this.stroke(d, { width: 1.5, ...style });
  }

  /** Text at a point, moved by dx and dy pixels. The anchor is "start", "middle" or "end". */
  text(x, y, content, { color = "ink", anchor = "middle", dx = 0, dy = 0 } = {}) {
    const attributes = {
      x: this.x(x) + dx,
      y: this.y(y) + dy,
      class: "gp-text",
      style: `fill: ${paint(color)}; text-anchor: ${anchor}`,
    };
    setText(this.mark("text", attributes, { clip: false }), content);
  }
}
