"""The Typst reader."""

from __future__ import annotations

from chitlint.base.files import Files
from chitlint.manuscript.document import Document
from chitlint.manuscript.typst.reader import Reader


def read(files: Files, path: str, prose: bool) -> Document:
    return Reader(files, path, prose).read()
