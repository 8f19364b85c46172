"""Decide when to leave the working sets for `_low_rank`.

They zigzag when the Gram matrix is nearly singular and C is large or w is nearly 0.
But just then the matrix has a thin factor.
"""

from functools import cached_property

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._factor import Factor
from halfspaces.svm._gram import Gram
from halfspaces.svm._low_rank import MAX_ENTRIES, by_features, by_stages

MAX_RANK = 1_500


class Rescue:
    """Grow a factor as the rounds go by, so that it never costs far more than they."""

    def __init__(self, gram: Gram, y: Array, C: Array) -> None:
        self.gram, self.y, self.C, self.rounds, self.spent = gram, y, C, 0, False

    @cached_property
    def factor(self) -> Factor:
        """The factor, which most fits never need."""
        gram, P, m = self.gram, self.gram.points, len(self.y)
        limit = min(MAX_RANK, m // 3, MAX_ENTRIES // m)
        return Factor(
            lambda rows: gram.kernel(P[rows], P), gram.diagonal, limit, gram.ridge
        )

    def guess(
        self, scores: Array, far: bool, hard: bool = False, rounds: int = 1
    ) -> Array | None:
        """Count some `rounds`, and return alpha if it is time to try and we can.

        The answer is `far` while many rows are wrong. A round was `hard` if its first
        guess would not do.
        """
        if self.spent:
            return None
        self.rounds += rounds
        quarter = len(scores) // 4
        if far and (hard or self.rounds > 20):
            rank = (150 if hard else 30) * (self.rounds + 2)
            ready = self.within(0.3, rank, MAX_RANK)
        elif self.rounds > 2 and np.ptp(np.sort(scores)[quarter:-quarter]) < 0.05:
            ready = self.within(1e-3, 75 * self.rounds, 300)
        else:
            ready = far and self.rounds > 3 and self.within(1e-3, 25 * self.rounds, 300)
        if not ready:
            return None
        given, self.spent = (self.gram, self.factor, self.y, self.C), True
        del self.factor  # so that its 320 MB, at most, are freed on return
        return by_features(*given) if (alpha := by_stages(*given)) is None else alpha

    def within(self, allowed: float, rank: int, limit: int) -> bool:
        """Tell whether `rank` features get each score right to about `allowed`.

        Stop early if the error falls too slowly to get there by the rank `limit`.
        """
        factor, limit = self.factor, min(limit, len(self.factor.table))
        goal = min(allowed / max(1, self.C.max()), 0.01 * factor.start)
        while (error := factor.left.mean()) > goal and factor.rank < min(rank, limit):
            pace = (goal / factor.start) ** (factor.rank / limit)
            if error > factor.start * pace or not factor.grow():
                break
            self.gram.tick()
        return factor.left.mean() <= goal
