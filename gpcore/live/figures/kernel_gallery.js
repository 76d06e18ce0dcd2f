import { linspace } from "../shared/arrays.js";
import { priorPaths } from "../shared/gp.js";
import { cellCentres, heatmap } from "../shared/heatmap.js";
import { add, gram, linear, matern, multiply } from "../shared/kernels.js";
import { periodic, rationalQuadratic, rbf } from "../shared/kernels.js";

const domain = [-5, 5];
const xs = linspace(...domain, 201);
const cells = cellCentres({ domain }, 60);
const ANCHOR = 2; // not 0, where the linear kernel is flat

/** Each kernel for a lengthscale and period, and a sentence about it. */
export const gallery = (lengthscale, period) => ({
  rbf: [rbf({ lengthscale }), "RBF: paths have derivatives of every order."],
  matern52: [matern({ lengthscale, nu: 2.5 }), "Matérn 5/2: paths have two derivatives."],
  matern32: [matern({ lengthscale, nu: 1.5 }), "Matérn 3/2: paths have one derivative."],
  matern12: [matern({ lengthscale, nu: 0.5 }), "Matérn 1/2: paths are continuous, with no slope."],
  rational_quadratic: [
    rationalQuadratic({ lengthscale, alpha: 0.5 }),
    "Rational quadratic with α = 0.5: a mixture of RBFs, long and short.",
  ],
  periodic: [periodic({ lengthscale, period }), "Periodic: paths repeat exactly, every p."],
  linear: [
    linear({ variance: 0.04, offset: 0.2 }),
    "Linear, 0.2 + 0.04 x x′: paths are straight lines.",
  ],
  sum: [
    add(
      rbf({ lengthscale: 4 * lengthscale, variance: 0.8 }),
      periodic({ lengthscale, period, variance: 0.2 }),
    ),
    "0.8 RBF(4ℓ) + 0.2 periodic(ℓ, p): a cycle on a slow trend.",
  ],
  product: [
    multiply(rbf({ lengthscale: 4 * lengthscale }), periodic({ lengthscale, period })),
    "RBF(4ℓ) × periodic(ℓ, p): a cycle whose shape drifts.",
  ],
});

export const compute = ({ kernel, lengthscale, period, seed }) =>
  priorPaths(gallery(lengthscale, period)[kernel][0], xs, { seed });

export function inPlayground({ kernel: kind, lengthscale, period, seed }) {
  const [slow, cycle] = [{ lengthscale: 4 * lengthscale }, { kind: "periodic", lengthscale, period }];
  const others = {
    linear: [{ kind, variance: 0.04, offset: 0.2 }],
    sum: [{ ...slow, variance: 0.8 }, { ...cycle, variance: 0.2 }],
    product: [slow, { ...cycle, join: "times" }],
  };
  const kernel = others[kind] ?? [{ kind, lengthscale, period, alpha: 0.5 }];
  return { view: "prior", kernel, points: [], axes: { x: domain, y: [-3.4, 3.4] }, seed };
}

export default function setup(figure) {
  const x = { label: "input x", domain };
  const paths = figure.panel({
    title: "Functions drawn from the prior",
    x,
    y: { label: "f(x)", domain: [-3.4, 3.4] },
    height: 190,
    lectureSpan: 6,
  });
  const lower = { narrowSpan: 6, lectureSpan: 3, height: 120 };
  const curve = figure.panel({
    title: `Covariance with f(${ANCHOR})`,
    x,
    y: { label: `k(x, ${ANCHOR})`, domain: [-0.25, 1.05], ticks: [0, 0.5, 1] },
    span: 7,
    ...lower,
  });
  const matrix = figure.panel({
    title: "Covariance matrix",
    x: { label: "x′", domain },
    y: { label: "x", domain: domain.toReversed() },
    span: 5,
    square: true,
    ...lower,
  });

  return ({ kernel: name, lengthscale, period }, samples) => {
    const [kernel, sentence] = gallery(lengthscale, period)[name];
    figure.note(sentence);
    figure.disable("lengthscale", name === "linear");
    figure.disable("period", !["periodic", "sum", "product"].includes(name));

    const prior = { color: "prior" };
    const edge = (z) => (kernel.isStationary ? z * Math.sqrt(kernel(0, 0)) : xs.map((x) => z * Math.sqrt(kernel(x, x))));
    const label = "95% of values at each x";
    paths.band(xs, edge(-1.96), edge(1.96), { ...prior, opacity: 0.1, label });
    paths.paths(xs, samples, prior);

    const values = xs.map((x) => kernel(x, ANCHOR));
    curve.band(xs, 0, values, { ...prior, opacity: 0.1 });
    curve.rule({ x: ANCHOR });
    curve.line(xs, values, prior);

    const colours = { ...prior, negative: "posterior", domain: [-1, 1], label: "k" };
    heatmap(matrix, gram(kernel, cells), colours);
  };
}
