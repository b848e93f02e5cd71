"""The works that a quotation may be from."""

from __future__ import annotations

import posixpath
from functools import lru_cache
from typing import NamedTuple

from chitlint.base.files import join
from chitlint.checks import Context
from chitlint.checks.claims import Claim
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.project.library import Lookup


class Candidate(NamedTuple):
    """With no *sources*, *reason* says why."""

    name: str
    sources: list[Source]
    reason: str = ""
    locator: str = ""


def attributed(claim: Claim, context: Context) -> list[Candidate]:
    """The works that the draft ties it to."""
    locators = {citation.key: claim.locator or citation.locator for citation in claim.citations}
    candidates = [cited(key, locator, context) for key, locator in locators.items()]
    folder = posixpath.dirname(claim.quotation.pieces[0].block.file.path)
    return candidates + [_linked(folder, target, context) for target in claim.links]


def nearby(claim: Claim, context: Context) -> list[Source]:
    """The sources of the other works that its sentence names or its section cites."""
    own = {context.library.resolve(citation.key) for citation in claim.citations}
    others = (cited(key, "", context) for key in nearby_keys(claim, context) if key not in own)
    return [source for candidate in others for source in candidate.sources]


def nearby_keys(claim: Claim, context: Context) -> list[str]:
    """The works of an author whom its sentence names come first, and then the nearest cited."""
    keys = filter(None, map(context.library.resolve, claim.section_keys))
    return list(dict.fromkeys([*named_keys(claim, context), *keys]))


def named_keys(claim: Claim, context: Context) -> list[str]:
    by_name = _by_first_author(context.library.lookup) if claim.names else {}
    return [key for name in claim.names for key in by_name.get(squash(name), ())]


@lru_cache(maxsize=8)
def _by_first_author(lookup: Lookup) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, entry in lookup.entries.items():
        for word in " ".join(entry.authors[:1]).split()[-1:]:
            found.setdefault(squash(word), []).append(key)
    return found


def cited(key: str, locator: str, context: Context) -> Candidate:
    entry = context.library.entry(key)
    holding = context.shelf.holding(entry)
    reason = "" if holding.sources else holding.reason
    return Candidate(entry.key if entry else key, holding.sources, reason, locator)


def _linked(folder: str, target: str, context: Context) -> Candidate:
    from urllib.parse import unquote

    name = unquote(target.partition("#")[0])
    path = join(name.lstrip("/")) if name.startswith("/") else join(folder, name)
    if path.startswith("../"):
        return Candidate(target, [], "the link leads out of the repository. Link to a file in it.")
    if not context.project.files.is_file(path):
        return Candidate(path, [], "the link is dead: there is no such file. Correct it.")
    holding = context.shelf.linked(path)
    return Candidate(path, holding.sources, "" if holding.sources else holding.reason)
