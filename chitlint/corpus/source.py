"""One readable source, as the checks see it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from chitlint.base.findings import Evidence, Spot
from chitlint.corpus import causes, layout
from chitlint.corpus.reading import body_pages
from chitlint.corpus.store import Store, Text
from chitlint.library.entries import Entry
from chitlint.matching import facts, language, units, words
from chitlint.matching.support import Passages
from chitlint.matching.text import PAGE_BREAK, SourceText

_FEWEST_WORDS = 5  # on an average page


class Source:
    """Its text is loaded when first needed. One that a draft links to has no entry."""

    def __init__(
        self, store: Store, row: Text, path: str, entry: Entry | None, file: str = ""
    ) -> None:
        self._store = store
        self._file = file
        self.row = row
        self.entry = entry
        self.found_at = path
        self.path = shown(path)
        self.name = entry.key if entry else self.path
        self._spans: dict[int, list[tuple[int, int]]] = {}

    @cached_property
    def _body(self) -> tuple[str, dict[str, Any]]:
        return self._store.body(self.row)

    @cached_property
    def text(self) -> SourceText:
        raw, shape = self._body
        return SourceText(raw, shape["furniture"], paged=bool(self.row.pages))

    @cached_property
    def words(self) -> Sequence[int]:
        return words.unpack(self._store.words(self.row))

    @cached_property
    def language(self) -> str:
        return language.guess(self.text.text[:8_000])

    @property
    def quality(self) -> str:
        """A web page that was printed as pictures has only the browser's headers for text."""
        row = self.row
        is_bare = (
            row.pages > 2 and row.length < _FEWEST_WORDS * row.pages and row.reader == "pdfium"
        )
        return causes.PARTLY_SCANNED if is_bare and row.quality == causes.GOOD else row.quality

    @property
    def flaw(self) -> str:
        """Why words that are not found may still be in the work, or ""."""
        return causes.FLAWS.get(self.quality, "")

    @cached_property
    def body_pages(self) -> list[str]:
        return body_pages(*self._body)

    @cached_property
    def _page_starts(self) -> tuple[list[int], list[int]]:
        """Where each page starts, in words and in characters."""
        characters = accumulate((len(page) + 1 for page in self.body_pages), initial=0)
        return [*accumulate(self._body[1]["page_words"], initial=0)], [*characters]

    @cached_property
    def passages(self) -> Passages:
        return Passages(PAGE_BREAK.join(self.body_pages), self.language)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Those of the work's own running text: no header, and no reference list."""
        return units.sentences(PAGE_BREAK.join(self.body_pages), paged=bool(self.row.pages))

    @cached_property
    def sentence_texts(self) -> list[str]:
        return [self.text.excerpt(*span) for span in self.sentences]

    @cached_property
    def numbers(self) -> set[float]:
        """Those of the work itself, tables included."""
        return facts.values("\n".join(self.body_pages))

    @property
    def edition(self) -> str:
        """Names this very text, in any corpus."""
        return f"{self.row.hash[:20]}-{self.row.reader}-{self.row.length}"

    def section(self, offset: int) -> str:
        return layout.section(self.text.text, offset)

    def word_span(self, position: int) -> tuple[int, int]:
        """Where the word at a position of ``words`` stands in the text."""
        in_words, in_characters = self._page_starts
        page = bisect_right(in_words, position) - 1
        if page not in self._spans:
            self._spans[page] = words.spans(self.body_pages[page])
        start, end = self._spans[page][position - in_words[page]]
        return in_characters[page] + start, in_characters[page] + end

    def printed(self, pages: Sequence[int]) -> list[str]:
        """The numbers printed on physical pages; none unless all are known."""
        labels = self._body[1]["labels"]
        printed = [labels[page - 1] if page <= len(labels) else "" for page in pages]
        return printed if all(printed) else []

    def evidence(
        self, start: int, end: int, text: str | None = None, changes: Sequence[tuple[str, str]] = ()
    ) -> Evidence:
        pages = self.text.pages(start, end)
        text = self.text.excerpt(start, end) if text is None else text
        evidence = Evidence(self.name, self.path, pages, self.printed(pages), text, changes)
        if self._file and self.row.reader == "pdfium":
            top = self.text.text.rfind(PAGE_BREAK, 0, start) + 1
            evidence.spot = Spot(self._file, pages[0], start - top, end - top)
        return evidence


def shown(path: str) -> str:
    """A path for reports. Outside the project only its name, which is the same on any machine."""
    is_outside = path.startswith(("../", "/", "~/")) or path[1:2] == ":"
    return path.rpartition("/")[2] if is_outside else path
