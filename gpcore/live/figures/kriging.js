import { asRows, clamp, remember } from "../shared/arrays.js";
import { editablePoints } from "../shared/drag.js";
import { condition } from "../shared/gp.js";
import { cellCentres, contours, heatmap } from "../shared/heatmap.js";
import { matern } from "../shared/kernels.js";

const PRIOR = { mean: 600, std: 200 }; // metres
const RELIEF = { domain: [300, 1100], color: "posterior", smooth: true };
const CONTOURS = [400, 500, 600, 700, 800, 900, 1000];

/** The ground's height at a point, interpolated between the four nearest cells. */
function heightAt({ side, heights }, point) {
  const last = heights.length - 1;
  const [[j, u], [i, v]] = point.map((km) => {
    const place = clamp((km / side) * heights.length - 0.5, 0, last);
    const cell = Math.min(Math.floor(place), last - 1);
    return [cell, place - cell];
  });
  const along = (row) => (1 - u) * row[j] + u * row[j + 1];
  return (1 - v) * along(heights[i]) + v * along(heights[i + 1]);
}

const cellsOf = remember((side, n) => {
  const centres = cellCentres({ domain: [0, side] }, n);
  return centres.flatMap((north) => centres.map((east) => [east, north]));
});

/** Maps of the posterior mean and standard deviation, in metres, on the cells of the ground. */
export function krige(ground, points, lengthscale) {
  const n = ground.heights.length;
  const cells = cellsOf(ground.side, n);
  // In units of the prior, since the jitter is meant for a variance near 1.
  const y = points.map((point) => (heightAt(ground, point) - PRIOR.mean) / PRIOR.std);
  const { mean, std } = condition(matern({ lengthscale, nu: 1.5 }), points, y).predict(cells);
  function inMetres(values, offset) {
    for (let i = 0; i < values.length; i++) values[i] = offset + PRIOR.std * values[i];
    return asRows(values, n);
  }
  return { mean: inMetres(mean, PRIOR.mean), std: inMetres(std, 0) };
}

function rmsError(predicted, actual) {
  let total = 0;
  predicted.forEach((row, i) => {
    for (let j = 0; j < row.length; j++) total += (row[j] - actual[i][j]) ** 2;
  });
  return Math.sqrt(total / (predicted.length * predicted[0].length));
}

export function compute({ lengthscale, points }, { data }) {
  const { mean, std } = krige(data, points, lengthscale);
  return { mean, std, error: rmsError(mean, data.heights) };
}

export default function setup(figure) {
  const { side, heights } = figure.data;
  const axis = (label) => ({ label, domain: [0, side], ticks: [0, side / 2, side] });
  const map = (title, layout) =>
    figure.panel({ title, x: axis("km east"), y: axis("km north"), square: true, lectureSpan: 5, ...layout });
  const predicted = map("Posterior mean", { height: 270, lectureSpan: 7, lectureTall: true });
  const stdPanel = map("Standard deviation", { span: 6, narrowSpan: 6, height: 170 });
  const real = map("The real ground", { span: 6, narrowSpan: 6, height: 170 });
  editablePoints(figure, predicted, "points", { label: "surveyed", alsoOn: [stdPanel, real] });

  return ({ points }, { mean, std, error }) => {
    heatmap(predicted, mean, { ...RELIEF, label: "height (m)" });
    contours(predicted, mean, CONTOURS);
    heatmap(real, heights, { ...RELIEF, label: "m" });
    heatmap(stdPanel, std, { domain: [0, PRIOR.std], smooth: true, label: "m" });
    for (const panel of [stdPanel, real]) {
      panel.points(points.map((p) => p[0]), points.map((p) => p[1]), { radius: 2 });
    }
    figure.readout("RMS error", `${error.toFixed(0)} m`);
  };
}
