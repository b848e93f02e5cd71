"""Groups sources by their vectors, names the groups, and lays them out as a map."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from chitlint.enrich.vectors import unit
from chitlint.matching import language, phrases

#: A cluster with more of the library than this is split.
_LARGEST = 0.34
#: A source also joins another topic if it is at least this near to it, against its own.
_ALSO = 0.7
#: A topic takes in so many such sources, or a tenth of its own number.
_GUESTS = 3
#: Ward's memory grows with the square of its input, so further sources join the nearest cluster.
_SAMPLE = 10_000
_LABEL, _PHRASES = 3, 8


def _by_ward(rows: np.ndarray) -> list[set[int]]:
    """Ward's method, which has no random part, cut at about the root of the number of rows."""
    from scipy.cluster import hierarchy

    groups = [hierarchy.to_tree(hierarchy.ward(rows))]
    while True:
        large = [g for g in groups if g.count > max(2, _LARGEST * len(rows))]
        splittable = [group for group in groups if group.count > 1]
        if not large and (len(groups) >= math.sqrt(len(rows)) or not splittable):
            return [set(group.pre_order()) for group in groups]
        group = max(large or splittable, key=lambda node: node.dist)
        groups = [*(other for other in groups if other is not group), group.left, group.right]


def clusters(vectors: np.ndarray) -> list[set[int]]:
    """The vectors come in the order of their sources' hashes, so the first are a fair sample."""
    rows = unit(vectors - vectors.mean(axis=0) / 2)
    found = _by_ward(rows[:_SAMPLE])
    cosines = rows @ unit(np.array([rows[sorted(members)].mean(axis=0) for members in found])).T
    for at in range(_SAMPLE, len(rows)):
        found[int(cosines[at].argmax())].add(at)
    own: dict[int, float] = {}  # each source's cosine with its cluster, itself left out
    for inside in map(sorted, found):
        rests = unit(rows[inside].sum(axis=0) - rows[inside])
        own.update(zip(inside, (rests * rows[inside]).sum(axis=1).tolist(), strict=True))
    for column, members in enumerate(found):
        most = min(_LARGEST * len(rows), len(members) + max(_GUESTS, len(members) // 10))
        for at in np.argsort(-cosines[:, column], kind="stable").tolist():
            if len(members) + 1 > most or cosines[at, column] < 0.25:
                break
            if cosines[at, column] >= _ALSO * own[at]:
                members.add(at)
    return found


def by_typicality(vectors: np.ndarray, members: set[int]) -> list[int]:
    middle = unit(vectors[sorted(members)].sum(axis=0))
    return sorted(sorted(members), key=lambda at: -round(float(vectors[at] @ middle), 4))


def described(groups: Sequence[list[int]], keywords: Sequence[list[str]]) -> list[list[str]]:
    """For each group, the key phrases that many of its first sources have, and few others."""
    stems = {p: tuple(language.stems(p.lower().split())) for found in keywords for p in found}
    held = [{stems[phrase] for phrase in found} for found in keywords]
    held = [{*found, *((word,) for phrase in found for word in phrase)} for found in held]
    everywhere, descriptions = Counter(phrase for found in held for phrase in found), []
    for members in groups:
        inside = Counter(phrase for at in members for phrase in held[at])
        prominence: Counter[tuple[str, ...]] = Counter()
        written: dict[tuple[str, ...], str] = {}
        for place, at in enumerate(members):
            weight = 1 - place / len(members)
            for rank, phrase in enumerate(keywords[at]):
                prominence[stems[phrase]] += weight / (rank + 3)  # type: ignore[assignment]
                written.setdefault(stems[phrase], phrase)
        scores = {
            phrase: (prominence[phrase] * inside[phrase]) ** 0.5
            * (inside[phrase] / everywhere[phrase]) ** 0.7
            * (1.0, 1.5, 1.5)[min(len(phrase), 3) - 1]
            for phrase in written
        }
        best = phrases.distinct(sorted(scores, key=lambda p: (-scores[p], p)), _PHRASES)
        descriptions.append([written[phrase] for phrase in best])
    return descriptions


def label(description: list[str]) -> str:
    """Its first phrases, less any word that a later one holds."""
    words = [set(language.stems(phrase.lower().split())) for phrase in description]
    kept = [
        p
        for p, own in zip(description, words, strict=True)
        if not any(own < w for w in words[: _LABEL + 1])
    ]
    return ", ".join(kept[:_LABEL]) or "(no key phrases)"


def positions(centres: np.ndarray) -> np.ndarray:
    """Two coordinates from -1 to 1 for each: the main components, then pushed apart."""
    left, spread, _ = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    points = np.zeros((len(centres), 2))
    points[:, : len(spread[:2])] = (left * spread)[:, :2]
    points *= np.where(points[0] < 0, -1, 1)  # a component's sign is arbitrary
    points /= max(np.abs(points).max(), 1e-9)
    turns = np.arange(len(points))
    points += 1e-3 * np.c_[np.cos(turns), np.sin(turns)]
    room = 1.6 / math.sqrt(len(points))
    for _ in range(200):
        apart = points[:, None] - points[None]
        distance = np.linalg.norm(apart, axis=2) + np.eye(len(points)) * room
        push = apart * (np.maximum(0, room - distance) / np.maximum(distance, 1e-6))[..., None]
        points = np.clip(points + push.sum(axis=1) / 4, -1, 1)
    return points
