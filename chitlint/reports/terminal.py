"""The report for a terminal, in the manner of a compiler's."""

from __future__ import annotations

import unicodedata

from chitlint.base.findings import NOTE, plural
from chitlint.reports import commit, grouping
from chitlint.reports.plain import defuse, difference, shorten, similarity, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.base.findings import Finding, NotChecked, Place, Rating
    from chitlint.reports.model import Report, Section

WIDTH = 100
_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "34", "strong": "1"}
_MOST_ROWS = 5
_MOST_NAMED = 6


def render(report: Report, colour: bool = False) -> str:
    writer = _Writer(colour)
    if report.notice and any(s.advisory and s.shown() for s in report.sections):
        writer.lines += [report.notice, ""]
    writer.silenced(report)
    if report.agenda is not None:
        writer.agenda(report)
    for section in report.sections:
        own = [f for f in section.shown() if report.agenda is None or f.level == NOTE]
        for group in grouping.findings(own):
            writer.finding(group[0], also=grouping.others(group))
        if not report.at_commit:
            writer.gone(section)
        for rating in section.ratings if report.lists_all else ():
            writer.rating(rating)
    told: set[str] = set()
    for section in report.sections:
        is_in_summary = _is_total(section) and not report.at_commit
        for gaps in [] if is_in_summary else grouping.gaps(section.shown_gaps()):
            if gaps[0].where() + gaps[0].reason not in told:
                told.add(gaps[0].where() + gaps[0].reason)
                writer.gap(section.name, gaps)
    if report.at_commit:
        writer.lines += map(visible, commit.closing_lines(report))
    else:
        writer.closing_lines(report)
    return defuse("\n".join(writer.lines)) + "\n"


def _is_total(section: Section) -> bool:
    """Whether one cause kept the check from looking at anything, so that one line says it all."""
    looked = any(
        (section.findings, section.matches, section.ratings, section.counts.get("sources"))
    )
    return not looked and len({item.reason for item in section.not_checked}) == 1


class _Writer:
    def __init__(self, colour: bool) -> None:
        self.lines: list[str] = []
        self._colour = colour
        self._advice_given: set[str] = set()

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self._colour else text

    def silenced(self, report: Report) -> None:
        label = self._paint("warning", "newly silenced")
        self.lines += [f"{label}: {visible(str(item))}" for item in report.newly_silenced]
        if report.newly_silenced:
            self.lines.append("")

    def closing_lines(self, report: Report) -> None:
        self.lines += [f"note: {visible(note)}" for note in report.remarks]
        for section in report.sections:
            self.summary(section)
        if report.agenda is not None:
            from chitlint.reports.agenda import headline

            self.lines.append(f"To do: {headline(report.agenda, report.sections)}.")
        elif any(s.ratings for s in report.sections) and not report.lists_all:
            self.lines.append("`--all` lists every item, findings or not.")
        if any(len(s.shown()) < len(s.findings) + len(s.notes) for s in report.sections):
            self.lines.append(
                "Persisting findings are not shown; a run with no baseline lists them."
            )

    def agenda(self, report: Report) -> None:
        from chitlint.reports.agenda import TITLES

        shown, harm = {finding for section in report.sections for finding in section.shown()}, ""
        for number, item in enumerate((i for i in report.agenda or () if i.finding in shown), 1):
            if item.harm != harm:
                harm = item.harm
                self.lines += [self._paint("strong", f"== {TITLES[harm]} =="), ""]
            self.finding(item.finding, f"{number}. ", item.also)

    def finding(self, finding: Finding, number: str = "", also: str = "") -> None:
        place = finding.place
        label = number + self._paint(finding.level, f"{finding.level}[{finding.rule.id}]")
        self.lines.append(f"{label}: {self._paint('strong', visible(finding.message))}")
        pad = " " * len(str(place.end_line))
        arrow = self._paint("frame", f"{pad}-->")
        self.lines.append(f"{arrow} {visible(place.path)}:{place.line}:{place.column}")
        bar = self._paint("frame", f"{pad} |")
        self.lines += [bar] * bool(place.lines)
        for line, text, marker in _excerpt(place, WIDTH - len(pad) - 3):
            self.lines.append(f"{self._paint('frame', f'{line:>{len(pad)}} |')} {text}".rstrip())
            if marker.strip():
                self.lines.append(f"{bar} {self._paint(finding.level, marker)}")
        if evidence := finding.evidence:
            words = f": {shorten(evidence.text, 500)}" if evidence.text else ""
            self._remark(pad, "source", evidence.where() + words)
            if evidence.difference:
                self._remark(pad, "change", difference(evidence.difference))
        if parts := finding.details.get("similarity"):
            self._remark(pad, "similarity", similarity(parts))
        if also:
            self._remark(pad, "also", also)
        if finding.rule.is_judgement:
            self._remark(pad, "accept", f"chitlint agenda --accept {finding.id[:8]} --reason WHY")
        first, *general = finding.advice.split("\n")
        self._remark(pad, "next", first)
        for advice in general:
            if advice not in self._advice_given:
                self._advice_given.add(advice)
                self._remark(pad, "help", advice)
        self.lines.append("")

    def rating(self, rating: Rating) -> None:
        self.lines.append(self._paint("strong", visible(rating.heading())))
        self._remark("", "draft", shorten(rating.text, 300))
        if evidence := rating.evidence:
            words = f": {shorten(evidence.text, 500)}" if evidence.text else ""
            self._remark("", "source", evidence.where() + words)
        self.lines.append("")

    def _remark(self, pad: str, label: str, text: str) -> None:
        indent = len(pad) + len(label) + 5
        first, *rest = _wrap(visible(text), WIDTH - indent)
        self.lines.append(f"{self._paint('frame', f'{pad} =')} {label}: {first}")
        self.lines += [" " * indent + line for line in rest]

    def gone(self, section: Section) -> None:
        for state, findings in section.gone().items():
            for finding in findings[:_MOST_NAMED]:
                was = f"{finding.message} (was at {finding.place.path}:{finding.place.line})"
                self.lines.append(
                    f"{self._paint('note', f'{state}[{finding.rule.id}]')}: {visible(was)}"
                )
            if len(findings) > _MOST_NAMED:
                self.lines.append(f"and {len(findings) - _MOST_NAMED:,} more {state}")
            self.lines += [""] * bool(findings)

    def gap(self, check: str, group: list[NotChecked]) -> None:
        label = self._paint("note", f"could not check[{check}]")
        self.lines.append(f"{label}: {visible(grouping.reason(group))}")
        for item in group[:_MOST_NAMED]:
            self.lines.append(f" {self._paint('frame', '-->')} {visible(item.where())}")
        if len(group) > _MOST_NAMED:
            self.lines.append(f"     and {len(group) - _MOST_NAMED:,} more")
        self.lines.append("")

    def summary(self, section: Section) -> None:
        text = section.headline()
        if _is_total(section):
            first, others = section.not_checked[0], len(section.not_checked) - 1
            where = first.where()
            where += f" and {plural(others, 'other place')}" if others else ""
            detail = section.summarise(section.counts)[1] if section.counts else ""
            text = f"could not check {where}: {first.reason}"
            text += f" (Read: {detail}.)" if detail and not section.advisory else ""
            text += section.change()[1]
        self.lines.append(f"{self._paint('strong', section.name + ':')} {visible(text)}")


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)


def _wrap(text: str, width: int) -> list[str]:
    return [text[start:end].rstrip() for start, end in _rows(text, 0, len(text), width)] or [""]


def _rows(text: str, start: int, end: int, width: int) -> list[tuple[int, int]]:
    """Cut ``text[start:end]`` into rows, at spaces where there are any."""
    rows = []
    while start < end:
        stop = min(end, start + width)
        while _cells(text[start:stop]) > width:
            stop -= 1
        if stop < end and (space := text.rfind(" ", start + width // 2, stop)) > 0:
            stop = space + 1
        rows.append((start, stop))
        start = stop
    return rows


def _excerpt(place: Place, width: int) -> list[tuple[str, str, str]]:
    """Rows of (line number, text, marker). A long line is cut down to the marked words."""
    rows = []
    for number, raw in enumerate(place.lines, place.line):
        text = visible(raw)
        first = place.column - 1 if number == place.line else len(text) - len(text.lstrip())
        last = place.end_column - 1 if number == place.end_line else len(text.rstrip())
        start, end = 0, len(text)
        if _cells(text) > width:
            start, end = max(0, first - 24), min(len(text), last + 24)
            text = "…".rjust(start) + text[start:] if start else text
            text = text[:end] + "…" if end < len(text) else text
            start, end = max(0, start - 1), len(text)
        for index, (a, b) in enumerate(_rows(text, start, end, width)):
            marked = text[max(a, first) : min(b, last)].rstrip()
            marker = " " * _cells(text[a : max(a, first)]) + "^" * _cells(marked)
            rows.append(("" if index else str(number), text[a:b], marker))
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 2 : -1] = [("", "…", "")]
    return rows
