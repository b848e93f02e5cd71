"""A finding's identity, and the comments and acceptances that set one aside."""

from __future__ import annotations

from chitlint.base.findings import NotChecked
from chitlint.base.state import fingerprint
from chitlint.library.entries import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from chitlint.base.files import Files
    from chitlint.base.findings import Finding, Result
    from chitlint.manuscript.document import Document, Span


def assign(findings: list[Finding], document: Document) -> None:
    """Give each an id made of its rule, file, keys and folded text, but never its line."""
    seen: dict[str, int] = {}
    paragraphs: dict[tuple[str, int, int], str] = {}
    for finding in sorted(findings, key=lambda f: (f.place.path, f.place.line, f.place.column)):
        finding.content = _hash(finding.rule.id, *sorted(finding.keys), squash(finding.text))
        finding.part_ids = [_hash(*finding.keys, squash(part)) for part in finding.parts]
        whole = _hash(finding.place.path, finding.content)
        seen[whole] = seen.get(whole, 0) + 1
        finding.id = f"{whole}:{seen[whole]}"
        if file := document.files.get(finding.place.path):
            lines = file.bare_lines
            first, last = _paragraph(lines, finding.place.line, finding.place.end_line)
            where = (file.path, first, last)
            if where not in paragraphs:
                paragraphs[where] = _hash(squash("".join(lines[first - 1 : last])))[:8]
            finding.context = paragraphs[where]


def place_gaps(gaps: list[NotChecked], document: Document, edited: Container[str]) -> None:
    """Note the text of each item's line, which tells an old item from a new one just like it."""
    for gap in gaps:
        if gap.line and gap.path in edited and (file := document.files.get(gap.path)):
            gap.context = "".join(file.lines[gap.line - 1 : gap.line])


def _hash(*parts: str) -> str:
    return fingerprint("\0".join(parts).encode(errors="replace"))[:16]


def silence(result: Result, document: Document) -> None:
    """Move the findings that an ignore comment covers into ``result.silenced``."""
    for directive in document.directives if result.findings or result.notes else []:
        words = directive.text.replace(", ", ",").split()
        if words[:2] != ["chitlint:", "ignore"] or len(words) < 3:
            continue
        rules = words[2].rstrip(":").split(",")
        for group in (result.findings, result.notes):
            named = [f for f in group if f.rule.id in rules and f.place.path == directive.file.path]
            for finding in _covered(directive, named):
                group.remove(finding)
                result.silenced.append(finding)


def accept(result: Result, files: Files) -> None:
    """Move the findings that the author has accepted into ``result.accepted``."""
    from chitlint.project import accepted

    known = accepted.load(files)
    result.not_checked += (NotChecked.of(problem, extent="place") for problem in known.problems)
    result.accepted = [f for f in result.findings if f.rule.is_judgement and known.covers(f)]
    result.findings = [finding for finding in result.findings if finding not in result.accepted]


def _covered(comment: Span, findings: list[Finding]) -> list[Finding]:
    """Those on its line if it shares one with text; else in the paragraph that it opens or ends."""
    place, lines = comment.place, comment.file.bare_lines

    def between(first: int, last: int) -> list[Finding]:
        return [f for f in findings if first <= f.place.end_line and f.place.line <= last]

    first, last = _paragraph(lines, place.line, place.end_line)
    before, after = (
        lines[place.line - 1][: place.column - 1],
        lines[place.end_line - 1][place.end_column - 1 :],
    )
    if before.strip() or after.strip():
        # A reflow may have pushed the comment on to a later line than its finding.
        earlier = sorted(between(first, place.line), key=lambda f: (f.place.line, f.place.column))
        return between(place.line, place.end_line) or earlier[-1:]
    if last > place.end_line:
        return between(place.line, last)
    if first < place.line:
        return between(first, last)
    below = next((n for n in range(last + 1, len(lines) + 1) if lines[n - 1].strip()), last)
    return between(*_paragraph(lines, below, below))


def _paragraph(lines: list[str], first: int, last: int) -> tuple[int, int]:
    """The line numbers of the paragraph around these."""
    while first > 1 and lines[first - 2].strip():
        first -= 1
    while last < len(lines) and lines[last].strip():
        last += 1
    return first, last
