"""Finds a wording in a source, passing over only what is not part of the source's sentence."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from chitlint.matching import noise, numbers
from chitlint.matching.folding import BREAK, GARBLED, SIGNS, TOKEN, fold, is_unspaced, skeleton
from chitlint.matching.text import SourceText

_PROBE = 16  # letters: rare enough to anchor a search
_MOST_STARTS = 60
_LOOK_BACK = 6  # tokens: noise can begin with the words that the wording goes on with
_BRIEF = 12  # letters
_LIGATURES = "(?:ffi|ffl|ff|fi|fl|ft|fj|fb|fh|fk|th|tt|ti|tf|st|ct)"
_UNITS = frozenset({"mm", "mg", "mw", "ms", "mv", "mb", "gb", "mpa", "mj", "nm", "pm", "mev", "m"})
#: What the maths fonts of several large publishers are known to give for a sign.
_STAND_INS = {"=": "5¼", "<": ",", ">": ".", ">=": "$", "<=": "#", "±": "6", "+": "þ", "~": ",",
              "x": "3Â", "−": "2{À"}  # fmt: skip

BROKEN_FONT = "the PDF's text layer has other characters where the quotation has a sign"
MAYBE_FLOAT = "the words are there, with lines between them that may be a float or may be text"


class Found(NamedTuple):
    """*skips* are the interruptions inside it. A *doubt* says why it may not be a match."""

    start: int
    end: int
    skips: tuple[tuple[int, int], ...] = ()
    doubt: str = ""


class Wording:
    """Text to look for. An *open* end may fall inside a word of the source, as in ``[t]he``."""

    def __init__(self, text: str, *, open_start: bool = False, open_end: bool = False) -> None:
        self.text = text
        self.letters = skeleton(text)
        #: The tokens as written, and each number's lead, by their offset in ``folded``.
        self.tokens: dict[int, str] = {}
        self.leads: dict[int, str] = {}
        self.folded = ""
        for token in TOKEN.finditer(text):
            if folded := fold(token[0]):
                self.tokens[len(self.folded)] = token[0]
                if folded[0].isdigit():
                    self.leads[len(self.folded)] = numbers.lead(text, *token.span())
                self.folded += folded
        written = list(self.tokens.values()) or [" "]
        self.open_start = open_start or is_unspaced(written[0][0])
        self.open_end = open_end or is_unspaced(written[-1][-1])


def find(wording: Wording, source: SourceText) -> list[Found]:
    """The places that have the wording; doubtful ones only if there is no other."""
    found: list[Found] = []
    tried: set[int] = set()
    for starts in _starts(wording, source) if wording.folded else ():
        for start in starts:
            if start not in tried and (place := match_at(wording, source, start)):
                found.append(place)
            tried.add(start)
        if certain := [place for place in found if not place.doubt]:
            return certain
    return found


def find_between(wording: Wording, source: SourceText, low: int, high: int) -> Iterator[Found]:
    """Each place that has the wording and starts in a short stretch, in order."""
    for start in _starts_between(wording, source.text, low, high):
        if found := match_at(wording, source, start):
            yield found


def _starts(wording: Wording, source: SourceText) -> Iterator[list[int]]:
    """Batches of places where the wording could start, the likeliest first."""
    letters, text = wording.letters, source.text
    if len(letters) < 4:
        yield list(_starts_between(wording, text, 0, len(text)))
        return
    if len(opening := " ".join(wording.text.split()[:6])) > _PROBE and opening[:2].isalpha():
        yield source.literal_starts(opening)  # the usual case, which needs no skeleton
    for probe in dict.fromkeys((letters, letters[:_PROBE])):
        starts = list(source.occurrences(probe, _MOST_STARTS))
        if not wording.folded.startswith(letters[0]):  # a number or a sign comes first
            starts = [s for at in starts for s in _starts_between(wording, text, at - 200, at)]
        yield starts
    # Something may interrupt the first few words: anchor further in, and look back from there.
    anchors = list(starts)
    for offset in range(_PROBE // 2, min(len(letters) - _PROBE // 2, 6 * _PROBE), _PROBE // 2):
        for at in source.occurrences(letters[offset : offset + _PROBE], 3):
            if len(anchors) < len(starts) + 4 and not any(0 <= at - a < 300 for a in anchors):
                anchors.append(at)
                yield list(_starts_between(wording, text, at - 3 * offset - 200, at))[::-1]
                if "\n" in text[max(0, at - 2 * offset - 20) : at]:
                    yield _line_endings(wording, text, at - noise.REACH, at)
    # A short wording may have no anchor left, and nor may one among unnamed ligatures.
    if (not anchors and len(letters) < 3 * _PROBE) or source.has_unnamed_glyphs:
        yield list(_starts_between(wording, text, 0, len(text)))


def _line_endings(wording: Wording, text: str, low: int, high: int) -> list[int]:
    """Where a line ends with the wording's first words, the last first."""
    first, low = wording.tokens[0][:3].lower(), max(0, low)
    window = text[low:high].replace("İ", "I").lower()
    starts, at = [], len(window)
    while (at := window.rfind(first, 0, at)) >= 0:
        if not window[at - 1 : at].isalpha():
            rest = skeleton(window[at : window.find("\n", at)])
            if wording.letters.startswith(rest):
                starts.append(low + at)
    return starts


def _starts_between(wording: Wording, text: str, low: int, high: int) -> Iterator[int]:
    folded = wording.folded
    for token in TOKEN.finditer(text, max(0, low), high + 40):
        if token.start() > high:
            return
        word = fold(token[0])
        if word and (folded.startswith(word) or word.startswith(folded) or GARBLED in word):
            yield token.start()
        elif wording.open_start and folded[0] in word:
            inside = enumerate(token[0], token.start())
            yield from (at for at, char in inside if fold(char)[:1] == folded[0])


def match_at(wording: Wording, source: SourceText, start: int) -> Found | None:
    """The wording, if it starts at *start*."""
    text = source.text
    before = text[max(0, start - 5) : start]
    splits_word = before[-1:].isalpha() and not is_unspaced(before[-1]) and text[start].isalpha()
    if (splits_word or before.lower().endswith((BREAK, "non-"))) and not wording.open_start:
        return None
    walk = _Walk(wording, source)
    found = walk.go(0, Found(start, start))
    if found is None and walk.met_furniture:  # which may have been part of a footnote or a table
        found = _Walk(wording, source.whole).go(0, Found(start, start))
    if found is None and walk.met_doubt:
        walk = _Walk(wording, source, doubting=True)
        found = walk.go(0, Found(start, start))
    return found


class _Walk:
    """Steps through the source's tokens; on a mismatch, tries each way that noise could explain."""

    def __init__(self, wording: Wording, source: SourceText, *, doubting: bool = False) -> None:
        self.wording = wording
        self.source = source
        self.text = source.text
        self.doubting = doubting
        self.met_doubt = False
        self.met_furniture = False
        self._tried: set[tuple[int, int]] = set()
        #: Steps that follow a sign's stand-in, where what precedes a number says nothing.
        self._unled: set[tuple[int, int]] = set()

    def go(self, done: int, found: Found) -> Found | None:
        """Match from offset *done* of the folded wording, and from ``found.end`` in the source."""
        if (done, found.end) in self._tried or len(self._tried) > 300:
            return None
        self._tried.add((done, found.end))
        wording, text, at = self.wording, self.text, found.end
        folded, trail = wording.folded, []
        tokens = TOKEN.finditer(text, at)
        while done < len(folded):
            if not (token := next(tokens, None)):
                break
            if not (word := fold(token[0])):
                continue
            trail.append((done, at, token))
            if not folded.startswith(word, done):
                if wording.open_end and word.startswith(folded[done:]) and not word.isdigit():
                    return found._replace(end=token.start() + len(folded) - done)
                break
            if not self._agrees(done, token, word) and (done, at) not in self._unled:
                break
            done, at = done + len(word), token.end()
        else:
            if wording.open_end or self._ends_cleanly(at):
                return found._replace(end=at)
        for done, at, token in reversed(trail[-_LOOK_BACK:]):
            for onward, resume, doubt in self._ways_on(done, at, token):
                self.met_doubt |= bool(doubt)
                if doubt and not self.doubting:
                    continue
                is_float = onward == done and "\n" in text[token.start() : resume]
                skips = (*found.skips, (token.start(), resume)) if is_float else found.skips
                if whole := self.go(
                    onward, Found(found.start, resume, skips, found.doubt or doubt)
                ):
                    return whole
        return None

    def _agrees(self, done: int, token: re.Match[str], word: str) -> bool:
        """What folding hides: a number's sign and point, a unit's case, an accent."""
        wording = self.wording
        if word[0].isdigit():
            ours = wording.leads.get(done, numbers.GLUED)
            theirs = numbers.lead(self.text, *token.span())
            inner = (
                wording.leads.get(at, numbers.GLUED) for at in range(done + 1, done + len(word))
            )
            return numbers.agree(ours, theirs, opening=done == 0) and all(
                numbers.agree(lead, numbers.GLUED) for lead in inner
            )
        written = wording.tokens.get(done, token[0])
        if written == token[0] or fold(written) != word or not word.isalpha():
            return True
        if word in _UNITS and wording.folded[done - 1 : done].isdigit():
            return False
        composed = unicodedata.normalize("NFKC", token[0]).casefold()
        if composed == unicodedata.normalize("NFKC", written).casefold():
            return True
        # TeX draws an accent as a glyph of its own, which a text layer may misplace or lose.
        around = self.text[max(0, token.start() - 2) : token.end() + 2]
        return len(written) == 1 or bool(re.search("[`^~¨´¸ˆˇ˘˙˚˜ıʼ\u0300-\u036f]", around))

    def _ends_cleanly(self, at: int) -> bool:
        """Not in the middle of ``3.5``, ``can't`` or a hyphenated word."""
        after = self.text[at : at + 3]
        if self.text[at - 1].isdigit():
            is_year = re.fullmatch(r"\D?(?:19|20)\d\d", self.text[max(0, at - 5) : at])
            return bool(is_year) or not re.match(r"[.,]\d", after)
        return not after.startswith(BREAK) and not re.match(r"['’]t\b", after)

    def _ways_on(self, done: int, at: int, token: re.Match[str]) -> Iterator[tuple[int, int, str]]:
        """(offset in the wording, offset in the source, doubt) for each reading of *token*."""
        text, word = self.text, fold(token[0])
        if done:
            for end in noise.markers(text, at, token.start()):
                yield done, end, ""
            if self.source.paged and "\n" in text[at : token.start()]:
                yield from self._past_interruptions(done, at, token.start())
        if GARBLED in word:
            yield from self._garbled(done, word, token)
        yield from self._lost_sign(done, at, word, token)

    def _past_interruptions(self, done: int, at: int, start: int) -> Iterator[tuple[int, int, str]]:
        text, folded = self.text, self.wording.folded
        brief = min(done, len(folded) - done) < _BRIEF
        self.met_furniture |= "\n   " in text[at:start]
        start = text.rindex("\n", at, start) + 1
        for end, resume in self.source.lines_opening(folded[done:], start, start + noise.REACH):
            token = TOKEN.search(text, resume)
            if token and folded.startswith(fold(token[0]), done):
                verdict = noise.interruption(text, at, start, resume, brief=brief)
                if verdict is not False:
                    yield done, end, "" if verdict else MAYBE_FLOAT

    def _garbled(
        self, done: int, word: str, token: re.Match[str]
    ) -> Iterator[tuple[int, int, str]]:
        pieces = [re.escape(piece) for piece in word.split(GARBLED)]
        for glyph, doubt in ((_LIGATURES, ""), (".", BROKEN_FONT), ("..", BROKEN_FONT)):
            if found := re.compile(glyph.join(pieces)).match(self.wording.folded, done):
                yield found.end(), token.end(), doubt
        if self.wording.folded.startswith(rest := word.replace(GARBLED, ""), done):
            may_be_sign = self.text[token.end() : token.end() + 2].strip()[:1].isdigit()
            yield done + len(rest), token.end(), BROKEN_FONT if may_be_sign else ""

    def _lost_sign(
        self, done: int, at: int, word: str, token: re.Match[str]
    ) -> Iterator[tuple[int, int, str]]:
        """Some fonts give a digit, a Latin letter or nothing for a sign or a Greek letter."""
        wording, text = self.wording, self.text
        written = wording.tokens.get(done, "")[:1] or wording.folded[done]
        is_signed = wording.leads.get(done, "").startswith(("negative", "range", "dash"))
        sign = "−" if is_signed else fold(written)
        if not (is_signed or sign[:1] in SIGNS or "α" <= sign <= "ω" or written == "×"):
            return
        if is_signed and not word.isdigit():
            return
        onward = done if is_signed else done + len(sign)
        is_other_sign = word[0] in SIGNS or "α" <= word[0] <= "ω"
        is_absent = (sign if is_signed else written) not in text
        if not self.source.has_broken_fonts:
            # PDFium drops a glyph that it cannot name.
            if sign[0] in SIGNS and is_absent and not is_other_sign and not written.isascii():
                yield onward, at, BROKEN_FONT
            return
        stand_ins = _STAND_INS.get(sign, "")
        known = [n + 1 for n in range(at, token.start() + 1) if text[n] in stand_ins]
        ways = [(resume, "" if is_absent else BROKEN_FONT) for resume in known[-1:]]
        if not is_other_sign and not is_signed:
            ways += [(token.start() + 1, BROKEN_FONT), (at, BROKEN_FONT)]
        for resume, doubt in ways:
            self._unled.add((onward, resume))
            yield onward, resume, doubt
