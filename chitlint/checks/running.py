"""Follows the running source: the works that a reader has in mind at a place in a section."""

from __future__ import annotations

import re
from typing import NamedTuple

from chitlint.base.patterns import lazy
from chitlint.manuscript.document import FOOTNOTE, HEADING, NOTE, Block, Cite, Document
from chitlint.manuscript.quotations import IBID, Piece

_PAGES = r"(?:(?:pp?|ss?)\.|pages?)\s*\d[\d\s,–-]*(?:ff?\.?)?"
_POINTER = (
    rf"(?P<ibid>{IBID})[\s.,:]*(?P<after>[^()\[\]]{{0,40}})"
    rf"|(?:(?:19|20)\d\d[a-z]?[,:]\s*)?(?P<page>{_PAGES}|\d{{1,3}}(?:[–-]\d{{1,3}})?)"
    r"(?:[,;][^()\[\]\d]{0,40})?"
)
_IN_BRACKETS = lazy(rf"(?i)\S?[\s,.;]*(?:\(|\[(?!\d))(?:{_POINTER})[)\]]")
_IN_A_NOTE = lazy(rf"(?i)\s*(?:{_POINTER})(?:\.|\s*\Z)")
_NOTE_FOLLOWS = lazy(rf"\S?[\s,.;:!?]*{NOTE}")
#: How far a reader is taken to look in a very long section, in paragraphs.
_REACH = 100


class Pointer(NamedTuple):
    """An "ibid." or a bare page after a quotation."""

    is_ibid: bool
    locator: str


def pointer_after(piece: Piece) -> Pointer | None:
    block = piece.block
    found = _IN_BRACKETS.match(block.text, piece.end)
    anchor = _NOTE_FOLLOWS.match(block.text, piece.end)
    if not found and anchor and (note := block.notes.get(anchor.end() - 1)):
        found = _IN_A_NOTE.match(note[0].text)
    if not found:
        return None
    return Pointer(bool(found["ibid"]), (found["page"] or found["after"] or "").strip(" ."))


class Running:
    def __init__(self, document: Document) -> None:
        #: For each block, all the blocks of its section, and its position among them.
        self._sections: dict[Block, tuple[list[Block], int]] = {}
        section: list[Block] = []
        for block in (block for block in document.blocks if block.kind != FOOTNOTE):
            if block.kind == HEADING or (section and section[-1].file is not block.file):
                section = []
            self._sections[block] = section, len(section)
            section.append(block)

    def around(self, piece: Piece) -> tuple[list[Cite], list[Cite]]:
        """Return the citations of its section before and after *piece*, the nearest first."""
        block, at = piece.block, piece.start
        before = [cite for _, cite in reversed(block.cites_between(0, at))]
        after = [cite for _, cite in block.cites_between(at, len(block.text))]
        if block.host:
            anchor = next(at for at, notes in block.host.notes.items() if block in notes)
            earlier, later = self.around(Piece(block.host, anchor, anchor))
            return before + earlier, after + later
        section, position = self._sections.get(block, ([block], 0))
        above = section[max(0, position - _REACH) : position]
        before += (cite for b in reversed(above) for cite in reversed(_cites(b)))
        after += (cite for b in section[position + 1 : position + _REACH] for cite in _cites(b))
        return before, after


def _cites(block: Block) -> list[Cite]:
    return [cite for _, cite in block.cites_between(0, len(block.text))]


def names_in(sentence: str) -> list[str]:
    """The words that may be an author's family name."""
    return [
        word for word in re.findall(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*", sentence) if word[0].isupper()
    ]
