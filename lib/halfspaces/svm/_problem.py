"""The soft-margin program, in the form that the solvers and the certificate share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from halfspaces.geometry import ROUNDOFF, Array
from halfspaces.svm._linalg import general_solver


@dataclass(frozen=True)
class Problem:
    """Minimise ``|w|**2 / 2 + C @ max(0, target - A @ z)`` over z = (w, w0).

    Row i of `A` is ``y[i] * (x[i], 1)``, and its target is 1. A row with target k
    is the sum of k examples. With no intercept, `A` has only n columns and z is w.
    The numbers are floats, or Decimals where float64 is too coarse; either way one
    operation has a relative error of at most `roundoff`. Solvers call `tick` at
    each step, for the progress bar. `paid` is explained in `_twins`.
    """

    A: np.ndarray
    target: np.ndarray
    C: np.ndarray
    n: int
    roundoff: Any = ROUNDOFF
    tick: Callable[[], object] = lambda: None
    paid: Any = 0

    @property
    def intercept(self) -> bool:
        """Whether z ends in w0."""
        return self.A.shape[1] > self.n

    @property
    def y(self) -> np.ndarray:
        """The labels, if there is an intercept."""
        return self.A[:, -1]

    @cached_property
    def penalised(self) -> np.ndarray:
        """The diagonal of the Hessian: 1 for each weight and 0 for the intercept."""
        return np.where(np.arange(self.A.shape[1]) < self.n, 1, 0).astype(self.A.dtype)

    @cached_property
    def magnitude(self) -> np.ndarray:
        """The absolute values of `A`."""
        return abs(self.A)

    @cached_property
    def radius(self) -> Any:
        """The length of the longest example, or 1 if all are zero."""
        X = self.A[:, : self.n]
        squares = np.einsum("ij,ij->i", X, X) / self.target**2
        return np.sqrt(squares.max() or self.target[0])

    @cached_property
    def top(self) -> Any:
        """The highest price."""
        return self.C.max()

    @cached_property
    def share(self) -> np.ndarray:
        """Each price over the highest. With equal prices, sums of these are exact."""
        return self.C / self.top

    def point(self, alpha: np.ndarray) -> np.ndarray:
        """Return the z that the multipliers give, with w0 = 0."""
        return self.penalised * (alpha @ self.A)

    def surplus(self, alpha: np.ndarray) -> Any:
        """Return ``y @ alpha``, which should be 0."""
        return imbalance(self.y, alpha)

    def excess(self, z: np.ndarray) -> np.ndarray:
        """Return how far each row is beyond the margin; the slack is minus this."""
        return self.A @ z - self.target

    def doubt(self, z: np.ndarray) -> np.ndarray:
        """Bound the rounding error in `excess`, that of centring the data included."""
        inexact = int(z[: self.n].any())
        return inexact * (len(z) + 3) * self.roundoff * (self.magnitude @ abs(z))

    def noise(self, alpha: Array) -> Array:
        """Return the size below which each entry of ``sum(alpha * y * x)`` is noise."""
        return (1000 + len(alpha)) * ROUNDOFF * (alpha @ self.magnitude)[: self.n]

    def on_margin(
        self, alpha: np.ndarray, free: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return z and the `free` multipliers that put their rows on the margin.

        A small damping term keeps the system regular when those rows are dependent,
        as duplicates are. If they cannot all be on the margin, it sends the
        multipliers far off in a direction that improves the dual, and the polish
        stops at the first bound.
        """
        n, H = self.n, self.penalised
        A, target, a = self.A[free], self.target[free], alpha[free]
        fixed = self.top * ((((alpha > 0) & ~free) * self.share) @ self.A)
        z, X, (f, width) = 0 * fixed, A[:, :n], A.shape
        if not f:
            return fixed, a
        damping = np.sqrt(self.roundoff) / max(alpha.max(), self.radius**-2)
        if f > width:
            damping *= 1 + f // 100  # the rounding in M grows with the rows
            M = A.T @ A + np.diag(damping * H)
        else:
            M = np.zeros((f + width - n,) * 2, A.dtype)
            M[:f, :f] = X @ X.T
            M.flat[: f * len(M) : len(M) + 1] += damping
            M[:f, f:], M[f:, :f] = A[:, n:], A[:, n:].T
        solve, size = general_solver(M), 0
        # Each round removes most of the damping and rounding error.
        for rounds in range(30):
            residual, shortfall = fixed + a @ A - H * z, target - A @ z
            if f > width:
                dz = solve(damping * residual + shortfall @ A)
                da = (shortfall - A @ dz) / damping
            else:
                right = shortfall - X @ residual[:n], -residual[n:]
                x = solve(np.concatenate(right))
                da = x[:f]
                dz = np.concatenate([residual[:n] + da @ X, x[f:]])
            z, a, before, size = z + dz, a + da, size, dz @ dz
            exact = rounds and (dz * dz <= self.roundoff / 100 * z * z).all()
            if exact or (rounds > 1 and not size < before / 2):
                break
        return z, a

    def pooled(self, near: np.ndarray, inside: np.ndarray) -> Self:
        """Keep the rows `near`, and add up the rows `inside` into a last one."""
        A, target, C = self.A[near], self.target[near], self.C[near]
        if inside.any():
            price = self.C.max(where=inside, initial=0)
            share = inside * self.C / price
            A, C = np.vstack([A, share @ self.A]), np.append(C, price)
            target = np.append(target, share @ self.target)
        return replace(self, A=np.asfortranarray(A), target=target, C=C, paid=0)

    def settled(self, z: Array, zero: Any) -> Array:
        """Set w to 0 if `zero` is true, and then choose the best w0."""
        z = np.zeros(len(z)) if zero else z.copy()
        if self.intercept:
            scores = self.y * (self.A[:, :-1] @ z[:-1])
            z[-1] = best_intercept(scores, self.y, self.C + self.paid)
        return z

    def lifted(self, z: np.ndarray, alpha: np.ndarray) -> Array:
        """Round z to floats, leaving no slack from rounding for a huge C to magnify."""
        if (alpha < self.C).all():
            rounding = self.magnitude @ abs(z) / 2**53 + 3 * self.doubt(z)
            least = ((self.A @ z - rounding) / self.target).min()
            z = z / least if 0 < least < 1 else z
        return z.astype(float)


def imbalance(y: np.ndarray, alpha: np.ndarray) -> Any:
    """Return ``y @ alpha`` without losing it to rounding."""
    terms = (y * alpha)[alpha != 0]
    return terms.sum() if terms.dtype == object else math.fsum(terms.tolist())


def slacks(excess: Array, alpha: Array, C: Array) -> Array:
    """Return the slacks at an optimum, where only a row with alpha = C has any."""
    return np.where((alpha == C) & (excess < 0), -excess, 0.0)


def best_intercept(scores: Array, y: Array, C: Array) -> float:
    """Return the middle of the interval of w0 that minimises the cost of the slack.

    As w0 rises, each positive example stops costing when it crosses its margin, and
    each negative one starts. The best w0 is where their prices balance.
    """
    crossings = y - scores
    if (C[0] == C).all():
        k = np.count_nonzero(y > 0)
        crossings.partition((k - 1, k))
        return float(crossings[k - 1] + crossings[k]) / 2
    order = crossings.argsort()
    rising = np.cumsum((C * (y < 0))[order])
    falling = np.append(np.cumsum((C * (y > 0))[order][:0:-1])[::-1], 0)
    first = np.argmax(rising >= falling * (1 - 1e-12))
    last = np.argmax(rising > falling * (1 + 1e-12))
    return float(crossings[order[first]] + crossings[order[last]]) / 2
