// The probe: a panel's values under the pointer, a finger or the arrow keys.

import { clamp } from "./arrays.js";
import { html, paint, setAttributes } from "./dom.js";
import { arrowSteps, isTouch } from "./gestures.js";
import { ProbeTable } from "./probe_table.js";
import { tabulate } from "./readings.js";
import { formatValue, niceStep, roundTo } from "./scales.js";

export class Probe {
  /** The name of the probe's own height, where it moves up and down too: on a map, for one. */
  height;
  /** A heat map's [columns, rows]. The probe then goes from cell to cell. */
  cells;
  /** What a click does, as `{ label, run(x, y) }`. Enter does it too, and so does a button after a tap. */
  action;
  #panel;
  #readers = [];
  #place;
  #movedBy; // "keys", "mouse" or "touch"
  #marks = html("div", { class: "gp-probe" });
  #table;

  constructor(panel) {
    this.#panel = panel;
    const { plot } = panel;
    this.#table = new ProbeTable(plot, () => {
      this.action.run(...this.#place);
      this.hide();
    });
    setAttributes(plot, { tabindex: 0, role: "application" }).append(this.#marks, this.#table.element);
    const point = (event) => {
      if (event.target.closest(".gp-grip")) this.hide();
      else if (!event.target.closest("button")) this.pointAt(event);
    };
    let pressed = false;
    plot.addEventListener("pointermove", point);
    plot.addEventListener("pointerdown", (event) => {
      pressed = true;
      point(event);
    });
    plot.addEventListener("click", () => this.#movedBy === "touch" && this.#table.reveal());
    // A reading outlasts the finger that hid it, but not a scroll.
    plot.addEventListener("pointerleave", (event) => !isTouch(event) && this.#movedBy === "mouse" && this.hide());
    plot.addEventListener("pointercancel", () => this.hide());
    plot.addEventListener("focus", () => !pressed && this.#step([0, 0]));
    plot.addEventListener("blur", () => this.hide());
    plot.addEventListener("focusout", ({ relatedTarget }) => (pressed &&= plot.contains(relatedTarget)));
    plot.addEventListener("keydown", (event) => {
      if (event.target !== plot) return;
      const steps = arrowSteps(event);
      // After a click, Up and Down still scroll the page.
      if (steps && (steps[0] || (this.height && !pressed))) this.#step(steps);
      else if (event.key === "Enter" && this.#place && !event.repeat) this.action?.run(...this.#place);
      else if (event.key === "Escape" && this.#place) this.hide();
      else return;
      event.preventDefault();
    });
  }

  clear() {
    this.#readers = [];
    this.cells = undefined;
  }

  /** Adds a mark's reader (see readings.js), under the label and colour of its style. */
  add(read, { label, color = "ink", probe = true, digits } = {}) {
    if (probe) this.#readers.push({ read, color, digits, label: probe === true ? label : probe });
  }

  hide() {
    this.#place = undefined;
    this.#marks.replaceChildren();
    this.#table.hide();
  }

  /** Reads the marks under a pointer. */
  pointAt(event) {
    const panel = this.#panel;
    const pixel = panel.pixelAt(event);
    const sliding = event.type === "pointermove" && event.buttons && this.#place; // it stops at the edge
    if (panel.isOutside(...pixel) && !sliding) return this.hide();
    this.#moveTo(this.cells ? this.#cellAt(pixel, [0, 0]) : panel.valuesAt(pixel), isTouch(event) ? "touch" : "mouse");
  }

  #step(steps) {
    const panel = this.#panel;
    const { left, top, width, height } = panel.area;
    const [x, y] = this.#place ?? panel.valuesAt([left + width / 2, top + height / 2]);
    const place = this.cells
      ? this.#cellAt([panel.x(x), panel.y(y)], steps)
      : [panel.x.step(x, steps[0]), this.height ? panel.y.step(y, steps[1]) : undefined];
    this.#moveTo(place, "keys");
  }

  /** The centre of the cell that lies `steps` from the one at a pixel. */
  #cellAt(pixel, steps) {
    const { x, y, area } = this.#panel;
    return [[x, area.left, area.width], [y, area.top, area.height]].map(([scale, start, length], i) => {
      const size = length / this.cells[i];
      const cell = clamp(Math.floor((pixel[i] - start) / size) + steps[i], 0, this.cells[i] - 1);
      const [from, centre] = [0, 0.5].map((share) => scale.invert(start + (cell + share) * size));
      return roundTo(centre, niceStep(Math.abs(centre - from)) / 1e9);
    });
  }

  #moveTo(place, movedBy) {
    if (movedBy === this.#movedBy && String(place) === String(this.#place)) return;
    [this.#place, this.#movedBy] = [place, movedBy];
    this.show();
  }

  /** Reads the marks at the probe's place, if it has one. */
  show() {
    if (!this.#place) return;
    const [x, y] = this.#place;
    const panel = this.#panel;
    if (panel.isOutside(panel.x(x), panel.area.top)) return this.hide(); // the axis has changed
    const readings = this.#read();
    const rows = [
      { name: panel.x.axis.label ?? "x", text: formatValue(panel.x.axis, x) },
      ...(this.height ? [{ name: this.height, text: formatValue(panel.y.axis, y) }] : []),
      ...tabulate(panel, readings),
    ];
    this.#table.show(rows, {
      speech: this.#movedBy === "keys" ? "polite" : "off",
      action: this.#movedBy === "touch" && this.action?.label,
    });
    const spots = readings
      .filter(({ dot }) => dot)
      .map(({ dot, color }) => ({ pixel: [panel.x(dot[0]), panel.y(dot[1])], color }))
      .filter(({ pixel }) => !panel.isOutside(...pixel));
    this.#drawMarks(spots);
    this.#table.place([panel.x(x), ...spots.map(({ pixel }) => pixel[0])]);
  }

  #read() {
    const all = this.#readers.flatMap(({ read, ...style }) => {
      const reading = read(this.#place);
      return reading ? [{ ...style, ...reading }] : [];
    });
    const dots = all.filter((reading) => "distance" in reading).reverse(); // the top one wins a tie
    const [nearest] = dots.sort((a, b) => a.distance - b.distance);
    return all.filter((reading) => reading === nearest || !dots.includes(reading));
  }

  #drawMarks(spots) {
    const panel = this.#panel;
    const [x, y] = this.#place;
    const { left, top, width, height } = panel.area;
    const hair = (...box) => html("i", { class: "gp-hair", style: panel.cover(...box) });
    const spot = ({ pixel, color }) =>
      html("i", { class: "gp-spot", style: `${panel.position(...pixel)} color: ${paint(color)}` });
    const level = this.height ? [hair(left, panel.y(y), width, 0)] : [];
    this.#marks.replaceChildren(hair(panel.x(x), top, 0, height), ...level, ...spots.map(spot));
  }
}
