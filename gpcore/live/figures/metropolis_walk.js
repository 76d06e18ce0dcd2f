import { argmax, linspace, once, zeros } from "../shared/arrays.js";
import { heatmap } from "../shared/heatmap.js";
import {
  MAP_AXES,
  MAP_SHAPE,
  asPercentRows,
  averagePrediction,
  mapCells,
  mapModels,
  mapSweeps,
  predictionSteps,
  smoothModeWeight,
  weightsFrom,
} from "../shared/model_grid.js";
import { normals, uniforms } from "../shared/random.js";

const xs = linspace(0, 10, 101);
const EDGES = [MAP_AXES.x, MAP_AXES.y].map(({ domain }) => domain.map(Math.log));
const MOST_DOTS = 600;
const TRAIL = 12;

/** The cell that holds u = [log ℓ, log σ²], or -1 off the map. */
function cellOf(u) {
  const at = EDGES.map(([low, high], j) => Math.floor((MAP_SHAPE[j] * (u[j] - low)) / (high - low)));
  return at.every((k, j) => k >= 0 && k < MAP_SHAPE[j]) ? at[1] * MAP_SHAPE[0] + at[0] : -1;
}

/** The start and n Metropolis steps over the cells' weights, each with what it proposed. */
export function metropolis(weights, start, n, stepSize, seed) {
  const [z, uniform] = [normals(2 * n, seed, 0), uniforms(n, seed, 1)];
  const path = [{ u: start, cell: cellOf(start) }];
  for (let i = 0; i < n; i++) {
    const { u, cell } = path[i];
    const proposal = u.map((value, j) => value + stepSize * z[2 * i + j]);
    const there = cellOf(proposal);
    const ratio = there < 0 ? 0 : weights[there] / weights[cell];
    const accepted = uniform[i] < ratio;
    path.push({ u: accepted ? proposal : u, cell: accepted ? there : cell, proposal, ratio, accepted });
  }
  return path;
}

const percent = (fraction) => `${Math.round(100 * fraction)}%`;
const coordinates = (us) => [0, 1].map((j) => us.map((u) => Math.exp(u[j])));

function verdict({ ratio, accepted, proposal }) {
  if (cellOf(proposal) < 0) return "The last proposal was outside the prior’s range, and was rejected.";
  if (ratio >= 1) return "The last proposal was at least as probable, and was accepted.";
  const chance = ratio < 0.01 ? "under 1%" : percent(ratio);
  return `The last proposal was less probable, and had a chance of ${chance}. It was ${accepted ? "accepted" : "rejected"}.`;
}

export default function setup(figure) {
  const { data, specs } = figure;
  const map = figure.panel({ title: "The chain", ...MAP_AXES, span: 6, height: 170, left: 54 });
  const fit = figure.panel({
    title: "The average so far",
    x: { label: "input x", domain: [0, 10] },
    y: { label: "f(x)", domain: [-2.6, 2.6] },
    span: 6,
    height: 170,
  });
  const oneStep = figure.button("One step", ({ steps }) => ({ steps: steps + 1 }));

  const cells = mapCells();
  const sweeps = mapSweeps(data.x, xs);
  const models = once(() => mapModels(sweeps, data.y));
  const posterior = once(() => weightsFrom(models().map((model) => model.logMarginalLikelihood)));
  const predictions = new Array(cells.length);
  const predict = (i) => (predictions[i] ??= models()[i].predict());
  const exactAverage = once(() => averagePrediction(xs.length, posterior(), predict));
  const start = once(() => cells[argmax(posterior())].map(Math.log));
  const surface = once(() => asPercentRows(posterior()));
  figure.prepare(...sweeps, posterior, ...predictionSteps(posterior, predict), exactAverage);

  return ({ steps, stride: stepSize, seed }) => {
    const [weights, exact] = [posterior(), exactAverage()];
    const path = metropolis(weights, start(), steps, stepSize, seed);
    const [before, last] = path.slice(-2);
    const visits = zeros(cells.length);
    for (const { cell } of path.slice(1)) visits[cell] += 1 / steps;

    heatmap(map, surface(), { domain: [0, 1], color: "posterior", label: "weight, %" });
    const shown = path.filter((_, i) => i % Math.ceil(steps / MOST_DOTS) === 0);
    map.points(...coordinates(shown.map(({ u }) => u)), { color: "ink", radius: 1.4, opacity: 0.6, probe: false });
    map.line(...coordinates(path.slice(-TRAIL).map(({ u }) => u)), { color: "accent", width: 1.2, probe: false });
    if (!last.accepted) {
      const refused = { color: "accent", probe: false };
      map.line(...coordinates([before.u, last.proposal]), { ...refused, width: 1.2, dashed: true });
      map.points(...coordinates([last.proposal]), { ...refused, hollow: true, radius: 3.5 });
    }
    map.points(...coordinates([last.u]), { color: "accent", label: "current state" });

    fit.prediction(xs, averagePrediction(xs.length, visits, predict));
    const outline = { color: "ink", width: 1, dashed: true };
    fit.line(xs, exact.upper, { ...outline, label: "exact average's band" });
    fit.line(xs, exact.lower, outline);
    fit.points(data.x, data.y, { radius: 3 });

    oneStep.disabled = steps === specs.steps.high;
    figure.readout("Proposals accepted", percent(path.filter((step) => step.accepted).length / steps));
    figure.readout("Time in the smooth mode", percent(smoothModeWeight(cells, visits)));
    figure.readout("Probability of that mode", percent(smoothModeWeight(cells, weights)));
    figure.note(verdict(last));
  };
}
