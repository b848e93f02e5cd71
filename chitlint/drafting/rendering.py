"""A draft's reference list, and the draft as a finished document."""

from __future__ import annotations

import posixpath
import re
import tempfile
from pathlib import Path
from typing import Any

from chitlint import manuscript
from chitlint.base.errors import Problem
from chitlint.base.files import stem, suffix
from chitlint.drafting import resources
from chitlint.drafting.pandoc import Pandoc, nodes
from chitlint.manuscript.document import FOOTNOTE, Document
from chitlint.project.project import Project

_IEEE = str(Path(__file__).with_name("ieee.csl"))
_READERS = ("latex", "markdown")
_RAW_CITATION = re.compile(r"\\\w*[Cc]ite\w*\*?(?:\[[^\]]*\])*\{[^{}#]*\}")
_INCLUDE = re.compile(r"\{\{<\s*include\s+[\"']?([^>\"']+?)[\"']?\s*>\}\}")


class Draft:
    def __init__(self, project: Project, document: Document, csl: str | None) -> None:
        self._project = project
        self._document = document
        self._library = project.library(document)
        self._csl = csl
        self._folder = posixpath.dirname(document.whole.path)
        #: The files that it is made from.
        self.inputs = {*document.whole.files, *(b.path for b in self._library.bibliographies)}
        self.pandoc = Pandoc(document.path, project.files.absolute(self._folder))

    def keys(self) -> list[str]:
        """By first appearance, with a footnote's at its anchor; then any that are never printed."""
        blocks = (block for block in self._document.blocks if block.kind != FOOTNOTE)
        cites = (cite for block in blocks for _, cite in block.cites_between(0, len(block.text)))
        cited = [*(item for cite in cites for item in cite.citations), *self._document.citations]
        return list(dict.fromkeys(self._library.resolve(item.key) or item.key for item in cited))

    def references(self, format: str) -> str:
        tree = self.pandoc.read("", "markdown")
        tree["meta"] = self._read()["meta"] if self._document.references else {}
        tree["meta"].pop("nocite", None)
        tree["blocks"] = [{"t": "Para", "c": [_citation(key)]} for key in self.keys()]
        cited = self._cited(tree)
        lists = [div for div in nodes(cited["blocks"], "Div") if div["c"][0][0] == "refs"]
        entries = [block for div in lists for entry in div["c"][1] for block in entry["c"][1]]
        return self.pandoc.text(cited | {"meta": {}, "blocks": entries}, format)

    def document(self, target: str) -> bytes:
        tree, wanted = self._read(), set(self.keys())
        for node in list(nodes(tree, "Cite")):
            for item in node["c"][0]:
                item["citationId"] = self._library.resolve(item["citationId"]) or item["citationId"]
            if not any(item["citationId"] in {*wanted, "*"} for item in node["c"][0]):
                node.update(t="Span", c=[["", [], []], node["c"][1]])  # a cross-reference
        seen = {item["citationId"] for node in nodes(tree, "Cite") for item in node["c"][0]}
        if lost := sorted(wanted - seen):
            cause = f"pandoc does not see the citation of `{lost[0]}`"
            raise Problem(
                self._document.path, cause, "Use a plainer command, or build it with TeX."
            )
        self._refuse_raw_citations(tree)
        self._warn_of_outside_files(tree)
        if wanted and "Header" not in [block["t"] for block in tree["blocks"][-1:]]:
            tree["meta"].setdefault(
                "reference-section-title", {"t": "MetaString", "c": "References"}
            )
        return self.pandoc.write(self._cited(tree), target)

    def _refuse_raw_citations(self, tree: dict[str, Any]) -> None:
        """pandoc leaves a LaTeX citation in Markdown as it is, or drops it."""
        cited = {id(raw) for node in nodes(tree, "Cite") for raw in nodes(node, "RawInline")}
        for node in (*nodes(tree["blocks"], "RawInline"), *nodes(tree["blocks"], "RawBlock")):
            kind, text = node["c"]
            command = _RAW_CITATION.search(text) if kind in ("tex", "latex") else None
            if command and id(node) not in cited:
                cause = f"pandoc does not see the citation `{command[0]}`"
                raise Problem(self._document.path, cause, "Write it as `[@key]`.")

    def _warn_of_outside_files(self, tree: dict[str, Any]) -> None:
        files, document = self._project.files, self._document
        texts = [file.text for file in document.files.values()]
        folder = Path(files.absolute(self._folder))
        names = resources.outside(tree, texts, folder, Path(files.root))
        names += [p for p in document.files if p.startswith("../") and suffix(p) != ".tex"]
        self.pandoc.warnings += [
            f"{name} lies outside the project, and its content is in the document" for name in names
        ]

    def _read(self) -> dict[str, Any]:
        document = self._document
        if (kind := manuscript.format_of(document.path)) not in _READERS or suffix(
            document.path
        ) == ".ipynb":
            raise Problem(document.path, "chitlint cannot render this format", "Use its own tool.")
        text = document.files[document.path].text
        return self.pandoc.read(
            self._expanded(text, document.path, ()) if kind == "markdown" else text, kind or ""
        )

    def _expanded(self, text: str, path: str, within: tuple[str, ...]) -> str:
        """With Quarto's includes put in, which pandoc does not know."""

        def included(shortcode: re.Match[str]) -> str:
            name = posixpath.basename(shortcode[1])
            parts = (p for p in self._document.includes.get(path, []) if p not in (*within, path))
            part = next((p for p in parts if posixpath.basename(p) == name), None)
            files = self._document.files
            return self._expanded(files[part].text, part, (*within, path)) if part else shortcode[0]

        return _INCLUDE.sub(included, text)

    def _cited(self, tree: dict[str, Any]) -> dict[str, Any]:
        """Resolved against the bibliographies that the gate used, and no others."""
        tree["meta"].pop("bibliography", None)
        folder = Path(self._project.files.absolute(self._folder))
        resources.refuse_to_fetch(tree["meta"], self._csl, folder)
        options = [f"--csl={self._csl or _IEEE}"] if self._csl or "csl" not in tree["meta"] else []
        with tempfile.TemporaryDirectory(prefix="chitlint-") as scratch:
            # pandoc lets a later file win, and reads only UTF-8.
            for number, bibliography in enumerate(self._library.bibliographies[::-1]):
                if bibliography.exists:
                    copy = Path(
                        scratch, f"{number}-{stem(bibliography.path)}{suffix(bibliography.path)}"
                    )
                    copy.write_text(bibliography.text, encoding="utf-8")
                    options.append(f"--bibliography={copy}")
            cited = self.pandoc.cite(tree, options)
        cited["meta"].pop("bibliography", None)
        return cited


def _citation(key: str) -> dict[str, Any]:
    parts = {"citationPrefix": [], "citationSuffix": [], "citationNoteNum": 0, "citationHash": 0}
    return {
        "t": "Cite",
        "c": [[{"citationId": key, "citationMode": {"t": "NormalCitation"}, **parts}], []],
    }


def report(project: Project, path: str, text: str, target: str) -> bytes:
    """One of chitlint's own Markdown reports, in which nothing is a citation or TeX."""
    pandoc = Pandoc(path, project.files.root)
    marked = text.replace("<del>", "\\[-").replace("</del>", "-\\]")
    tree = pandoc.read(marked.replace("<ins>", "{+").replace("</ins>", "+}"), "commonmark")
    return pandoc.write(tree, target)
