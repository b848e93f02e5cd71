"""Puts in reading order a two-column page that the PDF draws row by row, across both columns."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

#: A stretch of the page's text.
Span = tuple[int, int]

#: PDFium ends a line with CR LF, or with U+FFFE in place of a hyphen.
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_SAMPLES = 6
#: The narrowest gap between two columns, and how far a line may be indented, in points.
_GUTTER, _INDENT = 9.0, 25.0
#: Text is in columns if so many rows have so many words on each side. A table's cells have fewer.
_FEWEST_ROWS, _FEWEST_WORDS = 5, 5


class _Row(NamedTuple):
    """One of the two is None where a column has no line. Both are if the line crosses the gap."""

    whole: Span
    left: Span | None
    right: Span | None


def reordered(textpage: pypdfium2.PdfTextPage, text: str) -> list[Span] | None:
    """Return the lines of *text* column by column, or None if its order is right already."""
    page = _Page(textpage, text)
    lines = [line.span() for line in _LINE.finditer(text)]
    long = [(start, end) for start, end in lines if end - start > 60]
    sampled = long[:: max(1, len(long) // _SAMPLES)] if len(long) >= _FEWEST_ROWS else []
    edges = Counter(filter(None, map(page.edge_after_gap, sampled)))
    if not edges or max(edges.values()) < 2:
        return None
    edge = edges.most_common(1)[0][0]
    rows = (page.row(line, edge) for line in lines)
    order: list[Span] = []
    for _, group in groupby(rows, lambda row: bool(row.left or row.right)):
        run = list(group)
        if sum(map(page.is_prose_on_both_sides, run)) >= max(_FEWEST_ROWS, len(run) / 3):
            order += filter(None, [*(row.left for row in run), *(row.right for row in run)])
        else:
            order += (row.whole for row in run)
    return None if order == lines else order


class _Page:
    def __init__(self, textpage: pypdfium2.PdfTextPage, text: str) -> None:
        self._textpage = textpage
        self._text = text

    def _extent(self, offset: int) -> tuple[float, float]:
        """The left and the right edge of a character."""
        index = pdfium.FPDFText_GetCharIndexFromTextIndex(self._textpage, offset)
        left, _, right, _ = self._textpage.get_charbox(max(0, index))
        return left, right

    def _gaps(self, start: int, end: int) -> list[tuple[int, float, float]]:
        """Each space's offset, with where the text before it ends and the text after it starts."""
        spaces = re.compile(r"(?<=\S) (?=\S)").finditer(self._text, start, end)
        offsets = (space.start() for space in spaces)
        return [(at, self._extent(at - 1)[1], self._extent(at + 1)[0]) for at in offsets]

    def edge_after_gap(self, line: Span) -> int | None:
        """Where the text starts after a wide gap near the middle of a line."""
        start, end = line
        margin = (end - start) * 2 // 5
        gaps = self._gaps(start + margin, end - margin)
        return next((round(after) for _, before, after in gaps if after - before > _GUTTER), None)

    def row(self, line: Span, edge: int) -> _Row:
        """Cut a line where the right column starts."""
        start, end = line
        if self._extent(start)[0] >= edge - 2:
            return _Row(line, None, line)
        if self._extent(start + len(self._text[start:end].rstrip(" \ufffe")) - 1)[1] < edge:
            return _Row(line, line, None)
        for at, before, after in self._gaps(start, end):
            if before < edge - _GUTTER + 2 and edge - 2 <= after <= edge + _INDENT:
                return _Row(line, (start, at), (at + 1, end))
        return _Row(line, None, None)

    def is_prose_on_both_sides(self, row: _Row) -> bool:
        sides = (self._text[slice(*side)] if side else "" for side in (row.left, row.right))
        return all(len(re.findall(r"[^\W\d]{2,}", side)) >= _FEWEST_WORDS for side in sides)
