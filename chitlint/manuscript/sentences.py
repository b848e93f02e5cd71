"""Cuts a block's prose into sentences."""

from __future__ import annotations

from chitlint.base.patterns import lazy
from chitlint.manuscript.document import CITE, DISPLAY, NOTE, Block

_END = lazy(rf"[.?!…][\"'”’»)\]\ufdd5{NOTE}]*(?=\s|{CITE}|$)|[。！？][」』]?")
_ABBREVIATIONS = frozenset(
    """al approx ca cf ch chap co dr ebd ed eds eq eqs fig figs ibid inc jr ltd mr mrs ms no nos
    p pp prof qtd ref refs resp sec sect sp spp st suppl tab trans var viz vgl vol vs zit""".split()
)
_LAST_WORD = lazy(r"[\w.]*\Z")
_HAS_WORD = lazy(r"[^\W_]")


def sentences(block: Block, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """Stretches of the text, less surrounding space. A citation after a full stop is kept."""
    text = block.text
    end = len(text) if end is None else end
    cuts = []
    for stop in _END.finditer(text, start, end):
        cut = stop.end()
        following = _after_space(text, cut, end)
        cite = block.cites.get(following) if following < end else None
        if cite and not cite.narrative:
            cut = following + 1
            following = _after_space(text, cut, end)
        if following < end and _ends_sentence(text, stop.start(), text[following]):
            cuts.append(cut)
    found = []
    for first, last in zip([start, *cuts], [*cuts, end], strict=True):
        piece = text[first:last]
        if word := _HAS_WORD.search(piece):
            leftovers = len(piece) - len(piece.lstrip(f" \t\n.,;:?!{DISPLAY}"))
            found.append((first + min(leftovers, word.start()), first + len(piece.rstrip())))
    return found


def _after_space(text: str, at: int, end: int) -> int:
    while at < end and text[at].isspace():
        at += 1
    return at


def _ends_sentence(text: str, stop: int, following: str) -> bool:
    if text[stop] in "。！？":
        return True
    if following.islower() or following in ".,;":
        return False
    before = _LAST_WORD.search(text, max(0, stop - 12), stop)
    word = before[0] if before and text[stop] == "." else ""
    is_initial = (
        len(word) == 1
        and word.isupper()
        and not text[max(0, stop - 3) : stop - 1].strip().isdigit()
    )
    is_dotted = "." in word and word.replace(".", "").isalpha() and len(word) < 6  # e.g. and U.S.
    return not (is_initial or is_dotted or word.lower() in _ABBREVIATIONS)
