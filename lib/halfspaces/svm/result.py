"""What a fit returns, or raises."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from halfspaces._validation import check_features
from halfspaces.geometry import Array


class CertificationError(ValueError):
    """No answer could be proved right, so none is returned."""


class NotSeparableError(ValueError):
    """No halfspace separates the two classes.

    Attributes
    ----------
    point : ndarray of shape (n,) or None
        The proof: a point in the convex hulls of both classes, to within rounding.
        With ``intercept=False`` it is the origin, which then lies in the convex
        hull of the points ``y[i] * x[i]``. With a nonlinear kernel it is a row that
        has both labels, or None if the hulls meet only in the feature space.

    Examples
    --------
    >>> from halfspaces.svm import hard_margin
    >>> try:
    ...     hard_margin([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    ... except NotSeparableError as error:
    ...     print(error.point)
    [0.5 0.5]
    """

    def __init__(self, message: str = "", point: Any = None) -> None:
        super().__init__(message)
        self.point = point


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Fit(ABC):
    """A trained classifier, with the proof that it is optimal.

    Attributes
    ----------
    w0 : float
        The intercept. Where several are optimal, it is the middle one.
    alpha : ndarray of shape (m,)
        The multipliers. Those at a bound are exactly 0, or exactly C times the
        sample weight.
    slack : ndarray of shape (m,)
        How far each example falls short of its margin, in units of the score.
        It is 0 for a row whose sample weight is 0.
    objective : float
        Half the squared length of w, plus C times the total weighted slack.
    duality_gap : float
        A bound on how far `objective` is above the optimum, rounding included.
    w_error : float
        A bound on the distance from w to the optimal w.
    margin : float
        One over the length of w, and infinite if w is 0.
    classes : ndarray of shape (2,)
        The caller's labels for the negative and the positive class.
    columns : tuple or None
        The column names, if the fit was given a DataFrame.
    solver : str
        What made the first guess: "interior-point", "newton", "active-set", "libsvm"
        or "cvxpy".
    """

    w0: float
    alpha: Array
    slack: Array
    objective: float
    duality_gap: float
    w_error: float
    margin: float
    classes: np.ndarray
    columns: tuple | None
    solver: str

    @property
    def support(self) -> np.ndarray:
        """The row indices of the support vectors, those whose alpha is positive."""
        return np.flatnonzero(self.alpha)

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score of each row of `X`: shape (k, n) gives shape (k,)."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Label each row of `X`. A score of exactly 0 gets the negative class."""
        return self.classes[(self.decision_function(X) > 0).astype(np.intp)]

    def _summary(self) -> str:
        return (
            f"w0={self.w0:.6g}, margin={self.margin:.6g},\n"
            f"    objective={self.objective:.10g}, duality_gap={self.duality_gap:.1e}, "
            f"support: {len(self.support):,} of {len(self.alpha):,} rows"
        )


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class LinearFit(Fit):
    """A trained halfspace. It has the attributes of `Fit`, and the weights.

    Attributes
    ----------
    w : ndarray of shape (n,)
        The weights, so that the score of x is ``w @ x + w0``.

    Examples
    --------
    >>> from halfspaces.svm import hard_margin
    >>> fit = hard_margin([[0], [4]], ["no", "yes"])
    >>> fit.decision_function([[1], [6]]).round(6)
    array([-0.5,  2. ])
    >>> fit.predict([[1], [6]]).tolist()
    ['no', 'yes']
    """

    w: Array
    _centre: Array
    _score_at_centre: float

    def decision_function(self, X: ArrayLike) -> Array:
        """Return ``X @ w + w0``: shape (k, n) gives shape (k,)."""
        X = check_features(X, len(self.w), self.columns)
        if abs(self._centre) @ abs(self.w) < 1e3:
            return X @ self.w + self.w0
        # Far from the origin that sum would lose digits, so we pay for a copy of X.
        return (X - self._centre) @ self.w + self._score_at_centre

    def __repr__(self) -> str:
        w = np.array2string(self.w, precision=6, threshold=6, separator=", ")
        return f"LinearFit(w={w}, {self._summary()})"


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class KernelFit(Fit):
    """A halfspace in a kernel's feature space. It has the attributes of `Fit`.

    Attributes
    ----------
    kernel : callable or None
        Maps arrays of shapes (j, n) and (k, n) to their Gram matrix, of shape (j, k).
        It is None if the kernel was precomputed.
    vectors : ndarray of shape (s, n)
        The support vectors. With a precomputed kernel they have no columns.
    coefficients : ndarray of shape (s,)
        ``alpha * y`` for each of them, to within rounding.
    """

    kernel: Callable[[Array, Array], Array] | None
    vectors: Array
    coefficients: Array
    _width: int
    _score: Callable[[Array], Array]
    _offset: float

    def decision_function(self, X: ArrayLike) -> Array:
        """Return ``kernel(X, vectors) @ coefficients + w0``, of shape (k,)."""
        return self._score(check_features(X, self._width, self.columns)) + self._offset

    def __repr__(self) -> str:
        return f"KernelFit({self._summary()})"
