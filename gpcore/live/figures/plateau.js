import { argmax, geomspace, range, remember } from "../shared/arrays.js";
import { handle } from "../shared/drag.js";
import { informationGain } from "../shared/gp.js";
import { gainUpperBound } from "../shared/information.js";
import { gram } from "../shared/kernels.js";
import { lengthscaleSweep } from "../shared/lengthscale_sweep.js";
import { cholesky, dot, matvec } from "../shared/linalg.js";
import { dimScaledPrior, gammaPrior } from "../shared/priors.js";
import { normals, uniforms } from "../shared/random.js";
import { formatNumber } from "../shared/scales.js";

const N = 40;
const NOISE_VARIANCE = 0.01;
const TOLERANCE = 1e-3; // a step that gains fewer nats ends the search
const domain = [0.02, 20];
const heights = [-60, 90];
const lengthscales = geomspace(...domain, 91);
const rows = range(N);

/** N values of a function drawn with ℓ = √D / 2. Kernels take row numbers, to reuse the distances. */
const observe = remember((d) => {
  const X = rows.map((i) => uniforms(d, 0, i));
  const norms = X.map((x) => dot(x, x));
  const distances = gram((i, j) => Math.sqrt(norms[i] + norms[j] - 2 * dot(X[i], X[j])), rows);
  const kernel = (lengthscale) => (i, j) => Math.exp(-((distances[i][j] / lengthscale) ** 2) / 2);
  const truth = Math.sqrt(d) / 2;
  const y = matvec(cholesky(gram(kernel(truth), rows), NOISE_VARIANCE), normals(N, 1));
  const logLikelihood = lengthscaleSweep(distances, y);
  // Up to this lengthscale even the nearest two points have a correlation below e⁻³², and K is the identity.
  const shortest = Math.min(...distances.map((row, i) => Math.min(...row.slice(0, i)))) / 8;
  const independent = logLikelihood(shortest, NOISE_VARIANCE);
  const likelihood = lengthscales.map((l) => (l < shortest ? 0 : logLikelihood(l, NOISE_VARIANCE) - independent));
  return { X, y, truth, kernel, likelihood };
});

/** The places on the grid that a greedy local search visits. */
function localSearch(curve, start) {
  const path = [start];
  for (;;) {
    const here = path.at(-1);
    const gains = [-1, 1].map((step) => (curve[here + step] ?? -Infinity) - curve[here]);
    if (Math.max(...gains) < TOLERANCE) return path;
    path.push(here + (gains[0] > gains[1] ? -1 : 1));
  }
}

/** The likelihood is measured from its value at K = I, and the prior from its mode. */
export function fitLengthscale({ dimension, prior: name, start }) {
  const data = observe(dimension);
  const { likelihood } = data;
  const belief = { gamma: gammaPrior, scaled: dimScaledPrior(dimension) }[name];
  // Each of the D lengthscales has the prior, so it counts D times.
  const prior = lengthscales.map((l) =>
    belief ? dimension * (belief.logDensity(l) - belief.logDensity(belief.mode)) : 0,
  );
  const total = likelihood.map((value, i) => value + prior[i]);
  const path = localSearch(total, argmax(lengthscales.map((l) => -Math.abs(Math.log(l / start)))));
  const edge = likelihood.findIndex((value, i) => Math.abs(likelihood[i + 1] - value) >= TOLERANCE);
  const end = lengthscales[path.at(-1)];
  const normalisedGain = informationGain(data.kernel(end), rows, 1).at(-1) / gainUpperBound(N, 1);
  return { ...data, lengthscales, prior, total, path, edge, end, normalisedGain };
}

export function compute(state) {
  const { truth, likelihood, prior, total, path, edge, end, normalisedGain } = fitLengthscale(state);
  return { truth, likelihood, prior, total, path, edge, end, normalisedGain };
}

function verdict({ path, edge, normalisedGain }) {
  const [beganOnIt, endedOnIt] = [path[0] < edge, path.at(-1) <= edge];
  if (path.length === 1 && endedOnIt) return "The start is on the plateau, where the gradient vanishes.";
  if (endedOnIt) return "The fit ends on the plateau, where the data have no say.";
  if (normalisedGain > 0.95) return "The fit ends where the points are still as good as independent.";
  return beganOnIt ? "The prior carries the fit off the plateau, and the data take over." : "The fit reaches the maximum.";
}

export default function setup(figure) {
  const panel = figure.panel({
    title: "What the fit maximises",
    x: { label: "lengthscale ℓ of every input", domain, log: true },
    y: { label: "nats above the plateau", domain: heights },
    height: 260,
  });
  let startHeight = 0;
  handle(figure, panel, { x: "start", y: () => startHeight, label: "Start" });
  figure.hint("Drag the start, or click to drop it somewhere else.", "Drag the start.");

  return (state, found) => {
    const { truth, likelihood, prior, total, path, edge, end, normalisedGain } = found;
    startHeight = Math.max(total[path[0]], heights[0]);

    panel.rectangle(domain[0], heights[0], lengthscales[edge], heights[1], {
      color: "muted",
      opacity: 0.13,
      label: "plateau",
    });
    panel.rule({ x: truth }, { color: "truth", label: "true ℓ" });
    panel.line(lengthscales, likelihood, { color: "ink", label: "log likelihood" });
    if (state.prior !== "none") {
      panel.line(lengthscales, prior, { color: state.prior, dashed: true, width: 1, opacity: 0.7, label: "log prior" });
      panel.line(lengthscales, total, { color: state.prior, width: 3, label: "their sum" });
    }
    const [xs, ys] = [path.map((i) => lengthscales[i]), path.map((i) => total[i])];
    panel.points(xs, ys, { color: "accent", radius: 2.5, label: "gradient ascent" });
    panel.points([end], ys.at(-1), { color: "accent", radius: 6, hollow: true });
    panel.text(end, ys.at(-1), "end", { color: "accent", anchor: end < truth ? "end" : "start", dx: end < truth ? -6 : 6, dy: -14 });
    if (ys[0] < heights[0]) {
      const anchor = state.start < 0.05 ? "start" : state.start > 8 ? "end" : "middle";
      panel.text(state.start, heights[0], `down at ${formatNumber(ys[0], 2)}`, { color: "accent", anchor, dy: -16 });
    }

    figure.readout("Ends at ℓ", formatNumber(path.length > 1 ? end : state.start, 2));
    figure.readout("Normalised gain η there", normalisedGain.toFixed(2));
    figure.note(verdict(found));
  };
}
