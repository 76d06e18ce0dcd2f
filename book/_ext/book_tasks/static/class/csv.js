// The class's marks, for a spreadsheet.

import { NOUNS } from "../../../book_questions/static/items.js";
import { TOTALS, markOf, ofKind, score } from "./marks.js";
import { notesOf } from "./roll.js";

// Where a formula could begin, even in a spreadsheet that splits this file at semicolons.
const FORMULA = /(^|[;,])(?=[\s"]*[-=+@＝＋－＠])/g;

function field(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ").replace(FORMULA, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** A row for each student, with 1, 0 or nothing for each item. */
export function toCsv(students, items) {
  const kinds = Object.keys(TOTALS).filter((kind) => ofKind(items, kind).length);
  const columns = kinds.flatMap((kind) => ofKind(items, kind));
  const header = [
    ...["Name", "File", "Exported (UTC)", "Note"],
    ...kinds.map((kind) => `${TOTALS[kind]} (of ${ofKind(items, kind).length})`),
    ...columns.map(({ kind, name }) => `${NOUNS[kind]} ${name}`),
  ];
  const row = (student) => [
    student.files.find(({ work }) => work.name.trim())?.work.name ?? "",
    student.files.map(({ name }) => name).join(" + "),
    new Date(student.files[0].work.exported).toJSON().slice(0, 16).replace("T", " "),
    notesOf(student),
    ...kinds.map((kind) => score(student, ofKind(items, kind))),
    ...columns.map((item) => ({ true: 1, false: 0 })[markOf(student, item)]),
  ];
  const lines = [header, ...students.map(row)].map((cells) => `${cells.map(field).join(",")}\r\n`);
  return `\ufeff${lines.join("")}`; // without the mark, Excel misreads accented names
}
