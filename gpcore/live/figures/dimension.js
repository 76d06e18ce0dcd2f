import { histogram, linspace, range, remember, sum } from "../shared/arrays.js";
import { informationGain } from "../shared/gp.js";
import { heatmap } from "../shared/heatmap.js";
import { gainUpperBound } from "../shared/information.js";
import { gram, rbf } from "../shared/kernels.js";
import { dot } from "../shared/linalg.js";
import { uniforms } from "../shared/random.js";

const N = 60;
const FARTHEST = 5;
const counts = range(N + 1);
const radii = linspace(0, FARTHEST, 201);

const pairs = (matrix) => [].concat(...matrix.map((row, i) => row.slice(0, i)));

/** N points in the unit cube. A larger d keeps their earlier coordinates. */
const scatter = remember((d, seed) => {
  const X = range(N).map((i) => uniforms(d, seed, i));
  const norms = X.map((x) => dot(x, x));
  const distance = (i, j) => Math.sqrt(Math.max(norms[i] + norms[j] - 2 * dot(X[i], X[j]), 0));
  return { X, distances: gram(distance, range(N)) };
});

/** Everything that the figure shows for a state. */
export function measure({ dimension, lengthscale, noise_variance, scaled, seed }) {
  const inUse = scaled ? lengthscale * Math.sqrt(dimension) : lengthscale;
  const kernel = rbf({ lengthscale: inUse });
  const correlation = (distance) => kernel(0, distance);
  const { X, distances } = scatter(dimension, seed);
  const K = gram((i, j) => correlation(distances[i][j]), range(N));
  const gain = informationGain((i, j) => K[i][j], range(N), noise_variance);
  return { X, inUse, correlation, distances: pairs(distances), K, gain };
}

function verdict(normalisedGain) {
  if (normalisedGain > 0.99) return "The points are as good as independent: none says anything of another.";
  if (normalisedGain > 0.75) return "Each point says only a little about the others.";
  return "Each point says a good deal about the others.";
}

export default function setup(figure) {
  const distancePanel = figure.panel({
    title: "How far apart the points are, and how far the kernel reaches",
    x: { label: "distance between two points", domain: [0, FARTHEST] },
    y: { label: "k, or relative count", domain: [0, 1.2], ticks: [0, 0.5, 1] },
    height: 125,
  });
  const matrix = figure.panel({
    title: "Kernel matrix",
    x: { label: "point, in order of x₁", domain: [0.5, N + 0.5], ticks: [1, N / 2, N] },
    y: { label: "point", domain: [N + 0.5, 0.5], ticks: [1, N / 2, N] },
    span: 5,
    narrowSpan: 6,
    height: 190,
    square: true,
  });
  const curve = figure.panel({
    title: "Information gain",
    x: { label: "number of points", domain: [0, N], integer: true },
    y: { label: "nats", domain: [0, 1] },
    span: 7,
    narrowSpan: 6,
    height: 190,
  });
  const measured = remember(measure);
  figure.prepare(({ dimension, seed }) => scatter(dimension, seed), measured);

  return (state) => {
    const { X, inUse, correlation, distances, K, gain } = measured(state);
    const typical = Math.sqrt(state.dimension / 6);
    const upperBound = gainUpperBound(N, state.noise_variance);
    const normalisedGain = gain.at(-1) / upperBound;

    const bins = histogram(distances, 0, FARTHEST, 80);
    const tallest = Math.max(...bins.counts);
    const heights = bins.counts.map((count) => count / tallest);
    const kernelValues = radii.map(correlation);
    distancePanel.band(radii, 0, kernelValues, { color: "prior", opacity: 0.14 });
    distancePanel.bars(bins.centres, heights, {
      width: 0.85 * bins.width,
      color: "muted",
      opacity: 0.6,
      label: "pairs of points",
    });
    distancePanel.line(radii, kernelValues, { color: "prior", width: 2.5, label: "kernel k" });
    distancePanel.segment(typical, 0, typical, 1.05, { color: "ink", width: 1.2, dashed: true });
    distancePanel.text(typical, 1.05, "√(D/6)", { dy: -4 });
    if (inUse <= FARTHEST) {
      const [name, level] = [state.scaled ? "ℓ√D" : "ℓ", correlation(inUse)];
      distancePanel.points([inUse], [level], { color: "accent" });
      const side = inUse < FARTHEST / 2 ? { anchor: "start", dx: 7 } : { anchor: "end", dx: 4 };
      distancePanel.text(inUse, level, name, { color: "accent", dy: -9, ...side });
    }

    // In order of the first coordinate, so that in one dimension the matrix is the familiar stripe.
    const order = range(N).sort((i, j) => X[i][0] - X[j][0]);
    const sorted = gram((i, j) => K[i][j], order);
    heatmap(matrix, sorted, { color: "prior", domain: [0, 1], label: "k" });

    curve.update({ y: { domain: [0, 1.04 * upperBound] } });
    curve.band(counts, 0, [0, ...gain], { color: "posterior", opacity: 0.12 });
    curve.line(counts, [0, ...gain], { color: "posterior", width: 2.5, label: "gain" });
    curve.segment(0, 0, N, upperBound, { color: "muted", dashed: true, label: "independent points" });

    const correlations = pairs(K);
    figure.readout("Lengthscale in use", inUse);
    figure.readout("Mean correlation", (sum(correlations) / correlations.length).toFixed(3));
    figure.readout("Normalised gain η", normalisedGain.toFixed(2));
    const idle = state.scaled && state.dimension === 1;
    figure.note(idle ? "At D = 1 the factor √D is 1. Raise D to see it act." : verdict(normalisedGain));
  };
}
