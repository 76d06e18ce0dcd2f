// Dense linear algebra for the few hundred points of a figure. The rows of a triangular factor
// stop at its diagonal, and what lies beyond the end of a row is zero.

import { range, zeros } from "./arrays.js";

/** The sum of a[i] b[i] over the first n entries. */
export function dot(a, b, n = a.length) {
  let total = 0;
  for (let i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

export function transpose(A) {
  const columns = range(Math.max(0, ...A.map((row) => row.length))).map(() => zeros(A.length));
  for (let i = 0; i < A.length; i++) {
    for (let j = 0; j < A[i].length; j++) columns[j][i] = A[i][j];
  }
  return columns;
}

export function matvec(A, v) {
  const product = zeros(A.length);
  for (let i = 0; i < A.length; i++) product[i] = dot(A[i], v);
  return product;
}

/** Adds `factor` times b to a, in place. */
export function addScaled(a, factor, b) {
  for (let i = 0; i < b.length; i++) a[i] += factor * b[i];
}

export function matmul(A, B) {
  return A.map((row) => {
    const product = zeros(B[0].length);
    for (let k = 0; k < row.length; k++) if (row[k]) addScaled(product, row[k], B[k]);
    return product;
  });
}

/** Turns the first n entries of four vectors b into those of L⁻¹ b. Together they are far quicker. */
function solveFourLower(L, n, a, b, c, d) {
  // Two rows of L at a time, so that each number that is read serves several sums.
  for (let j = 0; j < n; j += 2) {
    const isPair = j + 1 < n;
    const row = L[j], next = isPair ? L[j + 1] : row;
    let a0 = 0, b0 = 0, c0 = 0, d0 = 0, a1 = 0, b1 = 0, c1 = 0, d1 = 0;
    for (let k = 0; k < j; k++) {
      const u = row[k], v = next[k], ak = a[k], bk = b[k], ck = c[k], dk = d[k];
      a0 += ak * u; b0 += bk * u; c0 += ck * u; d0 += dk * u;
      a1 += ak * v; b1 += bk * v; c1 += ck * v; d1 += dk * v;
    }
    const pivot = row[j];
    a[j] = (a[j] - a0) / pivot;
    b[j] = (b[j] - b0) / pivot;
    c[j] = (c[j] - c0) / pivot;
    d[j] = (d[j] - d0) / pivot;
    if (!isPair) return;
    const link = next[j], nextPivot = next[j + 1];
    a[j + 1] = (a[j + 1] - a1 - a[j] * link) / nextPivot;
    b[j + 1] = (b[j + 1] - b1 - b[j] * link) / nextPivot;
    c[j + 1] = (c[j + 1] - c1 - c[j] * link) / nextPivot;
    d[j + 1] = (d[j + 1] - d1 - d[j] * link) / nextPivot;
  }
}

/** Given the lower triangle of A, overwrites it with the L for which L Lᵀ = A + jitter I. */
export function factorise(L, jitter) {
  const n = L.length;
  for (let i = 0, solved = 0; i < n; i++) {
    if (i % 4 === 0 && i + 3 < n) solveFourLower(L, (solved = i), L[i], L[i + 1], L[i + 2], L[i + 3]);
    else if (i % 4 === 0) solved = 0;
    const row = L[i];
    for (let j = solved; j < i; j++) row[j] = (row[j] - dot(row, L[j], j)) / L[j][j];
    const pivot = row[i] + jitter - dot(row, row, i);
    if (!(pivot > 0)) throw new Error(`The matrix is not positive definite at row ${i}.`);
    row[i] = Math.sqrt(pivot);
  }
  return L;
}

/** The lower triangular L with L Lᵀ = A + jitter I, for the n by n matrix with A[i][j] = entry(i, j). */
export function choleskyOf(n, entry, jitter = 0) {
  const L = [];
  for (let i = 0; i < n; i++) {
    const row = zeros(i + 1);
    for (let j = 0; j <= i; j++) row[j] = entry(i, j);
    L.push(row);
  }
  return factorise(L, jitter);
}

export const cholesky = (A, jitter = 0) => choleskyOf(A.length, (i, j) => A[i][j], jitter);

/** L⁻¹ b. */
export function solveLower(L, b) {
  const x = zeros(L.length);
  for (let i = 0; i < L.length; i++) x[i] = (b[i] - dot(L[i], x, i)) / L[i][i];
  return x;
}

/**
 * For each vector b that `fill(b, i)` writes, with i from 0 to `count`: the `products` bᵀw, and the
 * `squares` |L⁻¹ b|². These are a prediction's two sums. No b is kept, since there may be thousands.
 */
export function productsAndSquares(L, w, count, fill) {
  const [products, squares] = [zeros(count), zeros(count)];
  const four = [0, 1, 2, 3].map(() => zeros(L.length));
  for (let first = 0; first < count; first += 4) {
    const used = Math.min(4, count - first);
    for (let k = 0; k < used; k++) {
      fill(four[k], first + k);
      products[first + k] = dot(four[k], w);
    }
    solveFourLower(L, L.length, four[0], four[1], four[2], four[3]);
    for (let k = 0; k < used; k++) squares[first + k] = dot(four[k], four[k]);
  }
  return { products, squares };
}

/** L⁻ᵀ b. */
export function solveUpper(L, b) {
  const x = [...b];
  for (let i = L.length - 1; i >= 0; i--) {
    x[i] /= L[i][i];
    for (let j = 0; j < i; j++) x[j] -= L[i][j] * x[i];
  }
  return x;
}

/** (L Lᵀ)⁻¹ b. */
export const choleskySolve = (L, b) => solveUpper(L, solveLower(L, b));

/** log det(L Lᵀ). */
export function logDeterminant(L) {
  let total = 0;
  for (let i = 0; i < L.length; i++) total += Math.log(L[i][i]);
  return 2 * total;
}

/** Rotates two vectors, in place, until they are orthogonal. Says whether they needed it. */
function rotate(a, b, tolerance) {
  let aa = 0, ab = 0, bb = 0;
  for (let i = 0; i < a.length; i++) {
    aa += a[i] * a[i];
    ab += a[i] * b[i];
    bb += b[i] * b[i];
  }
  if (Math.abs(ab) < tolerance * (1e-3 + Math.sqrt(aa * bb))) return false;
  const angle = Math.atan2(2 * ab, aa - bb) / 2;
  const cos = Math.cos(angle), sin = Math.sin(angle);
  for (let i = 0; i < a.length; i++) {
    const first = a[i];
    a[i] = cos * first + sin * b[i];
    b[i] = cos * b[i] - sin * first;
  }
  return true;
}

/** Rotates pairs of vectors, in place, until all are orthogonal: the one-sided Jacobi method. */
export function orthogonalise(vectors, tolerance = 1e-7) {
  for (let rotated = true; rotated; ) {
    rotated = false;
    for (let p = 0; p < vectors.length; p++) {
      for (let q = p + 1; q < vectors.length; q++) {
        if (rotate(vectors[p], vectors[q], tolerance)) rotated = true;
      }
    }
  }
  return vectors;
}
