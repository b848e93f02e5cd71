"""The bibliographies of one draft, with keys looked up as its own toolchain would."""

from __future__ import annotations

from chitlint.manuscript.document import BIBER, BIBTEX, UNKNOWN, Declaration, Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.library.bibliography import Bibliography
    from chitlint.library.entries import Entry


class Library:
    def __init__(
        self, document: Document, bibliographies: list[tuple[Bibliography, Declaration | None]]
    ) -> None:
        self.bibliographies = [bibliography for bibliography, _ in bibliographies]
        #: Where the draft names each, by path; absent for one that was given or found.
        self.declarations = {b.path: declared for b, declared in bibliographies if declared}
        self._document = document
        self._processor = document.processor
        self._entries: dict[str, Entry] | None = None
        self._loose: dict[str, str] | None = None
        self.keys: set[str] = {str(item.get("id")) for item in document.references}
        for bibliography in self.bibliographies:
            self.keys.update(bibliography.keys)
            if self._processor in (BIBTEX, UNKNOWN):
                self.keys.update(bibliography.commented)

    def resolve(self, key: str) -> str | None:
        """The key of the entry that *key* cites."""
        if key in self.keys:
            return key
        if self._loose is None:
            self._loose = {}
            for bibliography in self.bibliographies:
                self._loose.update((self._fold(name), name) for name in bibliography.keys)
                if self._processor in (BIBER, UNKNOWN):
                    aliases = bibliography.aliases.items()
                    self._loose.update((self._fold(alias), name) for alias, name in aliases)
        return self._loose.get(self._fold(key))

    def _fold(self, key: str) -> str:
        if not key.isascii():
            import unicodedata

            key = unicodedata.normalize("NFC", key)
        return key.lower() if self._processor in (BIBTEX, UNKNOWN) else key

    @property
    def entries(self) -> dict[str, Entry]:
        """By key; of two with one key, the first."""
        if self._entries is None:
            from chitlint.library import csl

            inline = [csl.entry(item, self._document.path, 1) for item in self._document.references]
            self._entries = {}
            for entries in (*(b.entries for b in self.bibliographies), inline):
                for entry in entries:
                    self._entries.setdefault(entry.key, entry)
        return self._entries

    def entry(self, key: str) -> Entry | None:
        return self.entries.get(self.resolve(key) or "")
