"""BM25 over a few hundred passages, and the fusion of rankings."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item", bound=Hashable)
_K1, _B = 1.2, 0.75
#: Reciprocal rank fusion's constant. The usual 60 is for much longer lists.
_FUSION = 10


def idf(holding: int, total: int) -> float:
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def saturated(count: int, relative_length: float, b: float = _B) -> float:
    """What *count* occurrences of a term are worth in a text of this length over the mean."""
    return count * (_K1 + 1) / (count + _K1 * (1 - b + b * relative_length))


class Bm25:
    def __init__(self, passages: Sequence[Sequence[str]]) -> None:
        self._lengths = [len(terms) for terms in passages]
        self._mean = sum(self._lengths) / len(passages) if any(self._lengths) else 1.0
        self.postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, terms in enumerate(passages):
            for term, count in Counter(terms).items():
                self.postings[term].append((index, count))

    def ranked(self, query: Iterable[str]) -> list[int]:
        """The passages that have any of the terms, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(set(query)):
            found = self.postings.get(term, [])
            weight = idf(len(found), len(self._lengths))
            for index, count in found:
                scores[index] += weight * saturated(count, self._lengths[index] / self._mean)
        return sorted(scores, key=lambda index: (-scores[index], index))


def fuse(*rankings: Sequence[_Item]) -> list[_Item]:
    scores: dict[_Item, float] = defaultdict(float)
    for ranking in rankings:
        for place, item in enumerate(ranking):
            scores[item] += 1 / (_FUSION + place)
    return sorted(scores, key=lambda item: -scores[item])
