"""Decides which files are drafts, and reads each through the root document that reaches it."""

from __future__ import annotations

import os
import re

from chitlint import manuscript
from chitlint.base.errors import Problem
from chitlint.base.files import folders_above, matches, suffix
from chitlint.manuscript.document import CITEPROC, Document
from chitlint.project.candidates import Candidates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from chitlint.project.project import Project

_BIBLIOGRAPHY_SUFFIXES = (".bib", ".json", ".yaml", ".yml", ".ris", ".bbl", ".cls", ".sty")


class Selection:
    def __init__(self) -> None:
        self.documents: list[Document] = []
        #: Named paths that do not exist.
        self.problems: list[Problem] = []
        #: Named paths that are not drafts.
        self.passed_over: list[str] = []


def select(project: Project, paths: Sequence[str], *, prose: bool) -> Selection:
    """The documents for *paths* (project paths). No path, or a bibliography, means all of them."""
    return _Finder(project, prose).select(paths)


def named(project: Project, paths: Sequence[str]) -> list[Document]:
    """Like ``select``, for a command that cannot go on without each of them."""
    selection = select(project, paths, prose=True)
    if paths and (selection.problems or selection.passed_over or not selection.documents):
        none = Problem([*selection.passed_over, *paths][0], "it is not a draft", "Name a draft.")
        raise next(iter(selection.problems), none)
    return selection.documents


def read(project: Project, path: str, *, prose: bool) -> Document:
    """One file and its includes, read only once for each project."""
    if (path, prose) not in project.documents:
        project.documents[path, prose] = project.read(project.files, path, prose=prose)
    return project.documents[path, prose]


class _Finder:
    def __init__(self, project: Project, prose: bool) -> None:
        self.project = project
        self.files = project.files
        self.prose = prose
        self._candidates = Candidates(project, self._document)
        self._roots: dict[tuple[str, bool], list[Document]] = {}

    def select(self, paths: Sequence[str]) -> Selection:
        selection, candidates = Selection(), self._candidates
        named: list[str] = []
        found: list[str] = []
        everything = not paths
        for path in paths:
            if self.files.is_file(path):
                if suffix(path) in _BIBLIOGRAPHY_SUFFIXES:
                    everything = True
                elif candidates.may_be_draft(path) and candidates.is_draft(path, named=True):
                    named.append(path)
                else:
                    selection.passed_over.append(path)
            elif os.path.isdir(self.files.absolute(path)):
                found += self.files.unignored(path)
            elif suffix(path) == ".bib":  # deleted
                everything = True
            else:
                selection.problems.append(Problem(path, "there is no such file", "Check its name."))
        if everything:
            found += self._listing()
        found = [
            path for path in found if candidates.may_be_draft(path) and self.files.is_file(path)
        ]
        wanted = {*named, *(path for path in found if candidates.is_draft(path, named=False))}
        selection.documents = self._documents(sorted(wanted), set(named))
        return selection

    def _listing(self) -> list[str]:
        configured = self.project.config.drafts
        if configured:
            return [p for p in (*self.files.in_clone, *self.files.walk()) if matches(p, configured)]
        if self.files.in_git or self.files.revision:
            return self.files.tracked()
        here = self.files.relative(os.getcwd())
        return self.files.walk("" if here.partition("/")[0] == ".." else here)

    def _document(self, path: str) -> Document:
        return read(self.project, path, prose=self.prose)

    def _is_root(self, path: str) -> bool:
        """A quick look first, so that chapters are not read twice."""
        if manuscript.format_of(path) == "latex":
            data = self._candidates.bytes(path)
            if not any(sign in data for sign in (b"\\documentclass", b"{document}", b"\0")):
                return False
        return self._document(path).is_root

    def _documents(self, wanted: list[str], named: set[str]) -> list[Document]:
        roots = [self._document(path) for path in wanted if self._is_root(path)]
        # A root that another includes (a preamble file, a standalone figure) is only a part.
        asked_for = set(wanted)
        documents = _outermost([root for root in roots if not self._is_part(root, asked_for)])
        reached = {path for document in documents for path in document.files}
        strays = [path for path in wanted if path not in reached]
        unreached = set(strays)
        for root in self._all_roots(strays):
            parts = sorted(unreached.intersection(root.files))
            for path in parts:
                below = root.below(path)
                if not any(path in root.below(other) and other not in below for other in parts):
                    documents.append(root.only(below - reached, path))
        reached.update(path for document in documents for path in document.files)
        for document in _outermost([self._document(p) for p in strays if p not in reached]):
            self._adopt(document)
            documents.append(document)
        for document in documents:
            configured = matches(document.path, self.project.config.drafts)
            document.named |= document.path in named or configured
            document.leftover |= self._candidates.is_generated(document.path)
            document.leftover &= not document.named
        linked = {path for document in documents for path in document.verbatim_links}
        documents = [d for d in documents if d.named or d.path not in linked or d.citations]
        self._candidates.mark_notes(documents)
        return sorted(documents, key=lambda document: document.path)

    def _is_part(self, root: Document, wanted: set[str]) -> bool:
        """Whether a file that looks complete is included by one that was not asked for."""
        if root.declarations or not root.citations:
            return False
        return any(
            root.path in other.files and other.path not in wanted
            for other in self._all_roots([root.path])
        )

    def _all_roots(self, paths: list[str]) -> list[Document]:
        """The project's root documents in the formats of *paths*.

        A root that Git lacks counts only if the configuration names it, or Git lacks these too.
        """
        roots = []
        with_untracked = not all(map(self.files.is_in_clone, paths))
        for kind in sorted({manuscript.format_of(path) or "" for path in paths}):
            if (kind, with_untracked) not in self._roots:
                others = self.files.walk() if with_untracked else self._listing()
                listed = dict.fromkeys([*self.files.in_clone, *others])
                self._roots[kind, with_untracked] = self._roots_among(
                    [path for path in listed if manuscript.format_of(path) == kind]
                )
            roots += self._roots[kind, with_untracked]
        return roots

    def _roots_among(self, paths: list[str]) -> list[Document]:
        roots = []
        for path in filter(self.files.is_file, filter(self._candidates.may_be_draft, paths)):
            is_markdown = manuscript.format_of(path) == "markdown"
            # Of Markdown files, only those that include something can matter.
            if is_markdown and not re.search(b"include|child", self._candidates.bytes(path)):
                continue
            if self._is_root(path):
                roots.append(self._document(path))
        return _outermost(roots)

    def _adopt(self, fragment: Document) -> None:
        """Give a fragment that no root reaches the bibliographies of the roots nearest to it."""
        roots = [root for root in self._all_roots([fragment.path]) if root is not fragment]
        fragment.leftover = bool(roots) or fragment.processor == CITEPROC
        for folder in folders_above(fragment.path):
            near = [root for root in roots if folder in folders_above(root.path)]
            if near and not fragment.declarations:
                fragment.declarations = [d for root in near for d in root.declarations]
                fragment.references = [item for root in near for item in root.references]
                break


def _outermost(documents: list[Document]) -> list[Document]:
    """Less those that another includes. Of files that include each other, the first stays."""
    by_path = {document.path: document for document in documents}
    inner = {
        path
        for outer in documents
        for path in outer.files
        if path in by_path and (outer.path not in by_path[path].files or outer.path < path)
    }
    return [document for document in documents if document.path not in inner]
