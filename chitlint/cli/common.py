"""What the subcommands that are not checks share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from chitlint.base.files import Files
from chitlint.project.project import Project, find_root
from chitlint.reports.plain import defuse, visible
from chitlint.run import crash
from chitlint.run.delivery import emit

if TYPE_CHECKING:
    from chitlint.library.entries import Entry
    from chitlint.manuscript.document import Document
    from chitlint.run.maintenance import Inventory

bib_option = click.option(
    "--bib", multiple=True, metavar="FILE", help="Use this bibliography only. Repeatable."
)
format_option = click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", show_default=True
)


def say(*lines: str) -> None:
    """Print lines that may hold other people's text."""
    emit("".join(defuse(visible(line)) + "\n" for line in lines))


def open_project(bib: Sequence[str] = ()) -> Project:
    files = Files(find_root())
    return Project(files, [files.relative(path) for path in bib])


def open_draft(path: str, bib: Sequence[str] = ()) -> tuple[Project, Document]:
    from chitlint.project import drafts

    files = Files(find_root([path]))
    project = Project(files, [files.relative(name) for name in bib])
    return project, drafts.named(project, [files.relative(path)])[0]


def with_inventory(project: Project, action: Callable[[Inventory], int], **options: Any) -> int:
    """Call *action* with every entry and its source, on a fresh corpus if the old is damaged."""
    from chitlint.run.maintenance import Inventory

    def attempt() -> int:
        inventory = Inventory(project, progress=_progress, **options)
        try:
            return action(inventory)
        finally:
            _remark(inventory.shelf.remarks)

    code, remarks = crash.surviving_damage(project.files.root, attempt)
    _remark(remarks)
    return code


def entries_for(
    inventory: Inventory, keys: Sequence[str], given_as: str = "--source"
) -> list[Entry]:
    """The entries that *keys* name, or all."""
    entries = [entry for entry in inventory.entries if not keys or entry.key in keys]
    if unknown := sorted(set(keys) - {entry.key for entry in entries}):
        raise click.BadParameter(f"no entry has the key {unknown[0]!r}.", param_hint=given_as)
    return entries


def _remark(remarks: list[str]) -> None:
    for remark in remarks:
        click.echo(f"note: {remark}", err=True)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    hidden = total < 2
    bar: Any
    with click.progressbar(
        length=total, label="Reading sources", file=sys.stderr, hidden=hidden, show_pos=True
    ) as bar:
        yield lambda: bar.update(1)
