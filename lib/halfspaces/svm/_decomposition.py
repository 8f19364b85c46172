"""Solve a kernel dual of many rows, a working set at a time.

Each round solves for the free and the most wrong multipliers, with the others fixed.
It then updates every row's score by matrix products, to see which are still wrong.
The early rounds are rough: they skip the polish, and may work in float32. Where
working sets are slow, `_low_rank` or `_crowd` moves all the multipliers at once.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from halfspaces.geometry import ROUNDOFF, Array
from halfspaces.svm import _crowd
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._dual import FLOOR, Dual, by_interior_point
from halfspaces.svm._gram import Gram, products
from halfspaces.svm._pivots import DEAR_FREE, FEW_FREE, pivot, violation, worst
from halfspaces.svm._polish import leap, polish, tidied
from halfspaces.svm._problem import imbalance
from halfspaces.svm._rescue import Rescue
from halfspaces.svm._scores import Coarse, Scores

Guess = Callable[[Dual], Array]

FIRST_SET = 300
MAX_SET = 8_000  # two matrices of this order take 1 GB
MAX_ROUNDS = 1_000
TOLERANCE = 1e-7  # on the scores, where the certificate needs about 2e-7


def solve(gram: Gram, y: Array, C: Array, guess: Guess, whole: bool) -> tuple:
    """Return alpha, the scores without w0, and a bound on their errors."""
    m, rescue = len(y), Rescue(gram, y, C)
    small = whole or m <= 2 * FIRST_SET
    if small or (scores := sketch(gram, y, C, guess, rescue)) is None:
        dual = Dual(gram.dense(), y, C, np.ones(m), tick=gram.tick)
        alpha = optimum(dual, guess, None)
        return alpha, *products(dual.K, y * alpha)

    alpha = adopt(abs(scores.b), y, C, scores)
    if not rescue.spent:
        on_support(y, C, alpha, guess, scores)
    near, strikes, crowded = np.zeros(m, bool), 0, True
    for rounds in range(MAX_ROUNDS):
        free = (alpha > 0) & (alpha < C)
        wrong, rises = violation(y, C, alpha, scores.values)
        while scores.sharpen(free | ~(wrong < -3 * scores.doubt)):
            wrong, rises = violation(y, C, alpha, scores.values)
        allowed = TOLERANCE * min(1, np.ptp(scores.values)) + scores.doubt + 2 * FLOOR
        faults = ~(wrong <= allowed)
        strikes = 0 if faults[~near].any() else strikes + 1
        # On a plateau of scores, the factor's rounding leaves faults that cost nothing.
        level = rescue.spent and wrong.max() < 100 * TOLERANCE
        level = level and C @ wrong.clip(0) < TOLERANCE * alpha.sum()
        done = (level or not faults.any()) and abs(y @ alpha) < 1e-11 * alpha.sum()
        if done or strikes == 3 or np.isnan(wrong).any():
            break
        count = np.count_nonzero(faults & ~free)
        start = None
        if crowded and free.sum() > _crowd.MIN_FREE and rounds < 8:
            start = _crowd.improve(scores, y, C, wrong)
            crowded = start is not None
        elif rounds >= 2 and count > FIRST_SET:
            start = rescue.guess(scores.values, far=True, rounds=5)
        if start is not None:
            alpha, near = adopt(start, y, C, scores), np.zeros(m, bool)
            continue
        near = next_set(free, wrong, rises, count, 1.4 ** min(rounds, 20))
        warm = count < near.sum() / 6 or wrong.max() < 0.05
        scores.sharpen(near)
        dual = part(gram, y, C, near, scores)
        alpha[near] = optimum(dual, guess, alpha[near] if warm else None)
        scores.move(y * alpha, (near, dual.K))
        del dual  # its matrix may be half of our memory
    scores.sharpen((alpha > 0) | worst(wrong, rises, 2))  # for the slacks and w0
    return alpha, scores.values, scores.doubt


def on_support(y: Array, C: Array, alpha: Array, guess: Guess, scores: Scores) -> None:
    """Solve for all the support vectors and the rows in doubt, if they are few.

    Their one matrix serves for both the polish and the scores. `alpha` is overwritten.
    """
    wrong = violation(y, C, alpha, scores.values)[0]
    near = (alpha > 0) | ~(wrong < -3 * scores.doubt - 0.05)
    if near.sum() < min(2 * (alpha > 0).sum(), 3_000 if scores.gram.dear else 1_000):
        dual = part(scores.gram, y, C, near, scores)
        alpha[near] = optimum(dual, guess, alpha[near])
        scores.restart(y * alpha, near, dual.K)


def adopt(alpha: Array, y: Array, C: Array, scores: Scores) -> Array:
    """Score an unpolished alpha, in which no row is free by rounding alone."""
    alpha = tidied(alpha, C, np.minimum(100 * ROUNDOFF * alpha.sum(), 1e-6 * C))
    scores.move(y * alpha)
    return alpha


def sketch(
    gram: Gram, y: Array, C: Array, guess: Guess, rescue: Rescue
) -> Scores | None:
    """Score a rough alpha. Return None if the whole matrix in float64 is cheaper."""
    m = len(y)
    alpha, near = np.zeros(m), np.zeros(m, bool)
    order = queue(m).argsort()
    for rows in order[:FIRST_SET], order[y[order] < 0][:20], order[y[order] > 0][:20]:
        near[rows] = True
    first = Dual(gram.dense(near), y[near], C[near], np.ones(near.sum()))
    alpha[near], hard = roughly(replace(first, tolerance=1e-3), guess)
    # Large multipliers would magnify the rounding of float32.
    modest = min(C.max(), 30 * alpha.max()) * m**0.5 < 2e4
    rough = (modest and Coarse.of(gram)) or gram

    # With many columns a kernel value is dear, and so best computed only once.
    enough = 0.4 if rough is gram else 0.7
    if gram.dear and m <= MAX_SET and (alpha[near] > 0).mean() > enough:
        return None
    share = ((alpha > 0) & (alpha < C)).sum() / near.sum()
    # Under a nearly constant kernel, a rough answer leaves too many rows free.
    fits = m <= MAX_SET and not gram.dear and first.scale > 0.1
    whole = fits and share > 0.4 + m / 25_000
    # If nearly all rows are free, the polish needs nearly the whole matrix anyway.
    if whole and (rough is gram or (share > 0.9 and m < 4_000)):
        return None

    scores, crowded = Scores(gram, rough), True
    for rounds in range(MAX_ROUNDS):
        scores.move(y * alpha)
        free = (alpha > 0) & (alpha < C)
        wrong, rises = violation(y, C, alpha, scores.values)
        spread = min(1, np.ptp(scores.values))
        count = int(np.count_nonzero(wrong > 0.01 * spread))
        if crowded and free.sum() > _crowd.MIN_FREE and (alpha[near] > 0).mean() > 0.8:
            start, crowded = _crowd.improve(scores, y, C, wrong), False
        else:
            start = rescue.guess(scores.values, count > FIRST_SET, hard)
        if start is not None:
            scores.move(y * start)
            break
        stuck = not wrong[~near].max(initial=0) > wrong[near].max()
        if stuck or count < 5 + free.sum() / 6:
            break
        near = next_set(free, wrong, rises, count, 1.08**rounds)
        tolerance = max(3e-4, 0.01 * min(1, wrong.max() / spread))
        # Once the sets are large and still growing, one set of all rows is cheaper.
        growing = 0.27 * m < near.sum() < 3 * free.sum() and count > 1.2 * free.sum()
        if whole or (fits and growing):
            near, tolerance = np.ones(m, bool), 3e-4
        dual = replace(part(rough, y, C, near, scores), tolerance=tolerance)
        alpha[near], hard = roughly(dual, guess)
        del dual
    return scores


def part(
    gram: Gram | Coarse, y: Array, C: Array, near: np.ndarray, scores: Scores
) -> Dual:
    """Return the program of the rows `near`, with the other multipliers fixed."""
    K, b = gram.dense(near), scores.b
    target, net = np.ones(len(K)), imbalance(y[~near], abs(b[~near]))
    if b[~near].any():
        target -= y[near] * (scores.values[near] - K @ b[near])
    noise = 1e-5 if isinstance(gram, Coarse) else 0
    return Dual(K, y[near], C[near], target, net, scores.gram.tick, noise)


def roughly(dual: Dual, guess: Guess) -> tuple[Array, bool]:
    """Solve to the program's tolerance, and tell whether the guess fell short."""
    with suppress(NoAnswer):
        start = guess(dual)
        if (answer := pivot(dual, start, 3 * dual.tolerance)) is not None:
            return answer, bool((answer != start).any())
    return optimum(dual, by_interior_point, None), True


def optimum(dual: Dual, guess: Guess, start: Array | None) -> Array:
    """Polish the cheapest guess that is good enough."""

    def corrected(alpha: Array, rounds: int = 12) -> tuple | None:
        many = (f := ((alpha > 0) & (alpha < dual.C)).sum()) > FEW_FREE
        # Pivots mend a poor guess sooner than leaps do, unless they are very dear.
        most = f / 4 if f < DEAR_FREE else np.inf
        if many and (answer := leap(dual, alpha, rounds, most)):
            return answer
        if (better := pivot(dual, alpha)) is not None:
            return leap(dual, better, rounds)
        return None if many else leap(dual, alpha, rounds)

    if start is not None and (answer := corrected(start)):
        return answer[1]
    if guess is not by_interior_point:
        with suppress(NoAnswer):
            if answer := corrected(guess(dual)):
                return answer[1]
    if len(dual.y) <= FIRST_SET and (
        answer := leap(dual, by_interior_point(dual, 1e-4), 4)
    ):
        return answer[1]
    start = by_interior_point(dual)
    return (corrected(start, 5) or polish(dual, start))[1]


def next_set(
    free: np.ndarray, wrong: Array, rises: np.ndarray, count: Any, growth: float
) -> np.ndarray:
    """Choose the free rows, and those that are wrong or closest to being wrong."""
    m, f = len(free), np.count_nonzero(free)
    if f > 0.8 * MAX_SET:  # they take turns
        return worst(wrong, rises, MAX_SET // 2)
    room = max(FIRST_SET, f, m / 20, min(count / 2, 500)) * growth
    room = int(min(room, 4 * count + 100, MAX_SET - f, m - 1))
    # If the wrong rows do not all fit, a fixed random order keeps the answer close
    # to that for a growing sample. The very worst rows would pull it far away.
    # With few free rows to hold it, w swings anyway, so the sample reaches further.
    reach = max(0.01, 0.3 * np.median(np.append(wrong[wrong > 0], 0)) * (1 - f / 100))
    order = queue(m) - 2 * (wrong > -reach) if count > room else -wrong
    near = free | worst(wrong, rises, 8)  # these ensure progress
    near[np.where(free, np.inf, order).argpartition(room)[:room]] = True
    return near


@lru_cache(maxsize=1)
def queue(m: int) -> Array:
    """Give each row a place from 0 to 1, the same every time."""
    return np.random.default_rng(0).random(m)
