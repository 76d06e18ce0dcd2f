// Under a task or a cell: asks Python, and shows its progress and what it said.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { storageWarning } from "../../book_questions/static/records.js";
import { button } from "./buttons.js";
import { Stopped } from "./python.js";

const WAITING = "Waiting for other code on this page. Stop ends that too.";
const PATIENCE = 500; // milliseconds before a call in the background shows that it is running

/** Text in which backticks mark code. */
export const withCode = (text) =>
  text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));

export class Results {
  #root;
  #python;
  #figures = [];
  #notebook;
  #call; // ends the call that Python has yet to answer
  #bar = html("progress", { "aria-label": "Progress" });
  #count = html("span");
  #progress = html("div", { class: "task-progress", hidden: "" }, this.#bar, this.#count);
  #message = html("p", { class: "task-message", role: "status" });
  #warning = html("p", { class: "task-warning", role: "status" });
  #details = html("pre", { class: "task-details", tabindex: 0 });
  #output = html("pre", { class: "task-output", tabindex: 0 });
  #drawing = html("div");
  stopButton = button("Stop", "stop", () => this.#python.stop());
  /** The arguments of the call that Python has yet to answer, if any. */
  request;

  constructor(root, python) {
    this.#root = root;
    this.#python = python;
    this.#notebook = root.querySelector(".task-notebook") ?? html("p");
    this.#notebook.hidden = this.stopButton.hidden = true;
    const parts = [this.#warning, this.#message, this.#progress, this.#details, this.#output];
    this.element = html("div", { class: "task-results" }, ...parts, this.#drawing, this.#notebook);
  }

  /** Each part is an element, or text. */
  say(...parts) {
    this.#message.replaceChildren(...parts.flatMap((part) => (typeof part === "string" ? withCode(part) : part)));
    this.#message.normalize();
  }

  showWhetherSaved(saved) {
    this.#warning.textContent = storageWarning(saved);
  }

  /** `message` is one part or several. */
  show({ result, message, details = "" }) {
    this.say(...[message].flat());
    this.#details.textContent = details;
    this.#root.dataset.result = result;
  }

  /** `make` makes a figure in the element that it is passed. */
  draw(make) {
    this.#figures.push(make(this.#drawing.appendChild(html("div"))));
  }

  /** The verdict may be below the screen. A reader who has gone on to something else is left there. */
  bringIntoView() {
    const { top, bottom } = this.#root.getBoundingClientRect();
    const isBelow = this.#message.getBoundingClientRect().top > 0;
    const isElsewhere = ![null, this.#root].includes(document.activeElement?.closest(".task, .cell") ?? null);
    if (top < innerHeight && bottom > 0 && isBelow && !isElsewhere) this.#message.scrollIntoView({ block: "nearest" });
  }

  /** Also ends the call that they are waiting for. */
  clear() {
    this.#call?.abort();
    this.#finish();
    this.say("");
    delete this.#root.dataset.result;
    this.#details.textContent = this.#output.textContent = "";
    for (const figure of this.#figures.splice(0)) figure.dispose();
    this.#drawing.replaceChildren();
  }

  /**
   * Python's answer. If there is none, this says why, unless it has been cleared since. `listener` takes
   * the place of parts of the usual one. A call in the `background` shows nothing unless it is slow.
   */
  async ask(name, request, { background = false, ...listener } = {}) {
    const call = (this.#call = new AbortController());
    this.request = request;
    this.#notebook.hidden = true;
    const timer = background && setTimeout(() => (this.stopButton.hidden = false), PATIENCE);
    this.stopButton.hidden = background;
    try {
      const answer = await this.#python.call(name, request, {
        signal: call.signal,
        loading: (...progress) => this.#showLoading(...progress),
        waiting: () => background || this.showState(WAITING),
        running: () => {
          this.#output.textContent = ""; // a call is made again after a download
          this.showState("Running…");
        },
        progress: (done, total, unit) => background || this.#showProgress(done / total, `${done}${total ? ` of ${total}` : ""} ${unit}s`),
        output: (text) => this.#output.append(text),
        ...listener,
      });
      return call.signal.aborted ? undefined : answer;
    } catch (error) {
      if (call.signal.aborted) return undefined;
      const stopped = error instanceof Stopped;
      this.show({ result: "error", message: `${error.message}${stopped ? "" : " Run tries again."}` });
      this.#notebook.hidden = stopped;
      return undefined;
    } finally {
      clearTimeout(timer);
      if (call === this.#call) this.#finish();
    }
  }

  #finish() {
    this.request = this.#call = undefined;
    if (document.activeElement === this.stopButton) this.#root.querySelector(".task-run").focus();
    this.stopButton.hidden = this.#progress.hidden = true;
  }

  /** Says what Python has gone on to, and drops the last thing's progress. */
  showState(text) {
    this.#progress.hidden = true;
    if (this.#message.textContent !== text) this.say(text);
  }

  #showLoading(bytes, total, name) {
    const size = `${(total / 1e6).toFixed(name ? 1 : 0)} MB`;
    const first = bytes < total ? `Loading Python (${size}), for the first run…` : "Starting Python…";
    this.showState(name ? `Loading ${name} (${size})…` : first);
    this.#showProgress(bytes / total, "");
  }

  #showProgress(fraction, count) {
    this.#progress.hidden = false;
    this.#count.textContent = count;
    if (fraction < 1) this.#bar.value = fraction;
    else this.#bar.removeAttribute("value");
  }
}
