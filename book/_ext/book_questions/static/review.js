// What an import would change, for the reader to agree to. Whatever comes from a file is shown as text.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { allItems, tally } from "./items.js";
import { isNewer } from "./merging.js";
import { holder, isAnothersName, when } from "./reader.js";
import { codeOf, editedAt, passOf } from "./records.js";

export const tallyChanges = (changes) => tally((kind) => changes.filter((change) => change.kind === kind).length);

function titleOf({ kind, name }) {
  if (kind === "cells") return `A cell of ${name.split(":")[0]}`;
  return allItems().find((item) => item.kind === kind && item.name === name)?.text ?? `Task ${name}`;
}

const hasPassed = (record) => [record.passed, record.imported].includes(codeOf(record));

/** A record's code, and the code that passed if that differs, each with a caption. */
function versions(place, record, kind) {
  const edited = editedAt(record);
  const date = edited === undefined ? record.time && `last changed or run ${when(record.time)}` : `written ${when(edited)}`;
  const verdict = kind === "tasks" && (hasPassed(record) ? "passed" : "has not passed");
  const shown = [[[place, date || "undated", verdict].filter(Boolean).join(", "), codeOf(record)]];
  return passOf(record) === undefined || hasPassed(record) ? shown : [...shown, [`${place}, the version that passed`, passOf(record)]];
}

function codeFold(summary, captioned) {
  const show = ([caption, code]) => [html("small", {}, caption), html("pre", { tabindex: 0 }, code)];
  return html("details", { class: "dropdown progress-chapter" }, html("summary", {}, summary), ...captioned.flatMap(show));
}

/** A tick box, which starts ticked only if the file's code is known to be the newer, and nothing is lost by it. */
function choice(change, index) {
  const { here, there, discards, otherwise } = change.conflict;
  const box = html("input", { type: "checkbox", name: "replace", value: index });
  box.checked = isNewer(there, here) && !discards.length;
  const age = isNewer(there, here) ? "The file’s is newer." : isNewer(here, there) ? "This browser’s is newer." : "There is no telling which is newer.";
  const passes = [["Neither has passed.", "Only the file’s has passed."], ["Only this browser’s has passed.", "Both have passed."]];
  const facts = [
    age,
    change.kind === "tasks" && passes[Number(hasPassed(here))][Number(hasPassed(there))],
    otherwise && "The file’s pass is kept either way.",
    discards.length && "Replacing it discards an earlier version for good.",
  ];
  const label = html("label", {}, box, html("span", {}, titleOf(change), " ", html("small", {}, facts.filter(Boolean).join(" "))));
  const lost = discards.map((code) => ["In this browser, the version that would be discarded", code]);
  const shown = [...versions("In this browser", here, change.kind), ...lost, ...versions("In the file", there, change.kind)];
  return [label, codeFold("Compare them", shown)];
}

/** The title and the contents of the form. Its boxes, named "replace", hold places in `changes`. */
export function review(work, changes) {
  const fresh = changes.filter(({ conflict }) => !conflict);
  const revised = changes.filter(({ isRevised }) => isRevised);
  const choices = changes.flatMap((change, index) => (change.conflict ? choice(change, index) : []));
  const mixing = `This browser holds work by ${holder()}. Importing mixes the two for good, so clear it first unless both are yours.`;
  return [
    `Exported${work.name ? ` by ${work.name.slice(0, 100)}` : ""}, ${when(work.exported)}`,
    isAnothersName(work.name) ? html("p", { class: "progress-error" }, mixing) : "",
    fresh.length ? html("p", {}, `The file adds work on ${tallyChanges(fresh)}.`) : "",
    revised.length ? html("p", {}, `For ${tallyChanges(revised)}, its first attempt is the earlier, and replaces this browser’s.`) : "",
    ...fresh.filter(({ record }) => !record.first).map((change) => codeFold(titleOf(change), versions("In the file", change.record, change.kind))),
    choices.length ? html("p", {}, "This browser has other code for these. Tick those that the file should replace.") : "",
    ...choices,
  ];
}
