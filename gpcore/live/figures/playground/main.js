// The playground. Its model's controls stand beside the plots, or on a phone slide under the first.

import { makeButton, makeControl } from "../../shared/controls.js";
import { copyText, html, setText } from "../../shared/dom.js";
import { addPlay } from "../../shared/play.js";
import { constrain, same } from "../../shared/state.js";
import { codeFor } from "./code.js";
import { Editor, describe } from "./editor.js";
import { fitted } from "./fit.js";
import { Plots } from "./plots.js";
import { axisFields, exampleMenu, pasteBox, pointButtons } from "./points.js";
import { evaluator } from "./process.js";
import { completed, modelOf } from "./units.js";

const SLICE = 40; // milliseconds of fitting between frames

const [evaluate, evaluatePinned] = [evaluator(), evaluator()];

export const compute = (state) => ({
  current: evaluate(modelOf(state), state),
  pinned: state.pinned && evaluatePinned(state.pinned, state),
});

/** Fit, and the choice of what it maximises. A fit gives way to any change in what it was fitting. */
function fitRow(figure) {
  const spec = figure.specs.lengthscale_prior;
  const choice = makeControl({ ...spec, name: undefined, control: true }, (value) => figure.set({ lengthscale_prior: value }));
  const task = ({ points, axes, lengthscale_prior, ...state }) => [modelOf(state), points, axes, lengthscale_prior];
  let running;
  const button = makeButton("Fit", () => (running ? end("The fit was stopped, and nothing has changed.") : begin()));
  button.classList.add("gp-primary");

  function begin() {
    const given = task(figure.state);
    running = { given, search: fitted(...given) };
    work(running);
  }
  function end(message) {
    running = undefined;
    setText(button, "Fit");
    figure.say(message);
  }
  function work(job) {
    if (job !== running) return undefined;
    if (!same(job.given, task(figure.state))) return end("The fit was stopped, because the model or the points changed.");
    const deadline = performance.now() + SLICE;
    let step;
    do step = job.search.next();
    while (!step.done && performance.now() < deadline);
    if (step.done) return finish(step.value);
    setText(button, "Stop");
    figure.say("Fitting…");
    return setTimeout(work, 0, job);
  }
  function finish(result) {
    if (!result) return end("This product’s variance is too large to fit. Lower those of its later factors.");
    figure.set({ ...result.model, view: "posterior" });
    const held = [...new Set(result.held)].join(", ");
    return end(held ? `Fitted. Held at the end of its slider: ${held}.` : "Fitted.");
  }
  figure.onText(() => {
    choice.show(figure.state.lengthscale_prior);
    button.disabled = figure.state.points.length < 2;
  });
  return html("div", { class: "gp-row gp-fit" }, button, choice.element);
}

function addPin(figure) {
  const pin = figure.button("Pin", (state) => ({ pinned: state.pinned ? null : modelOf(state) }));
  const swap = figure.button("Swap", (state) => ({ ...state.pinned, pinned: modelOf(state) }));
  const values = html("div", { class: "gp-pinned" });
  figure.onText(() => {
    const { pinned } = figure.state;
    setText(pin, pinned ? "Unpin" : "Pin");
    swap.disabled = !pinned || same(pinned, modelOf(figure.state));
    setText(values, pinned ? `Pinned: ${describe(figure.specs, pinned).map((pair) => pair.join(": ")).join(". ")}.` : "");
  });
  return values;
}

/** Copy as code, and a box that shows the code, since a browser may refuse the clipboard. */
function codeBox(figure) {
  const text = html("textarea", { rows: 12, readonly: "", wrap: "off" });
  const close = makeButton("Hide the code", () => {
    box.hidden = true;
    button.focus();
  });
  const box = html("div", { class: "gp-drawer", hidden: "" }, html("label", {}, "The same model in gpcore", text), html("div", { class: "gp-row" }, close));
  const write = () => {
    const code = codeFor(figure.state, compute(figure.state));
    if (text.value !== code) text.value = code;
  };
  const button = makeButton("Copy as code", async () => {
    box.hidden = false;
    write();
    figure.report((await copyText(text.value)) ? "Code copied." : "The browser refused the clipboard. The code is below.");
  });
  figure.onText(() => box.hidden || write());
  return { button, box };
}

export default function setup(figure) {
  const { specs, footer, fields } = figure;
  const root = footer.parentElement;
  const part = (name) => root.querySelector(`:scope > .gp-${name}, .gp-results > .gp-${name}`);
  const defaults = Object.fromEntries(["axes", "kernel", "noise_variance", "mean", "origin"].map((name) => [name, constrain(specs[name], specs[name].default)]));
  figure.adjust((state) => completed(state, defaults));

  const plots = new Plots(figure);
  const [paste, code] = [pasteBox(figure, root, defaults), codeBox(figure)];
  part("controls").append(html("div", { class: "gp-row gp-source" }, exampleMenu(figure, defaults), paste.button));
  part("controls").after(paste.box);
  addPlay(figure);
  const pinnedValues = addPin(figure);
  const model = html("div", { class: "gp-model", role: "group", "aria-label": "The model" }, fitRow(figure), new Editor(figure).element);
  // The message stands by Fit and the sliders, and under the plot, which must not move while a point is dragged.
  const result = html("div", { class: "gp-result" }, plots.grid, part("readouts"));
  const editing = html("div", { class: "gp-row gp-editing" }, fields, ...footer.querySelectorAll("button"), ...pointButtons(figure));
  editing.append(footer.querySelector(".gp-hint"));
  const stack = html("div", { class: "gp-stack" }, result, part("note"), pinnedValues, part("message"), model, editing);
  footer.before(html("div", { class: "gp-bench" }, stack, plots.details));
  footer.append(axisFields(figure), code.button);
  root.append(code.box, html("style", {}, figure.data.style));

  figure.settings = () => {
    const { pinned } = figure.state;
    const others = pinned ? describe(specs, pinned).map(([label, text]) => [`Pinned: ${label}`, text]) : [];
    return [...describe(specs, figure.state), ...others];
  };
  return (state, results) => plots.draw(state, results);
}
