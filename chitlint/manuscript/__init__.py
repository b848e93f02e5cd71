"""A draft in any format, read into a Document.

A format is a module with ``read(files, path, prose)`` and a line in ``READERS``. If its documents
have a ``reader_state``, it also has ``read_stretch`` and ``SECTION_START``.
"""

from __future__ import annotations

import posixpath
from importlib import import_module
from types import ModuleType

from chitlint.base import limits
from chitlint.base.errors import Problem
from chitlint.base.files import Files, join, suffix
from chitlint.manuscript.document import Block, Document, TextFile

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


def reader_of(path: str) -> ModuleType:
    return import_module(f"{__name__}.{READERS[suffix(path)]}")


def verbatim_links(blocks: list[Block]) -> list[str]:
    return [
        join(posixpath.dirname(block.file.path), target.partition("#")[0])
        for block in blocks
        if block.links and "verbatim" in block.text.lower()
        for _, _, target in block.links
    ]


def read(files: Files, path: str, *, prose: bool = True) -> Document:
    """Read *path* and its includes. Without *prose*, blocks are left out, which is quicker."""
    try:
        document: Document = limits.within_time(lambda: reader_of(path).read(files, path, prose))
        document.verbatim_links = verbatim_links(document.blocks)
    except (RecursionError, TimeoutError) as error:
        problem = Problem(path, "it is nested too deeply", "Flatten the markup.")
        if isinstance(error, TimeoutError):
            cause = f"it takes more than the limit of {limits.SECONDS} seconds to read"
            problem = Problem(path, cause, "Look for brackets that are never closed.")
        document = Document(path)
        document.files[path] = TextFile(path, "")
        document.problems.append(problem)
        document.reader_state = {}
    return document
