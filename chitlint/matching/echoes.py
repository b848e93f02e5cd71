"""Lines up a draft's sentences with those of one source that are near them in meaning.

The constants were set for the default paraphrase model; docs/accuracy.md says on what.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

#: Stored echoes are keyed by this. Raise it when a constant below changes.
VERSION = 1
#: So many of a source's sentences are kept for each of the draft's, down to this cosine.
NEIGHBOURS, WEAK = 3, 0.45
#: A pair's strength is its cosine, and this much for having all the same content words.
_WORDING = 0.3
#: Across languages no words can be shared, so a usual share stands in.
SHARED_IN_TRANSLATION = 0.35
#: A pair adds to a chain what its strength is above this, for each 20 of its first 30 words.
_CHANCE, _MOST_WORDS = 0.75, 30
#: What a chain pays for each sentence that it passes over, at most so many in a row; for a jump
#: in the source; and for going on in another paragraph.
_GAP, _LONGEST_GAP, _JUMP, _PARAGRAPH = 0.1, 2, 0.03, 0.15
#: What it gains where both texts go on to their next sentence, which chance seldom brings about.
_IN_STEP = 0.16
_LEAST_SCORE = 0.35
#: One sentence alone must be this long, and have this cosine or this strength.
_ALONE_WORDS, _ALONE_COSINE, _ALONE_STRENGTH = 15, 0.89, 1.03


class Hit(NamedTuple):
    """A source's sentence: its number, its place in the text, and how near it is."""

    sentence: int
    start: int
    end: int
    cosine: float
    #: The share of the draft's content words that it has.
    shared: float

    @property
    def strength(self) -> float:
        return self.cosine + _WORDING * self.shared


class Sentence(NamedTuple):
    words: int
    paragraph: int


class Chain(NamedTuple):
    """A hit for some of the draft's sentences, by their positions, in order."""

    hits: dict[int, Hit]
    score: float

    @property
    def first(self) -> int:
        return next(iter(self.hits))

    @property
    def last(self) -> int:
        return next(reversed(self.hits))

    @property
    def steps(self) -> int:
        """How many of its sentences go on where the one before left off in the source."""
        return sum(0 < b.sentence - a.sentence <= 2 for a, b in pairwise(self.hits.values()))

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(hit.start, hit.end) for hit in self.hits.values()]


def chains(hits: Mapping[int, Sequence[Hit]], sentences: Sequence[Sentence]) -> list[Chain]:
    """The retellings, by local alignment. They do not overlap."""
    ends: dict[int, list[Chain]] = {}
    for at in sorted(hits):
        before = [c for back in range(1, _LONGEST_GAP + 2) for c in ends.get(at - back, [])]
        ends[at] = [_extended(before, at, hit, sentences) for hit in hits[at]]
    found: list[Chain] = []
    for chain in sorted((c for group in ends.values() for c in group), key=lambda c: -c.score):
        if _is_retelling(chain, sentences) and all(
            chain.last < other.first or other.last < chain.first for other in found
        ):
            found.append(chain)
    return found


def _extended(before: list[Chain], at: int, hit: Hit, sentences: Sequence[Sentence]) -> Chain:
    gain = (hit.strength - _CHANCE) * min(sentences[at].words, _MOST_WORDS) / 20
    best, previous = 0.0, {}
    for chain in before:
        last = chain.last
        is_jump = not 0 <= hit.sentence - chain.hits[last].sentence <= 3
        is_apart = sentences[at].paragraph != sentences[last].paragraph
        score = chain.score - _GAP * (at - last - 1) - _JUMP * is_jump - _PARAGRAPH * is_apart
        score += _IN_STEP * (at - last == hit.sentence - chain.hits[last].sentence == 1)
        if score > best:
            best, previous = score, chain.hits
    return Chain({**previous, at: hit}, best + gain)


def _is_retelling(chain: Chain, sentences: Sequence[Sentence]) -> bool:
    if len({hit.sentence for hit in chain.hits.values()}) > 1 and chain.score >= _LEAST_SCORE:
        return True
    long = (hit for at, hit in chain.hits.items() if sentences[at].words >= _ALONE_WORDS)
    return any(hit.cosine >= _ALONE_COSINE or hit.strength >= _ALONE_STRENGTH for hit in long)
