"""Every row's score as the multipliers move, with a bound on its error.

A rough score is enough to prove that a row is clear of its margin. So all scores are
kept roughly, and only the rows in doubt are paid for in full.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._gram import TILE, Gram, products, tiles

ROUNDOFF_32 = 2.0**-24
MAX_KEPT = 64 * 10**6  # kernel values, at four bytes each


@dataclass(frozen=True)
class Coarse:
    """The RBF kernel in float32, as ``exp(left @ right.T)``. It mirrors `Gram`.

    The right factor is `left` with its first two columns swapped.
    The exponent for rows i and j is within ``error * size[i] * size[j]`` of the truth.
    Where values are dear, `bands` keeps up to `room` whole rows, with their numbers.
    """

    left: np.ndarray
    size: Array
    error: float
    room: int
    bands: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)

    @classmethod
    def of(cls, gram: Gram) -> Self | None:
        """Return the coarse form of a matrix, if it has one with digits enough."""
        if not gram.gamma:
            return None
        (m, n), mean = gram.points.shape, gram.points.mean(axis=0)
        left, squares = np.empty((m, n + 2), np.float32), np.empty(m)
        for part in tiles(m, 1 + 2**15 // n):
            P = (gram.points[part] - mean) * (2 * gram.gamma) ** 0.5
            left[part, 2:], squares[part] = P, np.vecdot(P, P) / 2
        left[:, 0], left[:, 1] = -squares, 1
        error = 2 * (n + 5) * ROUNDOFF_32
        if not (np.median(squares) > 0.005 and error * squares.max() < 0.01):
            return None
        return cls(left, 1 + squares, error, gram.dear * MAX_KEPT // m)

    def right(self, rows: np.ndarray) -> np.ndarray:
        """Return some rows of the right factor."""
        copy = self.left[rows]
        copy[:, :2] = copy[:, 1::-1]
        return copy

    def block(self, rows: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        """Return part of the matrix."""
        return np.exp(E := self.right(rows) @ self.left[columns].T, out=E)

    def dense(self, rows: np.ndarray) -> Array:
        """Return the matrix of some of the points."""
        left, right = self.left[rows], self.right(rows).T
        K = np.empty((len(left), len(left)))
        for part in tiles(len(K), max(1 + 2**17 // len(K), len(right) // 2)):
            K[part] = np.exp(E := left[part] @ right, out=E)
        return K

    def estimate(self, b: Array, rows: np.ndarray) -> Array:
        """Return those `rows` of ``K @ b``, and below them a bound on their errors."""
        used, sums = b.nonzero()[0], np.zeros((2, len(rows)))
        weights = np.array([b, abs(b) * self.size], np.float32)
        if len(used) <= self.room:
            for some, band in self.kept(used):
                sums += np.array([terms @ band for terms in weights[:, some]])[:, rows]
        else:
            left = self.left[rows]
            for cut in tiles(len(used)):
                right, terms = self.right(used[cut]), weights[:, used[cut]]
                for part in tiles(len(rows), 2**17 // len(right)):
                    E = right @ left[part].T
                    np.exp(E, out=E)
                    sums[0, part] += terms[0] @ E
                    sums[1, part] += terms[1] @ E
        sums[1] *= 1.1 * (self.error * self.size[rows] + (TILE + 8) * ROUNDOFF_32)
        # These cover underflow, and the constant that `Gram` may leave out of K.
        sums[1] += 1e-30 * (len(b) + abs(b).sum()) + abs(b.sum())
        return sums

    def kept(self, rows: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return bands that hold these `rows`. If they do not fit, start afresh."""
        held = np.concatenate([rows[:0], *(some for some, _ in self.bands)])
        if len(held) + len(new := np.setdiff1d(rows, held)) > self.room:
            self.bands[:], new = [], rows
        for cut in tiles(len(new)):
            self.bands.append((new[cut], self.block(new[cut], slice(None))))
        return self.bands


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

    def restart(self, b: Array, near: np.ndarray, K: Array) -> None:
        """Follow a change to a b that is 0 but for the rows `near`, with matrix K.

        Those rows become the sharp ones.
        """
        far = (~near).nonzero()[0]
        self.both[:, far] += self.rough.estimate(b - self.b, far)
        self.both[:, near] = products(K, b[near])
        self.b, self.sharp, self.travelled = b, near.copy(), 0.0

    def sharpen(self, wanted: np.ndarray) -> bool:
        """Score the `wanted` rows in full, and tell whether any was not so already."""
        if len(rows := (wanted & ~self.sharp).nonzero()[0]):
            self.both[:, rows], self.sharp[rows] = self.gram.times(self.b, rows), True
        return len(rows) > 0
