// A figure: controls above, panels below, and one function that draws the state.

import { Computation } from "./computation.js";
import { makeButton, makeControl, valueText } from "./controls.js";
import { html, keepChildren, setAttributes, setText } from "./dom.js";
import { Edits } from "./edits.js";
import { Menu } from "./menu.js";
import { Panel } from "./panel.js";
import { pictureOf, savePicture } from "./picture.js";
import { formatNumber } from "./scales.js";
import { constrain, same } from "./state.js";

const TEXT_PAUSE = 100; // milliseconds between changes of the numbers during a drag
const TOUCH_SCREEN = matchMedia("(hover: none)");

export class Figure {
  #draw;
  #computation;
  #adjust = () => ({});
  #onChange;
  #edits;
  panels = [];
  #controls = new Map();
  #overlays = [];
  #writers = [];
  #resetters = [];
  #inputs = html("div", { class: "gp-controls" });
  #message = html("div", { class: "gp-message", "aria-live": "polite" });
  #grid = html("div", { class: "gp-panels" });
  #readouts = html("dl", { class: "gp-readouts" });
  #readoutValues = [];
  #note = html("div", { class: "gp-note", role: "status" });
  #noteText = "";
  #hint = html("span", { class: "gp-hint" });
  #buttons = html("div", { class: "gp-buttons" });
  #undoButton;
  #status = html("span", { class: "gp-status", role: "status" });
  #life = new AbortController();
  #root;
  /** Functions that do slow work ahead of need. A page may spread them over frames before the first drawing. */
  preparations = [() => this.#measure()];
  #textTimer;
  #displaced; // the trait whose change moved other controls, and the state before it
  /** Below the panels: the fields for coordinates that have no slider. */
  fields = html("div", { class: "gp-fields" });

  /**
   * `config` comes from the Python class. `onChange` is called after every change of state, and
   * `onEdit` once the reader lets go. With `drawLater`, it waits for the page to call `redraw`.
   * `module` holds the figure's exports, of which one may be `compute`.
   */
  constructor(root, setup, config, options = {}) {
    const { module, state = config.start, onChange = () => {}, onEdit = () => {}, drawLater = false } = options;
    this.#root = root;
    this.specs = Object.fromEntries(config.specs.map((spec) => [spec.name, spec]));
    this.data = config.data;
    this.start = config.start;
    this.state = state;
    this.#onChange = onChange;
    this.#edits = new Edits(root, this.#life.signal, () => {
      if (this.#computation?.isPending) this.redraw();
      else if (this.#textTimer) this.#writeText();
      onEdit();
    });
    this.footer = html("div", { class: "gp-footer" }, this.#hint);

    setAttributes(root, { "data-figure": config.name, role: "group", "aria-label": "Live figure" });
    root.classList.add("gp-figure");
    const description = html("p", { class: "gp-description gp-unseen" }, config.description);
    const results = html("div", { class: "gp-results" }, this.#readouts, this.#note);
    const parts = [this.#inputs, this.#message, this.#grid, results, this.fields, this.footer];
    root.replaceChildren(description, ...parts);

    this.#addControls();
    this.#draw = setup(this);
    if (module?.compute) {
      this.#computation = new Computation(module, { data: this.data, specs: this.specs }, (ready) => this.#show(ready));
      this.prepare((opening) => this.#computation.resultFor(opening));
    }
    if (this.#buttons.children.length) this.#inputs.append(this.#buttons);
    this.#fillMenu(config);
    if (config.specs.length) this.#addFooterButtons();
    this.state = this.#adjusted(state);
    root.classList.add("gp-undrawn", "gp-unmeasured");
    if (!drawLater) this.redraw();
    this.#watchPage(root);
    this.#watchReader(root);
    root.figure = this; // for the console, the tests and the benchmark
  }

  #addControls() {
    for (const spec of Object.values(this.specs)) {
      const set = (value) => this.set({ [spec.name]: value });
      const control = makeControl(spec, set, (text) => this.say(text));
      if (!control) continue;
      this.#controls.set(spec.name, control);
      this.#inputs.append(control.element);
    }
  }

  #addFooterButtons() {
    for (const { kind, name, label, high, resets } of Object.values(this.specs)) {
      if (kind !== "seed") continue;
      const fresh = Object.fromEntries(resets.map((other) => [other, this.start[other]]));
      const next = () => this.set({ ...fresh, [name]: (this.state[name] + 1) % (high + 1) });
      this.footer.append(setAttributes(makeButton(label, next), { "data-trait": name }));
    }
    const reset = () => {
      this.set(Object.assign({ ...this.start }, ...this.#resetters.map((listener) => listener(this.state))));
    };
    this.footer.append(makeButton("Reset", reset), this.menu.element);
    this.footer.after(this.#status);
  }

  #fillMenu({ name, description }) {
    this.menu = new Menu(this);
    this.#undoButton = this.menu.add("Undo", () => this.#undo(), { repeats: true });
    for (const format of ["svg", "png"]) {
      this.menu.add(`Save as ${format.toUpperCase()}`, () => {
        const parts = { panels: this.panels, settings: this.settings(), readouts: this.#readoutTexts(), note: this.#noteText };
        const picture = pictureOf(this.#root, { ...parts, description });
        savePicture(picture, name, format, this.#status).catch(() => this.report("The browser would not make the picture."));
      });
    }
  }

  /** What a saved picture says of the state, as [label, text] pairs: each control that has an effect. */
  settings() {
    const isShown = ({ name }) => this.#root.querySelector(`:not(.gp-grip, button, [aria-disabled=true])[data-trait="${name}"]`);
    return Object.values(this.specs).filter(isShown).map((spec) => [spec.label, valueText(spec, this.state[spec.name])]);
  }

  /** Follows the page's width and colours. */
  #watchPage(root) {
    const fit = () => {
      if (this.#isUndrawn) return;
      const resized = this.panels.filter((panel) => panel.measure()).length;
      // On a phone the controls stay in view over the panels, if they leave room for them.
      this.#inputs.classList.toggle("gp-sticky", this.#inputs.offsetHeight < innerHeight / 3);
      if (resized) this.redraw();
    };
    // Drawing changes the height, which must not happen inside the observer's own callback.
    const resize = new ResizeObserver(() => requestAnimationFrame(fit));
    resize.observe(root);
    // SVG follows the theme through CSS, but a canvas must be painted again.
    const repaint = () => {
      this.panels.forEach((panel) => panel.forgetColours());
      this.redraw();
    };
    const theme = new MutationObserver(repaint);
    theme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    theme.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
    const { signal } = this.#life;
    matchMedia("print").addEventListener("change", repaint, { signal });
    signal.addEventListener("abort", () => [resize, theme].forEach((observer) => observer.disconnect()));
  }

  #watchReader(root) {
    root.addEventListener("keydown", (event) => {
      const undo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
      if (!undo || ["text", "textarea"].includes(event.target.type)) return;
      event.preventDefault();
      this.#undo();
    });
    this.onAttention((target) => {
      for (const { plot, probe } of this.panels) if (!plot.contains(target)) probe.hide();
    });
  }

  /** Calls `listener` with each element of the page that the reader presses or gives the focus. */
  onAttention(listener) {
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => listener(target), { signal: this.#life.signal });
    }
  }

  /** Calls `listener(state)` when the reader presses Reset. It may return values for Reset to keep. */
  onReset(listener) {
    this.#resetters.push(listener);
  }

  /** Stops listening to the page, before the figure is removed from it. */
  dispose() {
    this.#life.abort();
    this.#computation?.dispose();
  }

  /** Adds a panel. Call it during set-up. */
  panel(options) {
    const panel = new Panel(options);
    panel.update({}); // so that its axes can be read before it is measured
    this.panels.push(panel);
    this.#grid.append(panel.element);
    this.prepare(() => this.#isUndrawn && panel.layOutAxes());
    return panel;
  }

  /** Adds a button beside the controls. `action` maps the state to the changes to make. */
  button(label, action) {
    const button = makeButton(label, () => this.set(action(this.state)));
    this.#buttons.append(button);
    return button;
  }

  /** Adds to the `preparations`. Each gets the state. The drawing must not depend on their having run. */
  prepare(...steps) {
    this.preparations.push(...steps.map((step) => () => step(this.state)));
  }

  /** Greys out a trait's control while it has no effect. Call it while drawing. */
  disable(name, disabled = true) {
    this.#controls.get(name).disable(Boolean(disabled));
  }

  /** Keeps traits in step. `adjust(state, previous)` returns further changes. Call it during set-up. */
  adjust(adjust) {
    this.#adjust = adjust;
  }

  /** Shows a message under the controls, until the next change. */
  say(text) {
    setText(this.#message, text);
  }

  /** Says under the footer how one of its actions ended, until the next change. */
  report(text) {
    setText(this.#status, text);
  }

  /** Says how to use the figure, beside the reset button. A touch screen may need other words. */
  hint(text, byTouch = text) {
    setText(this.#hint, TOUCH_SCREEN.matches ? byTouch : text);
  }

  /** Registers a function that draws after the figure's own, on top of its marks. */
  overlay(draw) {
    this.#overlays.push(draw);
  }

  /** Shows a labelled number or text under the panels. Call it while drawing. */
  readout(label, value) {
    this.#readoutValues.push([label, value]);
  }

  /** Shows one sentence about the present state. Call it while drawing. */
  note(text) {
    this.#noteText = text;
  }

  /** Changes some of the state, within its limits, and draws it. */
  set(changes) {
    const previous = this.state;
    const asked = this.#with(previous, changes);
    const trait = String(Object.keys(changes));
    if (this.#displaced?.trait !== trait) this.#displaced = undefined;
    // Putting a control back also puts back those that had to move with it.
    const isPutBack = this.#displaced && same(asked[trait], this.#displaced.state[trait]);
    this.state = isPutBack ? this.#displaced.state : this.#adjusted(asked);
    const moved = [...this.#controls.keys()].filter((name) => this.state[name] !== asked[name]);
    if (moved.length && trait in this.specs) this.#displaced ??= { trait, state: previous };
    const { isDragging } = this.#edits; // not yet at a press's first change, which may be only a click
    if (!same(this.state, previous)) this.#edits.record(previous);
    this.#changed(isDragging);
    const report = (name) => `${this.specs[name].label} is now ${valueText(this.specs[name], this.state[name])}.`;
    if (moved.length) this.say(moved.map(report).join(" "));
  }

  /** Draws one frame of a motion. Unlike `set` it makes no edit, so Undo, the address and Python do not hear of it. */
  animate(changes) {
    this.state = this.#with(this.state, changes);
    if (this.#edits.isDragging && this.#computation?.request(this.state)) return;
    this.#computation?.cancel();
    this.#show(this.state, true);
  }

  #with(state, changes) {
    const changed = { ...state };
    for (const name in changes) changed[name] = constrain(this.specs[name], changes[name]);
    return changed;
  }

  #adjusted(state) {
    return this.#with(state, this.#adjust(state, this.state) ?? {});
  }

  #undo() {
    this.#edits.undo((state) => (this.state = state));
    this.#displaced = undefined;
    this.#changed();
  }

  #changed(canWait = false) {
    this.say("");
    this.report("");
    if (canWait && this.#computation?.request(this.state)) this.#showControls();
    else this.redraw();
    this.#onChange();
  }

  get #isUndrawn() {
    return this.#root.classList.contains("gp-undrawn");
  }

  /** Redraws at the page's present width, with the panels' heights multiplied by `factor`. */
  stretch(factor) {
    for (const panel of this.panels) Object.assign(panel, { stretch: factor }).measure();
    this.redraw();
  }

  redraw() {
    this.#computation?.cancel();
    this.#show(this.state);
  }

  #measure() {
    this.#root.classList.remove("gp-unmeasured");
    this.panels.forEach((panel) => panel.measure());
  }

  #showControls() {
    this.#controls.forEach((control, name) => control.show(this.state[name]));
  }

  /** Draws the present state, or in a drag the newest one that the worker has computed. */
  #show(state, isMoving = this.#edits.isDragging) {
    if (this.#isUndrawn) this.#measure();
    [this.#noteText, this.#readoutValues] = ["", []];
    this.panels.forEach((panel) => panel.begin());
    this.#draw(state, this.#computation?.resultFor(state));
    this.#overlays.forEach((draw) => draw(this.state));
    this.panels.forEach((panel) => panel.end());
    // Last, or a heat map's asking for its colours would restyle the whole figure in this same task.
    this.#root.classList.remove("gp-undrawn");
    this.#showControls();
    // Nobody reads sixty numbers in a second, and laying them out would take a quarter of each frame.
    if (isMoving) this.#textTimer ??= setTimeout(() => this.#writeText(), TEXT_PAUSE);
    else this.#writeText();
  }

  /** Registers a function that brings fields or labels up to date after a drawing. */
  onText(write) {
    this.#writers.push(write);
  }

  #writeText() {
    this.#textTimer = clearTimeout(this.#textTimer);
    this.#undoButton.disabled = this.#edits.isEmpty;
    this.#controls.forEach((control, name) => control.write?.(this.state[name]));
    this.#writers.forEach((write) => write());
    const rows = keepChildren(this.#readouts, this.#readoutValues.length, () => html("div", {}, html("dt"), html("dd")));
    this.#readoutTexts().forEach((texts, i) => texts.forEach((text, j) => setText(rows[i].children[j], text)));
    setText(this.#note, this.#noteText);
  }

  #readoutTexts() {
    return this.#readoutValues.map(([label, value]) => [label, typeof value === "number" ? formatNumber(value) : value]);
  }
}
