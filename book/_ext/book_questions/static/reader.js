// Whose work this browser holds, as far as it knows, and whether a file has all of it.

import { readNote, writeNote } from "./records.js";
import { KINDS } from "./work_file.js";

export const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A name's words, without their case, accents or order. */
export const wordsOf = (name) => (name.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).sort();

export const isSameName = (first, second) => wordsOf(first).join() === wordsOf(second).join();

/** The name under which the work was last exported or imported, or "". */
export const holder = () => readNote("reader").name ?? "";

export const isAnothersName = (name) => Boolean(name && holder()) && !isSameName(name, holder());

/** Changes with the work. Running a task again, which changes only its times, is no new work. */
function checksum(work) {
  const text = JSON.stringify(KINDS.map((kind) => work[kind]), (key, value) => (["time", "edited"].includes(key) ? undefined : value));
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 65599) + text.charCodeAt(i)) >>> 0;
  return sum.toString(16);
}

export const isExported = (work) => readNote("reader").exported === checksum(work);

/** Notes a file's name, and its contents if the reader `hasFile`. */
export function noteFile(work, hasFile) {
  const name = work.name.slice(0, 100) || holder();
  writeNote("reader", { name, exported: hasFile ? checksum(work) : readNote("reader").exported });
}
