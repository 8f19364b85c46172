"""Each solver's own answer, so that a wrong program cannot hide behind the polish."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from halfspaces import datasets, svm
from halfspaces.svm import (
    _dual,
    _kernel_fit,
    _linalg,
    _linear_fit,
    _pivots,
    _polish,
    _scores,
    _smooth,
    _wide,
    _working_set,
)
from halfspaces.svm._gram import Gram
from halfspaces.svm._libsvm import by_libsvm
from halfspaces.svm._problem import Problem
from halfspaces.svm._tiled import Tiled
from halfspaces.svm.kernels import dual_program, rbf
from halfspaces.svm.linear import primal_program
from tests.svm.test_linear import assert_near

X, y = datasets.blobs(200, 2, 2, seed=0)
C = np.resize([3.0, 1.0, 0.5], 200)
K = rbf(X, X, 0.3)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "method", [partial(_linear_fit.by_cvxpy, primal_program), _working_set.solve]
)
def test_the_primal_solvers(method, intercept):
    A = y[:, None] * np.column_stack([X + 1, np.ones(200)])[:, : 2 + intercept]
    z, alpha = method(Problem(A, np.ones(200), C, 2))
    fit = svm.soft_margin(X + 1, y, sample_weight=C, intercept=intercept)
    assert_near(z, np.append(fit.w, fit.w0)[: len(z)], 2e-3)
    assert_near(alpha, fit.alpha, 3e-2)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("price", [0.01, 1, 100])
def test_newtons_method_on_the_rounded_hinge(price, intercept):
    A = y[:, None] * np.column_stack([X + 1, np.ones(200)])[:, : 2 + intercept]
    alpha, excess = _smooth.solve(Problem(A, np.ones(200), price * C, 2))
    options = {"sample_weight": C, "intercept": intercept}
    fit = svm.soft_margin(X + 1, y, price, solver="interior-point", **options)
    assert_near(excess, y * fit.decision_function(X + 1) - 1, 2e-3)
    assert_near(alpha, fit.alpha, 3e-2)
    assert svm.soft_margin(X + 1, y, price, **options).solver == "newton"


@pytest.mark.parametrize("unit", [1, 1e-2, 1e-3, 1e-5])
def test_small_units_leave_the_polish_little_to_do(unit, monkeypatch):
    calls, on_margin = [], Problem.on_margin
    monkeypatch.setattr(
        Problem, "on_margin", lambda *given: calls.append(1) or on_margin(*given)
    )
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000, 5))
    svm.soft_margin(X * unit, X[:, 0] + rng.normal(size=1_000) > 0)
    assert 1 <= len(calls) <= 10


@pytest.mark.parametrize("steps, name", [(25, "newton"), (2, "interior-point")])
def test_a_small_fit_names_the_method_that_worked(steps, name, monkeypatch):
    best = svm.soft_margin(X, y, solver="cvxpy")
    monkeypatch.setattr(_smooth, "MAX_STEPS", steps)
    fit = svm.soft_margin(X, y)
    assert fit.solver == name
    assert_near(fit.w, best.w, 1e-9)


@pytest.mark.parametrize(
    "guess",
    [
        lambda dual: dual_program(dual.K, dual.y, dual.C),
        partial(_kernel_fit.by_cvxpy, dual_program),
        _dual.by_interior_point,
        by_libsvm,
    ],
)
def test_the_dual_solvers(guess):
    best = svm.kernel_margin(X, y, gamma=0.3, sample_weight=C).alpha
    assert_near(guess(_dual.Dual(K, y, C, np.ones(200))), best, 2e-2)


@pytest.mark.parametrize("guess", [_dual.by_interior_point, by_libsvm])
def test_a_working_set_beside_fixed_rows(guess):
    best, near = svm.kernel_margin(X, y, gamma=0.3, sample_weight=C).alpha, slice(120)
    b = (y * best)[120:]
    target = 1 - y[near] * (K[near, 120:] @ b)
    dual = _dual.Dual(K[near, near], y[near], C[near], target, b.sum())
    assert_near(guess(dual), best[near], 2e-2)


def test_the_pivots_finish_with_many_free_multipliers():
    X, y = datasets.blobs(1500, 5, 1, seed=0)
    dual = _dual.Dual(rbf(X, X, 1), y, np.full(1500, 1e3), np.ones(1500), tolerance=0.1)
    with np.errstate(all="ignore"):
        alpha = _pivots.pivot(dual, by_libsvm(dual))
    assert ((alpha > 0) & (alpha < 1e3)).sum() > _pivots.FEW_FREE
    assert_near(alpha, svm.kernel_margin(X, y, 1e3, gamma=1).alpha, 1e-5)


@pytest.mark.parametrize("wrong", [0, 40])
def test_many_free_multipliers_need_no_factorisation(wrong, monkeypatch):
    X, y = datasets.blobs(1800, 30, 1, seed=0)
    best = svm.kernel_margin(X, y, 3, gamma=1 / 30, solver="interior-point").alpha
    assert ((best > 0) & (best < 3)).sum() > _dual.MANY_FREE + wrong
    start = np.where(best < 3, 0.9 * best, best)
    start[:wrong] = 0
    monkeypatch.delattr(_dual, "balanced")
    dual = _dual.Dual(rbf(X, X, 1 / 30), y, np.full(1800, 3.0), np.ones(1800))
    z, alpha = _polish.leap(dual, start)
    assert abs(dual.excess(z)[(alpha > 0) & (alpha < 3)]).max() < 1e-11
    assert_near(alpha, best, 1e-9)


@pytest.mark.parametrize("price", [0.01, 1, 1e4])
@pytest.mark.parametrize("gamma", [1e-3, 0.3, 10])
def test_the_pivots_finish_a_poor_guess(price, gamma):
    dual = _dual.Dual(rbf(X, X, gamma), y, price * C, np.ones(200), tolerance=0.3)
    with np.errstate(all="ignore"):
        alpha = _pivots.pivot(dual, by_libsvm(dual))
    fit = svm.kernel_margin(X, y, price, gamma=gamma, sample_weight=C)
    value = alpha.sum() - (y * alpha) @ dual.K @ (y * alpha) / 2
    assert value == pytest.approx(fit.objective, rel=1e-8)
    assert abs(y @ alpha) < 1e-9 * alpha.sum()
    assert (alpha >= 0).all() and (alpha <= dual.C).all()


@pytest.mark.parametrize("n, gamma", [(1, 0.02), (2, 30), (20, 0.05), (300, 0.004)])
@pytest.mark.parametrize("coarse", [True, False])
def test_rough_scores_are_within_their_doubt(n, gamma, coarse):
    rng = np.random.default_rng(n)
    points = 1e4 + rng.standard_t(4, (900, n))
    gram = Gram(partial(rbf, gamma=gamma), points, gamma)
    scores = _scores.Scores(gram, _scores.Coarse.of(gram) if coarse else gram)
    K = np.exp(-gamma * cdist(points, points, "sqeuclidean"))
    for _ in range(6):
        b = rng.lognormal(0, 2, 900) * rng.choice([-1, 0, 1], 900)
        b[0] -= b.sum()
        scores.move(b)
        scores.sharpen(rng.random(900) < 0.05)
        error = abs(scores.values - K @ b)
        assert (error <= scores.doubt + 1e-13 * abs(b).sum()).all()
        assert scores.doubt[scores.sharp].max() < 1e-13 * abs(b).sum()
        assert np.median(scores.doubt) < 1e-3 * abs(b).sum()


@pytest.mark.parametrize("room", [0, 100, 500])
def test_kept_rows_give_the_same_scores_and_stay_within_their_room(room):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(500, 200))
    K = np.exp(-cdist(points, points, "sqeuclidean") / 200)
    gram = Gram(partial(rbf, gamma=1 / 200), points, 1 / 200)
    coarse = replace(_scores.Coarse.of(gram), room=room)
    for share in 0.1, 0.1, 0, 0.15, 0.9, 0.1:
        b, rows = rng.normal(size=500) * (rng.random(500) < share), np.arange(0, 500, 3)
        b[0] -= b.sum()
        values, doubt = coarse.estimate(b, rows)
        assert (abs(values - K[rows] @ b) <= doubt).all() and doubt.max() < 0.1
        held = [row for some, _ in coarse.bands for row in some]
        assert len(held) == len(set(held)) <= room
    assert bool(held) == bool(room)


def test_the_gradient_ascent():
    X, y = datasets.blobs(100, 150, 2, seed=0)
    alpha = _wide.ascent(_dual.Dual(X @ X.T, y, np.ones(100), np.ones(100)), 151)
    assert_near(alpha, svm.soft_margin(X, y, solver="interior-point").alpha, 0.1)


@pytest.mark.parametrize("solver", ["interior-point", "libsvm", "cvxpy"])
def test_a_kernel_fit_uses_the_solver_that_it_names(solver, monkeypatch):
    if solver != "interior-point":  # which would otherwise be the fallback
        monkeypatch.delattr(_dual.Dual, "equations")
    fit = svm.kernel_margin(X, y, gamma=0.3, solver=solver)
    assert fit.solver == solver and fit.duality_gap < 1e-10 * fit.objective


def test_a_move_takes_the_known_rows_from_their_matrix():
    asked = []

    def kernel(A, B):
        asked.append(len(A))
        return rbf(A, B, 0.3)

    gram, rng = Gram(kernel, X, 0.3), np.random.default_rng(0)
    scores, near = _scores.Scores(gram, _scores.Coarse.of(gram)), np.arange(200) % 4 < 1
    scores.move(b := rng.normal(size=200))
    scores.sharpen(near | (np.arange(200) < 100))
    asked.clear()
    scores.move(b := b + near * rng.normal(size=200), (near, K[near][:, near]))
    assert sum(asked) == 75
    assert (abs(scores.values - K @ b) <= scores.doubt + 1e-13).all()
    assert scores.doubt[scores.sharp].max() < 1e-11


@pytest.mark.parametrize("m", [1, 64, 65, 800, 901])
def test_cholesky_solves_from_the_upper_triangle_alone(m):
    points = np.random.default_rng(0).normal(size=(m, 3))
    M = rbf(points, points, 0.3) + 1e-9 * np.eye(m)
    right = M @ points[:, 0]
    x = _linalg.cholesky_solver(np.triu(M) + np.tril(np.full((m, m), 7.0), -1))(right)
    assert abs(M @ x - right).max() < 1e-9
    with pytest.raises(np.linalg.LinAlgError):
        _linalg.cholesky_solver(M - np.diag(np.arange(m) == m - 1) * 2)


def test_a_leap_gives_up_at_once_beyond_the_most_wrong_rows():
    ticks = []
    dual = _dual.Dual(K, y, C, np.ones(200), tick=lambda: ticks.append(1))
    assert _polish.leap(dual, C / 2, most=10) is None
    assert len(ticks) == 1


@pytest.mark.parametrize("share", [0.3, 0.9])
def test_tiles_multiply_the_chosen_rows(share):
    rng = np.random.default_rng(0)
    points, chosen = rng.normal(size=(1_300, 3)), rng.random(1_200) < share
    rows, b = np.arange(100, 1_300), rng.normal(size=1_200)
    tiled = Tiled(Gram(partial(rbf, gamma=0.3), points).block, rows, ridge=0.5)
    M = rbf(points[rows], points[rows], 0.3) + 0.5 * np.eye(1_200)
    assert abs(tiled @ b - M @ b).max() < 1e-11
    product = tiled.within(chosen)(b[chosen])
    assert abs(product - M[chosen][:, chosen] @ b[chosen]).max() < 1e-11
