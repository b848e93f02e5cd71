"""The Markdown report."""

from __future__ import annotations

from chitlint.reports.plain import defuse, shorten, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.base.findings import Finding, Place
    from chitlint.reports.model import Report, Section

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", **{char: "\\" + char for char in "\\`*_[]|~#$@^!"}}
)


def escape(text: str) -> str:
    """*text* as Markdown that shows exactly it: no markup, link, mention or maths."""
    text = visible(text).translate(_ESCAPES)
    return text.replace("://", "\\://").replace("www.", "www\\.")


def render(report: Report) -> str:
    lines = head(report)
    for section in report.sections:
        if section.findings or section.notes or section.not_checked:
            lines += [f"## {section.name}", ""]
        for item in (*section.findings, *section.notes):
            lines += finding(item)
        lines += gaps(section)
    return defuse("\n".join(lines))


def head(report: Report) -> list[str]:
    lines = ["# chitlint report", ""]
    if report.notice:
        lines += [f"*{report.notice}*", ""]
    lines += [f"- **{s.name}**: {escape(s.headline())}" for s in report.sections]
    return [*lines, *(f"- Note: {escape(note)}" for note in report.remarks), ""]


def finding(item: Finding) -> list[str]:
    place = item.place
    lines = [f"### {item.level}: {item.rule.id} at {escape(place.path)}:{place.line}", ""]
    lines.append(f"- Problem: {escape(item.message)}")
    if marked := _marked(place):
        lines.append(f"- Draft: {escape(shorten(marked, 500))}")
    if evidence := item.evidence:
        words = f": {shorten(evidence.text, 500)}" if evidence.text else ""
        lines.append(f"- Source: {escape(evidence.where() + words)}")
        if evidence.difference:
            forms = {"same": "{}", "source": "<del>{}</del>", "draft": "<ins>{}</ins>"}
            pieces = (forms[kind].format(escape(text)) for kind, text in evidence.difference)
            lines.append(f"- Change: {' '.join(pieces)}")
    return [*lines, f"- Next: {escape(item.advice)}", ""]


def gaps(section: Section) -> list[str]:
    lines = ["### Could not check", ""] if section.not_checked else []
    for group in section.grouped_gaps():
        lines.append(f"- Reason: {escape(group[0].reason)}")
        for item in group:
            place = f"{item.path}:{item.line}" if item.line else item.path
            lines.append(f"  - At {escape(place + (f' ({item.key})' if item.key else ''))}")
    return [*lines, ""] if lines else []


def _marked(place: Place) -> str:
    lines = list(place.lines)
    if lines:
        lines[-1] = lines[-1][: place.end_column - 1]
        lines[0] = lines[0][place.column - 1 :]
    return " ".join(" ".join(lines).split())
