// What the progress page shows: an assignment, every chapter, and the questions missed.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { currentAssignment, forgetAssignment, isAmong } from "./assignment.js";
import { NOUNS, allItems, chaptersWith, link, standing } from "./items.js";

const TOTALS = { tasks: "Tasks passed", questions: "Questions right", answers: "Exercises right" };

const countDone = (items) => items.filter((item) => standing(item).done).length;
const score = (items) => `${countDone(items)} of ${items.length}`;

function list(chapter) {
  const row = (item) => {
    const { done, missed, label } = standing(item);
    const state = done ? "done" : missed ? "missed" : "open";
    const note = html("small", {}, `${NOUNS[item.kind]} · ${label}`);
    return html("li", { "data-standing": state }, link(chapter, item), note);
  };
  return html("ul", { class: "progress-list" }, ...chapter.items.map(row));
}

const lists = (chapters) => chapters.flatMap((each) => [html("p", { class: "progress-heading" }, each.title), list(each)]);

function assignment() {
  const named = currentAssignment();
  if (!named.length) return "";
  const chapters = chaptersWith(isAmong(named));
  const items = allItems(chapters);
  const unknown = named.filter((item) => !isAmong(items)(item)).map(({ name }) => `“${name}”`);
  const warning = `The link also names ${unknown.join(", ")}, which this book does not have. It may have been cut short.`;
  const forget = html("button", { type: "button" }, "Put this assignment away");
  forget.addEventListener("click", () => {
    forgetAssignment();
    showReport();
  });
  return html(
    "div",
    { class: "admonition progress-assignment" },
    html("p", { class: "admonition-title" }, `Your assignment: ${score(items)} done`),
    unknown.length ? html("p", { class: "progress-error" }, warning) : "",
    ...lists(chapters),
    html("p", {}, "To hand it in, ", html("a", { href: "#keep-your-work" }, "export your work"), " with your name."),
    html("div", { class: "progress-buttons" }, forget),
  );
}

function totals() {
  const total = ([kind, title]) => {
    const items = allItems().filter((item) => item.kind === kind);
    return html("div", {}, html("dt", {}, title), html("dd", {}, score(items)));
  };
  return html("dl", { class: "progress-totals" }, ...Object.entries(TOTALS).map(total));
}

function fold(chapter) {
  const { title, items } = chapter;
  const bar = html("progress", { value: countDone(items), max: items.length, "aria-hidden": true });
  const summary = html("summary", {}, html("span", {}, title), html("span", { class: "progress-count" }, bar, score(items)));
  return html("details", { class: "dropdown progress-chapter" }, summary, list(chapter));
}

export function showReport() {
  const report = document.getElementById("progress-report");
  const wasOpen = [...report.querySelectorAll("details")].map(({ open }) => open);
  const folds = chaptersWith().map((chapter, i) => Object.assign(fold(chapter), { open: wasOpen[i] }));
  report.replaceChildren(assignment(), totals(), ...folds);
  const missed = lists(chaptersWith((item) => standing(item).missed));
  const none = html("p", {}, "None so far.");
  document.getElementById("progress-missed").replaceChildren(...(missed.length ? missed : [none]));
}
