"""Correct thousands of free multipliers at once, without factorising their matrix.

So many are free only when the Gram matrix is far from singular, as at a large gamma.
Conjugate gradients then need few products with it, and rough ones will do.
"""

from dataclasses import dataclass

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._dual import Dual
from halfspaces.svm._linalg import conjugate_gradients
from halfspaces.svm._polish import leap
from halfspaces.svm._problem import imbalance
from halfspaces.svm._scores import Scores
from halfspaces.svm._tiled import Tiled

MIN_FREE = 2_500
MAX_STEPS = 200


@dataclass(frozen=True, kw_only=True)
class Crowd(Dual):
    """A `Dual` whose targets hold the scores at b = `start`, so K sees only changes."""

    K: Tiled  # type: ignore[assignment]
    start: Array

    def excess(self, z: Array) -> Array:
        """Return how far each row is beyond the margin."""
        return self.y * (self.K @ (z[:-1] - self.start) + z[-1]) - self.target

    def doubt(self, z: Array) -> Array:
        """Return the error in `excess` that is not worth correcting."""
        return np.full(len(self.y), self.tolerance)

    def on_margin(self, alpha: Array, free: np.ndarray) -> tuple[Array, Array]:
        """Return z and the `free` multipliers that put their rows on the margin."""
        z = self.point(alpha)
        shortfall, total = self.shortfall(z, free)
        times = self.K.within(free)
        found = conjugate_gradients(times, shortfall, total, self.tolerance, MAX_STEPS)
        change, z[-1] = found or (0, np.nan)
        z[:-1][free] += change
        return z, (self.y * z[:-1])[free]


def improve(scores: Scores, y: Array, C: Array, wrong: Array) -> Array | None:
    """Return an alpha whose scores are several digits better, or None."""
    gram, alpha, worst = scores.gram, abs(scores.b), wrong.max()
    near = wrong > -worst
    crowd = Crowd(
        K=Tiled(scores.rough.block, near.nonzero()[0], gram.ridge, gram.tick),
        y=y[near],
        C=C[near],
        target=1 - (y * scores.values)[near],
        net=imbalance(y[~near], alpha[~near]),
        tolerance=1e-5 * worst,
        start=scores.b[near],
    )
    if not (answer := leap(crowd, alpha[near])):
        return None
    alpha[near] = answer[1]
    return alpha
