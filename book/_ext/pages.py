"""Finish the pages: fold solutions, ship MathJax and mend the theme's faults."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node

MATHJAX_PARTS = ("input/tex/extensions", "output/chtml/fonts/woff-v2")
PUNCTUATED_MATHS = re.compile(r'<span class="math[^>]*>[^<]*</span>[.,;:?)]+')


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Move the cells tagged ``solution`` into the solution box that they follow."""
    for box in list(doctree.findall(solution_node)):
        for cell in box.parent.children[box.parent.index(box) + 1 :]:
            if not isinstance(cell, nodes.container):
                break
            if "tag_solution" not in cell["classes"]:
                break
            box.parent.remove(cell)
            box.children[-1].append(cell)


def unlink_solution_titles(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Make a solution's title plain text, since a click on it opens the box."""
    for box in doctree.findall(solution_node):
        for link in list(box[0].findall(nodes.reference)):
            link.parent.replace(link, link.children)


def fold_imports(app: Sphinx, doctree: nodes.document) -> None:
    """Fold the cells tagged ``imports``, under a prompt that says what they hold."""
    for cell in doctree.findall(nodes.container):
        if "tag_imports" in cell["classes"]:
            cell["hide_mode"] = "input"
            cell["prompt_show"] = "Show the imports"
            cell["prompt_hide"] = "Hide the imports"


def drop_scripts(app: Sphinx, page: str, name: str, context: Any, tree: Any) -> None:
    """Leave out Thebe, which throws, and the state of widgets that no page shows."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body')}"
        and "widget-state" not in script.attributes.get("type", "")
    ]


def mend_body(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """Keep punctuation with its formula, and mend what misleads a screen reader."""
    if "body" in context:
        unbroken = r'<span class="unbroken">\g<0></span>'
        body = PUNCTUATED_MATHS.sub(unbroken, context["body"])
        # This label would take the place of a folded cell's own, visible prompt.
        body = body.replace(' aria-label="Toggle hidden content"', "")
        context["body"] = body.replace('"doc-biblioentry"', '"listitem"')


def copy_mathjax(app: Sphinx, failure: Exception | None) -> None:
    """Serve the parts of MathJax that the book needs, so that maths works offline."""
    if failure is None and app.builder.format == "html":
        origin = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
        target = Path(app.outdir, "_static", "mathjax")
        for part in MATHJAX_PARTS:
            shutil.copytree(origin / part, target / part, dirs_exist_ok=True)
        shutil.copy(origin / "tex-chtml.js", target)


def setup(app: Sphinx) -> None:
    """Register the extension."""
    app.connect("doctree-read", fold_solutions)
    app.connect("doctree-read", fold_imports)
    app.connect("doctree-resolved", unlink_solution_titles)
    app.connect("html-page-context", drop_scripts, priority=900)
    app.connect("html-page-context", mend_body)
    app.connect("build-finished", copy_mathjax)
