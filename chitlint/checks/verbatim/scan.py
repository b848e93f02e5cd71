"""Finds the passages that a draft shares with the sources, and picks the ones to report."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate, groupby
from typing import NamedTuple

from chitlint.checks.verbatim.draft import DraftWords
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.matching import copies, words
from chitlint.matching.copies import Run
from chitlint.matching.folding import count_words, is_unspaced

#: Identical words in a row that make a copy.
SHORTEST = 8
#: Wording that this many unrelated sources share is stock.
_STOCK_SOURCES = 3
_STOCK_RUN = 6
#: How many of a copy's eight words may be numerals, which the index does not hold.
_NUMERALS = 2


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
        self._content_before = [0, *accumulate(map(words.is_content, draft.words))]
        positions = words.positions(words.pack(draft.words))
        seeds: dict[Source, list[tuple[int, int]]] = defaultdict(list)
        for gram, source, theirs in shelf.postings(positions, sources):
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
            telling = (run for run in runs if run.length >= SHORTEST or self._content(run) >= 3)
            for _, within in groupby(telling, lambda run: self._draft.block_index(run.draft)):
                chains = copies.chains(list(within))
                found += [
                    Passage(source, chain) for chain in chains if self._is_copy(chain, source)
                ]
        return found

    def _content(self, run: Run) -> int:
        return self._content_before[run.draft + run.length] - self._content_before[run.draft]

    def _is_copy(self, chain: list[Run], source: Source) -> bool:
        stretches: list[Run] = []
        for run in chain:
            if stretches and run.draft <= stretches[-1].draft_end:  # the source was interrupted
                stretches[-1] = stretches[-1]._replace(length=run.draft_end - stretches[-1].draft)
            else:
                stretches.append(run)
        return any(self._is_substantial(run, source) for run in stretches)

    def _is_substantial(self, run: Run, source: Source) -> bool:
        """Eight words, shared numerals counted, that are more than function words or a title."""
        content = self._content(run)
        if run.length < SHORTEST - _NUMERALS or content < (3 if run.length >= SHORTEST else 4):
            return False
        block, first, last = self._draft.piece(run.draft, run.draft_end)
        if run.length < SHORTEST:
            ours = _with_numerals(block.text, first, last)
            if count_words(ours) < SHORTEST or not source.text.has_literally(ours[1:]):
                return False
        text = block.text[first:last]
        if is_unspaced(text[0]) and count_words(text) < SHORTEST:
            return False
        return not (source.entry and squash(text) in squash(source.entry.title))

    def is_stock(self, passage: Passage) -> bool:
        """Whether most of it, and all but a few words, is shared by several unrelated sources."""
        span = range(passage.start, passage.end)
        own = sum(_unrelated(self._sharing.get(at, [])) < _STOCK_SOURCES for at in span)
        return own < SHORTEST and 2 * own < len(span)


def _with_numerals(text: str, start: int, end: int) -> str:
    """A stretch with any numeral that stands right before or after it."""
    before, after = text[max(0, start - 12) : start].split()[-1:], text[end : end + 12].split()[:1]
    first, last = ([w.rstrip(".,;") for w in side if w[0].isdigit()] for side in (before, after))
    return " ".join([*first, *text[start:end].split(), *last])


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
