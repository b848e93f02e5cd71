"""``chitlint compare``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from chitlint.cli.common import (
    bib_option,
    entries_for,
    format_option,
    open_project,
    say,
    with_inventory,
)
from chitlint.reports import plain
from chitlint.reports.json_report import dumps
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.checks.comparison import Likeness
    from chitlint.run.maintenance import Inventory
    from chitlint.run.passage import Passage

_MOST_SHOWN = 3


@click.command()
@click.argument("text", metavar="PASSAGE|FILE:LINE")
@click.option("--source", multiple=True, metavar="KEY", help="Compare with this only. Repeatable.")
@bib_option
@format_option
def compare(text: str, source: tuple[str, ...], bib: tuple[str, ...], format: str) -> int:
    """Score one passage against the sources, and say what to do about it."""
    from chitlint.run import passage

    project = open_project(bib)
    given = passage.read(project, text)
    if not any(char.isalpha() for char in given.text):
        raise click.BadParameter("it has no words.", param_hint="PASSAGE")

    def show(inventory: Inventory) -> int:
        data = _compare(given, inventory, source)
        emit(dumps(data)) if format == "json" else _print(data, every=bool(source))
        return 0

    return with_inventory(project, show)


def _compare(given: Passage, inventory: Inventory, keys: tuple[str, ...]) -> dict[str, Any]:
    from chitlint.checks import comparison
    from chitlint.corpus import causes
    from chitlint.manuscript import pasting

    shelf, entries = inventory.shelf, entries_for(inventory, keys)
    holdings = {entry.key: shelf.holding(entry) for entry in entries}
    sources = [source for holding in holdings.values() for source in holding.best]
    notes = [source for entry in entries if (source := shelf.notes_on(entry))]
    found = comparison.compare(given.text, sources, notes, every=bool(keys))
    found = _with_meaning(found, given.text, inventory)
    gaps = {key: holding for key, holding in holdings.items() if not holding.sources}
    unread = [
        key for key, h in gaps.items() if keys or key in given.cited or h.cause != causes.NO_FILE
    ]
    action, why = comparison.advise(found, unread, set(given.cited), is_quoted=given.is_quoted)
    paste = None
    if action in (comparison.QUOTE, comparison.REWRITE, comparison.CITE):
        document = given.document or next(iter(inventory.documents), None)
        best = found[0].evidence
        pages = best.printed or list(map(str, best.pages))
        paste = pasting.citation(document, best.source, pages)
        if action == comparison.QUOTE:
            paste = pasting.quotation(document, best.text, best.source, pages)
    return {
        "passage": given.text,
        "action": action,
        "reason": why,
        "paste": paste,
        "sources": list(map(_as_json, found)),
        "not_checked": [{"key": key, "reason": holding.reason} for key, holding in gaps.items()],
    }


def _with_meaning(found: list[Likeness], text: str, inventory: Inventory) -> list[Likeness]:
    """Add the semantic part, in a project that has been enriched on this machine."""
    from chitlint.enrich.job import Job
    from chitlint.matching.similarity import semantic

    job = Job(inventory.shelf, [], [])
    if not found or not job.can_embed("paraphrase"):
        return found
    from chitlint.enrich import vectors

    cosines = vectors.cosines(job, [(text, item.evidence.text) for item in found])
    return [
        item._replace(similarity=item.similarity._replace(semantic=semantic(cosine)))
        for item, cosine in zip(found, cosines, strict=True)
    ]


def _as_json(likeness: Likeness) -> dict[str, Any]:
    evidence = likeness.evidence
    where = (
        f"your notes on {evidence.source} ({evidence.path})"
        if likeness.is_notes
        else evidence.where()
    )
    return {
        "key": evidence.source,
        "is_notes": likeness.is_notes,
        "where": where,
        "section": likeness.section or None,
        "pages": evidence.pages,
        "printed_pages": evidence.printed,
        "evidence": evidence.text,
        "similarity": likeness.similarity.as_json(),
        "too_close": likeness.too_close,
        "terms": likeness.terms,
        "numbers": likeness.numbers,
    }


def _print(data: dict[str, Any], *, every: bool) -> None:
    for item in data["sources"] if every else data["sources"][:_MOST_SHOWN]:
        say(item["where"] + (f", under “{item['section']}”" if item["section"] else ""))
        say(f"  similarity: {plain.similarity(item['similarity'])}")
        say(f"  source:     {plain.shorten(item['evidence'], 600)}")
        for label, name in (
            ("too close:", "too_close"),
            ("terms:", "terms"),
            ("numbers:", "numbers"),
        ):
            if item[name]:
                say(f"  {label:11} " + "; ".join(plain.shorten(words, 200) for words in item[name]))
        say("")
    gaps = data["not_checked"]
    say(*(f"could not check {gap['key']}: {gap['reason']}" for gap in gaps[:_MOST_SHOWN]))
    if len(gaps) > _MOST_SHOWN:
        say(
            f"could not check {len(gaps) - _MOST_SHOWN:,} more; `chitlint corpus status` lists them"
        )
    say(f"action: {data['action']} ({data['reason']})")
    if data["paste"]:
        say(f"paste:  {data['paste']}")
