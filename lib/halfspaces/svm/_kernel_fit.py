"""From checked data and a kernel to a certified fit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import comb
from typing import Any

import numpy as np

from halfspaces._progress import progress
from halfspaces._validation import LARGEST, Data, check_choice
from halfspaces.geometry import ROUNDOFF, Array
from halfspaces.svm import _decomposition
from halfspaces.svm._certificate import OBJECTIVE_TOLERANCE, complementarity
from halfspaces.svm._dual import Dual, by_interior_point
from halfspaces.svm._gram import Gram, Kernel, expansion, monomials
from halfspaces.svm._libsvm import by_libsvm
from halfspaces.svm._linear_fit import fit_linear
from halfspaces.svm._polish import snapped
from halfspaces.svm._problem import best_intercept, imbalance, slacks
from halfspaces.svm._twins import repeats, twins
from halfspaces.svm.result import CertificationError, KernelFit, NotSeparableError

MAX_ROWS = 50_000
MAX_ROWS_IN_CVXPY = 2_000
MAX_SHIFT = 0.01  # of a score, by the ridge that makes up for a rounded kernel
SMALL = 250  # rows that "auto" solves with NumPy alone


def choose_solver(solver: str, m: int) -> str:
    """Resolve "auto", and refuse more rows than the solver can take."""
    check_choice("solver", solver, ["auto", "interior-point", "libsvm", "cvxpy"])
    if m > MAX_ROWS:
        raise ValueError(
            f"X has {m:,} rows, and the limit for a nonlinear kernel is {MAX_ROWS:,}. "
            "Use a sample, or soft_margin on explicit features."
        )
    if solver == "cvxpy" and m > MAX_ROWS_IN_CVXPY:
        raise ValueError(
            f"X has {m:,} rows, and the limit for a kernel in cvxpy is "
            f"{MAX_ROWS_IN_CVXPY:,}. Use solver='auto'."
        )
    return {"auto": "interior-point" if m <= SMALL else "libsvm"}.get(solver, solver)


def by_cvxpy(program: Callable, dual: Dual) -> Array:
    """Guess alpha by `program`, on a whole Gram matrix that is centred and rescaled."""
    K = dual.K - dual.K.mean(axis=0)
    K -= K.mean(axis=1)[:, None]
    alpha = program((K + K.T) / (2 * dual.scale), dual.y, dual.C * dual.scale)
    alpha /= dual.scale
    scores = dual.K @ (dual.y * alpha)
    excess = dual.y * (scores + best_intercept(scores, dual.y, dual.C)) - 1
    return snapped(alpha, excess, dual.C)


@np.errstate(all="ignore")  # an overflow or NaN cannot get past the certificate
def fit_kernel(
    data: Data, C: float, gram: Gram, kernel: Kernel | None, solver: str, program: Any
) -> KernelFit:
    """Fit through the dual. `kernel` is what the caller knows `gram.kernel` as."""
    y, hard = data.y, np.inf == C
    if hard and (pair := next(twins(data.X, y), None)):
        raise NotSeparableError(
            "The data are not separable: two equal rows have different labels. Use a "
            "finite C.",
            data.X[pair[0]] if kernel else None,
        )
    guesses = {"libsvm": by_libsvm, "cvxpy": partial(by_cvxpy, program)}
    guess: Any = guesses.get(solver, by_interior_point)
    prices = np.full(len(y), 1e100) if hard else C * data.weight
    rows, place = repeats(data.X, y)  # a repeated row is one row at a higher price
    merged = np.bincount(place, prices).astype(float)
    with progress("steps") as bar:
        points = gram.points[rows] if len(rows) < len(y) else gram.points
        gram = replace(gram, points=np.ascontiguousarray(points), tick=bar.update)
        sizes = gram.sizes
        # A multiplier above this would leave no digit of any score.
        tame = np.minimum(merged, 1e16 / (np.sort(sizes)[len(rows) // 2] or 1e-100))
        alpha, scores, doubt = _decomposition.solve(
            gram, y[rows], tame, guess, whole=solver == "cvxpy"
        )
    # An RBF kernel's points have length 1, even if it was computed less 1.
    largest = 1 if gram.gamma else sizes.max() + gram.ridge
    gap, objective, lift, w0 = certify(y[rows], merged, alpha, scores, doubt, largest)
    coarse = gram.ridge * alpha.max() > MAX_SHIFT
    if coarse or not gap <= OBJECTIVE_TOLERANCE * objective:
        raise refusal(C, np.bincount(place, data.weight), gram, coarse)
    alpha, scores = (alpha / merged)[place] * prices, scores[place]
    b, support = lift * alpha * y, alpha > 0
    if kernel:
        vectors = data.X[support]
        score = partial(expansion, gram.kernel, vectors, b[support])
    else:
        vectors, score = data.X[support, :0], partial(np.inner, data.spread(b))
    return KernelFit(
        w0=w0,
        alpha=data.spread(alpha),
        slack=data.spread(slacks(y * (lift * scores + w0) - 1, alpha, prices)),
        margin=float(1 / np.sqrt(lift * max(b @ scores, np.float64(0)))),
        classes=data.classes,
        columns=data.columns,
        solver=solver,
        objective=objective,
        duality_gap=gap,
        w_error=(2 * gap) ** 0.5,
        kernel=kernel,
        vectors=vectors,
        coefficients=b[support],
        _width=data.X.shape[1],
        _score=score,
        _offset=w0,
    )


def refusal(C: float, weight: Array, gram: Gram, coarse: bool) -> CertificationError:
    """Name the cause of a failed fit, and a C that will do."""
    largest = gram.sizes.max()
    safe = min(1e7 / (weight.sum() * largest), MAX_SHIFT / (weight.max() * gram.ridge))
    safe = 10 ** np.floor(np.log10(min(safe, C / 10, LARGEST)))
    advice = f"Use C={safe:g} or less" if safe >= 1 / LARGEST else "Rescale X"
    if coarse:
        return CertificationError(
            f"The kernel's values were rounded too coarsely for C={C:g}, so the answer "
            f"would depend on their errors. {advice}, or compute the kernel in float64 "
            "and keep all its digits."
        )
    cause = "The margin is 0 or too thin" if np.inf == C else f"C={C:g} is too large"
    return CertificationError(
        f"No answer could be proved right in float64. {cause} beside kernel values "
        f"up to {largest:.1e}. {advice}."
    )


def certify(
    y: Array, C: Array, alpha: Array, scores: Array, doubt: Array, largest: float
) -> tuple[float, float, float, float]:
    """Return the gap and objective of ``w = lift * sum(alpha * y * x)``, lift and w0.

    A lift just above 1 leaves the free rows no slack from rounding for C to magnify.
    """
    w0, length = best_intercept(scores, y, C), abs(scores @ (y * alpha))
    signed, doubt = y * (scores + w0), doubt + 8 * ROUNDOFF * (1 + abs(w0))
    least = (signed - 2 * doubt).min(where=alpha < C, initial=1)

    def proof(lift: float) -> tuple[float, float, float, float]:
        excess = lift * signed - 1
        objective = lift**2 * length / 2 + C @ np.maximum(-excess, 0)
        gap = complementarity(alpha, C, excess, lift * doubt)
        gap += (lift - 1) ** 2 * (length + alpha @ doubt) / 2
        # If y @ alpha is not quite 0, the dual is off by that times the error of w0.
        w0_error = abs(w0) + 1 + np.sqrt(2 * objective * largest)
        gap += abs(imbalance(y, alpha)) * w0_error
        feasible = ((alpha >= 0) & (alpha <= C)).all() and objective < np.inf
        return float(gap if feasible else np.nan), float(objective), lift, lift * w0

    return min(proof(1.0), proof(float(1 / max(least, 1 - 1e-4))))


def fit_polynomial(
    data: Data, C: float, kernel: partial, by_dual: Callable[[], KernelFit], auto: bool
) -> KernelFit:
    """Fit through the dual or through the explicit features, whichever works.

    Few features are the quickest way, if floats will do. They are also the last
    resort, since with long decimals they reach a far larger C.
    """
    (m, n), degree = data.X.shape, kernel.keywords["degree"]
    width = comb(n + degree, degree)
    if m * width > 2e7 or width > 5_000 or degree > 100:
        return by_dual()
    if auto and width <= min(m / 3, SMALL):
        with suppress(CertificationError):
            return by_features(data, C, kernel, patient=False)
    try:
        return by_dual()
    except CertificationError:
        with suppress(CertificationError):
            return by_features(data, C, kernel, patient=True)
        raise


def by_features(data: Data, C: float, kernel: partial, patient: bool) -> KernelFit:
    """Fit a polynomial kernel as a halfspace in its monomials."""
    features: Callable = partial(monomials, **kernel.keywords)
    table = features(data.X)
    if not 4 / LARGEST < (np.ptp(table, axis=0).max() or 1) < LARGEST:
        raise CertificationError("The features are too large or small. Rescale X.")
    try:
        explicit = data._replace(X=table, columns=None)
        fit = fit_linear(explicit, C, True, "auto", None, patient)
    except NotSeparableError:
        raise NotSeparableError(
            f"No polynomial of degree {kernel.keywords['degree']} separates the "
            "classes. Raise the degree, or use a finite C."
        ) from None
    alpha = fit.alpha if data.kept is None else fit.alpha[data.kept]
    if not patient:  # the certificate is for w, but callers are given the coefficients
        drift = abs(table @ ((alpha * data.y) @ table - fit.w)).max()
        sizes = abs(table)
        if drift > 1e-6 + 100 * ROUNDOFF * (sizes @ (alpha @ sizes)).max():
            raise CertificationError("The multipliers do not give the scores.")
    shared = "w0 alpha slack margin classes solver objective duality_gap w_error"
    return KernelFit(
        **{name: getattr(fit, name) for name in shared.split()},
        columns=data.columns,
        kernel=kernel,
        vectors=data.X[alpha > 0],
        coefficients=(alpha * data.y)[alpha > 0],
        _width=data.X.shape[1],
        _score=partial(through, features, fit.decision_function),
        _offset=0.0,
    )


def through(features: Callable, score: Callable, X: Array) -> Array:
    """Score the features of `X`, a few thousand rows at a time."""
    parts = np.array_split(X, 1 + len(X) // 4096)
    return np.concatenate([score(features(part)) for part in parts])
