"""The reader for Pandoc Markdown, Quarto and R Markdown."""

from __future__ import annotations

from chitlint.base.files import Files
from chitlint.manuscript.document import Document
from chitlint.manuscript.markdown.reader import Reader


def read(files: Files, path: str, prose: bool) -> Document:
    return Reader(files, path, prose).read()
