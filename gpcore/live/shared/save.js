// Hands the reader a file. A page cannot learn whether it was saved: a sandboxed frame drops it in
// silence, and so does a tab that such a frame has opened. So nothing here says that it was.

import { html } from "./dom.js";

const NOTE_STYLE = "margin: 0.5rem 0; font: 0.9rem/1.4 var(--gp-sans, sans-serif); overflow-wrap: anywhere";
const BOX_STYLE = "box-sizing: border-box; width: 100%; font: 1rem monospace";

export const isFramed = () => window.self !== window.top;

/** A link to this page in a tab of its own, and its address, since a frame may forbid new tabs too. */
export function ownTab() {
  const link = html("a", { href: location.href, target: "_blank", rel: "noopener" }, "Open the book in its own tab");
  link.addEventListener("click", () => (link.href = location.href)); // a figure may have changed it
  const address = html("span", { style: "user-select: all" }, location.origin + location.pathname + location.search);
  return [link, ", or paste ", address, " into a new one."];
}

/** The file's text to copy, or for a file that is not text, where it can be saved. */
async function anotherWay(name, blob) {
  const why = "If it is not among your downloads, it was blocked or cancelled. ";
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await blob.arrayBuffer());
    const box = html("textarea", { readonly: "", rows: 3, style: BOX_STYLE, "aria-label": `The text of ${name}` }, text);
    box.addEventListener("focus", () => box.select());
    return [why, "Copy all of this text into a plain text file of that name.", box];
  } catch {
    const isSite = "content_root" in document.documentElement.dataset; // and not a notebook
    return [why, ...(isSite ? ownTab() : [])];
  }
}

/** `content` is text, bytes or a Blob. A note after the element `place` says what to do if no file comes. */
export function saveFile(name, content, type, place) {
  const blob = new Blob([content], { type });
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);

  const doubt = isFramed() ? ", but the page round this frame may block that" : "";
  const question = html("span", { style: "text-decoration: underline" }, "No file?");
  const summary = html("summary", { "aria-live": "polite" });
  const note = html("details", { class: "gp-download", style: NOTE_STYLE }, summary);
  note.addEventListener("toggle", async () => note.append(html("div", {}, ...(await anotherWay(name, blob)))), { once: true });
  if (place.nextElementSibling?.matches(".gp-download")) place.nextElementSibling.remove();
  place.after(note);
  summary.append(`The browser has been asked to save ${name}${doubt}. `, question);
}
