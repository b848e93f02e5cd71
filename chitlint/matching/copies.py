"""Grows shared n-grams into the passages that a draft has in common with one source.

Positions count words. In the draft, the number 0 ends a paragraph, and nothing grows past it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from chitlint.matching.words import GRAM

# A local alignment that tolerates reordering: a content word may be matched anywhere within
# _REACH of where it is expected, a function word only right there.
_REACH = 22
_CONTENT, _IN_ORDER, _FUNCTION = 1.0, 0.5, 0.5
_MISSED_CONTENT, _MISSED_FUNCTION = -0.7, -0.15
#: Growth stops when the score has fallen this far below its best.
_GIVE_UP = 8.0
#: What growth must gain to count, so that a chance word does not move a passage's end.
_LEAST_GAIN = 1.5
#: A short run is grown only if this many other content words are shared around it.
_COMPANY, _AROUND = 2, 10
#: How many of the source's words a float, a footnote or a table may put between two parts.
_INTERRUPTION = 2_500
_LONGEST_LAPSE, _BRIDGING = 60, 1.0


class Run(NamedTuple):
    """Identical words."""

    draft: int
    source: int
    length: int

    @property
    def draft_end(self) -> int:
        return self.draft + self.length

    @property
    def source_end(self) -> int:
        return self.source + self.length


class Alignment(NamedTuple):
    """A stretch of the draft, and one stretch of the source for each interruption it spans."""

    start: int
    end: int
    stretches: list[tuple[int, int]]
    #: The words that have a partner, in the draft and in the source.
    matched: set[int]
    used: set[int]
    #: The identical runs that it grew from.
    runs: list[Run]
    score: float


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


def align(found: list[Run], draft: Sequence[int], source: Sequence[int]) -> list[Alignment]:
    """Grow the runs, the longest first, and join the parts that follow each other."""
    grown: list[Alignment] = []
    covering: dict[int, list[Alignment]] = {}
    for run in sorted(found, key=lambda run: -run.length):
        homes = [a for a in covering.get(run.draft + 1, []) if a.end >= run.draft_end - 1]
        near = (a for a in homes if a.stretches[0][0] - 2 <= run.source < a.stretches[0][1])
        if home := next(near, None):
            home.runs.append(run)
            home.matched.update(range(max(run.draft, home.start), min(run.draft_end, home.end)))
        elif len(homes) < 3:  # a phrase that the source repeats needs no more alignments
            grown.append(alignment := _grow(run, draft, source))
            for at in range(alignment.start, alignment.end):
                covering.setdefault(at, []).append(alignment)
    return joined(grown, draft)


def _grow(run: Run, draft: Sequence[int], source: Sequence[int]) -> Alignment:
    start, first, length = run
    pairs = [(start + n, first + n) for n in range(length)]
    score = sum(_CONTENT + _IN_ORDER if w & 1 else _FUNCTION for w in draft[start : start + length])
    if has_company(run, draft, source):
        used = set(range(first, first + length))
        for ours, theirs, step in ((*pairs[0], -1), (*pairs[-1], 1)):
            gain, more = _extend(draft, source, ours, theirs, step, used)
            score += gain
            pairs += more
    drafts, sources = zip(*pairs, strict=True)
    return Alignment(
        min(drafts),
        max(drafts) + 1,
        [(min(sources), max(sources) + 1)],
        set(drafts),
        set(sources),
        [run],
        score,
    )


def has_company(run: Run, draft: Sequence[int], source: Sequence[int]) -> bool:
    start, first, length = run
    ours = {
        *draft[max(0, start - _AROUND) : start],
        *draft[start + length : start + length + _AROUND],
    }
    shared = ours.intersection(source[max(0, first - _AROUND - 2) : first + length + _AROUND + 2])
    return sum(word & 1 for word in shared) >= _COMPANY


def _extend(
    draft: Sequence[int], source: Sequence[int], ours: int, theirs: int, step: int, used: set[int]
) -> tuple[float, list[tuple[int, int]]]:
    """Walk one way from a matched pair; give the best score reached and the pairs up to there."""
    pairs: list[tuple[int, int]] = []
    score = best = 0.0
    kept, expected, last = 0, float(theirs), theirs
    while (
        0 <= (ours := ours + step) < len(draft)
        and (word := draft[ours])
        and score > best - _GIVE_UP
    ):
        expected += step
        centre = round(expected)
        reach = _REACH if word & 1 else 1
        low = max(0, centre - reach)
        window = source[low : max(0, centre + reach + 1)]
        places = [at for at, w in enumerate(window, low) if w == word] if word in window else []
        if 0 <= last + step < len(source) and source[last + step] == word:
            places.append(last + step)
        if not (places := [at for at in places if at not in used]):
            score += _MISSED_CONTENT if word & 1 else _MISSED_FUNCTION
            continue
        at = (
            last + step if last + step in places else min(places, key=lambda at: abs(at - expected))
        )
        in_order = at == last + step or at == centre
        score += _CONTENT + _IN_ORDER * in_order if word & 1 else _FUNCTION
        expected += (at - expected) * (1.0 if at == last + step else 0.3)
        pairs.append((ours, last := at))
        used.add(at)
        if score > best and (word & 1 or kept == len(pairs) - 1):
            best, kept = score, len(pairs)
    if best < _LEAST_GAIN:
        best, kept = 0.0, 0
    used.difference_update(at for _, at in pairs[kept:])
    return best, pairs[:kept]


def joined(alignments: list[Alignment], draft: Sequence[int]) -> list[Alignment]:
    done: list[Alignment] = []
    live: list[Alignment] = []
    for current in sorted(alignments, key=lambda a: (a.start, -a.end)):
        done += [a for a in live if a.end + _LONGEST_LAPSE < current.start]
        live = [a for a in live if a.end + _LONGEST_LAPSE >= current.start]
        fitting = [a for a in live if follows(a, current) and 0 not in draft[a.end : current.start]]
        if fitting:
            live.remove(before := max(fitting, key=lambda a: a.score))
            current = join(before, current)
        live.append(current)
    return done + live


def follows(before: Alignment, after: Alignment) -> bool:
    """Whether two alignments, *before* starting first in the draft, are parts of one passage."""
    (first, last), (resume, end) = before.stretches[-1], after.stretches[0]
    ours, weaker = after.start - before.end, min(before.score, after.score)
    if -3 <= ours <= 1 and 0 <= resume - last <= _INTERRUPTION and weaker >= 3.5:
        return after.end > before.end
    # The more there is on both sides, the longer the lapse that they bridge, in either order.
    gap = min(_LONGEST_LAPSE, 3 + weaker * _BRIDGING + max(before.score, after.score) / 4)
    is_repeat = after.end <= before.end and not first <= resume < last
    return ours <= gap and max(resume - last, first - end) <= 1.5 * gap and not is_repeat


def join(before: Alignment, after: Alignment) -> Alignment:
    (first, last), (resume, end) = before.stretches[-1], after.stretches[0]
    is_interrupted = after.start - before.end <= 1 and resume - last > 30
    middle = (
        [(first, last), (resume, end)] if is_interrupted else [(min(first, resume), max(last, end))]
    )
    added = len(after.matched - before.matched) / len(after.matched)
    return Alignment(
        before.start,
        max(before.end, after.end),
        [*before.stretches[:-1], *middle, *after.stretches[1:]],
        before.matched | after.matched,
        before.used | after.used,
        before.runs + after.runs,
        before.score + after.score * added,
    )
