"""``chitlint search``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from chitlint.base.findings import plural
from chitlint.cli.common import bib_option, format_option, open_project, say, with_inventory
from chitlint.reports.json_report import dumps
from chitlint.reports.plain import shorten
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="Sources to list."
)
@click.option("--models/--no-models", default=True, help="With --no-models, search by words alone.")
@bib_option
@format_option
def search(
    words: tuple[str, ...], limit: int, models: bool, bib: tuple[str, ...], format: str
) -> int:
    """List the sources that best answer QUERY, each with its best passage and page."""
    from chitlint.run import searching

    def show(inventory: Inventory) -> int:
        data = searching.search(inventory, " ".join(words), limit=limit, models=models)
        if format == "json":
            emit(dumps(data))
            return 0
        for rank, hit in enumerate(data["results"], 1):
            say(f"{rank}. {hit['where']}" + f": {shorten(hit['title'], 70)}" * bool(hit["title"]))
            say(f"   {shorten(hit['passage'], 400)}")
        found = plural(len(data["results"]), "result") if data["results"] else "Nothing found"
        if data["searched"]:
            say(f"{found} in {plural(data['searched'], 'source')}, by {data['method']}.")
        if gaps := len(data["not_checked"]) or not data["searched"]:
            what = plural(gaps, "entry", "entries") if data["searched"] else "anything"
            say(f"Could not search {what}; `chitlint corpus status` says why.")
        return 0

    return with_inventory(open_project(bib), show)
