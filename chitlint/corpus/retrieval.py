"""Searches the library by words, and by meaning too where there are vectors."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from chitlint.base.findings import Evidence
from chitlint.corpus import terms
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.matching import ranking


class Near(NamedTuple):
    """How near a source is to a query in meaning, and its nearest sentence."""

    score: float
    sentence: int
    cosine: float


#: Gives a Near for those of the sources that have vectors.
ByMeaning = Callable[[str, list[Source]], Mapping[Source, Near]]
#: The share of the fused score that comes from meaning.
_MEANING = 0.5
#: A source with none of the query's words needs a sentence this near.
_RELATED = 0.4


class Found(NamedTuple):
    source: Source
    #: From 0 to 1, relative to the best.
    score: float
    evidence: Evidence
    #: How much of the query, by weight, the passage and the sentences beside it have.
    share: float
    cosine: float | None
    #: The next best passages.
    more: list[Evidence]


def search(
    shelf: Shelf,
    sources: list[Source],
    query: str,
    most: int,
    by_meaning: ByMeaning | None = None,
    passages: int = 1,
) -> list[Found]:
    """The best sources, each with its best passage."""
    ranked = terms.rank({source: shelf.terms(source) for source in sources}, query)
    scores = {item.source: item.score / ranked[0].score for item in ranked}
    near = by_meaning(query, sources) if by_meaning else {}
    if near:
        low, high = (extreme(n.score for n in near.values()) for extreme in (min, max))
        for source, found in near.items():
            if source in scores or found.cosine >= _RELATED:
                meaning = (found.score - low) / (high - low) if high > low else 1.0
                scores[source] = (1 - _MEANING) * scores.get(source, 0) + _MEANING * meaning
    best: dict[str, Source] = {}
    for source in sorted(scores, key=lambda source: (-scores[source], source.name)):
        if len(best) < most:
            best.setdefault(source.name, source)
    weights = ranked[0].weights if ranked else {}
    return [
        _found(shelf, s, query, scores[s], weights, near.get(s), passages) for s in best.values()
    ]


def _found(
    shelf: Shelf,
    source: Source,
    query: str,
    score: float,
    weights: Mapping[str, float],
    near: Near | None,
    passages: int,
) -> Found:
    index = shelf.terms(source)
    scores = index.scores(query, weights)
    by_words = sorted(scores, key=lambda at: (-scores[at], at))[:20]
    sentence, *others = ranking.fuse(by_words, [near.sentence] if near else [])[:passages]
    around = range(sentence - 1, sentence + 2)
    wanted = {term: weights[term] for term in index.of(query)} if weights else {}
    held = sum(w for term, w in wanted.items() if not index.holding(term).keys().isdisjoint(around))
    share = held / sum(wanted.values()) if wanted else 0.0
    evidence = source.evidence(*index.span(sentence))
    cosine, more = round(near.cosine, 2) if near else None, map(index.span, others)
    return Found(
        source, round(score, 3), evidence, share, cosine, [source.evidence(*m) for m in more]
    )
