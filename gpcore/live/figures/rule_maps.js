import { argmax, asRows, linspace, once, remember } from "../shared/arrays.js";
import { gaussianBasis } from "../shared/basis.js";
import { editablePoints } from "../shared/drag.js";
import { condition } from "../shared/gp.js";
import { cellCentres, contours, heatmap } from "../shared/heatmap.js";
import { expectedImprovement, normalCdf } from "../shared/improvement.js";
import { rbf } from "../shared/kernels.js";
import { writeLabels } from "../shared/labels.js";
import { dot, matvec } from "../shared/linalg.js";
import { normals } from "../shared/random.js";

const LENGTHSCALE = 0.2;
const SIDE = 40;
const KNOWN = 2e-4; // a smaller standard deviation is only the jitter's, and no hope of improvement
const UNIT = { domain: [0, 1], ticks: [0, 0.5, 1] };
const AXES = { x: { ...UNIT, label: "x_{1}" }, y: { ...UNIT, label: "x_{2}" } };
const kernel = rbf({ lengthscale: LENGTHSCALE });
const ticks = cellCentres(UNIT, SIDE).map((x) => Number(x.toFixed(4)));
export const candidates = ticks.flatMap((x2) => ticks.map((x1) => [x1, x2]));

// Each rule's name, and what its map shows.
const RULES = {
  pi: { name: "PI", title: "Probability of improvement" },
  ei: { name: "EI", title: "Expected improvement" },
  ucb: { name: "UCB", title: "Confidence bound, 2s − μ" },
  thompson: { name: "Thompson", title: "One posterior draw, negated" },
};

/** A draw from the prior that can be evaluated anywhere: chapter 3's bumps, on a fine grid. */
export function priorDraw(seed, stream) {
  const [count, spacing, width] = [21, 0.1, LENGTHSCALE / Math.SQRT2];
  const bumps = gaussianBasis(linspace(-0.5, 1.5, count), width);
  const weights = asRows(normals(count ** 2, seed, stream), count);
  const row = remember((x2) => matvec(weights, bumps(x2)));
  return ([x1, x2]) => (spacing / (Math.sqrt(Math.PI) * width)) * dot(bumps(x1), row(x2));
}

const tabulate = (f) => ({ f, values: candidates.map(f) });
const hidden = remember((seed) => tabulate(priorDraw(seed, 0)));
// A stream for each number of evaluations, so that every step gets a fresh draw.
const priorSample = remember((seed, n) => tabulate(priorDraw(seed, n + 1)));

/** The posterior at the candidates given the hidden function at X, and each rule's scores. */
export function acquisitions(X, seed) {
  const y = X.map(hidden(seed).f);
  const best = X.length ? Math.min(...y) : 0;
  const { mean, std } = condition(kernel, X, y).predict(candidates);
  const prior = priorSample(seed, X.length);
  const update = condition(kernel, X, X.map((x, i) => y[i] - prior.f(x))).predict(candidates).mean;
  const scores = {
    pi: mean.map((mu, i) => (std[i] > KNOWN ? normalCdf((best - mu) / std[i]) : 0)),
    ei: mean.map((mu, i) => expectedImprovement(mu, std[i], best)),
    ucb: mean.map((mu, i) => 2 * std[i] - mu),
    thompson: update.map((correction, i) => -(prior.values[i] + correction)),
  };
  return { y, best, mean, std, scores };
}

/** What the maps show for some evaluations, whichever rule is chosen. */
const mapsOf = remember((X, seed) => {
  const { y, best, mean, std, scores } = acquisitions(X, seed);
  const rules = Object.entries(scores).map(([rule, values]) => {
    const ranked = once(() => Float64Array.from(values).sort());
    return [rule, { rows: asRows(values, SIDE), ranked, next: candidates[argmax(values)] }];
  });
  return { y, best, mean: asRows(mean, SIDE), std: asRows(std, SIDE), rules: Object.fromEntries(rules) };
});

export function compute({ rule, points, seed }) {
  const { rules, ...posterior } = mapsOf(points, seed);
  const { rows: scores, ranked, next: chosen } = rules[rule];
  const [median, highest] = [ranked()[candidates.length / 2], ranked().at(-1)];
  return { ...posterior, scores, median, highest, chosen, choices: Object.keys(RULES).map((key) => rules[key].next) };
}

const truthOf = remember((seed) => {
  const { values } = hidden(seed);
  const minimum = Math.min(...values);
  return { rows: asRows(values, SIDE), minimum, minimiser: candidates[values.indexOf(minimum)] };
});

const mark = (panel, [x1, x2], style) => panel.points([x1], [x2], style);

export default function setup(figure) {
  const map = (title, layout) =>
    figure.panel({ title, ...AXES, square: true, lectureSpan: 5, ...layout });
  const choice = map("", { height: 270, lectureSpan: 7, lectureTall: true });
  const [means, stds] = ["Mean", "Standard deviation"].map((title) =>
    map(title, { span: 6, narrowSpan: 6, height: 170 }),
  );
  editablePoints(figure, choice, "points", { label: "evaluations", radius: 4, alsoOn: [means, stds] });
  const step = figure.button("Evaluate its choice", ({ points, seed, rule }) => ({
    points: [...points, mapsOf(points, seed).rules[rule].next],
  }));
  figure.prepare(
    ({ seed }) => truthOf(seed),
    ({ seed, points }) => priorSample(seed, points.length),
  );

  return ({ rule, reveal, points, seed }, { y, best, mean, std, scores, median, highest, chosen, choices }) => {
    const truth = truthOf(seed);
    choice.update({ title: RULES[rule].title });
    means.update({ title: reveal ? "The function" : "Mean" });

    // Only the better half is coloured, and short of full depth, so that marks on a maximum show.
    const domain = [median, median + 1.7 * (highest - median || 1)];
    heatmap(choice, scores, { domain, color: "accent", smooth: true });
    const surface = reveal ? truth.rows : mean;
    heatmap(means, surface, { domain: [-3, 3], negative: "posterior", label: "value", smooth: true });
    contours(means, surface, [-2, -1, 0, 1, 2]);
    heatmap(stds, std, { domain: [0, 1], color: "muted", label: "std", smooth: true });

    for (const panel of [choice, means, stds]) {
      const [radius, label] = panel === choice ? [9, "its choice"] : [6, ""];
      mark(panel, chosen, { color: "accent", radius, hollow: true, label });
      for (const point of choices) mark(panel, point, { color: "ink", radius: 3, hollow: true });
    }
    writeLabels(choice, choices, Object.values(RULES).map(({ name }) => name), points);
    for (const panel of [means, stds]) {
      panel.points(points.map((p) => p[0]), points.map((p) => p[1]), { radius: 3 });
    }
    if (points.length) mark(choice, points[y.indexOf(best)], { radius: 8, opacity: 0.3, label: "best so far" });
    if (reveal) for (const panel of [choice, means]) mark(panel, truth.minimiser, { color: "truth", label: "minimum" });

    step.disabled = points.length >= figure.specs.points.limit;
    figure.readout("Evaluations", points.length);
    figure.readout("Best so far", points.length ? best : "none");
    if (reveal) figure.readout("Minimum", truth.minimum);
    if (points.some((point) => String(point) === String(chosen))) {
      figure.note(`${RULES[rule].name} asks again for a point that it already has.`);
    }
  };
}
