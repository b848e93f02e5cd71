"""Finds a wording, or what is nearest to it, among several sources."""

from __future__ import annotations

from collections import Counter

from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.matching import nearest, quoting, words
from chitlint.matching.nearest import Nearest
from chitlint.matching.quoting import Quoted


def locate(
    shelf: Shelf, sources: list[Source], text: str, *, thorough: bool = False
) -> list[tuple[Source, Quoted]]:
    """Every certain match. The index narrows the search unless it is to be *thorough*."""
    sources = sources if thorough else sharing_words(shelf, sources, text, share=1 / 3)
    places = ((source, place) for source in sources for place in quoting.find(text, source.text))
    return [(source, place) for source, place in places if not place.doubt]


def sharing_words(shelf: Shelf, sources: list[Source], text: str, share: float) -> list[Source]:
    """The few sources that have most of the text's n-grams, and at least this *share*."""
    grams = words.positions(words.pack(words.numbers(quoting.without_edits(text))))
    shared = {(gram, source): 1 for gram, source, _ in shelf.postings(grams, sources)}
    hits = Counter(source for _, source in shared)
    return [source for source, count in hits.most_common(8) if count >= share * len(grams)]


def closest_to_quotation(sources: list[Source], quotation: str) -> tuple[Source, Nearest] | None:
    """Where omissions part a quotation, the nearest passage to its one part that is not there."""
    whole = closest(sources, quoting.without_edits(quotation))
    parts = quoting.between_omissions(quotation)
    if whole and len(parts) > 1:
        missing = [part for part in parts if not quoting.find(part, whole[0].text)]
        if 0 < len(missing) < len(parts):
            part = closest([whole[0]], quoting.without_edits(max(missing, key=len)))
            return part if part and part[1].share >= min(0.75, whole[1].share) else whole
    return whole


def closest(sources: list[Source], text: str) -> tuple[Source, Nearest] | None:
    """The source whose nearest passage has most of the words, and that passage."""
    nearby = [(source, near) for source in sources if (near := nearest.nearest(text, source.text))]
    return max(nearby, key=lambda item: item[1].share, default=None)
