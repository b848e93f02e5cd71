"""The corpus file. ``docs/corpus.md`` describes its format."""

from __future__ import annotations

import json
import os
import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.corpus import causes
from chitlint.corpus.enrichment import Enrichment
from chitlint.corpus.index import Index

if TYPE_CHECKING:
    from chitlint.corpus.reading import Reading

NAME = "corpus.sqlite"
FORMAT_VERSION = 2
#: The reader whose text stands beside a file's first reading, or in place of a failed one.
DOCLING = "docling"
_PATIENCE = 300.0  # seconds

# Format 2 added the table `enrichment` and changed nothing else, so this also migrates format 1.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY, hash TEXT NOT NULL, reader TEXT NOT NULL, cause TEXT NOT NULL,
    quality TEXT NOT NULL, pages INTEGER NOT NULL, base INTEGER NOT NULL, length INTEGER NOT NULL,
    UNIQUE (hash, reader));
CREATE TABLE IF NOT EXISTS words (id INTEGER PRIMARY KEY, words BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS bodies (
    id INTEGER PRIMARY KEY, head TEXT NOT NULL, layout TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS grams (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS links (
    key TEXT NOT NULL, title TEXT NOT NULL, doi TEXT NOT NULL, path TEXT NOT NULL,
    hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS unfinished (hash TEXT PRIMARY KEY, pages TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS enrichment (
    kind TEXT NOT NULL, source TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL,
    UNIQUE (kind, source, key));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Text(NamedTuple):
    """A row of ``texts``. Its words have the positions from *base* on."""

    id: int
    hash: str
    reader: str
    cause: str
    quality: str
    pages: int
    base: int
    length: int


class Link(NamedTuple):
    """That an entry's source is the file with this hash."""

    key: str
    title: str
    doi: str
    path: str
    hash: str


class Store:
    """Readers never wait. A writer holds ``lock`` and commits whole sources only."""

    def __init__(self, root: str) -> None:
        self.path = os.path.join(root, state.FOLDER, NAME)
        self.remarks: list[str] = []
        self._lock: sqlite3.Connection | None = None
        self.on_disk = True
        try:
            state.prepare(root)
            self._db = self._open_file()
        except (OSError, sqlite3.OperationalError):
            self._db = self._in_memory(f"{state.FOLDER}/ cannot be written")
        self._index = Index(self._db)
        self.enrichment = Enrichment(self._db)

    def _open_file(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=10, isolation_level=None)
        try:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                db.close()
                return self._in_memory(f"{state.FOLDER}/{NAME} is from a later chitlint")
            if version == 0:
                db.execute("PRAGMA page_size = 16384")
                db.execute("PRAGMA journal_mode = WAL")
            if version < FORMAT_VERSION:
                db.executescript(_SCHEMA)
            db.executescript("PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _in_memory(self, why: str) -> sqlite3.Connection:
        self.remarks.append(f"{why}, so the sources were read for this run only")
        self.on_disk = False
        db = sqlite3.connect(":memory:", isolation_level=None)
        db.executescript(_SCHEMA)
        return db

    def close(self) -> None:
        self.unlock()
        self._db.close()

    # Reading

    def readings(self) -> list[Text]:
        return [Text(*row) for row in self._db.execute("SELECT * FROM texts ORDER BY id")]

    def texts(self) -> dict[str, Text]:
        """Each file's first reading."""
        return {t.hash: t for t in sorted(self.readings(), key=lambda t: t.reader != DOCLING)}

    def second_texts(self) -> dict[str, Text]:
        rows = self._db.execute("SELECT * FROM texts WHERE reader = ?", (DOCLING,))
        return {row[1]: Text(*row) for row in rows}

    def files(self) -> dict[str, tuple[str, str]]:
        """For each path that was hashed, its size and times then, and the hash."""
        return {row[0]: row[1:] for row in self._db.execute("SELECT * FROM files")}

    def links(self) -> list[Link]:
        return [Link(*row) for row in self._db.execute("SELECT * FROM links ORDER BY rowid")]

    def _one(self, query: str, key: int | str) -> Any:
        row = self._db.execute(query, (key,)).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a source's row is missing")
        return row

    def head(self, text: Text) -> str:
        return str(self._one("SELECT head FROM bodies WHERE id = ?", text.id)[0])

    def body(self, text: Text) -> tuple[str, dict[str, Any]]:
        body, layout = self._one("SELECT text, layout FROM bodies WHERE id = ?", text.id)
        return body, json.loads(layout)

    def words(self, text: Text) -> bytes:
        data = bytes(self._one("SELECT words FROM words WHERE id = ?", text.id)[0])
        if len(data) != 4 * text.length or bytes(4) in data:  # no word has the number 0
            raise sqlite3.DatabaseError("a source's words are damaged")
        return data

    def unfinished(self, hash: str) -> list[str]:
        row = self._db.execute("SELECT pages FROM unfinished WHERE hash = ?", (hash,)).fetchone()
        return list(json.loads(row[0])) if row else []

    def postings(self, hashes: Iterable[int], texts: list[Text]) -> Iterator[tuple[int, Text, int]]:
        """(hash, text, word position) for the occurrences of n-grams in *texts*."""
        ordered = sorted((text for text in texts if text.length), key=lambda text: text.base)
        bases = [text.base for text in ordered]
        if not ordered:
            return
        self.check_index()

        def is_wanted(position: int) -> bool:
            text = ordered[bisect_right(bases, position) - 1]
            return 0 <= position - text.base < text.length

        for hash, position in self._index.find(hashes, is_wanted):
            text = ordered[bisect_right(bases, position) - 1]
            yield hash, text, position - text.base

    def check_index(self) -> None:
        """Rebuild the index if it is damaged."""
        is_lost = self._db.execute(
            "SELECT 1 FROM texts WHERE length > 100 AND NOT EXISTS (SELECT 1 FROM grams)"
        ).fetchone()
        if self._index.load() and not is_lost:
            return
        for text in self.readings():
            self.words(text)  # which fails if the damage reaches further
        with self.writing(wait=5):
            self._index.rebuild()
        self.remarks.append("the corpus's index was damaged, and was rebuilt")

    # Writing

    def lock(self, wait: float = 0) -> bool:
        """Become the one writer. SQLite's lock on a file of its own ends with the process."""
        if self._lock is None and self.on_disk:
            lock = sqlite3.connect(f"{self.path}.lock", timeout=wait, isolation_level=None)
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                lock.close()
                return False
            except sqlite3.DatabaseError:  # it holds no data, so an empty one does as well
                lock.close()
                os.truncate(f"{self.path}.lock", 0)
                return self.lock(wait)
            self._lock = lock
        return True

    def unlock(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._index.flush()
            self._db.execute("COMMIT")
        finally:
            self._index.discard_pending()
            self._db.rollback()

    @contextmanager
    def writing(self, wait: float = _PATIENCE) -> Iterator[None]:
        """A short transaction of its own, so that a long job leaves the lock free."""
        is_writer = self._lock is not None
        if not self.lock(wait):
            raise Problem(state.FOLDER, "another chitlint is writing the corpus", "Try again.")
        try:
            with self.transaction():
                yield
        finally:
            if not is_writer:
                self.unlock()

    def checkpoint(self) -> None:
        """Inside a transaction: make what was added so far permanent."""
        self._index.flush(more_to_come=True)
        self._db.execute("COMMIT")
        self._db.execute("BEGIN IMMEDIATE")

    def add(self, hash: str, reading: Reading) -> Text:
        execute = self._db.execute
        earlier = [Text(*row) for row in execute("SELECT * FROM texts WHERE hash = ?", (hash,))]
        self.remove([text for text in earlier if text.cause or text.reader == reading.reader])
        if any(text.quality == causes.GOOD and text.reader != DOCLING for text in earlier):
            reading = reading._replace(words=b"")  # the index has its wording already
        last = execute("SELECT base + length FROM texts ORDER BY id DESC LIMIT 1").fetchone()
        base = last[0] + 1 if last else 0
        values = (hash, *reading[:4], base, len(reading.words) // 4)
        id = execute("INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        body = (id, reading.head, json.dumps(reading.layout), reading.text)
        execute("INSERT INTO bodies VALUES (?, ?, ?, ?)", body)
        execute("INSERT INTO words VALUES (?, ?)", (id, reading.words))
        execute("DELETE FROM unfinished WHERE hash = ?", (hash,))
        self._index.add(reading.words, base)
        return Text(id or 0, *values)

    def remove(self, texts: list[Text]) -> None:
        for table in ("texts", "bodies", "words"):
            self._db.executemany(f"DELETE FROM {table} WHERE id = ?", [(t.id,) for t in texts])
        if any(text.length for text in texts):
            self._index.rebuild()

    def keep_unfinished(self, hash: str, pages: list[str]) -> None:
        self._db.execute("REPLACE INTO unfinished VALUES (?, ?)", (hash, json.dumps(pages)))

    def set_files(self, files: dict[str, tuple[str, str]]) -> None:
        self._db.execute("DELETE FROM files")
        rows = [(path, *row) for path, row in files.items() if _is_storable(path)]
        self._db.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)

    def set_links(self, links: list[Link]) -> None:
        self._db.execute("DELETE FROM links")
        rows = [link for link in links if _is_storable(link.path)]
        self._db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", rows)


def _is_storable(path: str) -> bool:
    """A file name that is not valid Unicode is merely hashed afresh on each run."""
    return path.isascii() or not any("\ud800" <= char <= "\udfff" for char in path)


def is_damage(error: Exception) -> bool:
    """Whether an error means that the file is damaged, as opposed to busy or out of space."""
    if isinstance(error, sqlite3.OperationalError):
        return str(error).startswith(("no such table", "no such column", "Could not decode"))
    return type(error) is sqlite3.DatabaseError


def set_aside(root: str) -> str:
    """Move a damaged corpus out of the way, and say so."""
    path = os.path.join(root, state.FOLDER, NAME)
    for ending in ("", "-wal", "-shm"):
        if os.path.exists(path + ending):
            os.replace(path + ending, f"{path}.damaged{ending}")
    return f"the corpus was damaged: it was set aside as {state.FOLDER}/{NAME}.damaged and rebuilt"
