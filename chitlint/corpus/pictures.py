"""Pictures of a passage on its PDF page, highlighted, and of a figure with its fault marked."""

from __future__ import annotations

import multiprocessing
import struct
import zlib

import pypdfium2
import pypdfium2.raw as pdfium

from chitlint.base.findings import Sketch, Spot
from chitlint.base.processes import script_hidden
from chitlint.corpus import columns

_SCALE = 1.6
_MARGIN = 26  # points of the page above and below
_PATIENCE = 20  # seconds
_LARGEST = 1_200  # pixels
_TEX_POINT = 72 / 72.27
_RED = b"\xe0\x10\x10"
_TINT = bytes(value * 110 // 255 for value in range(256))  # less blue is yellow


def draw(spots: list[Spot | Sketch]) -> list[bytes | None]:
    """A PNG for each spot, or None. Another process draws, in case PDFium crashes or hangs."""
    pictures: list[bytes | None] = []
    failed: set[str] = set()
    while len(pictures) < len(spots):
        with script_hidden():
            pool = multiprocessing.Pool(1)
        with pool:
            for spot in spots[len(pictures) :]:
                try:
                    job = None if spot.file in failed else pool.apply_async(_draw, (spot,))
                    pictures.append(job.get(_PATIENCE) if job else None)
                except Exception:  # the report is whole without the picture
                    failed.add(spot.file)
                    pictures.append(None)
                    break
    return pictures


def _sketch(sketch: Sketch) -> bytes | None:
    with pypdfium2.PdfDocument(sketch.file) as document:
        page = document[len(document) - 1]
        scale = min(2.0, _LARGEST / max(page.get_size()))
        bitmap = page.render(
            scale=scale, rev_byteorder=True, force_bitmap_format=pdfium.FPDFBitmap_BGR
        )
        pixels, width, height = bytes(bitmap.buffer), bitmap.width, bitmap.height
        rows = [bytearray(pixels[y * bitmap.stride :][: 3 * width]) for y in range(height)]
    for box in sketch.boxes:
        left, bottom, right, top = (round(edge * scale * _TEX_POINT) for edge in box)
        left, right = max(0, left - 3), min(width, right + 3)
        first, last = max(0, height - top - 3), min(height, height - bottom + 3)
        for y in range(first, last):
            is_edge = y < first + 2 or y >= last - 2
            for x in range(left, right) if is_edge else (left, left + 1, right - 2, right - 1):
                if 0 <= x < width:
                    rows[y][3 * x : 3 * x + 3] = _RED
    return _png(list(map(bytes, rows)))


def _draw(spot: Spot | Sketch) -> bytes | None:
    if isinstance(spot, Sketch):
        return _sketch(spot)
    with pypdfium2.PdfDocument(spot.file) as document:
        page = document[spot.page - 1]
        boxes = _boxes(page.get_textpage(), spot.start, spot.end)
        if not boxes or max(page.get_size()) > 3_000:
            return None
        bitmap = page.render(
            scale=_SCALE, rev_byteorder=True, force_bitmap_format=pdfium.FPDFBitmap_BGR
        )
        position = bitmap.get_posconv(page)
        rectangles = []
        for left, bottom, right, top in boxes:
            corners = (
                position.to_bitmap(left - 1, top + 1),
                position.to_bitmap(right + 1, bottom - 1),
            )
            xs = sorted(min(max(0, x), bitmap.width) for x, _ in corners)
            ys = sorted(min(max(0, y), bitmap.height) for _, y in corners)
            rectangles.append((xs[0], ys[0], xs[1], ys[1]))
        pixels, margin = bytes(bitmap.buffer), int(_MARGIN * _SCALE)
        first = max(0, min(box[1] for box in rectangles) - margin)
        last = min(bitmap.height, max(box[3] for box in rectangles) + margin)
        rows = []
        for y in range(first, last):
            line = pixels[y * bitmap.stride :][: 3 * bitmap.width]
            row = bytearray(line)
            for left, top, right, bottom in rectangles:
                if top <= y < bottom:
                    blue = slice(3 * left + 2, 3 * right, 3)
                    row[blue] = line[blue].translate(_TINT)
            rows.append(bytes(row))
    # One column of a two-column page is enough, and stays legible.
    left, right = min(box[0] for box in rectangles), max(box[2] for box in rectangles)
    is_several_lines = last - first > 2.6 * margin
    half = len(rows[0]) // 6 if rows else 0
    if right < half + margin // 2 and is_several_lines:
        rows = [row[: 3 * (right + 8)] for row in rows]
    elif left > half - margin // 2 and is_several_lines:
        rows = [row[3 * (left - 8) :] for row in rows]
    return _png(_without_margins(rows)) if rows else None


def _boxes(textpage: pypdfium2.PdfTextPage, start: int, end: int) -> list[tuple[float, ...]]:
    """The rectangles of a stretch of the page's text, as ``pdf.py`` cleaned that text."""
    text = textpage.get_text_range()
    boxes, offset = [], 0
    for first, last in columns.reordered(textpage, text) or [(0, len(text))]:
        indexes = []
        for index, char in enumerate(text[first:last], first):
            if start <= offset < end and not char.isspace():
                indexes.append(pdfium.FPDFText_GetCharIndexFromTextIndex(textpage, index))
            offset += 2 if char == "\ufffe" else not text.startswith("\r\n", index)
        offset += not text.endswith("\ufffe", first, last)  # the line's end
        indexes = [index for index in indexes if index >= 0]
        count = textpage.count_rects(indexes[0], indexes[-1] - indexes[0] + 1) if indexes else 0
        boxes += [textpage.get_rect(index) for index in range(count)]
    return boxes


def _without_margins(rows: list[bytes]) -> list[bytes]:
    width = len(rows[0]) // 3
    left = min(len(row) - len(row.lstrip(b"\xff")) for row in rows) // 3
    right = max(len(row.rstrip(b"\xff")) for row in rows) // 3
    return [row[3 * max(0, min(left, right) - 12) : 3 * min(width, right + 12)] for row in rows]


def _png(rows: list[bytes]) -> bytes:
    """Twelve lines here spare every user the install of an imaging library."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )
