"""Text as a sequence of word numbers, and the n-grams by which copies of it are found.

Numerals are not words here, which drops reference markers and page numbers at no cost. The
corpus stores what this module computes, so changing it changes the corpus's format.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import Any
from zlib import crc32

from chitlint.base.patterns import lazy
from chitlint.matching.folding import BREAK, GARBLED, LETTER, fold, is_unspaced
from chitlint.matching.language import FUNCTION_WORDS
from chitlint.matching.noise import AUTHOR_YEAR

#: Words in an n-gram.
GRAM = 4

#: Letters, hyphens and apostrophes: one class, which is the quickest kind of pattern.
_WORD = lazy(
    LETTER.replace(r"\x00-@", r"\x00-&(-,.-@").replace(r"\xa9-\xb3", r"\xa9-\xac\xae-\xb3") + "+"
)
_CITATION = lazy(AUTHOR_YEAR)
_LIGATURE = lazy(f"ffi|ffl|ff|fi|fl|{GARBLED}")
_FUNCTION_WORDS = FUNCTION_WORDS["english"]
_NO_WORD, _SEVERAL = 0, 2
_IS_ODD = bytes(byte & 1 for byte in range(256))
#: A byte permutation for each place in an n-gram after the first.
_MIXERS = [
    bytes(sorted(range(256), key=lambda b: crc32(b"%d %d" % (n, b * b)))) for n in range(1, GRAM)
]


class _Numbers(dict[str, int]):
    """A content word's number is odd, and a function word's is even."""

    def __missing__(self, word: str) -> int:
        if word.isascii() and word.isalpha():
            folded = word.lower()
        elif len(word) > 1 and any(map(is_unspaced, word)):
            return self.setdefault(word, _SEVERAL)
        elif not (folded := fold(word)):
            return self.setdefault(word, _NO_WORD)
        is_content = folded not in _FUNCTION_WORDS
        # A font may give a private character, or none, for a ligature.
        if "f" in folded or GARBLED in folded:
            folded = _LIGATURE.sub("", folded)
        self[word] = value = crc32(folded.encode(errors="ignore")) & ~7 | 4 | is_content
        return value


number = _Numbers().__getitem__


def is_content(word: int) -> int:
    return word & 1


def _prepared(text: str) -> str:
    """The same length, with citations blanked and the parts of a word joined."""
    text = text.replace(BREAK, "--").replace("-\n", "--")
    text = text.replace("’", "'").replace("‐", "-").replace("‑", "-")
    return _CITATION.sub(lambda found: " " * len(found[0]), text)


def numbers(text: str) -> list[int]:
    found = list(filter(None, map(number, _WORD.findall(_prepared(text)))))
    if _SEVERAL in found:
        return [number(text[start:end]) for start, end in spans(text)]
    return found


def spans(text: str) -> list[tuple[int, int]]:
    """Where each word of ``numbers(text)`` stands."""
    words = list(_WORD.finditer(_prepared(text)))
    values = list(map(number, map(re.Match.group, words)))
    if _SEVERAL not in values:
        return list(map(re.Match.span, compress(words, values)))
    found = []
    for word in words:
        cuts = [at for at, char in enumerate(word[0], word.start()) if is_unspaced(char)]
        edges = sorted({*word.span(), *cuts, *(at + 1 for at in cuts)})
        found += [(start, end) for start, end in pairwise(edges) if number(text[start:end])]
    return found


def pack(words: Sequence[int]) -> bytes:
    return array("I", words).tobytes()


def unpack(data: bytes) -> array[int]:
    return array("I", data)


def grams(packed: bytes, base: int = 0, kind: str = "q") -> Iterator[Any]:
    """Each n-gram that starts with a content word or ends with three, as a 64-bit number.

    Its upper half is a 30-bit hash and its lower half is *base* plus the position. A copy
    starts the same n-grams as its original, so indexing about half of them loses none. The
    arithmetic is on whole byte strings, since a loop over words would cost as much as PDFium.
    *kind* is the array type code by which the 64 bits are read.
    """
    count = len(packed) // 4 - GRAM + 1
    if count < 1:
        return iter(())
    size, flags = 4 * count, packed[::4].translate(_IS_ODD)
    hashes, ending = int.from_bytes(packed[:size]), -1
    for place, mixer in enumerate(_MIXERS, 1):
        hashes ^= int.from_bytes(packed[4 * place : 4 * place + size].translate(mixer))
        ending &= int.from_bytes(flags[place : place + count])
    halves = array("I", bytes(2 * size))
    halves[0::2] = array("I", range(base, base + count))
    halves[1::2] = array("I", (hashes & int.from_bytes(b"\xff\xff\xff\x3f" * count)).to_bytes(size))
    chosen = (int.from_bytes(flags[:count]) | ending).to_bytes(count)
    return compress(array(kind, halves.tobytes()), chosen)


def positions(packed: bytes) -> dict[int, list[int]]:
    """Where each hash of ``grams`` occurs."""
    found: dict[int, list[int]] = {}
    for gram in grams(packed):
        found.setdefault(gram >> 32, []).append(gram & 0xFFFFFFFF)
    return found
