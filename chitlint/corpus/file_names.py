"""What a file's name says about which work it is."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from chitlint.base.files import stem
from chitlint.corpus.title_pages import SEPARATOR, SHORT_TITLE
from chitlint.library.entries import Entry, squash
from chitlint.matching.language import FUNCTION_WORDS

_MINOR = frozenset().union(*FUNCTION_WORDS.values(), ["etal", "pdf", "doc", "final", "paper"])
#: A name with one of these words that its entry's title lacks is that of a text on the work.
_ABOUT = frozenset(
    """review reviews rezension notes note summary slides talk poster presentation reply response
    comment comments erratum supplement supplementary appendix abstract toc contents""".split()
)


def words_of(text: str) -> list[str]:
    """The words of a name or a title, which capitals and digits part too."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text))
    parted = re.sub(r"(?<=[A-Za-z])(?=[A-Z][a-z])", " ", plain)
    return re.findall(r"[^\W\d_]+|\d+", parted.casefold())


class Likeness(NamedTuple):
    """How a name compares with one entry."""

    authors: int
    has_year: bool
    #: How many letters of the title it has, and whether they are the title or a whole part of it.
    title_letters: int
    has_title: bool
    title_words: int
    #: The words in it that the entry does not account for.
    others: list[str]

    @property
    def is_about(self) -> bool:
        return not _ABOUT.isdisjoint(self.others)

    @property
    def has_other_year(self) -> bool:
        return any(re.fullmatch(r"(?:19|20)\d\d", word) for word in self.others)


class FileName:
    def __init__(self, path: str) -> None:
        self.words = words_of(stem(path))
        self.letters = "".join(self.words)

    def _has(self, letters: str) -> bool:
        """Whether some words in a row spell *letters*."""
        starts = (n for n, word in enumerate(self.words) if letters.startswith(word))
        tails = (self.words[start:] for start in starts)
        return any(letters == "".join(t[:n]) for t in tails for n in range(1, len(t) + 1))

    def likeness(self, entry: Entry) -> Likeness:
        names = [name for name in map(squash, entry.authors[:3]) if name]
        authors = [name for name in names if self._has(name)]
        title, title_words = squash(entry.title), set(words_of(entry.title))
        parts = [
            part for part in (title, *map(squash, SEPARATOR.split(entry.title))) if len(part) > 2
        ]
        whole = max((part for part in parts if self._has(part)), key=len, default="")
        opening = self._opening_of(title)
        known = {*title_words, *(word for name in entry.authors for word in words_of(name))}
        telling = [word for word in self.words if word not in _MINOR and len(word) > 1]
        shared = {word for word in telling if word in title_words and word not in names}
        others = [
            word
            for word in telling
            if word not in known and word != entry.year and not (word.isdigit() and len(word) < 4)
            if not (opening and (word in opening or opening in word))
        ]
        return Likeness(
            authors=len(authors) if names and names[0] in authors else 0,
            has_year=entry.year in self.words,
            title_letters=max(len(whole), len(opening), sum(map(len, shared))),
            has_title=bool(whole or opening),
            title_words=len(shared),
            others=others,
        )

    def is_in_address(self, url: str) -> bool:
        """Whether three words in a row, which are long together, spell a part of a web address."""
        runs = ("".join(self.words[at : at + 3]) for at in range(len(self.words) - 2))
        return bool(url) and any(len(run) > 15 and run in squash(url) for run in runs)

    def _opening_of(self, title: str) -> str:
        """The start of a long title, as far as the name has it before it is cut off."""
        at = self.letters.find(title[:SHORT_TITLE]) if len(title) >= SHORT_TITLE else -1
        rest = self.letters[at:] if at >= 0 else ""
        length = next(
            (n for n, (a, b) in enumerate(zip(rest, title, strict=False)) if a != b), len(rest)
        )
        is_cut_off = length >= len(rest) - 3 or length >= 0.6 * len(title)
        return title[:length] if is_cut_off else ""
