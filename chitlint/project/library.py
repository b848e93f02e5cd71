"""The bibliographies of one draft, with keys looked up as its own toolchain would."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cached_property

from chitlint.library.bibliography import Bibliography
from chitlint.library.entries import Entry
from chitlint.manuscript.document import BIBER, BIBTEX, UNKNOWN, Declaration


class Lookup:
    """The keys and entries of some bibliographies. Drafts that have the same ones share it."""

    def __init__(
        self, bibliographies: Sequence[Bibliography], processor: str, inline: Sequence[Entry] = ()
    ) -> None:
        self._bibliographies = bibliographies
        self._processor = processor
        self._inline = inline

    @cached_property
    def keys(self) -> set[str]:
        keys = {entry.key for entry in self._inline}
        for bibliography in self._bibliographies:
            keys.update(bibliography.keys)
            if self._processor in (BIBTEX, UNKNOWN):
                keys.update(bibliography.commented)
        return keys

    def resolve(self, key: str) -> str | None:
        """The key of the entry that *key* cites."""
        return key if key in self.keys else self._other_spellings.get(self._fold(key))

    @cached_property
    def _other_spellings(self) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for bibliography in self._bibliographies:
            spellings.update((self._fold(name), name) for name in bibliography.keys)
            if self._processor in (BIBER, UNKNOWN):
                spellings.update((self._fold(a), name) for a, name in bibliography.aliases.items())
        return spellings

    def _fold(self, key: str) -> str:
        key = unicodedata.normalize("NFC", key)
        return key.lower() if self._processor in (BIBTEX, UNKNOWN) else key

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By key; of two with one key, the first."""
        found: dict[str, Entry] = {}
        for entries in (*(b.entries for b in self._bibliographies), self._inline):
            for entry in entries:
                found.setdefault(entry.key, entry)
        return found


class Library:
    def __init__(
        self, bibliographies: list[tuple[Bibliography, Declaration | None]], lookup: Lookup
    ) -> None:
        self.bibliographies = [bibliography for bibliography, _ in bibliographies]
        #: Where the draft names each, by path; absent for one that was given or found.
        self.declarations = {b.path: declared for b, declared in bibliographies if declared}
        self.lookup = lookup
        self.resolve = lookup.resolve

    @property
    def keys(self) -> set[str]:
        return self.lookup.keys

    @property
    def entries(self) -> dict[str, Entry]:
        return self.lookup.entries

    def entry(self, key: str) -> Entry | None:
        return self.entries.get(self.resolve(key) or "")
