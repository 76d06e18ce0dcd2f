// What the class's files add up to. All of a student's files count, whatever their order.

import { isRight } from "../../../book_questions/static/marking.js";
import { codeToCheck } from "./checker.js";

export const TOTALS = {
  tasks: "Tasks passed",
  questions: "Questions right at first",
  answers: "Exercises right at first",
};

function firstAttempt({ files }, { kind, name }) {
  const attempts = files.filter(({ work }) => Object.hasOwn(work[kind], name)).map(({ work }) => work[kind][name].first);
  return attempts.sort((a, b) => a.time - b.time)[0];
}

export const isUnchecked = (file, name) => codeToCheck(file, name) !== undefined && !file.verdicts[name];

export const isChecked = ({ files }, tasks) => !files.some((file) => tasks.some(({ name }) => isUnchecked(file, name)));

/** A pass in any of the student's files, or else the verdict on the latest. */
export function verdictOf({ files }, { name }) {
  const verdicts = files.map((file) => file.verdicts[name]).filter(Boolean);
  return verdicts.find(({ result }) => result === "pass") ?? verdicts[0];
}

/** True, false, or undefined if it was not attempted. A file's own marks count only for a reworded choice. */
export function markOf(student, item) {
  if (item.kind === "tasks") {
    const verdict = verdictOf(student, item);
    return verdict && verdict.result === "pass";
  }
  const attempt = firstAttempt(student, item);
  return attempt && (isRight(item, attempt.given) ?? attempt.right);
}

export const ofKind = (items, kind) => items.filter((item) => item.kind === kind);

export const score = (student, items) => items.filter((item) => markOf(student, item)).length;

/** The questions and exercises that anyone missed at first, most missed first. */
export function mostMissed(students, items) {
  const tally = (item) => {
    const tried = students.filter((student) => markOf(student, item) !== undefined);
    const wrong = tried.filter((each) => !markOf(each, item)).map((each) => firstAttempt(each, item).given);
    const chosen = (item.choices ?? []).map((choice) => ({
      choice,
      count: wrong.filter((given) => given === choice.key).length,
    }));
    const choices = chosen.filter(({ count }) => count).sort((a, b) => b.count - a.count);
    return { item, tried: tried.length, missed: wrong.length, choices };
  };
  const tallies = items.filter(({ kind }) => kind !== "tasks").map(tally);
  return tallies.filter(({ missed }) => missed).sort((a, b) => b.missed - a.missed || a.tried - b.tried);
}
