"""What every learner shares: the ask/tell protocol and the checks on its input."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from numbers import Integral, Real
from threading import RLock
from typing import Any

import numpy as np

from halfspaces.geometry import Array

Search = Generator[Array, int]


class PrecisionError(ArithmeticError):
    """The accuracy asked for is more than float64 lets this learner certify."""


def check_count(name: str, value: Any, least: int = 1, most: float = np.inf) -> int:
    """Return `value` as an int, or say why it is not a count within the limits."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer, {least} or more, not {value!r}.")
    if int(value) > most:
        raise ValueError(f"{name}={value} is past the limit of {most:,}.")
    return int(value)


def check_eps(eps: Any) -> float:
    """Return `eps` as a float, or say why it is not an error to aim for."""
    if not isinstance(eps, Real) or not 0 < float(eps) < 0.5:
        raise ValueError(f"eps must lie strictly between 0 and 0.5, not {eps!r}.")
    return float(eps)


def as_sign(label: Any) -> int:
    """Turn an oracle's answer (-1/+1, 0/1 or a boolean) into -1 or +1."""
    value = label
    if not isinstance(value, int) and (given := np.asarray(label, object)).size == 1:
        value = given.item()  # a model's answer for one row, such as array([1])
    if not isinstance(value, (int, float, Real, np.bool_)) or value not in (-1, 0, 1):
        raise ValueError(f"A label must be -1, 0, 1 or a boolean, not {label!r}.")
    return 1 if value == 1 else -1


class Learner(ABC):
    """A learner of homogeneous halfspaces that chooses its own queries.

    A subclass writes its algorithm as the generator `_search`, in which
    ``label = yield x`` is one query, and gives its answer in `_estimate`. If it can
    prove a bound, it overrides `_certificate` too. The labels determine all the
    rest, so a learner that is interrupted, copied or told to `undo` replays them.
    Reading a learner changes nothing, even from another thread.

    Parameters
    ----------
    n : int
        The dimension, at most `max_n`.

    Attributes
    ----------
    max_n : int
        The largest dimension that this kind of learner accepts.
    stops : bool
        Whether it has a stopping rule. If not, `learn` needs a budget.
    """

    max_n = 1_000
    stops = True

    def __init__(self, n: int) -> None:
        self.n = check_count("n", n, most=self.max_n)
        self._labels: list[int] = []
        self._position: tuple[Search, int] | None = None
        self._query: Array | None = None
        self._failure: PrecisionError | None = None
        self._lock = RLock()
        # What `learn` needs in order to go on after an exception.
        self._audit: tuple[int, ...] = ()
        self._unreported: int | None = None

    @abstractmethod
    def _search(self) -> Search:
        """Set up all state afresh, then yield unit queries until finished.

        Each ``yield`` gives back the label, -1 or +1. The same labels must lead to
        the same queries, so seed any random generator here.
        """

    @abstractmethod
    def _estimate(self) -> Array:
        """Return the unit normal, of shape (n,), even before the first label."""

    def _certificate(self) -> float | None:
        """Return a bound on the estimate's error, if the labels prove one, or None."""
        return None

    def _catch_up(self) -> None:
        """Feed the search every label that it has not yet seen."""
        if self._position and self._position[1] == len(self._labels):
            return
        # An interrupt below leaves no position, so the next call starts over.
        position, self._position = self._position, None
        search, seen = position or (self._search(), 0)
        self._failure = None
        try:
            if position is None:
                self._query = next(search)
            for label in self._labels[seen:]:
                self._query = search.send(label)
        except StopIteration:
            self._query = None
        except PrecisionError as failure:
            self._query, self._failure = None, failure
        self._position = search, len(self._labels)

    def _read[T](self, reader: Callable[[], T]) -> T:
        """Call `reader` while the search is up to date and no thread can move it."""
        with self._lock:
            self._catch_up()
            return reader()

    def _pending(self) -> Array:
        self._catch_up()
        if self._failure:
            raise self._failure
        if self._query is None:
            raise RuntimeError("The learner has finished; its answer is `w`.")
        return self._query

    def ask(self) -> Array:
        """Return the next query, a unit vector of shape (n,), until it is answered."""
        with self._lock:
            return self._pending().copy()

    def tell(self, label: Any) -> None:
        """Answer the query that `ask` returns, with -1/+1, 0/1 or a boolean."""
        with self._lock:
            self._pending()
            self._labels.append(as_sign(label))

    def undo(self) -> None:
        """Take back the last label."""
        with self._lock:
            if not self._labels:
                raise RuntimeError("There is no label to take back.")
            self._position, self._audit = None, ()
            self._labels.pop()

    @property
    def n_queries(self) -> int:
        """The number of labels so far."""
        return len(self._labels)

    @property
    def done(self) -> bool:
        """Whether the learner has stopped asking."""
        with self._lock:
            self._catch_up()
            return self._query is None and self._failure is None

    @property
    def w(self) -> Array:
        """The current estimate, a unit vector of shape (n,)."""
        return self._read(lambda: self._estimate().copy())

    @property
    def error_bound(self) -> float | None:
        """A bound on the error of `w`, proved from the labels alone, or None."""
        return self._read(self._certificate)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            fresh = {"_labels": self._labels.copy(), "_position": None, "_lock": None}
            return vars(self) | fresh

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: n={self.n}, {self.n_queries} labels>"
