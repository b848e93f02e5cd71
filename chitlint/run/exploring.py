"""The library's topics, and the way from a phrase to one of them, as data."""

from __future__ import annotations

from typing import Any

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.corpus import topics
from chitlint.corpus.enrichment import KEYWORDS
from chitlint.library.entries import squash
from chitlint.run import searching
from chitlint.run.maintenance import Inventory

_HITS = 8


def overview(inventory: Inventory) -> dict[str, Any]:
    found = topics.stored(inventory.shelf, inventory.entries)
    if not found:
        fix = "Run `chitlint enrich --stages embed,keywords,topics`, or import an enriched corpus."
        raise Problem(state.FOLDER, "the corpus has no topics", fix)
    shelf, cited = inventory.shelf, inventory.cited()
    sources = {
        entry.key: {
            "title": entry.title,
            "cited": entry.key in cited,
            "keywords": shelf.store.enrichment.load(KEYWORDS, source.row.hash) or [],
        }
        for entry in inventory.entries
        for source in shelf.holding(entry).sources[:1]
    }
    fields = ("id", "label", "phrases", "keys", "place", "near")
    return {
        "topics": [{**{f: getattr(t, f) for f in fields}, "seeded": t.is_seeded} for t in found],
        "links": [{"topics": [a, b], "keys": keys} for a, b, keys in topics.shared(found)],
        "sources": sources,
        "unplaced": sorted({e.key for e in inventory.entries}.difference(*(t.keys for t in found))),
    }


def discover(inventory: Inventory, phrase: str, *, models: bool) -> dict[str, Any]:
    """The topic of that name, or else the one that the best search results belong to."""
    data = overview(inventory)
    hits = searching.search(inventory, phrase, searching.Wanted(_HITS), models=models)["results"]

    def fit(topic: dict[str, Any]) -> tuple[bool, float]:
        score = sum(hit["score"] ** 3 for hit in hits if hit["key"] in topic["keys"])
        return squash(topic["label"]) == squash(phrase), score / (1 + len(topic["keys"])) ** 0.1

    best = max(data["topics"], key=fit)
    if not any(fit(best)):
        return {"phrase": phrase, "topic": None, "sources": [], "neighbours": []}
    found = {hit["key"]: hit for hit in hits}
    keys = sorted(best["keys"], key=lambda key: -found.get(key, {"score": 0})["score"])
    links = (link for link in data["links"] if best["id"] in link["topics"])
    shared = {sum(link["topics"]) - best["id"]: link["keys"] for link in links}
    others = [*sorted(shared, key=lambda other: -len(shared[other])), *best["near"]]
    return {
        "phrase": phrase,
        "topic": {name: best[name] for name in ("id", "label", "seeded", "phrases")},
        "sources": [{"key": key, **data["sources"][key], "hit": found.get(key)} for key in keys],
        "neighbours": [
            {"id": id, "label": data["topics"][id - 1]["label"], "shared": shared.get(id, [])}
            for id in list(dict.fromkeys(others))[:5]
        ],
    }
