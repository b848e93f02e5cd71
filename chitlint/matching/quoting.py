"""Finds a quotation, with the liberties that quoting allows: ellipses, brackets and [sic]."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from chitlint.base.patterns import lazy
from chitlint.matching import exact, noise
from chitlint.matching.exact import Found, Wording
from chitlint.matching.folding import count_words, fold
from chitlint.matching.text import PAGE_BREAK, SourceText

#: Stands for something in a quotation that cannot be compared, such as a formula.
WILDCARD = "\ufdd2"

_DOTS = r"(?:\.\s?){3,}|…+\.?|⋯+"
_REMARK = (
    r"sic\W*|!|(?:my |our )?(?:emphas[ie]s|italics)(?: (?:added|mine|ours|in (?:the )?original))?"
    r"|herv(?:\.|orh)[^()\[\]]*|(?:nous soulignons|je souligne)|citations? omitted"
)
#: French puts the speaker inside the marks: « Les marées, écrit-il, règlent… »
_ASIDE = r",\s\w+-(?:t-)?(?:ils?|elles?|on)\s?,"
_EDIT = lazy(
    rf"(?P<remark>[\[(]\s*(?i:{_REMARK})\s*[\])]|{_ASIDE})"
    rf"|(?P<ellipsis>[\[(]\s*(?:{_DOTS})\s*[\])]|{_DOTS})"
    rf"|(?P<bracket>\[[^\[\]]*\]|(?<=[^\W\d])\([^\W\d]{{1,3}}\)|{WILDCARD}+)"
)
NEGATION = lazy(
    r"(?i)\b(?:not|no|never|neither|nor|none|cannot|without|hardly|nicht|kein\w*|nie|pas|jamais)\b"
    r"|n['’]t\b"
)
#: How much an ellipsis may leave out, in characters: about a page.
NEAR = 3_000
_REPLACED_WORDS = 8
_BRACKET = r"\[[^\[\]]*\]"


class Quoted(NamedTuple):
    """Where a quotation is. *negation* is a negating word that an omission hides."""

    parts: tuple[Found, ...]
    negation: str = ""

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def skips(self) -> list[tuple[int, int]]:
        return [skip for part in self.parts for skip in part.skips]

    @property
    def doubt(self) -> str:
        return next((part.doubt for part in self.parts if part.doubt), "")


class Part(NamedTuple):
    """A stretch that must be exact, and the author's edit before it ("" for an ellipsis)."""

    wording: Wording
    bracket: str


def split(quotation: str) -> list[Part]:
    text = _EDIT.sub(lambda edit: " " if edit["remark"] else edit[0], quotation)
    parts: list[Part] = []
    done = 0
    edits: list[str] = []
    for edit in [*_EDIT.finditer(text), None]:
        piece = text[done : edit.start() if edit else len(text)]
        wording = Wording(
            piece,
            open_start=bool(edits and edits[-1]) and piece[:1].isalpha(),
            open_end=bool(edit and edit["bracket"]) and piece[-1:].isalpha(),
        )
        if wording.folded:
            parts.append(Part(wording, "".join(edits) if all(edits) else ""))
            edits = []
        if edit:
            done = edit.end()
            edits.append(edit["bracket"] or "")
    return parts


def between_omissions(quotation: str) -> list[str]:
    """The stretches that ellipses part it into."""
    marked = _EDIT.sub(lambda edit: "\0" if edit["ellipsis"] else edit[0], quotation)
    return [part.strip() for part in marked.split("\0") if fold(part)]


def without_edits(quotation: str) -> str:
    """The words that the quotation takes from its source."""
    return _EDIT.sub(lambda edit: "" if len(edit[0]) <= 3 and edit["bracket"] else " ", quotation)


def find(quotation: str, source: SourceText) -> list[Quoted]:
    """The places that have the quotation; doubtful ones only if there is no other."""
    found = _find(quotation, source)
    if not found and (whole := source.with_furniture(quotation)):
        found = _find(quotation, whole)
    return found


def _find(quotation: str, source: SourceText) -> list[Quoted]:
    edited = _EDIT.search(quotation)
    found = []
    if WILDCARD not in quotation:  # any brackets and dots may be the source's own
        found = [Quoted((place,)) for place in exact.find(Wording(quotation), source)]
    if edited and not any(not place.doubt for place in found) and (parts := split(quotation)):
        anchor = max(range(len(parts)), key=lambda index: len(parts[index].wording.folded))
        joiner = _Joiner(parts, source)
        for place in islice(exact.find(parts[anchor].wording, source), 20):
            before = joiner.chain(anchor, place, -1)
            after = joiner.chain(anchor, place, 1) if before is not None else None
            if before is None or after is None:
                continue
            places = (*reversed(before), place, *after)
            if _keeps_outer_brackets(quotation, places, source.text):
                found.append(Quoted(places, _hidden_negation(places, parts, source.text)))
    return [place for place in found if not place.doubt] or found


class _Joiner:
    """Finds a quotation's other parts, outwards from one that has been found."""

    def __init__(self, parts: list[Part], source: SourceText) -> None:
        self._parts = parts
        self._source = source
        self._dead_ends: set[tuple[int, int, int]] = set()

    def chain(self, index: int, found: Found, step: int) -> list[Found] | None:
        """The places of the parts after (*step* 1) or before (-1) part *index*, nearest first."""
        if not 0 <= index + step < len(self._parts):
            return []
        if (index, found.start, step) not in self._dead_ends:
            self._dead_ends.add((index, found.start, step))
            for place in self._neighbours(index, found, step):
                if (rest := self.chain(index + step, place, step)) is not None:
                    self._dead_ends.remove((index, found.start, step))
                    return [place, *rest]
        return None

    def _neighbours(self, index: int, found: Found, step: int) -> list[Found]:
        source, wording = self._source, self._parts[index + step].wording
        edge = found.end if step > 0 else found.start
        low, high = sorted((edge, edge + step * NEAR))
        reach = 2 * NEAR if PAGE_BREAK in source.text[max(0, low) : high] else NEAR
        if step > 0:
            later = islice(exact.find_between(wording, source, edge, edge + reach), 4)
            return [
                p for p in later if _may_omit(self._parts[index + 1], source.text[edge : p.start])
            ]
        earlier = exact.find_between(wording, source, edge - reach - len(wording.text), edge)
        nearest = [place for place in earlier if place.end <= edge][:-5:-1]
        return [p for p in nearest if _may_omit(self._parts[index], source.text[p.end : edge])]


def _may_omit(part: Part, omitted: str) -> bool:
    """Whether the edit before *part* can stand for the source's *omitted* text."""
    if not part.bracket or PAGE_BREAK in omitted:
        return True
    if WILDCARD in part.bracket:
        return len(omitted) < 400
    own = re.fullmatch(rf"[^\w\[\]]*((?:{_BRACKET}[^\w\[\]]*)+)", omitted)
    if own and _is_altered(part.bracket, own[1]):
        return False
    return count_words(noise.MARKER.sub("", omitted)) <= _REPLACED_WORDS + count_words(part.bracket)


def _is_altered(ours: str, theirs: str) -> bool:
    """Whether the draft's brackets stand for the source's own brackets, and differ from them.

    An insertion in words may stand where the source has a reference marker.
    """
    if WILDCARD in ours or not fold(ours):
        return False
    if noise.MARKER.match(theirs) and not fold(ours).isdigit():
        return False
    if (numbers := _references(ours)) and numbers == _references(theirs):
        return False
    brackets = SourceText("".join(re.findall(_BRACKET, theirs)) + " end", paged=False)
    return not any(place.start <= 2 for place in exact.find(Wording(f"{ours} end"), brackets))


def _references(marker: str) -> list[int]:
    """The numbers in a marker such as ``[3-5, 9]``, which may as well be written ``[3,4,5,9]``."""
    if re.search(r"[^\W\d]|\d\.\d", marker):
        return []
    ranges = re.findall(r"(\d{1,3})(?:\s*[–−\xad-]\s*(\d{1,3}))?", marker)
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def _keeps_outer_brackets(quotation: str, places: tuple[Found, ...], text: str) -> bool:
    """Whether brackets that open or close a quotation agree with any that the source has there."""
    start, end = places[0].start, places[-1].end
    sides = (
        (rf"\A\W*?({_BRACKET})(?!\w)", rf"({_BRACKET})[\s)]*\Z", text[max(0, start - 200) : start]),
        (rf"\s({_BRACKET})\W*\Z", rf"\A[\s(]*({_BRACKET})", text[end : end + 200]),
    )
    for in_quotation, in_source, beside in sides:
        ours, theirs = re.search(in_quotation, quotation), re.search(in_source, beside)
        edit = _EDIT.fullmatch(ours[1]) if ours else None
        if edit and edit["bracket"] and theirs and _is_altered(edit[0], theirs[1]):
            return False
    return True


def _hidden_negation(places: tuple[Found, ...], parts: list[Part], text: str) -> str:
    """A negation left out so shortly before the next words that it is likely to govern them."""
    for before, after, part in zip(places, places[1:], parts[1:], strict=False):
        omitted = re.sub(r"(?i)\bnot only\b", "", text[before.end : after.start])
        words = re.split(r"[.?!;]\s", omitted)[-1].split()
        negation = NEGATION.search(" ".join(words if len(words) <= 12 else words[-4:]))
        if negation and not NEGATION.search(part.bracket):
            return negation[0]
    return ""
