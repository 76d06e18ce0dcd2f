// The class page: takes exported files, checks their code again, and shows the marks. It stores nothing.

import { html } from "../../../../../gpcore/live/shared/dom.js";
import { saveFile } from "../../../../../gpcore/live/shared/save.js";
import { isAmong, readAssignment } from "../../../book_questions/static/assignment.js";
import { allItems } from "../../../book_questions/static/items.js";
import { readWork } from "../../../book_questions/static/work_file.js";
import { Download } from "../download.js";
import { CannotStart } from "../python.js";
import { withCode } from "../results.js";
import { CheckAlone, checkFile } from "./checker.js";
import { toCsv } from "./csv.js";
import { joiner, questions } from "./identities.js";
import { isChecked, isUnchecked, ofKind } from "./marks.js";
import { Roll } from "./roll.js";
import { failures, foreign, missedList, table } from "./views.js";

const MOST_FILES = 500;
const MOST_AT_ONCE = 4; // each Python takes a core, and some hundreds of megabytes
const UNSETTLED = "A student may be counted twice here, until you say above who is who.";

const part = (name) => document.getElementById(`class-${name}`);

class ClassPage {
  #download;
  #form = part("form");
  #roll = new Roll();
  #items = allItems();
  #tasks = ofKind(allItems(), "tasks").map(({ name }) => name);
  #checking = false;
  #taken = new Set(); // the files being checked
  #slow = new Set(); // those that must be checked alone
  #fault = "";
  #folds = new WeakMap(); // kept from one drawing to the next, so that an open one stays open

  constructor(download) {
    this.#download = download;
    const { choose, files, assignment, csv, retry } = this.#form.elements;
    choose.addEventListener("click", () => files.click());
    files.addEventListener("change", () => {
      this.#add([...files.files]);
      files.value = "";
    });
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#add([...event.dataTransfer.files]);
    });
    addEventListener("beforeunload", (event) => this.#checking && event.preventDefault());
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    assignment.addEventListener("input", () => this.#assign(assignment.value.trim()));
    csv.addEventListener("click", () => saveFile("class.csv", toCsv(this.#roll.students, this.#items), "text/csv", this.#form));
    retry.addEventListener("click", () => this.#checkAll());
    if (readAssignment(location.search).length) assignment.value = location.href;
    this.#assign(assignment.value.trim());
  }

  #assign(link) {
    const named = readAssignment(link.replace(/^[^?]*|#.*/g, ""));
    const known = allItems().filter(isAmong(named));
    const unknown = named.filter((item) => !isAmong(known)(item)).map(({ name }) => `“${name}”`);
    this.#items = known.length ? known : allItems();
    this.#folds = new WeakMap();
    part("assignment").textContent = [
      unknown.length ? `The link names ${unknown.join(", ")}, which this book does not have.` : "",
      link && !known.length ? "That link assigns nothing, so the marks are for the whole book." : "",
    ].join(" ").trim();
    this.#checkAll();
  }

  async #add(files) {
    const refuse = (name, why) => part("refused").append(html("li", {}, foreign(name), ` was left out. ${why}`));
    if (this.#roll.files.length + files.length > MOST_FILES) {
      refuse("That choice of files", `This page takes at most ${MOST_FILES} at a time.`);
      return;
    }
    const arrivals = [];
    for (const file of files) {
      try {
        const work = await readWork(file);
        const isTwin = (each) => each.work.exported === work.exported && JSON.stringify(each.work) === JSON.stringify(work);
        const twin = this.#roll.files.find(isTwin) ?? arrivals.find(isTwin);
        if (twin) refuse(file.name, `It is a copy of ${twin.name}.`);
        else arrivals.push({ name: file.name, work });
      } catch (error) {
        refuse(file.name, error.message);
      }
    }
    this.#roll.add(arrivals);
    this.#showWhoIsWho();
    this.#checkAll();
  }

  /** Asked anew for each task, since the lecturer may change the assignment or remove the file meanwhile. */
  #nextTask(file) {
    const task = ofKind(this.#items, "tasks").find(({ name }) => isUnchecked(file, name));
    return task && this.#roll.files.includes(file) ? task.name : undefined;
  }

  async #checkAll() {
    const isWaiting = () => this.#roll.files.some((file) => this.#nextTask(file));
    if (this.#checking) return this.#show();
    [this.#checking, this.#fault] = [isWaiting(), ""];
    this.#show();
    if (!this.#checking) return undefined;
    const loading = new AbortController();
    await this.#download.all(() => {}, loading.signal).catch((error) => {
      loading.abort();
      this.#fault = `Python could not start: ${error.message}`;
    });
    const length = Math.min(navigator.hardwareConcurrency || 1, MOST_AT_ONCE);
    while (!this.#fault && isWaiting()) {
      await Promise.all(Array.from({ length }, () => this.#checkInTurn(false)));
      await this.#checkInTurn(true);
    }
    this.#checking = false;
    return this.#show();
  }

  /** Another student's code may have slowed the computer, so a timeout counts only when run alone. */
  async #checkInTurn(isAlone) {
    const isNext = (file) => !this.#taken.has(file) && this.#slow.has(file) === isAlone && this.#nextTask(file);
    for (let file; !this.#fault && (file = this.#roll.files.find(isNext)); this.#show()) {
      this.#taken.add(file);
      try {
        await checkFile(this.#download, file, this.#tasks, () => this.#nextTask(file), isAlone);
      } catch (error) {
        if (error instanceof CheckAlone) this.#slow.add(file);
        else if (error instanceof CannotStart) this.#fault = error.message;
        else throw error;
      }
      this.#taken.delete(file);
    }
  }

  /** Makes a change to the roll into a button's action. The button itself then goes. */
  #changing(change) {
    return (...given) => {
      change(...given);
      this.#showWhoIsWho();
      this.#show();
      (part("doubts").querySelector("button") ?? this.#form.elements.choose).focus({ preventScroll: true });
    };
  }

  /** Apart from the marks, which are drawn again and again while the lecturer may be choosing here. */
  #showWhoIsWho() {
    const decide = this.#changing((pairs, isOne) => this.#roll.decide(pairs, isOne));
    part("doubts").hidden = !this.#roll.doubts.length;
    part("doubts").replaceChildren(...questions(this.#roll, decide));
    part("join").hidden = this.#roll.students.length < 2;
    part("join").lastElementChild.replaceChildren(...joiner(this.#roll, decide));
  }

  #show() {
    const [{ students, files, doubts }, items] = [this.#roll, this.#items];
    const checked = students.filter((student) => isChecked(student, ofKind(items, "tasks")));
    const isComplete = students.length > 0 && checked.length === students.length;
    const { csv, retry } = this.#form.elements;
    csv.disabled = !isComplete; // or a task that is not yet checked would pass for one not attempted
    retry.hidden = !this.#fault || this.#checking;
    document.querySelector(".gp-download")?.remove(); // it holds the marks as they were
    const done = files.filter((file) => !this.#nextTask(file)).length;
    const count = `Files checked: ${done} of ${files.length}${isComplete ? "." : "…"} Students: ${doubts.length ? "at most " : ""}${students.length}.`;
    part("status").replaceChildren(...withCode(this.#fault || (students.length ? count : "")));
    part("table").hidden = !students.length;
    const remove = this.#changing((student) => this.#roll.remove(student));
    const separate = this.#changing((student) => this.#roll.separate(student));
    part("table").replaceChildren(...table(students, items, { remove, separate }));
    const caveat = doubts.length ? html("p", { class: "progress-error" }, UNSETTLED) : "";
    part("missed").replaceChildren(caveat, missedList(students, items));
    for (const each of checked) if (!this.#folds.has(each)) this.#folds.set(each, failures(each, items));
    const folds = checked.map((each) => this.#folds.get(each)).filter(Boolean);
    part("failures").replaceChildren(...(folds.length ? folds : [html("p", {}, "None so far.")]));
  }
}

export function start({ runtime }) {
  new ClassPage(new Download(document.currentScript.src, runtime));
}
