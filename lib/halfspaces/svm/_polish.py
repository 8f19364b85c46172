"""From a nearly optimal point to the optimum, by active-set methods on the dual.

Once we know which multipliers are 0, which are C and which are free, the optimum
solves a linear system. A solver's answer gives a guess at that partition, and the
guess is corrected here. `problem` is a `Problem` or a `Dual`.
"""

from typing import Any

import numpy as np

from halfspaces.geometry import Array


def snapped(alpha: Array, excess: Array, C: Array) -> Array:
    """Move each multiplier of a rough answer to the bound that it leans toward."""
    alpha = np.minimum(np.maximum(alpha, 0), C)
    lean = alpha - np.minimum(alpha.max(), C) * excess
    return np.where(lean <= 0, 0, np.where(lean >= C, C, alpha))


def tidied(alpha: np.ndarray, C: np.ndarray, tiny: Any) -> np.ndarray:
    """Put each multiplier at the bound that it is beyond, or within `tiny` of."""
    return np.where(alpha < tiny, 0 * C, np.where(alpha > C - tiny, C, alpha))


def polish(problem: Any, alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Correct one row at a time, which never lowers the dual and so cannot cycle.

    Return the optimal z and alpha, or the last pair if rounding stops progress.
    """
    C, alpha = problem.C, alpha.copy()
    free, seen = (alpha > 0) & (alpha < C), set()
    for _ in range(100 + 10 * len(alpha)):
        z, goal = _aim(problem, alpha, free)
        state = hash((free.tobytes(), (alpha > 0).tobytes()))
        if state in seen or not np.isfinite(z.astype(float)).all():
            break
        seen.add(state)

        rows = free.nonzero()[0]
        start, bounded, out = alpha[rows], *_bound(problem, alpha, rows, goal)
        if len(out):
            reach = (goal.clip(0 * C[0], C[rows]) - start)[out] / (goal - start)[out]
            first = out[reach.argmin()]
            alpha[rows] = (start + reach.min() * (goal - start)).clip(0 * C[0], C[rows])
            alpha[rows[first]], free[rows[first]] = bounded[first], False
            continue

        alpha[rows] = bounded
        violation = _violation(problem, z, alpha, free)
        if violation.max() <= 0:
            break
        free[violation.argmax()] = True
    return z, alpha


def leap(
    problem: Any, alpha: Array, rounds: int = 12, most: float = np.inf
) -> tuple[Array, Array] | None:
    """Correct every wrong row at once. That is quick, but may fail and return None.

    Give up if a round finds more wrong rows than `most`, or twice an earlier round's.
    """
    alpha, free = alpha.copy(), (alpha > 0) & (alpha < problem.C)
    for _ in range(rounds):
        z, goal = _aim(problem, alpha, free)
        alpha, wrong = verdict(problem, z, goal, alpha, free)
        if not np.isfinite(z).all() or (count := int(wrong.sum())) > most:
            break
        if not count:
            return z, alpha
        free, most = free ^ wrong, min(most, 2 * count + 3)
    return None


def verdict(
    problem: Any, z: Array, goal: Array, alpha: Array, free: np.ndarray
) -> tuple[Array, np.ndarray]:
    """Move the `free` multipliers to `goal`, and mark the rows of the wrong kind."""
    alpha, rows = alpha.copy(), free.nonzero()[0]
    alpha[rows], out = _bound(problem, alpha, rows, goal)
    wrong = _violation(problem, z, alpha, free) > 0
    wrong[rows[out]] = True
    return alpha, wrong


def _aim(problem: Any, alpha: np.ndarray, free: np.ndarray) -> tuple:
    problem.tick()
    if problem.intercept and not free.any():
        # One row must be free to fix w0: the first that a moving w0 meets.
        y = problem.y * (-1 if problem.surplus(alpha) > 0 else 1)
        able = np.flatnonzero((alpha > 0) == (y < 0))
        excess = problem.excess(problem.point(alpha))
        free[able[(y * excess)[able].argmin()] if len(able) else 0] = True
    return problem.on_margin(alpha, free)


def _bound(
    problem: Any, alpha: np.ndarray, rows: np.ndarray, goal: np.ndarray
) -> tuple:
    """Return `goal` within its bounds, and where it broke them by more than noise."""
    C = problem.C[rows]
    tiny = 1000 * problem.roundoff * np.minimum(alpha.max(), C)
    bounded = tidied(goal, C, tiny)
    return bounded, (abs(goal - bounded) > tiny).nonzero()[0]


def _violation(problem: Any, z: Any, alpha: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Return a number for each row, positive if it is surely on the wrong side."""
    excess = problem.excess(z)
    noise = problem.doubt(z) + 10 * abs(excess[free]).max(initial=0)
    return np.where(free, 0, np.where(alpha > 0, excess, -excess) - noise)
