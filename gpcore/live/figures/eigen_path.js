import { range, remember, sum } from "../shared/arrays.js";
import { JITTER, priorRoot } from "../shared/gp.js";
import { matern, rbf } from "../shared/kernels.js";
import { dot, matmul, orthogonalise, transpose } from "../shared/linalg.js";
import { normals } from "../shared/random.js";

const N = 100;
const FLOOR = 1e-8; // the least eigenvalue drawn
const xs = range(N).map((i) => (i + 0.5) / N);
const KERNELS = {
  rbf: (lengthscale) => rbf({ lengthscale }),
  matern52: (lengthscale) => matern({ lengthscale }),
  matern12: (lengthscale) => matern({ lengthscale, nu: 0.5 }),
};

/**
 * The eigenvalues κ of a stationary kernel on [0, 1], largest first, and the eigenfunctions √κ φ at xs.
 *
 * Orthogonal columns of a root of K are its scaled eigenvectors. Each is even or odd about the
 * middle, so two problems of half the size take a quarter of the time.
 */
export function spectrum(kernel) {
  const eigenfunctions = [1, -1].flatMap((parity) => {
    const folded = (a, b) => (kernel(a, b) + parity * kernel(a, 1 - b)) / 2;
    return orthogonalise(transpose(priorRoot(folded, xs.slice(0, N / 2)))).map((half) =>
      // Each starts above zero, so that the path does not flip as the kernel changes.
      [...half, ...half.toReversed().map((v) => parity * v)].map((v) => (half[0] < 0 ? -v : v)),
    );
  });
  const squares = new Map(eigenfunctions.map((f) => [f, dot(f, f)]));
  eigenfunctions.sort((a, b) => squares.get(b) - squares.get(a));
  return { eigenfunctions, eigenvalues: eigenfunctions.map((f) => (squares.get(f) - 2 * JITTER) / N) };
}

const spectrumOf = remember((name, lengthscale) => spectrum(KERNELS[name](lengthscale)));

export function compute({ terms, kernel, lengthscale, seed }) {
  const { eigenfunctions, eigenvalues } = spectrumOf(kernel, lengthscale);
  const z = normals(N, seed);
  const partialSum = (count) => matmul([z.slice(0, count)], eigenfunctions)[0];
  const latest = eigenfunctions[terms - 1].map((value) => z[terms - 1] * value);
  return { eigenvalues, whole: partialSum(N), latest, partial: partialSum(terms) };
}

export default function setup(figure) {
  const orders = range(figure.specs.terms.high).map((j) => j + 1);
  const path = figure.panel({
    title: "One path",
    x: { label: "input x", domain: [0, 1] },
    y: { label: "f(x)", domain: [-3.2, 3.2] },
    span: 7,
    height: 170,
  });
  const sizes = figure.panel({
    title: "The spectrum",
    x: { label: "term j", domain: [0, orders.length + 1], integer: true },
    y: { label: "eigenvalue κ_{j}", domain: [FLOOR, 2], log: true, ticks: [1e-8, 1e-6, 1e-4, 1e-2, 1] },
    span: 5,
    height: 170,
    left: 60,
  });

  return ({ terms }, { eigenvalues, whole, latest, partial }) => {
    path.line(xs, whole, { color: "muted", width: 1.2, label: "whole path" });
    path.line(xs, latest, { color: "accent", width: 1.2, dashed: true, label: "term H" });
    path.line(xs, partial, { color: "prior", width: 2.5, label: "sum to H" });

    const visible = orders.filter((j) => eigenvalues[j - 1] > FLOOR);
    const dots = (js, style) => sizes.points(js, js.map((j) => eigenvalues[j - 1]), { radius: 2.5, ...style });
    sizes.rule({ x: terms + 0.5 });
    dots(visible.filter((j) => j <= terms), { color: "prior", label: "used" });
    dots(visible.filter((j) => j > terms), { color: "muted", opacity: 0.6, label: "left out" });

    figure.readout("Variance kept", `${(100 * sum(eigenvalues.slice(0, terms))).toFixed(2)}%`);
  };
}
