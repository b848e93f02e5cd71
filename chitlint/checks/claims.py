"""Pairs each quotation with the source that the draft attributes it to.

The quotation check judges these claims, and the verbatim scan leaves them alone.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from chitlint.base.patterns import lazy
from chitlint.checks.running import Running, names_in, pointer_after
from chitlint.manuscript.document import CITE, FOOTNOTE, NOTE, Block, Citation, Cite, Document
from chitlint.manuscript.quotations import Piece, Quotation, quotations
from chitlint.manuscript.sentences import sentences
from chitlint.matching.text import blank

# How firmly a quotation is tied to its source.
SURE = "sure"  # the citation is attached to it or introduces it
LIKELY = "likely"  # the only citation in its sentence, or the last before a bare page
GUESS = "guess"  # one of several, or from another sentence
UNCITED = "uncited"
EXEMPT = "exempt"  # a translation, a paraphrase, or a mere "cf."

_ATTACHED = lazy(rf"[\s,.;:!?]*(?:\([^(){CITE}]{{0,70}})?[{CITE}{NOTE}]")
_JOINED = lazy(r"(?i)(?:\W|\b(?:and|or|but|as well as|und|et)\b)*")
_REPORTING = lazy(
    r"(?i)\b(?:wr[io]te|sa(?:y|id)|state|note|argue|observe|report|conclude|claim|explain|put|"
    r"f[io]u?nd|show|describe|define|call|warn|remark|stress|emphasi[sz]e|suggest|insist|assert|"
    r"maintain|point|add|words|according|schreib|écri)"
)
#: "Against @roe, Lee writes that": the citation is not the speaker.
_OTHER_SPEAKER = lazy(r",\s+(?:[A-ZÀ-Þ][^\W\d]+\s+(?:and\s+|et al\.\s+)?)+[a-z]")
_SECOND_HAND = lazy(
    r"(?i)\b(?:(?:cited|quoted|qtd\.?) (?:in|by)|zit(?:\.|iert) nach|cité (?:par|dans))"
)
_TRANSLATED = lazy(
    r"(?i)\b(?:(?:my|our|own|author['’]?s['’]?) trans(?:\.|l)|translation (?:mine|ours|modified|by)"
    r"|translated (?:from|by)|(?:eigene|meine) Übers|übers(?:\.|etzt)|aus dem \w+ischen"
    r"|(?:notre|ma) traduction|nous traduisons|traducción (?:propia|mía))"
)
_COMPARE = lazy(r"(?i)\b(?:cf|vgl)\b\.?\s*\Z")
_VERBATIM = lazy(r"(?i)(?<!not )(?<!non-)(?<!near-)\bverbatim\b")
_NOT_EXACT = lazy(r"(?i)paraphrase\s+layer|second[-\s]hand")


class Claim(NamedTuple):
    quotation: Quotation
    pairing: str
    citations: list[Citation] = []  # noqa: RUF012
    #: The targets of its "verbatim" links.
    links: list[str] = []  # noqa: RUF012
    #: For one with no citation of its own: what its section cites, the nearest first, and the
    #: names in the sentence that introduces it.
    section_keys: list[str] = []  # noqa: RUF012
    names: list[str] = []  # noqa: RUF012
    #: Whether an "ibid." or a bare page follows it, and the page that this gives.
    points_back: bool = False
    locator: str = ""


@lru_cache(maxsize=64)
def claims_of(document: Document) -> Claims:
    return Claims(document)


class Claims:
    def __init__(self, document: Document) -> None:
        self._blocks = document.blocks
        self._index = {block: position for position, block in enumerate(self._blocks)}
        found = quotations(document)
        self._quoted: dict[Block, list[Piece]] = {}
        for piece in (piece for quotation in found for piece in quotation.pieces):
            self._quoted.setdefault(piece.block, []).append(piece)
        self._sentences: dict[Block, list[tuple[int, int]]] = {}
        self._frames: dict[Block, str] = {}
        self._running = Running(document)
        self._used_links: set[tuple[Block, int]] = set()
        self.claims = [self._claim(quotation) for quotation in found]

    def unpaired_markers(self) -> list[Piece]:
        """Links marked "verbatim" that no quotation goes with."""
        unpaired = []
        for block in self._blocks:
            for start, end, _ in _local_links(block, 0, len(block.text)):
                first, last = self._sentence(Piece(block, start, end))
                around = self._unquoted(block, first, last)
                used = any((block, at) in self._used_links for at in range(first, last))
                if not used and _VERBATIM.search(around) and not _NOT_EXACT.search(around):
                    unpaired.append(Piece(block, start, end))
        return unpaired

    def _neighbour(self, block: Block, step: int) -> Block | None:
        position = self._index[block] + step
        if not 0 <= position < len(self._blocks) or FOOTNOTE in (
            block.kind,
            self._blocks[position].kind,
        ):
            return None
        return self._blocks[position]

    def _unquoted(self, block: Block, start: int, end: int) -> str:
        if block not in self._frames:
            self._frames[block] = blank(block.text, [p[1:] for p in self._quoted.get(block, [])])
        return self._frames[block][start:end]

    def _sentence(self, piece: Piece, following: int = 0) -> tuple[int, int]:
        """The sentences that *piece* touches, and any number of *following* ones."""
        if piece.block not in self._sentences:
            self._sentences[piece.block] = sentences(piece.block)
        spans = self._sentences[piece.block]
        start = max((first for first, _ in spans if first <= piece.start), default=0)
        ends = [last for _, last in spans if last >= piece.end][: following + 1]
        return start, ends[-1] if ends else len(piece.block.text)

    def _last_sentence(self, block: Block) -> Piece:
        end = len(block.text.rstrip())
        return Piece(block, self._sentence(Piece(block, end - 1, end))[0], end)

    def _outside(self, block: Block, start: int, end: int) -> list[tuple[int, Cite]]:
        """Citations that are not inside a quotation, where they would be the source's own."""
        quoted = self._quoted.get(block, [])
        cites = block.cites_between(start, end)
        return [(at, c) for at, c in cites if not any(p.start <= at < p.end - 2 for p in quoted)]

    def _claim(self, quotation: Quotation) -> Claim:
        first, last = quotation.pieces[0], quotation.pieces[-1]
        pairing, cites = (self._around_block if quotation.is_block else self._around)(quotation)
        if pairing != SURE and (linked := self._linked(quotation)):
            return linked
        pointer = pointer_after(last) if pairing != SURE or not self._attached(last) else None
        before, after = self._running.around(first) if pointer or pairing != SURE else ([], [])
        if pointer and pairing != SURE:
            is_firm = pointer.is_ibid and before and len(before[0].citations) == 1
            pairing, cites = SURE if is_firm else LIKELY if before else UNCITED, before[:1]
        citations = [citation for cite in cites for citation in cite.citations]
        start = self._sentence(first)[0] if first.block is last.block else 0
        end = max(self._sentence(last)[1], _attached_end(last))
        notes = (
            b.text for at, blocks in last.block.notes.items() if start <= at < end for b in blocks
        )
        context = " ".join([self._unquoted(last.block, start, end), *notes])
        remarks = " ".join(f"{citation.prefix} {citation.locator}" for citation in citations)
        compares = bool(citations) and (
            _COMPARE.search(citations[0].prefix) or _COMPARE.search(context.partition(CITE)[0])
        )
        if citations and (compares or _TRANSLATED.search(f"{context} {remarks}")):
            return Claim(quotation, EXEMPT, citations)
        if _SECOND_HAND.search(f"{context} {remarks}") and citations:
            return self._second_hand(quotation, citations, start, end)
        claim = Claim(quotation, pairing, citations)
        if pointer:
            claim = claim._replace(points_back=True, locator=pointer.locator)
        if pairing == SURE:
            return claim
        keys = dict.fromkeys(item.key for cite in before + after for item in cite.citations)
        return claim._replace(section_keys=[*keys], names=names_in(self._frame(quotation, context)))

    def _frame(self, quotation: Quotation, own_sentence: str) -> str:
        """The draft's own words that introduce a quotation."""
        first = quotation.pieces[0].block
        before = self._neighbour(first, -1) if first.quote else None
        if not before:
            return own_sentence
        return f"{own_sentence} {self._unquoted(*self._last_sentence(before))}"

    def _second_hand(
        self, quotation: Quotation, citations: list[Citation], start: int, end: int
    ) -> Claim:
        """Only the work after "quoted in" is looked at."""
        block = quotation.pieces[-1].block
        blocks = [
            block,
            *(b for at, note in block.notes.items() if start <= at < end for b in note),
        ]
        for current in blocks:
            passed = False
            for at, cite in current.cites.items():
                if current is block and not start <= at < end:
                    continue
                passed |= bool(_SECOND_HAND.search(current.text, max(0, at - 40), at))
                for citation in cite.citations:
                    if passed or _SECOND_HAND.search(citation.prefix):
                        return Claim(quotation, SURE, [citation])
                    passed = bool(_SECOND_HAND.search(citation.locator))
        return Claim(quotation, GUESS, citations)

    def _around(self, quotation: Quotation) -> tuple[str, list[Cite]]:
        first, last = quotation.pieces[0], quotation.pieces[-1]
        block, text = last.block, last.block.text
        if attached := self._attached(last):
            return SURE if len(attached) == 1 else GUESS, attached
        start = self._sentence(first)[0] if first.block is block else 0
        opening = first.start if first.block is block else 0
        near = self._outside(block, start, self._sentence(last)[1])
        if len({citation.key for _, cite in near for citation in cite.citations}) == 1:
            at, cite = near[-1]
            between = self._unquoted(block, min(at, last.end), max(at, opening))
            introduces = (
                at < opening
                and len(between.split()) <= 12
                and not _OTHER_SPEAKER.search(between)
                and (
                    _REPORTING.search(between if cite.narrative else "")
                    or "ccording to" in text[start:at]
                )
            )
            firm = (
                introduces
                or opening < at < last.end
                or (at > opening and _JOINED.fullmatch(between))
            )
            return SURE if firm else LIKELY, [cite]
        others = near or self._outside(block, 0, len(text))
        cites = [cite for at, cite in sorted(others, key=lambda item: abs(item[0] - last.end))]
        if not cites and block.quote:  # the attribution may be a paragraph of its own
            return self._around_block(quotation)
        return GUESS if cites else UNCITED, cites

    def _attached(self, piece: Piece) -> list[Cite]:
        """Citations right after the closing mark, or right before it."""
        block = piece.block
        inside = re.search(rf"{CITE}[\s.]*\Z", block.text[piece.start : piece.end])
        end = _attached_end(piece)
        cites = block.cites_between(piece.end, end)
        if cites and cites[0][1].narrative and cites[0][0] in block.cites:
            gap = block.text[piece.end - 1 : end]
            if re.search("[.?!]", gap) and "(" not in gap:  # it opens the next sentence
                cites = []
        if not cites and inside and not self._outside(block, piece.end, self._sentence(piece)[1]):
            cites = block.cites_between(piece.start + inside.start(), piece.end)
        return [cite for _, cite in cites]

    def _around_block(self, quotation: Quotation) -> tuple[str, list[Cite]]:
        first, last = quotation.pieces[0], quotation.pieces[-1]
        cites = [cite for _, cite in last.block.cites_between(last.end, len(last.block.text))]
        after = self._neighbour(last.block, 1)
        if not cites and after and after.quote in (0, last.block.quote):
            opening = _ATTACHED.match(after.text)
            is_attribution = after.quote or after.text.lstrip().startswith(("—", "―", "–", "--"))
            found = after.cites_between(0, opening.end() if opening else 150 * bool(is_attribution))
            alone = is_attribution or len(after.text.split()) < 6
            cites = [cite for _, cite in found if alone or not cite.narrative]
        if cites:
            return SURE if len(cites) == 1 else GUESS, cites
        before = self._neighbour(first.block, -1)
        if not before or before.quote:
            return UNCITED, []
        _, start, end = self._last_sentence(before)
        lead_in = self._outside(before, start, end)
        if len(lead_in) == 1:
            return LIKELY if before.text[end - 1] == "." else SURE, [lead_in[0][1]]
        cites = [cite for _, cite in reversed(lead_in or self._outside(before, 0, end))]
        return GUESS if cites else UNCITED, cites

    def _linked(self, quotation: Quotation) -> Claim | None:
        """A link to a file, marked "verbatim" in the same or the next sentence or paragraph."""
        last = quotation.pieces[-1]
        block = last.block
        start, own_end = self._sentence(last)
        later = [p.start for p in self._quoted[block] if p.start >= own_end]
        end = min([self._sentence(last, following=1)[1], *later])
        windows = [Piece(block, last.end, end), Piece(block, start, last.start)]
        if not later and (after := self._neighbour(block, 1)):
            windows.append(
                Piece(
                    after,
                    0,
                    min([len(after.text), *(p.start for p in self._quoted.get(after, []))]),
                )
            )
        if quotation.is_block and (before := self._neighbour(quotation.pieces[0].block, -1)):
            lead_in = self._last_sentence(before)
            if before.text[lead_in.end - 1] == ":":
                windows.insert(1, lead_in)
        window = next((w for w in windows if _local_links(*w)), None)
        if not window:
            return None
        links = _local_links(*window)
        closing = window.block.text.find(")", links[0][1], window.end)
        links = [link for link in links if closing < 0 or link[0] < closing]
        marked = self._unquoted(window.block, links[0][0], window.end if closing < 0 else closing)
        exempt = _NOT_EXACT.search(marked)
        if not exempt and not any(_VERBATIM.search(self._unquoted(*w)) for w in windows):
            return None
        self._used_links.update((window.block, link[0]) for link in links)
        targets = list(dict.fromkeys(target for _, _, target in links))
        return Claim(quotation, EXEMPT if exempt else SURE, [], targets)


def _attached_end(piece: Piece) -> int:
    found = _ATTACHED.match(piece.block.text, piece.end + 1) or _ATTACHED.match(
        piece.block.text, len(piece.block.text) - len(piece.block.text[piece.end :].lstrip()) + 1
    )
    return found.end() if found else piece.end


def _local_links(block: Block, start: int, end: int) -> list[tuple[int, int, str]]:
    return [
        link
        for link in block.links
        if start <= link[0] < end and link[2] and not re.match(r"#|//|[a-zA-Z][\w+.-]+:", link[2])
    ]
