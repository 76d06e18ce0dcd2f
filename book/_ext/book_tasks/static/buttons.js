// The buttons that tasks and cells share.

import { html } from "../../../../gpcore/live/shared/dom.js";

export function button(label, kind, action) {
  const element = html("button", { type: "button", class: `task-${kind}` }, label);
  element.addEventListener("click", action);
  return element;
}

/** Stand-ins for the keys that a phone lacks. */
export function touchButtons(editor) {
  const buttons = [
    button("Indent", "touch", () => editor.indent(false)),
    button("Outdent", "touch", () => editor.indent(true)),
    button("Undo", "touch", () => editor.undo()),
  ];
  // Without this, a phone's keyboard would close and open again at each press.
  for (const each of buttons) each.addEventListener("mousedown", (event) => event.preventDefault());
  return buttons;
}
