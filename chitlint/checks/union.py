"""Whether every chapter is in the finished book, and every entry is cited."""

from __future__ import annotations

import re
from typing import Any

from chitlint.base.files import stem
from chitlint.base.findings import (
    NOTE,
    WARNING,
    Finding,
    NotChecked,
    Place,
    Result,
    Rule,
    listed,
    plural,
)
from chitlint.checks import Check, Context
from chitlint.project import books, drafts
from chitlint.project.books import Book

LEFT_OUT = Rule(
    "unit-left-out",
    WARNING,
    "A chapter is not in the finished book.",
    "Include it. If it does not belong, list it under `exclude` in .chitlint.yaml.",
    example="thesis.tex has `% \\input{chapters/methods}`, commented out.",
)
OUTSIDE = Rule(
    "cited-outside-units",
    NOTE,
    "The book cites a key that none of its chapters does.",
    "Check that the citation belongs in the root file or its front matter.",
    example="The abstract in thesis.tex cites @pools, and no chapter does.",
)
UNCITED_ENTRY = Rule(
    "uncited-entry",
    NOTE,
    "The bibliography has entries that no draft cites.",
    "Leave them, unless you meant to cite them. `chitlint coverage` shows which may matter.",
    example="refs.bib holds @canopy, whose paragraph was deleted.",
)
_FEW_KEYS = 10


def applies(context: Context) -> bool:
    return context.document.whole is context.document and not context.document.leftover


def run(context: Context) -> Result:
    document, result = context.document, Result(context.document.path)
    result.counts = {"books": 0, "units": 0, "left_out": 0}
    book = books.of(context.project, document)
    if book:
        result.counts = {"books": 1, "units": len(book.units), "left_out": len(book.left_out)}
        result.not_checked += map(NotChecked.of, book.problems)
        result.findings += (_left_out(path, book, context) for path in book.left_out)
        # A unit that could not be read may cite any key.
        if not (book.problems or document.problems or document.gaps):
            result.notes += _outside(book, context)
    result.notes += _uncited(context)
    return result


def _left_out(path: str, book: Book, context: Context) -> Finding:
    resolve = context.library.resolve
    kept = {resolve(key) or key for keys in book.included.values() for key in keys}
    lost = sorted({resolve(key) or key for key in book.left_out[path]} - kept)
    message = f"{path} is not in {context.document.path}"
    message += f", which so loses {plural(len(lost), 'source')}: {listed(lost)}" * bool(lost)
    is_hint = not book.left_out[path]  # a template's unused parts cite nothing
    details = {"unit": path, "lost_keys": lost}
    return Finding(
        LEFT_OUT, _mention(path, book), message, text=path, details=details, is_hint=is_hint
    )


def _mention(path: str, book: Book) -> Place:
    """Where the outline names the unit, as a comment may; else the unit's own first line."""
    name = re.compile(rf"(?m)[^\s].*[{{/ ]{re.escape(stem(path))}(?:\}}|\.[a-zA-Z]{{2,3}}\b).*")
    for file in book.outline:
        if found := name.search(file.text):
            return file.place(*found.span())
    return Place(path, (1, 1), (1, 1))


def _outside(book: Book, context: Context) -> list[Finding]:
    inside = {key for path in book.units for key in book.included.get(path, ())}
    inside.update(key for keys in book.left_out.values() for key in keys)
    outer = [c for c in context.document.citations if c.key not in inside and book.units]
    keys = sorted({citation.key for citation in outer})
    if len(keys) > max(_FEW_KEYS, len(inside)):  # the root file is itself the main text
        return []
    message = f"cited outside any unit: {listed(keys)}"
    return [
        Finding(OUTSIDE, c.place, message, text=message, details={"keys": keys}) for c in outer[:1]
    ]


def _uncited(context: Context) -> list[Finding]:
    """One note for each bibliography, which may well be a whole library's."""
    project, notes = context.project, []
    documents = [context.document, *drafts.select(project, [], prose=True).documents]
    if any(document.problems or document.gaps for document in documents):
        return []
    keys = {citation.key for document in documents for citation in document.citations}
    cited = keys | set(map(context.library.resolve, keys))
    waiting = list(keys)
    while waiting:  # an entry's parents may lie in another file, and have parents there
        entry = context.library.entry(waiting.pop())
        parents = set(entry.parents if entry else ()) - cited
        cited |= parents
        waiting += parents
    for bibliography in context.library.bibliographies:
        if unused := [entry for entry in bibliography.entries if entry.key not in cited]:
            names, line = [entry.key for entry in unused], unused[0].line
            message = f"nothing cites {plural(len(names), 'entry', 'entries')}: {listed(names)}"
            place = Place(bibliography.path, (line, 1), (line, 1))
            notes.append(
                Finding(UNCITED_ENTRY, place, message, text=message, details={"keys": names})
            )
    return notes


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    if not counts["books"]:
        return dict(counts), "no draft is made of several files, so only the entries were checked"
    return dict(counts), f"{plural(counts['units'], 'unit')} in {plural(counts['books'], 'book')}"


CHECK = Check(
    [LEFT_OUT],
    run,
    summarise,
    notes=[OUTSIDE, UNCITED_ENTRY],
    applies=applies,
    otherwise="it takes a root file, not one of its parts",
    reads_sources=False,
)
