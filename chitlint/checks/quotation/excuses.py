"""Why a quotation that is not in its source's file may still be right."""

from __future__ import annotations

import re

from chitlint.checks import pages
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.matching import misreading
from chitlint.matching.nearest import Nearest

#: A book's file with fewer pages is a sample or a chapter.
_THINNEST_BOOK = 50
_OPENING = re.compile(r"[“„«‘\"](?:\W{0,4}|[^“”„«»‘’\"]{0,200}\w\W{1,3})\Z")
#: How far from a passage its credit may stand, in characters.
_CREDIT = 250


def is_misread(near: Nearest, source: Source) -> bool:
    """Whether the passage differs only where OCR or a broken font has spoilt the source."""
    return bool(near.differing and near.share >= 0.4) and all(
        misreading.explains(theirs, ours, source.text.text) for theirs, ours in near.differing
    )


def missing_part(source: Source, locator: str) -> str:
    """Say why the file seems to lack a part of the work, or return ""."""
    entry, count = source.entry, source.row.pages
    if not entry or not count:
        return ""
    printed = {label for page in range(1, count + 1) for label in source.printed([page])}
    held = {*range(1, count + 1), *(int(label) for label in printed if label.isdecimal())}
    published, wanted = pages.cited(entry.pages), pages.cited(locator)
    if len(published) > 2 * count + 2:
        return f"it has only {count} of the work's {len(published)} pages"
    if entry.is_book and count < _THINNEST_BOOK and not wanted & held:
        return "it is too short to be the whole book"
    if wanted and not wanted & (held | published):
        return f"it has no page {min(wanted)}, so it may be an excerpt or another edition"
    return ""


def credits(source: Source, start: int, end: int, cited: list[str]) -> bool:
    """Whether a source names one of the *cited* authors beside a passage."""
    own = set(source.entry.authors) if source.entry else set()
    beside = source.text.text[max(0, start - _CREDIT) : end + _CREDIT]
    names = {squash(word) for word in re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", beside)}
    return any(
        squash(name.split()[-1]) in names for name in cited if name.strip() and name not in own
    )


def only_quotes(source: Source, start: int, end: int, cited: list[str]) -> bool:
    """Whether a source has a passage from elsewhere: in quotation marks, or with a credit."""
    before = source.text.text[max(0, start - 210) : start]
    opening = _OPENING.search(before)
    is_marked = opening and (opening[0][0] != '"' or opening[0][1:2].strip())
    return bool(is_marked) or credits(source, start, end, cited)
