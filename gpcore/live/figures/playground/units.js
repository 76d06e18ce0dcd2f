// A model is kept in the units of the reader's points. The axes give those units a size, from which
// the sliders take their limits and the sums a scale at which nothing overflows.

import { clamp } from "../../shared/arrays.js";
import { niceStep, roundTo, significant } from "../../shared/scales.js";
import { NOISE, mapSettings } from "./kernel.js";

const NARROWEST = 1e-9; // of an axis's width to its largest value. Rounding would show in a narrower one.
const SMALLEST = 1e-40;
const SLACK = 1e6; // the factor by which a link, Python or new axes may leave a value beyond its slider

export const width = ([low, high]) => high - low;
export const middle = (axis) => roundTo((axis[0] + axis[1]) / 2, niceStep(width(axis) / 100));
export const extent = (values) => [Math.min(...values), Math.max(...values)];
export const columnsOf = (points) => [0, 1].map((j) => points.map((point) => point[j]));
export const modelOf = ({ kernel, noise_variance, mean, origin }) => ({ kernel, noise_variance, mean, origin });

/** The size of a unit, given as [power of x, power of y]. On axes that are 10 by 6, every unit is 1. */
export const sizeOf = ([x, y], axes) => (width(axes.x) / 10) ** x * (width(axes.y) / 6) ** y;

export const limitsOf = ({ limits, unit }, axes) => limits.map((limit) => significant(limit * sizeOf(unit, axes), 1));

/** The limits of a slider that moves along an axis: its ends, or the round values just beyond them. */
export function limitsAlong(axis) {
  const step = niceStep(width(axis) / 100);
  return [Math.floor(axis[0] / step + 1e-6), Math.ceil(axis[1] / step - 1e-6)].map((n) => roundTo(n * step, step));
}

/** A model with `change(value, setting)` in place of each hyperparameter. */
const mapModel = (model, change) => ({
  ...model,
  kernel: model.kernel.map((part) => mapSettings(part, change)),
  noise_variance: change(model.noise_variance, NOISE),
});

/** The model and its points in the axes' units, with the origin of x and the prior mean at zero. */
export function standardised(model, points, axes) {
  const [across, up] = [sizeOf([1, 0], axes), sizeOf([0, 1], axes)];
  const place = (x) => (x - model.origin) / across;
  const { kernel, noise_variance } = mapModel(model, (value, { unit }) => value / sizeOf(unit, axes));
  return { kernel, noise_variance, up, place, X: points.map(([x]) => place(x)), y: points.map(([, y]) => (y - model.mean) / up) };
}

const leastWidth = (axis) => Math.max(NARROWEST * Math.max(...axis.map(Math.abs)), SMALLEST);

function axisFor(values, before, after) {
  const [low, high] = extent(values);
  const spread = Math.max(high - low || Math.abs(high) || 1, 2 * leastWidth([low, high]));
  return limitsAlong([low - before * spread, high + after * spread]);
}

/** Axes that hold the points, with room on the right for a forecast. */
export function axesFor(points, axes) {
  const [X, y] = columnsOf(points);
  return points.length ? { ...axes, x: axisFor(X, 0.05, 0.3), y: axisFor(y, 0.4, 0.4) } : axes;
}

export function holds(axes, points) {
  const isWide = (axis) => width(axis) >= leastWidth(axis);
  const within = (value, [low, high]) => low <= value && value <= high;
  return isWide(axes.x) && isWide(axes.y) && points.every(([x, y]) => within(x, axes.x) && within(y, axes.y));
}

/** The model that looks the same on other axes. */
export function carried(model, from, to) {
  if (String([from.x, from.y]) === String([to.x, to.y])) return model;
  const resized = (value, { unit }) => significant((value * sizeOf(unit, to)) / sizeOf(unit, from), 3);
  // A line that pivots far off the plot could hardly slope across it.
  return { ...mapModel(model, resized), mean: middle(to.y), origin: clamp(0, ...to.x) };
}

function heldInRange(model, axes) {
  const held = (value, setting) => {
    const [low, high] = limitsOf(setting, axes);
    return clamp(value, significant(low / SLACK, 1), significant(high * SLACK, 1));
  };
  const near = (value, axis) => clamp(value, axis[0] - SLACK * width(axis), axis[1] + SLACK * width(axis));
  const kernel = model.kernel.with(0, { ...model.kernel[0], join: "plus" });
  return { ...mapModel({ ...model, kernel }, held), mean: near(model.mean, axes.y), origin: near(model.origin, axes.x) };
}

/** The changes that fill a state's blanks from the `defaults`, and make its axes hold its points. */
export function completed(state, defaults) {
  const usable = state.axes && holds(state.axes, state.points);
  const axes = usable ? state.axes : axesFor(state.points, { ...(state.axes ?? defaults.axes), x: defaults.axes.x, y: defaults.axes.y });
  const suited = Object.entries(carried(modelOf(defaults), defaults.axes, axes));
  const model = Object.fromEntries(suited.map(([name, value]) => [name, state[name] ?? value]));
  return { axes, ...heldInRange(model, axes), pinned: state.pinned && heldInRange(state.pinned, axes) };
}
