"""What the opening pages of a PDF say about which work it is."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import accumulate, pairwise

from chitlint.library.entries import DOI, Entry, squash
from chitlint.matching.folding import BREAK

#: What parts a title from a site's name, a chapter's number or a subtitle on one line.
SEPARATOR = re.compile(r"\s[-–—|·•:]\s|[:|]\s|\s(?=https?://)|, In: ")
_NUMBERING = re.compile(r"(?im)^\s*(?:chapter|kapitel|chapitre)?\s*\d{1,2}\.?\s+(?=\w)")
_REFERENCES = re.compile(r"(?im)^\s*(?:references|bibliography)\s*$")
#: Signs that a page is about a work, or lists it, and is not the work.
_ABOUT = re.compile(
    r"(?im)^\W*(?:book reviews?|reviews?|rezension|buchbesprechung|comptes? rendus?|erratum|"
    r"corrigendum)\W*$|reviewed by(?!:)|reviewed work|^\W*review(?: of|:)|rezensiert von"
)
_BYLINE = re.compile(r"(?m)^(?:[Bb]y )?[A-Z][a-z]+(?: [A-Z]\.)* [A-Z][a-z]+\W*(?:$|,| and )")
_LIST_OF_BOOKS = re.compile(
    r"(?i)also by|same author|other (?:titles|books)|in (?:this|the) series"
)
#: Distances in letters: the top of a page, and from a title to its author's name.
_TOP, _BESIDE = 300, 400
#: A title with fewer letters may be any work's, or a heading.
SHORT_TITLE = 25
_TITLE_PAGE_LETTERS = 300


class Page:
    """A PDF's metadata and first page, or a later page that may be its title page."""

    def __init__(self, text: str) -> None:
        self.text = _REFERENCES.split(text)[0]
        lines = _NUMBERING.sub(lambda number: f"{number[0]}\n", self.text).split("\n")
        pieces = [squash(piece) for line in lines for piece in SEPARATOR.split(line)]
        self.letters = "".join(pieces)
        #: The offsets in *letters* at which a line, or a part of one, starts or ends.
        self.breaks = sorted({0, *accumulate(map(len, pieces))})

    @cached_property
    def dois(self) -> list[str]:
        found = re.findall(DOI, self.text.replace(BREAK, "-"))
        return [doi.rstrip(".,;)]").lower() for doi in found]

    @cached_property
    def words(self) -> set[str]:
        return set(map(squash, re.findall(r"[^\W\d_]+", self.text)))

    @cached_property
    def addresses(self) -> set[str]:
        """The web addresses in the header or footer that a browser prints."""
        lines = [line for line in self.text.split("\n") if line.strip()]
        is_printed = re.search(r"(?m)^\d+ (?:of|von|sur|de) \d+\b|\s\d+/\d+$", self.text)
        edges = " ".join(lines[:4] + lines[-4:]) if is_printed else ""
        return set(map(address, re.findall(r"https?://\S+", edges)))

    @property
    def has_byline(self) -> bool:
        """Whether a line near the top looks like people's names."""
        return bool(_BYLINE.search(self.text, 0, 700))

    @property
    def may_be_title_page(self) -> bool:
        return 0 < len(self.letters) < _TITLE_PAGE_LETTERS and not _LIST_OF_BOOKS.search(self.text)

    def is_about(self, entry: Entry) -> bool:
        """Whether it is a review of the entry's work, or a notice on it."""
        is_own_word = re.search(r"(?i)review|errat|corrig|rezension", entry.title)
        about = _ABOUT.search(self.text, 0, 800)
        is_article_kind = about and squash(about[0]) in ("review", "reviews")
        return bool(about and not is_own_word and not is_article_kind)

    def title_at(self, title: str) -> int | None:
        """Where a squashed title stands on lines of its own, or starts one near the top."""
        at = -1
        while title and (at := self.letters.find(title, at + 1)) >= 0:
            slack = 3 if len(title) >= SHORT_TITLE else 1  # for a footnote's mark
            ends_line = any(at + len(title) + extra in self.breaks for extra in range(slack))
            if at in self.breaks and (ends_line or (at < _TOP and len(title) >= SHORT_TITLE)):
                return at
        return None

    def nearly_title_at(self, title: str) -> int | None:
        """The same for a title with a few letters misread or a word changed, near the top."""
        from rapidfuzz import fuzz

        near = fuzz.partial_ratio_alignment(title, self.letters[:1_500], score_cutoff=91)
        if not near or near.src_end - near.src_start < len(title):
            return None
        numbers = (
            re.findall(r"\d+", t) for t in (title, self.letters[near.dest_start : near.dest_end])
        )
        edges = (near.dest_start, near.dest_end)
        fills_lines = all(any(abs(edge - at) <= 4 for at in self.breaks) for edge in edges)
        return near.dest_start if fills_lines and next(numbers) == next(numbers) else None

    def has_author(self, entry: Entry, beside: int | None = None) -> bool:
        """Whether one of the first authors is named, anywhere or *beside* an offset.

        Beside a title or under a byline, a name in the running text is only that of a cited author.
        """
        letters = self.letters
        if beside is not None:
            letters = letters[max(0, beside - _BESIDE) : beside + len(entry.title) + _BESIDE]
        names = [name for name in map(squash, entry.authors[:3]) if name and name in letters]
        if names and (beside is not None or self.has_byline):
            names = [name for name in names if name in self._outside_sentences]
        # A short name may be part of any word. An affiliation's letter may cling to a name.
        whole_words = self.words | {word[:-1] for word in self.words} if names else set()
        return any(len(name) > 5 or name in whole_words for name in names)

    @cached_property
    def _outside_sentences(self) -> str:
        def is_running_text(line: str) -> bool:
            return len(re.findall(r"(?<!\S)[a-z]{4,}[,.;:]?(?!\S)", line)) > 1

        return squash(" ".join(line for line in self.text.split("\n") if not is_running_text(line)))

    def is_dated_otherwise(self, entry: Entry) -> bool:
        """Whether its top has a year, and none on the page is within two of the entry's."""
        pattern = r"(?<!\d)(?:19|20)\d\d(?!\d)"
        if not entry.year or not re.search(pattern, self.text[:400]):
            return False
        return all(abs(int(year) - int(entry.year)) > 2 for year in re.findall(pattern, self.text))


def address(url: str) -> str:
    """A web address without what varies between two ways of writing it."""
    return re.sub(r"^https?://(?:www\.)?|#.*|\\", "", url.strip().lower()).rstrip("/")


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
