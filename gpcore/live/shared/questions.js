// The page's questions about a figure, and the states from which each starts and in which it ends.
// A question is a <form> with data-question-figure, and optionally data-start and data-state.

import { same } from "./state.js";

const changesIn = (json = "{}") => JSON.parse(json);
const move = ({ figure }, json) => figure.set({ ...figure.start, ...changesIn(json) });

export function questionsAbout(root) {
  const id = root.closest("figure")?.id;
  return [...document.querySelectorAll("[data-question-figure]")].filter(({ dataset }) => dataset.questionFigure === id);
}

export const showStart = (root, { dataset }) => move(root, dataset.start);
export const showAnswer = (root, { dataset }) => move(root, dataset.state);

/** Whether these traits are neither at the figure's start nor as any question sets them. */
export function isReadersOwn(root, names = Object.keys(root.figure.specs)) {
  const { state, start } = root.figure;
  const given = questionsAbout(root).flatMap(({ dataset }) => [dataset.start, dataset.state]);
  return !["{}", ...given].some((json) => {
    const values = { ...start, ...changesIn(json) };
    return names.every((name) => same(state[name], values[name]));
  });
}
