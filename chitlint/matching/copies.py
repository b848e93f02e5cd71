"""Grows shared n-grams into the passages that a draft has in common with one source."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from chitlint.matching.words import GRAM

#: How many of the draft's words may lie between two runs of one passage.
_GAP = 3
#: How many of the source's may, if none of the draft's does: a float, a footnote or a table.
_INTERRUPTION = 2_500


class Run(NamedTuple):
    """Identical words. Positions count words."""

    draft: int
    source: int
    length: int

    @property
    def draft_end(self) -> int:
        return self.draft + self.length

    @property
    def source_end(self) -> int:
        return self.source + self.length


def runs(seeds: list[tuple[int, int]], draft: Sequence[int], source: Sequence[int]) -> list[Run]:
    """The longest run through each seed, a (draft, source) pair of positions."""
    found: list[Run] = []
    reached: dict[int, int] = {}
    for ours, theirs in sorted(seeds):
        shift = theirs - ours
        if ours < reached.get(shift, 0):
            continue
        start = end = ours
        while start and start + shift and draft[start - 1] == source[start + shift - 1]:
            start -= 1
        limit = min(len(draft), len(source) - shift)
        while end < limit and draft[end] == source[end + shift]:
            end += 1
        if end - start >= GRAM:  # else the hashes merely collided
            found.append(Run(start, start + shift, end - start))
            reached[shift] = end
    return sorted(found)


def chains(found: list[Run]) -> list[list[Run]]:
    """Runs that follow each other on both sides, joined."""
    ended: list[list[Run]] = []
    live: list[list[Run]] = []
    for run in found:
        ended += [chain for chain in live if chain[-1].draft_end + _GAP < run.draft]
        live = [chain for chain in live if chain[-1].draft_end + _GAP >= run.draft]
        fitting = [chain for chain in live if _follows(chain[-1], run)]
        if fitting:
            max(fitting, key=lambda chain: sum(r.length for r in chain)).append(run)
        else:
            live.append([run])
    return ended + live


def _follows(before: Run, run: Run) -> bool:
    ours, theirs = run.draft - before.draft_end, run.source - before.source_end
    if ours < -2 or run.draft_end <= before.draft_end + 1:
        return False
    return -2 <= theirs <= (_INTERRUPTION if ours <= 1 else 4 * _GAP)
