import { argmax, clamp, linspace, remember } from "../shared/arrays.js";
import { onClick } from "../shared/drag.js";
import { condition } from "../shared/gp.js";
import { rbf } from "../shared/kernels.js";
import { normals, uniforms } from "../shared/random.js";
import { formatNumber } from "../shared/scales.js";
import { logExpectedImprovement } from "../shared/improvement.js";

const TRUE_LENGTHSCALE = 0.08;
const WAVES = 64;
const TIE = 0.02; // a smaller lead is a draw
const GIVEN = 2; // evaluations that the reader and EI both start from
const WIDEST = 8; // the y axis grows this far to hold the mean
const SEEN = "gp-seen:1"; // the key, with its version, in this tab's storage
const USAGE = [
  "Click a plot to evaluate there, or use the arrow keys and Enter.",
  "Tap a plot to read it, and then choose whether to evaluate there.",
];
const xs = linspace(0, 1, 201);
const x = { label: "input x", domain: [0, 1] };

/** Close to a sample of the RBF prior, as a sum of waves that can be evaluated anywhere. */
export function hiddenFunction(seed) {
  const [frequencies, phases] = [normals(WAVES, seed), uniforms(WAVES, seed, 1)];
  return (at) => {
    let total = 0;
    for (let i = 0; i < WAVES; i++) total += Math.cos((frequencies[i] * at) / TRUE_LENGTHSCALE + 2 * Math.PI * phases[i]);
    return Math.sqrt(2 / WAVES) * total;
  };
}

const truthOf = remember((seed) => xs.map(hiddenFunction(seed)));

/** The posterior given f at X, and the grid point of greatest expected improvement. */
function posteriorAndEI(f, X, lengthscale) {
  const y = X.map(f);
  const best = X.length ? Math.min(...y) : 0;
  const posterior = condition(rbf({ lengthscale }), X, y).predict(xs);
  const logEI = posterior.mean.map((mean, i) => logExpectedImprovement(mean, posterior.std[i], best));
  return { ...posterior, best, ei: logEI.map(Math.exp), next: argmax(logEI) };
}

const modelOf = remember((seed, X, lengthscale) => posteriorAndEI(hiddenFunction(seed), X, lengthscale));

/** The best value that EI finds by itself in n evaluations. It always has the right lengthscale. */
const rivalBest = remember((seed, start, n) => {
  const [f, X] = [hiddenFunction(seed), [...start]];
  while (X.length < n) X.push(xs[posteriorAndEI(f, X, TRUE_LENGTHSCALE).next]);
  return Math.min(...X.map(f));
});

function verdict({ seed, points, practice }, best) {
  if (points.length <= GIVEN) return "Choose the next point yourself, or let EI choose.";
  const lead = rivalBest(seed, points.slice(0, GIVEN), points.length) - best;
  const margin = Math.abs(lead).toFixed(2);
  if (lead <= -TIE) return `EI with the right lengthscale would lead by ${margin}.`;
  if (practice) return "This is practice, as you had seen more of this function. Take a new one for a score.";
  return lead < TIE ? "You are level with EI left to itself." : `You lead EI by ${margin}.`;
}

/** Storage may be refused, as in a sandboxed notebook. The figure then forgets on a reload. */
function unlessRefused(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * Makes a game practice once the reader evaluates with more knowledge than it shows: after Reveal,
 * Undo or Reset, even with a reload between. Returns the inputs seen so far, by seed.
 */
function keepScoreFair(figure) {
  const seen = unlessRefused(() => new Map(JSON.parse(sessionStorage.getItem(SEEN)))) ?? new Map();
  figure.overlay(({ seed, points, reveal }) => {
    const inputs = [...new Set([...(seen.get(seed) ?? []), ...(reveal ? xs : points)])];
    if (inputs.length === seen.get(seed)?.length) return; // storing is slow
    seen.set(seed, inputs);
    unlessRefused(() => sessionStorage.setItem(SEEN, JSON.stringify([...seen])));
  });
  figure.adjust(({ seed, points }, previous) => {
    const evaluated = points.length > GIVEN && points.some((at) => !previous.points.includes(at));
    const knewMore = (seen.get(seed) ?? []).some((at) => !previous.points.includes(at));
    return evaluated && knewMore ? { practice: true } : {};
  });
  return seen;
}

export default function setup(figure) {
  const model = figure.panel({
    title: "What we know",
    x,
    y: { label: "f(x)", domain: [-3.5, 3.5] },
    height: 180,
  });
  const acquisition = figure.panel({
    title: "Expected improvement",
    x,
    y: { label: "EI ÷ its maximum", domain: [0, 1.1], ticks: [0, 1] },
    height: 90,
  });
  const { limit } = figure.specs.points;
  const seen = keepScoreFair(figure);
  figure.onReset(({ seed }) => ({ seed }));

  function evaluate(at) {
    const { points } = figure.state;
    if (points.length < limit && !points.includes(at)) figure.set({ points: [...points, at] });
  }
  for (const panel of figure.panels) onClick(panel, evaluate, "Evaluate here");
  const { action } = model.probe;
  const step = figure.button("Let EI choose", ({ points, lengthscale, seed }) => ({
    points: [...points, xs[modelOf(seed, points, lengthscale).next]],
  }));
  const newGame = { points: figure.start.points, reveal: false, practice: false };
  const again = figure.button("Play again", () => newGame);
  figure.button("New function", ({ seed }) => {
    do seed = (seed + 1) % figure.specs.seed.high;
    while (seen.has(seed));
    return { ...newGame, seed };
  });

  return (state) => {
    const { lengthscale, reveal, points, seed } = state;
    const f = hiddenFunction(seed);
    const { best, ei, next, ...prediction } = modelOf(seed, points, lengthscale);
    const swing = Math.max(...[...prediction.mean, ...points.map(f)].map(Math.abs));
    const reach = clamp(1.1 * swing, 3.5, WIDEST);
    model.update({ y: { domain: [-reach, reach] } });
    if (reveal) model.line(xs, truthOf(seed), { color: "truth", width: 1.5, dashed: true, label: "truth" });
    model.prediction(xs, prediction, { bandLabel: "95% band" });
    model.rule({ y: best }, { label: "best so far" });
    model.rule({ x: xs[next] }, { color: "accent" });
    model.points(points, points.map(f), { radius: 5.5, label: "evaluations" });

    // The curve shrinks by many powers of ten in a run, so it is drawn relative to its maximum.
    const relativeEI = ei.map((value) => value / (ei[next] || 1));
    acquisition.band(xs, 0, relativeEI, { color: "accent" });
    acquisition.line(xs, relativeEI, { color: "accent" });
    acquisition.points([xs[next]], [relativeEI[next]], { color: "accent", label: "EI's next point" });

    step.disabled = points.length >= limit;
    again.disabled = points.length <= GIVEN;
    for (const { probe } of figure.panels) probe.action = step.disabled ? undefined : action;
    figure.hint(...(step.disabled ? ["The game is over."] : USAGE));
    figure.readout("Evaluations", `${points.length} of ${limit}`);
    figure.readout("Best so far", points.length ? best : "none");
    figure.readout("Largest EI", ei[next]);
    const repeats = !step.disabled && points.includes(xs[next]);
    const remarks = [
      verdict(state, best),
      repeats && "Your model sees nothing to gain, so its EI repeats a point.",
      swing > WIDEST && `The mean swings ${formatNumber(swing, 2)} from zero, off the chart.`,
    ];
    figure.note(remarks.filter(Boolean).join(" "));
  };
}
