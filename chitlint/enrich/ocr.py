"""Reads a scan with Docling's OCR engine alone, for when Docling's layout model is out of reach."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pypdfium2

_LONGER_SIDE = 2_000  # pixels


class Line(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float
    text: str


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})


def page_text(page: pypdfium2.PdfPage) -> str:
    image = page.render(scale=_LONGER_SIDE / max(page.get_size())).to_pil().convert("RGB")
    found = _engine()(np.asarray(image))
    lines = [
        Line(box[:, 1].min(), box[:, 1].max(), box[:, 0].min(), box[:, 0].max(), text)
        for box, text in (zip(found.boxes, found.txts, strict=True) if found.txts else ())
    ]
    return "\n".join(line.text for line in in_reading_order(lines, image.width))


def in_reading_order(lines: list[Line], width: float) -> list[Line]:
    """Between lines that cross the page's middle, the left column and then the right."""
    middle, slack = width / 2, width / 40
    band, row, bottom, placed = 0, 0, -1.0, []
    for line in sorted(lines):
        if (line.top + line.bottom) / 2 > bottom:
            row, bottom = row + 1, line.bottom
        crosses = line.left < middle - slack and line.right > middle + slack
        band += crosses
        placed.append(((band, not crosses and line.left > middle - slack, row, line.left), line))
    return [line for _, line in sorted(placed)]
