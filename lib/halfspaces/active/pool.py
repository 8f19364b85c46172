"""Choose which rows of a real table to label."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from halfspaces._validation import check_choice, check_features, check_positive, some
from halfspaces.active._pool_model import (
    Ridge,
    look_ahead,
    score,
    smooth,
    squared_hinge,
)
from halfspaces.active._tables import (
    VARIANCE,
    check_labels,
    check_rows,
    read,
    rescale,
    tame,
)
from halfspaces.active.protocol.learner import check_count
from halfspaces.active.selection import consensus, nearest
from halfspaces.geometry import Array, Seed

COMMITTEE = 8
SAMPLE = 500  # the most rows that smoothing and looking ahead consult
LARGE_BATCH = 100  # beyond this, nine spare candidates hardly change a batch


class Pool:
    """Ask for labels a batch at a time, and fit a halfspace with an intercept.

    The model is an SVM with squared slacks. While labels are few, it is blended with
    a linear discriminant of the unlabelled rows. The pool scales its own columns, so
    the units of `X` do not matter, and nor does a wild value, which counts as the
    nearest ordinary one. Until two classes have been seen, rows are chosen at random.

    Parameters
    ----------
    X : array_like, DataFrame or sparse matrix of shape (m, n)
        The unlabelled rows, which are known by their positions, 0 to m - 1.
    strategy : {"margin", "random", "committee"}
        Ask about rows near the boundary, any rows, or those that most evenly divide
        8 SVMs, each fitted to a resample of the labels. "margin" takes the k + 9
        nearest rows, and keeps the k whose labels would move the boundary most.
    C : float
        The price of slack on the scaled columns, from 1e-4 to 1e4.
    seed : int or Generator, optional

    Examples
    --------
    >>> X, y = [[1], [2], [3], [7], [8], [9]], np.repeat(["low", "high"], 3)
    >>> pool = Pool(X)
    >>> for _ in range(2):
    ...     rows = pool.ask(2)
    ...     pool.tell(rows, y[rows])
    >>> pool.predict([[0], [10]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self, X: Any, strategy: str = "margin", C: float = 1.0, seed: Seed = 0
    ) -> None:
        check_choice("strategy", strategy, ["margin", "random", "committee"])
        self._strategy, self._C = strategy, check_positive("C", C)
        if not 1e-4 <= self._C <= 1e4:
            raise ValueError(f"C must be from 1e-4 to 1e4, not {C}. Try 1.")
        self._X, self._columns = read(X)
        tame(self._X)
        self._shift, self._scale = rescale(self._X)
        rng = np.random.default_rng(seed)
        self._lots, self._seed = rng.random(self._X.shape[0]), int(rng.integers(2**63))
        sample = self._X[rng.permutation(len(self._lots))[:SAMPLE]]
        variance = VARIANCE / (np.isfinite(self._scale).sum() or 1)  # of one column
        self._sample = Ridge(sample, 0.05 * variance * sample.shape[0])
        # `tell` replaces the labels in one step, so an interrupt cannot split a batch.
        self._labels: dict[int, Any] = {}
        self._skipped: set[int] = set()
        self._fitted: tuple[dict, Array, Any] = {}, np.empty(0), None

    @property
    def labels(self) -> dict[int, Any]:
        """A copy of the labels so far, by row, in the order they were first told."""
        return dict(self._labels)

    @property
    def classes(self) -> list:
        """The labels seen so far, sorted. The second is the positive class."""
        return sorted(set(self._labels.values()))

    def ask(self, k: int = 1) -> np.ndarray:
        """Return k distinct rows that are neither labelled nor skipped, best first.

        It returns fewer if the pool runs out. Asking changes nothing, so the same
        rows come back until they are told or skipped.
        """
        k = check_count("k", k)
        taken = [*self._labels, *self._skipped]
        if self._strategy == "random" or len(self.classes) < 2:
            rows = nearest(self._lots, taken, k)
        elif self._strategy == "margin":
            rows = self._margin(taken, k)
        else:  # the lots are below 1, so they only break ties
            rows = nearest(consensus(self._committee()) + self._lots, taken, k)
        return np.array(rows, int)

    def tell(self, rows: ArrayLike, labels: ArrayLike) -> None:
        """Record a label for each row, or none if any is refused.

        Any two labels will do. Telling a row again corrects its label.
        """
        self._labels = check_labels(
            self._labels, check_rows(rows, len(self._lots)), labels
        )

    def skip(self, rows: ArrayLike) -> None:
        """Never ask about these rows. They can still be told, and keep any label."""
        self._skipped.update(check_rows(rows, len(self._lots)))

    def decision_function(self, X: Any) -> Array:
        """Return the score of each row: shape (k, n) gives shape (k,)."""
        if len(self.classes) < 2:
            seen = some(self.classes) or "none"
            raise ValueError(f"Scores need two classes. The pool has seen {seen}.")
        return self._scores(self._new(X))

    def predict(self, X: Any) -> np.ndarray:
        """Label each row of `X`. If only one class has been seen, all get that one."""
        if not (classes := self.classes):
            raise ValueError("The pool has no labels yet. Use ask and tell first.")
        X = self._new(X)
        side = self._scores(X) > 0 if len(classes) == 2 else np.zeros(X.shape[0])
        return np.array(classes)[side.astype(int)]

    def _new(self, X: Any) -> Any:
        if not hasattr(X, "tocsr"):
            return check_features(X, len(self._scale), self._columns)
        X, _ = read(X)
        check_features(X[:1], len(self._scale), None)
        return X

    def _scores(self, X: Any) -> Array:
        """Score rows that are in the caller's units."""
        w, _ = self._model()
        weights = w[:-1] / self._scale
        return X @ weights + (w[-1] - self._shift @ weights)

    def _told(self) -> tuple[Any, Array]:
        """Return the labelled rows, scaled, and their labels as -1 and +1."""
        rows, positive = sorted(self._labels), self.classes[1]
        y = [self._labels[row] == positive for row in rows]
        return self._X[rows], np.where(y, 1.0, -1.0)

    def _model(self) -> tuple[Array, Ridge]:
        """Return the halfspace, and the regression on the rows inside the band."""
        if self._fitted[0] is not (labels := self._labels):
            X, y = self._told()
            w, band = squared_hinge(X, y, self._C)
            share = 20 / (50 + len(y))  # it fades, so that in the end the labels decide
            self._fitted = labels, smooth(w, self._sample, share), band
        return self._fitted[1:]

    def _margin(self, taken: list[int], k: int) -> list[int]:
        w, band = self._model()
        scores = score(self._X, w)
        rows = nearest(scores, taken, max(k, SAMPLE))
        if k > LARGE_BATCH or not rows:
            return rows[:k]
        chosen = look_ahead(band, self._X[rows], scores[rows], k)
        return [rows[i] for i in chosen]

    def _committee(self) -> Array:
        """Return a row of scores for each member. Each class is resampled apart."""
        rng = np.random.default_rng([self._seed, len(self._labels)])
        X, y = self._told()
        groups, members = [np.flatnonzero(y == sign) for sign in (-1, 1)], []
        for _ in range(COMMITTEE):
            rows = np.concatenate([rng.choice(group, len(group)) for group in groups])
            members.append(squared_hinge(X[rows], y[rows], self._C)[0])
        return score(self._X, np.transpose(members)).T
