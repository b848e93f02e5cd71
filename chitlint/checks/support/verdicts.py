"""What the models said of a claim and a source, as the corpus keeps it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from chitlint.base.models import DEFAULTS, SMALL_NLI
from chitlint.checks import Context, citing
from chitlint.corpus.enrichment import VERDICT, key_of
from chitlint.corpus.source import Source
from chitlint.manuscript.statements import Statement
from chitlint.matching import units

#: The models that a verdict depends on.
ROLES = ("embedding", "reranker", "nli")
#: What a verdict's four ``chances`` are of. The last two are both "not enough evidence".
CHANCES = ("supported", "contradicted", "falls_short", "not_addressed")
#: Raise this when the evidence is gathered in another way.
_VERSION = 1


@cache
def calibration() -> dict[str, Any]:
    """What ``benchmarks/calibrate.py`` fitted."""
    return dict(json.loads(resources.files(__package__).joinpath("calibration.json").read_bytes()))


def reading(chances: Sequence[float], weights: Sequence[float], lacking: Sequence[str]) -> int:
    """The likeliest, with the rare weighed up.

    It is no contradiction if support is likelier, and no support if the source lacks a number.
    """
    allowed = [at for at in range(len(CHANCES)) if at != 1 or chances[1] > chances[0]]
    return max(allowed[bool(lacking) :], key=lambda at: chances[at] * weights[at])


def key(context: Context, statement: Statement) -> str:
    models = [context.project.config.models[role] for role in ROLES]
    method = (_VERSION, units.VERSION, calibration()["id"])
    return key_of(*method, *models, statement.antecedent, statement.text)


def stored(context: Context, statement: Statement, source: Source) -> dict[str, Any] | None:
    records = context.shelf.store.enrichment
    verdict: dict[str, Any] | None = records.load(VERDICT, source.row.hash, key(context, statement))
    return verdict


def obstacle(context: Context, source: Source) -> str:
    """Why the models are not to be asked about this source, or ""."""
    tongues = {citing.language_of(context.document), source.language} - {"", "english"}
    if tongues and context.project.config.models["nli"] in (DEFAULTS["nli"], SMALL_NLI):
        return (
            "the default models read only English, and the draft or the source is in another "
            "language. Check it by hand, or name other models in .chitlint.yaml."
        )
    return "" if source.sentences else f"{source.path} has no running text. Check it by hand."
