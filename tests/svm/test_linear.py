import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.preprocessing import scale

from halfspaces import datasets, svm
from halfspaces.svm import _precise, _working_set, interior_point
from halfspaces.svm._certificate import certify, vouches
from halfspaces.svm._problem import Problem
from tests.svm.rational import assert_optimal

HARD = np.inf


def pair(load, a, b):
    X, y = load(return_X_y=True)
    return X[np.isin(y, (a, b))], y[np.isin(y, (a, b))]


IRIS, OVERLAP = pair(load_iris, 0, 1), pair(load_iris, 1, 2)
WINE, CANCER = pair(load_wine, 0, 1), pair(load_breast_cancer, 0, 1)
PENGUINS = datasets.penguins()
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
OUR_SOLVERS = pytest.mark.parametrize("solver", ["auto", "interior-point"])


def train(X, y, C, solver="interior-point", **options):
    if C == HARD:
        return svm.hard_margin(X, y, solver=solver, **options)
    return svm.soft_margin(X, y, C, solver=solver, **options)


def problem_of(X, y, C):
    A = y[:, None] * np.column_stack([X, np.ones(len(y))])
    return Problem(A, np.ones(len(y)), np.full(len(y), C), X.shape[1])


def assert_near(w, expected, rtol=1e-6):
    assert np.linalg.norm(w - expected) <= rtol * np.linalg.norm(expected)


def assert_kkt(X, y, C, fit):
    excess = y * fit.decision_function(X) - 1
    rounding = 1e-11 * fit.alpha.sum()
    assert 0 <= fit.alpha.min() <= fit.alpha.max() <= C
    assert abs(fit.alpha @ y) <= rounding
    assert np.all(abs(fit.w - (fit.alpha * y) @ X) <= rounding * abs(X).max(axis=0))
    assert excess[fit.alpha > 0].max() < 1e-7
    assert excess[fit.alpha < C].min(initial=0) > -1e-7
    assert_allclose(fit.slack, np.maximum(-excess, 0), atol=1e-7)


@pytest.fixture(params=["cvxpy", "interior-point", "auto"])
def solver(request):
    return request.param


@pytest.mark.parametrize(
    "data, C, w, w0",
    [
        (([[1, 1], [2, 0], [2, 3]], [-1, -1, 1]), HARD, [0.4, 0.8], -2.2),
        (PENGUINS, HARD, [-7 / 6, 0.003], 163 / 30),
        (([[-1], [-2], [1], [3]], [-1, -1, 1, 1]), 0.01, [0.07], -0.035),
        (([[-2], [-1], [1], [2]], [0, 0, 1, 1]), HARD, [1], 0),
        (([[0, 0], [2, 0]], [0, 1]), HARD, [1, 0], -1),
        (([[0], [0], [2], [2]], [0, 0, 1, 1]), HARD, [1], -1),
        (([[-1], [0], [0], [1]], [0, 0, 1, 1]), 10, [1], 0),
        (([[5], [5], [5]], [0, 1, 1]), 1, [0], 1),
        (XOR, 1, [0, 0], 0),
    ],
)
def test_known_halfspaces(data, C, w, w0, solver):
    fit = train(*data, C, solver)
    assert_allclose([*fit.w, fit.w0], [*w, w0], rtol=1e-9, atol=1e-12)
    assert fit.solver == solver or solver == "auto"


@pytest.mark.parametrize(
    "data, scale, C, name, value",
    [
        (PENGUINS, 1, 1, "objective", 0.6805600556),
        (CANCER, 1, HARD, "margin", 4.137136843e-5),
        (CANCER, 1, 1, "objective", 48.87572571),
        (WINE, 1, 100, "objective", 3.329627424),
        (IRIS, 1e-6, HARD, "margin", 8.175558e-7),
        (IRIS, 1e6, HARD, "margin", 817555.77),
        (IRIS, 1e6, 1, "margin", 817555.77),
    ],
)
def test_known_values_on_unscaled_data(data, scale, C, name, value, solver):
    X, y = data[0] * scale, data[1]
    fit = train(X, y, C, solver)
    assert getattr(fit, name) == pytest.approx(value, rel=1e-7, abs=0)
    if C == HARD:
        assert np.min((2 * y - 1) * (X @ fit.w + fit.w0)) >= 1


def timestamps(X, per_second=1):
    times = 1.7e9 + np.random.default_rng(0).uniform(0, 3e7, len(X))
    return np.column_stack([X, times * per_second])


CHANGES = {
    "none": lambda X: X,
    "tiny": lambda X: X * 1e-6,
    "huge": lambda X: X * 1e6,
    "far": lambda X: X + 1.7e9,
    "seconds": timestamps,
    "nanoseconds": lambda X: timestamps(X, 1e9),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(
    "data", [IRIS, OVERLAP, WINE, PENGUINS], ids=["iris", "overlap", "wine", "penguins"]
)
@OUR_SOLVERS
def test_any_units_and_any_C(solver, data, change):
    X, y = CHANGES[change](data[0]), data[1]
    for C in 1e-6, 1, 1e10:
        fit = train(X, y, C, solver=solver)
        assert_optimal(X, y, C, fit)
        assert_near(train(X, y, C, "cvxpy").w, fit.w)


@pytest.mark.parametrize("C", [1e-6, 1e10])
@pytest.mark.parametrize("data", [CANCER, pair(load_digits, 3, 8)])
@OUR_SOLVERS
def test_the_solvers_agree_on_larger_tables(solver, data, C):
    X, y = data[0], np.where(data[1] == data[1].max(), 1.0, -1.0)
    fit = train(X, y, C, solver=solver)
    assert_kkt(X, y, C, fit)
    assert_near(train(X, y, C, "cvxpy").w, fit.w)


@pytest.mark.parametrize("C", [1e-6, 1, 1e10])
@pytest.mark.parametrize("shift", [0, 1e6])
def test_no_intercept(shift, C, solver):
    X, y = OVERLAP[0] + shift, OVERLAP[1]
    fit = train(X, y, C, solver, intercept=False)
    assert fit.w0 == 0
    assert_optimal(X, y, C, fit, intercept=False)


def test_a_far_shift_changes_neither_w_nor_the_scores(solver):
    X, y = (IRIS[0] + 1.7e9) - 1.7e9, IRIS[1]
    here, there = train(X, y, HARD, solver), train(X + 1.7e9, y, HARD, solver)
    assert_near(there.w, here.w, 1e-12)
    assert_allclose(
        there.decision_function(X + 1.7e9), here.decision_function(X), 1e-12
    )


def test_rounding_in_a_huge_column_does_not_move_the_scores(solver):
    X = [[-20, -2, 20, 0], [-10, 2, 20, -2], [10, 1, -10, 0], [0, 2, 20, 1]]
    fit = train(X * np.array([1e5, 0.1, 1e5, 0.1]), [0, 1, 0, 0], HARD, solver)
    assert fit.w0 == pytest.approx(-53 / 41)


@pytest.mark.parametrize("n", [1, 2, 5])
def test_classes_that_almost_touch(n, solver):
    rng = np.random.default_rng(n)
    X, y = rng.normal(size=(60, n)), np.resize([1.0, -1.0], 60)
    X[:, 0] = y * (1e-8 + abs(X[:, 0]) * (np.arange(60) > 40))
    X = X @ np.linalg.qr(rng.normal(size=(n, n))).Q
    assert train(X, y, HARD, solver).margin == pytest.approx(1e-8, rel=1e-6, abs=0)


def test_the_support_does_not_depend_on_the_scale(solver):
    X, y = IRIS
    for unit in 1e-6, 1, 1e6:
        assert_array_equal(train(X * unit, y, HARD, solver).support, [23, 41, 98])


@pytest.mark.parametrize("C", [1e-6, 1, HARD])
def test_wide_data(C, solver):
    X, y = datasets.blobs(40, 2000, seed=0)
    assert_kkt(X, y, C, train(X, y, C, solver))


def test_doubling_the_rows_doubles_C(solver):
    X, y = OVERLAP
    twice = train(np.tile(X, (2, 1)), np.tile(y, 2), 1, solver)
    assert_near(twice.w, train(X, y, 2, solver).w, 1e-9)


@pytest.mark.parametrize("C", [1e-6, 1, 1e10])
def test_a_rare_class_among_noise_gives_w_exactly_zero(C, solver):
    X = np.random.default_rng(0).normal(size=(200, 3))
    fit = train(X, np.arange(200) < 20, C, solver)
    assert not fit.w.any() and fit.w0 == -1 and fit.margin == np.inf
    assert fit.objective == pytest.approx(40 * C)


@pytest.mark.parametrize("kind", ["plain", "rare", "separable", "binary", "times"])
def test_many_rows(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 6))
    score = X.sum(axis=1) + rng.normal(size=len(X)) * (kind != "separable")
    y = np.where(score > (8 if kind == "rare" else 0), 1.0, -1.0)
    X = {"binary": (X > 0) * 1.0, "times": timestamps(X, 1e9)}.get(kind, X)
    for C in 1e-6, 1, HARD if kind == "separable" else 1e10:
        assert_kkt(X, y, C, train(X, y, C, "auto"))


@pytest.mark.parametrize("seed", [0, 1])
def test_w_is_zero_in_floats_beside_one_hot_and_huge_columns(seed, monkeypatch):
    monkeypatch.setattr(_precise, "MAX_PRODUCTS", 0)
    rng = np.random.default_rng(seed)
    one_hot, income = np.eye(8)[rng.integers(0, 8, 8000)], rng.lognormal(11, 1, 8000)
    X, y = timestamps(np.column_stack([one_hot, income])), rng.random(8000) < 0.2
    fit = svm.soft_margin(X, y)
    assert not fit.w.any() and fit.w0 == -1 and fit.objective == 2 * y.sum()


def test_a_pool_that_cannot_be_balanced_is_not_solved():
    X, y = datasets.blobs(400, 2, 1, seed=0)
    problem, sizes = problem_of(X, y, 1.0), []

    def attempt(near, inside):
        sizes.append(near.sum())
        return interior_point.solve(problem.pooled(near, inside))

    guess = y * (1 + np.arange(400) / 400)  # every negative example falls short
    z, _ = _working_set.near_margin(problem, guess, 10, attempt)
    assert min(sizes) > 100
    assert_near(z[:2], train(X, y, 1).w, 1e-2)


def test_the_working_set_stays_small(monkeypatch):
    sizes, solve = [], interior_point.solve

    def counting(problem, **options):
        sizes.append(len(problem.A))
        return solve(problem, **options)

    monkeypatch.setattr(interior_point, "solve", counting)
    assert svm.soft_margin(*datasets.blobs(100_000, 5, 2, 0)).solver == "interior-point"
    assert max(sizes) < 10_000


def test_the_polish_recovers_from_a_failed_solver(monkeypatch):
    def failed(problem):
        return np.full(problem.n + 1, np.nan), np.full(len(problem.A), np.nan)

    monkeypatch.setattr(_working_set, "solve", failed)
    assert_optimal(*OVERLAP, 1, train(*OVERLAP, 1))


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 60), st.integers(1, 8), st.integers(-4, 4))
@OUR_SOLVERS
def test_kkt_and_invariance(solver, seed, m, n, log_C):
    rng, C = np.random.default_rng(seed), 10.0**log_C
    X, y = datasets.blobs(m, n, rng.uniform(0, 5), rng)
    fit = train(X, y, C, solver=solver)
    assert_kkt(X, y, C, fit)
    Q, order = np.linalg.qr(rng.normal(size=(n, n))).Q, rng.permutation(m)
    moved = X @ Q + rng.normal(size=n) * 100
    other = train(moved[order], y[order], C, solver=solver)
    assert_near(other.w, fit.w @ Q)
    assert_allclose(other.decision_function(moved), fit.decision_function(X), atol=1e-6)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0.01, 0.5, 100]))
@OUR_SOLVERS
def test_ties_and_conflicts_on_a_grid(solver, seed, C):
    rng = np.random.default_rng(seed)
    X = rng.integers(-2, 3, (20, 2)).astype(float)
    y = np.append([1.0, -1.0], rng.choice([1, -1], 18))
    fit, other = train(X, y, C, solver=solver), train(X, y, C, "cvxpy")
    assert_kkt(X, y, C, fit)
    assert_allclose([*other.w, other.w0], [*fit.w, fit.w0], atol=1e-9)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(-6, 8), st.integers(-12, 0))
def test_the_certificate_bounds_the_errors_of_a_wrong_answer(seed, log_C, log_size):
    rng, C = np.random.default_rng(seed), 10.0**log_C
    X, y = datasets.blobs(30, 2, 2, rng)
    fit, problem = train(X, y, C), problem_of(X, y, C)
    error = rng.normal(size=3) * 10.0**log_size * np.linalg.norm(fit.w)
    z = np.append(fit.w, fit.w0) + error
    proof = certify(problem, z, fit.alpha)
    assert proof.w_error >= np.linalg.norm(error[:2])
    assert proof.score_error >= abs(X @ error[:2]).max()
    dual = fit.alpha.sum() - np.sum((fit.alpha * y @ X) ** 2) / 2
    # A wrong answer's objective can dwarf the dual, and so can its rounding error.
    expected = pytest.approx(proof.objective - dual, rel=1e-14, abs=1e-11 * dual)
    assert proof.duality_gap == expected
    assert log_size < -3 or not vouches(proof, problem, z, fit.alpha)


@pytest.mark.parametrize("size", [1e-9, 1e-6, 1e-3])
@OUR_SOLVERS
def test_zero_is_not_accepted_for_a_w_that_the_free_rows_leave_loose(solver, size):
    X = np.column_stack([np.arange(40) % 5 * 1e6, size * (np.arange(40) < 10)])
    y = np.where(np.arange(40) < 10, 1.0, -1.0)
    z, alpha = np.array([0, 0, -1.0]), np.where(y > 0, 1, 1 / 3)
    problem, fit = problem_of(X, y, 1.0), train(X, y, 1, solver=solver)
    assert fit.w[1] == pytest.approx(10 * size, rel=1e-4, abs=0)
    assert certify(problem, z, alpha).w_error >= 10 * size


@OUR_SOLVERS
def test_a_good_gap_with_a_wrong_w_is_not_enough(solver):
    X, y = datasets.blobs(30, 2, 2, seed=0)
    fit, problem = train(X, y, 1e-8, solver=solver), problem_of(X, y, 1e-8)
    z = np.append(1.1 * fit.w, fit.w0)
    proof = certify(problem, z, fit.alpha)
    assert proof.duality_gap < 1e-6 * proof.objective
    assert not vouches(proof, problem, z, fit.alpha)


@pytest.mark.parametrize("alpha", [[2, 2], [1, 0], [-1, -1]])
def test_infeasible_multipliers_prove_nothing(alpha):
    problem = problem_of(np.array([[1.0], [-1.0]]), np.array([1.0, -1.0]), 1.0)
    z, alpha = np.array([1.0, 0.0]), np.array(alpha, float)
    assert not vouches(certify(problem, z, alpha), problem, z, alpha)


def test_what_cannot_be_certified_is_refused(monkeypatch):
    thin = [[-1], [0.3], [0.3 + 1e-12], [2]], [0, 0, 1, 1]
    with pytest.raises(svm.CertificationError, match="duality gap") as caught:
        svm.hard_margin(*thin)
    advised = float(re.search(r"soft_margin with C=(\S+)\.", str(caught.value))[1])
    assert_optimal(*thin, advised, svm.soft_margin(*thin, advised))
    monkeypatch.setattr(_precise, "MAX_PRODUCTS", 10)
    with pytest.raises(svm.CertificationError, match="too many.*to one scale"):
        svm.soft_margin(timestamps(OVERLAP[0], 1e9), OVERLAP[1])
    X = timestamps(OVERLAP[0], 1e9)
    assert svm.soft_margin((X - X.mean(axis=0)) / X.std(axis=0), OVERLAP[1]).w.any()


@pytest.mark.parametrize("change", ["none", "tiny", "huge", "far"])
def test_inseparable_data_come_with_a_point_in_both_hulls(change, solver):
    X = CHANGES[change](np.array(XOR[0], float))
    with pytest.raises(svm.NotSeparableError, match="soft_margin") as caught:
        svm.hard_margin(X, XOR[1], solver=solver)
    assert_allclose(
        pickle.loads(pickle.dumps(caught.value)).point, X.mean(axis=0), 1e-12
    )


@pytest.mark.parametrize(
    "data, intercept",
    [
        (OVERLAP, True),
        (([[0], [1], [1], [2]], [0, 0, 1, 1]), True),
        (([[1], [2]], [0, 1]), False),
    ],
)
def test_other_inseparable_data(data, intercept, solver):
    with pytest.raises(svm.NotSeparableError):
        svm.hard_margin(*data, intercept=intercept, solver=solver)


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), (False, True), ("no", "yes")])
@OUR_SOLVERS
def test_any_two_labels_flat_or_as_a_column(solver, labels):
    X, y = [[2], [1], [-1], [-2]], np.repeat(labels[::-1], 2)
    for given_y in y, y[:, None], y.tolist(), pd.Series(y), pd.DataFrame({"y": y}):
        fit = train(X, given_y, HARD, solver=solver)
        assert_allclose(fit.w, [1])
        assert_array_equal(fit.predict(X), y)
    assert "support: 2 of 4 rows" in repr(fit)


@pytest.mark.parametrize(
    "dtype", [int, "uint8", bool, "Int64", "Float64", "boolean", "category", object]
)
@OUR_SOLVERS
def test_any_numeric_column(solver, dtype):
    column = pd.Series([0, 0, 1, 1]).astype(dtype)
    fit = train(
        pd.DataFrame({"a": column, "constant": 0.1}), column, HARD, solver=solver
    )
    assert_allclose([*fit.w, fit.w0], [2, 0, -1])


@OUR_SOLVERS
def test_columns_are_checked_by_name(solver):
    table = pd.DataFrame(PENGUINS[0], columns=["depth", "mass"])
    fit = train(table, PENGUINS[1], 1, solver=solver)
    assert_array_equal(fit.predict(table), fit.predict(PENGUINS[0]))
    with pytest.raises(ValueError, match="'mass', 'depth' where the fit has 'depth'"):
        fit.predict(table[["mass", "depth"]])
    with pytest.raises(ValueError, match="'weight' where the fit has 'mass'"):
        fit.predict(table.rename(columns={"mass": "weight"}))
    with pytest.raises(ValueError, match="3 features, but the fit has 2"):
        fit.predict([[1, 2, 3]])


@pytest.mark.parametrize(
    "X, y, message",
    [
        ([[0, 1], [2, np.nan]], [0, 1], "rows 1 .*columns 1"),
        (pd.DataFrame({"a": [np.inf, 1]}), [0, 1], "rows 0 .*columns 'a'"),
        (pd.DataFrame({"a": [1, pd.NA], "b": [1, 2]}), [0, 1], "rows 1 .*columns 'a'"),
        (np.ma.masked_equal([[0], [9]], 9), [0, 1], "rows 1"),
        (pd.DataFrame({"a": [0, 1], "sex": ["f", "m"]}), [0, 1], "'sex'.*not numeric"),
        (pd.DataFrame({"t": pd.to_datetime([0, 1])}), [0, 1], "'t'.*not numeric"),
        ([[1j], [2]], [0, 1], "complex"),
        (csr_array((2, 10**8)), [0, 1], "sparse.*limit of 100,000,000"),
        ([[0], [1, 2]], [0, 1], "differ in length"),
        ([0, 1], [0, 1], "reshape"),
        (np.empty((0, 2)), [], "no rows"),
        ([[0], [1e200]], [0, 1], "Rescale"),
        ([[0], [1]], [1, 1], "only one class: 1"),
        ([[0], [1], [2]], list("abc"), "3 classes: 'a', 'b', 'c'"),
        ([[0], [1]], [0, 1, 1], "2 rows but y has 3"),
        ([[0], [1]], [0, np.nan], "y is missing.*rows 1"),
        ([[0], [1]], ["a", None], "y is missing.*rows 1"),
        ([[0], [1]], ["a", np.nan], "y is missing.*rows 1"),
        ([[0], [1]], ["a", 1], "cannot be sorted"),
        ([[0], [1]], np.eye(2), "flat or one column"),
    ],
)
def test_bad_data(X, y, message):
    for fit in svm.soft_margin, svm.hard_margin:
        with pytest.raises(ValueError, match=message):
            fit(X, y)


@pytest.mark.parametrize("C", [0, -1, np.nan, np.inf, "1", None])
def test_bad_C(C):
    with pytest.raises(ValueError, match=f"C must be a positive.*not {C!r}"):
        svm.soft_margin(*XOR, C)


def test_bad_solver():
    with pytest.raises(ValueError, match="not 'smo'"):
        svm.soft_margin(*XOR, solver="smo")


def test_the_default_needs_only_numpy():
    code = """if True:
        import sys
        for name in "scipy sklearn cvxpy pandas tqdm matplotlib".split():
            sys.modules[name] = None
        from halfspaces import datasets, svm
        X, y = datasets.blobs(250, distance=1, seed=0)
        svm.soft_margin(X, y), svm.hard_margin(*datasets.blobs(100, 200, seed=0))
        svm.kernel_margin(X, y), svm.kernel_margin(X, y, kernel="poly")
        try:
            svm.hard_margin(X, y)
        except svm.NotSeparableError as error:
            print(error.point.shape)
    """
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "(2,)\n", run.stderr


@pytest.fixture
def floats_only(monkeypatch):
    monkeypatch.setattr(_precise, "MAX_PRODUCTS", 0)


@pytest.mark.parametrize("numbers", [False, True])
def test_standardised_one_hot_columns_give_w_exactly_zero(numbers, floats_only):
    rng, m = np.random.default_rng(0), 20_000
    X = np.hstack([np.eye(10)[rng.integers(0, 10, m)] for _ in range(10)])
    y = rng.random(m) < 0.02 + 0.1 * X[:, 0]
    if numbers:
        X = np.column_stack([X, rng.integers(18, 90, m), rng.lognormal(10.5, 0.8, m)])
    fit = svm.soft_margin(scale(X), y)
    assert not fit.w.any() and fit.w0 == -1 and fit.objective == 2 * y.sum()


@pytest.mark.parametrize("C", [1, 1e4])
@pytest.mark.parametrize("weight", [1, 1.3])
@pytest.mark.parametrize("shape", [(60, 2_000), (200, 20_000)])
def test_a_wide_row_entered_with_both_labels(shape, weight, C, floats_only):
    X = np.random.default_rng(0).lognormal(3, 2, shape).round()
    X[1], y = X[0], np.resize([-1.0, 1.0], len(X))
    fit = svm.soft_margin(X, y, C, sample_weight=np.where(y > 0, weight, 1))
    # Equal twins cancel, if the others score them inside the band. Else one wins.
    kept = slice(2 if weight == 1 else 1, None)
    rest = svm.hard_margin(X[kept], y[kept])
    assert abs(rest.decision_function(X[:1])) < 1 + 1e-9
    assert_near(fit.w, rest.w)
    assert fit.objective == pytest.approx(2 * C + rest.objective, rel=1e-9)
    assert fit.alpha[0] == C and abs(fit.alpha @ y) < 1e-12 * C


@OUR_SOLVERS
@pytest.mark.parametrize("seed", range(4))
def test_several_twins_in_exact_arithmetic(seed, solver, floats_only):
    X = np.random.default_rng(seed).lognormal(6, 2, (12, 40)).round()
    X[1], X[5], X[7], y = X[0], X[4], X[9], np.arange(12) % 2
    assert_optimal(X, y, 1, svm.soft_margin(X, y, solver=solver))


@pytest.mark.parametrize("shape", [(40, 400), (150, 150), (300, 150)])
@pytest.mark.parametrize("C", [1e-4, 0.02, 1e3])
def test_the_short_cut_for_wide_tables(shape, C):
    X, y = datasets.blobs(*shape, distance=3, seed=0)
    fit = svm.soft_margin(X, y, C)
    assert_kkt(X, y, C, fit)
    assert fit.solver == "active-set"


def test_sparse_and_arrow_tables():
    pyarrow = pytest.importorskip("pyarrow")
    X, y = PENGUINS
    arrow = pyarrow.table({"depth": X[:, 0], "mass": X[:, 1]})
    for table in csr_array(X), csr_array(X).tocoo(), arrow:
        fit = svm.soft_margin(table, y)
        assert_near(fit.w, [-7 / 6, 0.003])
        assert_array_equal(fit.predict(table), y)
    with pytest.raises(ValueError, match="same order"):
        fit.predict(arrow.select(["mass", "depth"]))
