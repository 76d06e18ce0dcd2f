// Two columns of numbers, as a spreadsheet copies or saves them in any country.
// What cannot be read one way only is refused, with a RangeError that names the line and the cause.

const LONGEST = 200_000; // characters
const SIGN = "[-+]?";
const CURRENCY = "[A-Z]{0,3}\\p{Sc}";
const UNIT = "[\\p{L}\\p{Sc}%‰°][\\p{L}/²³·]*";
const CELL = new RegExp(`^(${SIGN})(${CURRENCY})? ?(${SIGN})([\\d.,' ]*\\d[.,]?(?:[eE]${SIGN}\\d+)?) ?(${UNIT})?$`, "u");
const DATE = /^\d{1,4}([-/.])\d{1,2}\1\d{1,4}|^\d{4}[-/]\d\d$|\d:\d\d|\d[- ]\p{L}{3,}\.?[- ]\d|^\p{L}{3,}\.?[- ]\d{2,4}$|\d年/u;

/** Digits with this decimal mark, in groups of three (or India's of two) if in groups at all. */
const digitsWith = (mark, group) =>
  new RegExp(`^(?:[1-9]\\d{0,2}([${group}' ])(?:\\d{3}\\1|\\d{2}\\1)*\\d{3}|\\d*)(?:[${mark}]\\d*)?(?:[eE].*)?$`);
const MARKS = {
  point: { pattern: digitsWith(".", ","), plain: (digits) => digits.replace(/[,' ]/g, "") },
  comma: { pattern: digitsWith(",", "."), plain: (digits) => digits.replace(/[.' ]/g, "").replace(",", ".") },
};

function refuse(text) {
  throw new RangeError(text);
}

const quoted = (text) => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;

/** Full-width letters as ASCII, and one kind each of space, minus and apostrophe. NFKC would make 10² into 102. */
const plainLine = (line) =>
  line
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\p{Zs}/gu, " ")
    .replace(/[−–]/g, "-")
    .replace(/’/g, "'")
    .replace(/(?!\t)\p{C}/gu, "");

/** A cell's `digits`, `sign` and `unit`, if it holds a number. An accountant's brackets are a minus. */
function parsed(cell) {
  const [, before, currency = "", after, digits, unit = ""] = (cell.length < 60 && CELL.exec(cell.replace(/^\((.*)\)$/, "-$1"))) || [];
  const isNumber = digits && !(before && after) && Object.values(MARKS).some(({ pattern }) => pattern.test(digits));
  return isNumber ? { digits, sign: before || after, unit: currency + unit } : undefined;
}

function cellsOf(line, separator) {
  const cells = [""];
  let isQuoted = false;
  for (const character of separator === " " ? line.trim().replace(/ +/g, " ") : line) {
    if (character === '"') isQuoted = !isQuoted;
    else if (character === separator && !isQuoted) cells.push("");
    else cells[cells.length - 1] += character;
  }
  return cells.map((cell) => cell.trim());
}

/** The separator under which the most lines are two numbers, or failing that, hold the most numbers. */
function separatorOf(lines) {
  const score = (separator) => {
    const rows = lines.map((line) => cellsOf(line, separator).filter(Boolean));
    return [rows.filter((cells) => cells.length === 2 && cells.every(parsed)).length, rows.flat().filter(parsed).length];
  };
  const [commas, spaces] = [score(","), score(" ")];
  // Neither of these is ever part of a number, so either wins unless it stands only in a title.
  const parts = (separator) => lines.some((line) => line.includes(separator)) && (score(separator)[1] || !(commas[1] + spaces[1]));
  const sure = ["\t", ";"].find(parts);
  return sure ?? ((spaces[0] - commas[0] || spaces[1] - commas[1]) > 0 ? " " : ",");
}

/** The rows of data, and the cells of the header above them. Titles, and empty rows and columns, are dropped. */
function tableOf(lines, separator) {
  const rows = lines.map(({ line, text }) => ({ line, cells: cellsOf(text, separator) })).filter(({ cells }) => cells.some(Boolean));
  const firstNumbers = rows.findIndex(({ cells }) => cells.filter(parsed).length > 1);
  // "2θ" is a name, but "0 h" is a number if the cells below it are in hours.
  const units = rows[firstNumbers]?.cells.map((cell) => parsed(cell)?.unit) ?? [];
  const isWord = (cell, j) => !DATE.test(cell) && (!parsed(cell) || !["", units[j]].includes(parsed(cell).unit));
  const isWords = ({ cells }) => cells.every(isWord);
  const above = firstNumbers < 0 ? rows.slice(0, Math.max(rows.findIndex((row) => !isWords(row)), 0)) : rows.slice(0, firstNumbers);
  // A line just above the numbers that has a number itself is a faulty row, and no header.
  const start = above.findLastIndex(isWords) + 1;
  const columns = [...new Set(rows.slice(start).flatMap(({ cells }) => cells.flatMap((cell, j) => (cell ? j : []))))].sort((a, b) => a - b);
  const pick = ({ line, cells }) => ({ line, cells: columns.map((j) => cells[j] ?? "") });
  const data = rows.slice(start).map(pick);
  if (columns.length !== 2) {
    const odd = data.find(({ cells }) => cells.filter(Boolean).length !== 2) ?? data[0];
    const count = odd.cells.filter(Boolean).length;
    const commas = separator === "," && count > 2 ? " If commas are the decimal mark, part the columns with a tab or a semicolon." : "";
    refuse(`Line ${odd.line} has ${count} ${count === 1 ? "column" : "columns"}. Give just two, side by side: x, then y.${commas}`);
  }
  // Units may stand in a row of their own, under the names.
  const headers = rows.slice(0, start).map(pick).filter(({ cells }) => cells.every(Boolean)).slice(-2);
  return { data, header: headers.length ? [0, 1].map((j) => headers.map(({ cells }) => cells[j]).join(" ")) : undefined };
}

function numberIn(cell, line, name) {
  if (!cell) refuse(`Line ${line} has no ${name}. Fill it in, or delete the line.`);
  const number = parsed(cell);
  if (number) return { ...number, cell, line };
  if (DATE.test(cell)) refuse(`Line ${line}: ${quoted(cell)} is a date or a time. Give it as a number, such as the days since the first.`);
  return refuse(`Line ${line}: ${quoted(cell)} is not a number.`);
}

/** The values of all the numbers, under the one decimal mark that suits them all. */
function valuesOf(numbers, mark, separator) {
  const misfit = (name) => numbers.find(({ digits }) => !MARKS[name].pattern.test(digits));
  const read = (name) => numbers.map(({ sign, digits }) => Number(sign + MARKS[name].plain(digits)));
  const where = ({ line, cell }) => `${quoted(cell)} on line ${line}`;
  const [notPoint, notComma] = [misfit("point"), misfit("comma")];
  if (mark && misfit(mark)) refuse(`${where(misfit(mark))} is not a number with a decimal ${mark}.`);
  if (notPoint && notComma) refuse(`${where(notComma)} has a decimal point, but ${where(notPoint)} has a decimal comma. Use one of them.`);
  if (mark || notPoint || notComma) return read(mark ?? (notPoint ? "comma" : "point"));
  const [asPoint, asComma] = [read("point"), read("comma")];
  const i = asPoint.findIndex((value, k) => value !== asComma[k]);
  // Where commas part the columns, a point is the decimal mark.
  if (i < 0 || (separator === "," && !numbers.some(({ digits }) => digits.includes(",")))) return asPoint;
  return refuse(`${where(numbers[i])} could be ${asPoint[i]} or ${asComma[i]}. Choose the decimal mark.`);
}

/**
 * The `points` in the text, and the columns' `labels` where it has any. `mark` is "point" or "comma",
 * if the reader has chosen one, and `spec` holds the limits of the points.
 */
export function readColumns(text, { limit, x: [, largest] }, mark) {
  if (text.length > LONGEST) refuse(`That is far more than ${limit} points, which is all that the playground holds.`);
  const lines = text.split(/\r\n?|\n/).map((each, i) => ({ line: i + 1, text: plainLine(each) })).filter((each) => /[^\s,;"]/.test(each.text));
  if (!lines.some((each) => /\d/.test(each.text))) refuse("There are no numbers here. Paste two columns: x, then y.");
  const separator = separatorOf(lines.slice(0, limit).map((each) => each.text));
  const { data, header } = tableOf(lines, separator);
  if (data.length > limit) refuse(`There are ${data.length} rows, and the playground holds ${limit} points.`);

  const rows = data.map(({ line, cells }) => cells.map((cell, j) => numberIn(cell, line, "xy"[j])));
  const labels = rows[0].map((first, j) => {
    const other = rows.map((row) => row[j]).find(({ unit }) => unit !== first.unit);
    if (other) refuse(`${quoted(first.cell)} on line ${first.line} and ${quoted(other.cell)} on line ${other.line} are not in the same unit.`);
    const name = header?.[j] ?? "xy"[j];
    return first.unit && !name.includes(first.unit) ? `${name} (${first.unit})` : name;
  });
  const values = valuesOf(rows.flat(), mark, separator);
  const huge = rows.flat()[values.findIndex((value) => Math.abs(value) > largest)];
  if (huge) refuse(`Line ${huge.line}: ${quoted(huge.cell)} is beyond ${largest}. Give it in a larger unit.`);
  return { points: rows.map((_, i) => values.slice(2 * i, 2 * i + 2)), labels };
}
