"""Finds what a draft sets off as quoted: spans in quotation marks, and block quotations."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from chitlint.base.findings import Place
from chitlint.base.patterns import lazy
from chitlint.manuscript.document import CITE, CLOSE, HEADING, NOTE, OPEN, Block, Document

_CLOSERS = {"“": '”"', '"': '"”', "„": '“”"', "«": "»", "»": "«", "”": "”", "「": "」", "『": "』",
            "‹": "›", "›": "‹", "‚": "‘’", "‘": "’'", "'": "'’", OPEN: CLOSE}  # fmt: skip
#: Each opener that is never closed costs a pass over the paragraph.
_MOST_UNCLOSED = 100
_SHORTEST_ITALIC = 8  # words
_SINGLE = "‘'"
#: These cannot close, so they open wherever they stand.
_ALWAYS_OPEN = f"“„「『‚{OPEN}"
_OPENER = lazy(f"[{''.join(_CLOSERS)}]")
_ASIDE = lazy(
    r"(?i)\b(?:writes?|wrote|says?|said|notes?|noted|argues?|argued|observe[sd]?|explain(?:s|ed)?"
    r"|adds?|added|continue[sd]?|remark(?:s|ed)?|conclude[sd]?|puts? it|schreibt|so|écrit|dit)\b"
)
IBID = r"(?i:ibid(?:em)?|ebd|ebenda|idem|id\.|loc\.\s?cit|a\.\s?a\.\s?O)(?![^\W\d])"
_ATTRIBUTION = lazy(
    rf"(?:(?:^|\n|(?<=[.?!”\"]) +)\s*(?:—|―|–|--)[^\n]{{0,120}}|\([^()]*{CITE}[^()]*\)"
    rf"|\([^()]*(?:verbatim|\b(?:pp?|S)\. ?\d|\b{IBID})[^()]*\)|[\s.,;{CITE}{NOTE}])+\Z"
)
_CALLOUT = lazy(r"(?i)\s*(?:\[!\w+\]|(?:note|warning|tip|todo|important|summary)\s*[:.])")


class Piece(NamedTuple):
    """A stretch of a block, without the quotation marks."""

    block: Block
    start: int
    end: int


class Quotation(NamedTuple):
    """Several *pieces* are paragraphs of one quotation, or the halves of an interrupted one."""

    pieces: list[Piece]
    is_block: bool = False
    #: Whether only italics set it off, which may as well mean stress or a title.
    is_italic: bool = False

    @property
    def text(self) -> str:
        return " … ".join(piece.block.text[piece.start : piece.end] for piece in self.pieces)

    @property
    def place(self) -> Place:
        first, last = self.pieces[0], self.pieces[-1]
        start, end = first.block.origin(first.start)[0], last.block.origin(last.end - 1)[1]
        if first.block.file is not last.block.file or end < start:
            return first.block.place(first.start, first.end)
        return first.block.file.place(start, end)


def quotations(document: Document) -> list[Quotation]:
    found: list[Quotation] = []
    blocks = [block for block in document.blocks if block.kind != HEADING]
    for number, group in groupby(blocks, lambda block: block.quote):
        run = list(group)
        inline = _inline(run)
        whole = _block_quotation(run) if number else None
        marked = sum(len(quotation.text) for quotation in inline)
        # A block quotation that is mostly one marked quotation is that quotation.
        found += [whole] if whole and marked < 0.6 * len(whole.text) else inline
        if not whole:
            found += (quotation for block in run for quotation in _in_italics(block, inline))
    return found


def _in_italics(block: Block, marked: list[Quotation]) -> list[Quotation]:
    """Passages in italics that a citation follows or introduces."""
    found = []
    for start, end in block.italics:
        beside = block.cites_between(max(0, start - 60), end + 4)
        pieces = (piece for quotation in marked for piece in quotation.pieces)
        is_marked = any(p.block is block and p.start < end and start < p.end for p in pieces)
        if beside and not is_marked and len(block.text[start:end].split()) >= _SHORTEST_ITALIC:
            found.append(Quotation(_trimmed(block, start, end), is_italic=True))
    return found


def _trimmed(block: Block, start: int, end: int) -> list[Piece]:
    text = block.text[start:end]
    start += len(text) - len(text.lstrip())
    return [Piece(block, start, start + len(text.strip()))] if text.strip() else []


def _block_quotation(blocks: list[Block]) -> Quotation | None:
    pieces = []
    for block in blocks:
        tail = _ATTRIBUTION.search(block.text, max(0, len(block.text) - 300))
        pieces += _trimmed(block, 0, tail.start() if tail else len(block.text))
    if pieces and pieces[-1].block is blocks[-1]:
        block, start, end = pieces[-1]
        line = max(start, block.text.rfind("\n", start, end) + 1)
        before = block.text[start:line].rstrip()
        follows_quoted = before.endswith(tuple('.?!”"')) if before else len(pieces) > 1
        if follows_quoted and _names_source(block.text[line:end]):
            pieces[-1:] = _trimmed(block, start, line)
    if not pieces or _CALLOUT.match(blocks[0].text):
        return None
    return Quotation(pieces, is_block=True)


def _names_source(line: str) -> bool:
    """Whether a block quotation's last line is only an author and a title, and no sentence."""
    words = [word for word in re.findall(r"[^\W\d_]+", line.partition(",")[0]) if len(word) > 3]
    return bool(words) and len(line.split()) <= 20 and all(word[0].isupper() for word in words)


def _inline(blocks: list[Block]) -> list[Quotation]:
    found: list[Quotation] = []
    carried: list[Piece] = []  # paragraphs that opened a quotation and did not close it
    for index, block in enumerate(blocks):
        text, at, unclosed = block.text, 0, 0
        while unclosed < _MOST_UNCLOSED and (opener := _OPENER.search(text, at)):
            at = opener.end()
            if not _opens(text, opener.start()):
                continue
            end = _closing(text, opener.start())
            if end is None:
                goes_on = (
                    index + 1 < len(blocks) and blocks[index + 1].text.lstrip()[0] == opener[0]
                )
                if goes_on and opener[0] not in _SINGLE:
                    carried += _trimmed(block, at, len(text))
                    break
                carried, unclosed = [], unclosed + 1
                continue
            if pieces := _trimmed(block, at, end):
                if not carried and found and _is_interrupted(found[-1].pieces[-1], pieces[0]):
                    carried = found.pop().pieces
                found.append(Quotation(carried + pieces))
            carried, at = [], end + 1
    return found


def _opens(text: str, at: int) -> bool:
    mark, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 4]
    if mark in _ALWAYS_OPEN or mark == "«":
        return True
    if before.isalnum() and before < "\u2e80":
        return False
    if before and before in f".,!?)]{CITE}":
        return False
    is_decade = mark in _SINGLE and re.match(r"\d\ds?\b", after)
    return bool(after) and not after[0].isspace() and not is_decade


def _closing(text: str, opening: int) -> int | None:
    """Where the mark at *opening* closes. Marks inside may be nested, unpaired or apostrophes."""
    mark = text[opening]
    openers = {'"': '"“', "'": "'‘"}.get(mark, mark)
    depth, possessive = 0, None
    for found in re.compile(f"[{openers}{_CLOSERS[mark]}]").finditer(text, opening + 1):
        at = found.start()
        before, after = text[at - 1], text[at + 1 : at + 3]
        starts_word = (before.isspace() or before in f"([{openers}") and after[:1].isalnum()
        if found[0] in openers and (found[0] not in _CLOSERS[mark] or starts_word):
            if possessive is not None and not depth:
                return possessive
            depth += 1
        elif CITE in after and not after[0].isalnum():  # a citation settles it
            return at
        elif mark in _SINGLE and before.isalnum() and after[:1].isalnum():
            continue
        elif depth:
            depth -= 1
        elif mark in _SINGLE and before == "s" and re.match(r"\s[a-z]", after):
            possessive = at if possessive is None else possessive
        else:
            # A quotation that begins inside one of the source's has a closer too many.
            stray = rf"[^{openers}{found[0]}{CITE}]{{1,300}}{found[0]}(?=\s?{CITE})"
            later = re.compile(stray).match(text, at + 1)
            return later.end() - 1 if later and not later[0][-2].isdigit() else at
    return possessive


def _is_interrupted(first: Piece, second: Piece) -> bool:
    """``"The tides," she writes, "govern ..."`` is one quotation."""
    if first.block is not second.block:
        return False
    between = first.block.text[first.end - 1 : second.start - 1]
    return bool(
        re.fullmatch(r"(?:,\W|.\W,)\s[^.;:]{1,50},\s*", between, re.S) and _ASIDE.search(between)
    )
