"""Finds the files that may be an entry's source, from names and paths alone."""

from __future__ import annotations

import os
import posixpath
import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple

from chitlint import manuscript
from chitlint.base.files import matches, stem, suffix
from chitlint.base.patterns import lazy
from chitlint.corpus.reading import SUFFIXES
from chitlint.library.entries import Entry
from chitlint.project.project import Project

_SUPPLEMENT = lazy(r"(?i)suppl|appendi|[-_ ](?:si|esm)\b|mmc\d")
_ZOTERO = lazy(r"(?:^|/)([A-Z0-9]{8}/[^/]+)$")


class Leads(NamedTuple):
    #: Files that are surely the entry's: mapped, recorded, or a PDF named by its key.
    certain: list[str]
    #: A file with the name of a path from another computer. Its title must agree.
    namesake: str = ""
    #: A text file, or a parent entry's file, to use if no PDF turns up.
    fallback: str = ""
    #: A recorded path that leads nowhere, or to a kind of file that is not read.
    recorded: str = ""


class Locator:
    def __init__(self, project: Project, entries: list[Entry], manuscripts: set[str]) -> None:
        self.project = project
        self.files = files = project.files
        folders = (files.locate("", folder) for folder in project.config.sources)
        self._folders = list(filter(files.may_be_source, folders))
        everything = [path for folder in ("", *self._folders) for path in files.walk(folder)]
        if content := project.config.content:  # another tool's summaries and caches, named by key
            everything = [path for path in everything if not path.startswith(f"{content}/")]
        drafts = [path for path in everything if manuscript.format_of(path)]
        rendered = {stem(path) for path in drafts if suffix(path) not in SUFFIXES}
        #: Every file that could be a source.
        readable = (path for path in dict.fromkeys(everything) if suffix(path) in SUFFIXES)
        self.candidates = [path for path in readable if path not in manuscripts]
        beside = {posixpath.splitext(path)[0] for path in drafts if path in manuscripts}
        self._bib_files = [path for path in everything if suffix(path) == ".bib"]
        self._by_key = {entry.key: entry for entry in entries}
        #: PDFs that could be matched by DOI or title. The manuscript's own PDF cannot.
        self.pdfs = [
            path
            for path in self.candidates
            if suffix(path) == ".pdf"
            and not matches(path, project.config.exclude)
            and stem(path) not in rendered
            and (posixpath.splitext(path)[0] not in beside or stem(path) in self._by_key)
        ]
        self._by_name: dict[str, list[str]] = {}
        for path in self.candidates:
            self._by_name.setdefault(_name(path), []).append(path)
        # Most recorded paths lead to one other computer, and that need be found out only once.
        self._has_folder = cache(_may_be_folder)
        self._known = set(self.candidates)
        self._stems = {posixpath.splitext(name)[0] for name in self._by_name}
        self._recorded = Counter(n for e in entries for n in set(map(_name, e.attachments)))

    def leads(self, entry: Entry) -> Leads:
        """A chapter with no file of its own is sought in its book's."""
        own = self._own_leads(entry)
        if entry.parents and not any(own):
            for parent in filter(None, map(self._by_key.get, entry.parents)):
                theirs = self._own_leads(parent)
                if path := next(iter(theirs.certain), theirs.fallback):
                    return Leads([], fallback=path)
        return own

    def _own_leads(self, entry: Entry) -> Leads:
        if mapped := self.project.config.files.get(entry.key):
            path = self.files.locate("", mapped)
            usable = self.files.exists(path) and suffix(path) in SUFFIXES
            return Leads([path]) if usable else Leads([], recorded=path)
        if len(entry.attachments) == 1 and entry.attachments[0].endswith(".pdf"):  # the usual case
            path = posixpath.join(posixpath.dirname(entry.path), entry.attachments[0])
            if path in self._known:
                return Leads([path])
        named = self._named(entry)
        if not entry.attachments and not named:
            return Leads([])
        readable = [path for path in entry.attachments if suffix(path) in SUFFIXES]
        found = [*dict.fromkeys(filter(None, (self._resolve(entry, path) for path in readable)))]
        pdfs = [path for path in found if suffix(path) == ".pdf"]
        if pdfs := pdfs or [path for path in named[:1] if suffix(path) == ".pdf"]:
            return Leads(sorted(pdfs, key=lambda path: bool(_SUPPLEMENT.search(path))))
        lost = next((path for path in readable if suffix(path) == ".pdf"), "")
        others = sorted(found, key=_preference) + named
        if lost:  # beside a PDF, even an absent one, <key>.md is the user's notes
            others = [path for path in others if _name(path) != f"{entry.key}.md".lower()]
        recorded = lost or next(iter(readable or entry.attachments), "")
        same_name = self._by_name.get(_name(recorded), [])
        is_unique = len(same_name) == 1 and self._recorded[_name(recorded)] == 1
        return Leads([], same_name[0] if is_unique else "", others[0] if others else "", recorded)

    def notes(self, entry: Entry) -> str:
        return next((path for path in self._named(entry) if suffix(path) == ".md"), "")

    def _named(self, entry: Entry) -> list[str]:
        """Files named by the key: PDFs first, then the one nearest to the bibliography."""
        names = _spellings(entry.key)
        if self._stems.isdisjoint(names) and entry.key.isascii():
            return []
        found = [
            p for n in names for end in SUFFIXES for p in self._by_name.get(_name(n + end), [])
        ]

        def distance(path: str) -> int:
            return -len(posixpath.commonprefix([path.split("/"), entry.path.split("/")]))

        return sorted(found, key=lambda p: (_preference(p), stem(p) != entry.key, distance(p), p))

    def _resolve(self, entry: Entry, recorded: str) -> str:
        stored = _ZOTERO.search(recorded)
        is_relative = not recorded.startswith(("/", "~/")) and recorded[1:2] != ":"
        if not is_relative:
            is_here = self._has_folder("/".join(posixpath.dirname(recorded).split("/")[:3]))
            places = [("", recorded)] if is_here else []
        else:
            beside = posixpath.dirname(entry.path)
            jabref = (self.files.locate(beside, f) for f in self.project.folders_of(entry.path))
            places = [(folder, recorded) for folder in (beside, *jabref, "", *self._folders)]
            if "/" in recorded:
                places.append(("", "/" + recorded))  # Mendeley drops the first slash
        if stored:
            storages = [*self._folders, *(f"{folder}/storage" for folder in self._folders)]
            places += [(folder, stored[1]) for folder in storages]
            if self._has_folder("~/Zotero/storage"):
                places.append(("", f"~/Zotero/storage/{stored[1]}"))
        for folder, name in places:
            if self.files.exists(path := self.files.locate(folder, name)):
                return path
        same_name = self._by_name.get(_name(recorded), [])
        moved = (path for path in same_name if stored and path.endswith(stored[1]))
        return next(moved, "") or (self._beside_original(entry, recorded) if is_relative else "")

    def _beside_original(self, entry: Entry, recorded: str) -> str:
        """If the bibliography is a link or a copy, a relative path starts beside the original."""
        for other in self._bib_files if _name(recorded) in self._by_name else ():
            path = self.files.locate(posixpath.dirname(other), recorded)
            if other != entry.path and self.files.exists(path):
                twins = (e for e in self.project.bibliography(other).entries if e.key == entry.key)
                if any(recorded in twin.attachments for twin in twins):
                    return path
        if not os.path.islink(self.files.absolute(entry.path)):
            return ""
        original = self.files.relative(os.path.realpath(self.files.absolute(entry.path)))
        path = self.files.locate(posixpath.dirname(original), recorded)
        return path if self.files.exists(path) else ""


def _may_be_folder(path: str) -> bool:
    return not path.isascii() or os.path.isdir(os.path.expanduser(path or "/"))


def _name(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def _spellings(key: str) -> set[str]:
    """A key with ``:`` or ``/`` cannot be a file's name everywhere."""
    key = key.lower()
    return {key, *(key.replace(":", mark).replace("/", mark) for mark in ("_", "-", ""))}


def _preference(path: str) -> int:
    return SUFFIXES.index(suffix(path))
