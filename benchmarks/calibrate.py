"""Fits support's weights and limits on the training parts alone: ``tox -e calibrate``.

It rewrites chitlint/checks/support/calibration.json. With ``--nli MODEL`` it only prints that
model's cross-validated figures, which is how the default was chosen.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

import labelled
import numpy as np
import papers
from remembering import Remembering
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import GroupKFold

from chitlint.base.files import Files
from chitlint.base.models import DEFAULTS, SMALL_NLI
from chitlint.base.state import fingerprint
from chitlint.checks import citing
from chitlint.checks.support import verdicts
from chitlint.checks.support.verdicts import CHANCES
from chitlint.enrich import judging, support_stage
from chitlint.enrich.job import Job
from chitlint.project.project import Project
from chitlint.run.engine import Run
from chitlint.run.options import Options

TARGET = Path(__file__).resolve().parents[1] / "chitlint/checks/support/calibration.json"
#: The regression's C, and how much less the state counts than the signals. Set by cross-validation.
STRENGTH, STATE_SCALE = 0.3, 0.1
#: The share of the accurate training citations that each kind of finding may fall on.
FALSE_ALARMS = {"supported": 0.025, "not_addressed": 0.055}
#: And a finding's own reading must be more likely than not.
LEAST = 0.5


def swapped(folder: Path, every: int) -> list[dict]:
    """Training claims that cite the wrong source, one as long as a paper. Neither set has any."""
    rng, claims = random.Random(0), []
    train = {name: labelled.rows(f"{name}_train") for name in labelled.SETS}
    bundles = []
    for name, size in (("scifact", 30), ("citation_integrity", 4)):
        used = {row["source_ids"][0] for row in train[name]}
        sources = [source for source in labelled.rows(f"{name}_sources") if source["id"] in used]
        bundles += [rng.sample(sources, size) for _ in range(10)]
    # Citation-Integrity's sources share subjects, so its claims go only to SciFact's abstracts.
    for name, count, choices in (("scifact", 240, 20), ("citation_integrity", 120, 10)):
        for row in rng.sample(train[name], count):
            number = rng.randrange(choices)
            if all(source["id"] != row["source_ids"][0] for source in bundles[number]):
                claims.append(row | {"id": "sw-", "label": "SWAPPED", "source_ids": [f"b{number}"]})
    sentences = ([s for source in bundle for s in source["sentences"]] for bundle in bundles)
    labelled.library(
        folder, [{"id": f"b{n}", "title": "", "sentences": s} for n, s in enumerate(sentences)]
    )
    labelled.draft(folder, claims[::every])
    return claims[::every]


def gathered(folder: Path, claims: list[dict], models: Remembering) -> list[tuple]:
    """(row, evidence) for each claim that chitlint would judge."""
    run = Run(Project(Files(str(folder))), Options(("support",)), ["draft.md"], ["support"])
    (context,) = run.contexts
    context.shelf = run.shelf()
    job = Job(context.shelf, [], [context])
    job.models = models
    cases = {
        labelled.row_at(statement.place.line): (statement, source)
        for statement in citing.statements_of(context.document)
        for work in citing.works(statement, context)
        for source in work.sources
        if statement.text
    }
    judge, order, found = judging.Judge(job, support_stage.TOP_K), list(cases), []
    for start in range(0, len(order), 100):
        found += judge.gather([cases[at] for at in order[start : start + 100]])
    models.save()
    return [(claims[at], item) for at, item in zip(order, found, strict=True)]


def reading(row: dict) -> int:
    """An index into CHANCES, or 4 for a swap, which is added to the last of them in the end."""
    if row["label"] == "NOT_ACCURATE":  # most of these contradict nothing
        return 1 if row["fine_label"] in ("CONTRADICT", "MISQUOTE") else 2
    return 4 if row["label"] == "SWAPPED" else (0, 1, 3)[labelled.LABELS[row["label"]]]


def fit(data: list[tuple], *, with_state: bool) -> tuple[dict, np.ndarray]:
    """The regression on unscaled inputs, and each row's chances when its source is left out."""
    names = list(data[0][1].signals)
    inputs = np.array([[*i.signals.values(), *(i.state if with_state else ())] for _, i in data])
    scale = np.where(np.arange(inputs.shape[1]) < len(names), 1, STATE_SCALE)
    scale = scale / (inputs.std(axis=0) + 1e-6)
    scaled, truth = (inputs - inputs.mean(axis=0)) * scale, np.array([reading(r) for r, _ in data])

    # The two sets count equally, and a swap like a claim of the smaller one.
    sizes = Counter(row["id"][:3] for row, _ in data)
    sizes["sw-"] = sizes["sf-"]
    weights = np.array([max(sizes.values()) / sizes[row["id"][:3]] for row, _ in data])

    def fitted(rows: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=STRENGTH, max_iter=5_000)
        return model.fit(scaled[rows], truth[rows], sample_weight=weights[rows])

    chances = np.zeros((len(data), len(CHANCES) + 1))
    for train, test in GroupKFold(5).split(scaled, truth, [r["source_ids"][0] for r, _ in data]):
        chances[test] = fitted(train).predict_proba(scaled[test])
    model = fitted(np.arange(len(data)))
    coefficients = model.coef_ * scale
    intercepts = model.intercept_ - coefficients @ inputs.mean(axis=0)
    rounded = {
        "coefficients": coefficients.round(5).tolist(),
        "intercepts": intercepts.round(5).tolist(),
    }
    return {"signals": names, **rounded}, np.c_[chances[:, :3], chances[:, 3:].sum(axis=1)]


def figures(data: list[tuple], chances: np.ndarray, weights: tuple) -> list[float]:
    """Macro-F1 and AUC, for each set in turn."""
    found = []
    for name, labels in labelled.LABEL_OF_READING.items():
        rows = np.array([row["id"].startswith(labelled.PREFIXES[name]) for row, _ in data])
        truth = np.array([labelled.LABELS.get(row["label"]) for row, _ in data])[rows].astype(int)
        pairs = itertools.compress(zip(chances.tolist(), data, strict=True), rows)
        said = [labels[verdicts.reading(row, weights, item.lacking)] for row, (_, item) in pairs]
        found += [
            f1_score(truth, said, average="macro"),
            roc_auc_score(truth == 0, chances[rows, 0]),
        ]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="keep the models' answers in this folder")
    parser.add_argument("--nli", help="try this model, and write nothing")
    parser.add_argument(
        "--every", type=int, default=1, help="use every Nth claim, and write nothing"
    )
    arguments = parser.parse_args()
    papers.require()
    with tempfile.TemporaryDirectory() as scratch:
        names = DEFAULTS | {"nli": arguments.nli or SMALL_NLI}
        models, data = Remembering(names, arguments.keep or Path(scratch)), []
        for name in labelled.SETS:
            claims = labelled.rows(f"{name}_train")[:: arguments.every]
            labelled.project(Path(scratch, name), name, claims)
            data += gathered(Path(scratch, name), claims, models)
        claims = swapped(Path(scratch, "swapped"), arguments.every)
        data += gathered(Path(scratch, "swapped"), claims, models)
    is_trial = arguments.nli or arguments.every > 1
    papers.heading(
        "cross-validated", "SciFact macro-F1", "AUC", "Citation-Integrity macro-F1", "AUC"
    )
    result: dict = {}
    for name in ["without_state", *["with_state"] * (not is_trial)]:
        result[name], chances = fit(data, with_state=name == "with_state")
        grid = [(1, *rest) for rest in itertools.product((1, 1.25, 1.5, 1.75, 2, 2.5), repeat=3)]
        weights = max(grid, key=lambda w, c=chances: sum(figures(data, c, w)[0::2]))
        papers.row(name, *(f"{value:.3f}" for value in figures(data, chances, weights)))
    if not is_trial:
        accurate = chances[[row["label"] == "ACCURATE" for row, _ in data]]
        low = np.quantile(accurate[:, 0], FALSE_ALARMS["supported"]).round(3)
        high = np.quantile(accurate[:, 3], 1 - FALSE_ALARMS["not_addressed"]).round(3)
        limits = {"supported": low, "contradicted": LEAST, "not_addressed": max(LEAST, high)}
        for label in ("ACCURATE", "SUPPORT", "SWAPPED"):
            rows = chances[[row["label"] == label for row, _ in data]]
            flagged = (
                (rows[:, 0] <= low)
                | (rows[:, 1] >= LEAST)
                | (rows[:, 3] >= limits["not_addressed"])
            )
            print(f"Findings on {label}: {flagged.mean():.1%}")
        result = {"id": fingerprint(json.dumps(result).encode())[:12], **result}
        result |= {"weights": dict(zip(CHANCES, weights, strict=True)), "limits": limits}
        lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in result.items())
        TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        print(f"\nWrote {TARGET.name}, with {result['weights']} and {json.dumps(limits)}")


if __name__ == "__main__":
    main()
