"""Reads one part of a LaTeX file again, given the macros of the whole document."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from chitlint.manuscript.document import Span, Stretch
from chitlint.manuscript.latex import vocabulary
from chitlint.manuscript.latex.arguments import Cursor
from chitlint.manuscript.latex.expander import EndOfFile
from chitlint.manuscript.latex.macros import Expansion
from chitlint.manuscript.latex.scanner import Scanner
from chitlint.manuscript.latex.typesetter import Typesetter

#: The environments that change how the text inside them reads.
_TELLING = vocabulary.KNOWN_ENVIRONMENTS


class StretchScanner(Scanner):
    """It reads no other file, and notes each command that may reach beyond the stretch."""

    def read_stretch(self, state: dict[str, Any], stretch: Span) -> Stretch:
        document = self.document
        self._effects: list[object] = []
        self.restore(state, stretch.text)
        cursor = Cursor.inside(stretch)
        with suppress(EndOfFile):
            self.scan(cursor)
        self._finish()
        own = [item for item in document.citations if item.file is stretch.file]
        self._effects += [
            [item.key for item in document.citations if item.file is not stretch.file],
            [(declared.path, declared.doubt) for declared in document.declarations],
            [gap.cause for gap in document.gaps],
            (document.references, document.genre, self._written, cursor.at < stretch.end),
            stretch.text.count("{") - stretch.text.count("}"),
        ]
        return Stretch(own, document.blocks, document.directives, self._effects)

    def _finish(self) -> None:
        """The stretch has been read."""

    def _command(self, name: str, cursor: Cursor, start: int) -> None:
        meaning = self._aliases.get(name, name)
        handler = self._handlers.get(meaning)
        is_local = handler in (None, self._verb, self._url, self._string, self._begin, self._end)
        is_conditional = meaning in ("else", "fi") or meaning.startswith("if")
        is_conditional |= meaning.endswith(("true", "false"))
        if is_conditional and meaning != "iff" and not isinstance(cursor.file, Expansion):
            self._effects.append(meaning)
        super()._command(name, cursor, start)
        if not is_local or name in self._redefined:
            self._effects.append(cursor.text[start : cursor.at])

    def _run_environment_code(self, name: str, cursor: Cursor, start: int) -> None:
        super()._run_environment_code(name, cursor, start)
        if name in self._redefined or name == "end document":
            self._effects.append(cursor.text[start : cursor.at])

    def _include(self, target: Span, folder: str, *, imports: bool) -> None:
        self._effects.append((folder, target.text))

    def _read_style(self, path: str) -> None:
        """Its macros are known already."""


class StretchTypesetter(StretchScanner, Typesetter):
    def _finish(self) -> None:
        self._finish_prose()
        self._effects += [self._in_preamble, [n for n, _, _ in self._environments if n in _TELLING]]

    def _leave(self, environment: str, whole: Span) -> None:
        if environment in _TELLING and all(
            name != environment for name, _, _ in self._environments
        ):
            self._effects.append(f"end {environment}")  # of one that began before the stretch
        super()._leave(environment, whole)

    def _end_picture(self, end: Span) -> None:
        """No check that goes by sections looks at pictures."""
