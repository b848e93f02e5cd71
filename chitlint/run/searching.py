"""A search of the library, as data."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from chitlint.base.findings import Evidence
from chitlint.corpus import retrieval
from chitlint.library.entries import Entry
from chitlint.run import enriching
from chitlint.run.maintenance import Inventory


class Wanted(NamedTuple):
    limit: int = 10
    passages: int = 1
    #: Patterns of keys, a range of years with both ends, and whether some draft cites the entry.
    keys: Sequence[str] = ()
    years: tuple[int, int] | None = None
    cited: bool | None = None

    def admits(self, entry: Entry, cited: set[str]) -> bool:
        if self.keys and not any(entry.key == k or fnmatchcase(entry.key, k) for k in self.keys):
            return False
        if self.years and not (entry.year and self.years[0] <= int(entry.year) <= self.years[1]):
            return False
        return self.cited in (None, entry.key in cited)


def search(inventory: Inventory, query: str, wanted: Wanted, *, models: bool) -> dict[str, Any]:
    shelf, cited = inventory.shelf, inventory.cited()
    entries = [entry for entry in inventory.entries if wanted.admits(entry, cited)]
    sources = [source for entry in entries for source in shelf.holding(entry).best]
    by_meaning = enriching.by_meaning(shelf) if models else None
    found = retrieval.search(shelf, sources, query, wanted.limit, by_meaning, wanted.passages)
    is_fused = any(item.cosine is not None for item in found)
    results = [
        {
            "key": entry.key,
            "title": entry.title,
            "year": int(entry.year) if entry.year else None,
            "cited": entry.key in cited,
            "score": item.score,
            **_passage(item.evidence),
            "more": list(map(_passage, item.more)),
        }
        for item in found
        if (entry := item.source.entry)
    ]
    gaps = ((entry.key, shelf.holding(entry)) for entry in entries)
    return {
        "query": query,
        "method": "words and meaning" if is_fused else "words",
        "searched": len({source.name for source in sources}),
        "filtered_out": len(inventory.entries) - len(entries),
        "results": results,
        "not_checked": [{"key": key, "reason": h.reason} for key, h in gaps if not h.sources],
    }


def _passage(evidence: Evidence) -> dict[str, Any]:
    pages = {"pages": list(evidence.pages), "printed_pages": list(evidence.printed)}
    return {"where": evidence.where(), **pages, "passage": evidence.text}
