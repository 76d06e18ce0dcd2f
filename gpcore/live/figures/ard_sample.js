import { range, remember } from "../shared/arrays.js";
import { handle } from "../shared/drag.js";
import { priorRoot } from "../shared/gp.js";
import { cellCentres, heatmap } from "../shared/heatmap.js";
import { rbf } from "../shared/kernels.js";
import { matmul, transpose } from "../shared/linalg.js";
import { normals } from "../shared/random.js";

const CELLS = 70;
const domain = [0, 1];
const grid = cellCentres({ domain }, CELLS);
const cellOf = (x) => Math.min(Math.floor(x * CELLS), CELLS - 1);

/**
 * The sample F[i][j] = f(xs[j], xs[i]) for standard normal Z. The RBF kernel is a product of one
 * kernel for each input, so F = R₂ Z R₁ᵀ needs two small factors in place of one huge one.
 */
export function gridSample(lengthscales, xs, Z) {
  const [R1, R2] = lengthscales.map((lengthscale) => priorRoot(rbf({ lengthscale }), xs));
  return transpose(matmul(R1, transpose(matmul(R2, Z)))); // matmul skips the zeros of its first factor
}

export default function setup(figure) {
  const draws = remember((seed) => range(CELLS).map((row) => normals(CELLS, seed, row)));
  const sample = remember((lengthscales, seed) => gridSample(lengthscales, grid, draws(seed)));

  const map = figure.panel({
    title: "One function of two inputs",
    x: { label: "x_{1}", domain },
    y: { label: "x_{2}", domain },
    span: 6,
    height: 260,
    square: true,
  });
  const slices = figure.panel({
    title: "Slices through the marked point",
    x: { label: "the input that varies", domain },
    y: { label: "f", domain: [-3.4, 3.4] },
    span: 6,
    height: 260,
  });
  handle(figure, map, { x: "x1", y: "x2", label: "Where the slices cross" });
  figure.hint("Drag the point, or click the map, to move the slices.", "Drag the point to move the slices.");
  figure.prepare(({ lengthscale_1, lengthscale_2, seed }) => sample([lengthscale_1, lengthscale_2], seed));

  return ({ lengthscale_1, lengthscale_2, x1, x2, seed }) => {
    const F = sample([lengthscale_1, lengthscale_2], seed);
    const colours = { color: "prior", negative: "posterior", domain: [-3, 3] };
    heatmap(map, F, { ...colours, label: "f", smooth: true });

    const [first, second] = [
      { color: "ink", dashed: false },
      { color: "accent", dashed: true },
    ];
    map.rule({ y: x2 }, { ...first, width: 1.5 });
    map.rule({ x: x1 }, { ...second, width: 1.5 });
    slices.line(grid, F[cellOf(x2)], { ...first, label: "along x_{1}" });
    slices.line(grid, F.map((row) => row[cellOf(x1)]), { ...second, label: "along x_{2}" });
  };
}
