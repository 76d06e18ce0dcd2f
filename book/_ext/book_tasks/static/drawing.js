// What a task or a cell draws, with the live figures' parts.

/** The other curves set the scale. The reader's may stretch it, but not until those are flat. */
function range({ yours, others }) {
  const [low, high] = extentOf(others.flat());
  const [least, most] = extentOf([...yours, ...others].flat());
  const room = 2 * (high - low);
  const [bottom, top] = [Math.max(least, low - room), Math.min(most, high + room)];
  const margin = (top - bottom) / 20;
  return [bottom - margin, top + margin];
}

/** The reader's curves beside the book's. */
export function drawComparison(root, drawing) {
  const { title, x, yours, others, data } = drawing;
  const setup = (figure) => {
    const panel = figure.panel({
      title,
      height: 150,
      left: 52,
      x: { label: drawing.x_label, domain: [x[0], x.at(-1)], log: drawing.log_x },
      y: { domain: range(drawing) },
    });
    return () => {
      const theirs = { color: "truth", width: 5, opacity: 0.35, label: drawing.others_label };
      for (const row of others) panel.line(x, row, theirs);
      for (const row of yours) panel.line(x, row, { color: "accent", width: 1.6, label: "Yours" });
      if (data.length) panel.points(...data, { label: "Data" });
    };
  };
  return mount(root, setup, title);
}

const DAY = 864e5; // milliseconds
const MANY_POINTS = 200;
const SHADES = 32;
const PALEST = 0.12; // so that the lowest value of a map differs from a blank
const CHARACTER = 6.6; // pixels, in a tick's label

/** Text in which the figures will find no subscript. */
const plain = (text) => text.replaceAll("_{", "_\u2060{");

function shortened(name, most) {
  const letters = [...name];
  const half = Math.floor(most / 2);
  return plain(letters.length <= most ? name : [...letters.slice(0, half), "…", ...letters.slice(1 - half || Infinity)].join(""));
}

function extentOf(values) {
  const known = values.filter(Number.isFinite);
  return [Math.min, Math.max].map((pick) => known.reduce((a, b) => pick(a, b), known[0] ?? 0));
}

/** The ends of an axis that shows all the values, with a margin. */
function domainOf(values, log, margin) {
  const [forward, back] = log ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = extentOf(values.filter((value) => value !== null).map(forward));
  // Differences of rounding alone would leave no room between the ticks.
  const isFlat = high - low <= 1e-9 * Math.abs(high);
  const room = isFlat ? Math.abs(high) / 10 || 1 : margin * (high - low);
  return [back(low - room), back(high + room)];
}

/** A panel's axis that shows the values. `room` is the number of letters that a name may have. */
function axisOf({ label, log, dates, names, limits }, values, margin, room) {
  const domain = limits ?? (names.length ? [-0.5, names.length - 0.5] : domainOf(values, log, margin));
  const axis = { label: plain(label) || undefined, log, domain, integer: false, ticks: undefined, format: undefined };
  if (names.length) {
    return { ...axis, integer: true, ticks: [...names.keys()], format: (i) => shortened(names[i] ?? "", room) };
  }
  if (!dates) return axis;
  const span = domain[1] - domain[0];
  const part = span < 3 ? [5, 16] : [0, 10]; // with the time of day, or with the year
  const format = (day) => new Date(Math.round(day * DAY)).toISOString().slice(...part).replace("T", " ");
  const ticks = [0.18, 0.82].map((fraction) => domain[0] + fraction * span);
  return { ...axis, integer: span >= 3, ticks: span < 3 ? ticks : ticks.map(Math.round), format };
}

function drawSeries(panel, { x, rows, band, label, style, colour: color }) {
  if (style === "rule") return panel.rule({ x: x[0] }, { color });
  // On a logarithmic axis a band or a bar runs to the edge, and anything else has a gap.
  const shows = ({ axis }, value) => value !== null && (!axis.log || value > 0 || style === "bars");
  const hasBand = (i) => shows(panel.x, x[i]) && band.every((edge) => edge[i] !== null);
  for (let from = 0, to = 0; band.length && from < x.length; from = ++to) {
    while (to < x.length && hasBand(to)) to++;
    if (to > from) panel.band(...[x, ...band].map((values) => values.slice(from, to)), { color });
  }
  const isByName = Boolean(panel.y.axis.ticks);
  const look = { color, label: plain(label), probe: !isByName && style !== "bars" };
  for (const row of rows) {
    const isShown = (i) => shows(panel.x, x[i]) && shows(panel.y, row[i]);
    const ys = row.map((y, i) => (isShown(i) ? y : null));
    const dots = () => [x, row].map((values) => values.filter((_, i) => isShown(i)));
    if (style === "bars") panel.line(x, ys, { ...look, width: x.length > 3 * MANY_POINTS ? 1 : 4, opacity: 0.35 });
    else if (style === "faint") panel.points(...dots(), { ...look, radius: 2.5, opacity: 0.4 });
    else if (style === "points") panel.points(...dots(), { ...look, radius: x.length > MANY_POINTS ? 1.8 : 4 });
    else panel.line(x, ys, { ...look, dashed: style === "dashed", ...(rows.length > 1 && { width: 1.3, opacity: 0.8 }) });
    if (!isByName) continue;
    const read = ([, height]) => {
      const values = x.filter((_, i) => isShown(i) && Math.round(row[i]) === height);
      return values.length && (style === "bars" ? { ends: values } : { values });
    };
    panel.probe.add(read, { color, label: { bars: "interval", faint: "points" }[style] ?? (look.label || "value") });
  }
}

/** In SVG and not on a canvas, since the cells may differ in size. All those of one shade are one mark. */
function drawMap(panel, { x, y, values, label }) {
  const [low, high] = extentOf(values.flat());
  const shades = new Array(SHADES + 1).fill("");
  // Cells meet at whole pixels, or a hairline would show between them.
  const [across, down] = [x.map((edge) => Math.round(panel.x(edge))), y.map((edge) => Math.round(panel.y(edge)))];
  values.forEach((row, i) =>
    row.forEach((value, j) => {
      if (value === null) return;
      const shade = Math.round((SHADES * (value - low)) / (high - low || 1));
      shades[shade] += `M${across[j]},${down[i]}H${across[j + 1]}V${down[i + 1]}H${across[j]}Z`;
    }),
  );
  panel.rectangle(x[0], y[0], x.at(-1), y.at(-1), { color: "paper", opacity: 1 });
  shades.forEach((d, shade) => d && panel.fill(d, { color: "posterior", opacity: PALEST + ((1 - PALEST) * shade) / SHADES }));
  const name = plain(label) || "value";
  const palest = `color-mix(in srgb, currentColor ${100 * PALEST}%, transparent)`;
  panel.legend(name, "ramp", {
    color: "posterior",
    style: `background: linear-gradient(to right, ${palest}, currentColor)`,
    ends: [low, high].map((end) => window.gpLive.scales.formatNumber(end)),
  });
  const cellOf = (edges, at) => edges.findIndex((edge) => edge >= at) - 1;
  const read = (place) => {
    const value = values[cellOf(y, place[1])]?.[cellOf(x, place[0])];
    return Number.isFinite(value) && { values: [value] };
  };
  panel.probe.add(read, { color: "posterior", label: name });
}

/** What is fixed when a panel is made: its place, its height and its margin. */
function frameOf({ y }, columns) {
  const letters = Math.min(columns > 1 ? 18 : 22, Math.max(0, ...y.names.map((name) => name.length)));
  const left = (y.names.length ? Math.max(30, Math.ceil(10 + CHARACTER * letters)) : 52) + (y.label ? 16 : 0);
  const height = y.names.length ? Math.max(24 * y.names.length, columns > 1 ? 170 : 60) : columns > 1 ? 170 : 200;
  // A phone lowers the panels that it stacks, which would crowd many names.
  return { span: y.names.length > 12 ? 12 : 12 / columns, left, height, letters };
}

function drawPanel(panel, { title, x, y, series, map }, letters) {
  const xs = map?.x ?? series.flatMap((each) => each.x);
  const ys = map?.y ?? series.flatMap(({ rows, band }) => [...rows, ...band].flat());
  const room = Math.max(3, Math.floor(panel.area.width / x.names.length / CHARACTER));
  const axes = { x: axisOf(x, xs, map ? 0 : 0.03, room), y: axisOf(y, ys, map ? 0 : 0.05, letters) };
  if (y.names.length) axes.y.domain = axes.y.domain.toReversed();
  panel.update({ title: plain(title), ...axes });
  panel.probe.height = map || y.names.length ? plain(y.label) || (map ? "y" : "row") : undefined;
  if (map) drawMap(panel, map);
  for (const each of series) drawSeries(panel, each);
}

/**
 * What `plot` and its kin have drawn: gpcore/tasks/chart.py defines a chart. Returns `dispose()`, and
 * `update(chart)`, which keeps the elements if the new chart has the same panels.
 */
export function drawChart(root, chart) {
  let figure, frames;
  const setup = (figure) => {
    const axis = { domain: [0, 1] };
    const panels = frames.map((frame) => figure.panel({ ...frame, x: axis, y: axis }));
    return () => panels.forEach((panel, i) => drawPanel(panel, chart.panels[i], frames[i].letters));
  };
  function update(next) {
    const previous = JSON.stringify(frames);
    chart = next;
    frames = chart.panels.map((each) => frameOf(each, chart.columns));
    if (JSON.stringify(frames) === previous) return figure.redraw();
    figure?.dispose();
    const titles = chart.panels.map(({ title, x }) => title || x.label).filter(Boolean);
    figure = mount(root, setup, titles.join("; ") || "The plot that your code drew");
  }
  // A series of points is one path, whose outlines would otherwise cover its crowded dots.
  root.style.paintOrder = "stroke";
  update(chart);
  return { update, dispose: () => figure.dispose() };
}

function mount(root, setup, description) {
  const config = { name: "TaskResult", description, specs: [], start: {}, data: {} };
  return new window.gpLive.figure.Figure(root, setup, config);
}
