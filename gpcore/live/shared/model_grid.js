// Chapter 14's models: an RBF kernel at every cell of a map of lengthscale and noise variance.

import { argmax, asRows, once, range, sum, zeros } from "./arrays.js";
import { withBand } from "./gp.js";
import { cellCentres } from "./heatmap.js";
import { rbf } from "./kernels.js";
import { addScaled } from "./linalg.js";
import { noiseSweep } from "./noise_sweep.js";

export const MAP_AXES = {
  x: { label: "lengthscale ℓ", domain: [0.1, 20], log: true },
  y: { label: "noise variance σ²", domain: [1e-4, 3], log: true },
};
export const MAP_SHAPE = [40, 30]; // columns and rows
const NEGLIGIBLE = 2e-5; // a cell's weight

/** Each cell's [lengthscale, noise variance], row by row. */
export function mapCells() {
  const lengthscales = cellCentres(MAP_AXES.x, MAP_SHAPE[0]);
  return cellCentres(MAP_AXES.y, MAP_SHAPE[1]).flatMap((noise) => lengthscales.map((l) => [l, noise]));
}

/** For each lengthscale, a function that gives its `noiseSweep`, and keeps it. */
export const mapSweeps = (x, xs) =>
  cellCentres(MAP_AXES.x, MAP_SHAPE[0]).map((lengthscale) => once(() => noiseSweep(rbf({ lengthscale }), x, xs)));

/** Every cell's model of the values y. */
export const mapModels = (sweeps, y) =>
  cellCentres(MAP_AXES.y, MAP_SHAPE[1]).flatMap((noise) => sweeps.map((sweep) => sweep()(y, noise)));

/** Preparations that `predict` the cells whose `weights()` matter, a row of the map at a time. */
export const predictionSteps = (weights, predict) =>
  range(MAP_SHAPE[1]).map((row) => () => {
    for (let i = row * MAP_SHAPE[0]; i < (row + 1) * MAP_SHAPE[0]; i++) if (weights()[i] > NEGLIGIBLE) predict(i);
  });

/** The cells' weights in per cent, as the rows of a heat map. */
export function asPercentRows(weights) {
  const percent = zeros(weights.length);
  addScaled(percent, 100, weights);
  return asRows(percent, MAP_SHAPE[0]);
}

/** Weights that sum to 1, from their logarithms. */
export function weightsFrom(logWeights) {
  const highest = logWeights[argmax(logWeights)];
  const weights = zeros(logWeights.length);
  for (let i = 0; i < weights.length; i++) weights[i] = Math.exp(logWeights[i] - highest);
  const total = sum(weights);
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}

/** The weight of the mode with the long lengthscale: the cells beyond the saddle at ℓ = 1.4. */
export function smoothModeWeight(cells, weights) {
  let total = 0;
  for (let i = 0; i < cells.length; i++) if (cells[i][0] > 1.4) total += weights[i];
  return total;
}

/**
 * The mean and band of a weighted average of `predict(i)`, at n inputs. Negligible weights are
 * skipped. Where a prediction has a `gradient`, its mean is moved by `shift` times that.
 */
export function averagePrediction(n, weights, predict, shift = 0) {
  const [mean, square] = [zeros(n), zeros(n)];
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    const weight = weights[i];
    if (weight <= NEGLIGIBLE) continue;
    const { mean: own, variance, gradient = own } = predict(i);
    total += weight;
    for (let j = 0; j < n; j++) {
      const value = own[j] + shift * gradient[j];
      mean[j] += weight * value;
      square[j] += weight * (variance[j] + value * value);
    }
  }
  for (let j = 0; j < n; j++) mean[j] /= total;
  return withBand(mean, mean.map((value, j) => Math.max(square[j] / total - value ** 2, 0)));
}
