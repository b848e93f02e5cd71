"""What the corpus keeps of one source file, worked out from its pages' text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from chitlint.base.patterns import lazy
from chitlint.corpus import causes, layout
from chitlint.library.entries import DOI
from chitlint.matching import words
from chitlint.matching.text import PAGE_BREAK, blank

DOCLING_ONLY = (".docx", ".epub")
SUFFIXES = (".pdf", ".md", ".markdown", ".txt", ".xml", ".html", ".htm", ".xhtml", *DOCLING_ONLY)
_HEAD = 6_000
_DOI = lazy(DOI)


class Reading(NamedTuple):
    reader: str
    #: Why it could not be read, as a key of ``causes``; "" if it could.
    cause: str = ""
    quality: str = ""
    #: 0 for a source that has no pages.
    pages: int = 0
    #: Its metadata and first page, by which it is matched with an entry.
    head: str = ""
    text: str = ""
    #: ``furniture`` and ``references`` (spans of the text), ``labels`` (printed page numbers)
    #: and ``page_words`` (the number of words on each page).
    layout: dict[str, Any] = {}  # noqa: RUF012
    words: bytes = b""


def failed(reader: str, cause: str) -> Reading:
    return Reading(reader, cause)


def analyse(
    reader: str,
    pages: list[str],
    *,
    paged: bool = True,
    metadata: Sequence[str] = (),
    labels: Sequence[str] = (),
    scans: int = 0,
    is_part: bool = False,
) -> Reading:
    text = f"\n{PAGE_BREAK}".join(pages)
    furniture, printed = layout.furniture(text) if paged else ([], [])
    shape: dict[str, Any] = {
        "furniture": furniture,
        "references": layout.reference_lists(text),
        "labels": printed or (list(labels) if any(labels) else []),
    }
    numbers = [words.numbers(page) for page in body_pages(text, shape)]
    shape["page_words"] = [len(page) for page in numbers]
    is_pdf = reader == "pdfium"
    if not text.strip() or (is_pdf and (scans == len(pages) or not re.search(r"[^\W\d]", text))):
        return failed(reader, causes.SCANNED if is_pdf else causes.EMPTY)
    quality = causes.ABSTRACT if is_part else _quality(text, scans, len(pages))
    # A cover sheet may come before the title page.
    first = pages[0] if len(pages[0]) > 1_200 else "\n".join(pages[:2])
    head = "\n".join([*(" ".join(item.split()) for item in metadata), first])[:_HEAD]
    if len(pages) > 1 and not _DOI.search(head) and (doi := _DOI.search(pages[1])):
        head += f"\n{doi[0]}"  # some journals print it only in the running footer
    packed = b"".join(map(words.pack, numbers))
    return Reading(reader, "", quality, len(pages) * paged, head, text, shape, packed)


def body_pages(text: str, shape: dict[str, Any]) -> list[str]:
    """The pages, blank wherever they are not the work's own running text."""
    return blank(text, [*shape["furniture"], *shape["references"]]).split(PAGE_BREAK)


def _quality(text: str, scans: int, pages: int) -> str:
    middle = len(text) // 3 if len(text) > 12_000 else 0
    sample = text[middle : middle + 2_000]
    tokens = sample.split()
    # A private character among letters is a ligature, which matching copes with.
    unknown = len(re.findall("(?<![a-z])[\ufffd\ue000-\uefff](?![a-z])", sample))
    latin = [token for token in tokens if token.isascii() and token.isalpha()]
    if (
        unknown > len(sample) * 0.02
        or sum(map(len, re.findall(r"\w+", sample))) < len(sample) * 0.3
    ):
        return causes.GARBLED
    long = [token for token in latin if len(token) > 3 and not token.isupper()]
    if len(long) > 20 and sum(not re.search("[aeiouyAEIOUY]", t) for t in long) > len(long) * 0.12:
        return causes.GARBLED
    if sum(map(len, re.findall("[A-Za-z]{28,}", sample))) > len(sample) * 0.1:
        return causes.RUN_TOGETHER
    return causes.PARTLY_SCANNED if scans > pages * 0.1 else causes.GOOD
