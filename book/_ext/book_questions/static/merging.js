// Merges a file's work into what this browser holds.

import { codeOf, editedAt, passOf, readRecord } from "./records.js";
import { KINDS } from "./work_file.js";

function mergeAttempts(here, there) {
  if (!here) return { record: there };
  const first = there.first.time < here.first.time ? there.first : here.first;
  const last = there.last.time > here.last.time ? there.last : here.last;
  return first === here.first && last === here.last ? undefined : { record: { first, last }, isRevised: first !== here.first };
}

/** Whether one record's code is known to have been written after another's. */
export const isNewer = (record, other) => editedAt(record) > (editedAt(other) ?? other.time);

const versions = ({ code, passed, imported, previous } = {}) => [code, passed, imported, previous].filter(Boolean);

// A task's `passed` code is run for later tasks, so only the reader's own Run may set it.
function mergeCode(here, there) {
  const { passed, ...rest } = there;
  const [ours, theirs] = [codeOf(here), codeOf(there)];
  const imported = passed === undefined || passed === here?.passed ? here?.imported : passed;
  const withPass = here && passed !== undefined && passOf(here) === undefined ? { ...here, imported } : undefined;
  if (ours === theirs) return withPass && { record: withPass };
  const isKeptAnyway = [undefined, here?.passed, imported].includes(ours);
  const record = { ...here, ...rest, code: theirs, imported, previous: isKeptAnyway ? here?.previous : ours };
  if (ours === undefined) return { record };
  const discards = versions(here).filter((code) => !versions(record).includes(code));
  return { record, conflict: { here, there, discards, otherwise: withPass } };
}

/**
 * The changes that an import would make, as {kind, name, record}. One that puts an earlier first attempt
 * in place of the reader's `isRevised`. One that puts other code in place of theirs has a `conflict`:
 * the records `here` and `there`, the code that it `discards`, and what to store `otherwise`, if anything.
 */
export function planImport(work) {
  return KINDS.flatMap((kind) =>
    Object.entries(work[kind]).flatMap(([name, there]) => {
      const change = (there.first ? mergeAttempts : mergeCode)(readRecord(kind, name), there);
      return change ? [{ kind, name, ...change }] : [];
    }),
  );
}
