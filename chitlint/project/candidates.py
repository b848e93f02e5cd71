"""Tells drafts from the other files in their formats: READMEs, notes and rendered copies."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import cache, partial

from chitlint import manuscript
from chitlint.base.errors import Problem
from chitlint.base.files import folders_above, join, matches, stem, suffix
from chitlint.library.bibliography import Bibliography
from chitlint.manuscript.document import CITEPROC, Document
from chitlint.project import chapters, dossier
from chitlint.project.project import Project

_HOUSEKEEPING = frozenset(
    """readme changelog license licence copying contributing code_of_conduct code-of-conduct
    pull_request_template issue_template claude gemini copilot-instructions""".split()
)
#: These are housekeeping only in capitals. In lower case they are as likely to be chapters.
_HOUSEKEEPING_IN_CAPITALS = frozenset(
    """CHANGES HISTORY NEWS AUTHORS SECURITY SUPPORT CITATION INSTALL NOTICE TODO USAGE SETUP
    AGENTS SKILL""".split()
)
_NOTES_FOLDERS = frozenset({"sources", "notes", "dossiers"})
_READING_FOLDER = re.compile(r"(?i)(?<![a-z])(?:readings?|notes|notizen|ex[cz]erpte?s?)(?![a-z])")
#: Where Quarto, bookdown and Sphinx put what they make.
_OUTPUT_FOLDERS = frozenset({"_book", "_site", "_freeze", "_build", "_manuscript", "_extensions"})
#: What pandoc's template and knitr write into the LaTeX that they make.
_GENERATED_TEX = re.compile(
    rb"via pandoc|% Options for packages loaded elsewhere|CSLReferences|"
    rb"\\providecommand\{\\tightlist\}|knitrout|\\usepackage\{Sweave\}"
)


class Candidates:
    def __init__(self, project: Project, read: Callable[[str], Document]) -> None:
        self._project = project
        self._files = project.files
        self._read = read
        self._listed_in = cache(partial(chapters.listed_in, project.files))
        self.bytes = cache(self._bytes)

    def may_be_draft(self, path: str) -> bool:
        """What can be told from the path alone."""
        config = self._project.config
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
        return not matches(path, others)

    def is_draft(self, path: str, *, named: bool) -> bool:
        """*named* says that the user asked for this very file."""
        config = self._project.config
        if any(join(pattern) == path for pattern in (*config.drafts, *config.digests)):
            return True
        is_wanted = named or matches(path, config.drafts)
        if suffix(path) == ".ipynb":
            return is_wanted or self._is_manuscript_notebook(path)
        if not is_wanted and self._is_rendered(path):
            return False
        if suffix(path) not in (".md", ".markdown"):
            return True
        if self.bytes(path).startswith(b"# chitlint report\n"):
            return False
        name = stem(path).partition(".")[0]
        is_housekeeping = name.lower() in _HOUSEKEEPING or name in _HOUSEKEEPING_IN_CAPITALS
        is_notes = not is_wanted and not _NOTES_FOLDERS.isdisjoint(path.lower().split("/")[:-1])
        if is_housekeeping or is_notes or self._is_source(path):
            return self._declares_bibliography(path) or self._is_listed(path)
        return True

    def _bytes(self, path: str) -> bytes:
        try:
            return self._files.read(path)
        except Problem:
            return b""  # reading it as a document reports why

    def is_generated(self, path: str) -> bool:
        """Whether it is LaTeX that a program made from a draft beside it."""
        is_twin = suffix(path) == ".tex" and bool(self._origins(path))
        return is_twin and bool(_GENERATED_TEX.search(self.bytes(path)))

    def mark_notes(self, documents: list[Document]) -> None:
        """Find the Markdown files that lie apart from the manuscript, and are no part of it.

        They declare no bibliography, and either cite nothing or lie in a folder for notes.
        """
        config = self._project.config

        def is_manuscript(document: Document) -> bool:
            library = self._project.library(document)
            cites = any(library.resolve(c.key) or c.bracketed for c in document.citations)
            is_in_notes = _READING_FOLDER.search(posixpath.dirname(document.path))
            is_declared = document.declarations or document.verbatim_links or document.genre
            return bool(is_declared or (cites and not is_in_notes))

        manuscripts = list(filter(is_manuscript, documents))
        folders = {posixpath.dirname(d.path) for d in manuscripts if d.processor == CITEPROC}
        for document in set(documents).difference(manuscripts) if manuscripts else ():
            is_wanted = document.named or matches(document.path, config.digests)
            is_apart = posixpath.dirname(document.path) not in folders
            if suffix(document.path) in (".md", ".markdown") and is_apart and not is_wanted:
                has_dossier = dossier.of(self._project, document).exists
                document.is_notes = not has_dossier and not self._is_listed(document.path)

    def _is_listed(self, path: str) -> bool:
        names = (path, posixpath.splitext(path)[0])
        return any(not self._listed_in(folder).isdisjoint(names) for folder in folders_above(path))

    def _declares_bibliography(self, path: str) -> bool:
        return b"bibliography:" in self.bytes(path) and any(
            declared.span.file.path == path for declared in self._read(path).declarations
        )

    def _is_manuscript_notebook(self, path: str) -> bool:
        """Most notebooks are analyses, in which an ``@`` is no citation."""
        data = self.bytes(path)
        if not data or any(s in data for s in (b"[@", b"{cite", b"data-cite", b"bibliography")):
            return True
        if self._is_listed(path):
            return True
        if not re.search(rb'["\s]@\w', data):
            return False
        document = self._read(path)
        library = self._project.library(document)
        return any(library.resolve(citation.key) for citation in document.citations)

    def _origins(self, path: str) -> list[str]:
        """The files of the same name, in a fresh clone, that this one may be rendered from."""
        base = posixpath.splitext(path)[0]
        base = base.removesuffix(".knit").removesuffix(".html").removesuffix(".pdf")
        endings = {".tex": (".qmd", ".Rmd", ".Rnw", ".md"), ".md": (".qmd", ".Rmd")}
        twins = (base + ending for ending in endings.get(suffix(path), ()))
        return [twin for twin in twins if self._files.is_in_clone(twin) and self.may_be_draft(twin)]

    def _is_rendered(self, path: str) -> bool:
        """Whether it is a copy of a draft beside it. One that cites a key of its own is not."""
        origins = self._origins(path)
        if any(self._is_listed(origin) for origin in origins):
            return True  # a book keeps what it makes of a chapter under the chapter's name
        if not origins or (suffix(path) == ".tex" and not self.is_generated(path)):
            return False
        theirs = {c.key for origin in origins for c in self._read(origin).citations}
        return all(citation.key in theirs for citation in self._read(path).citations)

    def _is_source(self, path: str) -> bool:
        """Whether a Markdown file is an entry's text, or the notes on it."""
        if b"\nbibliography:" in self.bytes(path):
            return False
        name = posixpath.basename(path)

        def names_it(bibliographies: list[Bibliography]) -> bool:
            return any(
                stem(path) in b.keys or name in b.markdown_attachments for b in bibliographies
            )

        return names_it(self._project.default_bibliographies) or names_it(
            self._project.library(self._read(path)).bibliographies
        )
