"""Matches a PDF that no entry points at with its entry, by DOI or title."""

from __future__ import annotations

import re
from itertools import pairwise

from chitlint.library.entries import Entry, squash
from chitlint.matching.folding import BREAK

_DOI = re.compile(r"10\.\d{4,9}/\S+")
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
        # Only the first DOI on the page is taken to be the work's own.
        if dois and dois[0] in self._by_doi:
            return self._by_doi[dois[0]]
        return [entry for rank, entry in by_title if rank == by_title[0][0]]

    def _titled(self, head: str) -> list[tuple[tuple[int, int], Entry]]:
        """Entries whose title fills whole lines: the earliest first, then the longest."""
        lines = [squash(line) for line in head.split("\n")]
        text, found, at = "".join(lines), [], 0
        ends = {len("".join(lines[: count + 1])) for count in range(len(lines))}
        for line in lines:
            if at > _TITLE_ZONE:
                break
            for title, entry in self._by_title.get(text[at : at + _PREFIX], []) if line else []:
                fills_line = any(at + len(title) + slack in ends for slack in range(3))
                if text.startswith(title, at) and (fills_line or _has_author(entry, text)):
                    found.append(((at, -len(title)), entry))
            found += [
                ((at, -len(title)), entry)
                for title, entry in self._short
                if title == line and (at == 0 or _has_author(entry, text))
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
    text = squash(head)
    if entry.doi and squash(entry.doi) in text:
        return True
    words = [squash(word) for word in entry.title.split() if len(word) > 3]
    if not words:
        return None
    if squash(entry.title) in text:
        return True
    pairs = [first + second for first, second in pairwise(words)]
    flat = "".join(squash(word) for word in head.replace(BREAK, "").split() if len(word) > 3)
    return bool(pairs) and sum(pair in flat for pair in pairs) >= 0.6 * len(pairs)
