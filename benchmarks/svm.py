"""Support vector machines, against cvxpy with Clarabel and against scikit-learn.

A ratio above 1 is a win. Each case gives how far the peer's objective is above our
certified optimum, relative to it. C is 1, and peers keep their default tolerances.
"""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np
from sklearn.datasets import load_breast_cancer, make_classification, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC

from benchmarks.measure import Row, duration, in_turns, race, seconds
from halfspaces import datasets, svm
from halfspaces.geometry import Array

Halfspace = tuple[Array, float]

SVC_STEPS = 20_000_000  # on unscaled data SVC can otherwise run for many minutes


def table(m: int, n: int) -> tuple[Array, Array]:
    """Draw scikit-learn's stock classification problem, with labels -1 and +1."""
    X, y = make_classification(m, n, n_redundant=0 if n < 4 else 2, random_state=7)
    return X, 2.0 * y - 1


def textbook(X: Array, y: Array, hard: bool = False) -> Halfspace:
    """Solve the program as chapters 2 and 3 write it."""
    w, w0 = cp.Variable(X.shape[1]), cp.Variable()
    slack = cp.Constant(0) if hard else cp.Variable(len(y), nonneg=True)
    objective = cp.Minimize(cp.sum_squares(w) / 2 + cp.sum(slack))
    cp.Problem(objective, [cp.multiply(y, X @ w + w0) >= 1 - slack]).solve(cp.CLARABEL)
    return np.asarray(w.value), np.asarray(w0.value).item()


def scikit(model: Any, X: Array, y: Array) -> Halfspace:
    """Fit a linear scikit-learn model."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the table shows the error
        model.fit(X, y)
    return model.coef_[0], model.intercept_[0]


PEERS: dict[str, Callable[[Array, Array], Halfspace]] = {
    "cvxpy": textbook,
    "hard cvxpy": partial(textbook, hard=True),
    "SVC": partial(scikit, SVC(kernel="linear", max_iter=SVC_STEPS)),
    "LinearSVC": partial(scikit, LinearSVC(loss="hinge", random_state=0)),
}


def against(
    case: str,
    X: Array,
    y: Array,
    ours: Callable[[Array, Array], svm.LinearFit],
    targets: dict[str, str],
) -> Iterator[Row]:
    """Race `ours` against each peer named in `targets`."""
    fit = ours(X, y)
    for name, target in targets.items():
        answers: list[Halfspace] = []
        times = in_turns(partial(ours, X, y), lambda: answers.append(PEERS[name](X, y)))  # noqa: B023
        w, w0 = answers[0]
        objective = w @ w / 2 + np.maximum(0, 1 - y * (X @ w + w0)).sum()
        above = objective / fit.objective - 1
        if above < -1e-9 and name != "hard cvxpy":
            raise AssertionError(f"{name} beat the certified optimum on {case}.")
        label = f"{case}, {len(X):,}×{X.shape[1]:,}, against {name} ({above:+.0e})"
        yield race(label, *times, target)


def linear() -> Iterator[Row]:
    """Time the linear fits, through each interface."""
    everyone = dict.fromkeys(["cvxpy", "SVC", "LinearSVC"], "")
    X, y = load_breast_cancer(return_X_y=True)
    small, cancer, large = table(200, 2), (X, 2.0 * y - 1), table(10_000, 20)

    yield from against("Default", *small, svm.soft_margin, everyone | {"cvxpy": "4×"})
    targets = everyone | {"cvxpy": "8×"}
    yield from against("Breast cancer", *cancer, svm.soft_margin, targets)
    targets = everyone | {"cvxpy": "15×", "SVC": "25×"}
    yield from against("Default", *large, svm.soft_margin, targets)
    for case, distance in ("Light overlap", 4), ("Classes far apart", 6):
        apart = datasets.blobs(10_000, 20, distance=distance, seed=7)
        yield from against(case, *apart, svm.soft_margin, targets)
    level = {"SVC": "1×"}
    yield from against("Wide", *table(100, 5_000), svm.soft_margin, everyone | level)
    yield from against("Many columns", *table(3_000, 200), svm.soft_margin, everyone)
    yield from against("Square", *table(1_000, 1_000), svm.soft_margin, level)
    for m, n in (200, 2), (10_000, 20):
        apart = datasets.blobs(m, n, distance=10, seed=7)
        yield from against("Hard margin", *apart, svm.hard_margin, {"hard cvxpy": ""})
    for data in table(50, 2), small, table(500, 5), large:
        yield from against("MarginClassifier", *data, estimator, level)


def estimator(X: Array, y: Array) -> svm.LinearFit:
    """Fit through scikit-learn's interface."""
    return svm.MarginClassifier().fit(X, y).result_


def peak_memory(job: Callable[[], object]) -> int:
    """Return the most bytes that `job` holds at once, in Python and NumPy."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> Iterator[Row]:
    """Show that time and memory a row stay level."""
    for m in 10_000, 100_000, 1_000_000:
        X, y = table(m, 20)
        elapsed = seconds(partial(svm.soft_margin, X, y), patience=1)
        copies = peak_memory(partial(svm.soft_margin, X, y)) / X.nbytes
        cost = f"{duration(elapsed)}: {duration(elapsed / m)} a row, {copies:.1f} × X"
        yield Row(f"Time and peak memory, {m:,}×20", cost, target="linear")
    yield from against("Default", X, y, svm.soft_margin, {"LinearSVC": ""})


def rbf_race(
    case: str, X: Array, y: Array, target: str = "", C: float = 1.0, tol: float = 1e-3
) -> Row:
    """Race `kernel_margin` against SVC, with the RBF kernel and gamma = 1/n."""
    fits, peer = [], SVC(C=C, gamma="auto", tol=tol)
    times = in_turns(
        lambda: fits.append(svm.kernel_margin(X, y, C, gamma="auto")),
        partial(peer.fit, X, y),
    )
    some = X[:200]
    error = abs(fits[0].decision_function(some) - peer.decision_function(some)).max()
    label = (
        f"{case}, {len(X):,}×{X.shape[1]:,}, against SVC (scores within {error:.0e})"
    )
    return race(label, *times, target)


def narrow(rng: np.random.Generator, seed: int) -> tuple[Array, Array]:
    """Draw a table of a random kind and size, with at most 100 columns."""
    m, n = int(rng.integers(2_000, 6_000)), int(rng.choice([4, 10, 20, 50, 100]))
    return [
        lambda: make_classification(m, n, weights=[0.7], random_state=seed),
        lambda: make_classification(
            m, n, n_informative=n // 2, flip_y=0.05, random_state=seed
        ),
        lambda: datasets.blobs(m, n, rng.uniform(1.5, 6), seed=seed),
        lambda: make_moons(m, noise=rng.uniform(0.1, 0.3), random_state=seed),
        lambda: make_classification(
            m, n, weights=[0.9], class_sep=rng.uniform(0.4, 1.2), random_state=seed
        ),
    ][seed % 5]()


def wide(rng: np.random.Generator, seed: int) -> tuple[Array, Array]:
    """Draw 500 or more columns. Every other table is ten factors and some noise."""
    m, n = int(rng.integers(2_000, 4_000)), int(rng.integers(500, 800))
    if seed % 2:
        return make_classification(m, n, n_informative=20, random_state=seed)
    factors, y = datasets.blobs(m, 10, rng.uniform(2, 8), seed=seed)
    return factors @ rng.normal(size=(10, n)) + rng.normal(size=(m, n)), y


def assorted(draw: Callable, count: int, target: float) -> Row:
    """Race `kernel_margin` against SVC on standardised tables, at a random C."""
    ratios = []
    for seed in range(2_000, 2_000 + count):
        X, y = draw(rng := np.random.default_rng(seed), seed)
        X, C = scale(X), rng.choice([0.1, 1, 10, 100])
        ours, peer = in_turns(
            partial(svm.kernel_margin, X, y, C, gamma="auto"),
            partial(SVC(C=C, gamma="auto").fit, X, y),
        )
        ratios.append(peer / ours)
    return Row(
        f"RBF, {count} random {draw.__name__} tables, against SVC",
        f"{sum(ratio < target for ratio in ratios)} under the target",
        ratio=f"median {np.median(ratios):.2f}×, least {min(ratios):.2f}×",
        target=f"{target}×",
    )


def kernels() -> Iterator[Row]:
    """Time kernel fits, on stock tables and on kinds that suit us less."""
    for m, n, target in [
        (200, 20, ""),
        (2_000, 20, "0.6×"),
        (5_000, 20, "0.6×"),
        (20_000, 20, "2×"),
        (2_000, 500, "2×"),
        (4_000, 784, "2×"),
    ]:
        yield rbf_race("RBF", *table(m, n), target)
    yield rbf_race("RBF, C=100", *table(5_000, 20), "0.6×", C=100)
    moons = make_moons(10_000, noise=0.3, random_state=7)
    yield rbf_race("RBF, two moons", moons[0], moons[1], "0.6×")
    yield rbf_race("RBF, far apart", *datasets.blobs(2_000, 20, 6, seed=7), "0.6×")
    for n in 2, 5:
        X, y = table(4_000, n)[0], np.where(np.arange(4_000) % 10, -1.0, 1.0)
        yield rbf_race("RBF, unrelated labels", X, y, "0.6×")
        yield rbf_race("RBF, unrelated labels, SVC with tol=1e-5", X, y, tol=1e-5)

    X, y = make_classification(4_000, 5, weights=[0.9], class_sep=0.6, random_state=7)
    yield rbf_race("RBF, a rare class that overlaps", X, y, "0.6×")
    X, y = table(10_000, 20)
    yield rbf_race("RBF, 16 times the usual γ", 4 * X, y, "0.6×")
    yield assorted(narrow, 50, 0.6)
    yield assorted(wide, 20, 2)

    job, peaks = partial(svm.kernel_margin, *table(30_000, 20)), []
    elapsed = seconds(lambda: peaks.append(peak_memory(job)))
    cost = f"{duration(elapsed)}, {peaks[0] / 1e6:,.0f} MB"
    yield Row("RBF time and peak memory, 30,000×20", cost, target="2 GB")


def prediction() -> Iterator[Row]:
    """Time prediction by each kind of result."""
    X, y = table(2_000, 20)
    fit, peer = svm.kernel_margin(X, y, gamma="auto"), SVC(gamma="auto").fit(X, y)
    linear_peer = LinearSVC().fit(X, y)
    pairs: list[tuple[str, Any, Any]] = [
        ("KernelFit", fit, peer),
        ("LinearFit", svm.soft_margin(X, y), linear_peer),
        ("MarginClassifier", svm.MarginClassifier().fit(X, y), linear_peer),
    ]
    for name, model, rival in pairs:
        for k in 1, 10_000:
            new = datasets.blobs(k, 20, seed=7)[0]
            times = in_turns(partial(model.predict, new), partial(rival.predict, new))
            yield race(
                f"{name}.predict, {k:,}×20, against {type(rival).__name__}", *times
            )


def rows() -> Iterator[Row]:
    """Yield the whole table."""
    yield from linear()
    yield from growth()
    yield from kernels()
    yield from prediction()
