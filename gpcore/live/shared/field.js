// A field that shows a number whole, and takes a typed one.

import { html, plainText } from "./dom.js";
import { AmbiguousNumber, readNumber } from "./numbers.js";
import { formatNumber, significant } from "./scales.js";

export function fieldText(value, digits = 6) {
  const rounded = significant(value, digits);
  const texts = [String(rounded), rounded.toExponential().replace("+", "")];
  return texts[Number(texts[1].length + 3 < texts[0].length)].replace("-", "−");
}

function limitsText({ label, low, high, integer, step }) {
  const steps = integer && step > 1 ? `, in steps of ${step}` : "";
  return `${label} takes a ${integer ? "whole " : ""}number from ${formatNumber(low, 5)} to ${formatNumber(high, 5)}${steps}.`;
}

/**
 * `set` gets what is typed, and `say` a refusal. The field has room for `characters` at least, so
 * that the controls do not rewrap under the reader's finger.
 */
export function numberField(spec, set, say, characters = 5) {
  const input = html("input", {
    type: "text",
    class: "gp-value",
    inputmode: spec.low < 0 ? "text" : "decimal", // an iPhone's number pad has no minus
    enterkeyhint: "done",
    autocomplete: "off",
    "aria-label": `${plainText(spec.label)}, typed`,
  });
  const element = html("span", { class: "gp-field" }, input);
  let current, shown = "", room;

  function takeTyped() {
    if (input.value === shown) return;
    try {
      // Only a count's limits say how large it is likely to be.
      const value = readNumber(input.value, spec.integer ? spec.high : 0);
      set(value);
      const allowed = value >= spec.low && value <= spec.high && !(spec.integer && (value - spec.low) % (spec.step ?? 1));
      if (!allowed) say(limitsText(spec));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      say(error instanceof AmbiguousNumber ? error.message : limitsText(spec));
    }
    input.value = shown;
  }
  input.addEventListener("focus", () => input.select());
  input.addEventListener("change", takeTyped);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") takeTyped(); // in JupyterLab, Enter brings no change event
    if (event.key !== "Escape" || input.value === shown) return;
    event.preventDefault(); // or it would close the lecture view too
    input.value = shown;
  });

  /** Shows a value, or nothing. */
  function show(value, digits) {
    if (value === current && room) return;
    current = value;
    input.value = shown = value === undefined ? "" : fieldText(value, digits);
    if (room !== Math.max(characters, shown.length)) {
      room = Math.max(characters, shown.length);
      element.style.setProperty("--characters", room);
    }
  }
  return { element, input, show };
}
