// Vectors are plain arrays of numbers, and a matrix is an array of its rows.

export function range(n) {
  const indices = [];
  for (let i = 0; i < n; i++) indices.push(i);
  return indices;
}

// An array that has held a fraction stays one of floats, and a copy of it is far quicker than `fill`.
const blank = [0.5];
blank[0] = 0;

/** n zeros, in an array that is ready for fractions. Converting one later is slow. */
export function zeros(n) {
  while (blank.length < n) blank.push(0);
  return blank.slice(0, n);
}

export const linspace = (low, high, n) =>
  range(n).map((i) => (n === 1 ? (low + high) / 2 : low + ((high - low) * i) / (n - 1)));

/** n values from low to high, evenly spaced in the logarithm. */
export const geomspace = (low, high, n) => linspace(Math.log(low), Math.log(high), n).map(Math.exp);

/** The values as a matrix, with `columns` in each row. */
export const asRows = (values, columns) =>
  range(values.length / columns).map((i) => values.slice(i * columns, (i + 1) * columns));

/** The i-th of some values, which may be one number that stands for them all. */
export const entry = (values, i) => (typeof values === "number" ? values : values[i]);

export function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function argmax(values) {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The centres and common width of equal bins from low to high, and the values' count in each. */
export function histogram(values, low, high, bins) {
  const width = (high - low) / bins;
  const counts = new Array(bins).fill(0);
  for (const value of values) {
    if (value >= low && value <= high) counts[Math.min(Math.floor((value - low) / width), bins - 1)]++;
  }
  return { centres: range(bins).map((i) => low + (i + 0.5) * width), width, counts };
}

/** Keeps the last result, so that slow work is repeated only when its arguments change. */
export function remember(compute) {
  let lastKey, result;
  return (...args) => {
    const key = JSON.stringify(args);
    if (key !== lastKey) [result, lastKey] = [compute(...args), key];
    return result;
  };
}

/** A function that computes its result when it is first called. */
export function once(compute) {
  let result;
  return () => (result ??= compute());
}
