"""``chitlint enrich``."""

from __future__ import annotations

from typing import Any

import click

from chitlint.cli.checks import DEVICE, TOP_K
from chitlint.cli.common import bib_option, format_option, open_project, say
from chitlint.reports.json_report import dumps
from chitlint.run import crash
from chitlint.run.delivery import emit


def _parsed(parse: str) -> Any:
    def callback(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        from chitlint.run import enriching

        try:
            return getattr(enriching, parse)(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


@click.command(params=[DEVICE, TOP_K])
@click.option(
    "--stages",
    default="",
    callback=_parsed("parse_stages"),
    metavar="NAME,...",
    help="Of docling, embed, support, keywords and topics. [default: all]",
)
@click.option(
    "--for-draft", multiple=True, metavar="PATH", help="Keep to what this draft cites. Repeatable."
)
@click.option(
    "--shard",
    default="1/1",
    callback=_parsed("parse_shard"),
    metavar="I/N",
    help="Do one of N parts of the library. Merge them with `chitlint corpus import`.",
)
@click.option(
    "--budget",
    default="",
    callback=_parsed("parse_budget"),
    metavar="TIME",
    help="Stop after so long, as in 90, 20m or 2h. The work done is kept.",
)
@bib_option
@format_option
def enrich(for_draft: tuple[str, ...], bib: tuple[str, ...], format: str, **options: Any) -> int:
    """Read the sources with Docling, embed them, judge each citation, and find topics.

    Exits 0 unless a stage ends in an error, which gives 1.
    """
    from chitlint.enrich import job
    from chitlint.run import enriching

    job.require()
    project = open_project(bib)
    request = enriching.Request(drafts=list(map(project.files.relative, for_draft)), **options)

    def attempt() -> dict[str, job.Outcome]:
        outcomes = {}
        for name, outcome in enriching.enrich(project, request):
            outcomes[name] = outcome
            if format == "text":
                say(*outcome.lines(name))
        return outcomes

    outcomes, remarks = crash.surviving_damage(project.files.root, attempt)
    if format == "json":
        emit(dumps({"stages": {n: o._asdict() for n, o in outcomes.items()}, "remarks": remarks}))
    else:
        say(*(f"note: {remark}" for remark in remarks))
    return int(any(outcome.status == job.ERROR for outcome in outcomes.values()))
