"""Every row's score as the multipliers move, with a bound on its error.

A rough score is enough to prove that a row is clear of its margin. So all scores are
kept roughly, and only the rows in doubt are paid for in full.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._gram import TILE, Gram, products, tiles

ROUNDOFF_32 = 2.0**-24


@dataclass(frozen=True)
class Coarse:
    """The RBF kernel in float32, as ``exp(left @ right.T)``. It mirrors `Gram`.

    The exponent for rows i and j is within ``error * size[i] * size[j]`` of the truth.
    """

    left: np.ndarray
    right: np.ndarray
    size: Array
    error: float

    @classmethod
    def of(cls, gram: Gram) -> Self | None:
        """Return the coarse form of a matrix, if it has one with digits enough."""
        if not gram.gamma:
            return None
        P = (gram.points - gram.points.mean(axis=0)) * gram.gamma**0.5
        squares, ones = np.einsum("ij,ij->i", P, P), np.ones(len(P))
        error = 2 * (P.shape[1] + 5) * ROUNDOFF_32
        if not (np.median(squares) > 0.005 and error * squares.max() < 0.01):
            return None
        left = np.column_stack([2 * P, -squares, ones]).astype(np.float32)
        right = np.column_stack([P, ones, -squares]).astype(np.float32)
        return cls(left, right, 1 + squares, error)

    def block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return part of the matrix."""
        return np.exp(E := self.left[rows] @ self.right[columns].T, out=E)

    def dense(self, rows: np.ndarray) -> Array:
        """Return the matrix of some of the points."""
        left, right = self.left[rows], self.right[rows].T.copy()
        K = np.empty((len(left), len(left)))
        for part in tiles(len(K), 1 + 2**17 // len(K)):
            K[part] = np.exp(E := left[part] @ right, out=E)
        return K

    def estimate(self, b: Array, rows: np.ndarray) -> Array:
        """Return those `rows` of ``K @ b``, and below them a bound on their errors."""
        used, left, sums = b.nonzero()[0], self.left[rows], np.zeros((2, len(rows)))
        weights = np.array([b, abs(b) * self.size], np.float32)
        for cut in tiles(len(used)):
            right, terms = self.right[used[cut]], weights[:, used[cut]]
            for part in tiles(len(rows), 2**17 // len(right)):
                E = right @ left[part].T
                np.exp(E, out=E)
                sums[0, part] += terms[0] @ E
                sums[1, part] += terms[1] @ E
        sums[1] *= 1.1 * (self.error * self.size[rows] + (TILE + 8) * ROUNDOFF_32)
        # These cover underflow, and the constant that `Gram` may leave out of K.
        sums[1] += 1e-30 * (len(b) + abs(b).sum()) + abs(b.sum())
        return sums


class Scores:
    """The `values` of ``K @ b``, each within its `doubt`. Here b is ``y * alpha``."""

    def __init__(self, gram: Gram, rough: Coarse | Gram) -> None:
        m = len(gram.points)
        self.gram, self.rough = gram, rough
        self.b, self.sharp, self.travelled = np.zeros(m), np.zeros(m, bool), 0.0
        self.values, self.doubt = self.both = np.zeros((2, m))

    def move(self, b: Array, known: tuple[np.ndarray, Array] | None = None) -> None:
        """Follow a change of b. The rows that are sharp stay so.

        `known` may mark some sharp rows, among them all that change, and hold their
        Gram matrix, which is then not computed again.
        """
        change, self.b = b - self.b, b
        sharp, blunt = self.sharp.nonzero()[0], (~self.sharp).nonzero()[0]
        self.both[:, blunt] += self.rough.estimate(change, blunt)
        if not len(sharp):
            return
        self.travelled += abs(change).sum()
        if self.travelled > 2 * abs(b).sum():  # old errors would outweigh the new
            self.both[:, sharp], self.travelled = self.gram.times(b, sharp), 0.0
            return
        if known:
            near, K = known
            self.both[:, near] += products(K, change[near])
            sharp = sharp[~near[sharp]]
        self.both[:, sharp] += self.gram.times(change, sharp)

    def sharpen(self, wanted: np.ndarray) -> bool:
        """Score the `wanted` rows in full, and tell whether any was not so already."""
        if len(rows := (wanted & ~self.sharp).nonzero()[0]):
            self.both[:, rows], self.sharp[rows] = self.gram.times(self.b, rows), True
        return len(rows) > 0
