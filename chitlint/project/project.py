"""The project: its files, its configuration and its bibliographies."""

from __future__ import annotations

import os
import re

from chitlint.base import config, git
from chitlint.base.files import Files, matches, suffix
from chitlint.library.bibliography import Bibliography
from chitlint.project.library import Library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from chitlint.manuscript.document import Declaration, Document


_BACKUP = (
    r"(?i)(?:\A|[\W_])(?:bak|backups?|old|orig|copy|conflicted)(?=[\W_\d])|\(\d+\)\.bib|-blx\.bib"
)


def find_root(paths: Sequence[str] = (), cwd: str = "") -> str:
    """The Git work tree, else the nearest configured folder, else the working folder.

    A path outside that project starts the search afresh.
    """

    def above(start: str) -> str:
        return git.find_root(start) or git.find_upwards(start, config.NAME) or start

    root = above(cwd or os.getcwd())
    first = os.path.abspath(paths[0]) if paths else root
    if not (first + os.sep).startswith(root.rstrip(os.sep) + os.sep) and os.path.exists(first):
        return above(first if os.path.isdir(first) else os.path.dirname(first))
    return root


class Project:
    def __init__(
        self, files: Files, given: Sequence[str] = (), settings: config.Config | None = None
    ) -> None:
        self.files = files
        self.config = settings or config.load(files)
        #: Bibliographies from ``--bib`` or the configuration, which override the drafts' own.
        self.given = [*given] or [files.locate("", path) for path in self.config.bibliography]
        self._bibliographies: dict[str, Bibliography] = {}
        #: Each draft that was read, by its path and whether its prose was.
        self.documents: dict[tuple[str, bool], Document] = {}
        self._staged: dict[str, str] | None = None

    @property
    def staged(self) -> dict[str, str]:
        """What is being committed, by path; empty outside a commit."""
        if self._staged is None:
            active = git.committing() and self.files.in_git and not self.files.revision
            self._staged = git.staged(self.files.root) if active else {}
        return self._staged

    def bibliography(self, path: str, content: str | None = None) -> Bibliography:
        if path not in self._bibliographies:
            self._bibliographies[path] = Bibliography(self.files, path, content)
        return self._bibliographies[path]

    def folders_of(self, path: str) -> list[str]:
        """The folders for attachments that a bibliography names."""
        return self._bibliographies[path].folders if path in self._bibliographies else []

    def default_bibliographies(self) -> list[Bibliography]:
        """Those that serve a draft which declares none."""
        paths = self.given or [
            path
            for path in self.files.walk()
            if suffix(path) == ".bib"
            and not matches(path, self.config.exclude)
            and self.staged.get(path) != "D"
        ]
        if len(paths) > 1 and not self.given:  # a backup would vouch for entries that were deleted
            paths = [path for path in paths if not re.search(_BACKUP, path)] or paths
        return [self.bibliography(path) for path in paths]

    def library(self, document: Document) -> Library:
        found: list[tuple[Bibliography, Declaration | None]] = []
        if not self.given:
            for path, declared in {d.path: d for d in document.declarations}.items():
                found.append((self.bibliography(path, declared.content), declared))
        # A class file that names a .bib of its own does not stand in for the author's.
        vague = all(declared and declared.doubt and not b.exists for b, declared in found)
        if self.given or (vague and not (document.references and document.is_root)):
            found += [(bibliography, None) for bibliography in self.default_bibliographies()]
        return Library(document, found)
