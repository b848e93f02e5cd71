"""Reads one file with Docling. It runs in a process of its own, which may crash or hang."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2

from chitlint.corpus.enrichment import FULL, PICTURES_ONLY
from chitlint.enrich.batching import is_out_of_memory

_PICTURED = {"picture": "figure", "chart": "figure", "table": "table", "formula": "formula"}
_SMALLEST_FIGURE = 100  # points; a smaller embedded picture is a logo
_LARGEST_CROP = 1_400  # pixels


class Converted(NamedTuple):
    pipeline: str
    #: Each page's text; none if Docling has nothing to add to PDFium's.
    pages: list[str]
    #: ``page`` (0 if there are none), ``kind`` and ``text``, in reading order.
    passages: list[dict[str, Any]]
    #: A PNG for some passages, by their position.
    pictures: dict[int, bytes]
    used_ocr: bool


class Converter:
    """*weights* is a folder of Docling's models, or "" for it to fetch its own."""

    def __init__(self, weights: str, device: str, *, with_layout: bool) -> None:
        logging.disable(logging.CRITICAL)
        self._weights = weights or None
        self._device = device
        self._with_layout = with_layout
        self._full: dict[tuple[bool, bool], Any] = {}

    def convert(self, path: str, name: str, *, needs_ocr: bool) -> Converted:
        """*name* has the file's real suffix, which a stored copy's *path* may lack."""
        from docling.datamodel.base_models import DocumentStream
        from docling.document_converter import DocumentConverter

        def read(converter: Any) -> Any:
            stream = DocumentStream(name=name, stream=io.BytesIO(Path(path).read_bytes()))
            result = converter.convert(stream)
            if result.status != "success":
                raise RuntimeError(" ".join(error.error_message for error in result.errors))
            return result.document

        if not name.lower().endswith(".pdf"):
            return _gathered(read(DocumentConverter()), None, FULL, used_ocr=False)
        with pypdfium2.PdfDocument(path) as pdf:
            converter, has_ocr = self._with_models(needs_ocr)
            if not converter:
                found = _gathered(read(_without_models()), pdf, PICTURES_ONLY, used_ocr=False)
            else:
                try:
                    found = _gathered(read(converter), pdf, FULL, used_ocr=has_ocr)
                except Exception as error:
                    if self._device == "cpu" or not is_out_of_memory(error):
                        raise
                    self._device, self._full = "cpu", {}
                    return self.convert(path, name, needs_ocr=needs_ocr)
            if needs_ocr and not has_ocr:
                from chitlint.enrich import ocr

                return found._replace(pages=[ocr.page_text(page) for page in pdf], used_ocr=True)
        return found

    def _with_models(self, needs_ocr: bool) -> tuple[Any, bool]:
        """The converter with the most models that load, if any does; and whether it has OCR."""
        for ocr in dict.fromkeys([needs_ocr, False] if self._with_layout else []):
            for tables in (True, False):
                if (ocr, tables) not in self._full:
                    self._full[ocr, tables] = self._load(ocr, tables)
                if self._full[ocr, tables]:
                    return self._full[ocr, tables], ocr
        return None, False

    def _load(self, ocr: bool, tables: bool) -> Any:
        from docling.datamodel.accelerator_options import AcceleratorOptions
        from docling.datamodel.base_models import InputFormat
        from docling.datamodel.pipeline_options import OcrAutoOptions, PdfPipelineOptions
        from docling.document_converter import DocumentConverter, PdfFormatOption

        options = PdfPipelineOptions(
            artifacts_path=self._weights,
            accelerator_options=AcceleratorOptions(device=self._device),
            do_table_structure=tables,
            do_ocr=ocr,
            ocr_options=OcrAutoOptions(force_full_page_ocr=True),
        )
        formats: Any = {InputFormat.PDF: PdfFormatOption(pipeline_options=options)}
        converter = DocumentConverter(format_options=formats)
        try:
            converter.initialize_pipeline(InputFormat.PDF)
        except Exception:  # each of its models fails in its own way without its weights
            return None
        return converter


def _without_models() -> Any:
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.pipeline_options import NativePdfPipelineOptions
    from docling.document_converter import DocumentConverter, NativePdfFormatOption

    options = NativePdfPipelineOptions(generate_picture_images=False, generate_page_images=False)
    formats: Any = {InputFormat.PDF: NativePdfFormatOption(pipeline_options=options)}
    return DocumentConverter(format_options=formats)


def _gathered(document: Any, pdf: Any, pipeline: str, *, used_ocr: bool) -> Converted:
    pages: list[list[str]] = [[] for _ in range(len(pdf) if pdf else 1)]
    passages: list[dict[str, Any]] = []
    pictures = {}
    for item, _ in document.iterate_items():
        kind = _PICTURED.get(item.label.value, item.label.value)
        if pipeline == PICTURES_ONLY and not (kind == "figure" and _is_figure(item, pdf)):
            continue
        text = _text(item, document) if pipeline == FULL else _nearest_caption(item, document)
        if kind in _PICTURED.values() and (png := _picture(item, document, pdf)):
            pictures[len(passages)] = png
        page = item.prov[0].page_no if pdf and item.prov else 0
        passages.append({"page": page, "kind": kind, "text": text})
        for number, part in _by_page(item, text) if kind != "figure" else ():
            pages[number - 1 if pdf else 0].append(part)
    texts = ["\n\n".join(parts) for parts in pages] if pipeline == FULL else []
    return Converted(pipeline, texts, passages, pictures, used_ocr)


def _text(item: Any, document: Any) -> str:
    if item.label.value == "table":
        rows = (" | ".join(cell.text for cell in row) for row in item.data.grid)
        return "\n".join([item.caption_text(document), *rows]).strip()
    if hasattr(item, "caption_text") and not hasattr(item, "text"):
        return str(item.caption_text(document))
    return str(getattr(item, "text", "") or getattr(item, "orig", ""))


def _by_page(item: Any, text: str) -> Iterator[tuple[int, str]]:
    """A paragraph that runs on to the next page has a part on each."""
    places = item.prov if hasattr(item, "text") else item.prov[:1]
    starts = [0, *(place.charspan[0] for place in places[1:]), len(text)]
    for index, number in enumerate([place.page_no for place in places] or [1]):
        yield number, text[starts[index] : starts[index + 1]].strip()


def _box(item: Any, document: Any) -> Any:
    place = item.prov[0]
    return place.bbox.to_bottom_left_origin(document.pages[place.page_no].size.height)


def _is_figure(item: Any, pdf: Any) -> bool:
    """An embedded picture that is neither a logo nor a scanned page."""
    box, (width, height) = item.prov[0].bbox, pdf.get_page_size(item.prov[0].page_no - 1)
    return bool(
        min(box.width, box.height) >= _SMALLEST_FIGURE and box.area() < 0.9 * width * height
    )


def _nearest_caption(picture: Any, document: Any) -> str:
    """With no layout model, the first line of it."""
    lines = [
        line
        for line in document.texts
        if line.prov[0].page_no == picture.prov[0].page_no and line.text[:3].lower() == "fig"
    ]
    box = _box(picture, document)

    def distance(line: Any) -> float:
        other = _box(line, document)
        return float(abs(other.t - box.b) + max(0, other.l - box.r, box.l - other.r))

    return str(min(lines, key=distance).text) if lines else ""


def _picture(item: Any, document: Any, pdf: Any) -> bytes | None:
    if pdf and item.prov:
        page, box = pdf[item.prov[0].page_no - 1], _box(item, document)
        width, height = page.get_size()
        crop = [max(0, margin) for margin in (box.l, box.b, width - box.r, height - box.t)]
        if min(width - crop[0] - crop[2], height - crop[1] - crop[3]) < 2:
            return None
        scale = min(2, _LARGEST_CROP / max(box.width, box.height))
        image = page.render(scale=scale, crop=crop).to_pil()
    elif not (image := item.get_image(document)):
        return None
    image.thumbnail((_LARGEST_CROP, _LARGEST_CROP))
    buffer = io.BytesIO()
    image.convert("RGB").quantize().save(buffer, "PNG")
    return buffer.getvalue()
