"""The Markdown report."""

from __future__ import annotations

from chitlint.base.findings import RESOLVED, UNVERIFIED
from chitlint.reports import grouping
from chitlint.reports.plain import defuse, shorten, similarity, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.base.findings import Finding, Place
    from chitlint.reports.model import Report, Section

_MOST_PLACES, _MOST_SILENCED = 20, 200
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", **{char: "\\" + char for char in "\\`*_[]|~#$@^!"}}
)


def escape(text: str) -> str:
    """*text* as Markdown that shows exactly it: no markup, link, mention or maths."""
    text = visible(text).translate(_ESCAPES)
    return text.replace("://", "\\://").replace("www.", "www\\.")


def render(report: Report) -> str:
    lines = head(report)
    if report.agenda is not None:
        lines += _agenda(report)
    for section in report.sections:
        own = section.findings * (report.agenda is None) + section.notes
        body = [line for piece in findings(own) for line in piece]
        if body := body + gone(section) + gaps(section) + _ratings(section):
            lines += [f"## {section.name}", "", *body]
    return defuse("\n".join(lines))


def _agenda(report: Report) -> list[str]:
    from chitlint.reports import agenda

    items = report.agenda or []
    lines = [f"To do: {agenda.headline(items, report.sections)}.", ""]
    for harm, title in agenda.TITLES.items():
        chosen = [line for i in items if i.harm == harm for line in finding(i.finding, i.also)]
        lines += [f"## {title}", "", *chosen] if chosen else []
    return lines


def head(report: Report) -> list[str]:
    lines = ["# chitlint report", ""]
    if report.notice:
        lines += [f"*{report.notice}*", ""]
    if report.baseline:
        lines += [f"Compared with {escape(report.baseline)}.", ""]
    if silenced := report.newly_silenced:
        lines += ["## Newly silenced by this change", ""]
        lines += [f"- {escape(str(item))}" for item in silenced[:_MOST_SILENCED]]
        if len(silenced) > _MOST_SILENCED:
            lines.append(f"- and {len(silenced) - _MOST_SILENCED:,} more, in the JSON report")
        lines += ["", "## Summary", ""]
    lines += [f"- **{s.name}**: {escape(s.headline())}" for s in report.sections]
    return [*lines, *(f"- Note: {escape(note)}" for note in report.remarks), ""]


def findings(items: list[Finding]) -> list[list[str]]:
    """The lines of each finding. Of many with one cause, the rest follow the first as places."""
    return [finding(group[0], grouping.others(group)) for group in grouping.findings(items)]


def finding(item: Finding, also: str = "") -> list[str]:
    place, state = item.place, f" ({item.state})" if item.state else ""
    lines = [f"### {item.level}: {item.rule.id} at {escape(place.path)}:{place.line}{state}", ""]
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
    if parts := item.details.get("similarity"):
        lines.append(f"- Similarity: {similarity(parts)}")
    lines += [f"- Also: {escape(also)}"] * bool(also)
    lines += [f"- Id: {item.id[:8]}"] * item.rule.is_judgement
    return [*lines, f"- Next: {escape(item.advice)}", ""]


def gone(section: Section) -> list[str]:
    lines = []
    titles = {RESOLVED: "Resolved", UNVERIFIED: "No longer checkable, so not resolved"}
    for state, findings in section.gone().items():
        listed = [
            f"- {f.rule.id} at {escape(f'{f.place.path}:{f.place.line}: {f.message}')}"
            for f in findings
        ]
        lines += [f"### {titles[state]}", "", *listed, ""] if listed else []
    return lines


def gaps(section: Section) -> list[str]:
    lines = ["### Could not check", ""] if section.not_checked else []
    for group in grouping.gaps(section.not_checked):
        lines.append(f"- Reason: {escape(grouping.reason(group))}")
        lines += [f"  - At {escape(item.where())}" for item in group[:_MOST_PLACES]]
        if len(group) > _MOST_PLACES:
            lines.append(f"  - and {len(group) - _MOST_PLACES:,} more, in the JSON report")
    return [*lines, ""] if lines else []


def _ratings(section: Section) -> list[str]:
    lines = []
    for rating in section.ratings:
        lines.append(f"- {escape(rating.heading())}: {escape(shorten(rating.text, 300))}")
        if evidence := rating.evidence:
            words = f": {shorten(evidence.text, 500)}" if evidence.text else ""
            lines.append(f"  - Source: {escape(evidence.where() + words)}")
    return ["### Every item, worst first", "", *lines, ""] if lines else []


def _marked(place: Place) -> str:
    lines = list(place.lines)
    if lines:
        lines[-1] = lines[-1][: place.end_column - 1]
        lines[0] = lines[0][place.column - 1 :]
    return " ".join(" ".join(lines).split())
