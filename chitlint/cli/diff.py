"""``chitlint diff``."""

from __future__ import annotations

import click

from chitlint.cli.checks import FORMAT, OUTPUT
from chitlint.run import delivery


@click.command(params=[FORMAT, OUTPUT])
@click.argument("old")
@click.argument("new")
def diff(old: str, new: str, format: str, output: str | None) -> int:
    """Compare two saved JSON reports."""
    from chitlint.run import comparing

    return 0 if delivery.deliver(comparing.diff(old, new), format, output) else 2
