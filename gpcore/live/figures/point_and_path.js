import { range } from "../shared/arrays.js";
import { handle } from "../shared/drag.js";
import { condition } from "../shared/gp.js";
import { stationary } from "../shared/kernels.js";
import { DOMAIN, drawEllipse, pairPanel, samplePairs, secondGivenFirst } from "../shared/pair.js";

const indices = range(100).map((i) => i + 1);
const ELLIPSE_RADIUS = Math.sqrt(-2 * Math.log(0.05));

/** All 100 coordinates, given the first two. Showing more of them never changes the earlier ones. */
export function completeSample({ correlation, first, second, seed }) {
  const kernel = stationary((i, j) => correlation ** ((i - j) ** 2));
  return condition(kernel, [1, 2], [first, second]).paths(indices, { count: 1, seed })[0];
}

export default function setup(figure) {
  const plane = pairPanel(figure, { title: "As a point", span: 5, lectureSpan: 6, height: 220 });
  const row = figure.panel({
    title: "As a row of values",
    x: { label: "index i", domain: [0, 1], integer: true },
    y: { label: "f_{i}", domain: DOMAIN },
    span: 7,
    lectureSpan: 6,
    height: 220,
  });
  handle(figure, plane, { x: "first", y: "second", label: "The sample" });
  figure.hint("Drag the point, or click in the plane.", "Drag the point.");
  figure.button("New sample", ({ correlation, seed }) => {
    const next = (seed + 1) % figure.specs.seed.high;
    // The pair needs draws of its own, apart from those that complete the sample.
    const [[first], [second]] = samplePairs(correlation, 1, -next - 1);
    return { first: Number(first.toFixed(3)), second: Number(second.toFixed(3)), seed: next };
  });

  return (state) => {
    const { coordinates, correlation, first, second } = state;
    const xs = indices.slice(0, coordinates);
    const ys = completeSample(state).slice(0, coordinates);

    drawEllipse(plane, correlation);
    plane.line([first, first, DOMAIN[0]], [DOMAIN[0], second, second], {
      color: "accent",
      width: 1,
      dashed: true,
      probe: false,
    });

    const radius = coordinates > 40 ? 1.9 : coordinates > 15 ? 3 : 4.5;
    row.update({ x: { domain: [0.5, coordinates + 0.5] } });
    row.line(xs, ys, { color: "prior", width: 1.2, opacity: 0.7, probe: false });
    row.points([1, 2], [first, second], {
      color: "accent",
      radius: radius + 1,
      label: "f_{1} and f_{2}",
    });
    if (coordinates > 2) {
      row.points(xs.slice(2), ys.slice(2), { color: "prior", radius, label: "the rest" });
    }

    const { mean, std } = secondGivenFirst(correlation, first);
    if (Math.hypot(first, (second - mean) / std) > ELLIPSE_RADIUS) {
      figure.note("The point is outside the ellipse: this Gaussian seldom draws such a pair.");
    }
  };
}
