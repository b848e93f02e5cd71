"""What enrichment leaves in the corpus. Reading it needs no model. See ``docs/corpus.md``."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from chitlint.base.state import fingerprint

#: Docling's passages of a source, and a PNG for those that are pictured.
PASSAGES, PICTURE = "passages", "picture"
#: Docling with its layout model; or with no model, which yields only a PDF's embedded pictures.
FULL, PICTURES_ONLY = "full", "pictures-only"
#: The vectors of a source's sentences, and of one sentence of a draft.
VECTORS, WINDOW = "vectors", "window"
#: For one draft, the sources' sentences that are near its own in meaning.
ECHOES = "echoes"
#: The cosine of a verbatim finding's two sides.
LIKENESS = "likeness"
#: Whether a source supports a claim.
VERDICT = "verdict"
#: A source's key phrases, and the library's topics.
KEYWORDS, TOPICS = "keywords", "topics"

#: The form of each kind's JSON: a type, a list of one form, a tuple of several, or a mapping, in
#: which the key ``str`` stands for any.
_FORMS: dict[str, Any] = {
    PASSAGES: {"pipeline": str, "passages": [{"page": int, "kind": str, "text": str}]},
    ECHOES: {
        "draft": str,
        "model": str,
        "generation": int,
        "windows": [str],
        "sources": [str],
        "hits": {str: {str: [(int, int, int, float, float)]}},
    },
    KEYWORDS: [str],
    TOPICS: {
        "made_from": str,
        "sources": [str],
        "topics": [
            {
                "label": str,
                "seeded": bool,
                "phrases": [str],
                "sources": [int],
                "place": (float, float),
                "near": [int],
            }
        ],
    },
    LIKENESS: float,
    VERDICT: {
        "top_k": int,
        "chances": (float, float, float, float),
        "lacking": [str],
        "passages": [{"text": str, "pages": [int]}],
    },
}
_STAGES = {PASSAGES: "docling", VECTORS: "embed", VERDICT: "support", KEYWORDS: "keywords"}


class Record(NamedTuple):
    kind: str
    #: The hash of the source that it is about, or "".
    source: str
    key: str
    value: bytes


def key_of(*parts: object) -> str:
    """A key from all that a result depends on."""
    return fingerprint("\0".join(map(str, parts)).encode(errors="replace"))[:20]


def in_shard(source: str, shard: tuple[int, int]) -> bool:
    """A *shard* is (I, N), counted from 1."""
    return int(source[:12], 16) % shard[1] == shard[0] - 1


def is_valid(record: Record) -> bool:
    """Whether a record from elsewhere has the form that its readers count on."""
    if record.kind == PICTURE:
        return record.value.startswith(b"\x89PNG\r\n\x1a\n")
    if record.kind in (VECTORS, WINDOW):
        return True
    try:
        return record.kind in _FORMS and _has_form(json.loads(record.value), _FORMS[record.kind])
    except (ValueError, RecursionError):
        return False


def _has_form(value: Any, form: Any) -> bool:
    if isinstance(form, dict):
        if not isinstance(value, dict):
            return False
        forms = dict.fromkeys(value, form[str]) if str in form else form
        return all(_has_form(value.get(name), inner) for name, inner in forms.items())
    if isinstance(form, list | tuple):
        if not isinstance(value, list):
            return False
        inners = form * len(value) if isinstance(form, list) else form
        return len(value) == len(inners) and all(map(_has_form, value, inners))
    if form is float:
        return type(value) in (int, float) and -1 <= value <= 1
    return type(value) is form and (form is not int or 0 <= value < 1 << 31)


class Enrichment:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, kind: str, source: str, key: str = "") -> bytes | None:
        query = "SELECT value FROM enrichment WHERE kind = ? AND source = ? AND key = ?"
        row = self._db.execute(query, (kind, source, key)).fetchone()
        return bytes(row[0]) if row else None

    def load(self, kind: str, source: str, key: str = "") -> Any:
        value = self.get(kind, source, key)
        return None if value is None else json.loads(value)

    def stamp(self) -> tuple[int, int]:
        """Changes whenever a record is added or dropped."""
        count, last = self._db.execute("SELECT count(*), max(rowid) FROM enrichment").fetchone()
        return count, last

    def holds(self, kind: str) -> bool:
        query = "SELECT 1 FROM enrichment WHERE kind = ? LIMIT 1"
        return bool(self._db.execute(query, (kind,)).fetchone())

    def keys(self, kind: str, source: str) -> list[str]:
        query = "SELECT key FROM enrichment WHERE kind = ? AND source = ? ORDER BY key"
        return [key for (key,) in self._db.execute(query, (kind, source))]

    def echoes(self) -> list[tuple[str, dict[str, Any]]]:
        """With their keys, oldest first."""
        found = [(key, self.load(ECHOES, "", key)) for key in self.keys(ECHOES, "")]
        return sorted(found, key=lambda item: item[1]["generation"])

    def pipeline(self, source: str) -> str:
        """How Docling read a source, or "" if it has not."""
        return str((self.load(PASSAGES, source) or {}).get("pipeline", ""))

    def names(self, sources: set[str]) -> list[tuple[str, str, str]]:
        rows = self._db.execute("SELECT kind, source, key FROM enrichment ORDER BY 1, 2, 3")
        return [row for row in rows if row[1] in sources]

    def stages(self) -> dict[str, list[str]]:
        """For each source, the stages that have left something."""
        found: dict[str, list[str]] = {}
        for kind, stage in _STAGES.items():
            query = "SELECT DISTINCT source FROM enrichment WHERE kind = ?"
            for (source,) in self._db.execute(query, (kind,)):
                found.setdefault(source, []).append(stage)
        return found

    # These are called inside a transaction.

    def put(self, kind: str, source: str, key: str, value: Any) -> None:
        """*value* is bytes, or data for JSON."""
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        self._db.execute("REPLACE INTO enrichment VALUES (?, ?, ?, ?)", (kind, source, key, data))

    def drop(self, kind: str, source: str, keys: Iterable[str]) -> None:
        query = "DELETE FROM enrichment WHERE kind = ? AND source = ? AND key = ?"
        self._db.executemany(query, [(kind, source, key) for key in keys])

    def keep_to(self, sources: set[str]) -> None:
        held = {row[0] for row in self._db.execute("SELECT DISTINCT source FROM enrichment")}
        gone = [(source,) for source in held - sources - {""}]
        self._db.executemany("DELETE FROM enrichment WHERE source = ?", gone)

    def drop_superseded(self) -> None:
        """Drop a draft's echoes once newer ones cover all their sources that are still here."""
        here = {hash[:20] for (hash,) in self._db.execute("SELECT hash FROM texts")}
        covered: dict[str, set[str]] = {}
        for key, echoes in reversed(self.echoes()):
            sources = {edition[:20] for edition in echoes["sources"]} & here
            if sources <= covered.setdefault(echoes["draft"], set()):
                self.drop(ECHOES, "", [key])
            covered[echoes["draft"]] |= sources
