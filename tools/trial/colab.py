"""Make a stand-in for Colab in _build/colab: ``python -m tools.trial.colab``.

It has Colab's versions, and gets the library as a reader's notebook installs it.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.book import BUILD, ROOT
from tools.editions import readers_copy
from tools.editions.wheel import wheel
from tools.trial import execute

VERSION = "3.13"
FOLDER = BUILD / "colab"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _create() -> None:
    """Make the environment, on Colab's version of Python."""
    python = shutil.which(f"python{VERSION}")
    # pyenv would otherwise offer only the version in .python-version.
    environment = os.environ | {"PYENV_VERSION": VERSION}
    command = [python or "", "-m", "venv", str(FOLDER)]
    if not python or subprocess.run(command, env=environment).returncode:
        raise SystemExit(f"Colab's versions need python{VERSION}; put it on PATH.")


def _pip(*arguments: str | Path) -> str:
    command = [PYTHON, "-m", "pip", "--disable-pip-version-check", *arguments]
    return subprocess.check_output(command, encoding="utf-8")


def main() -> None:
    """Install Colab's versions and then the library, which must change none of them."""
    if not PYTHON.exists():
        _create()
    _pip("install", "--quiet", "--no-compile", "-r", ROOT / "requirements-colab.txt")
    _pip("uninstall", "--quiet", "--yes", "halfspaces")
    before = set(_pip("freeze").splitlines())

    cells = [new_markdown_cell("# Trial"), new_code_cell("import halfspaces")]
    notebook = readers_copy(new_notebook(cells=cells))
    with tempfile.TemporaryDirectory() as scratch:
        name, contents = wheel()
        Path(scratch, name).write_bytes(contents)
        execute(notebook, Path(scratch), PYTHON)
    if notebook.cells[-1].outputs:
        raise SystemExit(f"The library was not installed: {notebook.cells[-2].outputs}")
    if replaced := before - set(_pip("freeze").splitlines()):
        raise SystemExit(f"Installing the library replaced {sorted(replaced)}.")
    print(PYTHON)


if __name__ == "__main__":
    main()
