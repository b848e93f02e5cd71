"""YAML metadata: blocks inside a draft, and the project files beside it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Set

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above, join, suffix
from chitlint.manuscript.document import Declaration, Document, Span, TextFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BESIDE = ("metadata.yaml", "metadata.yml", "_bookdown.yml")
_ABOVE = ("_metadata.yml", "_metadata.yaml", "_quarto.yml", "_quarto.yaml", "myst.yml")
#: The fields under which a bibliography may be named too.
_NESTING = ("format", "book", "project", "metadata")


class Metadata:
    """One block. Offsets are the file's."""

    def __init__(self, file: TextFile, start: int, end: int, values: dict[str, Any]) -> None:
        self.start = start
        self.end = end
        self.folder = posixpath.dirname(file.path)
        self.label_kinds: list[str] = values["label_kinds"]
        #: Other YAML files whose values count as this block's.
        self.merged: list[str] = values["merged"]
        #: In a pandoc defaults file, the drafts that it builds.
        self.inputs: list[str] = values["inputs"]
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
                _merge(files, found[-1], document, {file.path})
        except Problem as problem:
            if is_first:
                document.problems.append(problem)
                found.append(Metadata(file, start, at, _summary(None, "", 0)))
    return found


def inherited(files: Files, document: Document) -> list[Metadata]:
    """The blocks of Quarto's, MyST's and bookdown's project files above a draft."""
    folder = posixpath.dirname(document.path)
    paths = [join(above, name) for above in folders_above(document.path) for name in _ABOVE]
    books = (f for f in folders_above(document.path) if files.is_file(join(f, "_toc.yml")))
    paths += [join(book, "_config.yml") for book in books]  # Jupyter Book's
    if suffix(document.path) == ".rmd" or files.is_file(join(folder, "_bookdown.yml")):
        paths += [join(above, "index.Rmd") for above in folders_above(document.path)]
    return [block for path in paths for block in read_file(files, path, document)]


def beside(files: Files, document: Document) -> list[Metadata]:
    """The blocks of the files that a build usually passes to pandoc with a draft."""
    paths = (join(posixpath.dirname(document.path), name) for name in _BESIDE)
    return [block for path in paths for block in read_file(files, path, document)]


def read_file(
    files: Files, path: str, document: Document, seen: Set[str] = frozenset()
) -> list[Metadata]:
    """The blocks of a project file, if it is there. A broken one is recorded as a problem."""
    if path == document.path or path in seen or not files.is_file(path):
        return []
    document.project_files.append(path)
    try:
        file = TextFile(path, files.text(path))
        if suffix(path) == ".rmd":
            return blocks(files, file, document)
        values = _read(files, file, 0, len(file.text))
    except Problem as problem:
        document.problems.append(problem)
        return []
    if not values:
        return []
    block = Metadata(file, 0, 0, values)
    _merge(files, block, document, {*seen, path})
    return [block]


def _merge(files: Files, block: Metadata, document: Document, seen: Set[str]) -> None:
    for name in block.merged:
        for other in read_file(files, join(block.folder, name), document, seen):
            block.bibliographies += other.bibliographies
            block.references = block.references + other.references
            block.label_kinds = block.label_kinds + other.label_kinds


def declare(files: Files, metadata: Metadata, folder: str) -> list[Declaration]:
    """Pandoc looks in its working folder, which may be *folder* or any above it."""
    declarations = []
    for name in metadata.bibliographies:
        folders = [folder, *folders_above(join(folder, "x")), posixpath.dirname(name.file.path)]
        name.text = name.text.removeprefix("${.}/")  # a defaults file's own folder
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

    lists = ("references", "bibliography", "texts", "label_kinds", "merged", "inputs")
    values: dict[str, Any] = {"genre": "", **{name: [] for name in lists}}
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
            if names == ("crossref", "custom", "key"):
                values["label_kinds"].append(scalar.value)
            elif field in ("metadata-files", "metadata-file"):
                values["merged"].append(scalar.value)
            elif field in ("input-files", "input-file"):
                values["inputs"].append(scalar.value)
            elif is_named and (len(names) == 1 or field in _NESTING):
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
