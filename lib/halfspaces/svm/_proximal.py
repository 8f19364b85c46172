"""Newton's method on a smoothed dual, which is sharpened by stages.

Each stage adds ``ridge * |b - centre|**2 / 2`` to the dual, where b is ``y * alpha``
and the centre is the last stage's answer. That rounds off the hinge's corner, so that
Newton's method with a line search converges, however singular the Gram matrix is.
"""

from collections.abc import Callable

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._dual import FLOOR

# Given the free rows, the ridge, a step of the other rows, a residual r and a total,
# fill in the free rows' step so that their scores, w0 and the ridge make up r, and the
# whole step has that total. Return how it changes every score, with w0.
Solve = Callable[[np.ndarray, float, Array, Array, float], Array]

MAX_STAGES = 40
MAX_STEPS = 100


class Smoothed:
    """Coefficients `b`, which should lie from `low` to `high`, and what they score.

    `residual` is y less the scores and w0. `wish` is what the smoothed hinge would
    make b, if it had no bounds. At the optimum of a stage, b is `wish` within them.
    """

    def __init__(
        self, y: Array, C: Array, ridge: float, tick: Callable[[], object]
    ) -> None:
        self.low, self.high = np.minimum(y * C, 0), np.maximum(y * C, 0)
        self.b, self.residual = np.zeros(len(y)), y
        self.wish = 1e-9 * y * C.clip(max=1 / ridge)
        self.y, self.ridge, self.stages, self.tick = y, ridge, 0, tick

    @property
    def alpha(self) -> Array:
        """The multipliers so far."""
        return abs(self.bounded(self.b))

    @property
    def settled(self) -> bool:
        """Whether the free rows are so near their margin that one stage will do."""
        allowed = 1e-7 * min(1, np.ptp(self.y - self.residual)) + FLOOR
        return bool((abs(self.residual[self.free]) < allowed).all())

    @property
    def free(self) -> np.ndarray:
        """The rows whose wish is strictly within their bounds."""
        return (self.wish > self.low) & (self.wish < self.high)

    def bounded(self, b: Array) -> Array:
        """Return the nearest coefficients within the bounds."""
        return np.minimum(np.maximum(b, self.low), self.high)

    def stage(self, solve: Solve, news: Array | float = 0, last: bool = False) -> None:
        """Solve a stage, after `news` of a change in the scores, and lower the ridge.

        Only the `last` is solved exactly. Raise `NoAnswer` if the method stalls.
        """
        if self.stages == MAX_STAGES:
            raise NoAnswer
        self.descend(solve, news, last)
        self.ridge, self.stages = self.ridge / 4, self.stages + 1
        self.tick()

    def descend(self, solve: Solve, news: Array | float, last: bool) -> None:
        """Take the Newton steps of one stage."""
        ridge = self.ridge
        centre, free, bold = self.bounded(self.wish), self.free, True
        self.wish = np.where(free, self.wish, centre + self.residual / ridge)
        self.residual, goal = self.residual - news, centre
        for _ in range(MAX_STEPS):
            b, residual, wish = self.b, self.residual, self.wish
            if not free.any():  # one row must fix w0
                free[abs(wish - self.bounded(wish)).argmin()] = True
            # Bold steps head for the new centre. The others only repair the last one.
            aim = centre + residual / ridge if bold else wish
            step = np.where(free, 0, goal - b)
            change = solve(free, ridge, step, ridge * (aim - b)[free], -b.sum())
            end = np.where(free, b + step, aim - change / ridge)
            length = self.search(step, change, end - wish)
            self.b = b + length * step if length < 1 else np.where(free, end, goal)
            self.residual = residual - length * change
            self.wish = end - (1 - length) * (end - wish)
            before, goal = np.where(free, self.wish, goal), self.bounded(self.wish)
            free, moved = self.free, np.count_nonzero(goal != before)
            if last:
                done = bool(abs(goal - self.b).max() <= 1e-14 * abs(goal).max())
            else:
                done = length > 0.9 and moved <= 1 + 0.3 * free.sum()
            if bold and done:
                return
            bold = length > 0.05
        raise NoAnswer

    def search(self, step: Array, change: Array, shift: Array) -> float:
        """Return the share of a step, at most 1, that is about best for the primal."""
        start, curvature = change @ self.b, change @ step

        def slope(t: float) -> float:
            pull = change @ self.bounded(self.wish + t * shift)
            return float(start + t * curvature - pull)

        low, high, below, above = 0.0, 1.0, slope(0), slope(1)
        if not below < 0 < above:
            return 1.0
        level = -0.02 * below
        for k in range(30):  # bisections keep the secants from creeping
            t = low + (high - low) * (0.5 if k % 2 else below / (below - above))
            if abs(here := slope(t)) < level:
                break
            if here < 0:
                low, below = t, here
            else:
                high, above = t, here
        return t
