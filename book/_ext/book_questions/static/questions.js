// The questions and answer boxes of a page.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { isClose } from "./marking.js";
import { readRecord, recordAttempt, storageWarning } from "./records.js";

const PAUSE = 1000; // milliseconds for which a figure shows its start, before it shows the answer

/** `right` is undefined for a message that is no verdict. */
function say(form, text, right) {
  form.querySelector(".question-verdict").textContent = text;
  if (right === undefined) delete form.dataset.result;
  else form.dataset.result = right ? "right" : "wrong";
}

function commit(form, kind, name, given, right) {
  const verdict = right ? "Right." : "Not quite.";
  say(form, `${verdict} ${storageWarning(recordAttempt(kind, name, given, right))}`.trim(), right);
}

const recall = (form, right) => say(form, right ? "Right, last time." : "Missed, last time.", right);

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Returns a function that moves the question's figure to the state that shows the answer. */
function linkFigure(form) {
  const see = form.querySelector(".question-see");
  if (!see) return () => {};
  const link = see.firstElementChild;
  const frame = document.getElementById(link.hash.slice(1));
  const move = (state) => {
    const { figure } = frame.querySelector(".gp-figure");
    if (form.dataset.state) figure.set({ ...figure.start, ...state });
  };
  const show = () => move(JSON.parse(form.dataset.state ?? "{}"));
  const back = html("a", { href: `#${form.id}` }, "Back to the question");
  const way = html("p", { class: "question-back" }, back);
  back.addEventListener("click", () => way.remove());
  // A reader who could not see the figure change has it played again.
  link.addEventListener("click", () => {
    frame.querySelector(".question-back")?.remove();
    frame.querySelector(".gp-figure").after(way);
    move({});
    setTimeout(show, PAUSE);
  });
  return () => {
    see.hidden = false;
    show();
  };
}

function startQuestion(form) {
  const { question: name, right } = form.dataset;
  const { choice } = form.elements;
  const reply = form.querySelector(".question-reply");
  const showFigure = linkFigure(form);
  form.addEventListener("change", () => {
    say(form, "");
    reply.replaceChildren();
  });
  onSubmit(form, () => {
    if (!choice.value) return say(form, "Choose one first.");
    commit(form, "questions", name, choice.value, choice.value === right);
    reply.replaceChildren(...form.querySelector(`[data-reply="${choice.value}"]`).cloneNode(true).children);
    return showFigure();
  });
  // Only the verdict comes back: the choice would spoil a second try, or a lecturer's class.
  const last = readRecord("questions", name)?.last;
  if ([...choice].some(({ value }) => value === last?.given)) recall(form, last.given === right);
}

function startAnswer(form) {
  const { answer: name, value, tolerance, percent } = form.dataset;
  const wanted = { value: Number(value), tolerance: Number(tolerance), percent: percent !== undefined };
  const box = form.elements.number;
  const mark = (then) => {
    try {
      then(isClose(wanted, box.value));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      say(form, error.message);
    }
  };
  box.addEventListener("input", () => say(form, ""));
  onSubmit(form, () => mark((right) => commit(form, "answers", name, box.value, right)));
  const last = readRecord("answers", name)?.last;
  if (!last) return;
  box.value = last.given;
  mark((right) => recall(form, right));
}

export function start() {
  document.querySelectorAll("form[data-question]").forEach(startQuestion);
  document.querySelectorAll("form[data-answer]").forEach(startAnswer);
}
