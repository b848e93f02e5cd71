"""Sentence vectors, kept in the corpus at one byte for each dimension."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chitlint.corpus.enrichment import VECTORS, WINDOW, key_of
from chitlint.corpus.source import Source
from chitlint.enrich.job import Job
from chitlint.manuscript.statements import plain
from chitlint.matching import units

_PART = 70  # words
_AT_ONCE = 1_000  # sentences; a kill or the time budget interrupts no more


def pack(vectors: np.ndarray) -> bytes:
    peaks = np.abs(vectors).max(axis=-1, keepdims=True)
    return bytes(np.rint(vectors * 127 / np.maximum(peaks, 1e-9)).astype(np.int8).tobytes())


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def unpack(data: bytes, rows: int) -> np.ndarray:
    return unit(np.frombuffer(data, np.int8).reshape(rows, -1).astype(np.float32))


def _key(job: Job, role: str, source: Source) -> str:
    return key_of(job.project.config.models[role], units.VERSION, source.edition)


def has(job: Job, role: str, source: Source) -> bool:
    return _key(job, role, source) in job.store.enrichment.keys(VECTORS, source.row.hash)


def stored(job: Job, role: str, source: Source, rows: int) -> np.ndarray | None:
    """A row for each of its sentences, if the corpus has them."""
    data = job.store.enrichment.get(VECTORS, source.row.hash, _key(job, role, source))
    if data is None or (rows and (not data or len(data) % rows)):
        return None
    return unpack(data, rows) if rows else np.zeros((0, 0), np.float32)


def of_source(job: Job, role: str, source: Source) -> np.ndarray:
    """The same, made now if the corpus lacks them."""
    records, hash, rows = job.store.enrichment, source.row.hash, len(source.sentences)
    while (found := stored(job, role, source, rows)) is None:
        data = pack(job.models.embed(role, source.sentence_texts)) if rows else b""
        current = {_key(job, other, source) for other in ("embedding", "paraphrase")}
        with job.store.writing():
            records.drop(VECTORS, hash, set(records.keys(VECTORS, hash)) - current)
            records.put(VECTORS, hash, _key(job, role, source), data)
    return found


def of_windows(job: Job, texts: Sequence[str]) -> tuple[np.ndarray | None, int]:
    """A row for each of a draft's sentences, or None if time ran out; and how many were new."""
    records, model = job.store.enrichment, job.project.config.models["paraphrase"]
    found = {text: records.get(WINDOW, "", key_of(model, text)) for text in texts}
    new = [text for text, data in found.items() if not data]
    for start in job.while_there_is_time("embed, the draft", range(0, len(new), _AT_ONCE)):
        some = new[start : start + _AT_ONCE]
        found.update(zip(some, map(pack, job.models.embed("paraphrase", some)), strict=True))
        with job.store.writing():
            for text in some:
                records.put(WINDOW, "", key_of(model, text), found[text])
    if not texts or not all(found.values()):
        return None, sum(bool(found[text]) for text in new)
    return unpack(b"".join(found[text] or b"" for text in texts), len(texts)), len(new)


def cosines(job: Job, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """A passage's vector is the mean of its parts', as the model reads only so many words."""
    passages = [_parts(text) for pair in pairs for text in pair]
    rows = iter(job.models.embed("paraphrase", [part for parts in passages for part in parts]))
    means = unit(np.array([sum(next(rows) for _ in parts) for parts in passages]))
    return [round(float(value), 2) for value in (means[0::2] * means[1::2]).sum(axis=1)]


def _parts(text: str) -> list[str]:
    words = plain(text).split() or [""]
    count = -(-len(words) // _PART)
    size = -(-len(words) // count)
    return [" ".join(words[at : at + size]) for at in range(0, len(words), size)]
