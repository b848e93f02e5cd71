"""Tells a word that OCR or a broken font has spoilt from a word that an author has changed."""

from __future__ import annotations

import re

from chitlint.matching.folding import GARBLED, fold
from chitlint.matching.language import FUNCTION_WORDS

#: Characters that OCR takes for each other, as the upright strokes and bowls that they show.
_SHAPES = {
    **dict.fromkeys("il1tfjr!|]/", "l"),
    **dict.fromkeys("nuh", "ll"),
    **dict.fromkeys("ec", "c"),
    **dict.fromkeys("o0", "o"),
    **dict.fromkeys("s5", "s"),
    "m": "lll",
    "w": "vv",
    "d": "cl",
}
#: Two shorter words that differ in one similar letter are likely both to be real: light, tight.
_SHORTEST_SWAP = 7


def explains(theirs: str, ours: str, source: str) -> bool:
    """Whether *theirs*, some words of the *source*, is a misreading of the draft's *ours*."""
    folded, meant = fold(theirs), fold(ours)
    if GARBLED in folded:
        pattern = ".{0,3}".join(map(re.escape, folded.split(GARBLED)[:6]))
        return bool(re.fullmatch(pattern, meant)) or not meant.isalpha()
    if not folded or not meant.isalpha() or folded == meant:
        return False
    if re.sub("ffi|ffl|ff|fi|fl", "", meant) == folded and len(meant) > 6:
        return True
    if len(theirs.split()) == len(ours.split()) > 1:
        words = zip(theirs.split(), ours.split(), strict=True)
        return all(fold(a) == fold(b) or explains(a, b, source) for a, b in words)
    word = theirs.strip("\"'“”‘’„«».,;:!?()[]")
    if re.search(r"[a-z][A-Z\d\]|!~^<>{}\\]+[a-z]|\A\d[a-z]{3}", word):  # no word looks so
        from rapidfuzz.distance import Levenshtein

        return Levenshtein.distance(folded, meant) <= 1 + len(meant) // 4
    is_swap = len(folded) == len(meant) < _SHORTEST_SWAP and sum(map(str.__ne__, folded, meant)) < 2
    is_swap = is_swap and not _has_only_l_for_i(folded, meant)
    is_word = (
        folded in FUNCTION_WORDS["english"]
        or len(re.findall(rf"\b{re.escape(word)}\b", source)) > 2
    )
    return _shape(word) == _shape(meant) and not is_swap and not is_word


def _has_only_l_for_i(first: str, second: str) -> bool:
    table = str.maketrans("i10", "llo")
    return first.translate(table) == second.translate(table)


def _shape(word: str) -> str:
    return "".join(_SHAPES.get(char) or fold(char) for char in word.lower())
