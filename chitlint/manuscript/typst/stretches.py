"""Reads one part of a Typst file again, given the labels of the whole document."""

from __future__ import annotations

from typing import Any

from chitlint.manuscript.document import Span, Stretch
from chitlint.manuscript.typst.code import Code
from chitlint.manuscript.typst.reader import WORD, Reader


class StretchReader(Reader):
    def read_stretch(self, state: dict[str, Any], stretch: Span) -> Stretch:
        document = self.document
        self._included: list[tuple[str, bool]] = []
        code = Code(self, stretch.file, self.prose)
        code.text, code.at = stretch.file.text[: stretch.end], stretch.start
        code.run()
        effects: list[object] = [
            (self._included, self.labels, self.prefixes, self.builds_labels, document.genre),
            [declared.path for declared in document.declarations],
            [declared.content for declared in document.declarations],
            [gap.cause for gap in document.gaps],
            self.strings if state["builds_labels"] else None,
            [name for name, _ in self.defined],
            sorted(word for word in WORD.findall(stretch.text) if word in state["unused"]),
        ]
        self.labels, self.unused = set(state["labels"]), set(state["unused"])
        self.packages, self.prefixes = state["packages"], state["prefixes"]
        self.builds_labels, self.has_gaps = state["builds_labels"], state["has_gaps"]
        self._settle_references()
        return Stretch(document.citations, document.blocks, document.directives, effects)

    def include(self, name: Span, *, is_prose: bool) -> None:
        self._included.append((name.text, is_prose))
