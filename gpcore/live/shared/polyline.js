// SVG path data for a curve. Most of a redraw is writing, parsing and painting its corners, so
// those that lie on a straight line are left out.

import { pathPoint } from "./dom.js";

const TOLERANCE = 0.1; // pixels up or down by which the line may miss a corner

/** The corners "x,yLx,y…" of the points `from` up to `to`, with x and y as functions to pixels. */
function corners(x, y, xs, ys, from, to) {
  let startX = x(xs[from]), startY = y(ys[from]);
  let lastX = startX, lastY = startY;
  let low = -Infinity, high = Infinity; // the gradients that pass near every point since the start
  let d = pathPoint(startX, startY);
  for (let i = from + 1; i < to; i++) {
    const atX = x(xs[i]), atY = y(ys[i]);
    const gradient = (atY - startY) / Math.abs(atX - startX);
    const goesOn = (atX - lastX) * (lastX - startX) > 0 && gradient >= low && gradient <= high;
    if (!goesOn && i > from + 1) {
      d += `L${pathPoint(lastX, lastY)}`;
      startX = lastX;
      startY = lastY;
      low = -Infinity;
      high = Infinity;
    }
    const run = Math.abs(atX - startX);
    low = Math.max(low, (atY - startY - TOLERANCE) / run);
    high = Math.min(high, (atY - startY + TOLERANCE) / run);
    lastX = atX;
    lastY = atY;
  }
  return to > from + 1 ? `${d}L${pathPoint(lastX, lastY)}` : d;
}

/** A line through the points, with a gap at each null in ys. */
export function linePath({ x, y }, xs, ys) {
  let d = "";
  for (let from = 0, to = 0; from < xs.length; from = ++to) {
    while (to < xs.length && ys[to] !== null) to++;
    if (to > from) d += `M${corners(x, y, xs, ys, from, to)}`;
  }
  return d;
}

/** A line from its first point on, in relative steps, so that it can be drawn from anywhere. */
export function relativeSteps({ x, y }, xs, ys) {
  const kept = corners(x, y, xs, ys, 0, xs.length).split("L").map((corner) => corner.split(","));
  return kept.slice(1).map(([atX, atY], i) => `l${pathPoint(atX - kept[i][0], atY - kept[i][1])}`).join("");
}

/** The region between two edges, each an array or a number. */
export function bandPath({ x, y }, xs, lower, upper) {
  const edge = (along, values) =>
    typeof values === "number"
      ? corners(x, y, [along[0], along.at(-1)], [values, values], 0, 2)
      : corners(x, y, along, along === xs ? values : values.toReversed(), 0, xs.length);
  return xs.length ? `M${edge(xs, upper)}L${edge(xs.toReversed(), lower)}Z` : "";
}
