"""Gathers what a TikZ picture needs in order to be compiled apart from its document."""

from __future__ import annotations

import posixpath
import re

from chitlint.base.patterns import lazy
from chitlint.manuscript.document import Document, Picture, Span, TextFile
from chitlint.manuscript.latex.arguments import Cursor

_BEGIN = lazy(r"(?m)^[^%\n]*?(\\begin\{document\})")
_SETTING = lazy(
    r"(?m)^[ \t]*(\\(?:tikzset|tikzstyle|usetikzlibrary|usepgfplotslibrary|pgfplotsset|definecolor|"
    r"colorlet|(?:re)?newcommand|providecommand|def|newlength|setlength|pgfmathsetmacro|"
    r"pgfdeclarelayer|pgfsetlayers))\b\*?"
)
_BETWEEN = lazy(r"[ \t=]*(?:\\[a-zA-Z@]+(?:#\d)*(?=[ \t]*[{\[]))?[ \t]*(?=[{\[])")
_SCALED = lazy(r"(?:resize|scale|adjust|rotate)box|sideways|landscape|standalone\[")
#: For a picture in a file that no root document includes.
_PLAIN = (
    "\\documentclass{article}\n\\usepackage{amsmath,tikz}\n\\usetikzlibrary{arrows.meta,backgrounds,"
    "calc,decorations.pathreplacing,fit,matrix,positioning,shapes}\n"
)


def described(document: Document, span: Span, inputs: list[Span]) -> Picture:
    """*inputs* are the include commands through which the picture's file was reached."""
    places = [*inputs, span]
    own = [file for file in (span.file, document.files[document.path]) if _preamble(file)]
    settings = [s for place in places for s in _settings(place.file, place.start, document)]
    before = " ".join(
        p.file.text[max(0, p.start - 200) : p.start].rpartition("\\end{")[2] for p in places
    )
    preamble = _preamble(own[0]) if own else _PLAIN
    folder = posixpath.dirname(own[0].path if own else span.file.path)
    has_page = bool(own) and "{standalone}" not in preamble.partition("\\usepackage")[0]
    return Picture(
        span, preamble, settings, folder, must_fit=has_page and not _SCALED.search(before)
    )


def _preamble(file: TextFile) -> str:
    begin = _BEGIN.search(file.text)
    text = file.text[: begin.start(1)] if begin else ""
    return "" if "{subfiles}" in text.partition("\\usepackage")[0] else text


def _settings(file: TextFile, before: int, document: Document) -> list[Span]:
    """Styles, colours and macros that the file's body defines before an offset."""
    begin = _BEGIN.search(file.text)
    earlier = [picture.span for picture in document.pictures if picture.span.file is file]
    found, at = [], begin.end() if begin else 0
    while setting := _SETTING.search(file.text, at, before):
        cursor = Cursor(file, setting.end(), before)
        while (gap := _BETWEEN.match(file.text, cursor.at, before)) and gap.end() < before:
            cursor.at = gap.end()
            if not cursor.group(file.text[cursor.at]):
                break
        at, start = cursor.at, setting.start(1)
        if not any(other.start <= start < other.end for other in earlier):
            text = re.sub(r"^\\(?:re)?newcommand", r"\\DeclareRobustCommand", file.text[start:at])
            found.append(Span(text, file, start, at))
    return found
