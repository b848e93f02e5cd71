"""Function words, stems, and a guess at a text's language."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from typing import Any

from chitlint.matching.folding import LETTER, VOWEL_SIGNS

_FUNCTION_WORDS = {
    "english": """a about above after again against all also although am among an and another any
        are as at be because been before being below between both but by can could did do does
        during each either et al for from further had has have having he her here him his how
        however i if in into is it its itself may me might more most much must my neither no nor
        not of off on once one only or other others our out over own same shall she should since
        so some such than that the their them then there therefore these they this those though
        through thus to too under until up upon us very via was we were what when where whereas
        whether which while who whom whose why will with within without would yet you your""",
    "german": """aber als am auch auf aus bei bis das dass dem den der des die diese durch ein eine
        einem einen einer eines es für hat im ist mit nach nicht noch nur oder sich sie sind über
        um und vom von vor wie wird werden wurde zu zum zur""",
    "french": """au aux avec ce ces cette dans de des du elle en est et il ils la le les leur mais
        ne nous ont ou par pas plus pour que qui sa se ses son sont sur un une""",
    "spanish": """al como con de del el en entre es esta este la las lo los más para pero por que se
        sin sobre son su sus un una y""",
    "italian": """alla che con da dei del della delle di e gli il la le nel non per più si sono un
        una""",
    "portuguese": """ao as com como da das de do dos e em mais na não no os para por que se são um
        uma""",
    "dutch": "aan als bij dat de die een en het met niet om ook op te van voor wordt zijn",
}
FUNCTION_WORDS = {name: frozenset(words.split()) for name, words in _FUNCTION_WORDS.items()}
_TERM = re.compile(rf"(?:[^\W_]|[{VOWEL_SIGNS}])+")


def words(text: str) -> list[str]:
    return re.findall(rf"{LETTER}+", text.lower())


def guess(text: str) -> str:
    """A language's name, a script's if it is not Latin, or "" if the text does not show."""
    found = words(text[:20_000])
    scripts = Counter(unicodedata.name(word[0], "?").split()[0] for word in found[:400])
    script = scripts.most_common(1)[0][0] if scripts else "LATIN"
    if script != "LATIN":
        return "CJK" if script in ("HIRAGANA", "KATAKANA") else script
    scores = {name: sum(word in own for word in found) for name, own in FUNCTION_WORDS.items()}
    best, second = sorted(scores, key=lambda name: -scores[name])[:2]
    return best if scores[best] > scores[second] else ""


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language)


def content_stems(text: str, language: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    if language == "CJK":
        return [word[at : at + 2] for word in words(text) for at in range(max(1, len(word) - 1))]
    language = language if language in FUNCTION_WORDS else "english"
    kept = [word for word in words(text) if len(word) > 1 and word not in FUNCTION_WORDS[language]]
    return stems(kept, language)


def stems(found: list[str], language: str = "english") -> list[str]:
    stemmed: list[str] = _stemmer(language).stemWords(found)
    return stemmed


def terms(text: str, language: str) -> list[str]:
    """For searching: like ``content_stems``, but numbers and names such as p53 count too."""
    if language == "CJK":
        return content_stems(text, language)
    language = language if language in FUNCTION_WORDS else "english"
    found, skipped = _TERM.findall(text.lower()), FUNCTION_WORDS[language]
    return stems([w for w in found if w not in skipped and (len(w) > 1 or w.isdigit())], language)


@lru_cache(maxsize=256)
def query_terms(text: str, language: str) -> list[str]:
    return list(dict.fromkeys(terms(text, language)))
