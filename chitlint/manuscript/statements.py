"""Cuts each citing sentence down to the words that its citation covers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from chitlint.base.findings import Place
from chitlint.base.patterns import lazy
from chitlint.manuscript.document import (
    CITE,
    CLOSE,
    HEADING,
    MARKS,
    OPEN,
    TABLE,
    Block,
    Citation,
    Cite,
    Document,
)
from chitlint.manuscript.sentences import sentences

_WORD = lazy(r"[^\W\d_]{2,}|[\u2e80-\u9fff]")
_BETWEEN_CITES = lazy(r"(?:\W|\b(?:and|or|also|see|e\.g|et al)\b|\d|\b[A-Z][\w-]+(?= et al|, ))*")
_CLAUSE_END = lazy(
    r"\s*[)\]]*\s*(?:[,;:—–]|\.(?!\w)|(?:and|but|while|whereas|although|though|yet|which|so|or)\b)"
    r"(?![^()\[\]]*[)\]])"
)
_CLAUSE_START = lazy(
    r"(?:;\s|,?\s(?:but(?! also| not)|whereas|while|although|though)\s)(?![^()\[\]]*[)\]])"
)
_CONTRAST = lazy(r"[\s)\],]*(?:;|(?:whereas|while|although)\b)")
_CONNECTIVE = lazy(
    r"(?i)[\W_]*(?:(?:and|but|while|whereas|although|though|yet|however|moreover|furthermore|"
    r"thus|therefore|hence|indeed|notably|importantly|interestingly|similarly|likewise|finally|"
    r"additionally|also|recently|nevertheless|conversely|in (?:addition|contrast|fact|particular)"
    r"(?=,)|for (?:example|instance))\b[\s,]*)*"
)
_REPORTED = lazy(
    r"(?i)(?:.{0,90}?\b(?:show(?:s|n|ed)?|f(?:ou|i)nds?|report(?:s|ed)?|demonstrate[sd]?|"
    r"suggest(?:s|ed)?|reveal(?:s|ed)?|propose[sd]?|argue[sd]?|observe[sd]?|conclude[sd]?|"
    r"indicate[sd]?|note[sd]?|claim(?:s|ed)?|known|established|confirm(?:s|ed)?),? that,?"
    r"|according to[^,]{0,40},)\s+"
)
_ANAPHOR = lazy(r"(?i)(?:they|their|it|its|he|she|such|th(?:is|ese|ose)|the (?:same|latter))\b")
_OWN = lazy(
    r"(?i)\b(?:(?:we|I)\s+(?:\w+ly |also |then |first )?(?:use|follow|adopt|appl|employ|refer|"
    r"build|built|extend|implement|compar|train|evaluat|ran|run|perform|cho|thank|rel[yi])|"
    r"as (?:previously )?described|for (?:a |an |more |further )?(?:\w+ )?(?:review|survey|"
    r"overview|detail))|\A\W*(?:(?:in (?:accordance|line|agreement|contrast|addition)|consistent|"
    r"similar(?:ly)?|compared|contrary) (?:with|to)|(?:un)?like|following)\b[^,]*\Z"
)
_POINTER = lazy(r"(?i)\b(?:see also|but see|cf|vgl|contra)\b[.,]?\s*\Z")
_LEFTOVERS = lazy(rf"\s*[(\[][^()\[\]]{{0,90}}{CITE}[^()\[\]]{{0,120}}(?:[)\]]|\Z)|\s*{CITE}")
_PLAIN = str.maketrans({**dict.fromkeys(MARKS, " "), OPEN: "“", CLOSE: "”"})
#: A clause with fewer words does not stand alone; a statement with fewer claims nothing.
_CLAUSE, _FEWEST = 8, 3


class Statement(NamedTuple):
    """What a group of citations is given for. *text* is "" if they only point somewhere."""

    block: Block
    start: int
    end: int
    citations: list[Citation]
    text: str
    #: The sentence before, where *text* opens with "they", "this" or the like.
    antecedent: str = ""
    #: The whole sentence that it is part of.
    sentence: str = ""

    @property
    def place(self) -> Place:
        return self.block.place(self.start, self.end)


class _Group(NamedTuple):
    start: int
    end: int
    cites: list[Cite]
    #: Whether it is a part of the sentence, as in "Roe (2020) shows".
    is_narrative: bool


def statements(document: Document) -> list[Statement]:
    hosts = [block for block in document.blocks if block.kind not in (HEADING, TABLE)]
    notes = (note for block in hosts for blocks in block.notes.values() for note in blocks)
    bare = {note for note in notes if _words(note.text) < _CLAUSE}
    hosts = [block for block in hosts if (block.cites or block.notes) and block not in bare]
    return [statement for block in hosts for statement in _of_block(block, bare)]


def plain(text: str) -> str:
    """Prose on one line, without its citations and what else is not text."""
    text = " ".join(_LEFTOVERS.sub("", text).translate(_PLAIN).split())
    return re.sub(r" (?=[,.;:])|[,;](?=[,.;:])", "", text)


def _words(text: str) -> int:
    return len(_WORD.findall(text))


def _of_block(block: Block, bare: set[Block]) -> Iterator[Statement]:
    """The citations in a *bare* footnote, one with no words to speak of, are its anchor's."""
    cites = list(block.cites.items())
    for at, notes in block.notes.items():
        cites += [(at, cite) for note in notes if note in bare for cite in note.cites.values()]
    cites.sort(key=lambda item: item[0])
    spans = sentences(block)
    for index, (start, end) in enumerate(spans):
        low = start if index else 0
        high = spans[index + 1][0] if index + 1 < len(spans) else len(block.text)
        groups = _groups(block.text, [item for item in cites if low <= item[0] < high])
        if groups:
            start, end = min(start, groups[0].start), max(end, groups[-1].end)
        before = plain(block.text[slice(*spans[index - 1])]) if index and groups else ""
        for position in range(len(groups)):
            yield _statement(block, start, end, groups, position, before)


def _groups(text: str, cites: list[tuple[int, Cite]]) -> list[_Group]:
    groups: list[_Group] = []
    for at, cite in cites:
        if groups and (at < groups[-1].end or _BETWEEN_CITES.fullmatch(text, groups[-1].end, at)):
            groups[-1] = groups[-1]._replace(end=at + 1, cites=[*groups[-1].cites, cite])
        else:
            is_aside = text.rfind("(", max(0, at - 90), at) > text.rfind(")", 0, at)
            groups.append(_Group(at, at + 1, [cite], cite.narrative and not is_aside))
    return groups


def _statement(
    block: Block, start: int, end: int, groups: list[_Group], position: int, before: str
) -> Statement:
    text, group = block.text, groups[position]
    first, last = _covered(text, start, end, groups, position)
    citations = [citation for cite in group.cites for citation in cite.citations]
    claim = text[first:last]
    if group.is_narrative:
        claim = f"{text[first : group.start]}the study{text[group.end : last]}"
    claim = plain(claim)
    is_pointer = _POINTER.search(citations[0].prefix if citations else "") or _POINTER.search(
        text, max(0, group.start - 12), group.start
    )
    is_pointer = is_pointer or _OWN.search(claim)
    for opening in (_CONNECTIVE, _REPORTED):
        if (found := opening.match(claim)) and _words(claim[found.end() :]) >= _FEWEST:
            is_word = opening is _REPORTED or any(map(str.isalpha, found[0]))
            claim = claim[found.end() :] if is_word else claim.lstrip(" ,;:)]")
    claim = claim.rstrip(" .,;:([")
    if is_pointer or _words(claim) < _FEWEST:
        return Statement(block, first, last, citations, "")
    antecedent = before if _ANAPHOR.match(claim) else ""
    claim = f"{claim[0].upper()}{claim[1:]}."
    return Statement(block, first, last, citations, claim, antecedent, plain(text[start:end]))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the words between two citations are a clause, and not one more item of a list."""
    fewest = _CLAUSE - 3 if _CONTRAST.match(text, start) else _CLAUSE
    return _words(text[start:end]) >= fewest and bool(_CLAUSE_END.match(text, start))


def _covered(
    text: str, start: int, end: int, groups: list[_Group], position: int
) -> tuple[int, int]:
    """A citation covers the words back to the last one. A narrative one covers what follows."""
    group, later = groups[position], groups[position + 1 :]
    first = start
    for earlier in reversed(groups[:position]):
        if earlier.is_narrative or group.is_narrative:
            joints = [j.end() for j in _CLAUSE_START.finditer(text, earlier.end, group.start)]
            if joints:
                first = joints[-1]
                break
        elif _stands_alone(text, earlier.end, group.start):
            first = group.start - len(text[earlier.end : group.start].lstrip(" \n,;:)]"))
            break
    if not group.is_narrative:
        joints = [j.end() for j in _CLAUSE_START.finditer(text, first, group.start)]
        first = max((j for j in joints if _words(text[j : group.start]) >= _CLAUSE), default=first)
        is_whole = _words(text[first : group.start]) >= _CLAUSE - 3
        if is_whole and _CLAUSE_END.match(text, group.end):
            closing = re.compile(r"\s*[)\]]|").match(text, group.end)
            return first, closing.end() if closing else group.end
    stops = (joint.start() for joint in _CLAUSE_START.finditer(text, group.end, end))
    stop = next((at for at in stops if _words(text[first:at]) >= _CLAUSE - 3), end)
    return first, stop if later else end
