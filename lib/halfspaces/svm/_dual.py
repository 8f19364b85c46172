"""The dual on a Gram matrix that fits in memory, and its linear equations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from halfspaces.geometry import ROUNDOFF, Array
from halfspaces.svm import interior_point
from halfspaces.svm._factor import Factor
from halfspaces.svm._gram import look_up
from halfspaces.svm._linalg import BLOCK, cholesky_solver, conjugate_gradients
from halfspaces.svm._polish import snapped, verdict
from halfspaces.svm._problem import imbalance
from halfspaces.svm._tiled import Tiled

FLOOR = 1e-12  # a row that is wrong by less than this is left alone
MANY_FREE = 900  # with more, conjugate gradients may beat a factorisation


@dataclass(frozen=True)
class Dual:
    """Maximise ``target @ alpha - b @ K @ b / 2``, where b is ``y * alpha``.

    The constraints are ``0 <= alpha <= C`` and ``sum(b) + net = 0``. For a whole
    program the targets are 1 and `net` is 0; otherwise they hold the effect of the
    rows that are left out. A point z is (b, w0). The methods mirror `Problem`'s.
    If K was rounded, `noise` bounds how far that moved its eigenvalues. A guess need
    only get the scores right to `tolerance` times `reach`.
    """

    K: Array
    y: Array
    C: Array
    target: Array
    net: float = 0.0
    tick: Callable[[], object] = lambda: None
    noise: float = 0.0
    tolerance: float = 3e-4

    intercept = True
    roundoff = ROUNDOFF

    @cached_property
    def scale(self) -> float:
        """A typical squared distance between two rows, in the feature space."""
        diagonal = self.K.diagonal()
        return float(abs(diagonal + diagonal[0] - 2 * self.K[0]).mean()) or 1.0

    @cached_property
    def reach(self) -> float:
        """How far apart the scores get with alpha at its limits, up to 1."""
        totals = np.bincount(self.y > 0, self.C, minlength=2)
        alpha = self.C * totals.min() / totals[(self.y > 0) * 1]
        sample = self.K[:: 1 + len(alpha) // 1_000]
        return min(1, float(np.ptp(sample @ (self.y * alpha)))) or 1.0

    def point(self, alpha: Array) -> Array:
        """Return the z that the multipliers give, with w0 = 0."""
        return np.append(self.y * alpha, 0)

    def surplus(self, alpha: Array) -> float:
        """Return ``y @ alpha + net``, which should be 0."""
        return imbalance(self.y, alpha) + self.net

    def excess(self, z: Array) -> Array:
        """Return how far each row is beyond the margin."""
        return self.y * (self.K @ z[:-1] + z[-1]) - self.target

    def doubt(self, z: Array) -> Array:
        """Estimate the rounding error in `excess`, from the largest multipliers."""
        rows = abs(z[:-1]).argsort()[-200:]
        mass = abs(z[rows]) @ abs(self.K[rows])
        return FLOOR + 8 * ROUNDOFF * (mass + abs(z[-1]) + abs(self.target))

    def on_margin(self, alpha: Array, free: np.ndarray) -> tuple[Array, Array]:
        """Return z and the `free` multipliers that put their rows on the margin.

        If they are many, stop short once it is plain that they are the wrong rows.
        """
        rows, z = free.nonzero()[0], self.point(alpha)
        moving = np.append(rows, -1)
        if len(rows) > MANY_FREE and self.factor:
            solve = iterative(self.K, rows, self.factor)
            shortfall, total = self.shortfall(z, rows)
            for _ in range(5):
                if not (found := solve(shortfall, total)):
                    break
                z[moving] += np.append(*found)
                shortfall, total = self.shortfall(z, rows)
                level = (abs(shortfall) < self.doubt(z)[rows]).all()
                goal = (self.y * z[:-1])[rows]
                if level or verdict(self, z, goal, alpha, free)[1].any():
                    return z, goal
        damping = np.sqrt(ROUNDOFF) / max(alpha.max(), 1 / self.scale)
        direct = None
        for _ in range(3):  # each round removes most of the damping and rounding error
            shortfall, total = self.shortfall(z, rows)
            if max(abs(shortfall).max(), abs(total) * self.scale) < 1e-14:
                break
            try:
                direct = direct or balanced(look_up(self.K, rows, rows), damping)
                z[moving] += np.append(*direct(shortfall, total))
            except np.linalg.LinAlgError:
                return z * np.nan, alpha[rows]
        return z, (self.y * z[:-1])[rows]

    def shortfall(self, z: Array, rows: np.ndarray) -> tuple[Array, float]:
        """Return what the scores of some `rows` lack, and what ``sum(b)`` lacks."""
        return -(self.y * self.excess(z))[rows], -self.surplus(self.y * z[:-1])

    @cached_property
    def factor(self) -> Factor | None:
        """A factor of the largest eigenvalues of K, unless the others are tiny."""
        factor, before = Factor(self.K.__getitem__, self.K.diagonal(), 300), np.inf
        while (left := factor.left.mean()) > 0.04 * factor.start:
            if (
                left > 0.97 * before
                or factor.rank > len(self.y) / 7
                or not factor.grow()
            ):
                return factor
            before = left
        return None

    def equations(self, z: Array, alpha: Array, d: Array) -> interior_point.Solve:
        """Return the solver for a Newton step. Here `z` holds only w0."""
        solve = balanced(self.K.copy(), 1 / d)
        b = self.y * alpha
        residual, total = self.y * self.target - self.K.dot(b) - z, -self.net - b.sum()

        def changes(pull: Array | float) -> tuple[Array, Array]:
            change, shift = solve(residual + self.y * pull, total)
            return shift, self.y * change

        return changes


def balanced(M: Array, diagonal: Array | float) -> Callable:
    """Return a function that solves ``(M + D) @ x + w0 = r`` and ``sum(x) = total``.

    Measuring every row from one of them, p, removes both w0 and the equality, and
    any constant in the kernel. `M` is overwritten.
    """
    stride = len(M) + 1
    M.flat[::stride] += diagonal
    if len(M) <= BLOCK:
        return bordered(M)
    p = M.diagonal().argmin()
    row, offsets = M[p].copy(), M[p] - M[p, p]
    rounding = (len(M) + 8) * ROUNDOFF * (abs(M.diagonal()) + 2 * abs(row))
    M -= row
    M -= offsets[:, None]
    M[p], M[:, p] = 0, 0
    M.flat[::stride] += rounding
    M[p, p] = M.diagonal().mean() or 1
    inverse = cholesky_solver(M)

    def solve(r: Array, total: float) -> tuple[Array, float]:
        x = inverse(r - r[p] - total * offsets)
        x[p] = total - x.sum()
        return x, r[p] - row @ x

    return solve


def bordered(M: Array) -> Callable:
    """Solve the same equations as one system, which is quicker if they are few."""
    m = len(M)
    whole, right = np.ones((m + 1, m + 1)), np.empty(m + 1)
    whole[:m, :m], whole[m, m] = M, 0
    whole.ravel()[:: m + 2] *= 1 + 8 * ROUNDOFF

    def solve(r: Array, total: float) -> tuple[Array, float]:
        right[:m], right[m] = r, total
        x = np.linalg.solve(whole, right)
        return x[:m].astype(float, copy=False), x[m]

    return solve


def iterative(K: Array, rows: np.ndarray, factor: Factor) -> Callable:
    """Return the like of `balanced` for some `rows`, by conjugate gradients.

    It gets four digits right, or returns None.
    """
    M = Tiled(lambda *block: look_up(K, *block).astype(np.float32), rows)
    nearly = factor.preconditioner(rows)

    def solve(r: Array, total: float) -> tuple[Array, float] | None:
        goal = max(3e-5 * np.ptp(r), FLOOR / 10)
        return conjugate_gradients(M.__matmul__, r, total, goal, 90, nearly)

    return solve


def by_interior_point(dual: Dual, accuracy: float = 1e-16) -> Array:
    """Guess alpha by Mehrotra's method, at one m by m factorisation a step."""
    alpha = np.minimum(dual.C / 2, 100 * max(1 / dual.scale, abs(dual.net)))
    u = np.array([alpha, dual.C - alpha])
    level = (1 + abs(dual.excess(dual.point(alpha))).mean()) * alpha.mean()
    best = np.inf, alpha, np.zeros(len(alpha))
    for _, u, v in interior_point.follow(dual.equations, np.zeros(1), u, level / u):  # noqa: B020
        gap = np.vdot(u, v) / u[0].sum()
        size, stalled = min(1, u[0].max() * dual.scale), gap > best[0] / 3
        if gap < best[0]:
            best = gap, u[0], v[0] - v[1]
        # Where w is nearly 0, the rows show their kinds only at a very small gap.
        if not gap > max(accuracy, 1e-10 * stalled) * size:
            break
        dual.tick()
    spread = float(np.ptp(dual.K @ (dual.y * best[1])))
    return snapped(best[1], best[2] / (min(1, spread) + 1e-9), dual.C)
