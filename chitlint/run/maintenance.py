"""Syncing the corpus by hand, and what there is to say about it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import suffix
from chitlint.corpus import causes, title_pages, transfer
from chitlint.corpus.ingest import Progress, no_progress
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source, shown
from chitlint.corpus.store import Store
from chitlint.library.bibliography import Bibliography
from chitlint.library.entries import Entry, squash
from chitlint.project import drafts
from chitlint.project.project import Project
from chitlint.run import crash


class Locked(Exception):
    """Another process is writing the corpus."""


def import_corpus(root: str, path: str) -> tuple[int, int]:
    """Merge an exported corpus; give the numbers of sources added and already there."""

    def attempt() -> tuple[int, int]:
        store = Store(root)
        if not store.on_disk:
            raise Problem(state.FOLDER, "the corpus here cannot be written", "Remove the folder.")
        if not store.lock(wait=60):
            raise Problem(state.FOLDER, "another chitlint is writing the corpus", "Try again.")
        try:
            return transfer.merge(store, path)
        finally:
            store.close()

    return crash.surviving_damage(root, attempt)[0]


class Stale(NamedTuple):
    key: str
    used_in: list[str]


class Inventory:
    """Every entry in the project, with its source. With a *budget* of 0 no source is read."""

    def __init__(
        self,
        project: Project,
        *,
        budget: float | None = None,
        exclusive: bool = False,
        progress: Progress = no_progress,
        paths: Sequence[str] = (),
    ) -> None:
        self.project = project
        self.documents = drafts.select(project, paths, prose=False).documents
        libraries = [project.library(document) for document in self.documents]
        used = [bibliography for library in libraries for bibliography in library.bibliographies]
        self.bibliographies: list[Bibliography] = list(
            dict.fromkeys(used or project.default_bibliographies)
        )
        entries = [entry for b in self.bibliographies for entry in b.entries]
        entries += [entry for library in libraries for entry in library.entries.values()]
        self.entries = list({(e.path, e.key): e for e in reversed(entries)}.values())[::-1]
        store = Store(project.files.root)
        if exclusive and not store.lock():
            raise Locked
        self.shelf = Shelf(project, store, budget, progress)
        self.shelf.stock(self.entries, self.documents)

    def sources(self) -> list[Source]:
        return [source for entry in self.entries for source in self.shelf.holding(entry).best]

    def cited(self) -> set[str]:
        """The keys that some draft cites."""
        libraries = ((document, self.project.library(document)) for document in self.documents)
        return {library.resolve(c.key) or c.key for d, library in libraries for c in d.citations}

    def problems(self) -> list[Problem]:
        """Bibliographies that cannot be read, and broken entries."""
        found = [b.problem for b in self.bibliographies if b.problem]
        for bibliography in self.bibliographies:
            for key, line, cause, _ in bibliography.broken:
                what = f"the entry `{key}`" if key else "an entry"
                found.append(
                    Problem(bibliography.path, f"{what} is broken: {cause}", "Repair it.", line)
                )
        return found

    def unreadable(self) -> list[tuple[Entry, str]]:
        """Entries that have or record a file from which there is no text."""
        held = ((entry, self.shelf.holding(entry)) for entry in self.entries)
        return [(entry, h.reason) for entry, h in held if h.cause not in ("", causes.NO_FILE)]

    def warnings(self) -> list[str]:
        found = []
        works: dict[str, list[str]] = defaultdict(list)
        files = {entry.key: self.shelf.holding(entry).path for entry in self.entries}
        for entry in self.entries:
            holding = self.shelf.holding(entry)
            is_inherited = holding.path in map(files.get, entry.parents)
            title = squash(entry.title)
            marks = [entry.doi, f"{title} {entry.authors[:1]}" * (len(title) > 20)]
            for source in [] if is_inherited else holding.sources[:1]:
                marks.append(source.row.hash)
                if source.flaw:
                    found.append(
                        f"{entry.key}: {source.path}: {source.flaw}. Misses in it stay unresolved."
                    )
                elif suffix(source.path) == ".pdf" and not self._agrees(entry, source):
                    found.append(
                        f"{entry.key}: {source.path} does not seem to be this work: its first page "
                        "has neither the title nor the DOI. Check the file."
                    )
            for mark in filter(None, marks):
                works[mark].append(entry.key)
        groups = {tuple(sorted(set(keys))) for keys in works.values() if len(set(keys)) > 1}
        found += [
            f"{' and '.join(keys)} look like the same work. Keep one." for keys in sorted(groups)
        ]
        ingest = self.shelf.ingest
        for path in self.shelf.unclaimed:
            if ingest.cause(path) in (causes.LFS, causes.ANNEX, causes.CORRUPT, causes.ENCRYPTED):
                found.append(causes.explain(ingest.cause(path), shown(path)))
        return found

    def _agrees(self, entry: Entry, source: Source) -> bool:
        return title_pages.agrees(entry, self.shelf.store.head(source.row)) is not False

    def stale(self) -> list[Stale]:
        """Keys that the corpus remembers and no bibliography has."""
        if any(bibliography.problem for bibliography in self.bibliographies):
            return []
        keys = {entry.key for entry in self.entries}
        keys.update(key for b in self.bibliographies for key, *_ in b.broken)
        uses: dict[str, set[str]] = defaultdict(set)
        for citation in (c for document in self.documents for c in document.citations):
            uses[citation.key].add(citation.file.path)
        gone = sorted({link.key for link in self.shelf.store.links()} - keys)
        return [Stale(key, sorted(uses[key])) for key in gone]

    def tidy(self, dropped: set[str]) -> None:
        """Forget the *dropped* keys, and every text that no key and no file has any longer."""
        store, files = self.shelf.store, self.project.files
        if not store.lock():
            raise Locked
        with store.transaction():
            links = [link for link in store.links() if link.key not in dropped]
            linked = {link.hash for link in links}
            unwanted = {link.hash for link in store.links()} - linked
            stamps = {
                path: row
                for path, row in store.files().items()
                if files.is_file(path) and row[1] not in unwanted
            }
            kept = linked | {hash for _, hash in stamps.values()}
            store.set_links(links)
            store.set_files(stamps)
            store.remove([text for text in store.readings() if text.hash not in kept])
            store.enrichment.keep_to(kept)
        store.unlock()

    def export(
        self, *, tracked_only: bool, enriched: bool = True, shard: tuple[int, int] = (1, 1)
    ) -> tuple[bytes, int]:
        """With *tracked_only*, no text that a clone of this repository would not show anyway."""
        files, store = self.project.files, self.shelf.store
        chosen = set(store.texts())
        if tracked_only:
            tracked = set(files.tracked() if files.in_git else ())
            hashes = {path: hash for path, (_, hash) in store.files().items()}
            hashes |= self.shelf.ingest.hashes
            public = (p for p in hashes if p in tracked and not os.path.islink(files.absolute(p)))
            chosen &= {hashes[path] for path in public}
        return transfer.export(store, chosen, enriched=enriched, shard=shard)

    def status(self) -> list[dict[str, Any]]:
        rows, enriched = [], self.shelf.store.enrichment.stages()
        for entry in sorted(self.entries, key=lambda entry: (entry.key, entry.path)):
            holding = self.shelf.holding(entry)
            row = holding.sources[0].row if holding.sources else None
            rows.append(
                {
                    "key": entry.key,
                    "file": shown(holding.path) or None,
                    "found_by": holding.how or None,
                    "reader": row.reader if row else None,
                    "pages": row.pages or None if row else None,
                    "quality": holding.sources[0].quality if row else None,
                    "enrichment": enriched.get(row.hash, []) if row else [],
                    "cause": holding.cause or None,
                    "reason": None if row else holding.reason,
                }
            )
        return rows
