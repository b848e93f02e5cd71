"""One bibliography file, read once for each version of its bytes."""

from __future__ import annotations

from functools import cached_property

from chitlint.base import state
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem
from chitlint.base.files import Files, suffix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chitlint.library.entries import Entry, Parsed


class Bibliography:
    """Keys and entries are cached apart, so that the gate loads only the keys."""

    def __init__(self, files: Files, path: str, content: str | None = None) -> None:
        self.path = path
        self._files = files
        self._bytes = None if content is None else content.encode()
        self.is_in_draft = content is not None
        self._parsed: Parsed | None = None
        self._entries: list[Entry] | None = None
        #: Why the file as a whole cannot be read.
        self.problem: Problem | None = None
        self.exists = content is not None or files.is_file(path)
        self.digest = ""
        index: dict[str, Any] = {}
        try:
            if self._bytes is None:
                self.digest = state.digest(files, path, self._data)
            else:
                self.digest = state.fingerprint(self._bytes)
            index = state.remember(files, f"keys {path}", self.digest, self._index)
        except Problem as problem:
            self.problem = problem
        self.keys = dict.fromkeys(index["keys"].split("\n") if index.get("keys") else ())
        self.commented: list[str] = index.get("commented", [])
        self.aliases: dict[str, str] = index.get("aliases", {})
        self.broken: list[tuple[str, int, str, list[str]]] = index.get("broken", [])
        #: (key, line, first line, whether they are one work)
        self.repeated: list[tuple[str, int, int, bool]] = index.get("repeated", [])
        self.folders: list[str] = index.get("folders", [])
        #: The file names of attachments that could be mistaken for drafts.
        self.markdown_attachments: list[str] = index.get("markdown", [])

    @property
    def entries(self) -> list[Entry]:
        if self._entries is None:
            from chitlint.library.entries import Entry

            rows = []
            if not self.problem:
                rows = state.remember(self._files, f"entries {self.path}", self.digest, self._rows)
            self._entries = [Entry(self.path, *row) for row in rows]
        return self._entries

    def line(self, number: int) -> str:
        """The text of a line, for display."""
        return "".join(self._lines[number - 1 : number])

    @cached_property
    def _lines(self) -> list[str]:
        try:
            return self.text.split("\n") if self.digest else []
        except Problem:
            return []

    @property
    def text(self) -> str:
        return decode(self._data(), self.path)

    def _data(self) -> bytes:
        if self._bytes is None:
            self._bytes = self._files.read(self.path)
        return self._bytes

    def _parse(self) -> Parsed:
        if self._parsed is None:
            text = self.text
            if text.startswith("version https://git-lfs"):
                raise Problem(self.path, "it is a Git LFS pointer", "Run `git lfs pull`.", 1)
            if suffix(self.path) in (".json", ".yaml", ".yml"):
                from chitlint.library import csl

                reader = csl.parse_json if suffix(self.path) == ".json" else csl.parse_yaml
                self._parsed = reader(text, self.path)
            elif suffix(self.path) == ".ris":
                from chitlint.library import ris

                self._parsed = ris.parse(text, self.path)
            elif suffix(self.path) in (".enl", ".xml", ".nbib", ".rdf"):
                cause = f"chitlint does not read {suffix(self.path)} bibliographies"
                raise Problem(self.path, cause, "Export it as BibTeX or CSL JSON.")
            else:
                from chitlint.library import bibtex

                self._parsed = bibtex.parse(text, self.path)
        return self._parsed

    def _rows(self) -> list[list[Any]]:
        return [entry.row() for entry in self._parse().entries]

    def _index(self) -> dict[str, Any]:
        from chitlint.library.entries import same_work

        parsed = self._parse()
        # Filed now, so that the next hook need not parse the file again.
        state.remember(self._files, f"entries {self.path}", self.digest, self._rows)
        first: dict[str, Entry] = {}
        repeated = []
        for entry in parsed.entries:
            earlier = first.setdefault(entry.key, entry)
            if earlier is not entry:
                same = same_work(entry.title, entry.doi, earlier.title, earlier.doi)
                repeated.append((entry.key, entry.line, earlier.line, same))
        attached = (path for entry in parsed.entries for path in entry.attachments)
        return {
            "keys": "\n".join(first),
            "commented": parsed.commented,
            "aliases": parsed.aliases,
            "broken": parsed.broken,
            "repeated": repeated,
            "folders": parsed.folders,
            "markdown": [path.rpartition("/")[2] for path in attached if suffix(path) == ".md"],
        }
