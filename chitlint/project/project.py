"""The project: its files, its configuration and its bibliographies."""

from __future__ import annotations

import os
import re
from functools import cached_property

from chitlint import manuscript
from chitlint.base import config, git
from chitlint.base.files import Files, matches, stem, suffix
from chitlint.library import csl
from chitlint.library.bibliography import Bibliography
from chitlint.library.entries import squash
from chitlint.project.library import Library, Lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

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


def _is_backup(bibliography: Bibliography, others: list[Bibliography]) -> bool:
    """Whether a file with "old" or the like in its path is a copy of one of *others*.

    ``old-norse.bib``, with entries of its own, is not.
    """
    name = squash(re.sub(_BACKUP, "", f"{stem(bibliography.path)}.bib").removesuffix(".bib"))
    keys = set(bibliography.keys)
    return any(
        name.rstrip("0123456789") in ("", squash(stem(other.path)))
        or bibliography.path.endswith("-blx.bib")
        or 2 * len(keys.intersection(other.keys)) >= min(len(keys), len(other.keys)) > 0
        for other in others
    )


class Project:
    def __init__(
        self,
        files: Files,
        given: Sequence[str] = (),
        settings: config.Config | None = None,
        later: Project | None = None,
    ) -> None:
        """A baseline shares with the *later* state of the project what has not changed."""
        self._later = later
        self.files = files
        self.config = settings or config.load(files)
        #: Bibliographies from ``--bib`` or the configuration, which override the drafts' own.
        self.given = [*given] or [files.locate("", path) for path in self.config.bibliography]
        self._bibliographies: dict[str, Bibliography] = {}
        self._lookups: dict[object, Lookup] = later._lookups if later else {}
        #: Each draft that was read, by its path and whether its prose was.
        self.documents: dict[tuple[str, bool], Document] = {}
        #: Reads a draft. At a commit, one that remembers earlier readings takes its place.
        self.read = manuscript.read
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
            later = self._later if content is None and not self.files.differs(path) else None
            shared = later._bibliographies.get(path) if later else None
            is_same = shared and not shared.is_in_draft
            self._bibliographies[path] = (
                shared if shared and is_same else Bibliography(self.files, path, content)
            )
        return self._bibliographies[path]

    def folders_of(self, path: str) -> list[str]:
        """The folders for attachments that a bibliography names."""
        return self._bibliographies[path].folders if path in self._bibliographies else []

    @cached_property
    def default_bibliographies(self) -> list[Bibliography]:
        """Those that serve a draft which declares none: Git's, or if it has none, the disk's."""
        if self.given:
            return [self.bibliography(path) for path in self.given]

        def usable(paths: Iterable[str]) -> list[str]:
            named = (p for p in paths if suffix(p) == ".bib" and self.staged.get(p) != "D")
            kept = (path for path in named if not matches(path, self.config.exclude))
            return sorted(filter(self.files.is_file, kept))

        paths = usable(self.files.in_clone) or usable(self.files.walk())
        found = [self.bibliography(path) for path in paths]
        current = [b for b in found if not re.search(_BACKUP, b.path)]
        # A backup would vouch for entries that were deleted.
        return [b for b in found if b in current or not _is_backup(b, current)]

    def library(self, document: Document) -> Library:
        found: list[tuple[Bibliography, Declaration | None]] = []
        if not self.given:
            for path, declared in {d.path: d for d in document.declarations}.items():
                found.append((self.bibliography(path, declared.content), declared))
        # A class file that names a .bib of its own does not stand in for the author's.
        vague = all(declared and declared.doubt and not b.exists for b, declared in found)
        if self.given or (vague and not (document.references and document.is_root)):
            found += [(bibliography, None) for bibliography in self.default_bibliographies]
        bibliographies = tuple(bibliography for bibliography, _ in found)
        inline = repr((document.path, document.references)) if document.references else ""
        key = (bibliographies, document.processor, inline)
        if key not in self._lookups:
            entries = [csl.entry(item, document.path, 1) for item in document.references]
            self._lookups[key] = Lookup(bibliographies, document.processor, entries)
        return Library(found, self._lookups[key])
