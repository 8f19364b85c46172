"""Solve for all of a kernel's multipliers at once, where its numerical rank is low.

The early stages of `_proximal` have many free rows, but need only a thin factor of the
Gram matrix. The late ones need the matrix itself, but have few.
"""

from contextlib import suppress

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm import _working_set
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._factor import Factor
from halfspaces.svm._gram import Gram
from halfspaces.svm._linear_fit import polished
from halfspaces.svm._newton import Exact, Thin
from halfspaces.svm._polish import snapped
from halfspaces.svm._problem import Problem
from halfspaces.svm._proximal import Smoothed

MAX_ENTRIES = 4 * 10**7  # of the factor; twice as many of the Gram matrix are kept


def by_stages(gram: Gram, factor: Factor, y: Array, C: Array) -> Array | None:
    """Return alpha by `_proximal`, or None if that stalls while many rows are free."""
    state = Smoothed(y, C, max(1 / C.max(), factor.start / 2), gram.tick)
    thin, nudge = Thin(factor), np.zeros(len(y))
    room = min(len(y), 2 * MAX_ENTRIES // len(y))
    with suppress(np.linalg.LinAlgError, NoAnswer):
        while True:
            few = state.free.sum() < min(max(60, 1.5 * factor.rank), room / 2)
            if few and state.ridge > 2e-12 * factor.start:  # well clear of rounding
                return finish(state, Exact(gram, room), missed(gram, y - nudge, state))
            news, last = extend(factor, state.b, state.ridge), few and state.settled
            # If so many are still free, w is 0 to rounding and alpha is not unique.
            # A nudge that the certificate allows picks one with few free rows.
            if state.ridge < 1e-10 * factor.start and not nudge.any():
                size = min(3e-8, 3 * state.ridge * abs(state.b).max())
                news += (nudge := size * factor.rng.random(len(y)))
            state.stage(thin, news, last)
            if last:
                return state.alpha
    return None


def finish(state: Smoothed, solve: Exact, news: Array) -> Array:
    """Take the late stages. If any but the first stalls, return the answer before."""
    state.stage(solve, news)
    alpha, last = state.alpha, False
    with suppress(np.linalg.LinAlgError, NoAnswer):
        while not last:
            state.stage(solve, last=(last := state.settled))
            alpha = state.alpha
    return alpha


def extend(factor: Factor, b: Array, ridge: float) -> Array:
    """Grow the factor until the ridge hides its error. Return how the scores change."""
    known = len(factor.features)
    while factor.left.sum() > 0.4 * ridge * factor.rank and factor.grow():
        pass
    return (new := factor.features[known:]) @ b @ new


def missed(gram: Gram, y: Array, state: Smoothed) -> Array:
    """Return what the factor left out of the scores, for the rows near their margin."""
    distance, news = abs(state.residual), np.zeros(len(y))
    reach = 25 * state.ridge * abs(state.b).max()
    near = np.flatnonzero(distance <= distance.min() + reach)
    news[near] = gram.estimate(state.b, near)[0] - (y - state.residual)[near]
    news[near] -= np.median(news[near])  # which is w0
    return news


def by_features(gram: Gram, factor: Factor, y: Array, C: Array) -> Array | None:
    """Return the alpha of a linear fit to the factor, which is slower but surer."""
    A = factor.features[::-1].copy()
    A[:-1] -= A[:-1].mean(axis=1, keepdims=True)
    A *= y
    problem = Problem(A.T, np.ones(len(y)), C, factor.rank, tick=gram.tick)
    z, alpha = _working_set.solve(problem, tolerance=1e-16, share=1e-12)
    if not np.isfinite(z).all():
        return None
    excess = problem.excess(z) / (min(1, np.ptp(y * (z @ A))) + 1e-9)
    alpha = snapped(alpha, excess, C)
    # On a plateau of scores that guess is poor, and far cheaper to mend here.
    if ((alpha > 0) & (alpha < C)).sum() > len(A):
        return polished(problem, alpha, excess)[1]
    return alpha
