"""Reduces text to what tells two wordings apart: letters, digits and a few signs."""

from __future__ import annotations

import re
import unicodedata

from chitlint.base.patterns import lazy

#: Stands for a glyph whose meaning the PDF does not give.
GARBLED = "\ufffd"
#: A hyphen that a typesetter may have added, with its line end.
BREAK = "\xad\n"

#: A letter of any script, with its marks. ``\w`` would split Indic words and lose ligatures.
LETTER = (
    r"[^\x00-@\[-`{-\xa7\xa9-\xb3\xb6\xb7\xb9-\xbf\xd7\xf7\u02c2-\u02c5\u02da\u060c\u061b\u061f"
    r"\u0964\u0965\u2000-\u2bff\u3000-\u3004\u3008-\u3020\u30fb\uf020-\uf0ff\ufdd0-\ufdef\ufeff"
    r"\uff00-\uff20]"
)
#: The scripts that write vowels as combining marks, which ``\w`` does not take for letters.
VOWEL_SIGNS = r"\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0eff\u1000-\u103f"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SIGNS = "<>=≠±+%‰$€£¥~∞√"
TOKEN = lazy(rf"{LETTER}+|\d+|[{SUPERSCRIPTS}]+|\+/[-−]|[<>=+%$~]|[^\x00-\x7f]")

_SYMBOL_FONT = dict(
    zip(
        "abgdezhqiklmnxprstufcywDWS<=>+%\xb1\xa3\xb3\xb4\xbb~",
        "αβγδεζηθικλμνξπρστυφχψωΔΩΣ<=>+%±≤≥×≈~",
        strict=True,
    )
)
_SAME = {"≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≦": "<=", "≧": ">=", "˂": "<", "˃": ">",
         "×": "x", "≈": "~", "∼": "~", "≃": "~", "∆": "δ", "ı": "i", "º": "", "™": "", "ʼ": "",
         "ˇ": "", "ˆ": "", "≠": "≠", GARBLED: GARBLED}  # fmt: skip


def _fold_char(char: str) -> str:
    if "\uf020" <= char <= "\uf0ff":
        char = _SYMBOL_FONT.get(chr(ord(char) - 0xF000), " ")
    if char in _SAME:
        return _SAME[char]
    if unicodedata.category(char) == "Co":
        return GARBLED
    return "".join(
        part
        for part in unicodedata.normalize("NFKD", char).casefold()
        if part.isalnum() or part in SIGNS or (part > "\u036f" and _is_mark(part))
    )


def _is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] == "M" and not "\ufe00" <= char <= "\ufe0f"


class _Folded(dict[str, str]):
    def __missing__(self, token: str) -> str:
        if token.isascii() and token.isalnum():
            folded = token.lower()
        elif token in ("+/-", "+/−"):
            folded = "±"
        else:
            folded = _fold_char(token) if len(token) == 1 else "".join(self[c] for c in token)
        self[token] = folded
        return folded


class _Letters(dict[str, str]):
    def __missing__(self, run: str) -> str:
        self[run] = "".join(c for c in fold(run) if c not in SIGNS and c != GARBLED)
        return self[run]


#: Text without case, accents, spacing or punctuation.
fold = _Folded().__getitem__
_LETTERS = _Letters()
_NON_ASCII = lazy(r"[^\x00-\x7f]+")
_LOWER = bytes(range(256)).lower()
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())


def skeleton(text: str) -> str:
    """Only the folded letters. The skeleton of a text is those of its pieces, joined."""
    if not text.isascii():
        text = _NON_ASCII.sub(lambda run: _LETTERS[run[0]], text)
    return text.encode(errors="ignore").translate(_LOWER, _NOT_LETTERS).decode()


def is_unspaced(char: str) -> bool:
    """Whether *char* is of a script written without spaces: Chinese, Japanese, Thai and so on."""
    return char >= "\u0e00" and (
        char <= "\u109f"
        or "\u1780" <= char <= "\u17ff"
        or "\u3005" <= char <= "\u9fff"
        or "\U00020000" <= char <= "\U0003ffff"
    )


def count_words(text: str) -> int:
    """Words between spaces; in a script with no spaces, two characters count as one."""
    if text.isascii():
        return len(re.findall(r"[A-Za-z0-9]\S*", text))
    unspaced = sum(map(is_unspaced, text)) if max(text) >= "\u0e00" else 0
    spaced = re.findall(r"[^\W_]\S*", text)
    return (unspaced + 1) // 2 + sum(not is_unspaced(word[0]) for word in spaced)
