// Bayesian linear regression in weight space. A basis maps an input to the array φ(x).

import { linspace, range, zeros } from "./arrays.js";
import { withBand } from "./gp.js";
import { choleskyOf, choleskySolve, dot, matvec, productsAndSquares, solveUpper } from "./linalg.js";

export const gaussianBasis = (centres, width) => (x) => {
  const phi = zeros(centres.length);
  for (let h = 0; h < centres.length; h++) {
    const z = (x - centres[h]) / width;
    if (Math.abs(z) < 9) phi[h] = Math.exp((-z * z) / 2); // beyond, it is lost in rounding
  }
  return phi;
};

/** The posterior given [x, y] points, for the prior w ~ N(0, weightVariance I). */
export function weightPosterior(basis, points, { weightVariance, noiseVariance }) {
  const Phi = points.map(([x]) => basis(x));
  const columns = basis(0).map((_, h) => Phi.map((row) => row[h]));
  const dataPrecision = (g, h) => dot(columns[g], columns[h]) / noiseVariance;
  const L = choleskyOf(columns.length, dataPrecision, 1 / weightVariance); // L Lᵀ = S⁻¹
  const mean = choleskySolve(L, matvec(columns, points.map(([, y]) => y / noiseVariance)));

  /** The latent function at xs, with its central 95% band. */
  function predict(xs) {
    const { products, squares } = productsAndSquares(L, mean, xs.length, (phi, i) => {
      const values = basis(xs[i]);
      for (let h = 0; h < phi.length; h++) phi[h] = values[h];
    });
    return withBand(products, squares);
  }

  return {
    mean,
    predict,
    covariance: () => range(L.length).map((h) => choleskySolve(L, mean.map((_, j) => +(j === h)))),
    /** The weights that the standard normal draws z stand for. */
    sample: (z) => solveUpper(L, z).map((offset, h) => mean[h] + offset),
  };
}

const offsets = linspace(-3.5, 3.5, 43);
const bump = offsets.map((offset) => Math.exp(-(offset ** 2) / 2));

export function drawBumps(panel, centres, width) {
  const style = { color: "prior", width: 1.1, opacity: 0.75 };
  panel.copies(offsets.map((offset) => width * offset), bump, centres, style);
}
