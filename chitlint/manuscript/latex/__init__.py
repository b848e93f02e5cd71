"""The LaTeX reader."""

from __future__ import annotations

from chitlint.base.decoding import WESTERN
from chitlint.base.files import Files
from chitlint.manuscript.document import Document, Span, Stretch
from chitlint.manuscript.latex.scanner import Scanner

SECTION_START = r"(?m)^(?=[ \t]*\\(?:part|chapter|(?:sub)*section)\b)"


def read_stretch(files: Files, whole: Document, stretch: Span, prose: bool) -> Stretch:
    from chitlint.manuscript.latex import stretches

    reader = stretches.StretchTypesetter if prose else stretches.StretchScanner
    return reader(files, whole.path).read_stretch(whole.reader_state or {}, stretch)


def read(files: Files, path: str, prose: bool) -> Document:
    reader = Scanner
    if prose:
        from chitlint.manuscript.latex.typesetter import Typesetter as reader
    first = reader(files, path)
    document = first.read()
    # The encoding may be named in a file that the root includes, so it is known only now.
    if first.encoding and first.encoding not in WESTERN:
        return reader(files, path, (first.encoding, *WESTERN)).read()
    return document
