// Checks one file's code again, in a sandbox that no other file's code has run in or will.

import { CHECK, CannotStart, Python, Stopped } from "../python.js";

const SECONDS = 20; // for one run of one task
const SECONDS_TO_START = 180; // its files have been fetched by then
const MOST_OUTPUT = 100_000; // print alone cannot reach this, since Python cuts it short
const TIMED_OUT = { result: "timeout", message: `It was still running after ${SECONDS} seconds.` };

async function run(python, request) {
  let timer = setTimeout(() => python.close(), 1000 * SECONDS_TO_START);
  let [hasStarted, printed] = [false, 0];
  const running = () => {
    hasStarted = true;
    clearTimeout(timer);
    timer = setTimeout(() => python.close(), 1000 * SECONDS);
  };
  const output = (text) => (printed += text.length + 1) > MOST_OUTPUT && python.close();
  const listener = { running, output, progress: () => output(""), step: () => output("") };
  try {
    const report = await python.call(CHECK, { ...request, draw: false }, listener);
    const message = typeof report?.message === "string" ? report.message.slice(0, 1000) : "";
    return { result: report?.result === "pass" ? "pass" : "fail", message };
  } catch (error) {
    if (error instanceof CannotStart) throw error;
    if (!hasStarted) throw new CannotStart(`Python had not started after ${SECONDS_TO_START} seconds.`);
    if (printed > MOST_OUTPUT) return { result: "fail", message: "It was stopped for flooding the page with output." };
    return error instanceof Stopped ? TIMED_OUT : { result: "fail", message: error.message };
  } finally {
    clearTimeout(timer);
  }
}

export const codeToCheck = ({ work }, name) => work.tasks[name]?.passed ?? work.tasks[name]?.code;

/** Thrown at a timeout that another file's code may have caused, by slowing the computer. */
export class CheckAlone extends Error {}

/**
 * Adds to a file's `verdicts` for each task that `next()` names, until it names none. Of the book's
 * other `tasks`, it runs only those on which a failing one builds. Throws if Python cannot start.
 */
export async function checkFile(download, file, tasks, next, isAlone) {
  const python = new Python(download);
  const attempt = async (request) => {
    const verdict = await run(python, request);
    if (verdict.result === "timeout" && !isAlone) throw new CheckAlone();
    return verdict;
  };

  /** The student's own passing code for the earlier tasks that one calls, directly or not. */
  async function ownEarlier(name, own = {}) {
    for (const earlier of tasks.slice(0, tasks.indexOf(name))) {
      if (earlier in own || codeToCheck(file, earlier) === undefined || !codeToCheck(file, name).includes(earlier)) continue;
      if ((await judge(earlier)).result !== "pass") continue;
      own[earlier] = codeToCheck(file, earlier);
      await ownEarlier(earlier, own);
    }
    return own;
  }

  async function judge(name) {
    if (file.verdicts[name]) return file.verdicts[name];
    const code = codeToCheck(file, name);
    // The book's earlier functions come first, so that a slow or wrong one costs only its own mark.
    let verdict = await attempt({ name, code, passed: {} });
    const passed = verdict.result === "fail" ? await ownEarlier(name) : {};
    if (Object.keys(passed).length) {
      const withOwn = await attempt({ name, code, passed });
      if (withOwn.result !== "fail") verdict = withOwn;
    }
    return (file.verdicts[name] = { ...verdict, code });
  }

  try {
    for (let name; (name = next()); ) await judge(name);
  } finally {
    python.close();
  }
}
