// The questions and answer boxes of a page.

import { makeButton } from "../../../../gpcore/live/shared/controls.js";
import { html } from "../../../../gpcore/live/shared/dom.js";
import { isReadersOwn, showAnswer, showStart } from "../../../../gpcore/live/shared/questions.js";
import { isClose, isRight } from "./marking.js";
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

/** Whether the reader has placed points in a figure, which is work that a question must not wipe out. */
function hasReadersPoints(root) {
  const names = Object.values(root.figure.specs).filter(({ kind }) => kind === "points").map(({ name }) => name);
  return isReadersOwn(root, names);
}

/** Puts a link back to the question under the figure, and a button for the points that an answer will replace. */
function offerWayBack(form, root) {
  const back = html("a", { href: `#${form.id}` }, "Back to the question");
  const way = html("p", { class: "question-back" }, back);
  back.addEventListener("click", (event) => {
    way.remove();
    scrollWithinLecture(event, form);
  });
  if (hasReadersPoints(root)) {
    const { state } = root.figure;
    way.append(makeButton("Bring back my points", () => root.figure.set(state)));
  }
  root.closest("figure").querySelector(".question-back")?.remove();
  root.after(way);
}

/** The lecture view has one entry in the history, to which a link must not add. */
function scrollWithinLecture(event, target) {
  if (!target.closest("dialog")) return;
  event.preventDefault();
  target.scrollIntoView();
}

/** Returns a function that moves the question's figure to the state that shows the answer. */
function linkFigure(form) {
  const see = form.querySelector(".question-see");
  if (!see) return () => {};
  const link = see.firstElementChild;
  const root = document.getElementById(link.hash.slice(1)).querySelector(".gp-figure");
  // A reader who could not see the figure change has it played again.
  link.addEventListener("click", (event) => {
    offerWayBack(form, root);
    scrollWithinLecture(event, root);
    if (!form.dataset.state) return;
    showStart(root, form);
    setTimeout(() => showAnswer(root, form), PAUSE);
  });
  form.addEventListener("reset", () => (see.hidden = true));
  return () => {
    see.hidden = false;
    if (form.dataset.state && (form.closest("dialog") || !hasReadersPoints(root))) showAnswer(root, form);
  };
}

/** Lays an unseen copy of each reply under the one that is shown, so that the lecture view leaves room for any. */
function keepRoom(form, reply) {
  const copies = [...form.querySelectorAll("[data-reply]")].map((each) =>
    html("div", { class: "question-unseen" }, ...each.cloneNode(true).children),
  );
  const room = html("div", { class: "question-room" }, ...copies);
  reply.replaceWith(room);
  room.prepend(reply);
}

function startQuestion(form) {
  const { question: name, right } = form.dataset;
  const { choice } = form.elements;
  const reply = form.querySelector(".question-reply");
  const showFigure = linkFigure(form);
  const clear = () => {
    say(form, "");
    reply.replaceChildren();
  };
  form.addEventListener("change", clear);
  // The lecture view resets a question as it puts it.
  form.addEventListener("reset", () => keepRoom(form, reply), { once: true });
  form.addEventListener("reset", () => {
    clear();
    form.querySelector("details").open = false;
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
  const { answer: name, wanted: json } = form.dataset;
  const wanted = JSON.parse(json);
  const box = form.elements.number;
  box.addEventListener("input", () => say(form, ""));
  onSubmit(form, () => {
    try {
      commit(form, "answers", name, box.value, isClose(wanted, box.value));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      say(form, error.message);
    }
  });
  const last = readRecord("answers", name)?.last;
  if (!last) return;
  box.value = last.given;
  recall(form, isRight(wanted, last.given) ?? last.right);
}

export function start() {
  document.querySelectorAll("form[data-question]").forEach(startQuestion);
  document.querySelectorAll("form[data-answer]").forEach(startAnswer);
}
