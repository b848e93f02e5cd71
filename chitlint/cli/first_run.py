"""What ``chitlint init`` does once the hooks are written: get to a commit that passes."""

from __future__ import annotations

import re
import sys

import click

from chitlint.base import config
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import ERROR, Finding, listed, plural
from chitlint.cli import settings_files
from chitlint.cli.common import say, with_inventory
from chitlint.project import drafts, leftovers
from chitlint.project.project import Project
from chitlint.reports.model import Section
from chitlint.run import engine
from chitlint.run.maintenance import Inventory
from chitlint.run.options import Options


def settle_gate(root: str, yes: bool) -> bool:
    """Offer the ways past each error, and list those that remain. Return whether none does."""
    gate = _gate(root)
    if names := _leftovers_with_errors(root, gate):
        subject = plural(len(names), "document")
        say("", f"{subject} with errors seem to be left over, and no part of the manuscript:")
        say(*(f"  {name}" for name in names))
        if _agrees(f"Exclude {subject}", "exclude", names, root, yes):
            gate = _gate(root)
    if errors := [f for f in _errors(gate) if f.rule.id == "unknown-key"]:
        declined = {f for r in gate.results if r.draft in names for f in r.findings}
        errors = [finding for finding in errors if finding not in declined]
    if keys := sorted({finding.text for finding in errors}):
        say("", f"The manuscript cites {plural(len(keys), 'key')} that its bibliography lacks:")
        _list(errors)
        if _agrees(f"Allow {plural(len(keys), 'unknown key')}", "allow-keys", keys, root, yes):
            say("Take each key off that list once its entry exists.")
            gate = _gate(root)
    say("")
    if not gate.exit_code:
        say(f"The gate passes: {gate.headline()}.")
        return True
    say("The gate stops any commit to a document that has one of these errors:")
    _list(_errors(gate))
    say(*(f"  {gap.where()}: {gap.reason}" for gap in gate.not_checked if gap.blocking))
    say("`chitlint gate` shows how to mend each.")
    return False


def _list(findings: list[Finding]) -> None:
    say(*(f"  {f.place.path}:{f.place.line}: {f.rule.id}: {f.message}" for f in findings))


def _drafts(files: Files) -> tuple[str, ...]:
    """Every draft that Git tracks, or in a new repository every one that it would add."""
    has_tracked = bool(drafts.select(Project(files), [], prose=False).documents)
    return () if has_tracked else (files.root,)


def _gate(root: str) -> Section:
    files = Files(root)
    try:
        paths = _drafts(files)
    except Problem:
        paths = ()  # the gate meets it again, and reports it
    return engine.run(files, Options(("gate",), paths)).sections[0]


def _errors(gate: Section) -> list[Finding]:
    return [finding for finding in gate.findings if finding.level == ERROR]


def _leftovers_with_errors(root: str, gate: Section) -> list[str]:
    """Those whose errors are their own. One in a chapter of the manuscript is the manuscript's."""
    if any(result.draft == "." for result in gate.results):
        return []
    files = Files(root)
    project = Project(files)
    paths = [files.relative(path) for path in _drafts(files)]
    documents = {d.path: d for d in drafts.select(project, paths, prose=False).documents}
    left = leftovers.among(project, list(documents.values()))
    kept = {path for d in documents.values() if d.path not in left for path in d.files}
    uncommitted, names = files.uncommitted(), []
    for result in (result for result in gate.results if result.draft in left):
        document = documents[result.draft]
        # The unknown keys of a file that no root includes are errors in a commit that holds it.
        is_next = document.leftover and not uncommitted.isdisjoint(document.files)
        errors = [
            f
            for f in result.findings
            if f.level == ERROR or (is_next and f.rule.id == "unknown-key")
        ]
        places = {f.place.path for f in errors} | {n.path for n in result.not_checked if n.blocking}
        if places - kept:
            names += [path for path in document.files if path == document.path or path in places]
    return sorted(set(names) - kept)


def _agrees(question: str, setting: str, names: list[str], root: str, yes: bool) -> bool:
    """Ask whether to list *names* under a setting, and do it if the user says so."""
    if not yes and not (sys.stdin.isatty() and click.confirm(f"{question} in {config.NAME}?")):
        say(f"Mend this, or run `chitlint init --yes` to list the above under `{setting}`.")
        return False
    literal = (re.sub(r"[*?\[]", r"[\g<0>]", name) for name in names)
    lines = [f"- {settings_files.scalar(name)}" for name in literal]
    settings_files.append(Files(root), config.NAME, setting, lines)
    say(f"Listed {listed(names, 3)} under `{setting}` in {config.NAME}.")
    return True


def read_sources(root: str) -> None:
    """Read the sources now, with no time limit, so that no commit has to."""

    def report(inventory: Inventory) -> int:
        entries = inventory.entries
        found = sum(bool(inventory.shelf.holding(entry).sources) for entry in entries)
        more = " `chitlint doctor` says why the others have none." if found < len(entries) else ""
        say(f"Sources: {found:,} of {plural(len(entries), 'entry', 'entries')} have text.{more}")
        return 0

    files = Files(root)
    try:
        paths = [files.relative(path) for path in _drafts(files)]
        with_inventory(Project(files), report, paths=paths)
    except Problem as problem:
        say(f"The sources could not be read. {problem}")
