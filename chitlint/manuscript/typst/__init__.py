"""The Typst reader."""

from __future__ import annotations

from chitlint.base.files import Files
from chitlint.manuscript.document import Document, Span, Stretch
from chitlint.manuscript.typst.reader import Reader
from chitlint.manuscript.typst.stretches import StretchReader

SECTION_START = r"(?m)^(?==+ )"


def read_stretch(files: Files, whole: Document, stretch: Span, prose: bool) -> Stretch:
    return StretchReader(files, whole.path, prose).read_stretch(whole.reader_state or {}, stretch)


def read(files: Files, path: str, prose: bool) -> Document:
    return Reader(files, path, prose).read()
