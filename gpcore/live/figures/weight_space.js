import { linspace, range } from "../shared/arrays.js";
import { editablePoints, handle } from "../shared/drag.js";
import { normals } from "../shared/random.js";
import { weightPosterior } from "../shared/basis.js";

const xs = linspace(-2, 2, 81);
const draws = range(12).map((stream) => normals(2, 0, stream));

export const inPlayground = ({ noise_variance, points }) => ({
  kernel: [{ kind: "linear", variance: 1, offset: 1 }],
  noise_variance,
  points,
  axes: { x: [-2, 2], y: [-4, 4] },
});

export default function setup(figure) {
  const weights = figure.panel({
    title: "Weight space",
    x: { label: "intercept w_{0}", domain: [-3, 3] },
    y: { label: "slope w_{1}", domain: [-3, 3] },
    span: 5,
    lectureSpan: 6,
    height: 230,
    square: true,
  });
  const lines = figure.panel({
    title: "Function space",
    x: { label: "input x", domain: [-2, 2] },
    y: { label: "f(x)", domain: [-4, 4] },
    span: 7,
    lectureSpan: 6,
    height: 230,
  });
  handle(figure, weights, { x: "intercept", y: "slope", label: "Your line" });
  editablePoints(figure, lines, "points", { label: "observations" });

  const ends = ([w0, w1]) => [[-2, 2], [w0 - 2 * w1, w0 + 2 * w1]];

  return ({ noise_variance: noiseVariance, points, intercept, slope }) => {
    const posterior = weightPosterior((x) => [1, x], points, { weightVariance: 1, noiseVariance });
    const covariance = posterior.covariance();
    const samples = draws.map(posterior.sample);
    const color = points.length ? "posterior" : "prior";

    weights.ellipse([0, 0], [[1, 0], [0, 1]], { color: "prior", fill: 0.06, label: "prior, 95%" });
    if (points.length) weights.ellipse(posterior.mean, covariance, { color, label: "posterior" });
    weights.points(samples.map((w) => w[0]), samples.map((w) => w[1]), { color, radius: 2.4 });

    const { lower, upper } = posterior.predict(xs);
    lines.band(xs, lower, upper, { color, opacity: 0.1, label: "95% band of f" });
    lines.lines(samples.map(ends), { color, width: 1, opacity: 0.6, label: "samples" });
    lines.line(...ends([intercept, slope]), { color: "accent", label: "your line" });

    figure.readout("Standard deviation of the intercept", Math.sqrt(covariance[0][0]));
    figure.readout("Of the slope", Math.sqrt(covariance[1][1]));
  };
}
