"""Warnings that compare the bibliography with the last commit's or the baseline's."""

from __future__ import annotations

import os
from collections.abc import Iterator

from chitlint.base import state
from chitlint.base.findings import Finding
from chitlint.checks import Context
from chitlint.checks.gate.bibliographies import line_of
from chitlint.checks.gate.rules import CHANGED_ENTRY, UNSOURCED_ENTRY
from chitlint.corpus import store
from chitlint.corpus.locating import Locator
from chitlint.library.bibliography import Bibliography
from chitlint.library.entries import Entry, same_work, squash
from chitlint.project.project import Project


def check(context: Context, before: Project, changed: list[Bibliography]) -> Iterator[Finding]:
    library = context.library
    paths = [b.path for b in library.bibliographies if before.files.is_file(b.path)]
    earlier = [before.bibliography(path) for path in paths] or before.default_bibliographies
    old = {entry.key: entry for b in reversed(earlier) for entry in reversed(b.entries)}
    works = {mark for entry in old.values() for mark in _marks(entry)}
    cited = {library.resolve(citation.key) for citation in context.document.citations}
    new: list[tuple[Bibliography, Entry]] = []
    for bibliography in changed:
        for entry in bibliography.entries:
            if entry.key not in cited or library.entries[entry.key] is not entry:
                continue
            was = old.get(entry.key)
            if was and not same_work(was.title, was.doi, entry.title, entry.doi):
                message = f"`{entry.key}` was {_name(was)}, and is now {_name(entry)}"
                place = line_of(bibliography, entry.line, entry.key)
                yield Finding(CHANGED_ENTRY, place, message, text=entry.title, keys=[entry.key])
            elif not was and works.isdisjoint(_marks(entry)):  # else only its key is new
                new.append((bibliography, entry))
    if new and old and not any(bibliography.problem for bibliography in earlier):
        yield from _unsourced(context, new)


def _marks(entry: Entry) -> set[str]:
    return {entry.doi, squash(entry.title)} - {""}


def _name(entry: Entry) -> str:
    return f"“{entry.title}”" + (f" (doi:{entry.doi})" if entry.doi else "")


def _unsourced(context: Context, new: list[tuple[Bibliography, Entry]]) -> Iterator[Finding]:
    """It opens no PDF: it goes by file names, and by what the corpus already knows."""
    project, entries = context.project, list(context.library.entries.values())
    locator = Locator(project, entries, set(context.document.whole.files))
    leads = {entry.key: locator.leads(entry) for entry in entries}
    sourced = {key for key, lead in leads.items() if lead.certain or lead.namesake or lead.fallback}
    accounted = {path for lead in leads.values() for path in (*lead.certain, lead.namesake)}
    if os.path.exists(os.path.join(project.files.root, state.FOLDER, store.NAME)):
        corpus = store.Store(project.files.root)
        sourced.update(link.key for link in corpus.links())
        accounted.update(corpus.files())
    others = leads.keys() - {entry.key for _, entry in new}
    if 2 * len(others & sourced) <= len(others):  # the files may just be on another machine
        sourced.update(key for key, lead in leads.items() if lead.recorded)
    fresh_pdfs = [path for path in locator.pdfs if path not in accounted]
    lacking = [(bibliography, entry) for bibliography, entry in new if entry.key not in sourced]
    # A PDF that nothing has read yet may be the one that a new entry lacks.
    if 2 * len(others & sourced) <= len(others) or len(fresh_pdfs) >= len(lacking):
        return
    for bibliography, entry in lacking:
        message = (
            f"`{entry.key}` is new and cited, and has no source file, though "
            f"{len(others & sourced):,} of the {len(others):,} other entries have one"
        )
        place = line_of(bibliography, entry.line, entry.key)
        yield Finding(UNSOURCED_ENTRY, place, message, text=entry.key, keys=[entry.key])
