"""A PDF's text, through PDFium. It is not thread-safe, so this runs in worker processes."""

from __future__ import annotations

import re
from collections.abc import Callable

import pypdfium2
import pypdfium2.raw as pdfium

from chitlint.base import limits
from chitlint.base.patterns import lazy
from chitlint.corpus import causes, columns
from chitlint.corpus.reading import Reading, analyse, failed
from chitlint.matching.folding import BREAK, GARBLED

READER = "pdfium"
_CONTROL = lazy("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufdd0-\ufdef\uffff]")


def read(path: str, pages: list[str], on_page: Callable[[str], None]) -> Reading:
    """Read on from the *pages* that an earlier run got through."""
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        return failed(READER, causes.ENCRYPTED if locked else causes.CORRUPT)
    with document:
        if len(document) > limits.PAGES:
            return failed(READER, causes.TOO_LARGE)
        pages, broken = list(pages), 0
        for index in range(len(pages), len(document)):
            try:
                pages.append(_page_text(document, index))
            except pypdfium2.PdfiumError:
                pages.append("")
                broken += 1
            on_page(pages[-1])
        if broken == len(pages):
            return failed(READER, causes.CORRUPT)
        scans = [n for n, page in enumerate(pages) if len(page) < 200 and _is_scan(document, n)]
        labels = [document.get_page_label(index) for index in range(len(pages))]
        metadata = [document.get_metadata_value(name) for name in ("Title", "Subject", "doi")]
    return analyse(READER, pages, metadata=metadata, labels=labels, scans=len(scans))


def _page_text(document: pypdfium2.PdfDocument, index: int) -> str:
    page = document[index]
    textpage = page.get_textpage()
    text: str = textpage.get_text_range()
    if lines := columns.reordered(textpage, text):
        # A hyphen that ended a line of the left column now ends a whole line.
        text = "\r\n".join(re.sub(r"(?<=\w)-$", "\ufffe", text[a:b]) for a, b in lines)
        text = text.replace("\ufffe\r\n", "\ufffe")
    page.close()
    # PDFium gives U+FFFE for a hyphen at a line's end, and joins the lines.
    text = text.replace("\r\n", "\n").replace("\ufffe", BREAK)
    return _CONTROL.sub(GARBLED, text)


def _is_scan(document: pypdfium2.PdfDocument, index: int) -> bool:
    """Whether a page with next to no text is filled by an image, or cannot be read at all."""
    try:
        page = document[index]
        width, height = page.get_size()
        for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=1):
            left, bottom, right, top = image.get_bounds()
            if (right - left) * (top - bottom) > 0.7 * width * height:
                return True
    except pypdfium2.PdfiumError:
        return True
    return False
