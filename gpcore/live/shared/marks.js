// The SVG elements of a panel's marks. A drawing reuses those of the last, and changes what differs.

import { keepChildren, placeChildren, setAttributes, svg } from "./dom.js";

export class Marks {
  element = svg("g");
  #marks = [];
  #unused = [];
  #rearranged = false;
  #clipPath;

  constructor(clipId) {
    this.#clipPath = `url(#${clipId})`;
  }

  begin() {
    this.#unused.unshift(...this.#marks.splice(0));
  }

  /** Draws one element over the earlier ones, and returns it. */
  add(tag, attributes, clip) {
    // Matched by style and not by place, so that one more mark does not restyle all that follow it.
    const index = this.#unused.findIndex(
      (old) => old.tag === tag && old.clip === clip && old.attributes.style === attributes.style,
    );
    const mark = index < 0 ? { tag, clip, element: svg(tag), attributes: {} } : this.#unused.splice(index, 1)[0];
    this.#rearranged ||= index !== 0;
    this.#marks.push(mark);
    for (const name in mark.attributes) if (!(name in attributes)) mark.element.removeAttribute(name);
    for (const name in attributes) {
      if (attributes[name] !== mark.attributes[name]) mark.element.setAttribute(name, attributes[name]);
    }
    mark.attributes = attributes;
    return mark.element;
  }

  end() {
    if (!this.#rearranged && !this.#unused.length) return;
    [this.#rearranged, this.#unused] = [false, []];
    // Each clip is painted apart, so neighbouring marks share one.
    const runs = [];
    for (const { clip, element } of this.#marks) {
      if (clip !== runs.at(-1)?.clip) runs.push({ clip, elements: [] });
      runs.at(-1).elements.push(element);
    }
    const groups = keepChildren(this.element, runs.length, () => svg("g"));
    runs.forEach(({ clip, elements }, i) => {
      placeChildren(setAttributes(groups[i], { "clip-path": clip ? this.#clipPath : "none" }), elements);
    });
  }
}
