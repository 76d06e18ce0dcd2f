// Asks the lecturer who is who, where the files do not settle it.

import { html } from "../../../../../gpcore/live/shared/dom.js";
import { labelOf } from "./roll.js";
import { actionButton, fileList, foreign } from "./views.js";

const MOST_AT_ONCE = 10;

function reason({ isSameName, shared }) {
  if (!shared) return `${isSameName ? "They have the same name" : "Their names are alike"}, but no work in common: one student on two devices, or two students.`;
  const common = `${shared} of their answers and pieces of code ${shared === 1 ? "was" : "were"} stored at the very same moment`;
  return isSameName
    ? `They have the same name, and ${common}.`
    : `Their names differ, but ${common}: one student under two names, or two who shared a computer or a file.`;
}

/** `decide` takes pairs of students, and whether each pair is one. */
export function questions({ doubts }, decide) {
  if (!doubts.length) return [];
  const ask = (doubt) =>
    html(
      "div",
      { class: "class-doubt", role: "group", "aria-label": doubt.pair.map(labelOf).join(" and ") },
      ...doubt.pair.map((student) => html("p", {}, html("strong", {}, foreign(student.name)), ...fileList(student))),
      html("p", {}, reason(doubt)),
      html(
        "div",
        { class: "progress-buttons" },
        actionButton("One student", () => decide([doubt.pair], true)),
        actionButton("Two students", () => decide([doubt.pair], false)),
      ),
    );
  const all = actionButton("They are all different students", () => decide(doubts.map(({ pair }) => pair), false));
  return [
    html("p", { class: "admonition-title" }, "One student or two?"),
    html("p", {}, "The files do not settle this. Until you do, each pair counts as two, here and in the CSV."),
    ...doubts.slice(0, MOST_AT_ONCE).map(ask),
    doubts.length > 1 ? html("div", { class: "progress-buttons" }, all) : "",
  ];
}

/** For two rows that nothing in the files connects. */
export function joiner({ students }, decide) {
  const menus = [0, 1].map((chosen) => {
    const menu = html("select", {}, ...students.map((student) => html("option", {}, labelOf(student))));
    return Object.assign(menu, { selectedIndex: chosen });
  });
  const join = actionButton("Join them", () => {
    const [first, second] = menus.map(({ selectedIndex }) => students[selectedIndex]);
    if (first !== second) decide([[first, second]], true);
  });
  return [html("label", {}, "This row", menus[0]), html("label", {}, "is the same student as", menus[1]), join];
}
