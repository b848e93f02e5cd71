"""``chitlint search``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import click

from chitlint.base.findings import plural
from chitlint.cli.common import bib_option, format_option, open_project, say, with_inventory
from chitlint.reports.json_report import dumps
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory


def _years(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    if not (found := re.fullmatch(r"([0-9]{4})|([0-9]{4})?-([0-9]{4})?", text)):
        raise click.BadParameter("give a year or a range, as in 2020, 2015-2020 or 2020-.")
    return int(found[1] or found[2] or 0), int(found[1] or found[3] or 9999)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="Sources to list."
)
@click.option(
    "--passages", type=click.IntRange(1, 20), default=1, show_default=True, help="For each."
)
@click.option(
    "--key", "keys", multiple=True, metavar="PATTERN", help="Only these keys. Repeatable."
)
@click.option(
    "--year", "years", metavar="FROM-TO", callback=_years, help="Only this year or range."
)
@click.option(
    "--cited/--uncited", default=None, help="Only what some draft cites, or what none does."
)
@click.option("--models/--no-models", default=True, help="With --no-models, search by words alone.")
@bib_option
@format_option
def search(
    words: tuple[str, ...], models: bool, bib: tuple[str, ...], format: str, **wanted: Any
) -> int:
    """List the sources that best answer QUERY, each with its best passage and page."""
    from chitlint.run import searching

    def show(inventory: Inventory) -> int:
        data = searching.search(
            inventory, " ".join(words), searching.Wanted(**wanted), models=models
        )
        emit(dumps(data)) if format == "json" else _print(data)
        return 0

    return with_inventory(open_project(bib), show)


def _print(data: dict[str, Any]) -> None:
    for rank, hit in enumerate(data["results"], 1):
        say(f"{rank}. {hit['key']}" + f": {hit['title']}" * bool(hit["title"]))
        for found in (hit, *hit["more"]):
            page = found["where"].removeprefix(hit["key"]).lstrip(", ")
            say(f"   {f'{page}: ' * bool(page)}{found['passage']}")
    if data["searched"]:
        count = plural(len(data["results"]), "result") if data["results"] else "Nothing found"
        say(f"{count} in {plural(data['searched'], 'source')}, by {data['method']}.")
    if gaps := len(data["not_checked"]):
        say(f"Could not search {plural(gaps, 'entry', 'entries')}. See `chitlint corpus status`.")
    elif not data["searched"]:
        say(
            "No entry passes the filters."
            if data["filtered_out"]
            else "There is no entry to search."
        )
