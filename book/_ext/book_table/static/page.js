// Your table: takes a file or pasted cells, and has the page's Python read, fit and explain it.
// It stores nothing, and sends nothing.

import { saveFile } from "../../../../gpcore/live/shared/save.js";
import { part } from "./parts.js";
import { Python } from "./python.js";
import { reportOf } from "./report.js";
import { Results } from "./results.js";
import { Setup } from "./setup.js";

const TYPING_PAUSE = 500; // milliseconds
const PASTED = "pasted cells";

class TablePage {
  #config;
  #python = new Python();
  #setup = new Setup(() => this.#read());
  #results = new Results(this.#python, (isBusy) => this.#setup.lock(isBusy));
  #file; // its name and its bytes
  #readings = 0;

  constructor(config) {
    this.#config = config;
    this.#watchSources();
    // Leaving a field reads the table again, which could move the button from under the press. So it waits for the click.
    part("fit").addEventListener("mousedown", (event) => event.preventDefault());
    part("setup").addEventListener("submit", (event) => {
      event.preventDefault();
      part("fit").focus();
      this.#fit();
    });
    // The page forgets the table when it is left, so its links then open beside it.
    part("page").closest("article").addEventListener("click", ({ target }) => {
      const link = target.closest("a[href]");
      if (link && this.#file && link.pathname !== location.pathname) link.target = "_blank";
    });
    part("download").addEventListener("click", () => this.#download(this.#suffix));
    part("workbook").addEventListener("click", () => this.#download(".xlsx"));
    part("report").addEventListener("click", () => {
      const report = reportOf(this.#file.name, this.#results, config.report);
      saveFile(`${this.#stem}-report.html`, report, "text/html", part("report").parentElement);
    });
  }

  #watchSources() {
    const [picker, cells] = [part("file"), part("cells")];
    part("choose").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      if (picker.files.length) this.#open(picker.files[0]);
      picker.value = ""; // so that the same file can be chosen again, once it has been corrected
    });
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#open(event.dataTransfer.files[0]);
    });
    let timer;
    const takeCells = () => {
      clearTimeout(timer);
      if (cells.value.trim()) this.#take(new File([cells.value], PASTED));
      else if (this.#file?.name === PASTED) this.#clear();
    };
    cells.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(takeCells, TYPING_PAUSE);
    });
    part("example").addEventListener("click", () => {
      if (this.#hasOwnCells) return this.#open(new File([this.#config.example], "example.tsv"));
      cells.value = this.#config.example;
      return takeCells();
    });
  }

  /** They may be the only copy, so nothing overwrites them. */
  get #hasOwnCells() {
    return !["", this.#config.example.trim()].includes(part("cells").value.trim());
  }

  #open(file) {
    if (!this.#hasOwnCells) part("cells").value = "";
    this.#take(file);
  }

  #clear() {
    this.#readings++;
    this.#file = undefined;
    this.#results.clear();
    this.#setup.hide();
  }

  async #take(file) {
    const isEdit = file.name === PASTED && this.#file?.name === PASTED;
    if (isEdit) this.#results.clear();
    else this.#clear();
    const { mostBytes } = this.#config;
    if (file.size > mostBytes) {
      return this.#setup.refuse(`${file.name} has ${file.size.toLocaleString("en")} bytes, and the limit is ${mostBytes.toLocaleString("en")}.`);
    }
    try {
      this.#file = { name: file.name, data: new Uint8Array(await file.arrayBuffer()) };
    } catch {
      return this.#setup.refuse(`The browser could not open ${file.name}. Choose one file, not a folder.`);
    }
    // All pasted cells have one name, so their first line tells them apart.
    this.#setup.begin(file.name, file.name === PASTED ? part("cells").value.trim().split("\n")[0] : file.name);
    return this.#read();
  }

  /** Resolves to whether the table can be fitted. */
  async #read() {
    const turn = ++this.#readings;
    const request = { ...this.#file, choices: this.#setup.choices() };
    this.#results.compare({ ...request, goal: this.#setup.goal });
    const reading = await this.#python.attempt(() => this.#python.call("Reading the table", "reading.read", request));
    if (turn !== this.#readings) return false;
    if (reading) this.#setup.show(reading);
    else if (part("setup").hidden) this.#setup.refuse("The table has not been read. Choose the file again, or change a cell.");
    return Boolean(reading) && !reading.problem;
  }

  async #fit() {
    if (this.#results.isBusy || !this.#file) return;
    if (!(await this.#read())) return this.#setup.focusProblem();
    this.#setup.acceptTarget();
    return this.#results.make({ ...this.#file, choices: this.#setup.choices(), goal: this.#setup.goal });
  }

  get #stem() {
    return this.#file.name === PASTED ? "table" : this.#file.name.replace(/\.[^.]*$/, "");
  }

  /** The ending for a text file of the next runs, which has the separator of the table. */
  get #suffix() {
    const isTabbed = this.#file.name === PASTED && this.#file.data.includes(9);
    return isTabbed ? ".tsv" : (this.#file.name.match(/\.(csv|tsv|txt)$/i)?.[0] ?? ".csv");
  }

  async #download(suffix) {
    const name = `${this.#stem}-next${suffix}`;
    const bytes = await this.#results.file(suffix);
    if (bytes) saveFile(name, bytes, "application/octet-stream", part("download").parentElement);
  }
}

export function start(config) {
  new TablePage(config);
}
