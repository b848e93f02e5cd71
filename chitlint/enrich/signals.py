"""The numbers that a verdict is made from. Each pair of *texts* is a sentence and its window."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chitlint.base.patterns import lazy
from chitlint.matching import facts, language

_PREMISES = ("sentence", "window")
_NAME = lazy(r"(?<!^)\b\w*[A-Z0-9]\w*")
_HEDGE = lazy(r"\b(?:may|might|could|can)\b")


class Vocabulary(NamedTuple):
    """A source's terms, and those that stand side by side in it."""

    language: str
    terms: set[str]
    pairs: set[tuple[str, str]]


def of_inference(logits: np.ndarray, relevance: float) -> dict[str, float]:
    chances = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    found = {}
    for column, kind in enumerate(("entailed", "contradicted")):
        found[kind] = float(chances[:, column].max())
        for row, premise in enumerate(_PREMISES):
            found[f"{kind}_by_{premise}"] = float(chances[row, column])
            found[f"{kind}_by_{premise}_odds"] = float(logits[row, column] - logits[row, 2])
    # NLI models call any two sentences on different things a contradiction.
    return found | {"contradicted_on_topic": found["contradicted"] * math.tanh(relevance / 4)}


def of_retrieval(relevance: list[float], cosines: np.ndarray, centre: float) -> dict[str, float]:
    nearest = np.sort(cosines)[::-1]
    return {
        "relevance": relevance[0],
        "relevance_bounded": math.tanh(relevance[0] / 4),
        "relevance_of_window": float(np.mean(relevance[:3])),
        "cosine": float(nearest[0]),
        "cosine_of_three": float(nearest[:3].mean()),
        "cosine_of_source": centre,
    }


def of_wording(claim: str, texts: list[str], source: Vocabulary) -> dict[str, float]:
    ordered = language.terms(claim, source.language)
    terms, pairs = set(ordered) or {""}, set(pairwise(ordered))
    names = set(language.terms(" ".join(_NAME.findall(claim)), source.language))
    found = {
        "length": math.log(len(terms)),
        "commas": math.log1p(claim.count(",")),
        "hedged": float(bool(_HEDGE.search(claim))),
        "share_in_source": len(terms & source.terms) / len(terms),
        "terms_missing": math.log1p(len(terms - source.terms)),
        "names_missing": math.log1p(len(names - source.terms)),
        "share_of_pairs": len(pairs & source.pairs) / max(1, len(pairs)),
        "pairs_found": math.log1p(len(pairs & source.pairs)),
    }
    for premise, text in zip(_PREMISES, texts, strict=True):
        held = terms.intersection(language.terms(text, source.language))
        found[f"share_in_{premise}"] = len(held) / len(terms)
        found[f"terms_in_{premise}"] = math.log1p(len(held))
        found[f"names_in_{premise}"] = math.log1p(len(names & held))
    return found


def of_facts(claim: str, texts: list[str], lacking: list[str]) -> dict[str, float]:
    numbers = facts.stated_numbers(claim)
    ours, theirs = facts.is_negated(claim), facts.is_negated(texts[0])
    same, opposite = facts.directions(claim, texts[0])
    found = {
        "number_missing": lacking,
        "numbers_in_window": numbers and not facts.lacking(numbers, facts.values(texts[1])),
        "only_claim_negated": ours and not theirs,
        "only_source_negated": theirs and not ours,
        "same_direction": same,
        "opposite_direction": opposite,
    }
    return {name: float(bool(value)) for name, value in found.items()}
