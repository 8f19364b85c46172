"""Progress bars, shown only when someone is watching."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

PATIENCE = 2  # seconds
STATIC = "HALFSPACES_STATIC"


def is_static() -> bool:
    """Tell whether this process is computing a page that has no kernel behind it."""
    return STATIC in os.environ


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[Any]:
    """Give a bar to `update`, which a terminal or notebook shows after `PATIENCE`.

    It is not made until then, since that would take a tenth of a small fit's time.
    """
    bar, count, due = None, 0, time.monotonic() + PATIENCE

    def update() -> None:
        nonlocal bar, count, due
        count += 1
        if bar is not None:
            bar.update()
        elif time.monotonic() >= due:
            bar, due = shown(unit=f" {unit}", total=total, initial=count), float("inf")

    try:
        yield SimpleNamespace(update=update)
    finally:
        if bar is not None:
            bar.close()


def shown(**options: Any) -> Any:
    """Draw a bar and return it, or return None if nobody is watching."""
    ipython = sys.modules.get("IPython")  # slow to import, and a notebook already has
    in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    file = sys.stdout if in_notebook else sys.stderr  # notebooks paint stderr red
    watched = not is_static() and (in_notebook or file.isatty())
    if not (watched and find_spec("tqdm")):  # a web page has NumPy and nothing else
        return None
    from tqdm import tqdm

    return tqdm(file=file, leave=False, **options)
