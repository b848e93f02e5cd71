"""What a claim and a passage may share every word of, and still disagree on."""

from __future__ import annotations

import re
from functools import cache

from chitlint.base.patterns import lazy
from chitlint.matching import language

_NUMBER = lazy(
    r"(?<![\w.,/^-])(?:(?<=\s)-)?(\d{1,3}(?:,\d{3})+(?!\d)|\d*[.·]\d+|\d+)(?![.·]?\d)"
    r"(?!(?:st|nd|rd|th|s|D)\b|-?[A-Z])"
)
_ANY_NUMBER = lazy(r"\d{1,3}(?:[, ]\d{3})+(?!\d)|\d*[.·]\d+|\d+")
_QUANTITY = lazy(r"(\d+(?:[.,]\d+)*)[ -]?(%|(?!and|or|to|of|in\b)[a-z]{2,})")
_LABEL = lazy(
    r"(?i)\b(?:fig(?:ure)?s?|tables?|sections?|chapters?|eq(?:uation)?s?|types?|phases?|stages?|"
    r"class|grade|version|step|pp?|refs?)\.?\s*\Z"
)
_SPELLED = dict(
    zip(
        "one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
        "hundred thousand twice double doubled twofold threefold tenfold half quarter".split(),
        (*range(1, 13), 20, 30, 40, 50, 100, 1000, 2, 2, 2, 2, 3, 10, 50, 25),
        strict=True,
    )
)
_NEGATION = lazy(
    r"(?i)\b(?:not(?! only)|no|never|none|neither|nor|cannot|without|un(?:able|related|changed|"
    r"affected|likely)|independent(?:ly)? of|fail(?:s|ed)? to|lack(?:s|ed|ing)?)\b|n['’]t\b"
)
#: For each scale: words for one direction, then words for the opposite.
_OPPOSITES = """
    increase raise rise elevate enhance boost promote upregulate higher greater larger stimulate
    activate induce accelerate augment | decrease reduce reduction lower decline diminish suppress
    inhibit downregulate fewer smaller attenuate prevent impair;
    faster quicker | slower;
    more | less fewer;
    better improve outperform superior | worse worsen underperform inferior;
    longer lengthen prolong | shorter shorten;
    stronger strengthen | weaker weaken;
    positive | negative inversely;
    high | low;
    warmer warming | colder cooler cooling;
    older | younger;
    earlier | later;
    common frequent | rare infrequent;
    sensitive susceptible | resistant
"""


def stated_numbers(claim: str) -> list[str]:
    """Its quantities. Years, labels ("Table 2") and parts of names ("IL-6") are none."""
    found = []
    for number in _NUMBER.finditer(claim):
        start, end = number.span(1)
        is_year = re.fullmatch(r"(?:1[6-9]|20)\d\d", number[1])
        is_item = len(number[1]) == 1 and claim[end : end + 1] == ")"
        if not is_year and not is_item and not _LABEL.search(claim, max(0, start - 12), start):
            found.append(number[1])
    return list(dict.fromkeys(found))


def values(text: str) -> set[float]:
    """Every number that a text may be read to hold, in digits or in words."""
    found = set(_ANY_NUMBER.findall(text))
    found.update(part for number in list(found) for part in re.split("[, ]", number))
    found.update(number.replace(",", ".") for number in re.findall(r"\d+,\d{1,2}\b", text))
    spelled = _SPELLED.keys() & set(language.words(text))
    return {*map(_value, found), *(float(_SPELLED[word]) for word in spelled)}


def _value(number: str) -> float:
    return float(number.replace(",", "").replace(" ", "").replace("·", "."))


def lacking(numbers: list[str], known: set[float]) -> list[str]:
    """The *numbers* that are no *known* value, nor one rounded."""
    return [n for n in numbers if _value(n) not in known and not any(_rounds(n, k) for k in known)]


def _rounds(number: str, exact: float) -> bool:
    stated, decimals = _value(number), len(re.split("[.·]", f"{number}.")[1])
    if abs(stated - exact) <= 0.5 * 10**-decimals + 1e-9:
        return abs(stated - exact) <= 0.1 * stated
    is_round = not decimals and number.endswith("0")
    return is_round and abs(stated - exact) <= 0.05 * stated


def mismatched(claim: str, passage: str) -> list[str]:
    """The claim's quantities, such as "20 times", that the passage has only with other numbers."""
    theirs: dict[str, set[float]] = {}
    for number, unit in _QUANTITY.findall(passage):
        theirs.setdefault(unit, set()).update(values(number))
    stated = ((n, unit) for n, unit in _QUANTITY.findall(claim) if n in stated_numbers(claim))
    return [f"{n} {unit}" for n, unit in stated if unit in theirs and lacking([n], theirs[unit])]


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


@cache
def _opposites() -> list[list[set[str]]]:
    scales = (scale.split("|") for scale in _OPPOSITES.split(";"))
    return [[set(language.stems(side.split())) for side in scale] for scale in scales]


def directions(claim: str, passage: str) -> tuple[int, int]:
    """On how many scales (more or less, faster or slower) they agree, and point opposite ways."""
    ours, theirs = (set(language.stems(language.words(text))) for text in (claim, passage))
    same = opposite = 0
    for up, down in _opposites():
        mine, other = (bool(words & up) - bool(words & down) for words in (ours, theirs))
        same += mine * other > 0
        opposite += mine * other < 0
    return same, opposite
