"""Two ways to solve for a step of `_proximal`. Each is a `Solve`."""

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._dual import balanced
from halfspaces.svm._factor import Factor
from halfspaces.svm._gram import Gram, tiles
from halfspaces.svm._linalg import cholesky_solver


class Thin:
    """For many free rows: one equation for each feature of a factor, which may grow.

    The Hessian is a sum over the free rows, and only those that change are redone.
    """

    def __init__(self, factor: Factor) -> None:
        self.factor, self.hessian = factor, np.zeros((0, 0))
        self.free = np.zeros(len(factor.left), bool)

    def __call__(
        self, free: np.ndarray, ridge: float, step: Array, r: Array, total: float
    ) -> Array:
        A, M, pull = self.factor.features, self.follow(free).copy(), ridge * step
        M.flat[len(M) + 1 :: len(M) + 1] += ridge  # but not for w0
        pull[free] = r
        right = A @ pull
        right[0] -= ridge * total
        inverse = cholesky_solver(M)
        change = (z := inverse(right)) @ A
        step[free] = (r - change[free]) / ridge
        if ridge < 1e-8 * self.factor.start:  # dividing by it lost digits
            z[0] = total
            step[free] += (inverse(z - A @ step) @ A)[free]
        return change

    def follow(self, free: np.ndarray) -> Array:
        """Bring the Hessian's upper triangle up to date, and return it."""
        A, known = self.factor.features, len(self.hessian)
        B = A[:known].take(changed := np.flatnonzero(free != self.free), axis=1)
        signed = B * np.where(free[changed], 1.0, -1.0)
        for cut in tiles(known, 96):
            self.hessian[cut, cut.start :] += signed[cut] @ B[cut.start :].T
        if known < len(A):
            B = A.compress(free, axis=1)
            self.hessian = np.pad(self.hessian, (0, len(A) - known))
            self.hessian[:, known:] = B @ B[known:].T
        self.free = free
        return self.hessian


class Exact:
    """For few free rows: one equation for each, in the Gram matrix itself.

    `band` has `room` for that many rows of the matrix, and `kept` says which it holds.
    """

    def __init__(self, gram: Gram, room: int) -> None:
        self.gram, self.kept = gram, np.zeros(0, int)
        self.band = np.empty((room, len(gram.points)))

    def __call__(
        self, free: np.ndarray, ridge: float, step: Array, r: Array, total: float
    ) -> Array:
        self.keep(free | (step != 0))
        band = self.band[: len(self.kept)]
        pushed = step[self.kept].nonzero()[0]
        r = r - step[self.kept[pushed]] @ band[np.ix_(pushed, free)]
        step[free], w0 = balanced(self.gram.dense(free), ridge)(r, total - step.sum())
        return step[self.kept] @ band + w0

    def keep(self, wanted: np.ndarray) -> None:
        """Put the `wanted` rows in the band, and drop the others if they are many."""
        P, band, useful = self.gram.points, self.band, wanted[self.kept]
        new, count = np.setdiff1d(wanted.nonzero()[0], self.kept, True), useful.sum()
        if count + len(new) > len(band):
            raise NoAnswer
        if count < 0.7 * len(useful) or len(useful) + len(new) > len(band):
            holes = np.flatnonzero(~useful[:count])
            late = count + np.flatnonzero(useful[count:])
            band[holes], self.kept[holes] = band[late], self.kept[late]
            self.kept = self.kept[:count]
        space = band[len(self.kept) :][: len(new)]
        for cut in tiles(len(new), 1 + 2**19 // len(P)):
            space[cut] = self.gram.kernel(P[new[cut]], P)
        space[np.arange(len(new)), new] += self.gram.ridge
        self.kept = np.append(self.kept, new)
