"""Compares the page that a citation gives with the page on which the words were found."""

from __future__ import annotations

import re

from chitlint.base.findings import NOTE, Evidence, Finding, Place, Rule
from chitlint.base.patterns import lazy
from chitlint.corpus.source import Source

WRONG_PAGE = Rule(
    "wrong-page",
    NOTE,
    "The words are in the source, but not on the cited page.",
    "Correct the page, unless your file is another edition.",
    example="The draft cites page 4, and the words are on page 7.",
)
_LOCATOR = lazy(
    r"(?i)(?:(?:pp?|ss?)\.?|pages?)?\s*(\d{1,6}(?:\s*(?:[-–—]+|,)\s*\d{1,6})*)\s*(ff?\b\.?)?\s*(?:[,;(].*)?",
    re.S,
)


def cited(locator: str) -> set[int]:
    """The pages in a locator; none if it names something else, such as a chapter or a line."""
    found = _LOCATOR.fullmatch(locator.strip().lstrip("\\ "))
    pages: set[int] = set()
    for item in found[1].split(",") if found else []:
        first, *rest = re.findall(r"\d+", item)
        last = first[: max(0, len(first) - len(rest[-1]))] + rest[-1] if rest else first  # 211-13
        pages.update(range(int(first), min(int(last), int(first) + 200) + 1))
    if found and found[2] and pages:
        pages.update(range(max(pages), max(pages) + (10 if "ff" in found[2] else 2)))
    return pages


def agrees(locator: str, source: Source, evidence: Evidence) -> bool:
    pages = cited(locator)
    if not pages or not evidence.pages:
        return True
    printed = {int(label) for label in evidence.printed if label.isdecimal()}
    if pages & (printed | set(evidence.pages)):
        return True
    # The citation may follow the journal's pages while the file is a preprint.
    published = cited(source.entry.pages) if source.entry else set()
    return bool(pages & published) and not printed & published and min(published) > 1


def note(place: Place, locator: str, evidence: Evidence, text: str) -> Finding:
    message = f"cited as {locator.strip()}, but found in {evidence.where()}"
    where = Evidence(evidence.source, evidence.path, evidence.pages, evidence.printed, "")
    return Finding(WRONG_PAGE, place, message, text=text, keys=[evidence.source], evidence=where)
