"""A source's text, prepared for searching."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from chitlint.base.patterns import lazy
from chitlint.matching.folding import BREAK, GARBLED, fold, skeleton

PAGE_BREAK = "\f"
_CHUNK = 1024
_STRETCH = 4096
_LINE_OPENING = lazy(r"(\n\s*+)(?=[(\[“‘\"'−–-]{0,3}([^\W\d]{1,3}|\d{1,3}|.))")


def blank(text: str, spans: Sequence[Sequence[int]]) -> str:
    """*text* with spaces in place of *spans*, so that offsets and page breaks stay."""
    pieces, done = [], 0
    for start, end in sorted(spans, key=lambda span: span[0]):
        start = max(start, done)
        if start < end:
            pages = text[start:end].split(PAGE_BREAK)
            pieces += [text[done:start], PAGE_BREAK.join(" " * len(page) for page in pages)]
            done = end
    return "".join([*pieces, text[done:]])


class SourceText:
    """*furniture* is what interrupts the text on a page: headers, footers and line numbers.

    *paged* says that the lines are a typesetter's, so that a float may come between two of them.
    """

    def __init__(
        self, raw: str, furniture: Sequence[Sequence[int]] = (), *, paged: bool = True
    ) -> None:
        self._raw = raw
        self._furniture = furniture
        self.text = blank(raw, furniture)
        self.paged = paged
        self._openings: dict[int, dict[str, list[tuple[int, int]]]] = {}

    def with_furniture(self, wording: str) -> SourceText | None:
        """A second reading, if *wording* may run into a line wrongly taken for furniture."""
        lines = {self._raw[start:end] for start, end in self._furniture}
        letters, numbers = skeleton(wording), set(re.findall(r"\d+", wording))
        for line in lines:
            theirs = skeleton(line)
            overlaps = theirs[:12] in letters or theirs[-12:] in letters or letters in theirs
            if overlaps if theirs else line.strip() in numbers:
                return self.whole
        return None

    @cached_property
    def whole(self) -> SourceText:
        """The same offsets, with the furniture left in."""
        return SourceText(self._raw, paged=self.paged)

    def _line_openings(self, stretch: int) -> dict[str, list[tuple[int, int]]]:
        if stretch not in self._openings:
            found = self._openings[stretch] = {}
            for line in _LINE_OPENING.finditer(self.text, stretch * _STRETCH):
                if line.start() >= (stretch + 1) * _STRETCH:
                    break
                found.setdefault(fold(line[2])[:3], []).append(line.span(1))
        return self._openings[stretch]

    def lines_opening(self, folded: str, low: int, high: int) -> list[tuple[int, int]]:
        """The line breaks between two offsets after which the text may go on as *folded* does."""
        prefixes = {folded[:length] for length in (1, 2, 3)}
        tables = map(self._line_openings, range(low // _STRETCH, high // _STRETCH + 1))
        breaks = (span for table in tables for prefix in prefixes for span in table.get(prefix, []))
        return sorted(span for span in breaks if low <= span[0] < high)

    @cached_property
    def _chunks(self) -> list[str]:
        return [skeleton(self.text[at : at + _CHUNK]) for at in range(0, len(self.text), _CHUNK)]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._chunks))]

    @cached_property
    def letters(self) -> str:
        return "".join(self._chunks)

    @cached_property
    def has_unnamed_glyphs(self) -> bool:
        """Whether words hold private or unknown characters, which are usually ligatures."""
        return bool(re.search(f"[{GARBLED}\ue000-\uf01f][a-z]", self.text))

    @cached_property
    def has_broken_fonts(self) -> bool:
        """Whether signs came out as other characters, as in ``n 5 12`` for ``n = 12``."""
        signs = r"\b[nN] ?5 ?\d|\b[pP] ?, ?0?\.\d|\w ¼ \d|\d ?þ| 5 \d+\.\d"
        return self.paged and (GARBLED in self.text or bool(re.search(signs, self.text)))

    @cached_property
    def _one_line(self) -> str:
        return self.text.replace(BREAK, "").replace(" \n", " ").replace("\n", " ")

    def has_literally(self, words: str) -> bool:
        """A quick test that allows for line ends and nothing else."""
        return words in self._one_line

    def literal_starts(self, words: str) -> list[int]:
        """Where *words* stand just as they are, but for line ends and the first letter."""
        text, rest = self.text.replace("\n", " "), words[1:20]
        starts: list[int] = []
        at = 0
        while len(starts) < 20 and (at := text.find(rest, at + 1)) > 0:
            starts.append(at - 1)
        return starts

    def offset(self, letter: int) -> int:
        """Where in the text the letter at an index of ``letters`` stands."""
        if letter >= self._starts[-1]:
            return len(self.text)
        chunk = bisect_right(self._starts, letter) - 1
        low, high = chunk * _CHUNK, min((chunk + 1) * _CHUNK, len(self.text))
        wanted = letter - self._starts[chunk]
        while high - low > 1:
            middle = (low + high) // 2
            before = len(skeleton(self.text[low:middle]))
            if before <= wanted:
                low, wanted = middle, wanted - before
            else:
                high = middle
        return low

    def occurrences(self, letters: str, most: int) -> Iterator[int]:
        at = -1
        for _ in range(most):
            if (at := self.letters.find(letters, at + 1)) < 0:
                return
            yield self.offset(at)

    def pages(self, start: int, end: int) -> list[int]:
        """The physical pages of a stretch, from 1; none for a source that has no pages."""
        if not self.paged:
            return []
        first = self.text.count(PAGE_BREAK, 0, start) + 1
        return list(range(first, first + self.text.count(PAGE_BREAK, start, end) + 1))

    def excerpt(self, start: int, end: int, skips: Sequence[tuple[int, int]] = ()) -> str:
        """A stretch on one line, less *skips*, with words mended that a line end had split."""

        def mend(split: re.Match[str]) -> str:
            hyphenated = f"{split[1]}-{split[2]}"
            is_compound = not split[2].islower() or hyphenated in self.text
            return hyphenated if is_compound else split[1] + split[2]

        stretch = blank(self.text[start:end], [(a - start, b - start) for a, b in skips])
        if BREAK in stretch:
            stretch = re.sub(rf"(\w*){BREAK}\s*(\w*)", mend, stretch)
        return " ".join(stretch.split())
