"""Linear solvers on NumPy alone, since SciPy does not run in a web page."""

from collections.abc import Callable

import numpy as np

from halfspaces.geometry import Array

Solver = Callable[[np.ndarray], np.ndarray]

BLOCK = 64


def triangular_inverse(R: np.ndarray) -> np.ndarray:
    """Invert an upper triangular matrix, by halves."""
    if len(R) <= 32:
        return np.linalg.inv(R)
    k, W = len(R) // 2, np.zeros(R.shape)
    W[:k, :k], W[k:, k:] = triangular_inverse(R[:k, :k]), triangular_inverse(R[k:, k:])
    W[:k, k:] = -W[:k, :k] @ R[:k, k:] @ W[k:, k:]
    return W


def cholesky(M: Array) -> Array:
    """Return a matrix whose upper triangle R has ``R.T @ R = M``, or raise.

    Only the upper triangle of `M` is read. NumPy would make two copies, so a large one
    is overwritten instead.
    """
    if len(M) <= 800:
        return np.linalg.cholesky(M.T).T
    for k in range(0, len(M), BLOCK):
        cut, after = slice(k, k + BLOCK), slice(k + BLOCK, None)
        M[cut, k:] -= M[:k, cut].T @ M[:k, k:]
        M[cut, cut] = R = cholesky(M[cut, cut])
        inverse = np.linalg.inv(R).T
        rows = inverse @ M[cut, after]
        M[cut, after] = rows + inverse @ (M[cut, after] - R.T @ rows)  # refined once
    return M


def cholesky_solver(M: Array) -> Solver:
    """Return a function that solves ``M @ x = b``. It may overwrite `M`."""
    R = cholesky(M)
    if len(R) <= BLOCK:
        inverse = np.linalg.inv(R)
        return lambda b: inverse @ (b @ inverse)
    cuts = [slice(k, k + 32) for k in range(0, len(R), 32)]
    blocks = [(cut, R[cut, cut.stop :], np.linalg.inv(R[cut, cut])) for cut in cuts]

    def solve(b: Array) -> Array:
        x = b.copy()
        for cut, beside, inverse in blocks:
            x[cut] = x[cut].dot(inverse)
            x[cut.stop :] -= x[cut] @ beside
        for cut, beside, inverse in reversed(blocks):
            x[cut] = inverse.dot(x[cut] - beside @ x[cut.stop :])
        return x

    return solve


def conjugate_gradients(
    times: Solver,
    r: Array,
    total: float,
    tolerance: float,
    steps: int,
    nearly: Solver = np.array,
) -> tuple[Array, float] | None:
    """Solve ``times(x) + w0 = r`` and ``sum(x) = total``, if some `steps` are enough.

    `nearly` is a rough inverse of `times`. Every direction adds up to 0, and a mean
    of the residual is left for w0.
    """
    shares = nearly(np.ones(len(r)))
    shares /= shares.sum()
    x = total * shares
    r = r - times(x)
    direction, sizes = np.zeros(len(r)), [np.inf]
    for k in range(steps):
        residual = r - shares @ r
        if (largest := abs(residual).max()) <= tolerance:
            return x, float(shares @ r)
        if not k:
            first = largest
        elif not largest < 10 * first * (tolerance / first) ** (k / steps):
            break  # it is too slow to get there
        sizes.append(float(residual @ (aim := nearly(residual))))
        direction = aim + sizes[-1] / sizes[-2] * direction
        direction -= direction.sum() * shares
        image = times(direction)
        length = sizes[-1] / (direction @ image)
        x, r = x + length * direction, r - length * image
    return None


def general_solver(M: np.ndarray) -> Solver:
    """Return a function that solves ``M @ x = b``, for floats or for Decimals."""

    def in_floats(b: Array) -> Array:
        try:
            return np.linalg.solve(M, b)
        except np.linalg.LinAlgError:  # the caller stops, and tries again in Decimals
            return b * np.nan

    def in_decimals(b: np.ndarray) -> np.ndarray:
        for k in range(len(M)):
            b[k] -= M[k, :k] @ b[:k]
        for k in reversed(range(len(M))):
            b[k] = (b[k] - M[k, k + 1 :] @ b[k + 1 :]) / M[k, k]
        return b

    if M.dtype != object:
        return in_floats
    for k in range(len(M)):  # no pivoting: all but the last row is positive definite
        M[k + 1 :, k] /= M[k, k]
        M[k + 1 :, k + 1 :] -= np.outer(M[k + 1 :, k], M[k, k + 1 :])
    return in_decimals


def nonnegative_solve(M: Array, b: Array, x: Array, tolerance: float) -> Array | None:
    """Find x >= 0 with ``M @ x = b``, by Lawson and Hanson's method from a guess."""
    x, free, least = x.copy(), x > 0, np.inf
    while True:
        step = np.linalg.lstsq(M[:, free], b - M @ x)[0]
        start = x[free]
        if (out := start + step < 0).any():
            reach = np.where(out, start, np.inf) / abs(step)
            x[free] = np.maximum(start + reach.min() * step, 0)
            first = np.flatnonzero(free)[reach.argmin()]
            x[first], free[first] = 0, False
            continue
        x[free] += step
        residual = b - M @ x
        if abs(residual).max() <= tolerance:
            return x
        if not (size := float(residual @ residual)) < least:
            return None
        least = size
        free[np.where(free, -np.inf, residual @ M).argmax()] = True
