"""Wording that is nobody's: titles, names, terms of art, notation and set formulas."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from chitlint.base.patterns import lazy
from chitlint.checks.verbatim import formulas
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.scan import SHORTEST, Passage
from chitlint.corpus.source import Source
from chitlint.library.entries import Entry, squash
from chitlint.manuscript.document import Block
from chitlint.matching import language, words
from chitlint.matching.folding import is_unspaced

_ABBREVIATION = lazy(r"\(\s*([A-Z][A-Za-z-]*[A-Z])s?\s*(?:\)|\Z)")
_NAME = lazy(r"\b[A-ZÀ-Þ][\w'’-]+(?:\s+(?:(?:of|for|de|van|von)\s+)?[A-ZÀ-Þ][\w'’-]+)+")
_SYMBOL = lazy(
    r"(?<![\w'’])(?![aAI] [a-z]{2})[A-Za-zα-ω](?![^\W\d]|['’])|\b[A-Za-z]{2}(?=[-+=]?\d)"
)
_LONGEST_ITALIC_TITLE = 15  # words
#: With this many words in common, a passage is a copy whatever its words are.
_LONG = 20
#: A shorter one is a copy if so many follow each other this closely on both sides...
_CLOSE_WORDS, _CLOSELY = 12, 0.75
#: ...or if it has so many words that its source seldom uses, and so are not the field's terms.
_DISTINCTIVE = 3
_SELDOM, _WORDS_PER_USE = 5, 2_000
#: A short near-copy that fills less of its stretch of the source is put together by chance.
_SPARSE = 0.5


class CommonWording:
    def __init__(self, draft: DraftWords, entries: list[Entry]) -> None:
        self._draft = draft
        self._entries = entries
        self._uses: dict[Source, Counter[int]] = {}

    @cached_property
    def _titles(self) -> dict[tuple[int, ...], list[list[int]]]:
        """The titles of four words or more, by their first four."""
        found: dict[tuple[int, ...], list[list[int]]] = {}
        for entry in self._entries:
            for title in {entry.title, entry.title.partition(":")[0]}:
                if len(numbers := words.numbers(title)) >= words.GRAM:
                    found.setdefault(tuple(numbers[: words.GRAM]), []).append(numbers)
        return found

    def explains(self, passage: Passage) -> bool:
        """Whether too little of a passage is left once the common wording is taken out."""
        source, alignment, is_exact = passage
        block, start, _ = self._draft.piece(alignment.start, alignment.end)
        if formulas.BOILERPLATE.search(" ".join(block.text.split())):
            return True
        matched, spans = alignment.matched, list(_common_spans(block))
        left = {
            at: block.text[first:last]
            for at in matched - self._in_titles(alignment.start, alignment.end)
            for _, first, last in [self._draft.piece(at, at + 1)]
            if not any(low <= first < high for low, high in spans)
        }
        if len(left) < min(len(matched), SHORTEST + (not is_exact)):
            return True
        if len(left) >= _LONG or is_unspaced(block.text[start]):
            return False
        minor = language.FUNCTION_WORDS.get(language.guess(block.text), frozenset())
        content = {
            self._draft.words[at]
            for at, word in left.items()
            if words.is_content(self._draft.words[at]) and word.lower() not in minor
        }
        in_source = sum(last - first for first, last in alignment.stretches)
        if not is_exact and (len(content) < 5 or len(matched) < _SPARSE * in_source):
            return True
        widest = max(alignment.end - alignment.start, in_source)
        if len(matched) >= max(_CLOSE_WORDS, _CLOSELY * widest):
            return False
        return self._distinctive(content, source) < _DISTINCTIVE

    def _in_titles(self, start: int, end: int) -> set[int]:
        draft, found = self._draft.words, set[int]()
        for at in range(max(0, start - _LONG), end):
            for title in self._titles.get(tuple(draft[at : at + words.GRAM]), ()):
                if draft[at : at + len(title)] == title:
                    found.update(range(at, at + len(title)))
        return found

    def _distinctive(self, content: set[int], source: Source) -> int:
        if source not in self._uses:
            self._uses[source] = Counter(source.words)
        seldom = max(_SELDOM, len(source.words) // _WORDS_PER_USE)
        return sum(self._uses[source][word] <= seldom for word in content)


def _common_spans(block: Block) -> Iterator[tuple[int, int]]:
    text = block.text.replace("\n", " ")
    for pattern in (formulas.PHRASE, _SYMBOL):
        yield from (found.span() for found in pattern.finditer(text))
    if not text.isupper():
        yield from (found.span() for found in _NAME.finditer(text))
    for start, end in block.italics:
        if len(text[start:end].split()) <= _LONGEST_ITALIC_TITLE:
            yield start, end
    for found in _ABBREVIATION.finditer(text):
        yield _spelled_out(text, found), found.end()


def _spelled_out(text: str, abbreviation: re.Match[str]) -> int:
    """Where the term starts that an abbreviation in brackets stands for."""
    capitals, end = re.findall("[A-Z]", abbreviation[1]), abbreviation.start()
    before = list(re.compile(r"[^\W\d_]+").finditer(text, max(0, end - 120), end))
    candidates = before[-len(capitals) - 2 : len(before) - len(capitals) + 2]
    starts = [word.start() for word in candidates if squash(word[0])[:1] == capitals[0].lower()]
    exact = before[-len(capitals) :][:1]
    return next((w.start() for w in exact if w.start() in starts), starts[-1] if starts else end)
