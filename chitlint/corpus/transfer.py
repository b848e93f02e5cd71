"""The corpus as a file that travels: gzipped JSON Lines.

An imported file is untrusted. It gives only text and names, each checked; the index and the
layout are worked out again here.
"""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

from chitlint.base.errors import Problem, describe
from chitlint.corpus import causes
from chitlint.corpus.reading import analyse
from chitlint.corpus.source import shown
from chitlint.corpus.store import Link, Store
from chitlint.matching.text import PAGE_BREAK

HEADER = {"format": "chitlint-corpus", "version": 1}
_LONGEST_RECORD = 64 << 20
_MOST_BYTES = 8 << 30
_READERS = ("pdfium", "text", "markdown", "html", "xml")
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


def export(store: Store, only: set[str] | None = None) -> tuple[bytes, int]:
    """The file's bytes and how many texts it holds: those with a hash in *only*, or all."""
    texts = {h: t for h, t in store.texts().items() if not t.cause and (only is None or h in only)}
    records: list[dict[str, Any]] = [HEADER]
    for hash, row in sorted(texts.items()):
        text, layout = store.body(row)
        values = (
            hash,
            row.reader,
            row.quality,
            bool(row.pages),
            store.head(row),
            text,
            layout["labels"],
        )
        records.append(dict(zip(_TEXT, values, strict=True)))
    links = (link._replace(path=shown(link.path)) for link in store.links() if link.hash in texts)
    records += [link._asdict() for link in sorted(links, key=lambda link: link.key)]
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    return gzip.compress(data, compresslevel=3, mtime=0), len(texts)


def merge(store: Store, path: str) -> tuple[int, int]:
    """Add what the corpus lacks, all or nothing. Give how many were added, and already here."""
    known = {hash for hash, text in store.texts().items() if not text.cause}
    links, added, had = store.links(), 0, 0
    linked = {(link.key, link.title, link.doi) for link in links}
    with store.transaction():
        for line, record in _records(path):
            if _fits(record, _TEXT) and _is_text(record):
                had += record["hash"] in known
                if record["hash"] not in known:
                    _add(store, record)
                    known.add(record["hash"])
                    added += 1
            elif _fits(record, _LINK) and record["hash"] in known:
                link = Link(*(record[field] for field in _LINK))
                if link[:3] not in linked:
                    links.append(link._replace(path=shown(link.path)))
            else:
                raise Problem(path, "a record is not valid", "Export the corpus again.", line)
        store.set_links(links)
    return added, had


def _records(path: str) -> Iterator[tuple[int, Any]]:
    fix = "Make it with `chitlint corpus export`."
    try:
        with gzip.open(path) as stream:
            header = json.loads(stream.readline(200))
            if not isinstance(header, dict) or header.get("format") != HEADER["format"]:
                raise ValueError
            if header.get("version") != HEADER["version"]:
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


def _add(store: Store, record: dict[str, Any]) -> None:
    pages = record["text"].split(f"\n{PAGE_BREAK}")
    reading = analyse(record["reader"], pages, paged=record["paged"], labels=record["labels"])
    store.add(record["hash"], reading._replace(quality=record["quality"], head=record["head"]))
