"""Kernel values: computed without losing digits, checked, and a tile at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np

from halfspaces.geometry import ROUNDOFF, Array

Kernel = Callable[[Array, Array], Array]

TILE = 256
MANY_COLUMNS = 200
CHECKED_ROWS = 2_000


def exponents(A: Array, B: Array, gamma: float) -> Array:
    """Return ``-gamma * |a - b|**2`` for each pair of rows, by one matrix product."""
    centre = B.sum(axis=0) / max(len(B), 1)

    def padded(P: Array) -> Array:
        Q = np.empty((len(P), len(centre) + 2), centre.dtype)
        p = np.subtract(P, centre, out=Q[:, 2:])
        Q[:, 0], Q[:, 1] = -gamma * np.vecdot(p, p), 1
        return Q

    left = padded(A)
    if A is B and len(centre) >= MANY_COLUMNS:
        E = left[:, 2:] @ left[:, 2:].T  # NumPy multiplies only half of this
        E *= 2 * gamma
        E += left[:, :1]
        E += left[:, 0]
    else:
        right = padded(B)
        right[:, :2] = right[:, 1::-1]
        left[:, 2:] *= 2 * gamma
        E = left @ right.T
    # Far from the centre the product cancels, so close pairs are done by differences.
    if len(far := (left[:, 0] < -100).nonzero()[0]):
        floor = -50 + 1e4 * np.finfo(E.dtype).eps * left[far, :1]
        i, j = (~(E[far] < floor)).nonzero()
        for k in range(0, len(i), size := 1 + 2**18 // len(centre)):
            rows, columns = far[i[k : k + size]], j[k : k + size]
            E[rows, columns] = -gamma * ((A[rows] - B[columns]) ** 2).sum(axis=1)
    return E


def rbf_less_one(A: Array, B: Array, gamma: float) -> Array:
    """Return the RBF kernel less 1, which keeps its digits when gamma is small.

    Since ``y @ alpha`` is 0, a constant in the kernel changes no score.
    """
    return np.expm1(E := exponents(A, B, gamma), out=E)


def monomials(X: Array, gamma: float, degree: int, coef0: float) -> Array:
    """Return the features whose inner products are the polynomial kernel."""
    base = np.vstack([X.T * gamma**0.5, np.full(len(X), coef0**0.5)])
    features = []
    for term in combinations_with_replacement(range(len(base)), degree):
        ways = factorial(degree) // prod(factorial(term.count(k)) for k in set(term))
        features.append(ways**0.5 * base[list(term)].prod(axis=0))
    return np.array(features).T


def look_up(K: Array, rows: np.ndarray, columns: np.ndarray) -> Array:
    """Act as the kernel of a precomputed matrix, whose points are row numbers."""
    return K[np.ix_(rows, columns)]


def checked(kernel: Kernel, A: Array, B: Array) -> Array:
    """Call a kernel on copies, which it is free to write to, and check the result."""
    K, shape = np.asarray(kernel(A.copy(), B.copy()), dtype=float), (len(A), len(B))
    if K.shape != shape:
        raise ValueError(f"The kernel must return shape {shape}, not {K.shape}.")
    if not np.isfinite(K).all():
        raise ValueError("The kernel returned NaN or infinity.")
    return K


def tiles(count: int, size: int = TILE) -> Iterator[slice]:
    """Cut `count` rows into slices whose kernel values stay in the cache."""
    return (slice(k, k + size) for k in range(0, count, size))


def height(vectors: np.ndarray) -> int:
    """Return how many rows to take at once, to repay preparing `vectors`."""
    return max(TILE // 2, 2**16 // len(vectors), min(2 * vectors[0].size, 2_000))


def expansion(kernel: Kernel, vectors: Array, weights: Array, X: Array) -> Array:
    """Return ``kernel(X, vectors) @ weights``, in little memory."""
    scores, width = np.zeros(len(X)), max(2 * TILE, 2**16 // (len(X) or 1))
    for cut in tiles(len(vectors), width):
        for rows in tiles(len(X), height(vectors)):
            scores[rows] += kernel(X[rows], vectors[cut]) @ weights[cut]
    return scores


def products(K: Array, b: Array) -> Array:
    """Return ``K @ b``, and below it a bound on its rounding error."""
    result = np.empty((2, len(K)))
    for rows in tiles(len(K), 1 + 2**15 // len(b)):
        terms = np.multiply(K[rows], b, order="C")
        mass = abs(terms).sum(axis=1)
        if mass.max() < 1e4:  # NumPy adds pairwise, which loses few digits
            result[:, rows] = terms.sum(axis=1), 40 * ROUNDOFF * mass
            continue
        # The terms' leading parts lie on one grid, and so add up with no rounding.
        grid = np.ldexp(4.0, np.frexp(mass)[1])[:, None]
        leading = terms + grid - grid
        total = leading.sum(axis=1) + (terms - leading).sum(axis=1)
        result[:, rows] = total, ROUNDOFF * (1.01 * mass + abs(total))
    return result


@dataclass(frozen=True)
class Gram:
    """The Gram matrix of `points`, plus `ridge` on its diagonal. It is never stored.

    `gamma` is that of an RBF kernel, and 0 for any other.
    """

    kernel: Kernel
    points: np.ndarray
    gamma: float = 0.0
    ridge: float = 0.0
    tick: Callable[[], object] = lambda: None

    @cached_property
    def diagonal(self) -> Array:
        """The kernel's value for each point with itself."""
        P = self.points
        if self.gamma:
            return np.full(len(P), self.kernel(P[:1], P[:1]).item())
        groups = (P[cut] for cut in tiles(len(P), 50))
        return np.concatenate([self.kernel(G, G).diagonal() for G in groups])

    @cached_property
    def sizes(self) -> Array:
        """A size for each row's values. No value passes 4 times the largest size."""
        if self.gamma and not self.diagonal[0]:  # the kernel was computed less 1
            return abs(self.kernel(self.points[:1], self.points)[0])
        return abs(self.diagonal)

    @property
    def dear(self) -> bool:
        """Whether the points have so many columns that they dominate the cost."""
        return self.points[0].size >= MANY_COLUMNS

    def block(self, rows: np.ndarray, columns: np.ndarray) -> Array:
        """Return part of the matrix, without the ridge."""
        return self.kernel(self.points[rows], self.points[columns])

    def dense(self, rows: np.ndarray | slice = slice(None)) -> Array:
        """Return the matrix of some of the points, computing only half of it."""
        P, size = self.points[rows], 4 * TILE if self.dear else TILE
        K = np.empty((len(P), len(P)))
        for part in tiles(len(P), size):
            K[part, part] = self.kernel(group := P[part], group)
            for cut in tiles(part.start, size):
                K[part, cut] = tile = self.kernel(group, P[cut])
                K[cut, part] = tile.T
            self.tick()
        K.flat[:: len(K) + 1] += self.ridge
        return K

    def estimate(self, b: Array, rows: np.ndarray) -> Array:
        """Return what `times` does, more quickly and with a far looser bound."""
        P, used = self.points, b != 0
        values = (
            expansion(self.kernel, P[used], b[used], P[rows]) + self.ridge * b[rows]
        )
        mass = (4 * self.sizes.max() + self.ridge) * abs(b).sum()
        return np.array([values, np.full(len(rows), len(b) * ROUNDOFF * mass)])

    def times(self, b: Array, rows: np.ndarray) -> Array:
        """Return those `rows` of ``K @ b``, and below them a bound on their errors."""
        P, used = self.points[rows], b.nonzero()[0]
        result = self.ridge * np.array([b[rows], ROUNDOFF * abs(b[rows])])
        for cut in tiles(len(used), 2 * TILE):
            vectors, weights = self.points[used[cut]], b[used[cut]]
            for part in tiles(len(P), height(vectors)):
                result[:, part] += products(self.kernel(P[part], vectors), weights)
            result[1] += ROUNDOFF * abs(result[0])
            self.tick()
        return result


def verified(gram: Gram) -> Gram:
    """Check that a caller's kernel is one, on at most `CHECKED_ROWS` of the points.

    If it was rounded to float32, return it with the ridge that makes up for that.
    """
    m = len(gram.points)
    sample = np.sort(np.random.default_rng(0).permutation(m)[:CHECKED_ROWS])
    K = gram.kernel(gram.points[sample], gram.points[sample])
    tolerance = 1e-6 if np.array_equal(K, K.astype(np.float32)) else 1e-10
    if abs(K - K.T).max() > 10 * tolerance * abs(K).max():
        raise ValueError("The kernel's Gram matrix is not symmetric.")
    size = float(np.linalg.norm(K)) or 1.0
    try:
        np.linalg.cholesky(K + 1e-13 * size * np.eye(len(K)))
    except np.linalg.LinAlgError:
        least = np.linalg.eigvalsh((K + K.T) / 2)[0]
        if least < -tolerance * size:
            raise ValueError(
                "The kernel's Gram matrix is not positive semidefinite: it has the "
                f"eigenvalue {least:.3g}."
            ) from None
        ridge = 2 * abs(least) + np.linalg.norm(K - K.T) / len(K) ** 0.5
        return replace(gram, ridge=ridge * m / len(K))
    return gram
