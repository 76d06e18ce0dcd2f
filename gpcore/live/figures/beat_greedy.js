import { linspace, remember } from "../shared/arrays.js";
import { editablePoints } from "../shared/drag.js";
import { condition, informationGain } from "../shared/gp.js";
import { gainUpperBound, greedyInformationGain } from "../shared/information.js";
import { matern } from "../shared/kernels.js";

const NOISE_VARIANCE = 0.1;
const TIE = 0.005; // nats: a smaller lead is a draw
const xs = linspace(0, 1, 201);
const candidates = linspace(0, 1, 1001);

const greedyPoints = remember((lengthscale, n) => {
  const { indices } = greedyInformationGain(matern({ lengthscale }), candidates, n, NOISE_VARIANCE);
  return indices.map((i) => candidates[i]);
});

/** The variance that the points X leave, and their gain point by point. */
function design(kernel, X) {
  const y = X.map(() => 0); // the variance does not depend on what is observed
  const { variance } = condition(kernel, X, y, { noiseVariance: NOISE_VARIANCE }).predict(xs);
  return { X, variance, gain: [0, ...informationGain(kernel, X, NOISE_VARIANCE)] };
}

export const compute = ({ lengthscale, points }) =>
  [points, greedyPoints(lengthscale, points.length)].map((X) => design(matern({ lengthscale }), X));

function verdict(n, yours, greedy, upperBound) {
  if (!n) return "Add a point. The greedy rule gets as many as you do.";
  if (n === 1) return "A first point gains the same wherever it goes. Add another.";
  if (upperBound - Math.min(yours, greedy) < TIE) {
    return "No contest: points this far apart are almost independent, and no design gains more.";
  }
  const lead = yours - greedy;
  if (Math.abs(lead) < TIE) return "You are level with the greedy rule.";
  const margin = `${Math.abs(lead).toFixed(2)} nats`;
  return lead > 0 ? `These points beat the greedy rule by ${margin}.` : `The greedy rule leads by ${margin}.`;
}

export default function setup(figure) {
  const variancePanel = (title) =>
    figure.panel({
      title,
      x: { label: "input x", domain: [0, 1] },
      y: { label: "variance v(x)", domain: [0, 1.05], ticks: [0, 0.5, 1] },
      height: 100,
    });
  const yours = variancePanel("Your points");
  const rival = variancePanel("The greedy rule’s points, in order");
  const gains = figure.panel({
    title: "Information gain, point by point",
    x: { label: "nats", domain: [0, 1] },
    y: { domain: [-0.6, 1.6], ticks: [] },
    height: 56,
  });
  editablePoints(figure, yours, "points", { color: "accent" });

  /** Draws a design's variance and the bar of its gain, and returns the gain. */
  function show({ X, variance, gain }, { panel, row, color, label }) {
    panel.band(xs, 0, variance, { color });
    panel.line(xs, variance, { color });
    X.forEach((_, i) => {
      gains.sidewaysBar(gain[i], gain[i + 1], row, { color, opacity: i % 2 ? 0.55 : 0.85, label });
    });
    return gain.at(-1);
  }

  return ({ points }, [yourDesign, greedyDesign]) => {
    const chosen = greedyDesign.X;
    const upperBound = gainUpperBound(points.length, NOISE_VARIANCE);
    gains.update({ x: { domain: [0, 1.02 * (upperBound || 1)] } });

    const yourGain = show(yourDesign, { panel: yours, row: 1, color: "accent", label: "you" });
    const greedy = { panel: rival, row: 0, color: "posterior", label: "greedy" };
    const greedyGain = show(greedyDesign, greedy);
    rival.points(chosen, 0, { color: "posterior", radius: 5.5 });
    chosen.forEach((x, i) => {
      const crowd = chosen.slice(0, i).filter((earlier) => Math.abs(earlier - x) < 0.03).length;
      rival.text(x, 0, String(i + 1), { dy: -16 - 13 * crowd });
    });
    gains.rule({ x: upperBound }, { label: "independent points" });

    figure.readout("You", yourGain);
    figure.readout("Greedy", greedyGain);
    figure.note(verdict(points.length, yourGain, greedyGain, upperBound));
  };
}
