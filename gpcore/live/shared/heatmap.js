// A matrix as colour, and as contour lines. It covers the whole panel in equal cells, with y rising
// from row to row and x from column to column. A y domain that runs downwards, such as [10, 0],
// puts row 0 at the top, as a matrix is written.

import { range } from "./arrays.js";
import { html, paint, pathPoint, setAttributes } from "./dom.js";
import { formatNumber } from "./scales.js";

/** The values at the centres of n equal cells along an axis, in rising order. */
export function cellCentres({ domain, log }, n) {
  const [low, high] = [Math.min(...domain), Math.max(...domain)];
  const at = (fraction) => (log ? low * (high / low) ** fraction : low + (high - low) * fraction);
  return range(n).map((i) => at((i + 0.5) / n));
}

/** Whether y grows up the page. */
const risesUpwards = ({ y, area }) => y.invert(area.top) > y.invert(area.bottom);

function offerToProbe(panel, values, style) {
  const { left, top, bottom, width, height } = panel.area;
  const [rows, columns] = [values.length, values[0].length];
  const start = risesUpwards(panel) ? bottom : top;
  const read = ([x, y]) => {
    const i = Math.floor((rows * Math.abs(panel.y(y) - start)) / height);
    const j = Math.floor((columns * (panel.x(x) - left)) / width);
    return i < rows && j < columns && { values: [values[i][j]] };
  };
  Object.assign(panel.probe, { cells: [columns, rows], height: panel.y.axis.label ?? "y" });
  panel.probe.add(read, style);
}

// What each panel last drew, so that a matrix that is passed again costs nothing.
const [painted, traced] = [new WeakMap(), new WeakMap()];

function isNew(record, panel, values, settings) {
  const [last, key] = [record.get(panel), String(settings)];
  if (last?.values === values && last.key === key) return false;
  record.set(panel, { values, key });
  return true;
}

const images = new WeakMap(); // each panel's, since making one takes as long as filling it

function pixels(panel, values, [low, high], above, below, upwards) {
  const [rows, columns] = [values.length, values[0].length];
  let image = images.get(panel);
  if (image?.width !== columns || image.height !== rows) images.set(panel, (image = new ImageData(columns, rows)));
  const { data } = image;
  const diverges = below !== undefined;
  for (let i = 0; i < rows; i++) {
    const row = values[i];
    let offset = 4 * (upwards ? rows - 1 - i : i) * columns;
    for (let j = 0; j < columns; j++) {
      const fraction = (row[j] - low) / (high - low);
      if (Number.isNaN(fraction)) throw new Error(`The heat map has no number at (${i}, ${j}).`);
      const depth = diverges ? 2 * fraction - 1 : fraction;
      const rgb = diverges && depth < 0 ? below : above;
      data[offset++] = rgb[0];
      data[offset++] = rgb[1];
      data[offset++] = rgb[2];
      data[offset++] = 255 * (diverges ? Math.abs(depth) : depth); // the array clamps it
    }
  }
  return image;
}

/**
 * Colour deepens from the start of `domain` to its end. With a `negative` colour it deepens both
 * ways from the middle. A `label` adds the colour key, and `smooth` blends neighbouring cells.
 */
export function heatmap(panel, values, { domain, color = "prior", negative, label, smooth } = {}) {
  const canvas = panel.plot.querySelector("canvas") ?? html("canvas", { "aria-hidden": true });
  if (!canvas.parentNode) panel.plot.prepend(canvas);
  const settings = [domain, panel.channels(color), negative && panel.channels(negative), risesUpwards(panel)];
  if (isNew(painted, panel, values, settings)) {
    setAttributes(canvas, { width: values[0].length, height: values.length });
    canvas.getContext("2d").putImageData(pixels(panel, values, ...settings), 0, 0);
  }
  const { left, top, width, height } = panel.area;
  const rendering = `image-rendering: ${smooth ? "auto" : "pixelated"}`;
  setAttributes(canvas, { style: `${panel.cover(left, top, width, height)} ${rendering}` });
  offerToProbe(panel, values, { color, probe: label ?? "value" });

  const stops = [...(negative ? [paint(negative)] : []), "transparent", paint(color)];
  panel.legend(label, "ramp", {
    color,
    style: `background: linear-gradient(to right, ${stops.join(", ")})`,
    ends: domain.map((end) => formatNumber(end)),
  });
}

/** Lines along which the matrix equals each level. */
export function contours(panel, values, levels, style) {
  if (isNew(traced, panel, values, [levels, Object.values(panel.area)])) {
    traced.get(panel).path = marchingSquares(panel, values, levels);
  }
  panel.stroke(traced.get(panel).path, { width: 0.8, opacity: 0.35, ...style });
}

function marchingSquares(panel, values, levels) {
  const { left, top, bottom, width, height } = panel.area;
  const [rows, columns] = [values.length, values[0].length];
  const [start, direction] = risesUpwards(panel) ? [bottom, -1] : [top, 1];
  const pixel = (i, j) =>
    pathPoint(left + ((j + 0.5) * width) / columns, start + (direction * (i + 0.5) * height) / rows);
  const [di, dj] = [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]; // once round a square
  let d = "";
  for (let i = 0; i + 1 < rows; i++) {
    for (let j = 0; j + 1 < columns; j++) {
      const lowest = Math.min(values[i][j], values[i][j + 1], values[i + 1][j], values[i + 1][j + 1]);
      const highest = Math.max(values[i][j], values[i][j + 1], values[i + 1][j], values[i + 1][j + 1]);
      for (let k = 0; k < levels.length; k++) {
        const level = levels[k];
        if (level <= lowest || level > highest) continue;
        let crossings = 0;
        for (let e = 0; e < 4; e++) {
          const from = values[i + di[e]][j + dj[e]];
          const to = values[i + di[e + 1]][j + dj[e + 1]];
          if (from < level === to < level) continue;
          const t = (level - from) / (to - from);
          d += crossings++ % 2 ? "L" : "M";
          d += pixel(i + di[e] + t * (di[e + 1] - di[e]), j + dj[e] + t * (dj[e + 1] - dj[e]));
        }
      }
    }
  }
  return d;
}
