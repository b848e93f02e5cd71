"""A draft in any format, read into a Document.

A format is a module with ``read(files, path, prose)`` and a line in ``READERS``.
"""

from __future__ import annotations

import sys

from chitlint.base.errors import Problem
from chitlint.base.files import Files, suffix
from chitlint.manuscript.document import Document, TextFile

READERS = {
    ".tex": "latex",
    ".ltx": "latex",
    ".tikz": "latex",
    ".rnw": "latex",
    ".md": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
}


def format_of(path: str) -> str | None:
    return READERS.get(suffix(path))


def read(files: Files, path: str, *, prose: bool = True) -> Document:
    """Read *path* and its includes. Without *prose*, blocks are left out, which is quicker."""
    module = f"{__name__}.{READERS[suffix(path)]}"
    __import__(module)
    try:
        document: Document = sys.modules[module].read(files, path, prose)
    except RecursionError:
        document = Document(path)
        document.files[path] = TextFile(path, "")
        document.problems.append(Problem(path, "it is nested too deeply", "Flatten the markup."))
    return document
