// The class page's table and lists. Whatever comes from a file is only ever appended as text.

import { html } from "../../../../../gpcore/live/shared/dom.js";
import { chaptersWith, link, words } from "../../../book_questions/static/items.js";
import { when } from "../../../book_questions/static/reader.js";
import { withCode } from "../results.js";
import { TOTALS, isChecked, markOf, mostMissed, ofKind, score, verdictOf } from "./marks.js";
import { labelOf, notesOf } from "./roll.js";

const MOST_MISSED = 10;
const SIGNS = { pass: ["✓", "passed"], fail: ["×", "not passed"], timeout: ["T", "timed out"] };

/** So that neither its length nor its direction of writing disturbs what is round it. */
export const foreign = (text) => html("bdi", {}, text.length > 100 ? `${text.slice(0, 100)}…` : text);

export function actionButton(label, action, attributes = {}) {
  const button = html("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", action);
  return button;
}

export const fileList = ({ files }) => files.map(({ name, work }) => html("small", {}, foreign(name), `, ${when(work.exported)}`));

function taskCell(student, task) {
  const isSettled = isChecked(student, [task]);
  const result = isSettled ? verdictOf(student, task)?.result : undefined;
  const [sign, label] = SIGNS[result] ?? (isSettled ? ["·", "not attempted"] : ["…", "not yet checked"]);
  return html("td", { "data-verdict": result ?? "", title: `${task.name}: ${label}`, "aria-label": label }, sign);
}

/** `remove` and `separate` each take a student. */
export function table(students, items, { remove, separate }) {
  const kinds = Object.keys(TOTALS).filter((kind) => ofKind(items, kind).length);
  const tasks = ofKind(items, "tasks");
  const heading = (content, attributes) => html("th", { scope: "col", ...attributes }, content);
  const head = [
    heading("Student"),
    ...kinds.map((kind) => heading(`${TOTALS[kind]}, of ${ofKind(items, kind).length}`)),
    ...tasks.map(({ name, text }) => heading(html("span", {}, name), { class: "class-task", title: text })),
    html("td"),
  ];
  const names = students.map(({ name }) => name);
  const row = (student) => {
    const { name, files, notes } = student;
    const details = files.length > 1 || names.indexOf(name) !== names.lastIndexOf(name) ? fileList(student) : [];
    if (files.length > 1) details.unshift(html("small", {}, `${files.length} files, counted as one student`));
    if (notes.size) details.push(html("small", {}, html("bdi", {}, notesOf(student))));
    const total = (kind) => (kind === "tasks" && !isChecked(student, tasks) ? "…" : score(student, ofKind(items, kind)));
    const button = (label, action) => actionButton(label, () => action(student), { "aria-label": `${label} ${labelOf(student)}` });
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, foreign(name), ...details),
      ...kinds.map((kind) => html("td", {}, total(kind))),
      ...tasks.map((task) => taskCell(student, task)),
      html("td", {}, button("Remove", remove), files.length > 1 ? button("Separate", separate) : ""),
    );
  };
  const passes = tasks.map((task) => html("td", {}, students.filter((each) => markOf(each, task)).length));
  const foot = html("tr", {}, html("th", { scope: "row", colspan: kinds.length + 1 }, "Passed by"), ...passes);
  return [
    html("thead", {}, html("tr", {}, ...head)),
    html("tbody", {}, ...students.map(row)),
    tasks.length ? html("tfoot", {}, foot) : "",
  ];
}

export function missedList(students, items) {
  const entry = ({ item, tried, missed, choices }) => {
    const [chapter] = chaptersWith(({ kind, name }) => kind === item.kind && name === item.name);
    const chosen = choices.map(({ choice, count }) => html("small", {}, `${count} chose: `, words(choice)));
    const share = html("small", {}, `Missed by ${missed} of the ${tried} who answered · ${chapter.title}`);
    return html("li", {}, link(chapter, item), share, ...chosen);
  };
  const entries = mostMissed(students, items).slice(0, MOST_MISSED).map(entry);
  return entries.length ? html("ol", { class: "progress-list" }, ...entries) : html("p", {}, "None so far.");
}

/** A fold with the student's code that did not pass, and why, or nothing if there is none. */
export function failures(student, items) {
  const failed = ofKind(items, "tasks").filter((task) => markOf(student, task) === false);
  if (!failed.length) return "";
  const explain = (task) => {
    const { message, code } = verdictOf(student, task);
    const why = html("p", {}, html("strong", {}, task.text), html("br"), ...withCode(message));
    return [why, html("pre", { tabindex: 0 }, code.slice(0, 20_000))];
  };
  const count = html("span", { class: "progress-count" }, `${failed.length} not passed`);
  const summary = html("summary", {}, foreign(labelOf(student)), count);
  return html("details", { class: "dropdown progress-chapter" }, summary, ...failed.flatMap(explain));
}
