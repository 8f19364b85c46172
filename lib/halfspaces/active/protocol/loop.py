"""The one loop that connects any learner to any oracle."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from halfspaces._progress import progress
from halfspaces.active.protocol.audit import run_audit
from halfspaces.active.protocol.learner import Learner, check_count
from halfspaces.geometry import Array


@dataclass(frozen=True, eq=False)
class Run:
    """The outcome of `learn`.

    Attributes
    ----------
    w : ndarray of shape (n,)
        The estimate, a unit vector.
    n_queries : int
        The labels that the learner has had in all.
    error_bound : float or None
        A bound on the error of `w`, if the learner can prove one.
    queries, estimates : ndarray of shape (q, n), or None
        With ``history=True``, this call's q queries and the estimate after each. If
        it resumes calls that raised, their rows come first.
    labels : ndarray of shape (q,), or None
        With ``history=True``, their labels, as -1 and +1.
    n_audits : int
        The further labels that the audit has taken, at most 8.
    """

    w: Array
    n_queries: int
    error_bound: float | None
    queries: Array | None = None
    labels: Array | None = None
    estimates: Array | None = None
    n_audits: int = 0

    def __repr__(self) -> str:
        w = np.array2string(self.w, precision=4, threshold=8, separator=", ")
        bound = "None" if self.error_bound is None else f"{self.error_bound:.3g}"
        audits = f", n_audits={self.n_audits}" if self.n_audits else ""
        return f"Run(n_queries={self.n_queries}{audits}, error_bound={bound}, w={w})"


def learn(
    learner: Learner,
    oracle: Callable[[Array], Any],
    budget: int | None = None,
    *,
    history: bool = False,
    audit: bool = True,
) -> Run:
    """Put a learner's queries to an oracle until it stops or the budget is spent.

    If the oracle raises or you interrupt, the learner keeps its labels, and a
    second call goes on from there.

    Parameters
    ----------
    learner : Learner
    oracle : callable
        Maps a unit vector of shape (n,) to -1/+1, 0/1 or a boolean.
    budget : int, optional
        The most labels in all, those of earlier calls and of the audit included.
    history : bool
        Whether to record every query, label and estimate.
    audit : bool
        Whether to test a finished learner's `error_bound` on up to 8 more queries
        whose labels it predicts, as far as the budget allows.

    Returns
    -------
    Run

    Raises
    ------
    OracleError
        If the audit contradicts the bound.
    PrecisionError
        If float64 cannot support the learner's next step.

    Examples
    --------
    >>> from halfspaces import active, datasets, geometry
    >>> learner = active.VersionSpaceMinimizer(n=3, eps=1e-3)
    >>> run = active.learn(learner, datasets.oracle([2, -1, 4]))
    >>> bool(geometry.error(run.w, [2, -1, 4]) <= run.error_bound <= 1e-3)
    True
    """
    if not isinstance(learner, Learner):
        raise TypeError(
            "learn needs a learner that has been made, such as "
            f"VersionSpaceMinimizer(n=3, eps=0.01), not {learner!r}."
        )
    if not callable(oracle):
        raise TypeError("oracle must be a function, such as datasets.oracle(target).")
    if budget is None and not learner.stops:
        name = type(learner).__name__
        raise ValueError(f"{name} has no stopping rule, so `learn` needs a budget.")
    most = np.inf if budget is None else check_count("budget", budget, least=0)

    if learner._unreported is None or learner._unreported > learner.n_queries:
        learner._unreported = learner.n_queries
    record = _History(learner, learner._unreported) if history else None
    with progress("labels", budget) as bar:
        while learner.n_queries < most and not learner.done:
            label = oracle(learner.ask())
            if record:
                record.tell(learner, label)
            else:
                learner.tell(label)
            bar.update()
    bound = learner.error_bound
    if audit and bound is not None and learner.done:
        run_audit(learner, oracle, bound, most - learner.n_queries)

    rows = record.arrays(learner) if record else {}
    run = Run(learner.w, learner.n_queries, bound, n_audits=len(learner._audit), **rows)
    learner._unreported = None
    return run


class _History:
    """The rows of a run from label `first` on, in buffers that grow without copying."""

    def __init__(self, learner: Learner, first: int) -> None:
        self.first, self.queries, self.estimates = first, bytearray(), bytearray()
        if first < learner.n_queries:  # a call raised, so a copy plays its part again
            twin = copy(learner)
            del twin._labels[first:]
            for label in learner._labels[first:]:
                self.tell(twin, label)

    def tell(self, learner: Learner, label: Any) -> None:
        self.queries += np.asarray(learner.ask(), float).data
        learner.tell(label)
        self.estimates += np.asarray(learner.w, float).data

    def arrays(self, learner: Learner) -> dict[str, Any]:
        return {
            "queries": np.frombuffer(self.queries).reshape(-1, learner.n),
            "labels": np.array(learner._labels[self.first :]),
            "estimates": np.frombuffer(self.estimates).reshape(-1, learner.n),
        }
