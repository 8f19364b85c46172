"""Mehrotra's interior-point method, as chapter 8 derives it.

The rows of `u` are alpha and mu = C - alpha. The rows of `v` are the surplus s and
the slack xi. All stay positive, while each product ``u * v`` falls to 0.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._linalg import cholesky_solver
from halfspaces.svm._problem import Problem

Solve = Callable[[Array | float], tuple[Array, Array]]
Equations = Callable[[Array, Array, Array], Solve]
Iterate = tuple[Array, Array, Array]

MAX_STEPS = 200


def normal_equations(problem: Problem, z: Array, alpha: Array, d: Array) -> Solve:
    """Factorise ``H + A.T @ D @ A``, and return a function that gives dz and dalpha."""
    A, H = problem.A, problem.penalised
    weighted = A.T * np.sqrt(d)
    normal = weighted.dot(weighted.T)
    # Add H, and a trace more so that rounding cannot make the matrix singular.
    diagonal = normal.ravel()[:: len(z) + 1]
    diagonal += H + 1e-15 * diagonal
    inverse = np.linalg.inv(normal).dot if len(z) < 8 else cholesky_solver(normal)
    residual, shortfall = alpha.dot(A) - H * z, problem.target - A.dot(z)

    def solve(pull: Array | float) -> tuple[Array, Array]:
        q = shortfall + pull
        dz = inverse(residual + (d * q).dot(A))
        return dz, d * (q - A.dot(dz))

    return solve


def step(equations: Equations, z: Array, u: Array, v: Array) -> Iterate:
    """Take one predictor-corrector step along the central path."""
    ratio = v / u
    solve = equations(z, u[0], 1 / (ratio[0] + ratio[1]))

    def newton(change: Array, pull: Array | float) -> tuple:
        dz, dalpha = solve(pull)
        du = np.array([dalpha, -dalpha])
        dv = change - ratio * du
        rates = np.minimum(du / u, dv / v)
        return dz, du, dv, 0.995 / max(-rates.item(rates.argmin()), 0.995)

    # Predict by aiming at u * v = 0, and see how far that gets.
    dz, du, dv, length = newton(-v, 0.0)
    gap = np.vdot(u, v)
    sigma = (1 - length + length**2 * np.vdot(du, dv) / gap) ** 3

    # Correct by aiming at sigma times the mean, less the term that Newton drops.
    aim = (sigma * gap / u.size - du * dv) / u
    dz, du, dv, length = newton(aim - v, aim[0] - aim[1])
    return z + length * dz, u + length * du, v + length * dv


def follow(equations: Equations, z: Array, u: Array, v: Array) -> Iterator[Iterate]:
    """Yield the iterates from a start, for as long as float64 can compute them."""
    for _ in range(MAX_STEPS):
        yield z, u, v
        try:
            z, u, v = step(equations, z, u, v)
        except np.linalg.LinAlgError:
            return


def path(X: Array, y: Array, C: float) -> Iterator[Iterate]:
    """Yield z = (w, w0), u and v on the way to a soft margin, with labels -1 and +1."""
    A = y[:, None] * np.column_stack([X, np.ones(len(y))])
    return _path(Problem(A, np.ones(len(y)), np.full(len(y), float(C)), X.shape[1]))


def _path(problem: Problem) -> Iterator[Iterate]:
    target = problem.target
    s = np.minimum(target, 1)
    # Few rows end at C, unless they were chosen for being near the margin. In that
    # case the last row pools those that fall short, and starts close to C.
    mu = (0.8 if target[-1] == 1 else 0.5) * problem.C * s / target
    u, v = np.array([problem.C - mu, mu]), np.array([s, target])
    z = np.zeros(problem.A.shape[1])
    return follow(partial(normal_equations, problem), z, u, v)


def solve(
    problem: Problem, tolerance: float = 1e-13, share: float = 1e-4
) -> tuple[Array, Array]:
    """Return z and alpha, once the gap is small beside the objective or w @ w."""
    for z, u, v in _path(problem):
        w = z[: problem.n]
        if np.vdot(u, v) <= share * w.dot(w) + tolerance * u[0].dot(problem.target):
            break
        problem.tick()
    return z, u[0]
