"""YAML metadata: blocks inside a draft, and the project files beside it."""

from __future__ import annotations

import posixpath
import re

from chitlint.base import state
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above, join, suffix
from chitlint.manuscript.document import Declaration, Document, Span, TextFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BESIDE = ("metadata.yaml", "metadata.yml", "_bookdown.yml")
_ABOVE = ("_metadata.yml", "_metadata.yaml", "_quarto.yml", "_quarto.yaml", "myst.yml")


class Metadata:
    """One block. Offsets are the file's."""

    def __init__(self, file: TextFile, start: int, end: int, values: dict[str, Any]) -> None:
        self.start = start
        self.end = end
        self.genre: str = values["genre"]
        self.references: list[dict[str, Any]] = values["references"]
        self.bibliographies = [Span(name, file, a, b) for name, a, b in values["bibliography"]]
        #: The values that hold an ``@``, each named by its top-level field.
        self.texts = [Span(field, file, a, b) for field, a, b in values["texts"]]


def blocks(files: Files, file: TextFile, document: Document) -> list[Metadata]:
    """The metadata blocks of a Markdown file. A broken first one is recorded as a problem."""
    found, text = [], file.text
    if "---" not in text:
        return []
    pattern = r"(?ms)^---[ \t]*\n(?![ \t]*\n)(.*?)^(?:---|\.\.\.)[ \t]*$|^(```+|~~~+).*?^\2"
    at = 0
    while text.find("---", at) >= 0 and (block := re.compile(pattern).search(text, at)):
        start, at = block.start(), block.end()
        is_first = not text[:start].strip()
        if block[2]:
            continue
        if not is_first and not text[max(0, start - 80) : start].rstrip(" \t").endswith("\n\n"):
            at = start + 3  # a heading's underline
            continue
        try:
            if values := _read(files, file, *block.span(1)):
                found.append(Metadata(file, start, at, values))
        except Problem as problem:
            if is_first:
                document.problems.append(problem)
                found.append(Metadata(file, start, at, _summary(None, "", 0)))
    return found


def inherited(files: Files, document: Document) -> list[Declaration]:
    """What Quarto's, bookdown's and Pandoc's project files declare for a draft."""
    folder = posixpath.dirname(document.path)
    paths = [join(above, name) for above in folders_above(document.path) for name in _ABOVE]
    if not document.declarations:
        paths += [join(folder, name) for name in _BESIDE]
    books = (f for f in folders_above(document.path) if files.is_file(join(f, "_toc.yml")))
    paths += [join(book, "_config.yml") for book in books]  # Jupyter Book's
    if suffix(document.path) == ".rmd" or files.is_file(join(folder, "_bookdown.yml")):
        paths += [join(above, "index.Rmd") for above in folders_above(document.path)]
    declarations = []
    for path in paths:
        if path == document.path or not files.is_file(path):
            continue
        try:
            file = TextFile(path, decode(files.read(path), path))
            if suffix(path) == ".rmd":
                found = blocks(files, file, document)
            else:
                values = _read(files, file, 0, len(file.text))
                found = [Metadata(file, 0, 0, values)] if values else []
        except Problem as problem:
            document.problems.append(problem)
            continue
        for metadata in found:
            declarations += declare(files, metadata, posixpath.dirname(path))
            document.references += metadata.references
    return declarations


def declare(files: Files, metadata: Metadata, folder: str) -> list[Declaration]:
    """Pandoc looks in its working folder, which may be *folder* or any above it."""
    declarations = []
    for name in metadata.bibliographies:
        folders = [folder, *folders_above(join(folder, "x"))]
        candidates = [files.locate(place, name.text) for place in folders]
        candidates.append(join(name.text.lstrip("/")))  # Quarto: from the project's root
        doubt = ""
        if "`" in name.text or "://" in name.text or "{{" in name.text:
            doubt = "code builds its name or the build fetches it"
        elif "write_bib" in name.file.text or posixpath.basename(name.text) == "packages.bib":
            is_written = f"{posixpath.basename(name.text)}" in name.file.text[metadata.end :]
            if is_written or name.text.endswith("packages.bib"):
                doubt = "the build generates it"
        path = next(filter(files.is_file, candidates), candidates[0])
        declarations.append(Declaration(path, name, doubt))
    return declarations


def _read(files: Files, file: TextFile, start: int, end: int) -> dict[str, Any] | None:
    text = file.text[start:end]

    def parse() -> dict[str, Any] | None:
        from ruamel.yaml.nodes import MappingNode

        from chitlint.base import yaml

        root = yaml.compose(text, file.path, file.position(start)[0])
        return _summary(root, file.path, start) if isinstance(root, MappingNode) else None

    slot = f"{file.path} {file.text.count('---', 0, start)}"
    content = state.fingerprint(f"{start} {text}".encode(errors="replace"))
    values: dict[str, Any] | None = state.remember(files, slot, content, parse)
    return values


def _summary(root: Any, path: str, offset: int) -> dict[str, Any]:
    from chitlint.base import yaml

    values: dict[str, Any] = {"genre": "", "references": [], "bibliography": [], "texts": []}
    for key, node in root.value if root else []:
        field, value = str(key.value), yaml.plain(node, path)
        if field == "references" and isinstance(value, list):
            values[field] = [item for item in value if isinstance(item, dict)]
            continue
        if field == "chitlint" and isinstance(value, dict):
            field, value = "genre", value.get("genre")
        if field == "genre" and isinstance(value, str):
            values["genre"] = value
        for names, scalar in _scalars(node, (field,)):
            where = [offset + scalar.start_mark.index, offset + scalar.end_mark.index]
            is_named = names[-1] in ("bibliography", "bibtex_bibfiles")
            if is_named and (len(names) == 1 or field in ("format", "book", "project")):
                if yaml.plain(scalar, path) and scalar.value not in ("true", "false"):
                    is_code = str(scalar.tag).startswith("!")
                    values["bibliography"].append(["`" * is_code + scalar.value, *where])
            elif "@" in scalar.value and not field.endswith("_"):
                values["texts"].append([field, *where])
    return values


def _scalars(node: Any, names: tuple[str, ...]) -> list[tuple[tuple[str, ...], Any]]:
    if isinstance(node.value, str):
        return [(names, node)]
    found = []
    for item in node.value:
        if isinstance(item, tuple):
            found += _scalars(item[1], (*names, str(item[0].value)))
        else:
            found += _scalars(item, names)
    return found
