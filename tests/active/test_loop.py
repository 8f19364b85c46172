import copy
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import count
from types import SimpleNamespace

import IPython
import numpy as np
import pandas as pd
import pytest

from halfspaces import _progress
from halfspaces._progress import STATIC, progress
from halfspaces.active import (
    DimensionCoupling,
    Learner,
    Simplex,
    VersionSpaceMinimizer,
    learn,
)
from halfspaces.datasets import oracle, sphere

TARGET = np.array([2**0.5, -(3**0.5), 0.7, np.pi])


def fresh():
    return VersionSpaceMinimizer(4, 1e-3)


def outcome(run):
    return run.w.tolist(), run.n_queries, run.error_bound


@pytest.fixture
def expected():
    return outcome(learn(fresh(), oracle(TARGET)))


class Endless(Learner):
    stops = False

    def _search(self):
        while True:
            yield np.ones(1)

    def _estimate(self):
        return np.ones(1)


@pytest.mark.parametrize("n", [0, -1, 2.0, True, "3", None])
def test_bad_n(n):
    with pytest.raises(ValueError, match="n must be an integer"):
        VersionSpaceMinimizer(n, 0.1)


def test_huge_n_is_refused_at_once():
    with pytest.raises(ValueError, match="limit of 1,000"):
        VersionSpaceMinimizer(10**9, 0.1)


@pytest.mark.parametrize("eps", [0, -0.1, 0.5, np.nan, np.inf, True, "0.1", None])
def test_bad_eps(eps):
    with pytest.raises(ValueError, match="eps must lie"):
        VersionSpaceMinimizer(3, eps)


def test_numpy_scalars_are_accepted():
    learner = VersionSpaceMinimizer(np.int32(4), np.float32(0.25))
    assert (learner.n, learner.eps) == (4, 0.25)


@pytest.mark.parametrize("label", [None, 2, 0.3, np.nan, "1", np.ones(2), 1j])
def test_a_bad_label_is_refused_and_not_kept(label):
    learner = fresh()
    with pytest.raises(ValueError, match="label must be"):
        learn(learner, lambda x: label)
    assert learner.n_queries == 0


@pytest.mark.parametrize(
    "encode",
    [
        np.sign,
        lambda s: s > 0,
        lambda s: int(s > 0),
        lambda s: np.array([s > 0]),
        lambda s: [s > 0],
        lambda s: pd.Series([np.float32(s > 0)], index=[7]),
        lambda s: Fraction(int(np.sign(s))),
    ],
)
def test_every_kind_of_label_gives_the_same_run(encode, expected):
    assert outcome(learn(fresh(), lambda x: encode(x @ TARGET))) == expected


def test_asking_twice_gives_the_same_query(expected):
    learner = fresh()
    while not learner.done:
        x = learner.ask()
        learner.ask()[:] = learner.w[:] = 0
        assert (learner.ask() == x).all()
        learner.tell(x @ TARGET > 0)
    assert outcome(learner) == expected
    for call in learner.ask, lambda: learner.tell(1):
        with pytest.raises(RuntimeError, match="finished"):
            call()


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt, StopIteration])
def test_an_oracle_that_raises_loses_no_label(failure, expected):
    learner, asked = fresh(), []

    def flaky(x):
        asked.append(x)
        if len(asked) == 10:
            raise failure
        return x @ TARGET > 0

    with pytest.raises(failure):
        learn(learner, flaky)
    assert learner.n_queries == 9
    assert outcome(learn(learner, flaky)) == expected
    assert len(asked) == learner.n_queries + 8 + 1


def test_an_interrupt_in_the_middle_of_an_update(monkeypatch, expected):
    learner, cut = fresh(), Simplex.cut

    def interrupted(simplex, *arguments):
        if simplex.t == 5:
            simplex.dual[0] *= 2
            raise KeyboardInterrupt
        cut(simplex, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Simplex, "cut", interrupted)
        with pytest.raises(KeyboardInterrupt):
            learn(learner, oracle(TARGET))
    assert learner.n_queries == 10
    assert outcome(learn(learner, oracle(TARGET))) == expected


def test_undo_takes_back_a_wrong_label(expected):
    learner = fresh()
    with pytest.raises(RuntimeError, match="no label"):
        learner.undo()
    while not learner.done:
        x = learner.ask()
        learner.tell(x @ TARGET < 0)
        assert learner.error_bound > 0
        learner.undo()
        learner.tell(x @ TARGET > 0)
    assert outcome(learner) == expected
    learner.undo()
    assert not learner.done


@pytest.mark.parametrize("budget", [0, 2, 15])
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_go_their_own_way(clone, budget, expected):
    learner = fresh()
    learn(learner, oracle(TARGET), budget)
    twin, rival = clone(learner), clone(learner)
    learn(rival, oracle(-TARGET), audit=False)
    assert outcome(learn(learner, oracle(TARGET))) == expected
    assert twin.n_queries == budget
    assert outcome(learn(twin, oracle(TARGET))) == expected


def test_a_budget_counts_earlier_calls(expected):
    learner = fresh()
    spent = [learn(learner, oracle(TARGET), b).n_queries for b in (0, 7, 3, 9)]
    assert spent == [0, 7, 7, 9]
    assert outcome(learn(learner, oracle(TARGET), 10**6)) == expected


@pytest.mark.parametrize("budget", [-1, 2.5, "9", True])
def test_bad_budget(budget):
    with pytest.raises(ValueError, match="budget must be"):
        learn(fresh(), oracle(TARGET), budget)


def test_a_learner_that_never_stops_needs_a_budget():
    with pytest.raises(ValueError, match="Endless has no stopping rule"):
        learn(Endless(1), oracle([1]))
    run = learn(Endless(1), oracle([1]), budget=3)
    assert repr(run) == "Run(n_queries=3, error_bound=None, w=[1.])"


def test_history_records_this_call_even_if_the_oracle_overwrites_its_input():
    def careless(x):
        x *= TARGET
        return x.sum() > 0

    learner = fresh()
    assert learn(learner, careless, budget=3).queries is None
    run = learn(learner, careless, history=True)
    assert run.queries.shape == run.estimates.shape == (run.n_queries - 3, 4)
    assert (run.labels == np.sign(run.queries @ TARGET)).all()
    assert (run.estimates[-1] == run.w).all()
    assert learn(learner, careless, history=True).queries.shape == (0, 4)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("where", [0, 2, 20, -3])
def test_history_is_whole_after_the_oracle_raised(where, first):
    whole = learn(fresh(), oracle(TARGET), history=True)
    calls, learner = count(), fresh()

    def flaky(x):
        if next(calls) == where % (whole.n_queries + whole.n_audits):
            raise ConnectionError
        return x @ TARGET > 0

    with pytest.raises(ConnectionError):
        learn(learner, flaky, history=first)
    run = learn(learner, flaky, history=True)
    for rows in "queries", "labels", "estimates":
        assert np.array_equal(getattr(run, rows), getattr(whole, rows))
    assert next(calls) == run.n_queries + run.n_audits + 1


@pytest.mark.parametrize("kind", [VersionSpaceMinimizer, DimensionCoupling])
def test_reading_from_another_thread_changes_nothing(kind):
    (target,) = sphere(1, 20, seed=0)
    learner, stop = kind(20, 1e-3), threading.Event()

    def watch():
        readings = 0
        while not stop.is_set():
            assert learner.error_bound > 0 and np.isclose(np.linalg.norm(learner.w), 1)
            readings += 1
        return readings

    def slow(x):
        time.sleep(1e-5)
        return x @ target > 0

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(watch)
        try:
            run = learn(learner, slow)
        finally:
            stop.set()
    assert reader.result() > 0
    assert outcome(run) == outcome(learn(kind(20, 1e-3), oracle(target)))


@pytest.mark.parametrize("learner", [VersionSpaceMinimizer, fresh, None])
def test_what_is_not_a_learner_is_refused(learner):
    with pytest.raises(TypeError, match=r"such as VersionSpaceMinimizer\(n=3"):
        learn(learner, oracle(TARGET), budget=5)


@pytest.mark.parametrize("patience", [0, 60])
@pytest.mark.parametrize("shell", [None, SimpleNamespace(kernel=None)])
def test_only_a_long_run_in_a_notebook_has_a_bar(shell, patience, monkeypatch, capsys):
    monkeypatch.delenv(STATIC, raising=False)
    monkeypatch.setattr(_progress, "PATIENCE", patience)
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    with progress("labels", 7) as bar:
        bar.update()
        time.sleep(0.15)  # tqdm redraws at most ten times a second
        bar.update()
    out, err = capsys.readouterr()
    assert not err
    assert "2/7" in out if shell and not patience else not out


def test_a_target_in_place_of_an_oracle_is_refused():
    with pytest.raises(TypeError, match=r"datasets.oracle\(target\)"):
        learn(fresh(), TARGET)
