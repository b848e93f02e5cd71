"""``chitlint lsp`` and ``chitlint after-write``: the checks as text is written."""

from __future__ import annotations

import json
import os
import re
import sys
from importlib.util import find_spec
from typing import Any

import click

from chitlint import manuscript
from chitlint.base.errors import Problem, install_line
from chitlint.base.files import Files, suffix
from chitlint.base.findings import listed
from chitlint.project.project import find_root
from chitlint.run import engine
from chitlint.run.options import Options


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it
def lsp() -> int:
    """Serve the four checks to an editor, on standard input and output."""
    if not find_spec("pygls"):
        raise Problem("chitlint", "the `lsp` extra is not installed", install_line("lsp"))
    from chitlint.editor.server import server

    server.start_io()
    return 0


@click.command("after-write")
def after_write() -> int:
    """Run the gate on the file in a coding assistant's JSON event, read from standard input.

    If the gate fails it says why on standard error and exits 2, which assistants hand to the model.
    """
    from chitlint.reports.plain import defuse, visible

    try:
        paths = _written(json.loads(sys.stdin.buffer.read()))
    except (AttributeError, TypeError, ValueError):
        click.echo("error: standard input is not a JSON event. See docs/editors.md.", err=True)
        return 1
    if not paths:
        return 0
    files = Files(find_root(paths, cwd=os.path.dirname(paths[0])))
    (gate,) = engine.run(files, Options(("gate",), tuple(paths))).sections
    if not gate.exit_code:
        return 0
    lines = ["The file was written, but the citation gate fails:"]
    for finding in (finding for finding in gate.findings if finding.level == "error"):
        advice = finding.advice.partition("\n")[0] if finding.details.get("suggestions") else ""
        lines.append(f"{finding.place.path}:{finding.place.line}: {finding.message}. {advice}")
    for group in gate.gap_items:
        where = listed([gap.where() for gap in group])
        lines.append(f"could not check {where}: {group[0].reason}")
    lines.append("Cite only keys that `chitlint search QUERY` returns. Never make up an entry.")
    click.echo(defuse("\n".join(map(visible, lines))), err=True)
    return 2


def _written(event: dict[str, Any]) -> list[str]:
    """The drafts and bibliographies that the event names, or that its patch does."""
    given = event.get("tool_input")
    fields = given if isinstance(given, dict) else {"patch": given}
    names = [event.get("file_path"), fields.get("file_path"), fields.get("notebook_path")]
    for patch in (value for value in fields.values() if isinstance(value, str)):
        names += re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+)", patch)
    folder = event.get("cwd") or "."
    paths = (os.path.abspath(os.path.join(folder, name)) for name in names if name)
    return [
        p for p in paths if os.path.isfile(p) and (manuscript.format_of(p) or suffix(p) == ".bib")
    ]
