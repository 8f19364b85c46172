"""What the benchmark modules share."""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    """One line of a benchmark table, formatted for reading."""

    case: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""


def seconds(job: Callable[[], object], patience: float = 1.0) -> float:
    """Return the median time of `job`, repeated until `patience` seconds are spent."""
    times: list[float] = []
    while sum(times) < patience and len(times) < 200:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return median(times)


def in_turns(
    ours: Callable[[], object], peer: Callable[[], object]
) -> tuple[float, float]:
    """Time two jobs in turns, so that a drift in the machine's speed slows both alike.

    Return the times of the turn with the median ratio. There are up to nine turns, and
    at least three unless one takes over five seconds.
    """
    turns: list[tuple[float, float]] = []
    start = time.perf_counter()
    for least in 1, 3, 5, 7, 9:
        while len(turns) < least:
            turns.append((seconds(ours, 0.03), seconds(peer, 0.03)))
        if time.perf_counter() - start > (5 if least == 1 else 1):
            break
    return sorted(turns, key=lambda times: times[0] / times[1])[len(turns) // 2]


def duration(elapsed: float) -> str:
    """Write a time in seconds with three digits and a fitting unit."""
    for scale, unit in ((1, "s"), (1e-3, "ms")):
        if elapsed >= 0.9995 * scale:
            return f"{elapsed / scale:.3g} {unit}"
    return f"{elapsed / 1e-6:.3g} µs"


def race(case: str, ours: float, peer: float, target: str = "") -> Row:
    """Make the row for two times in seconds; a ratio above 1 means that we win."""
    ratio = peer / ours
    shown = f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"
    return Row(case, duration(ours), duration(peer), shown, target)
