"""The absent sources that are most worth getting."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from chitlint.base.findings import plural
from chitlint.checks.claims import LIKELY, SURE, claims_of
from chitlint.corpus import causes
from chitlint.library.entries import Entry
from chitlint.project import drafts
from chitlint.run.maintenance import Inventory


class Wanted(NamedTuple):
    entry: Entry
    quotations: int
    citations: int

    def __str__(self) -> str:
        waiting = [plural(self.quotations, "quotation")] * bool(self.quotations)
        waiting.append(plural(self.citations, "citation"))
        doi = f", https://doi.org/{self.entry.doi}" * bool(self.entry.doi)
        return f"{self.entry.key} ({', '.join(waiting)}){doi}"


def sources(inventory: Inventory) -> list[Wanted]:
    """The cited entries that have no file, those with the most quotations first."""
    quotations, citations = Counter[str](), Counter[str]()
    absent: dict[str, Entry] = {}
    for document in drafts.select(inventory.project, [], prose=True).documents:
        if document.is_notes:
            continue
        library = inventory.project.library(document)
        firm = (claim for claim in claims_of(document).claims if claim.pairing in (SURE, LIKELY))
        quotations.update(library.resolve(c.key) or "" for claim in firm for c in claim.citations)
        for entry in filter(None, (library.entry(item.key) for item in document.citations)):
            citations[entry.key] += 1
            if inventory.shelf.holding(entry).cause in (causes.NO_FILE, causes.MISSING):
                absent[entry.key] = entry
    wanted = (Wanted(entry, quotations[key], citations[key]) for key, entry in absent.items())
    return sorted(wanted, key=lambda item: (-item.quotations, -item.citations, item.entry.key))
