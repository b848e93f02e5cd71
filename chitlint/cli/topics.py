"""``chitlint topics`` and ``chitlint discover``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from chitlint.base.findings import listed, plural
from chitlint.cli.common import bib_option, format_option, open_project, say, with_inventory
from chitlint.reports.json_report import dumps
from chitlint.reports.plain import shorten
from chitlint.run import delivery, writing

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory

_MOST_SOURCES = 12


@click.command()
@click.option(
    "--format", type=click.Choice(["text", "json", "html"]), default="text", show_default=True
)
@click.option(
    "--output", metavar="FILE", help="Write the JSON or the map there, and print the list."
)
@bib_option
def topics(format: str, output: str | None, bib: tuple[str, ...]) -> int:
    """List the library's topics and their sources, or draw them as a map."""
    from chitlint.reports import topic_map
    from chitlint.run import exploring

    def show(inventory: Inventory) -> int:
        data = exploring.overview(inventory)
        if format != "text" or output:
            made = dumps(data) if format == "json" else topic_map.render(data)
            if output:
                writing.save_output(output, made.encode(errors="replace"))
            else:
                delivery.emit(made)
        if format == "text" or output:
            _list(data)
        return 0

    return with_inventory(open_project(bib), show)


def _list(data: dict[str, Any]) -> None:
    for topic in data["topics"]:
        cited = sum(data["sources"][key]["cited"] for key in topic["keys"])
        about = (
            f"{plural(len(topic['keys']), 'source')}, {cited:,} cited"
            + ", seeded" * topic["seeded"]
        )
        say(f"{topic['id']}. {topic['label']} ({about})")
        say(f"   {listed(topic['keys'], _MOST_SOURCES) or 'No source is near this phrase.'}")
    if data["unplaced"]:
        say(f"In no topic, as they have no text or are new: {listed(data['unplaced'])}")


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="PHRASE")
@click.option("--models/--no-models", default=True, help="With --no-models, go by words alone.")
@bib_option
@format_option
def discover(words: tuple[str, ...], models: bool, bib: tuple[str, ...], format: str) -> int:
    """Go from a phrase to its topic, that topic's sources, and the neighbouring topics."""
    from chitlint.run import exploring

    def show(inventory: Inventory) -> int:
        data = exploring.discover(inventory, " ".join(words), models=models)
        if format == "json":
            delivery.emit(dumps(data))
        elif not data["topic"]:
            say("No source speaks of that. `chitlint topics` lists what there is.")
        else:
            _describe(data)
        return 0

    return with_inventory(open_project(bib), show)


def _describe(data: dict[str, Any]) -> None:
    say(f"Topic {data['topic']['id']}: {data['topic']['label']}", "")
    for source in data["sources"][:_MOST_SOURCES]:
        say(f"{source['key']}{' (cited)' * source['cited']}: {shorten(source['title'], 70)}")
        if source["hit"]:
            say(f"   {source['hit']['where']}: {shorten(source['hit']['passage'], 240)}")
    if len(data["sources"]) > _MOST_SOURCES:
        say(f"and {len(data['sources']) - _MOST_SOURCES:,} more")
    say("", "Neighbouring topics:")
    for other in data["neighbours"]:
        say(
            f"{other['id']}. {other['label']}"
            + f" (shares {listed(other['shared'], 3)})" * bool(other["shared"])
        )
