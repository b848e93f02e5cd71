"""Cuts a source's text into the sentences that are searched, embedded and shown."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from chitlint.base.patterns import lazy
from chitlint.matching.folding import VOWEL_SIGNS

Span = tuple[int, int]

#: Stored vectors and search indexes are keyed by this. Raise it when the cuts change.
VERSION = 1
_END = lazy(r"[.?!][\d,–”’\")\]]*(?=\s+[^a-z\s,;)])|[。！？।]")
_ABBREVIATION = lazy(
    r"(?:\b(?:al|approx|ca|cf|e\.g|i\.e|[Ee]qs?|[Ff]igs?|[Rr]efs?|vs|No|Dr|Mrs?|Prof|St|spp?|pp?)"
    r"|(?<![\w°-])[A-Z])\Z"
)
_BLANK_LINE = lazy(r"\n\s*\n")
_HEADING = lazy(r"([^\n]{2,90}[^\n.,;:\s-]) *\n\s*(?=([A-Z][^\n]*))")
_WORD = lazy(rf"(?:[^\W\d_]|[{VOWEL_SIGNS}]){{2,}}")
#: What only a reference list has. Parts of one can lie outside the span that was found for it.
_REFERENCE = lazy(
    r"[a-z], [A-Z]\.(?: ?[A-Z]\.)*(?:,| &| and) [A-Z][\w-]+, [A-Z]\.|\d[–-]\d+ \((?:19|20)\d\d\)|"
    r"\b(?:19|20)\d\d; ?\d+(?: ?\(\d+\))?: ?e?\d|(?:[A-Z][a-z]+ [A-Z]{1,2}, ){3}"
)
_LONGEST = 700  # characters
_FEWEST_WORDS = 4


def sentences(text: str, *, paged: bool) -> list[Span]:
    """Those that read as prose. On *paged* text a blank line may be a removed header."""
    cuts = {0, len(text)}
    for stop in _END.finditer(text):
        at = stop.start()
        is_decimal = text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit()
        if not is_decimal and not _ABBREVIATION.search(text, max(0, at - 7), at):
            cuts.add(stop.end())
    if not paged:
        cuts.update(blank.start() for blank in _BLANK_LINE.finditer(text))
    pieces = (piece for span in pairwise(sorted(cuts)) for piece in _parts(text, *span))
    return [(start, end) for start, end in pieces if _is_prose(text[start:end])]


def _parts(text: str, start: int, end: int) -> Iterator[Span]:
    """Any headings before the sentence, then the sentence in pieces of bounded length."""
    piece = text[start:end]
    start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
    while heading := _HEADING.match(text, start, end):
        following = (text.find("\n", heading.end()) + 1 or len(text)) - heading.end()
        if len(heading[1]) > 0.75 * following:
            break
        yield heading.span(1)
        start = heading.end()
    while end - start > _LONGEST:
        low, high = start + _LONGEST // 3, min(start + _LONGEST, end - _LONGEST // 4)
        places = (text.rfind(mark, low, high) for mark in ";\n ")
        cut = next((at for at in places if at > 0), high) + 1
        yield start, cut
        start = cut
    yield start, end


def _is_prose(text: str) -> bool:
    words = _WORD.findall(text)
    letters = sum(map(len, words))
    is_long_enough = len(words) >= _FEWEST_WORDS or (letters > 12 and max(text) > "\u2e80")
    is_wordy = 2 * letters > len("".join(text.split()))
    return is_long_enough and is_wordy and not _REFERENCE.search(text)
