"""Each entry with its source, or the reason that it has none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from chitlint.base import state
from chitlint.base.files import suffix
from chitlint.base.revision import Revision
from chitlint.corpus import causes, own_copies, title_pages
from chitlint.corpus.ingest import Ingest, Progress, no_progress
from chitlint.corpus.locating import Leads, Locator
from chitlint.corpus.reading import SUFFIXES
from chitlint.corpus.source import Source, shown
from chitlint.corpus.store import DOCLING, Link, Store, Text
from chitlint.library.entries import Entry, same_work, squash
from chitlint.manuscript.document import Document
from chitlint.matching.text import PAGE_BREAK
from chitlint.project.library import Library, Lookup
from chitlint.project.project import Project

if TYPE_CHECKING:
    from chitlint.corpus.terms import Terms


class Holding:
    """What there is for one entry: sources, or a *cause* and its *path*.

    The main file comes first, then any supplements, then Docling's second readings of them.
    """

    __slots__ = ("sources", "cause", "path", "how")

    def __init__(
        self, sources: list[Source], cause: str = "", path: str = "", how: str = ""
    ) -> None:
        self.sources = sources
        self.cause = cause
        self.path = path
        #: ``path``, ``content`` (matched by DOI or title) or ``corpus`` (its file is absent).
        self.how = how

    @property
    def paths(self) -> list[str]:
        """Of its files, read or not."""
        return [*dict.fromkeys(filter(None, [self.path, *(s.found_at for s in self.sources)]))]

    @property
    def best(self) -> list[Source]:
        """One reading of each file: the first, unless it has a flaw and there is a second."""
        chosen: dict[str, Source] = {}
        for source in self.sources:
            if source.row.hash not in chosen or chosen[source.row.hash].flaw:
                chosen[source.row.hash] = source
        return list(chosen.values())

    @property
    def reason(self) -> str:
        return causes.explain(self.cause, shown(self.path))


_NOTHING = Holding([], causes.NO_FILE)


def open_shelf(
    project: Project,
    reading: list[tuple[Document, Library]],
    budget: float | None,
    beside: Shelf | None = None,
) -> Shelf:
    """Sync the sources of these drafts' libraries, the cited ones first.

    A baseline's shelf stands *beside* the current one, and shares its corpus and its time.
    """
    lookups = dict.fromkeys(library.lookup for _, library in reading)
    others = [entry for lookup in lookups for entry in lookup.entries.values()]
    if beside and _has_same_sources(project, beside) and beside.has_looked_for(others):
        return beside
    store = beside.store if beside else Store(project.files.root)
    budget = beside.ingest.time_left if beside else budget
    shelf = Shelf(project, store, budget, is_current=not beside)
    keys = {(c.key, library): None for document, library in reading for c in document.citations}
    cited = (library.entry(key) for key, library in keys)
    shelf.stock([*filter(None, cited), *others], [document for document, _ in reading])
    return shelf


def _has_same_sources(baseline: Project, shelf: Shelf) -> bool:
    """Whether only files that can be no source and no setting were edited since the baseline."""
    edited = baseline.files.edited if isinstance(baseline.files, Revision) else None
    if edited is None or baseline.config.values != shelf.project.config.values:
        return False
    return all(suffix(path) not in SUFFIXES or path in shelf.manuscripts for path in edited)


class Shelf:
    def __init__(
        self,
        project: Project,
        store: Store,
        budget: float | None,
        progress: Progress = no_progress,
        *,
        is_current: bool = True,
    ) -> None:
        #: Only the project as it is now has its links recorded in the corpus.
        self._is_current = is_current
        self.project = project
        self.store = store
        self.remarks = store.remarks
        self.ingest = Ingest(project.files, store, budget, progress)
        #: PDFs in the project that belong to no entry.
        self.unclaimed: list[str] = []
        #: For an entry, a file that may be its source, though not surely enough to use it.
        self.likely: dict[Entry, str] = {}
        #: The drafts' own files, which are never sources.
        self.manuscripts: set[str] = set()
        self._locator: Locator | None = None
        self._holdings: dict[Entry, Holding] = {}
        self._sources: dict[Lookup, list[Source]] = {}
        self._lacking: dict[Lookup, dict[str, Holding]] = {}
        self._documents: list[Document] = []
        self._stocked: set[Entry] = set()
        self._terms: dict[Text, Terms] = {}
        self._second_texts = store.second_texts()

    def holding(self, entry: Entry | None) -> Holding:
        return self._holdings.get(entry, _NOTHING) if entry else Holding([], causes.NO_ENTRY)

    def has_looked_for(self, entries: Iterable[Entry]) -> bool:
        return self._stocked.issuperset(entries)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever any entry's source does, or what enrichment has found."""
        held = [
            (entry.path, entry.key, h.cause, h.path, [source.edition for source in h.sources])
            for entry, h in self._holdings.items()
        ]
        return state.fingerprint(repr((sorted(held), self.store.enrichment.stamp())).encode())

    @cached_property
    def own_copies(self) -> set[str]:
        """The hashes of the sources that are the manuscript itself."""
        sources = [source for holding in self._holdings.values() for source in holding.sources]
        return own_copies.among(sources, self._documents, self.project.files)

    def without_source(self, library: Library) -> dict[str, Holding]:
        """The entries that have no text, by key."""
        if library.lookup not in self._lacking:
            held = ((key, self.holding(entry)) for key, entry in library.entries.items())
            self._lacking[library.lookup] = {key: h for key, h in held if not h.sources}
        return self._lacking[library.lookup]

    def cause_of(self, entry: Entry | None, reason: str) -> str:
        """If *reason* says why the entry has no source, return it without the file's name."""
        holding = self.holding(entry)
        return (
            causes.explain(holding.cause, "") if holding.cause and holding.reason == reason else ""
        )

    def sources(self, library: Library) -> list[Source]:
        """All but the second readings that the index leaves out."""
        if library.lookup not in self._sources:
            entries = library.entries
            held = (h for entry, h in self._holdings.items() if entries.get(entry.key) is entry)
            sources = (source for holding in held for source in holding.sources)
            indexed = [s for s in sources if s.row.length or s.row.reader != DOCLING]
            self._sources[library.lookup] = indexed
        return self._sources[library.lookup]

    def best(self, library: Library) -> list[Source]:
        return [source for entry in library.entries.values() for source in self.holding(entry).best]

    def terms(self, source: Source) -> Terms:
        if source.row not in self._terms:
            from chitlint.corpus.terms import Terms

            self._terms[source.row] = Terms(self.project.files, source)
        return self._terms[source.row]

    def linked(self, path: str) -> Holding:
        """A file that a draft links to."""
        if suffix(path) not in SUFFIXES:
            return Holding([], causes.UNSUPPORTED, path)
        try:
            self.ingest.bring([path])
        finally:
            self.store.unlock()
        return self._hold(None, [path], "path")

    def notes_on(self, entry: Entry) -> Source | None:
        """The user's notes: ``<key>.md``, where that is not the entry's source itself."""
        path = self._locator.notes(entry) if self._locator else ""
        if not path or path == self.holding(entry).path:
            return None
        found = self.linked(path).sources
        return Source(self.store, found[0].row, path, entry) if found else None

    def postings(
        self, grams: Iterable[int], sources: list[Source]
    ) -> Iterator[tuple[int, Source, int]]:
        """(n-gram, source, word position). Of sources with one text, only the first is given."""
        by_id = {source.row.id: source for source in reversed(sources)}
        for gram, row, at in self.store.postings(grams, [source.row for source in by_id.values()]):
            yield gram, by_id[row.id], at

    def stock(self, entries: list[Entry], documents: list[Document]) -> None:
        """Find and read the sources of *entries*, in their order."""
        entries = list(dict.fromkeys(entries))
        self._stocked.update(entries)
        self._documents = documents
        self.manuscripts = {path for d in documents if not d.is_notes for path in d.whole.files}
        locator = self._locator = Locator(self.project, entries, self.manuscripts)
        leads = {entry: locator.leads(entry) for entry in entries}
        claimed = [path for lead in leads.values() for path in lead.certain]
        open_entries = [entry for entry, lead in leads.items() if not lead.certain]
        loose = sorted(set(locator.pdfs).difference(claimed))
        wanted = [
            p for lead in leads.values() for p in (*lead.certain, lead.namesake, lead.fallback)
        ]
        try:
            self.ingest.bring([*filter(None, wanted), *(loose if open_entries else [])])
            identified = self._identify(entries, loose) if open_entries else {}
            links = self.store.links()
            remembered = _Remembered(links)
            waiting = {self.ingest.cause(p) for p in loose if not self.ingest.text(p)}
            unread = next((cause for cause in causes.WAITING if cause in waiting), "")
            for entry, lead in leads.items():
                holding = self._choose(entry, lead, identified.get(entry), remembered, unread)
                if holding is not _NOTHING:
                    self._holdings[entry] = holding
            used = {holding.path for holding in self._holdings.values()}
            self.unclaimed = [path for path in loose if path not in used]
            if self._is_current:
                self._record(links)
        finally:
            self.store.unlock()

    def _identify(self, entries: list[Entry], paths: list[str]) -> dict[Entry, str]:
        """Return each entry's file among *paths*, and note the files that are only likely."""
        texts = {path: self.ingest.text(path) for path in paths}
        # A file that is not read yet waits. Any other with no text still has a name.
        texts = {p: t for p, t in texts.items() if t or self.ingest.cause(p) not in causes.WAITING}
        if not texts:
            return {}
        entries = sorted(entries, key=lambda entry: (entry.path, entry.key))

        def match() -> list[tuple[int, str, bool]]:
            from chitlint.corpus import identifying

            identifier, found = identifying.Identifier(entries), []
            index = {entry: position for position, entry in enumerate(entries)}
            for path, text in texts.items():
                head = self.store.head(text) if text else ""
                for strength, _, entry in identifier.matches(
                    path, head, partial(self._opening, text)
                ):
                    # Of several files for one work, the longest: a paper, not its abstract.
                    is_sure = strength > identifying.LIKELY
                    rank = (
                        is_sure,
                        bool(text),
                        strength >= identifying.BY_TEXT,
                        text.length if text else 0,
                    )
                    found.append((rank, (index[entry], path, is_sure)))
            return [row for _, row in sorted(found)]

        given = [f"{e.key} {e.title} {e.doi} {e.url} {e.year} {e.authors[:3]}" for e in entries]
        given += [f"{path} {text and text.hash}" for path, text in texts.items()]
        content = state.fingerprint("\n".join(given).encode(errors="replace"))
        rows = state.remember(self.project.files, "identified", content, match)
        taken = {path for _, path, is_sure in rows if is_sure}
        self.likely = {entries[position]: path for position, path, _ in rows if path not in taken}
        return {entries[position]: path for position, path, is_sure in rows if is_sure}

    def _opening(self, text: Text | None) -> list[str]:
        """The pages after the first among which a book's title page may be."""
        return self.store.body(text)[0].split(PAGE_BREAK, 9)[1:9] if text and text.pages > 1 else []

    def _choose(
        self, entry: Entry, leads: Leads, identified: str | None, known: _Remembered, unread: str
    ) -> Holding:
        if leads.certain:
            holding = self._hold(entry, leads.certain, "path")
            if holding.cause != causes.MISSING:
                return holding
        if leads.namesake:
            text = self.ingest.text(leads.namesake)
            if not text or title_pages.agrees(entry, self.store.head(text)):
                identified = leads.namesake if text or not identified else identified
        # A file with no text is better than none, as it may only need OCR.
        if identified and (self.ingest.text(identified) or not leads.fallback):
            return self._hold(entry, [identified], "content")
        kept = [
            Source(self.store, text, link.path, entry)
            for link in known.links(entry)
            if (text := self.ingest.texts.get(link.hash))
            and not self.project.files.is_later(link.path)
            and not self.project.files.is_file(link.path)
        ]
        if kept and (suffix(kept[0].path) == ".pdf" or not leads.fallback):
            return Holding(self._with_second(kept), path=kept[0].path, how="corpus")
        if unread:  # a PDF that is not read yet may turn out to be this entry's
            return Holding([], unread)
        if leads.fallback:
            return self._hold(entry, [leads.fallback], "path")
        if recorded := leads.recorded or next(iter(leads.certain), ""):
            is_read = suffix(recorded) in SUFFIXES
            return Holding([], causes.MISSING if is_read else causes.UNSUPPORTED, recorded)
        return _NOTHING

    def _hold(self, entry: Entry | None, paths: list[str], how: str) -> Holding:
        """Only a readable main file makes a source: a supplement alone cannot speak for it."""
        if not self.ingest.text(paths[0]):
            return Holding([], self.ingest.cause(paths[0]), paths[0], how)
        files = self.project.files
        texts = ((path, self.ingest.text(path)) for path in paths)
        sources = [
            Source(self.store, text, path, entry, files.absolute(path))
            for path, text in texts
            if text
        ]
        return Holding(self._with_second(sources), "", paths[0], how)

    def _with_second(self, sources: list[Source]) -> list[Source]:
        """Add Docling's readings, but for a flawed one of a file that was read well."""
        return sources + [
            Source(self.store, text, first.found_at, first.entry)
            for first in sources
            if (text := self._second_texts.get(first.row.hash)) and text != first.row
            if first.flaw or text.quality == causes.GOOD
        ]

    def _record(self, before: list[Link]) -> None:
        """Remember each key's text, for machines that lack the file."""
        now = [
            Link(entry.key, entry.title, entry.doi, source.path, source.row.hash)
            for entry, holding in self._holdings.items()
            for source in holding.sources
            if source.row == self.ingest.texts.get(source.row.hash)
        ]
        if set(now) <= set(before) or not self.ingest.lock():
            return
        current = _Remembered(now)
        with self.store.transaction():
            kept = [link for link in self.store.links() if not current.same_key(link)]
            self.store.set_links(kept + list(dict.fromkeys(now)))


class _Remembered:
    """Links by key, and by work for a key that was renamed."""

    def __init__(self, links: list[Link]) -> None:
        self._by_key: dict[str, list[Link]] = {}
        self._by_work: dict[str, Link] = {}
        for link in links:
            self._by_key.setdefault(link.key, []).append(link)
            self._by_work.setdefault(link.doi or link.title, link)

    def same_key(self, other: Entry | Link) -> list[Link]:
        links = self._by_key.get(other.key, [])
        return [link for link in links if same_work(link.title, link.doi, other.title, other.doi)]

    def links(self, entry: Entry) -> list[Link]:
        if entry.key in self._by_key:
            return self.same_key(entry)
        link = self._by_work.get(entry.doi or entry.title)
        return self.same_key(link) if link and (entry.doi or len(squash(entry.title)) > 24) else []
