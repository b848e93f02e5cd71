"""A draft in any format, read into a Document.

A format is a module with ``read(files, path, prose)`` and a line in ``READERS``.
"""

from __future__ import annotations

import sys

from chitlint.base import limits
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
    ".ipynb": "markdown",
    ".typ": "typst",
}


def format_of(path: str) -> str | None:
    return READERS.get(suffix(path))


def read(files: Files, path: str, *, prose: bool = True) -> Document:
    """Read *path* and its includes. Without *prose*, blocks are left out, which is quicker."""
    module = f"{__name__}.{READERS[suffix(path)]}"
    __import__(module)
    try:
        document: Document = limits.within_time(
            lambda: sys.modules[module].read(files, path, prose)
        )
    except (RecursionError, TimeoutError) as error:
        problem = Problem(path, "it is nested too deeply", "Flatten the markup.")
        if isinstance(error, TimeoutError):
            cause = f"it takes more than the limit of {limits.SECONDS} seconds to read"
            problem = Problem(path, cause, "Look for brackets that are never closed.")
        document = Document(path)
        document.files[path] = TextFile(path, "")
        document.problems.append(problem)
    return document
