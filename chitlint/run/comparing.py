"""Runs the checks again on the baseline, or loads it, and compares."""

from __future__ import annotations

from collections import Counter
from copy import copy
from functools import cache

from chitlint import manuscript
from chitlint.base import config
from chitlint.base.files import suffix
from chitlint.base.findings import ERROR, PERSISTING, Finding, Result
from chitlint.base.revision import Revision
from chitlint.checks import Context
from chitlint.checks.gate.rules import LOCAL_FILE, UNTRACKED
from chitlint.corpus.reading import SUFFIXES
from chitlint.library.entries import squash
from chitlint.project import drafts
from chitlint.project.project import Project
from chitlint.reports.baseline import Comparison, mark_old_gaps
from chitlint.reports.model import Report
from chitlint.run import saved, silencing
from chitlint.run.engine import Run, section


def with_file(run: Run, report: Report, path: str) -> None:
    results = saved.load(path)
    files, checked = run.project.files, set(report.files)
    checked.update(b.path for context in run.contexts for b in context.library.bibliographies)
    for result in results.values() if run.options.paths else ():
        # What this run was not asked to look at is not resolved.
        result.findings = [
            finding
            for finding in result.findings
            if finding.place.path in checked or not files.is_file(finding.place.path)
        ]
    if absent := [s.name for s in report.sections if s.name not in results]:
        report.remarks.append(f"the baseline has no results of {', '.join(absent)}, so all are new")
    _compare(run, report, {name: [result] for name, result in results.items()})
    for after in report.sections:
        # A saved report does not list what was silenced, but it lists what was not.
        was_found = (
            {f.content for f in results[after.name].findings} if after.name in results else ()
        )
        silenced = silencing.by_comments(after, section(after.name, []))
        report.newly_silenced += (
            s for s in silenced if s.finding and s.finding.content in was_found
        )
        silencing.unresolve(after, report.newly_silenced)


def with_revision(run: Run, report: Report, names: list[str]) -> None:
    assert run.before
    revision = run.before.files
    assert isinstance(revision, Revision)
    if not run.at_commit:  # a commit does not introduce what Git lacks
        revision.forget([path for path in report.files if not path.endswith((".cls", ".sty"))])
    paths = run.paths
    if paths:
        earlier = revision.earlier_names() if any(map(revision.is_later, paths)) else {}
        paths = [earlier.get(path, path) for path in paths]
        paths = [path for path in paths if not revision.is_later(path)]
    results: dict[str, list[Result]] = {}
    before: list[Context] = []
    if run.memory and run.memory.has_same_structure and _only_drafts_differ(run, revision):
        results = _results_of_edited(run, run.before, report, names)
    elif paths or not run.paths:
        again = Run(run.before, run.options, paths, names, beside=run, memory=run.memory)
        results, before = {name: again.results(name) for name in names}, again.contexts
    _compare(run, report, results, names)
    report.touched_lines = cache(revision.touched_lines)
    if run.at_commit:
        _excuse_old_errors(run, report, before)
    else:
        _note_what_is_silenced(run, run.before, report)


def _only_drafts_differ(run: Run, revision: Revision) -> bool:
    if revision.edited is None:
        return False
    texts = {path for context in run.contexts for path in context.document.files}
    inputs = {config.NAME, *(path for context in run.contexts for path in context.inputs)}
    others = set(revision.edited) - texts
    is_whole = all(context.document.whole is context.document for context in run.contexts)
    may_matter = (*SUFFIXES, *manuscript.READERS, ".yml", ".yaml", ".bib")
    return (
        is_whole and others.isdisjoint(inputs) and not any(suffix(p) in may_matter for p in others)
    )


def _results_of_edited(
    run: Run, before: Project, report: Report, names: list[str]
) -> dict[str, list[Result]]:
    """Check the baseline of the edited documents alone. The others' results are their own."""
    selection = drafts.Selection()
    for document in run.selection.documents:
        if any(map(before.files.differs, document.files)):
            earlier = drafts.read(before, document.path, prose=run.reads_prose)
            earlier.named, earlier.leftover = document.named, document.leftover
            earlier.is_notes = document.is_notes
            if not earlier.declarations:  # it has borrowed those of a root
                earlier.declarations, earlier.references = (
                    document.declarations,
                    document.references,
                )
            selection.documents.append(earlier)
    again = Run(before, run.options, [], names, run, memory=run.memory, selection=selection)
    edited = {document.path for document in selection.documents}
    return {
        after.name: [
            *again.results(after.name),
            *(_without_local_files(r) for r in after.results if r.draft not in edited),
        ]
        for after in report.sections
        if after.name in names
    }


def _without_local_files(result: Result) -> Result:
    """No commit has these findings, as they are about what Git lacks."""
    earlier = copy(result)
    earlier.findings = [f for f in result.findings if f.rule not in (LOCAL_FILE, UNTRACKED)]
    return earlier


def _excuse_old_errors(run: Run, report: Report, before: list[Context]) -> None:
    """An old error blocks a commit only if the commit touches a document that has it."""
    staged = run.project.staged.keys()
    touched = {c.document.path for c in (*run.contexts, *before) if not staged.isdisjoint(c.inputs)}
    documents = {context.document.path for context in run.contexts}
    settings = {path for context in run.contexts for path in context.document.project_files}
    for after in report.sections:
        if not after.comparison:
            continue
        mark_old_gaps(after.comparison.before, after)
        # What fails outside any document, such as the corpus, is never excused.
        held = [r for r in after.results if r.draft in touched or r.draft not in documents]
        errors = {f.id for result in held for f in result.findings if f.level == ERROR}
        # An error that was only a warning before is one that this commit introduces.
        warned = Counter(f.content for f in after.comparison.before.findings if f.level != ERROR)
        warned -= Counter(f.content for f in after.findings if f.level != ERROR)
        for finding in after.findings:
            is_old = finding.state == PERSISTING and not warned[finding.content]
            finding.is_excused = is_old and finding.id not in errors
        failures = {(n.path, n.reason) for r in held for n in r.not_checked if n.blocking}
        was_blocking = {n.reason for n in after.comparison.before.not_checked if n.blocking}
        for gap in (gap for gap in after.not_checked if gap.blocking):
            is_old = gap.state == PERSISTING and gap.reason in was_blocking
            is_own = gap.path in report.files or gap.path in settings
            gap.is_excused = is_old and is_own and (gap.path, gap.reason) not in failures


def _note_what_is_silenced(run: Run, before: Project, report: Report) -> None:
    silenced = report.newly_silenced
    for after in report.sections:
        if after.comparison:
            silenced += silencing.by_comments(after, after.comparison.before)
    if changed := run.project.config.differences(before.config):
        given = run.project.given if run.options.bib else ()
        project = Project(run.project.files, given, before.config)
        names = [after.name for after in report.sections]
        again = Run(project, run.options, run.paths, names, beside=run)
        old = [section(name, again.results(name)) for name in names]
        silenced += silencing.by_configuration(report.sections, old, changed)
    for after in report.sections:
        silencing.unresolve(after, silenced)


def _compare(
    run: Run, report: Report, before: dict[str, list[Result]], names: list[str] | None = None
) -> None:
    @cache
    def prose() -> str:
        blocks = (block for context in run.contexts for block in context.document.blocks)
        return squash("".join(block.text for block in blocks))

    def is_gone(finding: Finding) -> bool:
        path = finding.place.path
        is_in_draft = path in report.files or not run.project.files.is_file(path)
        return is_in_draft and bool(prose()) and squash(finding.text) not in prose()

    for after in report.sections:
        if names is None or after.name in names:
            after.comparison = Comparison(
                section(after.name, before.get(after.name, [])), after, is_gone
            )


def diff(old_path: str, new_path: str) -> Report:
    old, new = saved.load(old_path), saved.load(new_path)
    report = Report([section(name, [result]) for name, result in new.items()], [], [])
    report.baseline = old_path
    for after in report.sections:
        before = [old[after.name]] if after.name in old else []
        after.comparison = Comparison(section(after.name, before), after)
    if dropped := [name for name in old if name not in new]:
        report.remarks.append(f"{new_path} has no results of {', '.join(dropped)} to compare")
    return report
