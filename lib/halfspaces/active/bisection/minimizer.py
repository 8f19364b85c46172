"""The Version Space Minimizer: halve a simplex with each label until it is small."""

import math
from collections.abc import Generator
from copy import deepcopy

import numpy as np

from halfspaces._validation import check_choice
from halfspaces.active.bisection._stopping import StoppingTest, check_precision
from halfspaces.active.bisection.simplex import Simplex
from halfspaces.active.certificate import certify
from halfspaces.active.protocol import Learner, Search
from halfspaces.geometry import Array, unit

# A rule yields the edge to cut, and is sent the label once the cut is made.
Edges = Generator[tuple[int, int], int]


def longest_edge(simplex: Simplex) -> Edges:
    """Cut the longest edge every time."""
    while True:
        yield simplex.longest_edge()


def maubach(simplex: Simplex) -> Edges:
    """Cut from the first vertex to the k-th, as k cycles through n - 1, ..., 1."""
    order = list(range(simplex.n))
    while True:
        for k in range(simplex.n - 1, 0, -1):
            label = yield order[0], order[k]
            if label < 0:  # the first vertex gave way to the midpoint
                order.insert(k, order.pop(0))


RULES = {"maubach": maubach, "longest-edge": longest_edge}


class VersionSpaceMinimizer(Learner):
    """Learn a halfspace by bisecting a simplex that holds its normal.

    The learner asks for the n axes, then halves the simplex with each label until
    it can prove that the centre has error at most `eps`. The proof holds for any
    oracle that is as accurate as a float64 dot product with the target, however it
    breaks ties. No run takes more than ``upper_bound(n, eps)`` labels, of O(n)
    operations each. Memory is O(n^2), and so is a reading of `error_bound`.

    Parameters
    ----------
    n : int
        The dimension, from 1 to 1,000.
    eps : float
        The error to reach, below 0.5 and at least ``(n + 6)**3 * 2**-55``.
    rule : {"maubach", "longest-edge"}
        Which edge to cut. The rule of Maubach (1995) keeps the simplex in shape. The
        longest edge is the algorithm of Kelner (2020), and flattens it if n is large.

    Raises
    ------
    PrecisionError
        At once if `eps` is too small, and from `ask` if the simplex grows too thin.
        `w`, `error_bound` and `simplex` are then the best that the run reached.

    Examples
    --------
    >>> learner = VersionSpaceMinimizer(n=2, eps=0.01)
    >>> while not learner.done:
    ...     learner.tell(learner.ask() @ [3, -4] > 0)
    >>> learner.n_queries, learner.w.round(2)
    (7, array([ 0.59, -0.81]))
    """

    def __init__(self, n: int, eps: float, rule: str = "maubach") -> None:
        super().__init__(n)
        check_choice("rule", rule, list(RULES))
        self.eps, self.rule = check_precision(self.n, eps), rule

    def _search(self) -> Search:
        """Ask for the signs of the axes, then cut the simplex until it is small."""
        self._signs = np.zeros(self.n)
        for k, axis in enumerate(np.eye(self.n)):
            self._signs[k] = yield axis
        simplex = self._simplex = Simplex(self._signs)
        if self.n == 1:
            return

        edges, test = RULES[self.rule](simplex), StoppingTest(simplex, self.eps)
        i, j = next(edges)
        while not test.passed():
            v = simplex.normal(i, j)
            label = yield v / math.sqrt(v.dot(v))
            simplex.cut(i, j, label)
            i, j = edges.send(label)

    def _estimate(self) -> Array:
        if self.n_queries < self.n:
            return unit(self._signs if self._signs.any() else np.ones(self.n))
        return unit(self._simplex.centre)

    def _certificate(self) -> float:
        if self.n_queries < self.n:
            return 1.0
        return certify(self._simplex)[0] if self.n > 1 else 0.0

    @property
    def simplex(self) -> Simplex:
        """A copy of the current simplex, which exists once the axes have labels."""
        if self.n_queries < self.n:
            raise RuntimeError(f"There is no simplex before label {self.n}.")
        return self._read(lambda: deepcopy(self._simplex))
