"""The click group that holds every subcommand."""

from __future__ import annotations

import click

from chitlint import __version__
from chitlint.cli import (
    checks,
    compare,
    corpus,
    diff,
    doctor,
    drafting,
    editors,
    enrich,
    evidence,
    figures,
    init,
    locate,
    rules,
    search,
    sync,
    topics,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="chitlint")
def chitlint() -> None:
    """Hold a manuscript to its sources."""


_OTHERS = (
    compare.compare,
    corpus.corpus,
    diff.diff,
    doctor.doctor,
    drafting.guide,
    drafting.new,
    drafting.references,
    drafting.render,
    editors.after_write,
    editors.lsp,
    enrich.enrich,
    evidence.evidence,
    figures.figures,
    init.init,
    locate.locate,
    rules.explain,
    rules.rules,
    search.search,
    sync.sync,
    topics.discover,
    topics.topics,
)
for _command in (*checks.COMMANDS, *_OTHERS):
    chitlint.add_command(_command)


def invoke(arguments: list[str], *, hook: bool) -> int:
    try:
        code = chitlint.main(arguments, "chitlint", standalone_mode=False, obj=hook)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return code if isinstance(code, int) else 0
