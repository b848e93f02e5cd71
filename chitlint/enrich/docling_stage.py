"""The docling stage: a second reading of each PDF, and the only one of scans, DOCX and EPUB."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from chitlint.base.files import suffix
from chitlint.base.findings import plural
from chitlint.corpus import causes
from chitlint.corpus.enrichment import FULL, PASSAGES, PICTURE
from chitlint.corpus.reading import DOCLING_ONLY, analyse
from chitlint.corpus.source import shown
from chitlint.corpus.store import DOCLING, Text
from chitlint.enrich import hub
from chitlint.enrich.job import SKIPPED, Job, Outcome, require, tally
from chitlint.enrich.worker import Worker

if TYPE_CHECKING:
    from chitlint.enrich.converting import Converted

_LAYOUT_MODEL = "docling-project/docling-layout-heron"
_NEEDS_OCR = (causes.SCANNED, causes.PARTLY_SCANNED, causes.GARBLED, causes.OCR)
#: A file may take this long, and so much more for each page, before it counts as stalled.
_SECONDS, _SECONDS_A_PAGE = 1_200, 60
_NO_LAYOUT = (
    "Docling's layout weights are out of reach, so {} the PDFium text and gained only embedded "
    "pictures, and OCR where that was needed. Connect to huggingface.co, or name a folder of the "
    "weights under `models: docling:` in .chitlint.yaml."
)


class _File(NamedTuple):
    path: str
    first: Text
    #: How Docling read it before, or "".
    pipeline: str


def run(job: Job) -> Outcome:
    files = _files(job)
    if not files:
        return Outcome(SKIPPED, "no source here is a PDF, DOCX or EPUB file")
    weights = job.project.config.models["docling"]
    weights = weights and os.path.join(job.project.files.root, os.path.expanduser(weights))
    weights = weights or os.environ.get("DOCLING_ARTIFACTS_PATH", "")
    unfinished = [file for file in files if file.pipeline != FULL]
    if unfinished:
        require(["docling"])
    with_layout = any(suffix(file.path) == ".pdf" for file in unfinished) and (
        os.path.isdir(weights) if weights else hub.is_within_reach(_LAYOUT_MODEL)
    )
    waiting = [file for file in unfinished if with_layout or not file.pipeline]
    worker = Worker(weights, job.device, with_layout=with_layout)
    done, remarks = 0, []
    try:
        for file in job.while_there_is_time("docling", waiting):
            outcome = _convert(job, worker, file)
            if outcome is None:
                break
            if not isinstance(outcome, str) and file.first.cause and not "".join(outcome.pages):
                outcome = "it found no words"
            if isinstance(outcome, str):
                what = "It still has no text" if file.first.cause else "It keeps its PDFium text"
                remarks.append(f"Docling could not read {shown(file.path)} ({outcome}). {what}.")
            else:
                _keep(job, file, outcome)
                done += 1
    finally:
        worker.stop()
    left = len(waiting) - done - len(remarks)
    if plain := sum(file.pipeline not in ("", FULL) for file in _files(job)):
        remarks.append(_NO_LAYOUT.format(plural(plain, "PDF keeps", "PDFs keep")))
    return tally(f"{plural(done, 'file')} read", done, len(files) - len(waiting), left, remarks)


def _files(job: Job) -> list[_File]:
    """This shard's files that are on this machine; first those that have no text yet."""
    ingest, found = job.shelf.ingest, {}
    for holding in map(job.shelf.holding, job.entries):
        for path in holding.paths:
            text = ingest.texts.get(ingest.hashes.get(path, ""))
            if not text or path in ingest.causes or suffix(path) not in (".pdf", *DOCLING_ONLY):
                continue
            if job.is_mine(text.hash) and text.cause in ("", causes.SCANNED, causes.NEEDS_DOCLING):
                found[text.hash] = _File(path, text, job.store.enrichment.pipeline(text.hash))
    return sorted(found.values(), key=lambda file: (not file.first.cause, bool(file.pipeline)))


def _convert(job: Job, worker: Worker, file: _File) -> Converted | str | None:
    """None if the job's time ran out."""
    limit = _SECONDS + _SECONDS_A_PAGE * (file.first.pages or 500)
    needs_ocr = (file.first.cause or file.first.quality) in _NEEDS_OCR
    path, name = job.project.files.on_disk(file.path), f"source{suffix(file.path)}"
    try:
        return worker.convert(path, name, needs_ocr, max(0, min(limit, job.time_left)))
    except TimeoutError:
        return "it stalled" if job.time_left > 0 else None


def _keep(job: Job, file: _File, converted: Converted) -> None:
    hash, records = file.first.hash, job.store.enrichment
    pages = [page.replace("\f", "\n") for page in converted.pages]
    reading = analyse(DOCLING, pages, paged=suffix(file.path) == ".pdf") if pages else None
    with job.store.writing():
        if reading and not reading.cause:
            job.store.add(
                hash, reading._replace(quality=causes.OCR) if converted.used_ocr else reading
            )
        records.drop(PICTURE, hash, records.keys(PICTURE, hash))
        for position, png in converted.pictures.items():
            records.put(PICTURE, hash, str(position), png)
        value = {"pipeline": converted.pipeline, "passages": converted.passages}
        records.put(PASSAGES, hash, "", value)
