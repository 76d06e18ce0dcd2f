import { once, range } from "../shared/arrays.js";
import { formatNumber, roundTo, significant } from "../shared/scales.js";

const STYLES = {
  botorch_legacy: { color: "gamma" },
  dim_scaled_rbf: { color: "scaled" },
  gamma_matern: { color: "gamma", dashed: true },
  dim_scaled_matern: { color: "scaled", dashed: true },
  maximum_likelihood: { color: "accent" },
  cma_es: { color: "ink", dashed: true },
  random: { color: "muted" },
};
const BASELINES = ["cma_es", "random"];
// In order of importance, when no run has them all.
const SETTINGS = ["problem", "method", "acquisition", "centre", "near_best", "climb"];
const LEVELS = 255;

function bytes(text) {
  const characters = atob(text);
  return range(characters.length).map((i) => characters.charCodeAt(i));
}

/** The inverse of _packed in stored_runs.py. */
export function unpacked([levels, bits, flat, stalled, final], [low, high], noisy = false) {
  const perLevel = Math.log(high / low) / LEVELS;
  const values = bytes(levels).map((level) => low * Math.exp(level * perLevel));
  const stuck = bytes(bits);
  const failedSearches = range(values.length).filter((i) => stuck[i >> 3] & (128 >> (i & 7)));
  let best = Infinity;
  const regret = noisy ? values : values.map((value) => (best = Math.min(best, value)));
  return { values, regret, failedSearches, flat, stalled, final };
}

/** A packed value is known to one level, so this drops every digit that is finer. */
function knownDigits(value, [low, high]) {
  const level = (value * Math.log(high / low)) / LEVELS;
  return roundTo(value, 10 ** Math.ceil(Math.log10(level)));
}

const inOrder = (values) => new Float64Array(values).sort();

/** Interpolated as NumPy does. */
function quantile(sorted, q) {
  const place = q * (sorted.length - 1);
  const [below, above] = [Math.floor(place), Math.ceil(place)];
  return sorted[below] + (place - below) * (sorted[above] - sorted[below]);
}

function summarised(arm, { range: extent, noisy }) {
  const runs = arm.runs.map((run) => unpacked(run, extent, noisy));
  const atSteps = runs[0].regret.map((_, step) => inOrder(runs.map((run) => run.regret[step])));
  const curve = (q) => atSteps.map((sorted) => quantile(sorted, q));
  return { runs, lower: curve(0.25), median: curve(0.5), upper: curve(0.75) };
}

/** Keeps each setting in turn, if an arm has it. `fixed` names those in which there was no choice. */
function nearestArm(arms, state) {
  const fixed = [];
  for (const name of SETTINGS) {
    if (arms.every(({ settings }) => settings[name] === arms[0].settings[name])) fixed.push(name);
    const kept = arms.filter(({ settings }) => settings[name] === state[name]);
    if (kept.length) arms = kept;
  }
  return { arm: arms[0], fixed };
}

/** The arms that differ from this one in their method alone. A baseline has no search to differ in. */
function comparable(arms, { settings }) {
  return arms.filter((other) => {
    const shared = BASELINES.includes(other.settings.method) ? ["centre"] : SETTINGS;
    return shared.every((name) => name === "method" || other.settings[name] === settings[name]);
  });
}

/** How the arm that is drawn differs from the controls. */
function differences({ settings }, state, specs) {
  const relevant = BASELINES.includes(settings.method) ? ["method", "centre"] : SETTINGS;
  const shown = relevant
    .filter((name) => settings[name] !== state[name])
    .map((name) => {
      const { label, options = [[true, "on"], [false, "off"]] } = specs[name];
      return `${label}: ${new Map(options).get(settings[name])}`;
    });
  return shown.length ? `That combination was not run. This is the nearest (${shown.join("; ")}).` : "";
}

/** A link may name a bowl with 10 or 40 inputs that is not in the menu. */
function openNearest(figure) {
  figure.adjust(({ problem }) => {
    if (!figure.specs.problem.unlisted.includes(problem)) return {};
    figure.say("The link names runs that the book no longer stores, so these are the nearest.");
    return { problem: "sum_squares_40" };
  });
}

export default function setup(figure) {
  const { arms, problems } = figure.data;
  const names = Object.fromEntries(figure.specs.method.options);
  const x = { label: "evaluations", domain: [0, bytes(arms[0].runs[0][0]).length], integer: true };
  const axes = { x, y: { domain: [1, 10], log: true }, span: 6, height: 230, left: 62 };
  const [single, medians] = [figure.panel(axes), figure.panel(axes)];
  const steps = range(x.domain[1]).map((i) => i + 1);
  const lazyArms = arms.map((arm) => ({
    settings: arm.settings,
    summary: once(() => summarised(arm, problems[arm.settings.problem])),
  }));
  const armsOf = (problem) => lazyArms.filter(({ settings }) => settings.problem === problem);
  openNearest(figure);
  figure.prepare(...armsOf(figure.state.problem).map(({ summary }) => summary));

  return (state) => {
    const { range: extent, centre, noisy, minimumKnown } = problems[state.problem];
    const { arm, fixed } = nearestArm(armsOf(state.problem), state);
    const { runs, lower, upper } = arm.summary();
    const run = runs[state.seed];
    // One scale for the whole problem, so that methods can be compared by eye.
    const y = { domain: [extent[0] / 1.05, extent[1] * 1.05], label: minimumKnown ? "distance above the minimum" : "error" };
    single.update({ title: `${noisy ? "Recommendations" : "Every evaluation"} of seed ${state.seed}`, y });
    medians.update({ title: `Median of ${runs.length} seeds`, y });

    /** Lets the probe read a mark at one step, to the digits that are known. */
    function probed(panel, values, style) {
      const read = (step) => ({ text: `about ${formatNumber(knownDigits(values[step - 1], extent))}`, dot: [step, values[step - 1]] });
      panel.probe.add(([at]) => at >= 1 && read(Math.round(at)), style);
      return { ...style, probe: false };
    }

    const { color } = STYLES[arm.settings.method];
    if (!noisy) single.points(steps, run.values, probed(single, run.values, { color, radius: 2.2, opacity: 0.7, label: "evaluation" }));
    single.line(steps, run.regret, probed(single, run.regret, { color, label: noisy ? "true value" : "best so far" }));
    if (run.failedSearches.length) {
      const style = { color: "muted", radius: 2.5, hollow: true, label: "flat or stalled search", probe: false };
      single.points(run.failedSearches.map((i) => i + 1), run.failedSearches.map((i) => run.values[i]), style);
    }
    if (centre > extent[0]) {
      single.rule({ y: centre }, { label: "centre of the box" });
      medians.rule({ y: centre });
    }

    medians.band(steps, lower, upper, { color, probe: false });
    for (const other of comparable(armsOf(state.problem), arm)) {
      const { method } = other.settings;
      const style = { ...STYLES[method], width: other === arm ? 3 : 1.3, label: names[method] };
      const { median } = other.summary();
      medians.line(steps, median, probed(medians, median, style));
    }
    medians.legend("middle half of the seeds", "area", { color, opacity: 0.26 });

    for (const name of ["acquisition", "centre", "near_best", "climb"]) figure.disable(name, fixed.includes(name));
    figure.readout("This run", significant(run.final, 3));
    figure.readout("Median", significant(quantile(inOrder(runs.map(({ final }) => final)), 0.5), 3));
    figure.readout("Flat searches", run.flat);
    figure.readout("Stalled", run.stalled);
    figure.note(differences(arm, state, figure.specs));
  };
}
