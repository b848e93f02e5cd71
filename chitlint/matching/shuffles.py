"""Widens an alignment over neighbouring sentences that were shuffled as well as reworded.

Order is no guide there. The evidence is that content words which are close together in the draft
are close together in the source too, somewhere near the alignment.
"""

from __future__ import annotations

from collections.abc import Sequence

from chitlint.matching.copies import Alignment

#: How far beyond the alignment the source is looked at, in words.
_NEIGHBOURHOOD = 110
#: Words are close if they are this near in the source, and within so many content words here.
_CLOSE, _MEMORY = 7, 4
_TOGETHER, _ALONE, _ABSENT = 1.0, 0.1, -0.25
_GIVE_UP = 7.0
_LEAST_GAIN = 3.0
#: A side is walked only if so many content words of its first words are in the neighbourhood.
_GLANCE, _WORTH_A_WALK = 30, 4


def widen(alignment: Alignment, draft: Sequence[int], source: Sequence[int]) -> Alignment:
    if len(alignment.stretches) > 1:
        return alignment
    for _ in range(2):  # what one side gains may bring more of the source into view
        before = alignment
        ((first, last),), start, end = alignment.stretches, alignment.start, alignment.end
        theirs = source[max(0, first - _NEIGHBOURHOOD) : last + _NEIGHBOURHOOD]
        for step, ours in (
            (-1, draft[max(0, start - _GLANCE) : start]),
            (1, draft[end : end + _GLANCE]),
        ):
            if len({word for word in ours if word & 1}.intersection(theirs)) >= _WORTH_A_WALK:
                alignment = _walk(alignment, draft, source, step)
        if alignment is before:
            break
    return alignment


def _walk(
    alignment: Alignment, draft: Sequence[int], source: Sequence[int], step: int
) -> Alignment:
    ((first, last),) = alignment.stretches
    low = max(0, first - _NEIGHBOURHOOD)
    places: dict[int, list[int]] = {}
    for at, word in enumerate(source[low : last + _NEIGHBOURHOOD], low):
        if word & 1 and at not in alignment.used:
            places.setdefault(word, []).append(at)
    recent: list[tuple[int, list[int]]] = []
    pairs: list[tuple[int, int]] = []
    score = best = 0.0
    kept, ours = 0, alignment.start if step < 0 else alignment.end - 1
    while 0 <= (ours := ours + step) < len(draft) and draft[ours] and score > best - _GIVE_UP:
        if not draft[ours] & 1:
            continue
        own = places.get(draft[ours], [])
        near = [
            (abs(at - other), at, earlier, other)
            for earlier, others in recent
            for other in others
            for at in own
            if 0 < abs(at - other) <= _CLOSE
        ]
        if near:
            _, at, earlier, other = min(near)
            pairs += [(earlier, other), (ours, at)]
            places[draft[ours]] = [place for place in own if place != at]
            own = [at]
        score += _TOGETHER if near else _ALONE if own else _ABSENT
        recent = [*recent[1 - _MEMORY :], (ours, own)]
        if near and score > best:
            best, kept = score, len(pairs)
    if best < _LEAST_GAIN:
        return alignment
    drafts, sources = zip(*pairs[:kept], strict=True)
    return alignment._replace(
        start=min(alignment.start, *drafts),
        end=max(alignment.end, max(drafts) + 1),
        stretches=[(min(first, *sources), max(last, max(sources) + 1))],
        matched=alignment.matched.union(drafts),
        used=alignment.used.union(sources),
        score=alignment.score + best,
    )
