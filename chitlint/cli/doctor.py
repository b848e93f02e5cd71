"""``chitlint doctor``."""

from __future__ import annotations

import os
import shutil
from collections import Counter
from typing import TYPE_CHECKING

import click

from chitlint import __version__
from chitlint.base import config, git
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import listed, plural
from chitlint.cli.common import open_project, say, with_inventory
from chitlint.cli.init import PRE_COMMIT
from chitlint.corpus import causes

if TYPE_CHECKING:
    from chitlint.project.project import Project
    from chitlint.run.maintenance import Inventory

_MOST_LISTED = 10
_OPTIONAL = {
    "pandoc": "`render` and `references` need it",
    "pdflatex": "`figure` and `render --to pdf` need TeX Live",
    "vale": "`style` needs it, from conda-forge or Homebrew",
}


def _line(is_well: bool | None, subject: str, text: str) -> None:
    """None is for something absent that is optional."""
    say(f"{'-' if is_well is None else 'ok' if is_well else 'fix':4} {subject + ':':14} {text}")


@click.command()
def doctor() -> int:
    """Say what was found here, and what to do about what was not."""
    say(f"chitlint {__version__}")
    try:
        project = open_project()
    except Problem as problem:
        _line(False, "configuration", str(problem))
        return 1
    found = config.NAME if project.files.is_file(config.NAME) else "none, and none is needed"
    _line(True, "configuration", found)
    for folder in project.config.sources:
        if not os.path.isdir(project.files.absolute(project.files.locate("", folder))):
            _line(False, "configuration", f"the folder {folder} under `sources` does not exist.")
    _hooks(project.files)
    code = with_inventory(project, _contents)
    for program, use in _OPTIONAL.items():
        is_here = bool(shutil.which(program))
        _line(is_here or None, program, "found" if is_here else f"not found; {use}")
    _enrichment(project)
    return code


def _enrichment(project: Project) -> None:
    from chitlint.enrich import hub, job

    if not job.is_installed():
        _line(None, "enrichment", f"not installed; support and paraphrase need it. {job.INSTALL}")
        return
    for role, model in project.config.models.items():
        if role != "docling":
            is_here = bool(hub.local(model, project.files.root))
            state = "on this machine" if is_here else "`chitlint enrich` will download it"
            _line(is_here or None, "model", f"{role}: {model.partition('@')[0]} ({state})")
    from chitlint.enrich.networks import gpu

    name = gpu()
    _line(bool(name) or None, "GPU", name or "none that PyTorch can use, so the CPU does the work")


def _hooks(files: Files) -> None:
    if not shutil.which("git") or not files.in_git:
        what = (
            "this is no repository. Run `git init`"
            if shutil.which("git")
            else "not found. Install it"
        )
        _line(False, "git", f"{what} to use the hooks.")
        return
    script = (git.run(files.root, "rev-parse", "--git-path", "hooks/pre-commit") or b"").strip()
    if not files.is_file(PRE_COMMIT) or b"chitlint-" not in files.read(PRE_COMMIT):
        _line(False, "hooks", f"{PRE_COMMIT} has no chitlint hook. Run `chitlint init`.")
    elif not files.is_file(os.fsdecode(script)):
        runner = shutil.which("pre-commit") or shutil.which("prek")
        fix = (
            "Run `pre-commit install`."
            if runner
            else "Install pre-commit and run `pre-commit install`."
        )
        _line(False, "hooks", f"configured, but Git does not run them. {fix}")
    else:
        _line(True, "hooks", "configured and installed")


def _likely_files(inventory: Inventory) -> None:
    import json

    shelf = inventory.shelf
    likely = {e.key: path for e, path in shelf.likely.items() if not shelf.holding(e).sources}
    if likely:
        advice = f"these may be sources. Look at each, and paste the right ones into {config.NAME}:"
        _line(False, "sources", advice)
        quoted = (
            [json.dumps(text, ensure_ascii=False) for text in pair]
            for pair in sorted(likely.items())
        )
        say("files:", *(f"  {key}: {path}" for key, path in quoted))


def _worth_getting(inventory: Inventory) -> None:
    from chitlint.run import wanted

    if found := wanted.sources(inventory):
        count = plural(len(found), "cited work has", "cited works have")
        _line(False, "sources", f"{count} no file. Most worth getting, by what waits on each:")
        say(*(f"{'':22}{item}" for item in found[:_MOST_LISTED]))


def _contents(inventory: Inventory) -> int:
    documents, shelf = inventory.documents, inventory.shelf
    shelf.store.check_index()
    if documents:
        _line(True, "drafts", listed([document.path for document in documents]))
    else:
        _line(
            False,
            "drafts",
            f"none. Run `git add` on them, or list them under `drafts` in {config.NAME}.",
        )
    for document in documents:
        for problem in (*document.problems, *document.gaps):
            _line(False, "drafts", str(problem))
    for bibliography in inventory.bibliographies:
        if not bibliography.problem:
            size = plural(len(bibliography.keys), "entry", "entries")
            _line(True, "bibliography", f"{bibliography.path} ({size})")
    for problem in inventory.problems():
        _line(False, "bibliography", str(problem))
    if not inventory.bibliographies and not inventory.entries:
        _line(False, "bibliography", "none. Declare one in the draft, or add a .bib file.")
        return 0
    reasons = Counter(shelf.holding(entry).cause for entry in inventory.entries)
    _line(
        bool(reasons[""]),
        "sources",
        f"{reasons['']:,} of {len(inventory.entries):,} entries have text",
    )
    _likely_files(inventory)
    _worth_getting(inventory)
    if reasons[causes.NO_FILE]:
        keys = [e.key for e in inventory.entries if shelf.holding(e).cause == causes.NO_FILE]
        _line(False, "sources", f"{listed(keys)}: {causes.explain(causes.NO_FILE, '')}")
    unreadable = [f"{entry.key}: {reason}" for entry, reason in inventory.unreadable()]
    trouble = list(dict.fromkeys(unreadable + inventory.warnings()))  # a key may be in two files
    for text in trouble[:_MOST_LISTED]:
        _line(False, "sources", text)
    if len(trouble) > _MOST_LISTED:
        _line(
            False,
            "sources",
            f"and {len(trouble) - _MOST_LISTED} more, which `chitlint sync` lists.",
        )
    if reasons[causes.NO_FILE] and shelf.unclaimed:
        names = listed([os.path.basename(path) for path in shelf.unclaimed])
        _line(
            False,
            "sources",
            f"no entry matches {names}. Map any source under `files` in {config.NAME}.",
        )
    return 0
