"""The corpus as a file that travels: gzipped JSON Lines.

An imported file is untrusted. It gives only text and names, each checked; the index and the
layout are worked out again here.
"""

from __future__ import annotations

import base64
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

from chitlint.base.errors import Problem, describe
from chitlint.corpus import causes, enrichment
from chitlint.corpus.reading import analyse
from chitlint.corpus.source import shown
from chitlint.corpus.store import DOCLING, Link, Store, Text
from chitlint.matching.text import PAGE_BREAK

_FORMAT = "chitlint-corpus"
#: Version 2 adds Docling's texts and enrichment. A file without them is still written as 1.
_VERSIONS = (1, 2)
_LONGEST_RECORD = 64 << 20
_MOST_BYTES = 8 << 30
_READERS = ("pdfium", "text", "markdown", "html", "xml", DOCLING)
_TEXT = {
    "hash": str,
    "reader": str,
    "quality": str,
    "paged": bool,
    "head": str,
    "text": str,
    "labels": list,
}
_LINK = dict.fromkeys(Link._fields, str)
_ENRICHMENT = dict.fromkeys(enrichment.Record._fields, str)


def export(
    store: Store, only: set[str], *, enriched: bool, shard: tuple[int, int]
) -> tuple[bytes, int]:
    """The file's bytes and how many sources it holds: those with a hash in *only*."""
    rows = [t for t in store.readings() if not t.cause and t.hash in only]
    rows = [text for text in rows if enrichment.in_shard(text.hash, shard)]
    rows = [text for text in rows if enriched or text.reader != DOCLING]
    hashes = {text.hash for text in rows}
    extras = store.enrichment.names({"", *hashes}) if enriched else []
    # Topics hold phrases from all their sources. The first shard makes them.
    topics = store.enrichment.load(enrichment.TOPICS, "")
    if topics and (shard[0] != 1 or not only.issuperset(topics["sources"])):
        extras = [name for name in extras if name[0] != enrichment.TOPICS]
    is_plain = not extras and all(text.reader != DOCLING for text in rows)
    links = (link._replace(path=shown(link.path)) for link in store.links() if link.hash in hashes)
    buffer = io.BytesIO()
    with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=3, mtime=0) as stream:

        def write(record: dict[str, Any]) -> None:
            stream.write(json.dumps(record).encode() + b"\n")

        write({"format": _FORMAT, "version": 1 if is_plain else 2})
        for row in sorted(rows, key=lambda text: (text.hash, text.reader == DOCLING)):
            text, layout = store.body(row)
            about = (row.hash, row.reader, row.quality, bool(row.pages), store.head(row))
            write(dict(zip(_TEXT, (*about, text, layout["labels"]), strict=True)))
        for link in sorted(links, key=lambda link: link.key):
            write(link._asdict())
        for name in extras:
            value = base64.b64encode(store.enrichment.get(*name) or b"").decode()
            write(dict(zip(_ENRICHMENT, (*name, value), strict=True)))
    return buffer.getvalue(), len(hashes)


def merge(store: Store, path: str) -> tuple[int, int]:
    """Add what the corpus lacks, all or nothing. Give how many were added, and already here."""
    read = {(t.hash, t.reader == DOCLING): t for t in store.readings() if not t.cause}
    before, links, given = {hash for hash, _ in read}, store.links(), set()
    # Docling's work is taken from the file, unless it was done here with all its models.
    finished = {hash for hash in before if store.enrichment.pipeline(hash) == enrichment.FULL}
    linked = {(link.key, link.title, link.doi) for link in links}
    with store.transaction():
        for line, record in _records(path):
            if _fits(record, _TEXT) and _is_text(record):
                hash, is_docling = record["hash"], record["reader"] == DOCLING
                here = read.get((hash, is_docling))
                is_open = is_docling and hash not in finished
                if not here or (is_open and store.body(here)[0] != record["text"]):
                    read[hash, is_docling] = _add(store, record)
                given.add(hash)
            elif _fits(record, _LINK) and (record["hash"] in given or record["hash"] in before):
                link = Link(*(record[field] for field in _LINK))
                if link[:3] not in linked:
                    links.append(link._replace(path=shown(link.path)))
            elif _fits(record, _ENRICHMENT) and (extra := _enrichment(record, given)):
                _keep(store.enrichment, extra, is_finished=extra.source in finished)
            else:
                raise Problem(path, "a record is not valid", "Export the corpus again.", line)
        store.set_links(links)
        store.enrichment.drop_superseded()
    return len(given - before), len(given & before)


def _keep(records: enrichment.Enrichment, new: enrichment.Record, *, is_finished: bool) -> None:
    if is_finished and new.kind in (enrichment.PASSAGES, enrichment.PICTURE):
        return
    if new.kind == enrichment.PASSAGES:  # its pictures follow it
        records.drop(enrichment.PICTURE, new.source, records.keys(enrichment.PICTURE, new.source))
    records.put(*new)


def _enrichment(record: dict[str, str], sources: set[str]) -> enrichment.Record | None:
    try:
        value = base64.b64decode(record["value"], validate=True)
    except ValueError:
        return None
    found = enrichment.Record(record["kind"], record["source"], record["key"], value)
    is_known = not found.source or found.source in sources
    return found if is_known and enrichment.is_valid(found) else None


def _records(path: str) -> Iterator[tuple[int, Any]]:
    fix = "Make it with `chitlint corpus export`."
    try:
        with gzip.open(path) as stream:
            header = json.loads(stream.readline(200))
            if not isinstance(header, dict) or header.get("format") != _FORMAT:
                raise ValueError
            if header.get("version") not in _VERSIONS:
                raise Problem(path, "it was exported by a later chitlint", "Upgrade chitlint.")
            for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_RECORD), b""), 2):
                if not line.endswith(b"\n") or stream.tell() > _MOST_BYTES:
                    raise Problem(path, "it is cut short, or too large to be a corpus", fix, number)
                yield number, json.loads(line)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        raise Problem(path, "it is not a chitlint corpus, or is damaged", fix) from None
    except OSError as error:
        raise Problem(path, f"it cannot be read ({describe(error)})", "Check its name.") from None


def _fits(record: Any, shape: dict[str, Any]) -> bool:
    return isinstance(record, dict) and all(
        type(record.get(name)) is kind and (kind is not str or _is_unicode(record[name]))
        for name, kind in shape.items()
    )


def _is_unicode(text: str) -> bool:
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def _is_text(record: dict[str, Any]) -> bool:
    return (
        bool(re.fullmatch("[0-9a-f]{64}", record["hash"]))
        and record["reader"] in _READERS
        and record["quality"] in (causes.GOOD, *causes.FLAWS)
        and all(isinstance(label, str) and label.isprintable() for label in record["labels"])
    )


def _add(store: Store, record: dict[str, Any]) -> Text:
    pages = record["text"].split(f"\n{PAGE_BREAK}")
    reading = analyse(record["reader"], pages, paged=record["paged"], labels=record["labels"])
    reading = reading._replace(quality=record["quality"], head=record["head"])
    return store.add(record["hash"], reading)
