"""``chitlint figures``."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

import click

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.cli.common import (
    bib_option,
    entries_for,
    format_option,
    open_project,
    say,
    with_inventory,
)
from chitlint.reports.json_report import dumps
from chitlint.reports.plain import shorten
from chitlint.run import delivery, writing

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory

_KINDS = ("figure", "table", "formula")


@click.command()
@click.argument("key")
@click.option("--output", metavar="FOLDER", help="Put the pictures there. [default: in .chitlint/]")
@bib_option
@format_option
def figures(key: str, output: str | None, bib: tuple[str, ...], format: str) -> int:
    """List the figures, tables and formulas that Docling found in a source, and save each."""
    project = open_project(bib)
    name = re.sub(r"[^\w-]", "_", key)
    folder = output or os.path.relpath(os.path.join(project.files.root, state.FOLDER, "figures"))

    def show(inventory: Inventory) -> int:
        items, is_whole = _saved(inventory, key, os.path.join(folder, name))
        if format == "json":
            delivery.emit(dumps({"key": key, "complete": is_whole, "items": items}))
            return 0
        for item in items:
            page = f", page {item['page']}" if item["page"] else ""
            say(f"{item['kind']}{page}: {item['file'] or 'no picture'}")
            say(*(f"  {shorten(line, 200)}" for line in item["text"].splitlines()))
        if not is_whole:
            say("Docling had no layout model, so drawn figures, tables and formulas are missing.")
        elif not items:
            say(f"Docling found no figure, table or formula in {key}.")
        return 0

    return with_inventory(project, show)


def _saved(inventory: Inventory, key: str, stem: str) -> tuple[list[dict[str, Any]], bool]:
    from chitlint.corpus.enrichment import FULL, PASSAGES, PICTURE

    holding = inventory.shelf.holding(entries_for(inventory, [key], "KEY")[0])
    if not holding.sources:
        raise Problem(key, "it has no text", f"{holding.reason[0].upper()}{holding.reason[1:]}")
    records, hash = inventory.shelf.store.enrichment, holding.sources[0].row.hash
    if not (stored := records.load(PASSAGES, hash)):
        fix = "Run `chitlint enrich --stages docling`, which reads PDF, DOCX and EPUB files."
        raise Problem(key, "Docling has not read this source", fix)
    items: list[dict[str, Any]] = []
    for position, passage in enumerate(stored["passages"]):
        if passage["kind"] in _KINDS:
            png = records.get(PICTURE, hash, str(position))
            path = f"{stem}-{len(items) + 1}-{passage['kind']}.png"
            if png:
                writing.save(path, png)
            items.append({**passage, "file": path if png else None})
    return items, stored["pipeline"] == FULL
