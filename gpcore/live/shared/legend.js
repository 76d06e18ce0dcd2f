// A panel's legend. Each drawing lists its entries again, and only those that differ are touched,
// because a new entry lays out the whole figure.

import { html, paint, placeChildren, setText } from "./dom.js";

function makeEntry(label, swatch, ends) {
  const sample = html("span", { class: `gp-swatch gp-${swatch}` });
  const name = setText(html("span"), label);
  const parts = ends.length ? [name, ends[0], sample, ends[1]] : [sample, name];
  return { swatch, ends: String(ends), sample, element: html("span", { class: "gp-key" }, ...parts) };
}

export class Legend {
  element = html("div", { class: "gp-legend" });
  #entries = new Map();
  #previous;
  #shown = [];

  begin() {
    [this.#previous, this.#entries] = [this.#entries, new Map()];
  }

  /** Adds an entry after the earlier ones, unless one of them has its label. */
  add(label, swatch, { color, opacity = 1, style = "", ends = [] }) {
    if (this.#entries.has(label)) return;
    let entry = this.#previous.get(label);
    if (entry?.swatch !== swatch || entry.ends !== String(ends)) entry = makeEntry(label, swatch, ends);
    this.#entries.set(label, entry);
    style = `color: ${paint(color)}; opacity: ${opacity}; ${style}`;
    if (style !== entry.style) entry.sample.setAttribute("style", (entry.style = style));
  }

  end() {
    const elements = Array.from(this.#entries.values(), ({ element }) => element);
    if (elements.length === this.#shown.length && elements.every((element, i) => element === this.#shown[i])) return;
    placeChildren(this.element, (this.#shown = elements));
  }
}
