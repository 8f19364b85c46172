"""From checked data to a certified halfspace: centre, solve roughly, polish, prove."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from halfspaces._progress import progress
from halfspaces._validation import Data, check_choice, check_positive
from halfspaces.geometry import Array
from halfspaces.svm import _precise, _smooth, _twins, _wide, _working_set
from halfspaces.svm._certificate import Certificate, certify, steady, vouches
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._linalg import nonnegative_solve
from halfspaces.svm._polish import leap, polish, snapped
from halfspaces.svm._problem import Problem, slacks
from halfspaces.svm.result import CertificationError, LinearFit, NotSeparableError

Method = Callable[[Problem], tuple[Array, Array]]
Answer = tuple[Array, Array, Certificate]


@np.errstate(all="ignore")  # an overflow or NaN cannot get past the certificate
def fit_linear(
    data: Data,
    C: float,
    intercept: bool,
    solver: str,
    program: Any,
    patient: bool = True,
) -> LinearFit:
    """Fit checked data. An infinite `C` asks for the hard margin.

    Unless `patient`, refuse rather than fall back on long decimals.
    """
    check_choice("solver", solver, ["auto", "interior-point", "cvxpy"])
    A, centre, finest = centred(data, intercept)
    (m, n), hard = data.X.shape, np.inf == C
    # Any price above the largest multiplier gives the hard margin.
    prices = np.full(m, 1e40 / finest**2) if hard else C * data.weight
    with progress("steps") as bar:
        problem = Problem(A, np.ones(m), prices, n, tick=bar.update)
        answer, shortcut = None, ""
        if solver != "cvxpy" and intercept and _wide.suits(m, n):
            shortcut = "active-set"
            answer = solve_wide(problem, data, solver, finest, hard)
        elif solver == "auto" and not hard and _smooth.suits(problem):
            shortcut, guess = "newton", _smooth.solve(problem)
            answer = guess and proved(problem, *polished(problem, *guess))
        automatic = shortcut if answer else "interior-point"
        if not answer:
            method = (
                partial(by_cvxpy, program) if solver == "cvxpy" else _working_set.solve
            )
            start, excess = rough(problem, method, finest)
            if hard and not excess.min() > -0.5:
                check_separable(problem, centre, start)
            z, alpha = polished(problem, start, excess)
            answer = proved(problem, z, alpha)
            if not answer and not patient:
                raise CertificationError("No answer could be proved right in floats.")
            answer = answer or in_decimals(problem, data, centre, start, excess, z)
    z, alpha, proof = answer
    if hard and (alpha == prices).any():
        raise CertificationError("The margin is too thin for float64. Use soft_margin.")
    return LinearFit(
        w=z[:n],
        w0=float(z[n:].sum() - z[:n] @ centre),
        alpha=data.spread(alpha),
        slack=data.spread(slacks(problem.excess(z), alpha, prices)),
        margin=float(1 / np.sqrt(z[:n] @ z[:n])),
        classes=data.classes,
        columns=data.columns,
        solver=automatic if solver == "auto" else solver,
        objective=proof.objective,
        duality_gap=proof.duality_gap,
        w_error=proof.w_error,
        _centre=centre,
        _score_at_centre=z[n:].sum(),
    )


def centred(data: Data, intercept: bool) -> tuple[Array, Array, float]:
    """Return the rows ``y * (x - centre, 1)``, the centre and the finest range."""
    m, n = data.X.shape
    A = np.empty((m, n + intercept), order="F" if m > n else "C")
    X = A[:, :n]  # filled in place, since it may be large
    X[:], A[:, n:] = data.X, 1
    low, high = X.min(axis=0), X.max(axis=0)
    centre = np.minimum(np.maximum(X.sum(axis=0) / m, low), high) * intercept
    X -= centre
    A *= data.y[:, None]
    extent = np.maximum(high - centre, centre - low).max() or 1.0
    check_positive("Rescale X. The extent of its values", float(extent))
    return A, centre, (high - low)[high - low > 1e-30 * extent].min(initial=extent)


def by_cvxpy(program: Callable, problem: Problem) -> tuple[Array, Array]:
    """Return z and alpha from `program`, in units that suit Clarabel."""
    n, y = problem.n, problem.y if problem.intercept else np.ones(len(problem.A))
    unit = problem.top**-0.5  # scaling X by it brings the prices to 1
    X = problem.A[:, :n] * (y / unit)[:, None]
    w, w0, alpha = program(X, y, problem.share, problem.intercept)
    return np.append(w / unit, w0)[: problem.A.shape[1]], alpha * problem.top


def rough(problem: Problem, method: Method, finest: float) -> tuple[Array, Array]:
    """Run a solver. Return alpha, with each row's likely bound set, and the excess.

    The solver is spared an extreme C, judged against the radius and the `finest`
    scale of the data, since the partition of the rows seldom changes out there.
    """
    A, n, C = problem.A, problem.n, problem.C
    typical = problem.top if problem.share.min() == 1 else np.median(C)
    price = min(max(typical, 1 / (len(A) * problem.radius**2)), 1e6 / finest**2)
    tame = problem if price == typical else replace(problem, C=C / typical * price)
    # Turning the axes changes neither alpha nor the excess.
    if n > len(A):  # w lies in the span of the rows, so m axes are enough
        R = np.linalg.qr(A[:, :n].T, mode="r")
        tame = replace(tame, A=np.vstack([R, A[:, n:].T]).T, n=len(R))
    elif not problem.intercept:  # the data cannot be centred: give the offset one axis
        tame = replace(tame, A=(np.linalg.qr(A[:1].T, mode="complete").Q.T @ A.T).T)
    try:
        z, alpha = method(tame)
    except NoAnswer:
        z, alpha = np.zeros(tame.A.shape[1]), np.full(len(A), np.nan)
    excess = tame.excess(z)
    if not np.isfinite(alpha @ excess):  # the polish can start from nothing
        return np.zeros(len(A)), -problem.target
    alpha = snapped(alpha, 10 * excess, tame.C)  # rows crowd within 0.1 of the margin
    scales_with_C = price > typical or (price < typical and (alpha == tame.C).any())
    return alpha / tame.C * C if scales_with_C else alpha, excess


def polished(problem: Problem, start: Array, excess: Array) -> tuple[Array, Array]:
    """Polish a rough answer on the rows near its margin."""

    def attempt(near: np.ndarray, inside: np.ndarray) -> tuple[Array, Array]:
        program = problem.pooled(near, inside)
        return polish(program, np.append(start[near], program.C[near.sum() :]))

    if len(start) <= 1_000:
        return polish(problem, start)
    unsettled = start != problem.C * (excess < 0)
    return _working_set.near_margin(problem, excess, 200, attempt, unsettled)


def proved(problem: Problem, z: Array, alpha: Array) -> Answer | None:
    """Tidy z, and return it with alpha and their certificate if that vouches for it."""
    w = z[: problem.n]
    zero = (abs(w) <= problem.noise(alpha)).all()
    zero = zero and abs(problem.A[:, : problem.n] @ w).max() < 1e-7
    z = problem.lifted(problem.settled(z, zero), alpha)
    proof = certify(problem, z, alpha)
    right = vouches(proof, problem, z, alpha) and steady(problem, z, alpha)
    return (z, alpha, proof) if right else None


def solve_wide(
    problem: Problem, data: Data, solver: str, finest: float, hard: bool
) -> Answer | None:
    """Try the short cuts for a table with about as many columns as rows, or more."""
    relieved = None if hard else _twins.relieved(problem, data.X, data.y)
    program, answer = relieved or problem, None
    if solver == "auto" and (guess := _wide.solve(program)):
        answer = proved(program, *guess) or proved(program, *polish(program, guess[1]))
    if relieved and not answer:
        start = rough(relieved, _working_set.solve, finest)[0]
        answer = proved(relieved, *(leap(relieved, start) or polish(relieved, start)))
    if relieved and answer:
        z, alpha, proof = answer
        alpha = np.minimum(alpha + relieved.paid, problem.C)
        return z, np.where(answer[1] == relieved.C, problem.C, alpha), proof
    return answer


def in_decimals(
    problem: Problem, data: Data, centre: Array, start: Array, excess: Array, z: Array
) -> Answer:
    """Polish again where floats got no further than `z`, or raise."""
    tied = start != problem.C * (excess < 0)
    tied |= abs(problem.excess(problem.settled(z, False))) < 1e-9
    z, alpha, proof = _precise.solve(problem, data, centre, start, excess, tied)
    if vouches(proof, problem, z, alpha):
        return z, alpha, proof
    raise CertificationError(
        f"No answer could be proved right in float64: the duality gap is "
        f"{proof.duality_gap:.1e} on an objective of {proof.objective:.1e}, and w may "
        f"be {proof.w_error:.1e} off, on data of radius {problem.radius:.1e}. "
        + _precise.advice(problem)
    )


def check_separable(problem: Problem, centre: Array, alpha: Array) -> None:
    """Look near `alpha` for shares, summing to 1, under which the rows of A cancel."""
    unit = problem.magnitude.max(axis=0)
    system = np.vstack([(problem.A / np.where(unit, unit, 1)).T, problem.target])
    goal = np.append(np.zeros(len(unit)), 1)
    start = alpha * (alpha > 1e-3 * alpha.max())
    shares = nonnegative_solve(system, goal, start / (start.sum() or 1), 1e-14)
    if shares is None:
        return
    if problem.intercept:
        point = centre + (shares * problem.y) @ problem.A[:, :-1]
        shown = np.array2string(point, threshold=6)
        cause = f"the point {shown} lies in the convex hulls of both classes"
    else:
        point, cause = centre, "the origin lies in the convex hull of the points y * x"
    raise NotSeparableError(
        f"The data are not separable: {cause}. Use soft_margin, which allows slack.",
        point,
    )
