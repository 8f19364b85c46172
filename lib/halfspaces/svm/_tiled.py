"""Products with a large symmetric matrix, for conjugate gradients."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._gram import TILE, Kernel, tiles

MAX_BYTES = 8 * 10**8


@dataclass
class Tiled:
    """A symmetric matrix of some `rows`, plus a `ridge`, that can multiply a vector.

    It gets half of its tiles from `block`, and keeps what fits in a `share` of
    `MAX_BYTES`.
    """

    block: Kernel
    rows: np.ndarray
    ridge: float = 0.0
    tick: Callable[[], object] = lambda: None
    share: float = 1.0
    kept: list[np.ndarray] = field(default_factory=list)

    def __matmul__(self, b: Array) -> Array:
        rows, result = self.rows, self.ridge * b
        parts = list(tiles(len(rows), 2 * TILE))
        pairs = [(part, cut) for k, part in enumerate(parts) for cut in parts[: k + 1]]
        for k, (part, cut) in enumerate(pairs):
            if k < len(self.kept):
                tile = self.kept[k]
            else:
                tile = self.block(rows[part], rows[cut])
                if k * tile.itemsize * (2 * TILE) ** 2 < self.share * MAX_BYTES:
                    self.kept.append(tile)
            result[part] += tile @ b[cut].astype(tile.dtype)
            if cut is not part:
                result[cut] += b[part].astype(tile.dtype) @ tile
        self.tick()
        return result

    def within(self, chosen: np.ndarray) -> Callable[[Array], Array]:
        """Return the product with the matrix of the `chosen` rows alone."""
        if chosen.mean() < 0.7:  # so that tiles of their own repay their cost
            return replace(self, rows=self.rows[chosen], share=0.6, kept=[]).__matmul__

        def times(x: Array) -> Array:
            b = np.zeros(len(chosen))
            b[chosen] = x
            return (self @ b)[chosen]

        return times
