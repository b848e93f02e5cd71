"""A book: a root file, the units that it should hold, and those that it does."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from chitlint import manuscript
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem
from chitlint.base.files import join, matches, stem
from chitlint.manuscript.document import HEADING, Document, Span, TextFile
from chitlint.project import drafts
from chitlint.project.project import Project

#: Files that list a book's chapters, and the key that they do it under.
_OUTLINES = {"_quarto.yml": "chapters", "_quarto.yaml": "chapters", "_bookdown.yml": "rmd_files"}


class Book(NamedTuple):
    #: The files that the finished book is made of, each with the keys that it cites.
    included: dict[str, set[str]]
    #: The same for the units that it leaves out.
    left_out: dict[str, set[str]]
    #: The included files that are units, as opposed to the root and its front matter.
    units: set[str]
    #: Where the book's contents are given.
    outline: list[TextFile]
    problems: list[Problem]


def of(project: Project, root: Document) -> Book | None:
    """None if *root* is not the root of several files."""
    outline, listed, problems = _listed(project, root)
    patterns = project.config.units.get(root.path, [])
    planned = _planned(project, root)
    if patterns or planned:
        here = posixpath.dirname(root.path)
        links = (target for block in root.blocks for _, _, target in block.links)
        listed += [join(here, target.partition("#")[0]) for target in links]
    parts = [path for path in (*root.files, *listed) if path != root.path]
    parts = [p for p in parts if manuscript.format_of(p) and project.files.is_file(p)]
    if root.whole is not root or not (parts or patterns or planned or outline or _hints(root)):
        return None
    included = _keys_by_file(root)
    for path in (path for path in parts if path not in included):
        chapter = drafts.read(project, path, prose=True)
        included |= _keys_by_file(chapter)
        problems += chapter.problems + chapter.gaps
    for path in _not_in_includeonly(root):
        included.pop(path, None)
    if patterns:
        units = [path for path in project.files.walk() if matches(path, patterns)]
        for pattern in (p for p in patterns if not any(matches(unit, [p]) for unit in units)):
            fix = "Add it, or correct `units` in .chitlint.yaml."
            problems.append(Problem(pattern, "there is no such unit", fix))
    else:
        units = planned or _beside(project, root, [*parts, *_hints(root)])
    stems = {stem(path) for path in included} if planned else set()
    left_out, inside = {}, set[str]()
    for path in (path for path in units if manuscript.format_of(path) and path != root.path):
        if path in included or stem(path) in stems:
            inside.update(p for p in included if p == path or (planned and stem(p) == stem(path)))
            continue
        unit = drafts.read(project, path, prose=True)
        problems += unit.problems
        if patterns or planned or _is_chapter(unit):
            left_out[path] = {citation.key for citation in unit.citations}
    held = {p for path in inside for p in root.below(path)} if patterns or planned else included
    files = outline or list(root.files.values())
    return Book(included, _outermost(project, left_out), set(held) - {root.path}, files, problems)


def _keys_by_file(document: Document) -> dict[str, set[str]]:
    keys: dict[str, set[str]] = {path: set() for path in document.files}
    for citation in document.citations:
        keys.setdefault(citation.file.path, set()).add(citation.key)
    return keys


def _listed(project: Project, root: Document) -> tuple[list[TextFile], list[str], list[Problem]]:
    """The chapters in a Quarto or bookdown outline, if *root* is its book's index."""
    folder = posixpath.dirname(root.path)
    for name, key in _OUTLINES.items() if stem(root.path) == "index" else ():
        if project.files.is_file(path := join(folder, name)):
            try:
                file = TextFile(path, decode(project.files.read(path), path))
            except Problem as problem:
                return [TextFile(path, "")], [], [problem]
            text = re.sub(r"(?m)(?:^|\s)#.*", lambda comment: " " * len(comment[0]), file.text)
            if re.search(rf"\b{key}:", text):
                names = re.finditer(
                    r"(?i)(?:[^\s\"',\[\]:][^\n\"',\[\]:]*?)\.(?:qmd|rmd|md)\b", text
                )
                spans = [
                    Span(join(folder, n[0].removeprefix("- ")), file, *n.span()) for n in names
                ]
                fix = "Add it, or correct its name."
                absent = [
                    Problem(path, f"the chapter `{span.text}` is not there", fix, span.place.line)
                    for span in spans
                    if not project.files.is_file(span.text)
                ]
                return [file], [span.text for span in spans], absent
    return [], [], []


def _planned(project: Project, root: Document) -> list[str]:
    """With ``rendered/BOOK/`` beside ``drafts/BOOK/``, the drafts there are the book's units."""
    folders = re.fullmatch(r"(.*/)?rendered/(.+)/[^/]+", root.path)
    return project.files.walk(f"{folders[1] or ''}drafts/{folders[2]}") if folders else []


def _hints(root: Document) -> list[str]:
    """The files that commented-out includes name, as far as their folders go."""
    commented = r"(?m)(?:%|<!--)[^\n]*?(?:\\(?:input|include|subfile)\{|\{\{< include )([^}>\s]+)"
    here = posixpath.dirname(root.path)
    return [join(here, name) for f in root.files.values() for name in re.findall(commented, f.text)]


def _not_in_includeonly(root: Document) -> set[str]:
    text = root.files[root.path].text
    only = re.search(r"(?m)^[^%\n]*\\includeonly\{([^}]*)\}", text)
    names = re.findall(r"(?m)^[^%\n]*\\include\{([^}]*)\}", text) if only else []
    kept = re.sub("%.*", "", only[1]).replace(",", " ").split() if only else []
    paths = (
        join(posixpath.dirname(root.path), f"{name}.tex") for name in names if name not in kept
    )
    return {below for path in paths for below in root.below(path)}


def _beside(project: Project, root: Document, parts: list[str]) -> list[str]:
    """The drafts in the root's format that lie beside its parts, and belong to no other root."""
    folders, kind = set(map(posixpath.dirname, parts)), manuscript.format_of(root.path)
    others = [d for d in drafts.select(project, [], prose=True).documents if d.path != root.path]
    is_own_root = {d: d.is_root and (kind != "markdown" or bool(d.includes)) for d in others}
    loose = (path for d in others if not is_own_root[d] for path in d.files)
    found = dict.fromkeys([*root.files, *loose])
    return [p for p in found if posixpath.dirname(p) in folders and manuscript.format_of(p) == kind]


def _is_chapter(unit: Document) -> bool:
    """As opposed to a file of macros, a table or a figure."""
    return bool(unit.citations) or any(block.kind == HEADING for block in unit.blocks)


def _outermost(project: Project, left_out: dict[str, set[str]]) -> dict[str, set[str]]:
    """Less the files that are left out only because the unit that includes them is."""
    inner = {
        below
        for path in left_out
        for below in drafts.read(project, path, prose=True).files
        if below != path
        and (below not in left_out or path not in drafts.read(project, below, prose=True).files)
    }
    return {path: keys for path, keys in left_out.items() if path not in inner}
