"""Finds the passages that a draft shares with the sources, and picks the ones to report."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from chitlint.checks.verbatim.draft import DraftWords
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.matching import copies, language, words
from chitlint.matching.copies import Run
from chitlint.matching.folding import count_words

#: Identical words in a row that make a copy.
SHORTEST = 8
#: Wording that this many unrelated sources share is stock.
_STOCK_SOURCES = 3
_STOCK_RUN = 6
#: An n-gram with more occurrences than this starts no search; rarer ones find the same passage.
_MOST_POSTINGS = 200


class Passage(NamedTuple):
    source: Source
    runs: list[Run]

    @property
    def start(self) -> int:
        return self.runs[0].draft

    @property
    def end(self) -> int:
        return self.runs[-1].draft_end

    @property
    def shared(self) -> int:
        return len({at for run in self.runs for at in range(run.draft, run.draft_end)})


class Scan:
    def __init__(self, draft: DraftWords, shelf: Shelf, sources: list[Source]) -> None:
        self._draft = draft
        positions: dict[int, list[int]] = defaultdict(list)
        for at, gram in enumerate(words.grams(words.pack(draft.words))):
            positions[gram].append(at)
        seeds: dict[Source, list[tuple[int, int]]] = defaultdict(list)
        for gram, group in groupby(shelf.postings(positions, sources), lambda hit: hit[0]):
            for _, source, theirs in list(group)[:_MOST_POSTINGS]:
                seeds[source] += [(ours, theirs) for ours in positions[gram]]
        self._runs = {s: copies.runs(pairs, draft.words, s.words) for s, pairs in seeds.items()}
        self._sharing: dict[int, list[Source]] = defaultdict(list)
        for source, runs in self._runs.items():
            long = (run for run in runs if run.length >= _STOCK_RUN)
            for at in {at for run in long for at in range(run.draft, run.draft_end)}:
                self._sharing[at].append(source)

    def passages(self) -> list[Passage]:
        found = []
        for source, runs in self._runs.items():
            for _, within in groupby(runs, lambda run: self._draft.block_index(run.draft)):
                chains = copies.chains(list(within))
                found += [
                    Passage(source, chain) for chain in chains if self._is_copy(chain, source)
                ]
        return found

    def _is_copy(self, chain: list[Run], source: Source) -> bool:
        """Eight words in a row, numerals counted, that are more than function words or a title."""
        if chain[-1].draft_end - chain[0].draft < SHORTEST - 3:
            return False
        stretches: list[list[int]] = []
        for run in chain:
            if stretches and run.draft <= stretches[-1][1]:  # the source was interrupted
                stretches[-1][1] = run.draft_end
            else:
                stretches.append([run.draft, run.draft_end])
        return any(self._is_substantial(start, end, source) for start, end in stretches)

    def _is_substantial(self, start: int, end: int, source: Source) -> bool:
        if end - start < SHORTEST - 3:
            return False
        block, first, last = self._draft.piece(start, end)
        text = block.text[first:last]
        if count_words(text) < SHORTEST:
            return False
        if source.entry and squash(text) in squash(source.entry.title):
            return False
        function_words = language.FUNCTION_WORDS["english"]
        found = language.words(text)
        return sum(word not in function_words for word in found) >= min(3, len(found))

    def is_stock(self, passage: Passage) -> bool:
        """Whether most of it, and all but a few words, is shared by several unrelated sources."""
        span = range(passage.start, passage.end)
        own = sum(_unrelated(self._sharing.get(at, [])) < _STOCK_SOURCES for at in span)
        return own < SHORTEST and 2 * own < len(span)


def _unrelated(sources: list[Source]) -> int:
    """How many of them share no author and no title with an earlier one."""
    seen: set[str] = set()
    count = 0
    for source in sources:
        entry = source.entry
        marks = (
            {entry.key, entry.title or entry.key, *entry.authors[:1]} if entry else {source.path}
        )
        count += seen.isdisjoint(marks)
        seen |= marks
    return count
