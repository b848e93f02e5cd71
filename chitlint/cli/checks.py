"""``chitlint check``, and a command for each check in the registry."""

from __future__ import annotations

from typing import Any

import click

from chitlint.base.files import Files
from chitlint.checks import ADVICE, CORE, REGISTRY
from chitlint.cli.common import say
from chitlint.project.project import find_root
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
_QUERY = click.Option(
    ["--query"], multiple=True, metavar="TEXT", help="Search for this. Repeatable."
)
_TIME_LIMIT = click.Option(
    ["--time-limit"],
    type=click.FloatRange(0, 3_600, min_open=True),
    metavar="SECONDS",
    help="How long TeX may take for each figure. [default: 60]",
)
_SKIP = click.Option(
    ["--skip"],
    multiple=True,
    type=click.Choice([name for name in REGISTRY if name != "agenda"]),
    metavar="CHECK",
    help="Leave this check out. Repeatable.",
)
_OWN_OPTIONS = {
    "quotation": [_ALL],
    "verbatim": [
        click.Option(
            ["--source"],
            multiple=True,
            metavar="KEY",
            help="Compare with this source only. Repeatable.",
        )
    ],
    "support": [_ALL, _MODELS, TOP_K, DEVICE],
    "provenance": [_ALL],
    "synthesis": [
        _ALL,
        click.Option(
            ["--unit"],
            type=click.Choice(["paragraph", "section", "document"]),
            help="[default: by the draft's genre]",
        ),
    ],
    "coverage": [_ALL, _MODELS, _QUERY],
    "figure": [_ALL, _TIME_LIMIT],
    "agenda": [
        _ALL,
        _SKIP,
        click.Option(
            ["--accept"], multiple=True, metavar="ID", help="Accept this finding. Repeatable."
        ),
        click.Option(["--reason"], metavar="TEXT", help="Why it is in order."),
    ],
    "review": [_ALL, _MODELS, _SKIP, _QUERY, _TIME_LIMIT],
}


def _accept(options: Options, ids: tuple[str, ...], reason: str | None) -> int:
    from chitlint.run import accepting, engine

    if not ids or not (reason and reason.strip()):
        raise click.UsageError("--accept ID and --reason TEXT go together.")
    files, options.skip = Files(find_root(options.paths)), ("figure",)
    options.rates_hints = False  # a hint's own check shows its id
    written = accepting.accept(files, engine.run(files, options), ids, reason.strip())
    say(*(f"Accepted in {path}. Commit it." for path in written))
    return 0


def _command(name: str, names: tuple[str, ...], summary: str) -> click.Command:
    def callback(**values: Any) -> int:
        ids, reason = values.pop("accept", ()), values.pop("reason", None)
        is_hook = bool(click.get_current_context().obj)
        options = Options(names, hook=is_hook, is_review=name == "review", **values)
        return _accept(options, ids, reason) if ids or reason else execute(options)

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
        click.Option(
            ["--stdin-filename"],
            metavar="PATH",
            help="Check standard input as if it were this file.",
        ),
        FORMAT,
        OUTPUT,
        click.Option(["--no-excerpts"], is_flag=True, help="Leave the sources' words out."),
    ]
    parameters += _OWN_OPTIONS.get(name, [])
    return click.Command(
        name,
        callback=callback,
        params=parameters,
        short_help=summary,
        help=f"{summary} {_PATHS}",
        hidden=name == "advice",  # it is there for its hook
    )


COMMANDS = [
    _command("check", CORE, "Run the four main checks. Only the gate can fail."),
    _command("advice", ADVICE, "Run the main advisory checks."),
    _command("review", ("agenda",), "Run every check and aid, and rank what they find."),
    *(_command(name, (name,), question) for name, question in REGISTRY.items()),
]
