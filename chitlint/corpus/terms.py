"""BM25 over sources and their sentences, from an index of each source's terms.

An index is made when it is first needed and kept in the cache, so that it costs sync nothing and
takes no lock.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chitlint.base import state
from chitlint.base.files import Files
from chitlint.corpus.source import Source
from chitlint.matching import language, ranking, units

#: Raise this when an index changes in shape or meaning.
_VERSION = 2
#: A long sentence is hardly less likely to be the one sought.
_SENTENCE_B = 0.3


class Terms:
    def __init__(self, files: Files, source: Source) -> None:
        content = f"{_VERSION} {units.VERSION} {source.row.hash}"
        data = state.remember(files, f"terms {source.edition}", content, lambda: _index(source))
        self.language: str = data["language"]
        #: For each sentence, where it starts and ends, and how many terms it has.
        self._places: list[int] = data["places"]
        self.count = len(self._places) // 3
        self.length: int = data["length"]
        self.numbers: set[float] = set(data["numbers"])
        self._held: dict[str, Counter[int]] = {}
        #: For each term, a sentence's number for each time that it occurs. A string loads faster.
        self._postings: dict[str, str] = data["postings"]

    def span(self, sentence: int) -> tuple[int, int]:
        return self._places[3 * sentence], self._places[3 * sentence + 1]

    def frequency(self, term: str) -> int:
        return self._postings[term].count(" ") + 1 if term in self._postings else 0

    def holding(self, term: str) -> Counter[int]:
        if term not in self._held:
            self._held[term] = Counter(map(int, self._postings.get(term, "").split()))
        return self._held[term]

    def of(self, text: str) -> list[str]:
        """A query's terms, stemmed as this source's are."""
        return language.query_terms(text, self.language)

    def scores(self, text: str, weights: Mapping[str, float] | None = None) -> dict[int, float]:
        """BM25 for each sentence that has a term. With no *weights*, rarity here is the weight."""
        scores: dict[int, float] = defaultdict(float)
        for term in self.of(text):
            found = self.holding(term)
            weight = weights[term] if weights else ranking.idf(len(found), self.count)
            for sentence, times in found.items():
                relative = self._places[3 * sentence + 2] * self.count / self.length
                scores[sentence] += weight * ranking.saturated(times, relative, _SENTENCE_B)
        return scores

    def share(self, text: str, sentences: Sequence[int]) -> float:
        """How many of a text's terms these sentences have between them."""
        terms = self.of(text)
        held = sum(not self.holding(term).keys().isdisjoint(sentences) for term in terms)
        return held / len(terms) if terms else 0.0


def _index(source: Source) -> dict[str, Any]:
    postings: dict[str, list[str]] = defaultdict(list)
    places: list[int] = []
    for number, (span, text) in enumerate(
        zip(source.sentences, source.sentence_texts, strict=True)
    ):
        terms = language.terms(text, source.language)
        places += [*span, len(terms)]
        for term in terms:
            postings[term].append(str(number))
    return {
        "language": source.language,
        "numbers": sorted(number for number in source.numbers if number < 1e30),
        "places": places,
        "length": sum(places[2::3]),
        "postings": {term: " ".join(numbers) for term, numbers in postings.items()},
    }


class Ranked(NamedTuple):
    source: Source
    score: float
    #: The weight of each of the query's terms in the whole library.
    weights: dict[str, float]


def rank(indexes: Mapping[Source, Terms], query: str) -> list[Ranked]:
    """The sources that have any of the query's terms, best first."""
    counts = {
        source: {term: terms.frequency(term) for term in terms.of(query)}
        for source, terms in indexes.items()
    }
    holding = Counter(term for found in counts.values() for term, n in found.items() if n)
    mean = sum(terms.length for terms in indexes.values()) / max(1, len(indexes))
    weights = defaultdict(
        lambda: ranking.idf(0, len(indexes)),
        {term: ranking.idf(number, len(indexes)) for term, number in holding.items()},
    )
    ranked = []
    for source, found in counts.items():
        if any(found.values()):
            relative = indexes[source].length / mean
            score = sum(weights[t] * ranking.saturated(n, relative) for t, n in found.items() if n)
            ranked.append(Ranked(source, score, weights))
    return sorted(ranked, key=lambda item: (-item.score, item.source.name))
