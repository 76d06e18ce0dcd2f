// What was read, and the reader's choices: the target, the goal, and each column's role and range.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { typedNumber } from "../../../../gpcore/live/shared/numbers.js";
import { paragraphs, part, tableOf } from "./parts.js";

const ROLES = {
  number: "A number",
  log: "A number, log scale",
  choice: "A choice",
  error: "The result’s SD",
  unused: "Not used",
};
const LIMITS = { low: "From", high: "To", step: "Step" };
const OPTIONS = ["sheet", "encoding", "decimal", "failed"];

/** A number, or else the text, which Python then refuses. A table's 45% is 45, and so is this. */
function typed(text) {
  const number = typedNumber(text.replace(/%\s*$/, ""));
  return Number.isNaN(number) ? text : number;
}

export class Setup {
  #form = part("setup");
  #names = [];
  #rows = [];
  #edits = new Map(); // by name, what the reader has changed of a column, in this table or an earlier one
  #source;
  #target = "";

  constructor(onChange) {
    this.#form.addEventListener("change", ({ target }) => {
      if (target.name === "target") this.#target = target.value;
      onChange();
    });
    // Enter in a field takes its value. Only the button starts the work.
    this.#form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
      event.preventDefault();
      event.target.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }

  get goal() {
    return this.#form.elements.goal.value;
  }

  choices() {
    const { elements } = this.#form;
    const options = Object.fromEntries(OPTIONS.map((name) => [name, elements[name].value]));
    return { ...options, keep: elements.keep.checked, target: this.#target, edits: [...this.#edits.values()] };
  }

  /** The result that was offered counts from now on as the reader's choice. */
  acceptTarget() {
    this.#target = this.#form.elements.target.value;
  }

  /** Readies the form for another table. How to read it is kept only if it is from the same `source`. */
  begin(name, source) {
    part("name").textContent = name;
    if (source === this.#source) return;
    this.#source = source;
    const { sheet, encoding, decimal, failed, keep } = this.#form.elements;
    sheet.replaceChildren();
    encoding.selectedIndex = decimal.selectedIndex = 0;
    [failed.value, keep.checked, part("options").open] = ["", false, false];
  }

  hide() {
    this.#form.hidden = part("problem").hidden = true;
  }

  lock(isLocked) {
    part("choices").disabled = isLocked;
    part("fit").setAttribute("aria-disabled", isLocked);
  }

  refuse(message, isTooLarge = false) {
    part("problem").hidden = !message;
    if (part("fault").textContent !== message) part("fault").textContent = message;
    part("notebook").hidden = !isTooLarge;
  }

  focusProblem() {
    if (!part("problem").hidden) part("problem").focus();
  }

  show(reading) {
    const names = reading.settings.map(({ name }) => name);
    if (names.length && JSON.stringify(names) !== JSON.stringify(this.#names)) {
      this.#names = names;
      this.#form.elements.target.replaceChildren(...names.map((name) => html("option", { value: name }, name)));
      this.#rows = names.map((name) => this.#row(name));
      part("columns").replaceChildren(...this.#rows.map(({ element }) => element));
    }
    this.#form.hidden = false;
    part("found").hidden = part("roles").hidden = !names.length;
    this.refuse(reading.problem, reading.is_too_large);
    part("notes").replaceChildren(...paragraphs(reading.notes));
    this.#showOptions(reading);
    this.#showRows(reading);
    reading.settings.forEach((setting, j) => this.#rows[j].show(setting));
    this.#form.elements.target.selectedIndex = reading.settings.findIndex(({ role }) => role === "target");
  }

  #showOptions({ sheets, controls, problem }) {
    const { elements } = this.#form;
    const { sheet, encoding } = elements;
    const [chosen, listed] = [sheet.value, [...sheet.options].map(({ value }) => value)];
    if (JSON.stringify(sheets) !== JSON.stringify(listed)) {
      sheet.replaceChildren(...sheets.map((name) => html("option", { value: name }, name)));
      if (sheets.includes(chosen)) sheet.value = chosen;
    }
    sheet.closest("label").hidden = sheets.length < 2;
    encoding.closest("label").hidden = sheets.length > 0;
    for (const name of [...OPTIONS, "keep"]) {
      elements[name].closest("label").classList.toggle("table-wanted", controls.includes(name));
    }
    if (controls.length || (problem && sheets.length > 1)) part("options").open = true;
  }

  #showRows({ settings, rows }) {
    const cell = (tag, text, j, isFault) => {
      const kind = isFault ? "table-fault" : `table-${settings[j].role}`;
      return html(tag, { class: kind, ...(tag === "th" && { scope: "col" }) }, text);
    };
    const header = ["Row", ...settings.map(({ name }, j) => cell("th", name, j))];
    const lines = rows.map(({ number, cells, faults }) => [
      html("th", { scope: "row" }, String(number)),
      ...cells.map((text, j) => cell("td", text, j, faults[j])),
    ]);
    const { scrollTop = 0, scrollLeft = 0 } = part("rows").firstElementChild ?? {};
    const box = tableOf("The table, as it was read", [header, ...lines]);
    part("rows").replaceChildren(box);
    const fault = box.querySelector(".table-fault");
    if (fault) box.scrollTo(fault.offsetLeft - box.clientWidth / 2, fault.offsetTop - box.clientHeight / 2);
    else box.scrollTo(scrollLeft, scrollTop);
  }

  /** One column's controls. They stay in place, since the reader may be typing when an answer comes. */
  #row(name) {
    const edit = (key, value) => this.#edits.set(name, { name, ...this.#edits.get(name), [key]: value });
    const options = Object.entries(ROLES).map(([value, text]) => html("option", { value }, text));
    const role = html("select", { "aria-label": `${name} is` }, ...options);
    role.addEventListener("change", () => edit("role", role.value));
    const fields = Object.entries(LIMITS).map(([key, label]) => {
      const input = html("input", { type: "text", "aria-label": `${name}, ${label}`, spellcheck: false, placeholder: key === "step" ? "any" : "" });
      // An empty step means none. An empty limit is not sent, and so goes back to the table's own.
      input.addEventListener("change", () => edit(key, input.value.trim() ? typed(input.value) : key === "step" ? null : undefined));
      let isTyping = false;
      input.addEventListener("input", () => (isTyping = true));
      input.addEventListener("change", () => (isTyping = false));
      // The browser sees no change in a value that was typed back after Enter.
      input.addEventListener("blur", () => isTyping && input.dispatchEvent(new Event("change", { bubbles: true })));
      const write = (setting) => {
        const text = String(setting[key] ?? "");
        if (!isTyping && input.value !== text) input.value = text;
      };
      return { element: html("label", {}, html("span", {}, label), input), write };
    });
    const range = html("div", { class: "table-range" }, ...fields.map(({ element }) => element));
    const note = html("div", { class: "table-note" });
    const fault = html("div", { class: "table-refusal", translate: "no" });
    const element = html("div", { class: "table-column" }, html("b", { translate: "no" }, name), role, range, note, fault);
    function show(setting) {
      element.hidden = setting.role === "target";
      element.dataset.role = role.value = setting.role;
      range.hidden = !["number", "log"].includes(setting.role);
      [note.hidden, note.textContent] = [!range.hidden, setting.note];
      [fault.hidden, fault.textContent] = [!setting.fault, setting.fault];
      for (const { write } of fields) write(setting);
      if (setting.fault && element.contains(document.activeElement)) fault.scrollIntoView({ block: "nearest" });
    }
    return { element, show };
  }
}
