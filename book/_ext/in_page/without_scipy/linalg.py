"""Triangular linear algebra, by blocks.

NumPy has no triangular solver. But its general one finds nothing to pivot or eliminate in an upper
triangle, and so does back substitution, with the same accuracy. It still visits the zeros, so it
is given only small blocks of the diagonal, and matrix products do the rest.
"""

import numpy as np

_BLOCK = 36
_MOST_DIFFERENCES = 100_000  # held at once


def factor(A: np.ndarray) -> np.ndarray | None:
    try:
        return np.linalg.cholesky(A, upper=True).mT
    except np.linalg.LinAlgError:
        return None


def solve_lower(L: np.ndarray, B: np.ndarray) -> np.ndarray:
    return _solve_upper(L[::-1, ::-1], B[::-1])[::-1]


def solve_factored(L: np.ndarray, B: np.ndarray) -> np.ndarray:
    return _solve_upper(L.T, solve_lower(L, B))


def invert_factored(L: np.ndarray) -> np.ndarray:
    """(L Lᵀ)⁻¹ = V Vᵀ, where V = L⁻ᵀ is an upper triangle.

    A recurrence for the entries is quicker. But for a nearly singular matrix its errors do not
    cancel in their sum, 1ᵀA⁻¹1, from which a fit takes its constant mean.
    """
    U, V, Z = np.ascontiguousarray(L.T), np.eye(len(L)), np.empty(L.shape)
    for start in reversed(range(0, len(L), _BLOCK)):
        rows, right = slice(start, start + _BLOCK), slice(start, None)
        V[rows, right] = np.linalg.solve(U[rows, rows], V[rows, right])
        if start:
            V[:start, right] -= _dots(U[:start, rows], np.ascontiguousarray(V[rows, right].T))
    for start in range(0, len(L), _BLOCK):
        rows, end = slice(start, start + _BLOCK), start + _BLOCK
        Z[rows, :end] = _dots(V[rows, start:], V[:end, start:])
        Z[:start, rows] = Z[rows, :start].T
    return Z


def squared_distances(X1: np.ndarray, X2: np.ndarray) -> np.ndarray:
    if X1.shape[1] != X2.shape[1]:
        raise ValueError("the two sets of points must have the same number of columns")
    total = np.zeros((len(X1), len(X2)))
    columns1, columns2 = X1.T.copy()[:, :, None], X2.T.copy()[:, None, :]
    step = _MOST_DIFFERENCES // max(total.size, 1) + 1
    with np.errstate(over="ignore", invalid="ignore"):
        for j in range(0, len(columns1), step):
            differences = columns1[j : j + step] - columns2[j : j + step]
            total += np.einsum("jab,jab->ab", differences, differences)
    return total


def _solve_upper(U: np.ndarray, B: np.ndarray) -> np.ndarray:
    X = np.array(B.T, dtype=float, order="C", ndmin=2)  # a row for each right-hand side
    for start in reversed(range(0, len(U), _BLOCK)):
        rows, rest = slice(start, start + _BLOCK), slice(start + _BLOCK, None)
        if start + _BLOCK < len(U):
            X[:, rows] -= _dots(X[:, rest], np.ascontiguousarray(U[rows, rest]))
        X[:, rows] = np.linalg.solve(U[rows, rows], X[:, rows].T).T
    return X.T.reshape(B.shape)


def _dots(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """A Bᵀ. The page's NumPy has no BLAS, and along rows its einsum is twice as fast as @."""
    return np.einsum("ik,jk->ij", A, B)
