"""What a hook keeps of one draft between commits, in ``.chitlint/cache/``."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chitlint.base import state
from chitlint.incremental.inputs import Inputs
from chitlint.incremental.outlines import Outline
from chitlint.incremental.results import Stored


@dataclass(eq=False)
class Record:
    #: The reading holds for as long as the project's files give these answers.
    inputs: Inputs
    outline: Outline
    #: See ``edits.prose_hashes``.
    prose: set[str]
    #: The document's ``reader_state`` as JSON text, which only an edit needs parsed.
    reader_state: str
    #: Each result, under a hash of the check's name and all else that it depends on.
    results: dict[str, Stored] = field(default_factory=dict)
    #: The results that this run has used, which are the ones worth keeping.
    used: set[str] = field(default_factory=set)


class Slots:
    """A draft's two records: one for the last commit, and one for the commit being tried."""

    def __init__(self, root: str, name: str) -> None:
        self._root = root
        stem = state.fingerprint(f"{__file__} {name}".encode(errors="replace"))[:24]
        self._names = [f"cache/{stem}-{slot}" for slot in "ab"]
        self._lines = [self._read(name) for name in self._names]
        #: The inputs of the record in each slot, or None.
        self.inputs: list[Inputs | None] = [
            json.loads(lines[0]) if lines else None for lines in self._lines
        ]

    def _read(self, name: str) -> list[bytes]:
        """A record's three lines, unless the file is absent, damaged or another release's."""
        try:
            data = Path(self._root, state.FOLDER, name).read_bytes()
        except OSError:
            return []
        stamp, _, body = data.partition(b"\n")
        return body.split(b"\n") if stamp == state.checksum(body) else []

    def load(self, slot: int) -> Record:
        outline, prose, results = json.loads(self._lines[slot][1])
        reader_state = self._lines[slot][2].decode()
        return Record(self.inputs[slot] or {}, outline, set(prose), reader_state, results)

    def save(self, slot: int, record: Record) -> None:
        results = {key: record.results[key] for key in sorted(record.used)}
        parts: list[Any] = [record.inputs, [record.outline, sorted(record.prose), results]]
        lines = [*(json.dumps(part, separators=(",", ":")) for part in parts), record.reader_state]
        body = "\n".join(lines).encode()
        with suppress(OSError):  # a read-only checkout is only slower
            state.write(self._root, self._names[slot], state.checksum(body) + b"\n" + body)
