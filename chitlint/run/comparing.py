"""Runs the checks again on the baseline, or loads it, and compares."""

from __future__ import annotations

from functools import cache

from chitlint.base.findings import Finding, Result
from chitlint.base.revision import Revision
from chitlint.library.entries import squash
from chitlint.reports.baseline import Comparison
from chitlint.reports.model import Report
from chitlint.run import saved
from chitlint.run.engine import Run, section


def with_file(run: Run, report: Report, path: str) -> None:
    results = saved.load(path)
    files, checked = run.project.files, set(report.texts)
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


def with_revision(run: Run, report: Report, names: list[str]) -> None:
    assert run.before
    revision = run.before.files
    assert isinstance(revision, Revision)
    revision.forget([path for path in report.texts if not path.endswith((".cls", ".sty"))])
    paths = run.paths
    if paths:
        earlier = revision.earlier_names() if any(map(revision.is_later, paths)) else {}
        paths = [earlier.get(path, path) for path in paths]
        paths = [path for path in paths if not revision.is_later(path)]
    results: dict[str, list[Result]] = {}
    if paths or not run.paths:
        again = Run(run.before, run.options, paths, names, beside=run)
        results = {name: again.results(name) for name in names}
    _compare(run, report, results, names)
    report.touched_lines = cache(revision.touched_lines)


def _compare(
    run: Run, report: Report, before: dict[str, list[Result]], names: list[str] | None = None
) -> None:
    @cache
    def prose() -> str:
        blocks = (block for context in run.contexts for block in context.document.blocks)
        return squash("".join(block.text for block in blocks))

    def is_gone(finding: Finding) -> bool:
        path = finding.place.path
        is_in_draft = path in report.texts or not run.project.files.is_file(path)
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
