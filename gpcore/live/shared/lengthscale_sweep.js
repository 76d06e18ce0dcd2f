// The marginal likelihood at many lengthscales. A search asks for hundreds in one frame, so the
// distances are found once, and every model is factorised in the same matrix.

import { gram } from "./kernels.js";
import { dot, factorise, logDeterminant, solveLower } from "./linalg.js";

/**
 * The function from a lengthscale ℓ and a noise variance to log p(y), under a zero mean. The kernel is
 * the RBF, or Matérn 1/2 if `rough`, of the matrix `distances`. It is multiplied by the matrix
 * `times`, and then added to the matrix `plus`.
 */
export function lengthscaleSweep(distances, y, { rough = false, times, plus } = {}) {
  const exponents = rough ? distances : distances.map((row) => row.map((r) => (r * r) / 2));
  const L = gram(() => 0, y);
  const constant = y.length * Math.log(2 * Math.PI);
  return (lengthscale, noiseVariance) => {
    const rate = rough ? -1 / lengthscale : -1 / (lengthscale * lengthscale);
    for (let i = 0; i < L.length; i++) {
      const row = L[i], exponent = exponents[i];
      for (let j = 0; j <= i; j++) row[j] = Math.exp(rate * exponent[j]);
      if (times) for (let j = 0; j <= i; j++) row[j] *= times[i][j];
      if (plus) for (let j = 0; j <= i; j++) row[j] += plus[i][j];
    }
    const z = solveLower(factorise(L, noiseVariance), y);
    return -(dot(z, z) + logDeterminant(L) + constant) / 2;
  };
}

/** The matrix of distances between inputs that are numbers. */
export const distancesBetween = (X) => gram((a, b) => Math.abs(a - b), X);
