"""A finding's identity, and the comments that silence one."""

from __future__ import annotations

from chitlint.base.state import fingerprint
from chitlint.library.entries import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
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
            first, last, lines = finding.place.line - 1, finding.place.end_line, file.lines
            while first and lines[first - 1].strip():
                first -= 1
            while last < len(lines) and lines[last].strip():
                last += 1
            where = (file.path, first, last)
            if where not in paragraphs:
                paragraphs[where] = _hash(squash("".join(lines[first:last])))[:8]
            finding.context = paragraphs[where]


def _hash(*parts: str) -> str:
    return fingerprint("\0".join(parts).encode(errors="replace"))[:16]


def silence(result: Result, document: Document) -> None:
    """Move the findings that an ignore comment covers into ``result.silenced``."""
    for directive in document.directives if result.findings or result.notes else []:
        words = directive.text.replace(", ", ",").split()
        if words[:2] != ["chitlint:", "ignore"] or len(words) < 3:
            continue
        rules = words[2].rstrip(":").split(",")
        first, last = _reach(directive)
        for group in (result.findings, result.notes):
            for finding in list(group):
                place = finding.place
                covered = place.path == directive.file.path and first <= place.end_line
                if covered and place.line <= last and finding.rule.id in rules:
                    group.remove(finding)
                    result.silenced.append(finding)


def _reach(comment: Span) -> tuple[int, int]:
    """Its own line if it shares one with text; else the paragraph below, or the one it ends."""
    place, lines = comment.place, ["", *comment.file.lines, ""]
    first, last = place.line, place.end_line
    if lines[first][: place.column - 1].strip() or lines[last][place.end_column - 1 :].strip():
        return first, last
    if lines[first - 1].strip() and not lines[last + 1].strip():
        while lines[first - 1].strip():
            first -= 1
        return first, last
    while last + 2 < len(lines) and not lines[last + 1].strip():
        last += 1
    while lines[last + 1].strip():
        last += 1
    return first, last
