"""The LaTeX reader."""

from __future__ import annotations

from chitlint.base.files import Files
from chitlint.manuscript.document import Document
from chitlint.manuscript.latex.scanner import Scanner


def read(files: Files, path: str, prose: bool) -> Document:
    if not prose:
        return Scanner(files, path).read()
    from chitlint.manuscript.latex.typesetter import Typesetter

    return Typesetter(files, path).read()
