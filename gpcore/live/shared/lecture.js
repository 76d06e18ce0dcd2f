// The lecture view: a figure fills the screen in large type, beside the page's questions about it.
// The figure and the questions are moved into a modal dialog and back.

import { makeButton } from "./controls.js";
import { html } from "./dom.js";
import { isReadersOwn, questionsAbout, showStart } from "./questions.js";

// The figure is laid out on a stage of at least this many pixels, which is enlarged to its pane.
const STAGE = { height: 480, width: 544 };
const MOST_STRETCH = 2.5;
const SPARE = 16; // pixels for a note that appears later
const SMALLEST_TYPE = 15; // pixels, of a question
const LINES = 30; // a question's largest type is this fraction of the screen's height

/** Moves elements into `parent`, and returns the function that puts them back. */
function borrow(elements, parent) {
  const places = elements.map((element) => element.parentNode.insertBefore(new Comment(), element));
  parent.append(...elements);
  return () => places.forEach((place, i) => place.replaceWith(elements[i]));
}

/** The largest value from `low` to `high`, to within `step`, that `fits`; or failing that, `low`. */
function largest(low, high, step, fits) {
  while (high - low > step) {
    const middle = (low + high) / 2;
    [low, high] = fits(middle) ? [middle, high] : [low, middle];
  }
  return low;
}

/** Enlarges the stage as far as leaves no panel lower than on the page, and stretches the panels to fill it. */
function fitFigure(pane, stage, root) {
  stage.style.cssText = "width: 100%; height: 0; overflow: clip"; // so that no scroll bar narrows the pane
  const { clientWidth: width, clientHeight: height } = pane;
  let zoom = Math.max(Math.min(height / STAGE.height, width / STAGE.width), 1);
  const fits = (stretch) => {
    stage.style.width = `${Math.floor(width / zoom)}px`;
    root.figure.stretch(stretch);
    return root.offsetHeight + SPARE <= height / zoom;
  };
  while (!fits(1 / zoom) && zoom > 1) zoom = Math.max(0.95 * zoom, 1);
  // The height rises with the stretch, but not in proportion, since a map stays square.
  fits(largest(1 / zoom, MOST_STRETCH, 0.06, fits));
  stage.style.cssText = `width: ${stage.style.width}; scale: ${zoom}`;
}

/** Gives the question the largest type in which it fits its column. It keeps room for its own replies. */
function fitQuestion(column) {
  const fits = (size) => {
    column.style.fontSize = `${size}px`;
    return column.scrollHeight <= column.clientHeight;
  };
  fits(largest(SMALLEST_TYPE, innerHeight / LINES, 0.25, fits));
}

/**
 * Opens the view at the question whose label is `first`, and returns the dialog. With `keepState`,
 * the figure stays as it is until the next question. `onQuestion` gets each question's label as it
 * is put, and `onClose` is called once all is back in its place.
 */
export function openLecture(root, { first, keepState, onQuestion, onClose }) {
  const title = root.closest("figure")?.querySelector("figcaption strong")?.cloneNode(true) ?? "Lecture view";
  const questions = questionsAbout(root);
  let shown = Math.max(questions.findIndex(({ dataset }) => dataset.question === first), 0);
  const next = makeButton("Next question", () => {
    shown = (shown + 1) % questions.length;
    putQuestion();
    showStart(root, questions[shown]);
    fit();
    column.scrollIntoView({ block: "nearest" });
  });
  const closer = makeButton("Close", () => dialog.close());
  const buttons = html("div", {}, questions.length > 1 ? next : "", closer);
  const heading = html("div", { class: "gp-heading" }, html("span", {}, title), buttons);
  const stage = html("div", { class: "gp-stage" });
  const pane = html("div", { class: "gp-pane" }, stage);
  const column = html("div", { class: "gp-questions" });
  const main = html("div", { class: "gp-main" }, pane, questions.length ? column : "");
  const screen = html("div", { class: "gp-screen" }, heading, main); // a dialog itself may not go full screen
  const dialog = html("dialog", { class: "gp-lecture", "aria-label": "Lecture view" }, screen);

  function putQuestion() {
    questions.forEach((question, i) => question.classList.toggle("gp-waiting", i !== shown));
    questions[shown].reset();
    onQuestion(questions[shown].dataset.question);
  }

  function fit() {
    if (!dialog.open) return;
    if (getComputedStyle(main).display === "contents") {
      fitFigure(pane, stage, root);
      fitQuestion(column);
    } else {
      // On a phone the question is below the figure, and both scroll.
      stage.style.cssText = column.style.cssText = "";
      root.figure.stretch(1);
    }
  }

  const page = document.documentElement;
  const { overflow } = page.style;
  root.before(dialog);
  const givers = [borrow([root], stage), borrow(questions, column)];
  page.style.overflow = "hidden";
  dialog.showModal();
  closer.focus();
  if (questions.length) {
    putQuestion();
    // A lecturer may have set the figure up, but an answer left in it would spoil the question.
    if (!keepState && !isReadersOwn(root)) showStart(root, questions[shown]);
  }

  const resize = new ResizeObserver(() => requestAnimationFrame(fit));
  resize.observe(screen);
  document.fonts.ready.then(fit);
  // An answer can bring the figure more lines of legend or note than were spared.
  dialog.addEventListener("submit", () => pane.scrollHeight > pane.clientHeight && fit());
  // An iPhone has no full screen, and a link may not ask for it. The dialog then fills the window.
  screen.requestFullscreen?.().catch(() => {});
  screen.addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.close());

  dialog.addEventListener("close", () => {
    resize.disconnect();
    questions.forEach((question) => question.classList.remove("gp-waiting"));
    givers.forEach((giveBack) => giveBack());
    dialog.remove();
    page.style.overflow = overflow;
    root.figure.stretch(1);
    onClose();
  });
  return dialog;
}
