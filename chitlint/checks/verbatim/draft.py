"""A draft as one sequence of words, with the way back to each word's place."""

from __future__ import annotations

from bisect import bisect_right

from chitlint.checks.claims import GUESS, UNCITED, Claim, claims_of
from chitlint.manuscript.document import HEADING, Block, Document
from chitlint.manuscript.quotations import Piece
from chitlint.matching import words

#: Stands where a quotation was, so that no run joins the words on its two sides.
_BARRIER = "ʘ"


class DraftWords:
    def __init__(self, document: Document) -> None:
        skipped: dict[Block, list[Piece]] = {}
        #: Quotations with no firm citation, and those that only italics mark.
        self._loose: dict[Block, list[tuple[Piece, Claim]]] = {}
        for claim in claims_of(document).claims:
            for piece in claim.quotation.pieces:
                if claim.pairing in (GUESS, UNCITED) or claim.quotation.is_italic:
                    self._loose.setdefault(piece.block, []).append((piece, claim))
                else:
                    skipped.setdefault(piece.block, []).append(piece)
        self.blocks = [block for block in document.blocks if block.kind != HEADING]
        self.words: list[int] = []
        self._starts: list[int] = []
        self._texts: list[str] = []
        self._spans: dict[int, list[tuple[int, int]]] = {}
        for block in self.blocks:
            text = block.text
            for _, start, end in skipped.get(block, []):
                text = text[:start] + _BARRIER.center(end - start) + text[end:]
            self._starts.append(len(self.words))
            self._texts.append(text)
            self.words += words.numbers(text)
            self.words.append(0)  # no word has this number, so no run leaves its block

    def quotation_at(self, piece: Piece) -> Claim | None:
        """The loosely marked quotation that *piece* lies in, if any."""
        for quotation, claim in self._loose.get(piece.block, []):
            overlap = min(piece.end, quotation.end) - max(piece.start, quotation.start)
            if overlap > 0.8 * (piece.end - piece.start):
                return claim
        return None

    def piece(self, start: int, end: int) -> Piece:
        """The text of the words from position *start* up to *end*, which lie in one block."""
        index = bisect_right(self._starts, start) - 1
        if index not in self._spans:
            self._spans[index] = words.spans(self._texts[index])
        spans, first = self._spans[index], self._starts[index]
        return Piece(self.blocks[index], spans[start - first][0], spans[end - 1 - first][1])
