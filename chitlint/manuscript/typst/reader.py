"""A Typst document's files, and what can be told only once all of them are read."""

from __future__ import annotations

import posixpath
import re
from collections import Counter

from chitlint.base.files import Files, folders_above, join
from chitlint.manuscript.builder import open_file, open_include
from chitlint.manuscript.document import OPAQUE, TYPST, Citation, Declaration, Document, Span
from chitlint.manuscript.typst.code import Code

WORD = re.compile(r"\w+(?:-\w+)*")


class Reader:
    def __init__(self, files: Files, path: str, prose: bool) -> None:
        self.files = files
        self.prose = prose
        self.document = Document(path)
        self.document.processor = TYPST
        self.labels: set[str] = set()
        #: Each ``@name``, which may be a label's; and each citation in a ``let``, with its name.
        self.references: set[Citation] = set()
        self.defined: list[tuple[str, Citation]] = []
        self.packages: list[str] = []
        #: Whether code makes labels. If so, any of the *strings* in the code may name one.
        self.builds_labels = False
        self.strings: set[str] = set()
        #: What the alexandria package puts before the keys of each bibliography.
        self.prefixes: list[str] = []
        #: The definitions that hold a citation and are never used.
        self.unused: set[str] = set()
        self.has_gaps = False
        self.quotes = 0

    def read(self) -> Document:
        document = self.document
        if file := open_file(document, self.files, document.path):
            Code(self, file, self.prose).run()
        document.is_root = bool(document.declarations)
        self.has_gaps = bool(document.gaps)
        if self.builds_labels:
            self.labels |= self.strings
        words = Counter(WORD.findall(" ".join(f.text for f in document.files.values())))
        self.unused = {name for name, _ in self.defined if words[name] < 2}
        self._settle_references()
        document.reader_state = {
            "labels": sorted(self.labels),
            "unused": sorted(self.unused),
            "packages": self.packages,
            "prefixes": self.prefixes,
            "builds_labels": self.builds_labels,
            "has_gaps": self.has_gaps,
        }
        return document

    def _candidates(self, name: Span) -> list[str]:
        """A path that starts with a slash starts at the project's root, wherever that is."""
        if name.text.startswith("/"):
            return [join(folder, name.text[1:]) for folder in folders_above(self.document.path)]
        return [join(posixpath.dirname(name.file.path), name.text)]

    def include(self, name: Span, *, is_prose: bool) -> None:
        if name.text.startswith("@"):
            self.packages.append(name.text)
        elif file := open_include(self.document, self.files, name, self._candidates(name)):
            Code(self, file, self.prose and is_prose).run()

    def declare(self, name: Span, *, is_sure: bool) -> None:
        """A name that is only passed to a template counts if there is such a file."""
        candidates = self._candidates(name)
        path = next(filter(self.files.is_file, candidates), None)
        if path or is_sure:
            self.document.declarations.append(Declaration(path or candidates[0], name))

    def declare_written(self, place: Span, text: str) -> None:
        """A bibliography whose text stands in the draft."""
        ending = "bib" if re.search(r"@\w+\s*\{", text) else "yml"
        name = f"{place.file.path} (line {place.place.line}).{ending}"
        self.document.declarations.append(Declaration(name, place, content=text))

    def _is_label(self, name: str) -> bool:
        if name in self.labels:
            return True
        # Packages such as codly label each line of a labelled listing.
        listing, _, line = name.rpartition(":")
        return bool(self.packages) and line.isdecimal() and self._is_label(listing)

    def _settle_references(self) -> None:
        document = self.document
        inward = {item for item in self.references if self._is_label(item.key)}
        for item in set(document.citations) - inward:
            item.text = item.key.removeprefix(next(filter(item.key.startswith, self.prefixes), ""))
        document.citations = [item for item in document.citations if item not in inward]
        for block in document.blocks:
            for at in [at for at, cite in block.cites.items() if cite.citations[0] in inward]:
                del block.cites[at]
                block.text = block.text[:at] + OPAQUE + block.text[at + 1 :]
        has_glossary = any(re.search("gloss|acro|abbr", name) for name in self.packages)
        for item in self.references - inward:
            is_prefixed = self.packages and not self.labels.isdisjoint(item.key.split(":", 1))
            is_term = not any(char.isdigit() for char in item.key)
            if self.has_gaps and is_term:
                item.doubt = "it may be a label in a file that could not be read"
            elif is_prefixed or (is_term and (has_glossary or self.builds_labels)):
                item.doubt = "it may be a label that code or a package makes"
        for name, citation in self.defined:
            if name in self.unused:
                citation.doubt = "it stands in a definition that is never used"
