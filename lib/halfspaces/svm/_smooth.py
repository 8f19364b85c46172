"""A short cut for small tables: Newton's method on a hinge with a rounded corner.

For an excess t the hinge is ``(|t| - t) / 2``, and we replace ``|t|`` by
``sqrt(t**2 + width**2)``. As Chan, Golub and Mulet do for total variation, we keep its
slope as a variable of its own, so that z can take whole steps. They are far cheaper
than Mehrotra's, but need not converge.
"""

from contextlib import suppress

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._polish import snapped
from halfspaces.svm._problem import Problem

MAX_STEPS = 25


def suits(problem: Problem) -> bool:
    """Tell whether the table is small, and C large enough to tell its scores apart."""
    m, n = len(problem.A), problem.n
    small = n <= min(m, 50) and m * (n + 1) <= 50_000
    return small and m * problem.top * problem.radius**2 >= 1


def solve(problem: Problem) -> tuple[Array, Array] | None:
    """Return what `rough` does in `_linear_fit`, or None if the short cut fails."""
    A, half, H = problem.A, problem.C / 2, np.diag(problem.penalised)
    z, excess, slope, width = np.zeros(len(H)), -problem.target, np.zeros(len(A)), 2.0
    with suppress(np.linalg.LinAlgError):
        for _ in range(MAX_STEPS):
            length = np.sqrt(excess * excess + width * width)
            aim = excess / length
            bend = (1 - slope * aim) / length
            hessian = (A.T * (half * bend)).dot(A) + H
            dz = np.linalg.solve(hessian, (half - half * aim).dot(A) - H.dot(z))
            change = A.dot(dz)
            z, excess, aim = z + dz, excess + change, aim + bend * change
            steepest = abs(aim).max()  # past 1, some alpha is out of its bounds
            if width < 1e-3 and steepest < 1.1:
                alpha, w = half - half * aim, H.dot(z)
                gap = half.dot(abs(abs(excess) - aim * excess))
                if gap < 2e-4 * w.dot(w) + 1e-13 * alpha.sum():
                    spread = min(1, abs(A.dot(w)).max() + 1e-9)  # of the scores
                    return snapped(alpha, 10 * excess / spread, problem.C), excess
            # Each slope goes at most nine tenths of the way to -1 or 1.
            rest = slope / 10
            slope = np.minimum(np.maximum(aim, rest - 0.9), rest + 0.9)
            width *= min(max(steepest - 0.8, 0.2), 0.6)
    return None
