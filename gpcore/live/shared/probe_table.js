// The probe's table. It lies over the panels alone, so it covers no control, and it stays in view.

import { clamp } from "./arrays.js";
import { makeButton } from "./controls.js";
import { html, keepChildren, paint, setAttributes, setText } from "./dom.js";

const GAP = 12; // pixels between the table and what it must leave clear

export class ProbeTable {
  #rows = html("div", { class: "gp-rows", "aria-atomic": true });
  element = html("div", { class: "gp-reading", hidden: "" }, this.#rows);
  #plot;
  #button;

  /** A tap only reads, so the table has a button, which calls `act`, for what a click does. */
  constructor(plot, act) {
    this.#plot = plot;
    let pressed = false; // the tap that brings the table up must not also press its button
    plot.addEventListener("pointerdown", ({ target }) => (pressed = target === this.#button));
    this.#button = makeButton("", ({ detail }) => (pressed || !detail) && act());
    this.#button.addEventListener("mousedown", (event) => event.preventDefault()); // a blur would hide it
  }

  /** `speech` is the rows' aria-live, and `action` the button's label, if it is wanted. */
  show(rows, { speech, action }) {
    this.element.hidden = false;
    setAttributes(this.#rows, { "aria-live": speech });
    const elements = keepChildren(this.#rows, rows.length, () => html("div", {}, html("span"), " ", html("b")));
    rows.forEach(({ name, color, text }, i) => {
      setAttributes(elements[i], { style: color ? `border-color: ${paint(color)}` : "" });
      setText(elements[i].firstChild, name);
      setText(elements[i].lastChild, text);
    });
    if (!action) this.#button.remove();
    else if (!setText(this.#button, action).isConnected) this.element.append(this.#button);
  }

  hide() {
    if (this.element.hidden) return;
    this.element.hidden = true;
    this.#rows.replaceChildren();
    this.#button.remove();
  }

  /** To one side of all that is being read, which is `xs` pixels across the plot. The first is the probe's own. */
  place(xs) {
    const { panels, visible } = this.#room();
    const [before, after] = [Math.min(...xs) - GAP, Math.max(...xs) + GAP];
    const [roomBefore, roomAfter] = [before - panels.across[0], panels.across[1] - after];
    // On a phone neither side may hold its lines whole, and they then wrap.
    const { style } = this.element;
    style.maxWidth = `${Math.max(roomBefore, roomAfter)}px`;
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const goesAfter = xs[0] < this.#plot.offsetWidth / 2 ? width <= roomAfter + 1 : width > roomBefore + 1;
    const within = ([start, end], wanted, size) => clamp(wanted, start, Math.max(start, end - size));
    style.left = `${within(panels.across, goesAfter ? after : before - width, width)}px`;
    style.top = `${within(panels.down, within(visible, 8, height), height)}px`;
  }

  /** Scrolls the page if it shows too little of the panels to hold the table. */
  reveal() {
    const { visible } = this.#room();
    const { offsetTop: top, offsetHeight: height } = this.element;
    if (this.element.hidden || (top >= visible[0] - 1 && top + height <= visible[1] + 1)) return;
    this.element.scrollIntoView({ block: top < visible[0] ? "center" : "nearest", behavior: "instant" });
  }

  /** The extent of the figure's panels, and of the screen below any bars, in the plot's own pixels. */
  #room() {
    const root = this.#plot.closest(".gp-figure");
    const parts = [this.#plot, this.#plot.closest(".gp-panels"), root.querySelector(".gp-controls")];
    const [own, panels, controls] = parts.map((part) => part.getBoundingClientRect());
    const zoom = own.width / this.#plot.offsetWidth;
    const from = (origin, ...edges) => edges.map((edge) => (edge - origin) / zoom);
    const bar = parseFloat(getComputedStyle(this.element).scrollMarginTop);
    return {
      panels: { across: from(own.left, panels.left, panels.right), down: from(own.top, panels.top, panels.bottom) },
      visible: from(own.top, Math.max(bar, controls.bottom), innerHeight),
    };
  }
}
