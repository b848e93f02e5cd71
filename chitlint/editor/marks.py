"""A finding as an editor shows it, with the edits that would mend it."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.base.findings import NOTE, Finding, NotChecked
from chitlint.manuscript import pasting
from chitlint.reports.sarif import describe


class Mark(NamedTuple):
    """Lines and columns count characters from 0."""

    start: tuple[int, int]
    end: tuple[int, int]
    level: str
    code: str
    message: str
    #: (title, the text to put in the mark's place)
    fixes: tuple[tuple[str, str], ...] = ()

    def moved(self, lines: int) -> Mark:
        start, end = ((line + lines, column) for line, column in (self.start, self.end))
        return self._replace(start=start, end=end)


def of_finding(finding: Finding, path: str) -> Mark:
    """One in another file, such as the bibliography, is shown on the first line."""
    place, message = finding.place, describe(finding)
    if place.path != path:
        message = f"{place.path}:{place.line}: {message}"
        return Mark((0, 0), (0, 0), finding.level, finding.rule.id, message)
    start, end = (place.line - 1, place.column - 1), (place.end_line - 1, place.end_column - 1)
    return Mark(start, end, finding.level, finding.rule.id, message, _fixes(finding))


def of_gap(gap: NotChecked, path: str) -> Mark:
    line = gap.line - 1 if gap.line and gap.path == path else 0
    subject = gap.key or (gap.where() if gap.path != path else "this")
    return Mark(
        (line, 0), (line, 0), NOTE, "not-checked", f"Could not check {subject}: {gap.reason}"
    )


def _fixes(finding: Finding) -> tuple[tuple[str, str], ...]:
    place, evidence = finding.place, finding.evidence
    if finding.rule.id == "unknown-key" and place.lines:
        is_written_out = place.lines[0][place.column - 1 : place.end_column - 1] == finding.text
        keys = finding.details["suggestions"] if is_written_out else []
        return tuple((f"Cite {key}", key) for key in keys)
    if finding.rule.id != "misquoted" or not evidence or "differs" not in finding.message:
        return ()
    # With an omission, an insertion or a citation inside it, only the author can mend it.
    if (
        any(mark in finding.text for mark in ("[", "…", "...", ". . ."))
        or not finding.text.replace("\n", " ").isprintable()
    ):
        return ()
    ending = finding.text.rstrip()[len(finding.text.rstrip().rstrip(".,;:")) :]
    words = pasting.escaped(place.path, evidence.text.rstrip(".,;: ")) + ending
    return ((f"Use the exact words of {evidence.source}", words),)
