"""Seeded changes to a true sentence, each of which makes it a misquotation."""

from __future__ import annotations

import random
import re
from collections.abc import Callable

_REPLACEMENTS = "larger often rarely several other recent system showed".split()
_UNITS = {"mg": "μg", "μg": "mg", "µg": "g", "g": "kg", "mm": "cm", "cm": "mm", "m": "km",
          "km": "m", "ml": "μl", "mL": "L", "mM": "mm", "min": "h", "h": "min", "years": "months",
          "days": "weeks", "%": "‰"}  # fmt: skip


def _swap(text: str, rng: random.Random, pattern: str, new: Callable[[str], str]) -> str | None:
    places = list(re.finditer(pattern, text))
    if not places:
        return None
    place = rng.choice(places)
    return text[: place.start()] + new(place[0]) + text[place.end() :]


def word(text: str, rng: random.Random) -> str | None:
    def other(old: str) -> str:
        return rng.choice([new for new in _REPLACEMENTS if new != old.lower()])

    return _swap(text, rng, r"(?<!\S)[A-Za-z]+(?=[\s,.;]|$)", other)


def added(text: str, rng: random.Random) -> str | None:
    return _swap(text, rng, r"(?<=[a-z]) (?=[a-z])", lambda _: f" {rng.choice(_REPLACEMENTS)} ")


def dropped(text: str, rng: random.Random) -> str | None:
    return _swap(text, rng, r"(?<=[a-z] )[a-z]+ (?=[a-z])", lambda _: "")


def number(text: str, rng: random.Random) -> str | None:
    def other(old: str) -> str:
        if "." in old and rng.random() < 0.5:
            return old.replace(".", "")
        return old[:-1] + str((int(old[-1]) + rng.randrange(1, 10)) % 10)

    return _swap(text, rng, r"\d+(?:\.\d+)?", other)


def sign(text: str, rng: random.Random) -> str | None:
    opposite = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "<", "−": "", "": "−"}
    return _swap(
        text, rng, r"[<>≤≥=]|(?<=[ (])−(?=\d)|(?<=[a-z] )(?=\d+\.\d)", opposite.__getitem__
    )


def unit(text: str, rng: random.Random) -> str | None:
    units = "|".join(_UNITS)
    return _swap(text, rng, rf"(?:(?<=\d)|(?<=\d\s))(?:{units})(?!\w)", _UNITS.__getitem__)


def negation(text: str, rng: random.Random) -> str | None:
    return _swap(text, rng, r"(?<= )not ", lambda _: "") or _swap(
        text, rng, r"(?<= )(?:is|are|was|were|can|may) ", lambda verb: verb + "not "
    )


def order(text: str, rng: random.Random) -> str | None:
    pair = r"(?<= )([a-z]+) (?!\1 )[a-z]+(?= )"
    return _swap(text, rng, pair, lambda words: " ".join(words.split()[::-1]))


KINDS = {f.__name__: f for f in (word, added, dropped, number, sign, unit, negation, order)}
