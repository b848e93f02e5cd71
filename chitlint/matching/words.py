"""Text as a sequence of word numbers, and the n-grams by which copies of it are found.

Numerals are not words here, which drops reference markers and page numbers at no cost.
Changing anything in this module changes what the corpus has indexed: raise ``VERSION``.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from zlib import crc32

from chitlint.matching.folding import GARBLED, LETTER, fold, is_unspaced
from chitlint.matching.noise import AUTHOR_YEAR

VERSION = 1
#: Words in an n-gram.
GRAM = 4
#: A source's every second n-gram is indexed, so any five shared words in a row are found.
STRIDE = 2

_WORD = re.compile(rf"{LETTER}+(?:(?:[-‐‑'’]\n?|\xad\s*){LETTER}+)*")
_CITATION = re.compile(AUTHOR_YEAR)
_LIGATURE = re.compile(f"ffi|ffl|ff|fi|fl|{GARBLED}")
_SPLIT = 0


class _Numbers(dict[str, int]):
    def __missing__(self, word: str) -> int:
        if word.isascii() and word.isalpha():
            folded = word.lower()
        elif len(word) > 1 and any(map(is_unspaced, word)):
            self[word] = _SPLIT
            return _SPLIT
        else:
            folded = fold(word)
        # A font may give a private character, or none, for a ligature.
        if "f" in folded or GARBLED in folded:
            folded = _LIGATURE.sub("", folded)
        self[word] = value = crc32(folded.encode(errors="ignore")) or 1
        return value


number = _Numbers().__getitem__


def _without_citations(text: str) -> str:
    return _CITATION.sub(lambda found: " " * len(found[0]), text)


def numbers(text: str) -> list[int]:
    found = list(map(number, _WORD.findall(_without_citations(text))))
    if _SPLIT in found:
        return [number(text[start:end]) for start, end in spans(text)]
    return found


def spans(text: str) -> list[tuple[int, int]]:
    """Where each word of ``numbers(text)`` stands."""
    found = []
    for word in _WORD.finditer(_without_citations(text)):
        if number(word[0]) != _SPLIT:
            found.append(word.span())
            continue
        start = word.start()
        for at, char in enumerate(word[0], start):
            if is_unspaced(char):
                found += [(start, at), (at, at + 1)] if start < at else [(at, at + 1)]
                start = at + 1
        if start < word.end():
            found.append((start, word.end()))
    return found


def pack(words: Sequence[int]) -> bytes:
    return array("I", words).tobytes()


def unpack(data: bytes) -> array[int]:
    return array("I", data)


def grams(packed: bytes, stride: int = 1) -> list[int]:
    """A 30-bit hash for every *stride*-th n-gram."""
    size = 4 * GRAM
    return [
        crc32(packed[at : at + size]) >> 2 for at in range(0, len(packed) - size + 1, 4 * stride)
    ]
