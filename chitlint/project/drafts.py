"""Decides which files are drafts, and reads each through the root document that reaches it."""

from __future__ import annotations

import os
import posixpath

from chitlint import manuscript
from chitlint.base.errors import Problem
from chitlint.base.files import folders_above, join, matches, stem, suffix
from chitlint.manuscript.document import CITEPROC, Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from chitlint.library.bibliography import Bibliography
    from chitlint.project.project import Project

#: Drafts only if they declare a bibliography themselves.
_HOUSEKEEPING = frozenset(
    """readme changelog changes history news license licence copying contributing authors
    code_of_conduct code-of-conduct security support citation install notice todo
    pull_request_template issue_template""".split()
)
_FOR_ASSISTANTS = frozenset({"claude", "agents", "gemini", "copilot-instructions", "skill"})
#: Markdown in these folders is taken to be a draft only if it is named or declares a bibliography.
_SOURCE_FOLDERS = frozenset({"sources", "notes", "dossiers"})
#: Where Quarto, bookdown and Sphinx put what they make.
_OUTPUT_FOLDERS = frozenset({"_book", "_site", "_freeze", "_build", "_manuscript", "_extensions"})
_BIBLIOGRAPHY_SUFFIXES = (".bib", ".json", ".yaml", ".yml", ".cls", ".sty")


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
        project.documents[path, prose] = manuscript.read(project.files, path, prose=prose)
    return project.documents[path, prose]


class _Finder:
    def __init__(self, project: Project, prose: bool) -> None:
        self.project = project
        self.files = project.files
        self.prose = prose
        self._roots: dict[str | None, list[Document]] = {}

    def select(self, paths: Sequence[str]) -> Selection:
        selection = Selection()
        named: list[str] = []
        found: list[str] = []
        everything = not paths
        for path in paths:
            if self.files.is_file(path):
                if suffix(path) in _BIBLIOGRAPHY_SUFFIXES:
                    everything = True
                elif self._may_be_draft(path) and self._is_draft(path, named=True):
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
        found = [path for path in found if self._may_be_draft(path) and self.files.is_file(path)]
        wanted = {*named, *(path for path in found if self._is_draft(path, named=False))}
        selection.documents = self._documents(sorted(wanted), set(named))
        return selection

    def _listing(self) -> list[str]:
        configured = self.project.config.drafts
        if configured:
            return [path for path in self.files.walk() if matches(path, configured)]
        if self.files.in_git or self.files.revision:
            return self.files.tracked()
        here = self.files.relative(os.getcwd())
        return self.files.walk("" if here.partition("/")[0] == ".." else here)

    def _may_be_draft(self, path: str) -> bool:
        """What can be told from the path alone."""
        config = self.project.config
        if not manuscript.format_of(path) or matches(path, config.exclude):
            return False
        if any(p.endswith(".dossier") or p[0] == "." != p[-1] for p in path.split("/")[:-1]):
            return False
        if not _OUTPUT_FOLDERS.isdisjoint(path.split("/")) and not matches(path, config.drafts):
            return False
        if manuscript.format_of(path) != "markdown":
            return True
        others = [*config.files.values(), *config.dossiers.values()]
        if not matches(path, config.drafts):
            others += [folder for folder in config.sources if join(folder) != "."]
        return stem(path).lower() not in _FOR_ASSISTANTS and not matches(path, others)

    def _is_draft(self, path: str, *, named: bool) -> bool:
        config = self.project.config
        if not named and not matches(path, config.drafts) and self._is_by_product(path):
            return False
        if suffix(path) not in (".md", ".markdown"):
            return True
        if any(join(pattern) == path for pattern in (*config.drafts, *config.digests)):
            return True
        if self._bytes(path).startswith(b"# chitlint report\n"):
            return False
        name = stem(path).lower()
        in_sources = not named and not matches(path, config.drafts)
        in_sources &= not _SOURCE_FOLDERS.isdisjoint(path.lower().split("/")[:-1])
        # In lower case, these two are as likely to be chapters.
        is_manual = name.partition(".")[0] in _HOUSEKEEPING or stem(path) in ("USAGE", "SETUP")
        if in_sources or is_manual or self._is_source(path):
            return b"bibliography:" in self._bytes(path) and any(
                declared.span.file.path == path for declared in self._document(path).declarations
            )
        return True

    def _is_by_product(self, path: str) -> bool:
        """A file that was rendered from a draft beside it, or a notebook that cites nothing."""
        kind, base = suffix(path), posixpath.splitext(path)[0]
        if kind == ".ipynb":
            data = self._bytes(path)
            return bool(data) and not any(
                s in data for s in (b"[@", b"{cite", b"data-cite", b"bibliography")
            )
        if kind not in (".tex", ".md"):
            return False
        base = base.removesuffix(".knit").removesuffix(".html").removesuffix(".pdf")
        if any(self.files.is_file(base + origin) for origin in (".qmd", ".Rmd", ".Rnw")):
            return True
        return (
            kind == ".tex" and self.files.is_file(f"{base}.md") and b"pandoc" in self._bytes(path)
        )

    def _is_source(self, path: str) -> bool:
        """Whether a Markdown file is an entry's text, or the notes on it."""
        if b"\nbibliography:" in self._bytes(path):
            return False
        name = posixpath.basename(path)

        def names_it(bibliographies: list[Bibliography]) -> bool:
            return any(
                stem(path) in b.keys or name in b.markdown_attachments for b in bibliographies
            )

        return names_it(self.project.default_bibliographies()) or names_it(
            self.project.library(self._document(path)).bibliographies
        )

    def _bytes(self, path: str) -> bytes:
        try:
            return self.files.read(path)
        except Problem:
            return b""  # reading it as a document reports why

    def _document(self, path: str) -> Document:
        return read(self.project, path, prose=self.prose)

    def _is_root(self, path: str) -> bool:
        """A quick look first, so that chapters are not read twice."""
        if manuscript.format_of(path) == "latex":
            data = self._bytes(path)
            if not any(sign in data for sign in (b"\\documentclass", b"{document}", b"\0")):
                return False
        return self._document(path).is_root

    def _documents(self, wanted: list[str], named: set[str]) -> list[Document]:
        roots = [self._document(path) for path in wanted if self._is_root(path)]
        # A root that another includes (a preamble file, a standalone figure) is only a part.
        documents = _outermost([root for root in roots if not self._is_part(root, wanted)])
        reached = {path for document in documents for path in document.files}
        strays = [path for path in wanted if path not in reached]
        for root in self._all_roots(strays):
            parts = [path for path in strays if path in root.files]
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
            document.leftover &= not document.named
        linked = _linked_sources(documents)
        documents = [d for d in documents if d.named or d.path not in linked or d.citations]
        return sorted(documents, key=lambda document: document.path)

    def _is_part(self, root: Document, wanted: list[str]) -> bool:
        """Whether a file that looks complete is included by one that was not asked for."""
        if root.declarations or not root.citations:
            return False
        return any(
            root.path in other.files and other.path not in wanted
            for other in self._all_roots([root.path])
        )

    def _all_roots(self, paths: list[str]) -> list[Document]:
        """The project's root documents in the formats of *paths*."""
        roots = []
        for kind in sorted({manuscript.format_of(path) or "" for path in paths}):
            if kind not in self._roots:
                candidates = [
                    path
                    for path in self.files.walk()
                    if manuscript.format_of(path) == kind and self._may_be_draft(path)
                ]
                if kind == "markdown":  # only those that include something can matter
                    signs = (b"include", b"child")
                    candidates = [p for p in candidates if any(s in self._bytes(p) for s in signs)]
                self._roots[kind] = _outermost(
                    [self._document(path) for path in candidates if self._is_root(path)]
                )
            roots += self._roots[kind]
        return roots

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

    def within(inner: Document, outer: Document) -> bool:
        mutual = outer.path in inner.files
        return inner.path in outer.files and (not mutual or outer.path < inner.path)

    return [d for d in documents if not any(within(d, other) for other in documents)]


def _linked_sources(documents: list[Document]) -> set[str]:
    """Files that a draft links to where it says "verbatim"."""
    return {
        join(posixpath.dirname(block.file.path), target.partition("#")[0])
        for document in documents
        for block in document.blocks
        if block.links and "verbatim" in block.text.lower()
        for _, _, target in block.links
    }
