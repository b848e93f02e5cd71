"""``chitlint locate``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from chitlint.base.findings import plural
from chitlint.cli.common import (
    bib_option,
    entries_for,
    format_option,
    open_project,
    say,
    with_inventory,
)
from chitlint.reports.json_report import dumps
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory

_CONTEXT = 60


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--source", multiple=True, metavar="KEY", help="Look here only. Repeatable.")
@bib_option
@format_option
def locate(
    words: tuple[str, ...], source: tuple[str, ...], bib: tuple[str, ...], format: str
) -> int:
    """Give the key and page of the sources that have WORDS."""
    from chitlint.corpus import search

    def show(inventory: Inventory) -> int:
        entries = entries_for(inventory, source)
        holdings = {entry.key: inventory.shelf.holding(entry) for entry in entries}
        sources = [item for holding in holdings.values() for item in holding.sources]
        found = []
        for item, place in search.locate(inventory.shelf, sources, " ".join(words), thorough=True):
            around = item.text.excerpt(max(0, place.start - _CONTEXT), place.end + _CONTEXT)
            around = (
                around.partition(" ")[2] if " " in around and place.start > _CONTEXT else around
            )
            found.append(item.evidence(place.start, place.end, around))
        unread = {key: holding.reason for key, holding in holdings.items() if not holding.sources}
        if format == "json":
            matches = [
                {"key": e.source, "pages": e.pages, "printed_pages": e.printed, "evidence": e.text}
                for e in found
            ]
            gaps = [{"key": key, "reason": reason} for key, reason in unread.items()]
            emit(dumps({"matches": matches, "not_checked": gaps}))
            return 0
        say(*(f"{evidence.where()}: …{evidence.text}…" for evidence in found))
        if not found and sources:
            say(f"Not found in {plural(len(sources), 'source')}.")
        if unread or not sources:
            what = (
                plural(len(unread), "entry", "entries") + " with no text"
                if sources
                else "any source"
            )
            say(f"Could not check {what}. `chitlint corpus status` says why.")
        return 0

    return with_inventory(open_project(bib), show)
