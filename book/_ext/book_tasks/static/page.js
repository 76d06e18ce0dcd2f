// Runs on every page: marks the finished tasks in the contents, and starts its tasks and cells.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { STORED, passOf, readRecord } from "../../book_questions/static/records.js";
import { Chapter } from "./chapter.js";
import { Download } from "./download.js";
import { Python } from "./python.js";
import { Task } from "./task.js";

/** By task, the code that `pick` finds in its record. */
function storedCode(names, pick) {
  const entries = names.map((name) => [name, pick(readRecord("tasks", name))]);
  return Object.fromEntries(entries.filter(([, code]) => code !== undefined));
}

function markContents(chapters, passed) {
  for (const link of document.querySelectorAll("#contents .toctree-l1 > a")) {
    link.querySelector(".task-marks")?.remove();
    const chapter = Number(link.pathname.match(/\/(\d\d)-[^/]*$/)?.[1]);
    const names = Object.keys(chapters).filter((name) => chapters[name] === chapter);
    const done = names.filter((name) => name in passed).length;
    if (!done) continue;
    const label = `Tasks done: ${done} of ${names.length}`;
    const attributes = { class: "task-marks", role: "img", "aria-label": label, title: label };
    link.append(html("span", attributes, done === names.length ? "✓" : `${done}/${names.length}`));
  }
}

/** `chapters` gives each task's chapter. `runtime` is null if the site was built without it. */
export function start({ chapters, runtime }) {
  const names = Object.keys(chapters);
  const roots = [...document.querySelectorAll("[data-task]")];
  // Only code that has passed in this browser ever runs unasked.
  const passed = () => storedCode(names, (record) => record?.passed);
  const done = () => storedCode(names, passOf);
  const onProgress = () => {
    const finished = done();
    markContents(chapters, finished);
    for (const root of roots) root.classList.toggle("done", root.dataset.task in finished);
  };
  const python = (window.gpPython = new Python(new Download(document.currentScript.src, runtime)));
  const tasks = runtime ? roots.map((root) => new Task(root, { python, passed, done, onProgress })) : [];
  tasks[roots.findIndex((root) => root.dataset.task === names.at(-1))]?.offerDownload();
  const chapter = new Chapter(python);
  for (const link of document.querySelectorAll(":is(.task-notebook, .cell-notebook) a")) {
    // The first link under the title gives what runs: with the package, if the site has no address.
    link.addEventListener("click", () => {
      const { href, download } = document.querySelector(".notebook-links a");
      Object.assign(link, { href, download });
    });
  }
  const refresh = () => {
    onProgress();
    [...tasks, chapter].forEach((each) => each.restore());
  };
  addEventListener(STORED, onProgress); // as when the progress page imports or clears
  addEventListener("storage", refresh);
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
  onProgress();
}
