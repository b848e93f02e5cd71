"""``chitlint check``, and a command for each check in the registry."""

from __future__ import annotations

from typing import Any

import click

from chitlint.checks import CORE, REGISTRY
from chitlint.reports import FORMATS
from chitlint.run.delivery import execute
from chitlint.run.options import Options

_PATHS = "With no PATH, every draft that Git tracks is checked."
FORMAT = click.Option(
    ["--format"], type=click.Choice(list(FORMATS)), default="text", show_default=True
)
OUTPUT = click.Option(
    ["--output"], metavar="FILE", help="Write the report there, and print the text report."
)
DEVICE = click.Option(
    ["--device"], type=click.Choice(["auto", "cpu", "cuda"]), default="auto", show_default=True
)
TOP_K = click.Option(
    ["--top-k"],
    type=click.IntRange(1, 50),
    help="Rerank this many of a source's sentences for each claim. [default: 6]",
)
_ALL = click.Option(["--all"], is_flag=True, help="List every item, not only the findings.")
_MODELS = click.Option(
    ["--models/--no-models"],
    default=True,
    help="With --no-models, show only what the corpus already holds.",
)
_OWN_OPTIONS = {
    "verbatim": [
        click.Option(
            ["--source"],
            multiple=True,
            metavar="KEY",
            help="Compare with this source only. Repeatable.",
        )
    ],
    "support": [_ALL, _MODELS, TOP_K, DEVICE],
}


def _command(name: str, names: tuple[str, ...], summary: str) -> click.Command:
    def callback(**values: Any) -> int:
        return execute(Options(names, hook=bool(click.get_current_context().obj), **values))

    parameters: list[click.Parameter] = [
        click.Argument(["paths"], nargs=-1, metavar="[PATH]..."),
        click.Option(
            ["--bib"],
            multiple=True,
            metavar="FILE",
            help="Use this bibliography in place of the draft's own. Repeatable.",
        ),
        click.Option(
            ["--baseline"],
            metavar="REF|FILE.json",
            help="Tell new findings from those at the merge base with REF, or in a saved report.",
        ),
        FORMAT,
        OUTPUT,
        click.Option(["--no-excerpts"], is_flag=True, help="Leave the sources' words out."),
    ]
    parameters += _OWN_OPTIONS.get(name, [])
    return click.Command(
        name, callback=callback, params=parameters, short_help=summary, help=f"{summary} {_PATHS}"
    )


COMMANDS = [
    _command("check", CORE, "Run the four main checks. Only the gate can fail."),
    *(_command(name, (name,), question) for name, question in REGISTRY.items()),
]
