"""``chitlint sync``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from chitlint.base.findings import plural
from chitlint.cli.common import bib_option, open_project, say, with_inventory

if TYPE_CHECKING:
    from chitlint.run.maintenance import Inventory


@click.command()
@bib_option
@click.option("--remove-stale", is_flag=True, help="Forget keys that no bibliography has.")
def sync(bib: tuple[str, ...], remove_stale: bool) -> int:
    """Read new and changed sources into the corpus.

    Exits 0 when the corpus is whole, 1 when some source could not be read, and 2 when another
    process is writing it.
    """
    from chitlint.run.maintenance import Locked

    try:
        return with_inventory(open_project(bib), lambda i: _report(i, remove_stale), exclusive=True)
    except Locked:
        click.echo(
            "error: another chitlint is writing the corpus. Run again when it ends.", err=True
        )
        return 2


def _report(inventory: Inventory, remove_stale: bool) -> int:
    inventory.shelf.store.check_index()
    problems, unreadable, stale = inventory.problems(), inventory.unreadable(), inventory.stale()
    say(*(f"error: {problem}" for problem in problems))
    say(*dict.fromkeys(f"could not read: {entry.key}: {reason}" for entry, reason in unreadable))
    say(*dict.fromkeys(f"warning: {warning}" for warning in inventory.warnings()))
    for key, used_in in stale:
        uses = f", but is still cited in {', '.join(used_in)}" if used_in else ""
        outcome = (
            "It was dropped." if remove_stale else "Drop it with `chitlint sync --remove-stale`."
        )
        say(f"stale: {key} is no longer in the bibliography{uses}. {outcome}")
    inventory.tidy({key for key, _ in stale if remove_stale})
    entries = inventory.entries
    readable = sum(bool(inventory.shelf.holding(entry).sources) for entry in entries)
    if not inventory.bibliographies and not entries:
        say("No bibliography was found, so there is nothing to read. Run `chitlint doctor`.")
        return 0
    say(
        f"{plural(len(entries), 'entry', 'entries')}: {readable:,} with text, "
        f"{len(unreadable):,} unreadable, {len(entries) - readable - len(unreadable):,} with no "
        f"source file. {plural(inventory.shelf.ingest.read, 'file')} read now."
    )
    return 1 if unreadable or any(b.problem for b in inventory.bibliographies) else 0
