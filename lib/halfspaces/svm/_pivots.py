"""An active-set method for a kernel dual whose free multipliers are nearly known.

Unlike `leap` it never lowers the dual, so a nearly singular Gram matrix cannot throw
it off. Unlike `polish` it corrects dozens of rows for each factorisation.
"""

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._dual import Dual
from halfspaces.svm._linalg import triangular_inverse

FEW_FREE = 400  # with more, a round is dear and `leap` is worth trying first
DEAR_FREE = 900  # with more, `leap` is worth pursuing from any guess
MAX_FREE = 3_000  # five matrices of this order fit beside the largest working set
MAX_ROUNDS = 60


def violation(
    y: Array, C: Array, alpha: Array, scores: Array
) -> tuple[Array, np.ndarray]:
    """Return how far each row is on the wrong side of its margin, for a fitting w0.

    Also mark the rows whose ``y * alpha`` would have to rise, and not fall.
    """
    g, free = y - scores, (alpha > 0) & (alpha < C)
    rises = (alpha > 0) != (y > 0)
    if free.any():
        w0 = g[free].mean()
        rises[free] = g[free] > w0
    else:
        w0 = (g[rises].max(initial=g.min()) + g[~rises].min(initial=g.max())) / 2
    return np.where(rises, g - w0, w0 - g), rises


def worst(wrong: Array, rises: np.ndarray, count: int) -> np.ndarray:
    """Mark the `count` most wrong rows that would rise, and as many that would fall."""
    marks, count = np.zeros(len(wrong), bool), min(count, len(wrong))
    for kind in rises, ~rises:
        marks[np.where(kind, -wrong, np.inf).argpartition(count - 1)[:count]] = True
    return marks


def pivot(dual: Dual, alpha: Array, tolerance: float = 0) -> Array | None:
    """Improve alpha until it is optimal, or return None if that is slow.

    A `tolerance` counts as in `Dual`. Without one, only rounding is allowed for.
    """
    y, C, alpha = dual.y, dual.C, alpha.copy()
    scores = dual.K @ (y * alpha) + y * (1 - dual.target)
    allowed = tolerance * dual.reach if tolerance else dual.doubt(dual.point(alpha))
    budget = 8 * len(y) ** 3  # about the cost of the interior-point method
    for _ in range(MAX_ROUNDS):
        free = (alpha > 0) & (alpha < C)
        wrong, rises = violation(y, C, alpha, scores)
        faults = wrong > allowed
        if not faults.any():
            return alpha
        f = int(free.sum())
        budget -= f**3 * (f > FEW_FREE)
        if f > MAX_FREE or budget < 0:
            break
        newcomers = faults & worst(wrong * ~free, rises, 15 + f // 5)
        rows = (free | newcomers).nonzero()[0]
        band, signs = dual.K[rows], y[rows]
        M = band.take(rows, axis=1)
        # Since sum(b) is fixed, we may centre M and then add a constant.
        M -= M.mean(axis=0)
        M -= M.mean(axis=1, keepdims=True) - dual.scale / len(M)
        M.flat[:: len(M) + 1] += 1e-11 * dual.scale + dual.noise
        try:
            W = triangular_inverse(np.linalg.cholesky(M).T)
        except np.linalg.LinAlgError:
            break
        b, slope = signs * alpha[rows], np.where(rises, wrong, -wrong)[rows]
        new = walk(W, slope, -dual.surplus(alpha), b, signs * C[rows])
        scores += (new - b) @ band
        alpha[rows] = abs(new)
        dual.tick()
    return None


def walk(W: Array, slope: Array, total: float, b: Array, limit: Array) -> Array:
    """Move b toward the optimum, and pin each entry that reaches 0 or its `limit`.

    ``W @ W.T`` is the inverse of the Hessian, so Newton's step is ``W @ z`` for
    ``z = slope @ W``. The step must add up to `total`, and be 0 where b is pinned.
    Each such condition removes one direction from z, and `Q` holds those directions.
    """
    b, low, high = b.copy(), np.minimum(limit, 0), np.maximum(limit, 0)
    Q, loose, sums = np.empty_like(W), np.ones(len(b)), W.sum(axis=0)
    Q[0], z = sums / (sums @ sums) ** 0.5, slope @ W
    z += (total - sums @ z) / (sums @ sums) * sums
    for k in range(1, len(b) + 1):
        step = loose * W.dot(z)
        bound = np.where(step > 0, high, low)
        speed = np.fmax(abs(step / (bound - b)), 0)  # fmax turns 0/0 into 0
        j = speed.argmax()
        if speed[j] <= 1 or k == len(b):
            break
        b += step / speed[j]
        b[j], loose[j] = bound[j], 0
        v = W[j] - Q[:k].dot(W[j]).dot(Q[:k])
        Q[k] = v = v / v.dot(v) ** 0.5
        z = (1 - 1 / speed[j]) * (z - v.dot(z) * v)
    return (b + step).clip(low, high)
