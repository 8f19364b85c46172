import re
import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_iris, load_wine, make_moons
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from halfspaces import datasets, svm
from halfspaces.svm import _crowd, _decomposition, _precise, _tiled

MOONS = make_moons(100, noise=0.3, random_state=0)
WINE = scale(load_wine().data), load_wine().target == 1


@pytest.mark.parametrize("data", [MOONS, WINE], ids=["moons", "wine"])
@pytest.mark.parametrize("C", [0.1, 10])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf", laplacian_kernel])
def test_it_agrees_with_libsvm(kernel, C, data):
    X, y = data
    fit = svm.kernel_margin(X, y, C, kernel, gamma=0.2)
    name = "poly" if kernel == "polynomial" else kernel
    peer = SVC(C=C, kernel=name, gamma=0.2, coef0=1, tol=1e-10).fit(X, y)
    assert_array_equal(fit.support, np.sort(peer.support_))
    # LIBSVM keeps its Gram matrix in single precision.
    assert_allclose(
        fit.decision_function(X + 0.1), peer.decision_function(X + 0.1), atol=1e-3
    )
    assert_array_equal(fit.predict(X), peer.predict(X))
    assert fit.objective == pytest.approx(fit.margin**-2 / 2 + C * fit.slack.sum())
    assert fit.objective == pytest.approx(fit.alpha.sum() - fit.margin**-2 / 2)
    assert 0 <= fit.duality_gap < 1e-9 * fit.objective


@pytest.mark.parametrize("C", [1e-6, 1, 1e4])
def test_a_polynomial_kernel_is_its_explicit_features(C):
    X, y = MOONS
    lifted = np.column_stack([X**2, 2**0.5 * X, 2**0.5 * X.prod(axis=1)])
    explicit = svm.soft_margin(lifted, y, C)
    fit = svm.kernel_margin(X, y, C, "polynomial", gamma=1, degree=2)
    assert_allclose(fit.decision_function(X), explicit.decision_function(lifted), 1e-6)
    assert fit.margin == pytest.approx(explicit.margin, rel=1e-4)


def test_more_rows_start_from_libsvm():
    X, y = make_moons(600, noise=0.3, random_state=1)
    fit, peer = svm.kernel_margin(X, y, gamma=5), SVC(gamma=5, tol=1e-10).fit(X, y)
    assert_allclose(fit.decision_function(X), peer.decision_function(X), atol=1e-3)


def test_the_default_ignores_units_and_offsets():
    X, y = MOONS
    fit, moved = svm.kernel_margin(X, y), svm.kernel_margin(X * 1e3 + 1.7e9, y)
    assert_allclose(moved.alpha, fit.alpha, atol=1e-6)


def test_the_default_polynomial_takes_columns_far_from_the_origin():
    X, y = MOONS[0] * 1e7 + 1.7e9, MOONS[1]
    gamma = 1 / (X**2).sum(axis=1).mean()
    fit = svm.kernel_margin(X, y, kernel="polynomial")
    peer = SVC(kernel="poly", gamma=gamma, coef0=1, tol=1e-10).fit(X, y)
    assert_allclose(fit.decision_function(X), peer.decision_function(X), atol=1e-3)


def test_a_huge_C_on_separable_data_is_the_hard_margin():
    fits = [svm.kernel_margin(*WINE, C) for C in (1e3, 1e10)]
    assert fits[1].objective == pytest.approx(fits[0].objective, rel=1e-9)
    assert not fits[1].slack.any() and "KernelFit(" in repr(fits[1])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"kernel": "sigmoid"}, "not 'sigmoid'"),
        ({"gamma": 0}, "gamma must be a positive"),
        ({"kernel": "polynomial", "degree": 1.5}, "degree"),
        ({"kernel": "polynomial", "coef0": -1}, "coef0"),
        ({"kernel": lambda A, B: A}, "must return shape"),
        ({"kernel": lambda A, B: A @ B.T * np.nan}, "NaN"),
        ({"kernel": lambda A, B: np.triu(A @ B.T)}, "not symmetric"),
        ({"kernel": lambda A, B: np.tanh(A @ B.T)}, "not positive semidefinite"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        svm.kernel_margin(*MOONS, **options)


def test_too_many_rows_are_refused_before_the_kernel_is_called():
    with pytest.raises(ValueError, match="limit for a nonlinear kernel is 50,000"):
        svm.kernel_margin(
            np.zeros((50_001, 1)), np.arange(50_001) % 2, kernel=pytest.fail
        )


def assert_optimal(K, y, C, fit, tolerance=1e-6):
    """Recompute primal minus dual from a Gram matrix that the library did not make."""
    y, C = np.where(y == fit.classes[1], 1, -1), np.broadcast_to(C, len(y))
    b = fit.alpha * y
    assert (fit.alpha >= 0).all() and (fit.alpha <= C).all()
    assert abs(b.sum()) < 1e-11 * fit.alpha.sum()
    scores = K[:, fit.support] @ fit.coefficients
    slack = np.maximum(0, 1 - y * (scores + fit.w0))
    primal = scores[fit.support] @ fit.coefficients / 2 + C @ slack
    assert primal == pytest.approx(fit.alpha.sum() - b @ K @ b / 2, rel=tolerance)
    assert primal == pytest.approx(fit.objective, rel=tolerance)
    assert_allclose(fit.slack, slack, atol=1e-4)


def gaussian(X, gamma):
    return np.expm1(-gamma * cdist(X, X, "sqeuclidean"))


def penguins():
    X, y = datasets.penguins(("Adelie", "Chinstrap"))
    return scale(X), y


@pytest.mark.parametrize("X, y", [penguins(), WINE], ids=["penguins", "wine"])
def test_no_fit_on_the_usual_grid_is_refused(X, y):
    for gamma in 2.0 ** np.arange(-15, 4, 3):
        K = gaussian(X, gamma)
        for C in 2.0 ** np.arange(-5, 16, 5):
            assert_optimal(K, y, C, svm.kernel_margin(X, y, C, gamma=gamma))


@pytest.mark.parametrize("nudge", [1, 1 + 2**-52, 1 - 2**-52])
def test_the_last_bit_of_the_scaling_does_not_matter(nudge):
    X, y = penguins()
    X = X * nudge
    fit = svm.kernel_margin(X, y, 2**15, gamma=2**-15)
    assert_optimal(gaussian(X, 2**-15), y, 2**15, fit, 1e-9)
    fit = svm.kernel_margin(X, y, 2**13, "polynomial", gamma=2**-5)
    assert_optimal((X @ X.T / 32 + 1) ** 3 - 1, y, 2**13, fit)


@pytest.mark.parametrize(
    "n, kind, C, gamma",
    [
        (20, "blobs", 1, 0.05),
        (20, "blobs", 2**-5, 2**-15),
        (20, "blobs", 2**15, 8),
        (5, "blobs", 100, 0.2),
        (2, "blobs", 2**15, 1),
        (2, "rare", 1, 0.5),
        (2, "rare", 2**15, 2**-3),
        (2, "grid", 2**15, 0.5),
    ],
)
def test_working_sets_reach_the_optimum(n, kind, C, gamma):
    X, y = datasets.blobs(2_100, n, distance=2, seed=0)
    if kind == "rare":  # unrelated to X, so that w is nearly 0
        y = np.random.default_rng(1).random(len(y)) < 0.1
    X = X.round() if kind == "grid" else X
    assert_optimal(gaussian(X, gamma), y, C, svm.kernel_margin(X, y, C, gamma=gamma))


def test_more_free_rows_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(_decomposition, "MAX_SET", 400)
    X, y = datasets.blobs(1_000, 20, distance=2, seed=0)
    fit = svm.kernel_margin(X, y, 10, gamma=0.2)
    assert_optimal(gaussian(X, 0.2), y, 10, fit)
    assert np.count_nonzero((fit.alpha > 0) & (fit.alpha < 10)) > 900


@pytest.mark.parametrize("memory", [0, 10**8])
@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_a_crowd_of_free_rows_needs_no_large_working_set(kernel, memory, monkeypatch):
    monkeypatch.setattr(_decomposition, "MAX_SET", 1_000)
    monkeypatch.setattr(_crowd, "MIN_FREE", 250)
    monkeypatch.setattr(_tiled, "MAX_BYTES", memory)
    monkeypatch.delattr(_decomposition, "optimum")
    X, y = datasets.blobs(1_100, 20, distance=2, seed=0)
    K = gaussian(X, 0.2) + 1
    fit = svm.kernel_margin(X if kernel == "rbf" else K, y, 1.5, kernel, gamma=0.2)
    assert_optimal(K, y, 1.5, fit)
    assert (fit.alpha == 0).any() and (fit.alpha == 1.5).any()


@pytest.mark.parametrize(
    "n, C, gamma",
    [
        (5, 2**-5, 2**-15),
        (5, 1, 2**-15),
        (5, 32, 2**-15),
        (4, 128, 2**-9),
        (2, 1, 0.25),
        (2, 2**11, 2**-3),
        (1, 8, 8),
        (1, 2**14, 2**-3),
    ],
)
def test_a_plateau_of_scores_needs_no_large_working_set(n, C, gamma, monkeypatch):
    sizes, optimum = [], _decomposition.optimum
    monkeypatch.setattr(
        _decomposition,
        "optimum",
        lambda dual, *rest: sizes.append(len(dual.y)) or optimum(dual, *rest),
    )
    X = np.random.default_rng(0).normal(size=(1_500, n))
    y = np.where(np.arange(1_500) % 10, -1, 1)
    fit = svm.kernel_margin(X, y, C, gamma=gamma)
    assert_optimal(gaussian(X, gamma), y, C, fit)
    assert max(sizes, default=0) < 600


@pytest.mark.parametrize("wild", [9999, None])
def test_a_polynomial_needs_no_decimals_where_the_dual_will_do(wild, monkeypatch):
    monkeypatch.delattr(_precise, "solve")
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2)) @ rng.normal(size=(2, 3))
    X[0, 0] = wild or X[0, 0]
    fit = svm.kernel_margin(X, np.arange(400) % 50 == 1, 10, "poly", "scale", 3, 0.0)
    assert fit.duality_gap <= 1e-6 * fit.objective


@pytest.mark.parametrize("seed", [123, 373, 437, 710, 823])
def test_the_coefficients_of_a_polynomial_give_its_scores_on_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, rng.integers(1, 4)))
    y = X[:, 0] + rng.normal(size=300) > 1.5
    rows = rng.integers(300, size=900)
    C, degree = 10.0 ** rng.integers(-1, 4), rng.integers(2, 8)
    fit = svm.kernel_margin(X[rows], y[rows], C, "poly", degree=degree)
    scores = fit.kernel(X, fit.vectors) @ fit.coefficients + fit.w0
    assert_allclose(scores, fit.decision_function(X), atol=1e-4)


def test_thirty_thousand_rows_need_little_memory():
    X, y = datasets.blobs(30_000, 5, distance=5, seed=0)
    tracemalloc.start()
    fit = svm.kernel_margin(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    signed = y * fit.decision_function(X)
    assert (
        signed[fit.alpha < 1].min() > 1 - 1e-6 and signed[fit.support].max() < 1 + 1e-6
    )
    assert peak < 2e8


def test_clusters_far_apart_keep_their_digits():
    X, y = MOONS
    X = X + 1e7 * (np.arange(100) % 2)[:, None]
    assert_optimal(gaussian(X, 2), y, 10, svm.kernel_margin(X, y, 10, gamma=2), 1e-9)


@pytest.mark.parametrize("m", [100, 1_000])
@pytest.mark.parametrize("given", ["matrix", "function"])
def test_a_kernel_computed_in_float32(given, m):
    X, y = make_moons(m, noise=0.3, random_state=0)

    def kernel(A, B):
        return rbf_kernel(A.astype("f4"), B.astype("f4"))

    assert np.linalg.eigvalsh(kernel(X, X).astype(float))[0] < -1e-7
    table, name = (kernel(X, X), "precomputed") if given == "matrix" else (X, kernel)
    fit, exact = (
        svm.kernel_margin(table, y, 1, name),
        svm.kernel_margin(X, y, gamma=0.5),
    )
    assert fit.objective == pytest.approx(exact.objective, rel=1e-5)
    assert_allclose(fit.decision_function(table), exact.decision_function(X), atol=1e-3)


def test_a_precomputed_kernel_on_strings():
    words = "singing ringing bringing sailing ranged banged sailed hanged"
    words = words.split()
    pairs = [{w[k : k + 2] for k in range(len(w) - 1)} for w in [*words, "failing"]]
    K = np.array([[len(a & b) for b in pairs[:-1]] for a in pairs])
    y = np.array([word[-2:] for word in words])
    fit = svm.kernel_margin(K[:-1], y, kernel="precomputed")
    assert_optimal(K[:-1], y, 1, fit)
    assert fit.predict(K[-1:]).tolist() == ["ng"]


@pytest.mark.parametrize("solver", ["auto", "libsvm"])
@pytest.mark.parametrize("degree", [7, 8])
@pytest.mark.parametrize("first", [0, 50])
def test_polynomials_on_which_libsvm_hangs(first, degree, solver):
    X, y = (part[first : first + 100] for part in load_iris(return_X_y=True))
    fit = svm.kernel_margin(X, y, 0.67, "poly", 4178.0, degree, 0.0, solver=solver)
    assert fit.duality_gap <= 1e-6 * fit.objective
    assert_array_equal(fit.predict(X), y)


def test_many_rows_of_a_polynomial_use_its_features():
    X, y = make_moons(1_000, noise=0.3, random_state=0)
    fit = svm.kernel_margin(X, y, kernel="poly", gamma=0.7, coef0=2)
    assert_optimal((0.7 * X @ X.T + 2) ** 3, y, 1, fit)
    expansion = fit.kernel(X, fit.vectors) @ fit.coefficients + fit.w0
    assert_allclose(fit.decision_function(X), expansion, atol=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_points_as_a_reader_places_them(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-4, 4, (rng.choice([2, 5, 30]), 2)).round(seed % 3)
    y = np.append([1, -1], rng.choice([1, -1], len(X) - 2))
    X[1] = X[seed % 2]
    X[:, : seed % 5 // 2] = 1.5  # on one line, or all at one place
    C, gamma, degree = 10 ** rng.uniform(-3, 6), 10 ** rng.uniform(-2, 2), seed % 4 + 2
    assert_optimal(gaussian(X, gamma), y, C, svm.kernel_margin(X, y, C, gamma=gamma))
    fit = svm.kernel_margin(X, y, C, "poly", gamma, degree)
    slack = np.maximum(0, 1 - y * fit.decision_function(X)).sum()
    assert fit.objective == pytest.approx(fit.margin**-2 / 2 + C * slack, rel=1e-5)


def test_an_infinite_C():
    fit = svm.kernel_margin(*WINE, np.inf)
    assert fit.objective == pytest.approx(svm.kernel_margin(*WINE, 1e3).objective)
    with pytest.raises(svm.NotSeparableError) as caught:
        svm.kernel_margin([[0], [1], [1]], [0, 0, 1], np.inf)
    assert caught.value.point == [1]
    with pytest.raises(svm.NotSeparableError, match="degree 2"):
        svm.kernel_margin(*MOONS, np.inf, "poly", degree=2)


@pytest.mark.parametrize("C", [1e14, 1e30, np.inf])
@pytest.mark.parametrize("size", [1, 1e12])
def test_the_advice_of_a_refusal_works(size, C):
    X, y = MOONS
    K = size * (X @ X.T + 1) ** 2
    with pytest.raises(svm.CertificationError) as caught:
        svm.kernel_margin(K, y, C, "precomputed")
    advised = float(re.search(r"Use C=(\S+)", str(caught.value))[1])
    assert_optimal(K, y, advised, svm.kernel_margin(K, y, advised, "precomputed"))


def rounded_kernels():
    X, y = load_breast_cancer(return_X_y=True)
    yield (Z := X.astype("f4")) @ Z.T, y, 1
    X, y = datasets.blobs(700, 2, 2, seed=0)
    yield (Z := X.astype("f4")) @ Z.T, y, np.inf
    yield rbf_kernel(Z), y, 1e7
    yield (X @ X.T).round(9), y, np.inf


@pytest.mark.parametrize("K, y, C", list(rounded_kernels()))
@pytest.mark.parametrize("weight", [1, 300])
def test_a_rounded_kernel_cannot_hide_slack_in_its_ridge(K, y, C, weight):
    fit = partial(svm.kernel_margin, K, y, kernel="precomputed", sample_weight=weight)
    with pytest.raises(svm.CertificationError, match="rounded too coarsely") as caught:
        fit(C)
    advised = fit(float(re.search(r"Use C=(\S+)", str(caught.value))[1]))
    signed = np.where(y > 0, 1, -1) * advised.decision_function(K)
    assert_allclose(advised.slack, np.maximum(0, 1 - signed), atol=0.0101)


def test_a_float32_kernel_can_have_a_hard_margin():
    X, y = datasets.blobs(700, 2, 10, seed=0)
    K = rbf_kernel(X.astype("f4"))
    fit = svm.kernel_margin(K, y, np.inf, "precomputed")
    assert (y * fit.decision_function(K)).min() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("size", [1e-45, 1e-22, 1e22])
@pytest.mark.parametrize("m", [100, 800])
def test_the_size_of_a_kernel_only_changes_the_unit_of_C(size, m):
    X, y = datasets.blobs(m, 10, 2, seed=0)
    K = rbf_kernel(X, gamma=0.1)
    fit = svm.kernel_margin(size * K, y, 1 / size, "precomputed")
    assert_allclose(
        size * fit.alpha, svm.kernel_margin(X, y, 1, gamma=0.1).alpha, atol=1e-5
    )


@pytest.fixture
def sets(monkeypatch):
    """Record the sizes of the working sets in float32 and of those in float64."""
    rough, exact, part = [], [], _decomposition.part

    def spy(gram, y, C, near, scores):
        (exact if gram is scores.gram else rough).append(near.sum())
        return part(gram, y, C, near, scores)

    monkeypatch.setattr(_decomposition, "part", spy)
    return rough, exact


def test_a_table_of_nearly_all_free_rows_needs_no_working_set(sets):
    X, y = datasets.blobs(2_000, 50, 1, seed=0)
    assert_optimal(gaussian(X, 0.02), y, 100, svm.kernel_margin(X, y, 100, gamma=0.02))
    assert sets == ([], [])


@pytest.mark.parametrize("distance, C", [(4, 10), (3, 100)])
def test_one_rough_set_of_all_rows_is_polished_on_the_few_near_the_margin(
    distance, C, sets
):
    rough, exact = sets
    X, y = datasets.blobs(2_000, 50, distance, seed=0)
    assert_optimal(gaussian(X, 0.02), y, C, svm.kernel_margin(X, y, C, gamma=0.02))
    assert rough == [2_000] and max(exact) < 2_000


@pytest.mark.parametrize("distance, C", [(8, 10), (5, 1), (4, 0.1)])
def test_the_first_exact_set_holds_all_of_a_few_support_vectors(distance, C, sets):
    factors, y = datasets.blobs(1_500, 10, distance, seed=0)
    rng = np.random.default_rng(0)
    X = scale(factors @ rng.normal(size=(10, 300)) + rng.normal(size=(1_500, 300)))
    fit = svm.kernel_margin(X, y, C, gamma=1 / 300)
    assert_optimal(gaussian(X, 1 / 300), y, C, fit)
    first, *others = sets[1]
    assert len(fit.support) <= first < 2 * len(fit.support) and len(others) <= 1


@pytest.mark.parametrize("spread", [0, 1e4])
def test_a_wide_table_with_itself_keeps_its_digits(spread):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 250)) + 1e6 + spread * (np.arange(60)[:, None] % 2)
    assert_allclose(svm.kernels.rbf(X, X, 0.004), gaussian(X, 0.004) + 1, atol=1e-13)


@pytest.mark.parametrize("writeable", [True, False])
def test_a_kernel_may_write_to_its_arguments(writeable):
    def cosine(A, B):
        A /= np.linalg.norm(A, axis=1, keepdims=True)
        B /= np.linalg.norm(B, axis=1, keepdims=True)
        return A @ B.T

    X, y = WINE[0].copy(), WINE[1]
    X.flags.writeable = writeable
    fit = svm.kernel_margin(X, y, kernel=cosine)
    assert_optimal(cosine(X.copy(), X.copy()), y, 1, fit)
    assert (fit.predict(X) == y).mean() > 0.95
    assert_array_equal(X, WINE[0])
    assert_array_equal(fit.vectors, X[fit.support])
