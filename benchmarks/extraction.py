"""Extraction against retraining: fitting a new model to as many random queries."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_wine, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import LinearSVC

from benchmarks.measure import Row, race, seconds
from halfspaces import active
from halfspaces.geometry import Array


def tables() -> Iterator[tuple[str, Array, Array]]:
    """Yield data sets, small and large, scaled and not."""
    X, y = load_wine(return_X_y=True)
    yield "wine", X, y == 1
    yield "wine + 1.7e9", X + 1.7e9, y == 1
    X, y = load_breast_cancer(return_X_y=True)
    yield "breast cancer, standardised", scale(X), y
    X, y = make_classification(3000, 300, random_state=0)
    yield "synthetic", X, y


def retrain(model: Any, X: Array, queries: int) -> Any:
    """Fit a copy to random queries, drawn with the data's own means and spreads."""
    points = np.random.default_rng(0).normal(X.mean(0), X.std(0), (queries, X.shape[1]))
    copy = make_pipeline(
        StandardScaler(), LogisticRegression(alpha=1e-6, max_iter=1000)
    )
    return copy.fit(points, model.predict(points))


def compare(name: str, X: Array, y: Array, rows: Array | None) -> Iterator[Row]:
    """Compare mistakes and time at equal labels, and labels with the lower bound."""
    model = make_pipeline(StandardScaler(), LinearSVC(C=0.1)).fit(X, y)
    n, eps = X.shape[1], 1e-6

    def extract() -> Any:
        return active.extract(model.predict, n, eps, X=rows)

    ours = extract()
    peer = retrain(model, X, ours.n_queries)
    wrong = [np.sum(copy.predict(X) != model.predict(X)) for copy in (ours, peer)]
    assert wrong[0] == 0
    case = f"{name}, n={n}, {'without' if rows is None else 'with'} X"
    yield Row(f"Rows wrong, {case}", *(f"{k} of {len(X):,}" for k in wrong))
    least = active.lower_bound(n + 1, eps)
    yield Row(
        f"Labels, {case}, against the lower bound at ε={eps:g}",
        f"{ours.n_queries:,}",
        f"{least:,.0f}",
        f"{ours.n_queries / least:.2f}× as many",
    )
    refit = seconds(lambda: retrain(model, X, ours.n_queries))
    yield race(f"Time, {case}", seconds(extract), refit)


def rows() -> Iterator[Row]:
    """Copy a linear pipeline on each table, without its rows and with them."""
    for name, X, y in tables():
        yield from compare(name, X, y, None)
        yield from compare(name, X, y, X)
