"""The solvers for a Gram matrix of low numerical rank, without the later polish."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from halfspaces import datasets, svm
from halfspaces.svm import _low_rank, _proximal
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._gram import Gram, rbf_less_one
from halfspaces.svm._newton import Exact, Thin
from halfspaces.svm._problem import best_intercept
from halfspaces.svm._rescue import Rescue
from tests.svm.test_kernels import gaussian
from tests.svm.test_linear import assert_near


def rescue_of(X, y, gamma, C=1.0):
    gram = Gram(partial(rbf_less_one, gamma=gamma), X, gamma)
    return Rescue(gram, np.where(y > 0, 1.0, -1.0), C * np.ones(len(y)))


def gap(X, y, gamma, C, alpha):
    """Return primal minus dual, relative to the primal, for a feasible alpha."""
    C = C * np.ones(len(y))
    assert (alpha >= 0).all() and (alpha <= C).all()
    assert abs(y @ alpha) < 1e-10 * alpha.sum()
    scores = gaussian(X, gamma) @ (y * alpha)
    slack = np.maximum(0, 1 - y * (scores + best_intercept(scores, y, C)))
    half = (y * alpha) @ scores / 2
    return 1 - (alpha.sum() - half) / (half + C @ slack)


def unrelated(m, n):
    X = np.random.default_rng(0).normal(size=(m, n))
    return X, np.where(np.arange(m) % 10, -1.0, 1.0)


@pytest.mark.parametrize("n, gamma", [(1, 1), (2, 0.3), (20, 0.05)])
def test_a_factor_knows_what_it_leaves_out(n, gamma):
    X, y = datasets.blobs(600, n, 2, seed=0)
    factor, K = rescue_of(X, y, gamma).factor, gaussian(X, gamma)
    while factor.grow():
        F = factor.features[1:]
        rest = K - K[0] - K[:, :1] - F.T @ F
        assert_allclose(factor.left, rest.diagonal(), atol=1e-11)
        assert np.linalg.eigvalsh(rest)[0] > -1e-9
    assert factor.rank == 200 if n == 20 else factor.left.mean() < 1e-8


def test_a_wild_first_row_does_not_blur_the_factor():
    X, y = datasets.blobs(600, 3, 2, seed=0)
    X[0, 0] = 300
    gram = Gram(lambda A, B: (A @ B.T / 3 + 1) ** 3, X)
    assert np.median(Rescue(gram, y, np.ones(600)).factor.left) < 100


@pytest.mark.parametrize("kind", [Thin, Exact])
def test_newton_steps_solve_their_equations_as_the_free_rows_change(kind):
    X, y = datasets.blobs(600, 2, 2, seed=0)
    rescue, rng = rescue_of(X, y, 0.3), np.random.default_rng(0)
    solve = Thin(rescue.factor) if kind is Thin else Exact(rescue.gram, 400)
    for share in 0.4, 0.3, 0.02, 0.3, 0.35:
        rescue.factor.grow()
        F = rescue.factor.features[1:]
        K = F.T @ F if kind is Thin else gaussian(X, 0.3)
        free, pushed = rng.random(600) < share, rng.random(600) < 0.1
        step, r = rng.normal(size=600) * (pushed & ~free), rng.normal(size=free.sum())
        change = solve(free, 0.01, step, r, 0.5)
        assert step.sum() == pytest.approx(0.5)
        assert np.ptp(change - K @ step) < 1e-6
        assert_allclose((change + 0.01 * step)[free], r, atol=1e-8)


def test_more_moving_rows_than_there_is_room_for():
    rescue = rescue_of(*datasets.blobs(600, 2, 2, seed=0), 0.3)
    with pytest.raises(NoAnswer):
        Exact(rescue.gram, 100).keep(np.arange(600) < 101)


@pytest.mark.parametrize("method", [_low_rank.by_stages, _low_rank.by_features])
@pytest.mark.parametrize("price", [0.01, 1, 1e3])
def test_each_method_finds_the_optimum(method, price):
    X, y = datasets.blobs(900, 2, 2, seed=0)
    weights = np.resize([3.0, 1.0, 0.5], 900)
    rescue = rescue_of(X, y, 0.3, price * weights)
    while method is _low_rank.by_features and rescue.factor.grow():
        pass
    with np.errstate(all="ignore"):
        alpha = method(rescue.gram, rescue.factor, rescue.y, rescue.C)
    best = svm.kernel_margin(
        X, y, price, "rbf", 0.3, sample_weight=weights, solver="cvxpy"
    )
    assert_near(alpha, best.alpha, 1e-4)


@pytest.mark.parametrize(
    "n, C, gamma",
    [(3, 1, 0.2), (2, 1, 0.5), (2, 256, 2**-3), (1, 32, 1), (1, 0.1, 0.1)],
)
def test_the_stages_cross_a_plateau_and_leave_few_rows_free(n, C, gamma):
    X, y = unrelated(2_000, n)
    rescue = rescue_of(X, y, gamma, C)
    alpha = _low_rank.by_stages(rescue.gram, rescue.factor, y, rescue.C)
    assert abs(gap(X, y, gamma, C, alpha)) < 1e-7
    assert ((alpha > 0) & (alpha < C)).sum() < 300


def test_a_fit_survives_stages_that_stall(monkeypatch):
    monkeypatch.setattr(_proximal, "MAX_STEPS", 0)
    X, y = unrelated(1_500, 2)
    rescue = rescue_of(X, y, 0.5)
    assert _low_rank.by_stages(rescue.gram, rescue.factor, y, rescue.C) is None
    assert abs(gap(X, y, 0.5, 1, svm.kernel_margin(X, y, gamma=0.5).alpha)) < 1e-6


def test_the_rescue_waits_until_the_rounds_are_slow():
    X, y = datasets.blobs(600, 2, 2, seed=0)
    rescue = rescue_of(X, y, 0.3)
    assert rescue.guess(y, far=True) is None
    assert gap(X, y, 0.3, 1, rescue.guess(y, far=True, hard=True)) < 1e-8


def test_the_rescue_gives_up_early_on_many_columns():
    X, y = datasets.blobs(1500, 20, 2, seed=0)
    rescue = rescue_of(X, y, 0.05)
    assert rescue.guess(X[:, 0], far=True, rounds=10) is None
    assert 0 < rescue.factor.rank <= 64


def test_a_factor_that_starts_slowly_is_grown_when_the_rounds_are_hard():
    X, y = datasets.blobs(2400, 2, 1, seed=0)
    alpha = rescue_of(X, y, 4, C=100.0).guess(y, far=True, hard=True)
    assert gap(X, y, 4, 100, alpha) < 1e-8
