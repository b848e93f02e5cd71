"""A search of the whole library, as data."""

from __future__ import annotations

from typing import Any

from chitlint.corpus import retrieval
from chitlint.run import enriching
from chitlint.run.maintenance import Inventory


def search(inventory: Inventory, query: str, *, limit: int, models: bool) -> dict[str, Any]:
    shelf, entries = inventory.shelf, inventory.entries
    sources = [source for entry in entries for source in shelf.holding(entry).best]
    by_meaning = enriching.by_meaning(shelf) if models else None
    found = retrieval.search(shelf, sources, query, limit, by_meaning)
    is_fused = any(item.cosine is not None for item in found)
    results = [
        {
            "key": item.source.name,
            "title": item.source.entry.title if item.source.entry else "",
            "score": item.score,
            "where": item.evidence.where(),
            "pages": item.evidence.pages,
            "printed_pages": item.evidence.printed,
            "passage": item.evidence.text,
        }
        for item in found
    ]
    gaps = ((entry.key, shelf.holding(entry)) for entry in entries)
    return {
        "query": query,
        "method": "words and meaning" if is_fused else "words",
        "searched": len({source.name for source in sources}),
        "results": results,
        "not_checked": [{"key": key, "reason": h.reason} for key, h in gaps if not h.sources],
    }
