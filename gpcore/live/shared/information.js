// The most that n points could tell us, and the greedy rule that tries to collect it. In nats.

import { zeros } from "./arrays.js";
import { entries } from "./kernels.js";
import { addScaled } from "./linalg.js";

// Variances that differ by rounding alone are a tie. Otherwise a symmetric design would flip from
// side to side as a slider moves.
const TIE = 1 + 1e-12;

/** ½ log(1 + v / σ²): the gain from one observation where the function's variance is v. */
const gainOfOne = (variance, noiseVariance) => Math.log1p(variance / noiseVariance) / 2;

/** (n / 2) log(1 + 1 / σ²): the gain of n independent points of variance 1. */
export const gainUpperBound = (n, noiseVariance) => n * gainOfOne(1, noiseVariance);

function firstOfLeast(values) {
  let least = Infinity, i = 0;
  for (let j = 0; j < values.length; j++) if (values[j] < least) least = values[j];
  while (values[i] > least * TIE) i++;
  return i;
}

/**
 * Chooses n different candidates, each time the one of largest posterior variance. Returns their
 * `indices`, and the `gain` of the first 1, 2, ... n. It is a pivoted Cholesky factorisation.
 */
export function greedyInformationGain(kernel, candidates, n, noiseVariance) {
  if (n > candidates.length) {
    throw new RangeError(`n is ${n}, but there are only ${candidates.length} candidates.`);
  }
  // Each variance is kept as its shortfall from the largest: far from the data, where 1 - 1e-20
  // would round to 1, that still tells the candidates apart.
  const entry = entries(kernel, candidates);
  const prior = candidates.map((_, i) => entry(i, i));
  const largest = prior.reduce((a, b) => Math.max(a, b), 0);
  const shortfall = prior.map((variance) => largest - variance);
  const columns = []; // of V, where V Vᵀ is the covariance explained so far
  const [indices, gain] = [[], []];
  for (let step = 0; step < n; step++) {
    const chosen = firstOfLeast(shortfall);
    const v = Math.max(largest - shortfall[chosen], 0);
    indices.push(chosen);
    gain.push((gain.at(-1) ?? 0) + gainOfOne(v, noiseVariance));
    const std = Math.sqrt(v + noiseVariance);
    const column = zeros(candidates.length);
    for (let i = 0; i < column.length; i++) column[i] = entry(i, chosen);
    for (const earlier of columns) addScaled(column, -earlier[chosen], earlier);
    for (let i = 0; i < column.length; i++) {
      column[i] /= std;
      shortfall[i] += column[i] * column[i];
    }
    columns.push(column);
    shortfall[chosen] = Infinity;
  }
  return { indices, gain };
}
