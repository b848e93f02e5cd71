"""GitHub's workflow commands and job summary, and the SARIF that code scanning wants."""

from __future__ import annotations

from typing import Any

from chitlint.base.findings import ERROR, PERSISTING, Finding, plural
from chitlint.reports import markdown, sarif
from chitlint.reports.json_report import dumps
from chitlint.reports.model import Report
from chitlint.reports.plain import defuse, shorten, visible

#: GitHub shows this many annotations of each level for a step, and a composite action is one step.
MOST_ANNOTATIONS = 10
_MOST_SUMMARY = 900_000  # bytes; GitHub drops a summary of over 1 MiB
_MOST_RESULTS = 5_000  # code scanning keeps no more


def command(level: str, message: str, **properties: object) -> str:
    def escape(text: str) -> str:
        return defuse(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    fields = (
        f"{name}={escape(visible(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {','.join(fields)}::{escape(shorten(message, 1_200))}"


def render(report: Report) -> str:
    """An annotation for each new finding, worst first, as far as GitHub's limits go."""
    new = [f for section in report.sections for f in section.findings if f.state != PERSISTING]
    # Every check gets its worst finding shown before any check gets its second.
    turns = {
        f: turn
        for s in report.sections
        for turn, f in enumerate(f for f in s.findings if f.state != PERSISTING)
    }
    new.sort(key=lambda finding: (finding.level != ERROR, turns[finding]))
    errors = [finding for finding in new if finding.level == ERROR]
    # The step that fails the job takes one error for itself.
    shown = errors[: MOST_ANNOTATIONS - 1] + new[len(errors) :][:MOST_ANNOTATIONS]
    lines = [_annotation(finding) for finding in shown]
    notices = [visible(remark) for remark in report.remarks]
    notices[:0] = [visible(f"Newly silenced: {item}") for item in report.newly_silenced[:5]]
    if len(new) > len(shown):
        notices.insert(0, f"{plural(len(new) - len(shown), 'more finding')} did not fit here.")
    if gaps := sum(len(section.gap_items) for section in report.sections):
        notices.append(f"Could not check {plural(gaps, 'item')}; the full report says why.")
    lines += [command("notice", text, title="chitlint") for text in notices[:MOST_ANNOTATIONS]]
    lines += [defuse(visible(f"{s.name}: {s.headline()}")) for s in report.sections]
    return "".join(f"{line}\n" for line in lines)


def _annotation(finding: Finding) -> str:
    place = finding.place
    where: dict[str, object] = {"file": place.path, "line": place.line, "endLine": place.end_line}
    if place.line == place.end_line:
        where |= {"col": place.column, "endColumn": place.end_column}
    return command(
        finding.level, sarif.describe(finding), **where, title=f"chitlint {finding.rule.id}"
    )


def _is_touched(finding: Finding, report: Report) -> bool:
    """Whether the change edited all of a finding's lines, or that cannot be known."""
    place, touched = finding.place, report.touched_lines
    return not touched or touched(place.path).issuperset(range(place.line, place.end_line + 1))


def summary(report: Report) -> str:
    findings = [finding for section in report.sections for finding in section.findings]
    new = [finding for finding in findings if finding.state != PERSISTING]
    elsewhere = {finding for finding in new if not _is_touched(finding, report)}
    groups = {
        "Older findings that fail the gate": [
            f for f in findings if f.level == ERROR and f.state == PERSISTING
        ],
        "New, on lines that this change did not touch": [f for f in new if f in elsewhere],
        "New" if report.baseline else "Findings": [f for f in new if f not in elsewhere],
    }
    pieces = [markdown.head(report)]
    for title, group in groups.items():
        pieces += [[f"## {title}", ""], *markdown.findings(group)] if group else []
    for section in report.sections:
        if lines := markdown.gone(section) + markdown.gaps(section):
            pieces += [[f"## {section.name}", ""], *([line] for line in lines)]
    kept, size = [], 0
    for piece in pieces:
        kept += piece
        size += sum(len(line.encode(errors="replace")) + 1 for line in piece)
        if size > _MOST_SUMMARY:
            kept += ["", "The rest is in the uploaded reports.", ""]
            break
    return defuse("\n".join(kept)) + "\n"


def code_scanning(report: Report, category: str) -> str:
    """Every current finding and no resolved one: GitHub ignores ``baselineState``."""
    log: dict[str, Any] = sarif.log(report)
    (run,) = log["runs"]
    current = [result for result in run["results"] if result.pop("baselineState", "") != "absent"]
    run["results"] = current[:_MOST_RESULTS]
    for result in run["results"]:
        # The only fingerprint that GitHub reads. Its own would change when a line is reflowed.
        fingerprints = result["partialFingerprints"]
        fingerprints["primaryLocationLineHash"] = fingerprints["chitlint/v1"]
    del run["invocations"][0]["toolExecutionNotifications"][100:]
    run["automationDetails"] = {"id": f"{category.strip('/')}/"}
    return dumps(log, depth=4)
