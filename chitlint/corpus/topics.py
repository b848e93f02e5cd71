"""The topics that enrichment left in the corpus, in terms of today's keys."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from chitlint.corpus.enrichment import TOPICS
from chitlint.corpus.shelf import Shelf
from chitlint.library.entries import Entry


class Topic(NamedTuple):
    #: From 1.
    id: int
    label: str
    is_seeded: bool
    phrases: list[str]
    #: The most typical first.
    keys: list[str]
    place: tuple[float, float]
    #: The ids of the topics that are nearest in meaning.
    near: list[int]


def stored(shelf: Shelf, entries: Iterable[Entry]) -> list[Topic]:
    if not (record := shelf.store.enrichment.load(TOPICS, "")):
        return []
    by_hash: dict[str, list[str]] = {}
    for entry in entries:
        for source in shelf.holding(entry).sources[:1]:
            by_hash.setdefault(source.row.hash, []).append(entry.key)
    keys, count = (
        dict(enumerate(by_hash.get(h, []) for h in record["sources"])),
        len(record["topics"]),
    )
    return [
        Topic(
            number,
            topic["label"],
            topic["seeded"],
            topic["phrases"],
            [key for at in topic["sources"] for key in keys.get(at, [])],
            tuple(topic["place"]),
            [other + 1 for other in topic["near"] if other < count],
        )
        for number, topic in enumerate(record["topics"], 1)
    ]


def shared(topics: list[Topic]) -> list[tuple[int, int, list[str]]]:
    """The graph: two topics' ids, and the keys that they have in common."""
    sets = [set(topic.keys) for topic in topics]
    pairs = ((a, b) for a in range(len(topics)) for b in range(a + 1, len(topics)))
    return [(a + 1, b + 1, sorted(sets[a] & sets[b])) for a, b in pairs if sets[a] & sets[b]]
