"""Wording that is nobody's: titles, names, terms of art, notation and set formulas."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from chitlint.base.patterns import lazy
from chitlint.checks.verbatim import formulas
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.scan import NEAR_CONTENT, SHORTEST, Passage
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
_LONGEST_ITALIC_TITLE, _LONGEST_TEMPLATE = 15, 200  # words
_BESIDE = 400  # characters
_ENGLISH = language.FUNCTION_WORDS["english"]
#: Words in common. A short passage is easily a name or a term, and a long one never is.
_SHORT, _LONG = 10, 20
#: One between them is a copy if this share of its words are shared, and for fewer than so many
#: words, this share of the source's too...
_CLOSELY, _CLOSE_WORDS = 0.72, 12
#: ...or if it has so many words that its source seldom uses, and so are not the field's terms.
_DISTINCTIVE = 3
_SELDOM, _WORDS_PER_USE = 5, 2_000
#: A short near-copy that fills less of its stretch of the source is put together by chance.
_SPARSE = 0.45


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
        block, start, end = self._draft.piece(alignment.start, alignment.end)
        around = block.text[max(0, start - _BESIDE) : end + _BESIDE].split()
        is_short = len(block.text.split()) <= _LONGEST_TEMPLATE
        if is_short and formulas.BOILERPLATE.search(" ".join(around)):
            return True
        matched, span = len(alignment.matched), alignment.end - alignment.start
        if is_exact and matched < SHORTEST:  # it shares numbers too, and those are nobody's terms
            return False
        own = self._own_words(passage, block)
        if len(own) < SHORTEST and (matched < _SHORT or len(own) < matched / 3):
            return True
        if is_unspaced(block.text[start]) or matched >= max(_LONG, _SPARSE * span):
            return False
        in_source = sum(last - first for first, last in alignment.stretches)
        is_scattered = not is_exact and matched < _SPARSE * in_source
        minor = language.FUNCTION_WORDS.get(language.guess(block.text), _ENGLISH)
        if matched >= _LONG:  # the alignment takes another language's function words for content
            return is_scattered and minor is not _ENGLISH
        content = {n for n, word in own if words.is_content(n) and word.lower() not in minor}
        if not is_exact and minor is not _ENGLISH and len(content) < NEAR_CONTENT:
            return True
        widest = span if matched >= _CLOSE_WORDS else max(span, in_source)
        if widest >= _SHORT and matched >= _CLOSELY * widest:
            return False
        return is_scattered or self._distinctive(content, source) < _DISTINCTIVE

    def _own_words(self, passage: Passage, block: Block) -> list[tuple[int, str]]:
        """The number and the text of each shared word that is in no title, term or formula."""
        alignment, found = passage.alignment, []
        spans = list(_common_spans(block, with_names=len(alignment.matched) < _SHORT))
        for at in alignment.matched - self._in_titles(alignment.start, alignment.end):
            _, first, last = self._draft.piece(at, at + 1)
            if not any(low <= first < high for low, high in spans):
                found.append((self._draft.words[at], block.text[first:last]))
        return found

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


def _common_spans(block: Block, *, with_names: bool) -> Iterator[tuple[int, int]]:
    text = block.text.replace("\n", " ")
    for pattern in (formulas.PHRASE, _SYMBOL):
        yield from (found.span() for found in pattern.finditer(text))
    if with_names and not text.isupper():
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
