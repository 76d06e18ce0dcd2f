// The reader's work in localStorage, one record for each item. docs/questions.md gives the formats.

import { isFramed } from "../../../../gpcore/live/shared/save.js";

const VERSION = 1;
export const PREFIXES = { tasks: "gp-task:", cells: "gp-cell:", questions: "gp-question:", answers: "gp-answer:" };
const NOTES = { reader: "gp-reader", assignment: "gp-assignment" }; // about the work as a whole
/** The window's event when this page has changed the stored work. Other tabs hear "storage". */
export const STORED = "gp-stored";

const REFUSED = "This browser will not store your work, so it is lost when you leave the page.";
const FRAMED = "Work done in this frame may not last. Export it from Your progress before you leave.";

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const isTime = (value) => Number.isFinite(value) && value >= 0 && value <= 8.64e15;
const isText = (value) => typeof value === "string";
const optional = (test) => (value) => value === undefined || test(value);
const isAttempt = (value) =>
  isObject(value) && isText(value.given) && typeof value.right === "boolean" && isTime(value.time);
const CODE = { code: optional(isText), previous: optional(isText), time: optional(isTime), edited: optional(isTime) };
const ATTEMPTS = { first: isAttempt, last: isAttempt };
const FIELDS = {
  tasks: { ...CODE, passed: optional(isText), imported: optional(isText) },
  cells: { ...CODE, original: optional(isText) },
  questions: ATTEMPTS,
  answers: ATTEMPTS,
};

export const isRecord = (kind, record) =>
  isObject(record) && Object.entries(FIELDS[kind]).every(([field, test]) => test(record[field]));

/** The code that stands for a task or a cell. */
export const codeOf = (record) => record?.code ?? record?.passed ?? record?.imported;

/** The code with which a task counts as passed, here or according to an imported file. */
export const passOf = (record) => record?.passed ?? record?.imported;

/** When the code was written, if that is known. A pass moves `time` on, and edition 0.2 kept no other. */
export const editedAt = (record) =>
  record.edited ?? ([record.passed, record.imported].includes(codeOf(record)) ? undefined : record.time);

const unsaved = new Map(); // work that the browser refused to store, kept for as long as the page is

/** Undefined if there is none that this edition can read, or the browser blocks storage. */
export const readRecord = (kind, name) => unsaved.get(PREFIXES[kind] + name) ?? readStored(kind, name);

function readStored(kind, name) {
  try {
    const record = JSON.parse(localStorage.getItem(PREFIXES[kind] + name));
    return isRecord(kind, record) && record.version === VERSION ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Every record of a kind, as [name, record], even of an item that the book no longer has. */
export function storedRecords(kind) {
  const keys = readersKeys()?.filter((key) => key.startsWith(PREFIXES[kind])) ?? [];
  const names = keys.sort().map((key) => key.slice(PREFIXES[kind].length));
  return names.map((name) => [name, readRecord(kind, name)]).filter(([, record]) => record);
}

/** Stores every {kind, name, record} or, if the browser refuses one, none. Says which it was. */
export function writeRecords(changes) {
  const written = [];
  const write = (key, text) => {
    const old = localStorage.getItem(key);
    localStorage.setItem(key, text);
    written.unshift([key, old]);
  };
  try {
    for (const { kind, name, record } of changes) {
      const key = PREFIXES[kind] + name;
      const old = localStorage.getItem(key);
      if (old !== null && !readStored(kind, name)) write(`${key}:unread`, old); // perhaps a later edition's
      write(key, JSON.stringify({ ...record, version: VERSION }));
    }
    dispatchEvent(new Event(STORED));
    return true;
  } catch {
    for (const [key, old] of written) {
      if (old === null) localStorage.removeItem(key);
      else localStorage.setItem(key, old);
    }
    return false;
  }
}

function keep(kind, name, record) {
  const isStored = writeRecords([{ kind, name, record }]);
  if (isStored) unsaved.delete(PREFIXES[kind] + name);
  else unsaved.set(PREFIXES[kind] + name, record);
  return isStored;
}

/** Changes some fields of a task's record or a cell's, and says whether the browser stored it. */
export function changeRecord(kind, name, changes) {
  const old = readRecord(kind, name) ?? {};
  const edited = "code" in changes ? undefined : editedAt(old);
  return keep(kind, name, { ...old, ...changes, time: Date.now(), edited });
}

/** Notes an attempt at a question or an answer box, and says whether the browser stored it. */
export function recordAttempt(kind, name, given, right) {
  const last = { given, right, time: Date.now() };
  return keep(kind, name, { first: readRecord(kind, name)?.first ?? last, last });
}

/** What to tell a reader whose work has just been stored, or refused. Empty if all is well. */
export const storageWarning = (isStored) => (isStored ? (isFramed() ? FRAMED : "") : REFUSED);

/** The texts in one of the NOTES, by field. */
export function readNote(note) {
  try {
    const { version, ...fields } = JSON.parse(localStorage.getItem(NOTES[note]));
    return version === VERSION && Object.values(fields).every(isText) ? fields : {};
  } catch {
    return {};
  }
}

export function writeNote(note, fields) {
  try {
    localStorage.setItem(NOTES[note], JSON.stringify({ ...fields, version: VERSION }));
  } catch {
    // The reader is then reminded once too often, or needs the assignment's link again.
  }
}

/** Every key that belongs to the reader, or undefined if the browser blocks storage. */
export function readersKeys() {
  const starts = Object.values({ ...PREFIXES, ...NOTES });
  try {
    return Object.keys(localStorage).filter((key) => starts.some((start) => key.startsWith(start)));
  } catch {
    return undefined;
  }
}

export function clearWork() {
  for (const key of readersKeys()) localStorage.removeItem(key);
  dispatchEvent(new Event(STORED));
}
