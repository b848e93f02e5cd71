"""``chitlint corpus``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from chitlint.base.findings import plural
from chitlint.cli.common import bib_option, format_option, open_project, say, with_inventory
from chitlint.project.project import find_root
from chitlint.reports.json_report import dumps
from chitlint.run import writing
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory


@click.group()
def corpus() -> None:
    """Look at the corpus of source texts."""


@corpus.command()
@bib_option
@format_option
def status(bib: tuple[str, ...], format: str) -> int:
    """List each entry with its source, or why it has none."""

    def show(inventory: Inventory) -> int:
        rows, problems = inventory.status(), inventory.problems()
        if format == "json":
            stale = [item._asdict() for item in inventory.stale()]
            emit(dumps({"entries": rows, "stale": stale, "problems": list(map(str, problems))}))
            return 0
        width = max((len(row["key"]) for row in rows), default=3)
        say(
            f"{'key':{width}}  {'reader':8}  pages  {'quality':14}  file" if rows else "No entries."
        )
        for row in rows:
            described = row["reason"]
            if not described:
                how = {"content": " (matched by DOI or title)", "corpus": " (absent; text kept)"}
                described = f"{row['reader']:8}  {row['pages'] or '-':>5}  {row['quality']:14}  "
                described += row["file"] + how.get(row["found_by"], "")
                described += f" [{', '.join(row['enrichment'])}]" * bool(row["enrichment"])
            say(f"{row['key']:{width}}  {described}")
        say(*(f"stale: {key} is no longer in the bibliography" for key, _ in inventory.stale()))
        say(*(f"error: {problem}" for problem in problems))
        return 0

    return with_inventory(open_project(bib), show)


@corpus.command()
@click.argument("file")
@bib_option
@click.option(
    "--tracked-only", is_flag=True, help="Only sources that this repository itself holds."
)
def export(file: str, bib: tuple[str, ...], tracked_only: bool) -> int:
    """Sync, and write the corpus to FILE. It holds the full text of every source."""

    def write(inventory: Inventory) -> int:
        data, count = inventory.export(tracked_only=tracked_only)
        writing.save_output(file, data)
        say(f"Wrote {plural(count, 'source')} to {file}.")
        return 0

    writing.refuse_to_replace_input(file)
    return with_inventory(open_project(bib), write)


@corpus.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
def import_(files: tuple[str, ...]) -> int:
    """Merge exported corpora into this one. Text that is already here is kept."""
    from chitlint.run.maintenance import import_corpus

    for file in files:
        added, had = import_corpus(find_root(), file)
        say(f"{file}: {plural(added, 'source')} added, {had:,} already here.")
    return 0
