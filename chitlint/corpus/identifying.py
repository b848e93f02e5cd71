"""Matches a PDF that no entry points at with its entry, by DOI or title."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise

from chitlint.base.patterns import lazy
from chitlint.library.entries import DOI, Entry, squash
from chitlint.matching.folding import BREAK

_DOI = lazy(DOI)
#: A title further into the page than this many letters is more likely cited than the work's own.
_TITLE_ZONE = 1_500
_SHORT_TITLE = 25
_PREFIX = 12


class Identifier:
    def __init__(self, entries: list[Entry]) -> None:
        self._by_doi: dict[str, list[Entry]] = {}
        self._by_title: dict[str, list[tuple[str, Entry]]] = {}
        self._short: list[tuple[str, Entry]] = []
        for entry in entries:
            if entry.doi:
                self._by_doi.setdefault(entry.doi, []).append(entry)
            title = squash(entry.title)
            if len(title) >= _SHORT_TITLE:
                self._by_title.setdefault(title[:_PREFIX], []).append((title, entry))
            elif len(title) > 3:
                self._short.append((title, entry))

    def entries_of(self, head: str) -> list[Entry]:
        """The entries for the work that *head* opens: several only if they are duplicates."""
        head = re.split(r"(?im)^\s*(?:references|bibliography)\s*$", head)[0]
        dois, by_title = _dois(head), self._titled(head)
        if confirmed := [entry for _, entry in by_title if entry.doi in dois]:
            return [entry for entry in confirmed if entry.doi == confirmed[0].doi]
        # A DOI after the first may be of a work that is cited, unless its author is there too.
        text = squash(head)
        for doi in dois:
            own = [e for e in self._by_doi.get(doi, []) if doi == dois[0] or _has_author(e, text)]
            if own and not (by_title and doi != dois[0]):
                return own
        return [entry for rank, entry in by_title if rank == by_title[0][0]]

    def _titled(self, head: str) -> list[tuple[tuple[int, int], Entry]]:
        """Entries whose title starts a line: the earliest first, then the longest."""
        lines = [squash(line) for line in head.split("\n")]
        text, found, at = "".join(lines), [], 0
        ends = set(accumulate(map(len, lines)))
        for line in lines:
            is_early = at <= _TITLE_ZONE
            for title, entry in self._by_title.get(text[at : at + _PREFIX], []) if line else []:
                fills_line = any(at + len(title) + slack in ends for slack in range(3))
                # Some publishers draw the title last, so lateness alone rules nothing out.
                signs = is_early + fills_line + _has_author(entry, text)
                if text.startswith(title, at) and signs >= 2:
                    found.append(((at, -len(title)), entry))
            found += [
                ((at, -len(title)), entry)
                for title, entry in self._short
                if title == line and is_early and (at == 0 or _has_author(entry, text))
            ]
            at += len(line)
        return sorted(found, key=lambda item: item[0])


def _has_author(entry: Entry, text: str) -> bool:
    return any(squash(name) in text for name in entry.authors[:1] if name)


def _dois(head: str) -> list[str]:
    found = _DOI.findall(head.replace(BREAK, "-"))
    return [doi.rstrip(".,;)]").lower() for doi in found]


def agrees(entry: Entry, head: str) -> bool | None:
    """Whether a file seems to be the entry's work; None if the entry gives nothing to go by."""
    if entry.title and squash(entry.title) in squash(head[:600]):  # the usual case, and quick
        return True
    text = squash(head)
    if entry.doi and squash(entry.doi) in text:
        return True
    if not entry.title or squash(entry.title) in text:
        return True if entry.title else None
    pairs = list(pairwise(_long_words(entry.title)))
    theirs = set(pairwise(_long_words(head)))
    return bool(pairs) and sum(pair in theirs for pair in pairs) >= 0.6 * len(pairs)


def _long_words(text: str) -> list[str]:
    return re.findall(r"\w{4,}", text.replace(BREAK, "").casefold())
