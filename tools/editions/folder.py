"""An edition as a folder: the notebooks, the library, and a note on how to start."""

import re
from collections.abc import Iterable
from pathlib import Path

import nbformat

from tools.book import BOOK, ROOT, notebooks, read_page
from tools.editions.links import Edition
from tools.editions.notebook import readers_copy
from tools.editions.wheel import wheel
from tools.editions.writing import write_files

TITLE = "Learning Halfspaces"
LOOKED_UP = [BOOK / "appendix/notation.md", BOOK / "appendix/glossary.md"]
NOTE = """\
# {title}

These are the notebooks, {solutions} solutions. You need Python 3.14: one of the
packages cannot be installed on 3.15 yet.

On macOS or Linux, run these in this folder:

```sh
python3.14 -m venv .venv
source .venv/bin/activate
pip install -r requirements.txt
jupyter lab {first}
```

On Windows, in the Command Prompt:

```bat
py -3.14 -m venv .venv
.venv\\Scripts\\activate
pip install -r requirements.txt
jupyter lab {first}
```

Next time, run only the second line and the last.

Open a notebook and choose *Run > Run All Cells*. Click a folded cell to see its code.
A coding exercise has a starter cell. Replace its `raise NotImplementedError` with
your answer, run it, and then run the cell below it, which tries your function on
several inputs and says what is wrong.

On a hub or in VS Code there is nothing to set up: each notebook installs the book's
library from `{wheel}`, if it is missing. In Colab, upload
that file under *Files* before you run a notebook.
"""


def takeaway_pages(pages: Iterable[Path] | None = None) -> list[Path]:
    """Return those of the pages that have a reader's copy; by default, all that do."""
    every = notebooks() + LOOKED_UP
    chosen = set(every if pages is None else (page.resolve() for page in pages))
    return [page for page in every if page in chosen]


def copy_name(page: Path) -> str:
    """Return where a page's copy goes within an edition."""
    return page.relative_to(BOOK).with_suffix(".ipynb").as_posix()


def copy_bytes(page: Path, edition: Edition) -> bytes:
    """Return the file of a page's copy."""
    notebook = readers_copy(read_page(page), edition, page)
    return (nbformat.writes(notebook) + "\n").encode()


def notebook_files(pages: Iterable[Path] | None, solutions: bool) -> dict[str, bytes]:
    """Map names to the copies of some pages, which link to each other."""
    published = None if pages is None else frozenset(page.resolve() for page in pages)
    chosen = takeaway_pages(published)
    edition = Edition(solutions, frozenset(chosen), published=published)
    return {copy_name(page): copy_bytes(page, edition) for page in chosen}


def _requirements(library: str) -> str:
    """Return the pins of the library and of JupyterLab, without the book's tools."""
    groups = (ROOT / "requirements.txt").read_text(encoding="utf-8").split("\n\n")
    wanted = [g for g in groups if g.startswith(("# The library", "# JupyterLab"))]
    return "\n\n".join([f"./{library}", *wanted]) + "\n"


def edition_files(
    pages: Iterable[Path] | None = None, solutions: bool = False, title: str = TITLE
) -> dict[str, bytes]:
    """Map the names of an edition's files to their contents.

    Parameters
    ----------
    pages : iterable of Path, optional
        Pages in ``book/``; all by default. They keep the book's numbers.
    solutions : bool
    title : str
        For the note, as plain text.
    """
    files = notebook_files(pages, solutions)
    library, contents = wheel()
    note = NOTE.format(
        title=re.sub(r"[\\`*_\[\]<>$&#~]", r"\\\g<0>", " ".join(title.split())),
        solutions="with" if solutions else "without",
        first="intro.ipynb" if "intro.ipynb" in files else ".",
        wheel=library,
    )
    return files | {
        library: contents,
        "requirements.txt": _requirements(library).encode(),
        "README.md": note.encode(),
    }


def write_edition(
    folder: Path,
    pages: Iterable[Path] | None = None,
    solutions: bool = False,
    title: str = TITLE,
) -> None:
    """Write `edition_files` to a folder, or exit if it holds anybody's work."""
    write_files(folder, edition_files(pages, solutions, title))
