"""Each cited claim with the sources that it is to be held to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from chitlint.base.findings import NotChecked, Result, plural
from chitlint.checks import Context
from chitlint.corpus.source import Source
from chitlint.manuscript.document import Document
from chitlint.manuscript.statements import Statement, statements
from chitlint.matching import language
from chitlint.project import dossier

DIGEST = "a digest's sentences are checked word for word by `chitlint digest`"


class Cited(NamedTuple):
    """One work in a citation. With no *sources*, *reason* says why."""

    name: str
    sources: list[Source]
    reason: str


@lru_cache(maxsize=64)
def statements_of(document: Document) -> list[Statement]:
    return statements(document)


@lru_cache(maxsize=64)
def language_of(document: Document) -> str:
    """It goes by blocks from all over the draft, as an abstract may be in another language."""
    sample = document.blocks[:: len(document.blocks) // 100 + 1]
    return language.guess(" ".join(block.text[:200] for block in sample))


def is_no_digest(context: Context) -> bool:
    return dossier.genre(context.project, context.document) != "digest"


def works(statement: Statement, context: Context) -> list[Cited]:
    found = {}
    for citation in statement.citations:
        entry = context.library.entry(citation.key)
        holding, name = context.shelf.holding(entry), entry.key if entry else citation.key
        found[name] = Cited(name, holding.best, "" if holding.sources else holding.reason)
    return list(found.values())


def claims(
    context: Context, result: Result, counted: Iterable[str]
) -> Iterator[tuple[Statement, list[Cited]]]:
    """Each cited claim with its works. It starts the result's counts, as ``summary`` reads them."""
    result.counts = dict.fromkeys([*counted, "not_checked", "no_claim"], 0)
    for statement in statements_of(context.document):
        if statement.text:
            yield statement, works(statement, context)
        else:
            result.count("no_claim", len(statement.citations))


def not_checked(result: Result, statement: Statement, work: Cited, reason: str = "") -> None:
    place, extent = statement.place, "place" if work.sources else "source"
    result.count("not_checked")
    result.not_checked.append(
        NotChecked(place.path, place.line, work.name, reason or work.reason, extent=extent)
    )


def summary(
    counts: dict[str, int], verb: str, labels: dict[str, str]
) -> tuple[dict[str, Any], str]:
    """*labels* names each count of citations."""
    total = sum(counts[name] for name in labels)
    parts = ", ".join(f"{counts[name]:,} {label}" for name, label in labels.items())
    text = f"{plural(total, 'citation')} {verb}" + f": {parts}" * bool(total)
    if counts["no_claim"]:
        text += f"; {counts['no_claim']:,} with no claim passed over"
    return dict(counts), text
