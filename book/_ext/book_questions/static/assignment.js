// An assignment is a link: progress.html?tasks=a,b&questions=c&answers=d.

import { copyText, html } from "../../../../gpcore/live/shared/dom.js";
import { NOUNS, chaptersWith, counted, words } from "./items.js";
import { readNote, writeNote } from "./records.js";

const KINDS = ["tasks", "questions", "answers"];

/** The items that a query names, as {kind, name}. */
export function readAssignment(search) {
  const query = new URLSearchParams(search);
  return KINDS.flatMap((kind) => {
    const names = new Set(query.getAll(kind).flatMap((list) => list.split(",")));
    return [...names].filter(Boolean).map((name) => ({ kind, name }));
  });
}

/** So that a student who comes back by the contents finds the last assignment that they opened. */
export function rememberAssignment() {
  if (readAssignment(location.search).length) writeNote("assignment", { query: location.search });
}

export function currentAssignment() {
  const linked = readAssignment(location.search);
  return linked.length ? linked : readAssignment(readNote("assignment").query);
}

export function forgetAssignment() {
  writeNote("assignment", {});
  history.replaceState(history.state, "", location.pathname);
}

export const isAmong = (items) => (item) => items.some(({ kind, name }) => kind === item.kind && name === item.name);

/** Fills a form with tick boxes, and keeps its link in step with them. */
export function startPicker(form) {
  const isAssigned = isAmong(readAssignment(location.search));
  const { address, copy } = form.elements;
  const status = form.querySelector("[role=status]");
  const row = (item) => {
    const box = html("input", { type: "checkbox", name: item.kind, value: item.name });
    box.checked = isAssigned(item);
    const noun = item.kind === "tasks" ? "" : html("small", {}, NOUNS[item.kind], " ");
    return html("label", {}, box, html("span", {}, noun, words(item)));
  };
  const fold = ({ title, items }) => {
    const summary = html("summary", {}, html("span", {}, title), html("span", { class: "progress-count" }));
    return html("details", { class: "dropdown progress-chapter" }, summary, ...items.map(row));
  };
  const folds = chaptersWith().map(fold);
  form.prepend(...folds);

  const update = () => {
    const ticked = new FormData(form);
    const kinds = KINDS.filter((kind) => ticked.has(kind));
    const query = kinds.map((kind) => `${kind}=${ticked.getAll(kind).join(",")}`).join("&");
    address.value = query && new URL(`?${query}`, location.href).href;
    copy.disabled = !query;
    status.textContent = kinds.map((kind) => counted(ticked.getAll(kind).length, kind)).join(", ");
    for (const each of folds) {
      const count = each.querySelectorAll(":checked").length;
      each.querySelector(".progress-count").textContent = count ? `${count} ticked` : "";
    }
  };
  form.addEventListener("change", update);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const isCopied = await copyText(address.value);
    if (!isCopied) address.select();
    status.textContent = isCopied ? "Link copied." : "The browser refused to copy the link. It is selected, for you to copy.";
  });
  update();
}
