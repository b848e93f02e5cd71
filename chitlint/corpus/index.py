"""The n-gram index: a few sorted arrays of ``matching.words.grams``, kept as blobs.

A row for each n-gram would be simpler, but inserting those costs half as much as reading the PDFs.
Each array, or segment, ends in a checksum.
"""

from __future__ import annotations

import sqlite3
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from chitlint.matching import words

#: Of an n-gram that is more common than this, only a segment's first occurrences are looked at.
_MOST_POSTINGS = 12
#: Those in texts that are no source, such as old builds of the draft, are passed over up to here.
_MOST_SEEN = 300
#: Segments are merged up to this many bytes, which bounds the memory that a merge takes.
_LARGEST = 32 << 20
#: Each segment is at least this many times as large as the next, so there are few.
_RATIO = 4
#: The upper half of a checksum's entry. It sorts after every hash, so no search meets it.
_CHECKSUM = 1 << 30


def _checksum(grams: bytes | memoryview) -> bytes:
    return array("q", [_CHECKSUM << 32 | zlib.crc32(grams)]).tobytes()


def _verified(data: object) -> memoryview | None:
    """Return a segment's n-grams, or None if it is damaged."""
    if not isinstance(data, bytes) or not data or len(data) % 8:
        return None
    if 0 < memoryview(data).cast("q")[-1] >> 32 < _CHECKSUM:
        return memoryview(data)  # from a release that kept no checksums
    grams = memoryview(data)[:-8]
    return grams if data[-8:] == _checksum(grams) else None


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        # Read as doubles the numbers keep their order, and Python sorts floats much faster.
        self._pending: list[float] = []
        self._segments: list[memoryview] | None = None

    def add(self, packed: bytes, base: int) -> None:
        self._pending += sorted(words.grams(packed, base, "d"))
        if 8 * len(self._pending) > _LARGEST // 2:
            self.flush(more_to_come=True)

    def flush(self, *, more_to_come: bool = False) -> None:
        """Write what was added, merged with any small segments before it.

        A long sync merges only to fill a segment, or it would write each n-gram many times.
        """
        values, self._pending = self._pending, []
        execute = self._db.execute
        small, total = [], 8 * len(values)
        for id, size in execute("SELECT id, length(data) FROM grams ORDER BY id DESC").fetchall():
            if total and (size > _RATIO * total or size + total > _LARGEST):
                break
            small.append(id)
            total += size
        if more_to_come and total + 8 * len(values) <= _LARGEST:
            small = []
        if not values and len(small) < 2:
            return
        for id in small:
            grams = _verified(execute("SELECT data FROM grams WHERE id = ?", (id,)).fetchone()[0])
            if grams is None:
                self.rebuild()
                return
            values += grams.cast("d")
            execute("DELETE FROM grams WHERE id = ?", (id,))
        values.sort()
        data = array("d", values).tobytes()
        execute("INSERT INTO grams VALUES (NULL, ?)", (data + _checksum(data),))
        self._segments = None

    def discard_pending(self) -> None:
        self._pending = []

    def rebuild(self) -> None:
        """Index the words of every text afresh."""
        self._db.execute("DELETE FROM grams")
        self._pending, self._segments = [], None
        for packed, base in self._db.execute("SELECT words, base FROM texts JOIN words USING (id)"):
            self.add(packed, base)
        self.flush()

    def load(self) -> bool:
        """Read the segments. Return False if any is damaged."""
        if self._segments is None:
            rows = self._db.execute("SELECT data FROM grams ORDER BY id")
            segments = [_verified(data) for (data,) in rows]
            if any(segment is None for segment in segments):
                return False
            self._segments = [segment.cast("q") for segment in segments if segment]
        return True

    def find(
        self, hashes: Iterable[int], is_wanted: Callable[[int], bool] = lambda position: True
    ) -> Iterator[tuple[int, int]]:
        """(hash, position among all words) for each occurrence at a wanted position."""
        if not self.load():
            raise sqlite3.DatabaseError("the index is damaged")
        ordered = sorted(hashes)
        for segment in self._segments or ():
            at, size = 0, len(segment)
            for hash in ordered:
                at = bisect_left(segment, hash << 32, at)
                if at < size and segment[at] >> 32 == hash:
                    end = bisect_left(segment, hash + 1 << 32, at)
                    positions = (
                        gram & 0xFFFFFFFF for gram in segment[at : min(end, at + _MOST_SEEN)]
                    )
                    for position in islice(filter(is_wanted, positions), _MOST_POSTINGS):
                        yield hash, position
