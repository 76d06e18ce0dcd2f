import { argmax, linspace } from "../shared/arrays.js";
import { weightPosterior } from "../shared/basis.js";
import { editablePoints } from "../shared/drag.js";
import { logExpectedImprovement } from "../shared/improvement.js";
import { relativeToMaximum } from "../shared/priors.js";

const VARIANCES = { weightVariance: 4, noiseVariance: 0.01 };
const xs = linspace(0, 1, 101);
const floor = -2.6;
const reach = 1.65;

const bowl = (at, { minimum }) => 4 * (at - minimum) ** 2 - 1;

/** Where an input lies in the plane of the two basis functions that vary. */
function position(at, { basis, lengthscale }) {
  const z = (at - 0.5) / lengthscale;
  return basis === "plain" ? [z, 0] : [(2 * z) / (z * z + 1), (z * z - 1) / (z * z + 1)];
}

export function suggest(state) {
  const observed = state.points.map((at) => [at, bowl(at, state)]);
  const posterior = weightPosterior((at) => [1, ...position(at, state)], observed, VARIANCES);
  const prediction = posterior.predict(xs);
  const best = observed.length ? Math.min(...observed.map(([, y]) => y)) : 0;
  const logs = xs.map((_, i) => logExpectedImprovement(prediction.mean[i], prediction.std[i], best));
  return { slopes: posterior.mean.slice(1), prediction, improvement: relativeToMaximum(logs), next: xs[argmax(logs)] };
}

/** The mean is linear in the plane, so its contours are straight. */
function drawSlope(panel, slopes) {
  const steepness = Math.hypot(...slopes);
  if (steepness < 1e-6) return;
  const [u, v] = slopes.map((slope) => -slope / steepness);
  const contours = linspace(-2.4, 2.4, 13).map((t) => [[t * u + 3 * v, t * u - 3 * v], [t * v - 3 * u, t * v + 3 * u]]);
  panel.lines(contours, { color: "posterior", width: 1, opacity: 0.25, probe: false });
  const barb = (side) => [[0.7 * u, 0.55 * u + side * v], [0.7 * v, 0.55 * v - side * u]];
  const lift = (line) => [line[0], line[1].map((height) => height + 0.25)]; // clear of the plain basis
  const arrow = [[[0, 0.7 * u], [0, 0.7 * v]], barb(0.09), barb(-0.09)].map(lift);
  panel.lines(arrow, { color: "posterior", width: 2, label: "downhill", probe: false });
}

export default function setup(figure) {
  const fit = figure.panel({
    title: "The fit, and where it looks next",
    x: { label: "input x", domain: [-0.03, 1.03] },
    y: { label: "f(x)", domain: [floor, 2.6] },
    span: 7,
    lectureSpan: 6,
    height: 230,
  });
  const plane = figure.panel({
    title: "What the model sees",
    x: { label: "φ_{1}(x)", domain: [-reach, reach], ticks: [-1, 0, 1] },
    y: { label: "φ_{2}(x)", domain: [-reach, reach], ticks: [-1, 0, 1] },
    span: 5,
    lectureSpan: 6,
    height: 230,
    square: true,
  });
  editablePoints(figure, fit, "points", { label: "observations", y: bowl });
  const evaluate = figure.button("Evaluate there", (state) => ({ points: [...state.points, suggest(state).next] }));

  return (state) => {
    const { slopes, prediction, improvement, next } = suggest(state);
    const inPlane = (inputs) => [0, 1].map((axis) => inputs.map((at) => position(at, state)[axis]));
    const chosen = { color: "accent", radius: 6, hollow: true };

    fit.prediction(xs, prediction);
    fit.line(xs, xs.map((at) => bowl(at, state)), { color: "truth", dashed: true, label: "the bowl" });
    const hump = improvement.map((relative) => floor + relative);
    fit.band(xs, floor, hump, { color: "accent", opacity: 0.3, label: "expected improvement, scaled", probe: false });
    fit.rule({ x: next }, { color: "accent" });
    fit.points([next], floor + 1, { ...chosen, probe: false });

    drawSlope(plane, slopes);
    plane.line(...inPlane(xs), { color: "ink", width: 2.5, label: "the range of x", probe: false });
    plane.points(...inPlane(state.points), { color: "data", probe: "observation" });
    plane.points(...inPlane([next]), { ...chosen, label: "next point" });

    evaluate.disabled = state.points.length >= figure.specs.points.limit;
    figure.readout("Next point", next.toFixed(2));
    figure.readout("Its distance from the minimum", Math.abs(next - state.minimum).toFixed(2));
  };
}
