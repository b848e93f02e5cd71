"""An entry, whatever file it came from."""

from __future__ import annotations

import re
import unicodedata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

DOI = r"10\.\d{4,9}/\S+"


class Entry:
    __slots__ = (
        *("path", "key", "line", "title", "doi", "authors", "pages", "attachments", "year"),
        *("parents", "url", "is_book"),
    )

    def __init__(
        self,
        path: str,
        key: str,
        line: int,
        title: str,
        doi: str,
        authors: list[str],
        pages: str,
        attachments: list[str],
        date: str,
        parents: Sequence[str] = (),
        url: str = "",
        is_book: bool = False,
    ) -> None:
        #: The bibliography that holds it.
        self.path = path
        self.key = key
        self.line = line
        self.title = title
        self.doi = doi
        #: Family names.
        self.authors = authors
        self.pages = pages
        #: Every plausible reading of the paths that it records, as written.
        self.attachments = attachments
        #: Four digits, or "".
        self.year = (
            date
            if len(date) == 4 and date.isdecimal()
            else "".join(re.findall("[0-9]{4}", date)[:1])
        )
        #: The keys that it inherits from, by ``crossref`` or ``xdata``; the nearest first.
        self.parents = parents
        self.url = url
        self.is_book = is_book

    def row(self) -> list[Any]:
        """The constructor's arguments after *path*, for the cache."""
        return [getattr(self, name) for name in self.__slots__[1:]]


class Parsed:
    """All that was learnt from one bibliography."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        #: Keys of entries behind ``%`` or inside ``@comment``, which only BibTeX reads.
        self.commented: list[str] = []
        #: From an ``ids`` field's name to the entry's key; only biber reads them.
        self.aliases: dict[str, str] = {}
        #: (key or "", line, cause, keys that may be lost in it)
        self.broken: list[tuple[str, int, str, list[str]]] = []
        #: JabRef's folders for attachments.
        self.folders: list[str] = []


def squash(text: str) -> str:
    """Lower-case letters and digits only, for comparing titles and names."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    return re.sub(r"[\W_]+", "", text.casefold())


def clean_doi(text: str) -> str:
    found = re.search(DOI, text.replace("\\", "")) if "10." in text else None
    return found[0].rstrip(".,;}").lower() if found else ""


def same_work(title: str, doi: str, other_title: str, other_doi: str) -> bool:
    """Whether two descriptions may name one work. A corrected title or DOI still does."""
    if doi and doi == other_doi:
        return True
    first, second = squash(title), squash(other_title)
    if not first or not second:
        return not (doi and other_doi)
    if first == second:
        return True
    if doi and other_doi:
        return False
    if re.findall(r"\d+", first) != re.findall(r"\d+", second):  # part 1 and part 2
        return False
    from difflib import SequenceMatcher

    shorter, longer = sorted((first, second), key=len)
    lost_subtitle = len(shorter) >= 15 and longer.startswith(shorter)
    return lost_subtitle or SequenceMatcher(None, first, second, autojunk=False).ratio() >= 0.9
