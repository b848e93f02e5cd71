"""The n-gram index's segments."""

import random
import sqlite3
from array import array

import pytest

from chitlint.corpus import index
from chitlint.matching import words

LENGTH = 400


@pytest.fixture
def db(monkeypatch):
    monkeypatch.setattr(index, "_LARGEST", 32_000)
    db = sqlite3.connect(":memory:")
    db.executescript("""
        CREATE TABLE grams (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
        CREATE TABLE written (size);
        CREATE TRIGGER noted AFTER INSERT ON grams
        BEGIN INSERT INTO written VALUES (length(new.data)); END;""")
    return db


def long_sync(db, sources):
    """Saves after each source, and is killed before it ends. Gives what must be found."""
    chance, made, expected = random.Random(1), index.Index(db), set()
    for number in range(sources):
        packed = array("I", (chance.getrandbits(32) for _ in range(LENGTH))).tobytes()
        made.add(packed, number * LENGTH)
        made.flush(more_to_come=True)
        expected |= {(g >> 32, g & 0xFFFFFFFF) for g in words.grams(packed, number * LENGTH)}
    return expected


def found(db, expected):
    return set(index.Index(db).find({hash for hash, _ in expected}))


def sizes(db):
    return [size for (size,) in db.execute("SELECT length(data) FROM grams")]


def test_a_long_sync_writes_each_gram_at_most_twice(db):
    expected = long_sync(db, 100)
    assert len(expected) > 10_000 and found(db, expected) == expected
    assert max(sizes(db)) <= index._LARGEST
    assert db.execute("SELECT sum(size) FROM written").fetchone()[0] <= 2 * sum(sizes(db))


def test_the_next_writer_merges_what_a_killed_sync_left(db):
    expected = long_sync(db, 6)
    assert len(sizes(db)) == 6
    index.Index(db).flush()
    assert len(sizes(db)) == 1 and found(db, expected) == expected
    changes = db.total_changes
    index.Index(db).flush()
    assert db.total_changes == changes
