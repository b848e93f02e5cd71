"""What a source may hold in the middle of a sentence that a faithful quotation leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from chitlint.base.patterns import lazy
from chitlint.matching.folding import SUPERSCRIPTS
from chitlint.matching.language import FUNCTION_WORDS
from chitlint.matching.text import PAGE_BREAK

_NUMBERS = r"\d{1,3}[a-z]?(?:\s*[,;–−\xad-]\s*\d{1,3}[a-z]?)*"
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
#: ``(Roe et al., 2019; Lee 2020, p. 4)``, in either kind of bracket.
AUTHOR_YEAR = (
    rf"[(\[](?=[^()\[\]]{{0,40}}[A-ZÀ-Ž][^\s()\d=]+[^()\[\]\d=]{{0,80}}[\s,(]{_YEAR}\b)"
    r"(?:[^()\[\]]|\([^()]{0,20}\)){1,400}[)\]]"
)
MARKER = lazy(
    rf"\[\s*{_NUMBERS}(?:[,:]\s*(?:pp?\.)?\s*[\d–-]+)?\s*\]|\(\s*(?:refs?\.\s*)?{_NUMBERS}\s*\)"
    rf"|\({_YEAR}(?:[,;:]\s*(?:{_YEAR}|[a-z]|(?:pp?\.)?\s*[\d–-]+))*\)|\[[A-Z][A-Za-z+]{{1,6}}\d\d\]"
    rf"|{AUTHOR_YEAR}"
)
_RAISED = lazy(rf"(?:\s?[,–−\xad-]\s{{0,2}})?(?:\d{{1,3}}(?!\d)|[{SUPERSCRIPTS}]+)")
_CAPTION = lazy(
    r"(?i)\n[^\w\n]{0,4}(?:fig(?:ure|\.)?|table|tab\.|box|scheme|chart|algorithm|listing|abb(?:ildung|\.)"
    r"|tabelle|tableau|tabla|figura|[图表図])\s*[A-Z]?[\dIVX]+"
)
_FOOTNOTE = lazy(rf"(?:[\d{SUPERSCRIPTS}]{{1,3}}\.?|[*†‡§¶∗©])\s?(?:[A-ZÀ-Ž“\"]|https?:|www)")
#: How far text may resume after an interruption, in characters: about two pages of tables.
REACH = 14_000


def markers(text: str, done: int, start: int) -> Iterator[int]:
    """Where a reference marker could end that follows *done* and holds the token at *start*."""
    gap = text[done:start]
    opening = max(gap.rfind("["), gap.rfind("("))
    if opening >= 0 and (found := MARKER.match(text, done + opening)):
        yield found.end()
    if text[start].isdigit() and _is_raised(text, done, start):
        ends = []
        while found := _RAISED.match(text, start):
            ends.append(start := found.end())
        yield from (end for end in reversed(ends) if not re.match(r"\.\d|%", text[end : end + 2]))


def _is_raised(text: str, done: int, start: int) -> bool:
    """Whether digits look like a superscript, which a PDF's text layer puts on the line."""
    gap = text[done:start]
    word = re.search(r"\w*\Z", text[max(0, done - 30) : done])
    before = word[0] if word else ""
    if gap.endswith("\n"):  # a raised run is often given a line of its own
        return bool(re.compile(r"[\d,–-]+ ?[\n.,;:]\D").match(text, start))
    if gap:
        after_number = before.isdigit() and not re.fullmatch(_YEAR, before) and len(gap) == 1
        return not after_number and bool(re.fullmatch(r"[.,;:!?)\]”’\"'%]+", gap))
    if not before:  # after a sign or a bracket
        return True
    if len(before) < 3 and before.lower() in FUNCTION_WORDS["english"] and before[-1].islower():
        return True
    if len(before) < 3:  # m2, CO2
        return text[start] in SUPERSCRIPTS and before.islower() and before[-1] != "m"
    # BRCA1 is a name, and recurs with its number; a marker does not.
    return before[1:].islower() or text.count(text[done - len(before) : start + 1]) == 1


def interruption(text: str, done: int, start: int, resume: int, *, brief: bool) -> bool | None:
    """Whether the whole lines from *start* to *resume* are a float, a footnote or a header.

    True if they surely are, None if they may be, False if they are the text itself. *brief* says
    that only a word or two lies on one side of them, which is little evidence.
    """
    skipped = text[start:resume].strip()
    first, last = skipped.partition("\n")[0], skipped.rpartition("\n")[2]
    turns_page = PAGE_BREAK in text[done:resume]
    previous = text[text.rfind("\n", 0, done) + 1 : done]
    ends_sentence = brief and re.search(r"[a-z][.?!]\s*\Z", first)
    is_prose = len(first) > max(25, 0.7 * len(previous)) or ends_sentence
    if is_prose and first.partition(" ")[0].islower():
        # The sentence seems to go on right there, though a footnote from the last page may too.
        return None if turns_page and not brief and _CAPTION.search(skipped) else False
    labelled = bool(_CAPTION.match("\n" + first) or _FOOTNOTE.match(first))
    unfinished = len(last) > 40 and re.search(r" [a-z]+,?\Z", last)
    if brief and unfinished and not (labelled and PAGE_BREAK in text[resume - 300 : resume]):
        return False  # what follows goes on from the last of them
    has_caption = bool(_CAPTION.search("\n" + skipped))
    if labelled and (turns_page or has_caption or not brief):
        return True
    lines = skipped.count("\n") + 1
    if re.search(r"[.?!。]", text[done:start]):  # between sentences, anything could follow
        is_heading = len(skipped) < 200 and not re.search(r"(?m)[a-z)][.?!。]\s*$", skipped)
        if turns_page and (is_heading or (has_caption and len(first) < 30)):
            return True
        return None if turns_page or (is_heading and lines == 1) else False
    if turns_page or has_caption:
        return True
    if brief:
        return False
    return True if lines > 3 or len(first) < 30 else None
