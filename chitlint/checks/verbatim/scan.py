"""Finds the passages that a draft shares with the sources."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from chitlint.checks.verbatim.draft import DraftWords
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.matching import copies, shuffles, words
from chitlint.matching.copies import Alignment, Run
from chitlint.matching.folding import count_words, is_unspaced

#: Identical words in a row that make a copy.
SHORTEST = 8
#: How many of them may be numerals, which the index does not hold.
_NUMERALS = 2
#: A near-copy has this many words in common, so many of them content words, this densely...
_NEAR_WORDS, NEAR_CONTENT, _NEAR_DENSITY = 9, 5, 0.7
#: ...or, however loosely, an alignment of this score with so many different content words, and
#: at least this dense.
_LOOSE_SCORE, _LOOSE_CONTENT, _LOOSE_DENSITY = 12.0, 9, 0.35
#: A weaker alignment is not worth widening.
_PROMISING = 4.0
_LONGEST_NAME = 15  # words
#: Wording that this many unrelated sources share is stock.
_STOCK_SOURCES = 3
_STOCK_RUN = 6
_COMMON = 8  # occurrences of an n-gram
_LONGEST_STOCK = 100  # words; a longer run is a passage too, and is counted as that


class Passage(NamedTuple):
    source: Source
    alignment: Alignment
    #: Whether it holds eight identical words in a row.
    is_exact: bool


class Scan:
    def __init__(self, draft: DraftWords, shelf: Shelf, sources: list[Source]) -> None:
        self._draft = draft
        self._content_before = [0, *accumulate(map(words.is_content, draft.words))]
        positions = words.positions(words.pack(draft.words))
        postings: dict[int, list[tuple[Source, int]]] = defaultdict(list)
        for gram, source, theirs in shelf.postings(positions, sources):
            postings[gram].append((source, theirs))
        seeds: dict[Source, list[tuple[int, int]]] = defaultdict(list)
        for gram, places in postings.items():
            is_common = len(places) >= _COMMON
            for ours in positions[gram]:
                for source, theirs in places:
                    # A common phrase matters only where it goes on; else it is there by chance.
                    if not is_common or _goes_on(draft.words, ours, source.words, theirs):
                        seeds[source].append((ours, theirs))
        self.passages: list[Passage] = []
        self._long_runs: list[tuple[Run, Source]] = []
        for source, pairs in seeds.items():
            runs = copies.runs(pairs, draft.words, source.words)
            self._long_runs += [(run, source) for run in runs if run.length >= _STOCK_RUN]
            telling = [run for run in runs if self._is_telling(run, source)]
            for alignment in _align(telling, draft.words, source.words):
                is_exact = self._is_exact(alignment, source)
                if (is_exact or self._is_near(alignment)) and not self._is_name(alignment, source):
                    self.passages.append(Passage(source, alignment, is_exact))
        #: For each word of the draft, the sources whose passages match it.
        self._matched_by: dict[int, dict[Source, None]] = defaultdict(dict)
        for passage in self.passages:
            for at in passage.alignment.matched:
                self._matched_by[at][passage.source] = None
        self._long_runs.sort(key=lambda item: item[0].draft)

    def _content(self, start: int, end: int) -> int:
        return self._content_before[end] - self._content_before[start]

    def _is_telling(self, run: Run, source: Source) -> bool:
        """Most runs are a chance phrase with nothing else in common around it."""
        if run.length >= SHORTEST or self._content(run.draft, run.draft_end) >= 4:
            return True
        return copies.has_company(run, self._draft.words, source.words)

    def _is_exact(self, alignment: Alignment, source: Source) -> bool:
        stretches: list[Run] = []
        for run in sorted(alignment.runs):
            last = stretches[-1] if stretches else None
            if last and last.draft_end >= run.draft and run.source > last.source_end:
                # Nothing is between them in the draft, so the source was interrupted.
                stretches[-1] = last._replace(length=max(last.length, run.draft_end - last.draft))
            else:
                stretches.append(run)
        return any(self._is_copy(run, source) for run in stretches)

    def _is_copy(self, run: Run, source: Source) -> bool:
        """Eight words, shared numerals counted, that are more than function words."""
        content = self._content(run.draft, run.draft_end)
        if run.length < SHORTEST - _NUMERALS or content < (3 if run.length >= SHORTEST else 4):
            return False
        block, first, last = self._draft.piece(run.draft, run.draft_end)
        if run.length < SHORTEST:
            ours = _with_numerals(block.text, first, last)
            return count_words(ours) >= SHORTEST and source.text.has_literally(ours[1:])
        return not is_unspaced(block.text[first]) or count_words(block.text[first:last]) >= SHORTEST

    def _is_near(self, alignment: Alignment) -> bool:
        matched = len(alignment.matched)
        if matched < _NEAR_WORDS:
            return False
        block, first, _ = self._draft.piece(alignment.start, alignment.end)
        scale = 2.5 if is_unspaced(block.text[first]) else 1  # there, each character is a word
        content = sum(map(words.is_content, {self._draft.words[at] for at in alignment.matched}))
        is_dense = matched >= _NEAR_DENSITY * (alignment.end - alignment.start)
        is_tight = is_dense and matched >= _NEAR_WORDS * scale and content >= NEAR_CONTENT
        is_loose = alignment.score >= _LOOSE_SCORE * scale**2 and content >= _LOOSE_CONTENT
        return is_tight or (
            is_loose and matched >= _LOOSE_DENSITY * (alignment.end - alignment.start)
        )

    def _is_name(self, alignment: Alignment, source: Source) -> bool:
        """The source's title, or the names of people, places and bodies: nobody's wording."""
        block, first, last = self._draft.piece(alignment.start, alignment.end)
        text = block.text[first:last]
        capitals = sum(word.lstrip("(")[:1].isupper() for word in text.split())
        content = self._content(alignment.start, alignment.end)
        if count_words(text) < _LONGEST_NAME and capitals >= 0.8 * content and not text.isupper():
            return True
        return bool(source.entry and squash(text) in squash(source.entry.title))

    def is_stock(self, passage: Passage, phrases: Sequence[str]) -> bool:
        """Whether all but a few words are in the author's *phrases*, or in several sources."""
        start, end = passage.alignment.start, passage.alignment.end
        left = set(passage.alignment.matched)
        for phrase in map(words.numbers, phrases):
            for at in range(max(0, start - len(phrase)), end):
                if self._draft.words[at : at + len(phrase)] == phrase:
                    left.difference_update(range(at, at + len(phrase)))
        if len(left) < min(SHORTEST, len(passage.alignment.matched)):
            return True
        sharing: dict[int, dict[Source, None]] = defaultdict(dict)
        first = bisect_left(self._long_runs, start - _LONGEST_STOCK, key=lambda item: item[0].draft)
        for run, source in self._long_runs[
            first : bisect_left(self._long_runs, end, key=lambda item: item[0].draft)
        ]:
            for at in range(max(start, run.draft), min(end, run.draft_end)):
                sharing[at][source] = None
        matched = passage.alignment.matched
        for at in matched:
            sharing[at] |= self._matched_by[at]
        own = sum(_unrelated(list(sharing[at])) < _STOCK_SOURCES for at in matched)
        return own < max(SHORTEST, len(matched) / 5) and 2 * own < len(matched)


def _goes_on(draft: Sequence[int], ours: int, source: Sequence[int], theirs: int) -> bool:
    """Whether an n-gram is part of a run that is at least two words longer."""
    after = ours + words.GRAM
    if theirs + words.GRAM + 2 > len(source) or after + 2 > len(draft):
        return True
    shift = theirs - ours
    return draft[after] == source[after + shift] and draft[after + 1] == source[after + shift + 1]


def _align(runs: list[Run], draft: Sequence[int], source: Sequence[int]) -> list[Alignment]:
    widened: list[Alignment] = []
    for alignment in sorted(copies.align(runs, draft, source), key=lambda a: -a.score):
        is_inside = any(a.start <= alignment.start and alignment.end <= a.end for a in widened)
        is_promising = alignment.score >= _PROMISING and not is_inside
        widened.append(shuffles.widen(alignment, draft, source) if is_promising else alignment)
    return copies.joined(widened, draft)


def _with_numerals(text: str, start: int, end: int) -> str:
    """A stretch with any numeral that stands right before or after it."""
    before, after = text[max(0, start - 12) : start].split()[-1:], text[end : end + 12].split()[:1]
    first, last = ([w.rstrip(".,;") for w in side if w[0].isdigit()] for side in (before, after))
    return " ".join([*first, *text[start:end].split(), *last])


def _unrelated(sources: list[Source]) -> int:
    """How many of them share no first author and no title with an earlier one."""
    seen: set[str] = set()
    count = 0
    for source in sources:
        entry = source.entry
        marks = (
            {source.name, entry.title or entry.key, *entry.authors[:1]} if entry else {source.name}
        )
        count += seen.isdisjoint(marks)
        seen |= marks
    return count
