"""A few explicit features whose inner products come close to a Gram matrix."""

from collections.abc import Callable

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._linalg import Solver, cholesky_solver

PIVOTS = 32


class Factor:
    """A Cholesky factor, grown from random pivots that are likelier where it is poor.

    `rows` computes rows of the Gram matrix, whose error is at most `noise` beyond
    rounding. The points are measured from the shortest, so a constant in the kernel
    drops out. `left` is the diagonal of what the factor leaves out.
    """

    def __init__(
        self,
        rows: Callable[[np.ndarray], Array],
        diagonal: Array,
        limit: int,
        noise: float = 0,
    ) -> None:
        (shortest,) = rows(diagonal.argmin(keepdims=True))
        self.rows, self.offsets = rows, shortest - diagonal.min() / 2
        self.left = np.maximum(diagonal - 2 * self.offsets, 0)
        self.start, self.exact = self.left.mean(), 1e-13 * self.left.max() + noise
        self.table, self.rank = np.empty((1 + limit, len(diagonal))), 0
        self.table[0], self.rng = 1, np.random.default_rng(0)

    @property
    def features(self) -> Array:
        """A feature in each row, after a row of ones for w0."""
        return self.table[: 1 + self.rank]

    def grow(self) -> bool:
        """Add a block of features, and tell whether there was room and need for any."""
        left, F, offsets = self.left, self.features[1:], self.offsets
        count = min(PIVOTS, len(self.table) - 1 - self.rank)
        if not count or not left.max() > self.exact:
            return False
        pivots = (-left / self.rng.exponential(size=len(left))).argpartition(count)
        pivots = pivots[:count]
        R = self.rows(pivots) - offsets
        R -= offsets[pivots, None]
        R -= F[:, pivots].T @ F
        values, vectors = np.linalg.eigh(R[:, pivots])
        sound = values > max(self.exact, 1e-4 * values[-1])
        new = self.table[1 + self.rank :][: sound.sum()]
        np.matmul((vectors[:, sound] / values[sound] ** 0.5).T, R, out=new)
        self.left = np.maximum(left - np.einsum("ij,ij->j", new, new), 0)
        self.rank += len(new)
        return len(new) > 0

    def preconditioner(self, rows: np.ndarray) -> Solver:
        """Invert the factor's matrix of some `rows`, with `left` on its diagonal."""
        weight = (self.left[rows] + 0.1 * self.left.mean()) ** -0.5
        G = self.features[1:].take(rows, axis=1).astype(np.float32)
        G *= weight
        inverse = cholesky_solver(G @ G.T + np.eye(len(G)))

        def solve(r: Array) -> Array:
            r = weight * r
            z = inverse((G @ r.astype(G.dtype)).astype(float))
            return weight * (r - z.astype(G.dtype) @ G)

        return solve
