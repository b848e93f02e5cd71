"""GitLab's Code Quality report. GitLab compares branches itself, so it holds every finding."""

from __future__ import annotations

from chitlint.base.findings import ERROR
from chitlint.reports.json_report import dumps
from chitlint.reports.model import Report
from chitlint.reports.sarif import describe


def render(report: Report) -> str:
    return dumps(
        [
            {
                "description": describe(finding).replace("\n", " "),
                "check_name": finding.rule.id,
                "fingerprint": finding.id,
                "severity": "blocker" if finding.level == ERROR else "minor",
                "location": {"path": finding.place.path, "lines": {"begin": finding.place.line}},
            }
            for section in report.sections
            for finding in section.findings
        ]
    )
