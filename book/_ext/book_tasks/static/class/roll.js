// Who is who. A file is {name, work, verdicts}, and a student is {name, files, notes}, latest file first.
// Files are one student's only if the name and the history both say so, or else the lecturer does.

import { wordsOf } from "../../../book_questions/static/reader.js";

const MOST_NOTES = 3;
const SHORTEST_WITH_SLIP = 4; // letters. Shorter names often differ by one, and are other names.

/** Moments, to the millisecond, that two files share only if one browser's work is in both. */
function historyOf(work) {
  const moments = (kind, timeOf) =>
    Object.entries(work[kind]).flatMap(([name, record]) => (timeOf(record) ? `${kind} ${name} ${timeOf(record)}` : []));
  return new Set([
    ...["questions", "answers"].flatMap((kind) => moments(kind, ({ first }) => first.time)),
    ...["tasks", "cells"].flatMap((kind) => moments(kind, ({ edited, time }) => edited ?? time)),
  ]);
}

/** Whether one word is the other cut short, or with one letter wrong, missing or swapped with the next. */
function isLikeWord(first, second) {
  if (/\p{N}/u.test(first + second)) return false;
  if (first.startsWith(second) || second.startsWith(first)) return true;
  const [long, short] = first.length < second.length ? [second, first] : [first, second];
  const at = [...long].findIndex((letter, i) => letter !== short[i]);
  const [a, b] = [long.slice(at), short.slice(at)];
  return long.length >= SHORTEST_WITH_SLIP && (a.slice(1) === b || a.slice(1) === b.slice(1) || a[1] + a[0] + a.slice(2) === b);
}

/** Whether one name may be another spelling of the other: "A. Lovelace" or "Ada" for "Ada Lovelace". */
function isLikeName(first, second) {
  if (first.join("") === second.join("")) return true;
  const [fewer, more] = first.length < second.length ? [first, second] : [second, first];
  const [rest, others] = [fewer.filter((word) => !more.includes(word)), more.filter((word) => !fewer.includes(word))];
  return fewer.some((word) => word.length > 1 && more.includes(word)) && rest.every((word) => others.some((other) => isLikeWord(word, other)));
}

/** What two files say about each other, or undefined if nothing connects them. */
function compare(first, second) {
  const isNamed = first.words.length > 0 && second.words.length > 0;
  const isSameName = isNamed && first.words.join() === second.words.join();
  const shared = [...first.history].filter((moment) => second.history.has(moment)).length;
  return shared || (isNamed && isLikeName(first.words, second.words)) ? { isSameName, shared } : undefined;
}

export class Roll {
  /** Pairs of files, each with its evidence, and with `isOne` once it is settled. */
  #links = [];
  files = [];
  students = [];
  /** Pairs of students who may be one, as {pair, isSameName, shared}. */
  doubts = [];

  /** Takes each {name, work}. A file whose name is taken gets a number. */
  add(arrivals) {
    for (const { name, work } of arrivals) {
      let label = name;
      for (let count = 2; this.files.some((each) => each.name === label); count++) label = `${name} (${count})`;
      const file = { name: label, work, verdicts: {}, words: wordsOf(work.name), history: historyOf(work) };
      for (const other of this.files) {
        const evidence = compare(other, file);
        const isOne = evidence?.isSameName && evidence.shared ? true : undefined;
        if (evidence) this.#links.push({ files: [other, file], ...evidence, isOne });
      }
      this.files.push(file);
    }
    this.#group();
  }

  remove({ files }) {
    this.files = this.files.filter((file) => !files.includes(file));
    this.#links = this.#links.filter((link) => !link.files.some((file) => files.includes(file)));
    this.#group();
  }

  /** The lecturer's word on whether each pair of students is one. */
  decide(pairs, isOne) {
    for (const [first, second] of pairs) {
      const isBetween = ({ files }) => [first, second].every((student) => files.some((file) => student.files.includes(file)));
      const links = this.#links.filter(isBetween);
      for (const link of links) link.isOne = isOne;
      if (!links.length) this.#links.push({ files: [first.files[0], second.files[0]], shared: 0, isOne });
    }
    this.#group();
  }

  /** Parts a student's files, so that the lecturer is asked about them afresh. */
  separate({ files }) {
    for (const link of this.#links) if (link.files.every((file) => files.includes(file))) link.isOne = undefined;
    this.#group();
  }

  #group() {
    const groups = new Map(this.files.map((file) => [file, [file]]));
    const apart = this.#links.filter(({ isOne }) => isOne === false);
    const areApart = (first, second) =>
      apart.some(({ files }) => [first, second].every((group) => files.some((file) => groups.get(file) === group)));
    for (const { files, isOne } of this.#links) {
      const [first, second] = files.map((file) => groups.get(file));
      if (!isOne || first === second || areApart(first, second)) continue;
      for (const file of second) groups.set(file, first);
      first.push(...second);
    }
    const students = new Map([...new Set(groups.values())].map((files) => [files, studentOf(files)]));
    this.students = [...students.values()].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));

    const doubts = new Map();
    for (const { files, isOne, isSameName, shared } of this.#links) {
      const pair = files.map((file) => students.get(groups.get(file)));
      if (pair[0] === pair[1]) continue;
      const isOpen = isOne === undefined && !areApart(pair[0].files, pair[1].files);
      const key = JSON.stringify(pair.map((student) => student.files[0].name).sort());
      if (isOpen && shared >= (doubts.get(key)?.shared ?? 0)) doubts.set(key, { pair, isSameName, shared });
      if (!isOpen && !shared) continue;
      const note = (other) => `${isOpen ? "May be the same student as" : "Has answers or code in common with"} ${labelOf(other)}.`;
      pair.forEach((student, i) => student.notes.add(note(pair[1 - i])));
    }
    this.doubts = [...doubts.values()];
  }
}

function studentOf(files) {
  files.sort((a, b) => b.work.exported - a.work.exported);
  const name = files.map(({ work }) => work.name.trim()).find(Boolean);
  return { name: name ?? files[0].name, files, notes: new Set(name ? [] : ["No name was given."]) };
}

export function notesOf({ notes }) {
  const more = notes.size > MOST_NOTES ? [`And ${notes.size - MOST_NOTES} more.`] : [];
  return [...[...notes].slice(0, MOST_NOTES), ...more].join(" ");
}

/** Tells namesakes apart. */
export const labelOf = ({ name, files }) => `${name.slice(0, 100)} (${files[0].name})`;
