"""``chitlint agenda --accept``."""

from __future__ import annotations

from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import Finding
from chitlint.project import accepted
from chitlint.reports.model import Report
from chitlint.run import writing

_SHORTEST_ID = 6


def accept(files: Files, report: Report, ids: tuple[str, ...], reason: str) -> list[str]:
    """Record each finding and those merged into it, all or none. Give the files written."""
    chosen = [finding for id in ids for finding in _named(report, id)]
    records = dict(accepted.record(finding, reason) for finding in chosen)
    for path, data in records.items():
        writing.save(files.absolute(path), data)
    return list(records)


def _named(report: Report, id: str) -> list[Finding]:
    groups = [[item.finding, *item.merged] for item in report.agenda or ()]
    found = [
        group[at:] if not at else [finding]
        for group in groups
        for at, finding in enumerate(group)
        if len(id) >= _SHORTEST_ID and finding.id.startswith(id)
    ]
    if not found:
        raise Problem(id, "no current finding has this id", "Run `chitlint agenda` to see the ids.")
    if len({group[0].content for group in found}) > 1:
        raise Problem(id, "several findings' ids start like this", "Give the whole id.")
    if not found[0][0].rule.is_judgement:
        cause = f"a finding of the rule `{found[0][0].rule.id}` cannot be accepted"
        fix = "Only those of verbatim, support, provenance and uncited can. Mend it."
        raise Problem(id, cause, fix)
    return [finding for group in found for finding in group if finding.rule.is_judgement]
