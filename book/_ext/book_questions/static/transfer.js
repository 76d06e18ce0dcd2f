// The progress page's Export, Import and Clear.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { isFramed, saveFile } from "../../../../gpcore/live/shared/save.js";
import { tally } from "./items.js";
import { planImport } from "./merging.js";
import { holder, isAnothersName, isExported, noteFile } from "./reader.js";
import { clearWork, readersKeys, writeRecords } from "./records.js";
import { review, tallyChanges } from "./review.js";
import { countRecords, gatherWork, readWork } from "./work_file.js";

const UNCHANGED = "Nothing has been changed.";

const tallyWork = (work) => tally((kind) => Object.keys(work[kind]).length);

/** With the time of day, so that namesakes' files differ. */
function fileName({ name, exported }) {
  const time = new Date(exported).toLocaleString("sv").replaceAll(":", "").split(" "); // year, month, day
  return `${["gp-book", ...(name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []), ...time].join("-")}.json`;
}

export class Transfer {
  #form;
  #onChange;
  #status = document.getElementById("progress-status");
  #place = document.getElementById("progress-review");

  /** `onChange` is called once the stored work has changed. */
  constructor(form, onChange) {
    this.#form = form;
    this.#onChange = onChange;
    const { reader, choose, file, clear } = form.elements;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#offerExport(reader.value.trim());
    });
    clear.addEventListener("click", () => this.#offerClear());
    choose.addEventListener("click", () => file.click());
    file.addEventListener("change", async () => {
      const [chosen] = file.files;
      if (!chosen) return;
      try {
        this.#offerImport(await readWork(chosen));
      } catch (error) {
        this.#say(`${chosen.name}: ${error.message} ${UNCHANGED}`, true);
      }
      file.value = ""; // so that the same file can be chosen again
    });
  }

  #say(text, isError = false) {
    if (this.#place.contains(document.activeElement)) this.#form.elements.choose.focus();
    this.#place.replaceChildren();
    document.querySelector(".gp-download")?.remove();
    this.#status.textContent = text;
    this.#status.classList.toggle("progress-error", isError);
  }

  /** In the page, since a sandboxed frame answers `confirm` with a silent no. `then` gets the form's data. */
  #ask([title, ...parts], label, then) {
    this.#say("");
    const buttons = [html("button", { class: "progress-main" }, label), html("button", { type: "reset" }, "Cancel")];
    const form = html(
      "form",
      { class: "admonition", tabindex: -1, "aria-label": title },
      html("p", { class: "admonition-title" }, title),
      ...parts,
      html("div", { class: "progress-buttons" }, ...buttons),
    );
    form.addEventListener("reset", () => this.#say(UNCHANGED));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      then(new FormData(form));
    });
    this.#place.appendChild(form).focus();
  }

  #done(text) {
    this.#say(text);
    document.querySelector(".work-arrival")?.remove(); // what it said is out of date
    this.#onChange();
  }

  #offerExport(name) {
    if (!countRecords(gatherWork())) return this.#say("This browser holds no work to export.");
    if (!isAnothersName(name)) return this.#export(name);
    const warning =
      `This browser holds work by ${holder()}, and the file would have it all under your name. ` +
      "If that is someone else, their answers would be marked as yours: clear the work and start again, or tell your lecturer.";
    return this.#ask(["Is all this work yours?", html("p", {}, warning)], "Export it as mine", () => this.#export(name));
  }

  #export(name) {
    const work = gatherWork(name);
    noteFile(work, !isFramed()); // a frame may well have blocked the file
    this.#done(`The file holds ${tallyWork(work)}.`);
    saveFile(fileName(work), JSON.stringify(work, null, 1), "application/json", this.#status);
  }

  #offerImport(work) {
    if (!countRecords(work)) return this.#say("The file holds no work.");
    const changes = planImport(work);
    if (!changes.length) return this.#say("This browser already has everything in the file.");
    return this.#ask(review(work, changes), "Import", (data) => {
      if (JSON.stringify(planImport(work)) !== JSON.stringify(changes)) {
        this.#offerImport(work);
        this.#status.textContent ||= "Your work has changed in another tab meanwhile. Please look again.";
        return;
      }
      const ticked = data.getAll("replace").map(Number);
      const settle = (change, index) =>
        !change.conflict || ticked.includes(index) ? change : { ...change, record: change.conflict.otherwise };
      this.#import(work, changes.map(settle).filter(({ record }) => record));
    });
  }

  #import(work, changes) {
    if (!changes.length) return this.#say(UNCHANGED);
    const wasEmpty = !countRecords(gatherWork());
    if (!writeRecords(changes)) return this.#say(`The browser’s storage is full or blocked. ${UNCHANGED}`, true);
    noteFile(gatherWork(holder() || work.name), wasEmpty);
    return this.#done(`Imported ${tallyChanges(changes)}.`);
  }

  #offerClear() {
    if (!readersKeys()?.length) return this.#say("This browser holds no work.");
    const work = gatherWork();
    const what = countRecords(work) ? `the work on ${tallyWork(work)}` : "what the book has stored";
    const safety = isExported(work) ? "Check first that you have the exported file." : "To keep it, cancel and export it first.";
    const warning = html("p", {}, `This deletes ${what}, with any earlier drafts, and cannot be undone. ${safety}`);
    return this.#ask(["Clear the work in this browser?", warning], "Delete it", () => {
      clearWork();
      this.#form.reset();
      this.#done("This browser now holds no work.");
    });
  }
}
