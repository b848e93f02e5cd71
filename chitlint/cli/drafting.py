"""``chitlint new``, ``guide``, ``references`` and ``render``."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from chitlint.base import state
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem
from chitlint.base.files import Files, stem
from chitlint.cli.common import bib_option, open_draft, open_project, say
from chitlint.drafting.genres import GENRES
from chitlint.drafting.genres import guide as brief
from chitlint.project.project import Project, find_root
from chitlint.run import delivery, engine, writing
from chitlint.run.options import Options

if TYPE_CHECKING:
    from chitlint.drafting.rendering import Draft

_GENRE = click.Choice(list(GENRES))
_csl_option = click.option(
    "--csl",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="A CSL style file. [default: IEEE]",
)


@click.command()
@click.argument("name")
@click.option("--genre", type=_GENRE, required=True)
def new(name: str, genre: str) -> int:
    """Start a draft and its dossier. NAME may end in .md, which is the default, .qmd or .tex."""
    from chitlint.drafting import starting

    project = open_project()
    for path, text in starting.files(project, project.files.relative(name), genre).items():
        writing.save(project.files.absolute(path), text.encode(errors="replace"))
        say(f"Wrote {path}.")
    say(f"Next: `git add` them, and read `chitlint guide {genre}`.")
    return 0


@click.command()
@click.argument("genre", type=_GENRE)
def guide(genre: str) -> int:
    """Print a one-page brief, to follow or to hand to a drafting assistant."""
    delivery.emit(brief(genre))
    return 0


def _passed(path: str, bib: tuple[str, ...], csl: str | None) -> Draft:
    """The draft, if the gate passes it. Otherwise this shows why, and exits."""
    from chitlint.drafting.rendering import Draft
    from chitlint.reports import terminal

    project, document = open_draft(path, bib)
    report = engine.run(project.files, Options(("gate",), (path,), bib))
    if report.exit_code:
        click.echo(terminal.render(report) + "Refused, as the citation gate fails.", err=True)
        raise click.exceptions.Exit(report.exit_code)
    if gap := next(iter(document.gaps), None):
        raise gap
    return Draft(project, document, csl)


@click.command()
@click.argument("draft")
@_csl_option
@click.option(
    "--format", type=click.Choice(["text", "markdown"]), default="text", show_default=True
)
@bib_option
def references(draft: str, csl: str | None, format: str, bib: tuple[str, ...]) -> int:
    """Print the reference list of exactly the keys that DRAFT cites, by first appearance."""
    text = _passed(draft, bib, csl).references("plain" if format == "text" else "gfm-raw_html")
    say(*text.strip().split("\n")) if text.strip() else click.echo("It cites nothing.", err=True)
    return 0


@click.command()
@click.argument("draft")
@click.option("--to", type=click.Choice(["pdf", "docx", "html", "tex"]), required=True)
@click.option("--output", metavar="FILE", help=f"[default: in {state.FOLDER}/rendered/]")
@_csl_option
@bib_option
def render(draft: str, to: str, output: str | None, csl: str | None, bib: tuple[str, ...]) -> int:
    """Make a document of DRAFT, or of a Markdown report, with pandoc. Exits 1 if the gate fails."""
    from chitlint.drafting import rendering

    project = Project(Files(find_root([draft])))
    files, path = project.files, project.files.relative(draft)
    if not output:
        folder = os.path.join(state.prepare(files.root), "rendered")
        output = os.path.relpath(os.path.join(folder, f"{stem(path)}.{to}"))
    inputs, warnings = {path}, []
    if files.read(path).startswith(b"# chitlint report"):
        data = rendering.report(project, path, decode(files.read(path), path), to)
    else:
        checked = _passed(draft, bib, csl)
        inputs, warnings = checked.inputs, checked.pandoc.warnings
        data = checked.document(to)
    if os.path.realpath(output) in {os.path.realpath(files.absolute(name)) for name in inputs}:
        raise Problem(output, "the document is made from this file", "Give another --output.")
    writing.save_output(output, data)
    say(*(f"warning: {warning}" for warning in dict.fromkeys(warnings)), f"Wrote {output}.")
    return 0
