"""How like a source's passage a draft's passage is, from 0 to 100, and the phrases they share."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

from chitlint.matching import words
from chitlint.matching.folding import count_words

_WEIGHTS = {"lexical": 0.30, "ngram": 0.35, "structural": 0.15, "semantic": 0.20}
_GRAM_WEIGHTS = {3: 1.0, 4: 2.0, 5: 3.5, 6: 5.0}
#: This many identical words in a row give the n-gram part its full marks.
_RUN = 8
#: Cosines and their marks: unrelated, loosely related, built upon, small additions, the same.
_SEMANTIC = ((0.3, 0), (0.45, 15), (0.65, 40), (0.82, 75), (0.93, 100))


class Similarity(NamedTuple):
    """A part that is None was not measured, and the others share its weight."""

    lexical: float
    ngram: float
    structural: float
    semantic: float | None = None

    @property
    def score(self) -> int:
        parts = [(v, _WEIGHTS[name]) for name, v in self._asdict().items() if v is not None]
        return round(sum(value * weight for value, weight in parts) / sum(w for _, w in parts))

    @property
    def wording(self) -> int:
        """The score without its semantic part, which is the same with and without enrichment."""
        return self._replace(semantic=None).score

    def as_json(self) -> dict[str, Any]:
        parts = {name: None if v is None else round(v) for name, v in self._asdict().items()}
        return {"score": self.score, **parts}


def measure(draft: str, source: str, cosine: float | None = None) -> Similarity:
    """*cosine* is that of the two passages' embeddings, where it is known."""
    ours, theirs = words.numbers(draft), words.numbers(source)
    our_content, their_content = (list(filter(words.is_content, side)) for side in (ours, theirs))
    union = {*our_content, *their_content}
    shared = set(our_content).intersection(their_content)
    lexical = 100 * len(shared) / len(union) if union else 0.0
    structure = _structure(our_content, their_content, shared)
    return Similarity(lexical, _ngram(ours, theirs), structure, semantic(cosine))


def semantic(cosine: float | None) -> float | None:
    if cosine is None:
        return None
    for (low, least), (high, most) in pairwise(_SEMANTIC):
        if cosine < high:
            return least + (most - least) * max(0, cosine - low) / (high - low)
    return 100.0


def _grams(numbers: list[int], size: int) -> list[tuple[int, ...]]:
    return list(zip(*(numbers[at:] for at in range(size)), strict=False))


def _ngram(ours: list[int], theirs: list[int]) -> float:
    if not set(_grams(ours, _RUN)).isdisjoint(_grams(theirs, _RUN)):
        return 100.0
    shared = total = 0.0
    for size, weight in _GRAM_WEIGHTS.items():
        mine, known = _grams(ours, size), set(_grams(theirs, size))
        shared += weight * sum(gram in known for gram in mine)
        total += weight * len(mine)
    return 100 * shared / total if total else 0.0


def _structure(ours: list[int], theirs: list[int], shared: set[int]) -> float:
    """Content words stand for ideas: how many of them are kept, and whether in their order."""
    from rapidfuzz.distance import LCSseq

    kept = len(shared) / len(set(ours)) if ours else 0.0
    if kept < 0.5:
        return 30.0 if kept >= 0.25 else 0.0
    mine, others = ([word for word in side if word in shared] for side in (ours, theirs))
    return 100.0 if LCSseq.similarity(mine, others) >= 0.85 * min(len(mine), len(others)) else 60.0


def shared_phrases(draft: str, source: str) -> list[str]:
    """The draft's stretches of three or more words that the source has too, in any order."""
    ours, theirs, spans = words.numbers(draft), words.numbers(source), words.spans(draft)
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    found, waiting = [], [(0, len(ours))]
    while waiting:
        low, high = waiting.pop()
        start, _, size = matcher.find_longest_match(low, high, 0, len(theirs))
        if size >= 3:
            waiting += [(low, start), (start + size, high)]
            if any(map(words.is_content, ours[start : start + size])):
                found.append((spans[start][0], spans[start + size - 1][1]))
    return [" ".join(draft[start:end].split()) for start, end in sorted(found)]


def is_term(phrase: str, source_words: bytes) -> bool:
    """Whether a phrase is a name or a term of art: a bare compound, or one the source repeats."""
    numbers = words.numbers(
        re.sub(r"(?i)^(?:(?:the|an?|of|in|and)\s+)+|(?:\s+(?:of|in|and|the))+$", "", phrase)
    )
    if len(numbers) <= 3:
        return True
    return count_words(phrase) <= 7 and source_words.count(words.pack(numbers)) >= 3
