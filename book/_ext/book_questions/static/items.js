// The catalogue's tasks, questions and answer boxes, and how the reader stands with each.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { isRight } from "./marking.js";
import { readRecord } from "./records.js";

export const NOUNS = { tasks: "task", questions: "question", answers: "exercise", cells: "edited cell" };

export const counted = (count, kind) => `${count} ${NOUNS[kind]}${count === 1 ? "" : "s"}`;

/** "2 tasks and 1 question", given how many there are of each kind. */
export function tally(count) {
  const parts = Object.keys(NOUNS).filter(count).map((kind) => counted(count(kind), kind));
  return new Intl.ListFormat("en-GB").format(parts);
}

/** The chapters with only the items that pass a test, and without those that have none. */
export function chaptersWith(test = () => true) {
  const chapters = window.bookCatalogue.chapters.map((each) => ({ ...each, items: each.items.filter(test) }));
  return chapters.filter(({ items }) => items.length);
}

export const allItems = (chapters = chaptersWith()) => chapters.flatMap(({ items }) => items);

/** An item's words. Their HTML is the book's own, made by the build. */
export const words = (item) => Object.assign(html("span"), { innerHTML: item.html });

export function link({ page }, item) {
  return html("a", { href: `${document.documentElement.dataset.content_root}${page}#${item.anchor}` }, words(item));
}

/** Whether an item is `done`, whether it was `missed` at the first attempt, and a `label` that says so. */
export function standing(item) {
  const record = readRecord(item.kind, item.name);
  if (item.kind === "tasks") {
    if (record?.passed !== undefined) return { done: true, label: "Passed" };
    if (record?.imported !== undefined) return { done: true, label: "Passed, according to an imported file" };
    return { label: record?.code === undefined ? "Not started" : "Started" };
  }
  if (!record) return { label: "Not answered" };
  // A choice that has since been reworded keeps the mark that it got.
  const [first, done] = [record.first, record.last].map(({ given, right }) => isRight(item, given) ?? right);
  const labels = first ? ["Right at first, but not last time", "Right"] : ["Missed", "Missed, then put right"];
  return { done, missed: !first, label: labels[Number(done)] };
}
