"""A draft's sentences for the close-paraphrase tier, and what enrichment found for them."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.checks import Context
from chitlint.checks.claims import GUESS, UNCITED, claims_of
from chitlint.corpus.enrichment import LIKENESS, key_of
from chitlint.corpus.source import Source
from chitlint.manuscript.document import HEADING, TABLE, Block, Document
from chitlint.manuscript.quotations import Piece
from chitlint.manuscript.sentences import sentences
from chitlint.manuscript.statements import plain
from chitlint.matching import echoes, units
from chitlint.matching.echoes import Hit
from chitlint.matching.folding import count_words

_FEWEST_WORDS = 5


class Window(NamedTuple):
    piece: Piece
    text: str
    key: str
    words: int
    #: Shared by the windows of one block.
    paragraph: int


def windows(document: Document) -> list[Window]:
    """Every sentence of some length, but for those that are mostly a cited quotation."""
    quoted: dict[Block, list[Piece]] = {}
    for claim in claims_of(document).claims:
        for piece in claim.quotation.pieces if claim.pairing not in (GUESS, UNCITED) else ():
            quoted.setdefault(piece.block, []).append(piece)
    found = []
    for number, block in enumerate(document.blocks):
        for start, end in sentences(block) if block.kind not in (HEADING, TABLE) else ():
            overlaps = (min(end, p.end) - max(start, p.start) for p in quoted.get(block, []))
            text = plain(block.text[start:end])
            words = count_words(text)
            if words >= _FEWEST_WORDS and 3 * sum(max(0, n) for n in overlaps) < end - start:
                found.append(Window(Piece(block, start, end), text, key_of(text), words, number))
    return found


def signature(context: Context) -> str:
    """What stored echoes depend on, beside the texts."""
    return key_of(context.project.config.models["paraphrase"], units.VERSION, echoes.VERSION)


class Echoes:
    """What the corpus holds on this draft's sentences and these sources."""

    def __init__(self, context: Context, sources: list[Source]) -> None:
        records, model = context.shelf.store.enrichment, signature(context)
        known = [record for _, record in records.echoes() if record["model"] == model]
        self.windows = windows(context.document) if known else []
        positions: dict[str, list[int]] = {}
        for position, window in enumerate(self.windows):
            positions.setdefault(window.key, []).append(position)
        by_edition = {source.edition: source for source in reversed(sources)}
        #: For each source, the hits of the window at each position.
        self.hits: dict[Source, dict[int, list[Hit]]] = {}
        seen: set[str] = set()
        compared: set[str] = set()
        for record in (record for record in known if positions.keys() & record["windows"]):
            seen.update(record["windows"])
            compared.update(record["sources"])
            for edition in sorted(record["hits"].keys() & by_edition.keys()):
                found = self.hits.setdefault(by_edition[edition], {})
                for key, hits in record["hits"][edition].items():
                    found |= {at: [Hit(*hit) for hit in hits] for at in positions.get(key, [])}
        self.windows_compared = sum(window.key in seen for window in self.windows)
        hashes = {edition[:20] for edition in by_edition.keys() & compared}
        self.sources_left = len({edition[:20] for edition in by_edition} - hashes)


def likeness_key(context: Context, draft: str, source: str) -> str:
    return key_of(context.project.config.models["paraphrase"], draft.split(), source)


def likeness(context: Context, source: Source, ours: str, theirs: str) -> float | None:
    """The cosine of a finding's two sides, if enrichment has measured it."""
    records, key = context.shelf.store.enrichment, likeness_key(context, ours, theirs)
    cosine: float | None = records.load(LIKENESS, source.row.hash, key)
    return cosine
