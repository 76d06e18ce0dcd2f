// All of a reader's work as one file. docs/questions.md gives the format.

import { PREFIXES, isObject, isRecord, isTime, passOf, storedRecords } from "./records.js";

const FORMAT = "gp-book-work";
const VERSION = 1;
const MOST_MEGABYTES = 10; // more than a browser stores for one site
const MOST_RECORDS = 2000;
const NAME = /^(?!.*:unread$)[\w:./-]{1,200}$/;
export const KINDS = Object.keys(PREFIXES);

/** For each kind, the part of a record that a file holds. */
const attempt = ({ given, right, time }) => ({ given, right, time });
const attempts = ({ first, last }) => ({ first: attempt(first), last: attempt(last) });
const CONTENT = {
  tasks: (record) => ({ code: record.code, passed: passOf(record), time: record.time, edited: record.edited }),
  cells: ({ code, original, time, edited }) => ({ code, original, time, edited }),
  questions: attempts,
  answers: attempts,
};

function content(kind, entries) {
  const parts = entries.map(([name, record]) => [name, CONTENT[kind](record)]);
  return Object.fromEntries(parts.filter(([, part]) => (part.code ?? part.passed ?? part.first) !== undefined));
}

export const countRecords = (work) => KINDS.reduce((sum, kind) => sum + Object.keys(work[kind]).length, 0);

/** What this browser holds, with the reader's `name`. */
export function gatherWork(name = "") {
  const kinds = KINDS.map((kind) => [kind, content(kind, storedRecords(kind))]);
  return { format: FORMAT, version: VERSION, name, exported: Date.now(), ...Object.fromEntries(kinds) };
}

async function parse(file) {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`The file is over ${MOST_MEGABYTES} MB, so it is not work exported from this book.`);
  }
  if (!file.size) throw new Error("The file is empty.");
  const bytes = await file.arrayBuffer();
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    if (!new TextDecoder().decode(bytes).includes(`"${FORMAT}"`)) return undefined;
    throw new Error("The file is damaged: it has been cut short or altered.");
  }
}

/** The work in a file. Throws an Error, with a message for the reader, unless all of it is sound. */
export const readWork = async (file) => validate(await parse(file));

function validate(work) {
  if (work?.format !== FORMAT) {
    throw new Error("The file is not work exported from this book. Those have names like gp-book-2027-01-31-093000.json.");
  }
  if (Number.isInteger(work.version) && work.version > VERSION) {
    throw new Error("The file comes from a later edition of the book. Open it in that edition.");
  }
  const damaged = (part) => new Error(`The file is damaged: ${part} cannot be read.`);
  if (work.version !== VERSION) throw damaged("its version");
  if (typeof work.name !== "string") throw damaged("the reader’s name");
  if (!isTime(work.exported)) throw damaged("its date");
  const lost = KINDS.find((kind) => !isObject(work[kind]));
  if (lost) throw damaged(`its ${lost}`);
  if (countRecords(work) > MOST_RECORDS) throw new Error(`The file has over ${MOST_RECORDS} entries, more than the book has.`);
  const kinds = KINDS.map((kind) => {
    const entries = Object.entries(work[kind]);
    const broken = entries.find(([name, record]) => !NAME.test(name) || !isRecord(kind, record));
    if (broken) throw damaged(`“${broken[0].slice(0, 60)}”, among its ${kind},`);
    return [kind, content(kind, entries)];
  });
  return { format: FORMAT, version: VERSION, name: work.name, exported: work.exported, ...Object.fromEntries(kinds) };
}
