// One task in the page: its editor, its buttons, and the reader's earlier versions.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { saveFile } from "../../../../gpcore/live/shared/save.js";
import { changeRecord, readRecord } from "../../book_questions/static/records.js";
import { button, touchButtons } from "./buttons.js";
import { drawChart, drawComparison } from "./drawing.js";
import { Editor } from "./editor.js";
import { CHECK } from "./python.js";
import { Results } from "./results.js";

const FILE = "my_gp.py";
const VERSIONS = {
  passed: "Restore my passed answer",
  imported: "Show the imported answer",
  previous: "Restore my draft",
};

export class Task {
  #root;
  #name;
  #starter;
  #book;
  #editor;
  #results;
  #restoreButtons;
  #judged; // the code that the result on show is about

  /** `book` has the page's `python`, `passed()` for the reader's code, `done()` for that and imported code, and `onProgress()`. */
  constructor(root, book) {
    this.#root = root;
    this.#book = book;
    this.#name = root.dataset.task;
    const starter = root.querySelector(".task-starter");
    this.#starter = starter.querySelector("pre").textContent;
    this.#results = new Results(root, book.python);
    const editor = (this.#editor = new Editor({
      label: `Your code for ${this.#name}`,
      // An untouched starter is not stored, so that a new edition can improve it.
      onChange: (code) => this.#save({ code: code === this.#starter ? undefined : code }),
      onRun: () => this.#run(),
    }));
    this.#restoreButtons = Object.entries(VERSIONS).map(([field, label]) => [
      field,
      button(label, "restore", () => this.#replaceCode(this.#record[field])),
    ]);
    const buttons = [
      button("Run", "run", () => this.#run()),
      this.#results.stopButton,
      ...touchButtons(editor),
      button("Start again", "reset", () => this.#startAgain()),
      ...this.#restoreButtons.map(([, element]) => element),
    ];
    const row = html("div", { class: "task-buttons" }, ...buttons, editor.keys);
    starter.replaceWith(editor.element, row, this.#results.element);
    this.restore();
  }

  get #record() {
    return readRecord("tasks", this.#name) ?? {};
  }

  /** Shows the stored code, which another tab may have changed. */
  restore() {
    const code = this.#record.code ?? this.#starter;
    if (code !== this.#editor.code || !code) this.#editor.code = code;
    this.#follow();
  }

  offerDownload() {
    const row = html("div", { class: "task-buttons" }, button("Download my functions", "download", () => this.#download(row)));
    this.#results.element.after(row);
  }

  /** Imported code goes in only once it has passed here too. */
  async #download(place) {
    const [passed, failed] = [this.#book.passed(), []];
    for (const [name, code] of Object.entries(this.#book.done())) {
      if (name in passed) continue;
      const report = await this.#results.ask(CHECK, { name, code, passed, draw: false });
      if (!report) return;
      if (report.result === "pass") passed[name] = code;
      else failed.push(`\`${name}\``);
    }
    const text = await this.#results.ask("gpcore.tasks.check.working_file", { passed });
    if (text === undefined) return;
    saveFile(FILE, text, "text/x-python", place);
    const leftOut = failed.length ? ` Your imported code for ${failed.join(", ")} did not pass here, and is left out.` : "";
    this.#results.say(`In \`${FILE}\`, a comment above each function says whether it is yours or the book's.${leftOut}`);
  }

  #save(changes) {
    this.#results.showWhetherSaved(changeRecord("tasks", this.#name, changes));
    this.#follow();
  }

  /** Keeps the buttons and the verdict true to what the editor holds. */
  #follow() {
    const record = this.#record;
    const offered = new Set([undefined, this.#editor.code]);
    for (const [field, element] of this.#restoreButtons) {
      element.hidden = offered.has(record[field]);
      offered.add(record[field]);
    }
    if (this.#root.dataset.result === "pass" && this.#judged !== this.#editor.code) {
      this.#results.clear();
      this.#results.say("Changed since it passed. Run checks it again; until it passes, later tasks use the version that did.");
    }
  }

  #startAgain() {
    if (this.#editor.code === this.#starter) return;
    if (confirm("Replace your code with the starter? You can restore it afterwards.")) {
      this.#replaceCode(this.#starter);
    }
  }

  /** Code that is stored nowhere else is kept, as the draft. */
  #replaceCode(replacement) {
    const { code } = this.#editor;
    const { passed, imported } = this.#record;
    if (code.trim() && ![this.#starter, passed, imported].includes(code)) this.#save({ previous: code });
    this.#editor.replaceAll(replacement);
    if (!this.#results.request) this.#results.clear();
  }

  async #run() {
    const { code } = this.#editor;
    if (code === this.#results.request?.code) return; // a double click must not restart Python
    this.#results.clear();
    this.#editor.markLine();
    const report = await this.#results.ask(CHECK, { name: this.#name, code, passed: this.#book.passed() });
    if (!report) return;
    this.#judged = code;
    const { chart, drawing, line, result } = report;
    if (code === this.#editor.code) this.#editor.markLine(line);
    if (chart) this.#results.draw((root) => drawChart(root, chart));
    if (drawing) this.#results.draw((root) => drawComparison(root, drawing));
    this.#results.show(report);
    this.#results.bringIntoView();
    if (result === "pass") {
      const { imported } = this.#record;
      this.#save({ passed: code, imported: imported === code ? undefined : imported });
      this.#book.onProgress();
    }
  }
}
