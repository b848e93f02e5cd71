"""The similarity score on labelled data, and the thresholds that it gives."""

from __future__ import annotations

import json
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from pathlib import Path

import pan
import papers

#: Each class, from the closest to the source, with the actions that are right for it.
CLASSES = {
    "cut": ["quote it"],
    "light": ["rewrite and cite"],
    "heavy": ["rewrite and cite", "just cite"],
    "non": ["just cite", "nothing", "verify by hand"],
}


def _compare(folder: Path, row: dict) -> dict:
    folder.mkdir(parents=True)
    (folder / "source.txt").write_text(row["source_text"])
    (folder / "refs.bib").write_text("@misc{source}")
    report = papers.run(
        folder, "compare", " " + " ".join(row["draft_text"].split()), "--source", "source"
    )
    score = report["sources"][0]["similarity"]["score"] if report["sources"] else 0
    return {**row, "score": score, "action": report["action"]}


def _cut(upper: list[int], lower: list[int]) -> int:
    """The threshold with the best balanced accuracy; of several, the middle one."""

    def accuracy(cut: int) -> float:
        return sum(s >= cut for s in upper) / len(upper) + sum(s < cut for s in lower) / len(lower)

    best = max(map(accuracy, range(101)))
    return statistics.median_low(cut for cut in range(101) if accuracy(cut) == best)


def similarity(folder: Path, seed: int, failures: list[str]) -> None:
    rows = list(
        map(json.loads, (papers.SHARED / "labelled/short_answers.jsonl").read_text().splitlines())
    )
    with ThreadPoolExecutor(2) as pool:
        rows = list(
            pool.map(_compare, (folder.parent / "answers" / row["id"] for row in rows), rows)
        )
    by_class = {name: [row for row in rows if row["class"] == name] for name in CLASSES}
    tuning = {name: [row["score"] for row in group[0::2]] for name, group in by_class.items()}
    papers.heading("class", "held out", "median score", "actions advised")
    for name, group in by_class.items():
        held_out = group[1::2]
        actions = ", ".join(
            f"{a} {n}" for a, n in Counter(row["action"] for row in held_out).most_common()
        )
        papers.row(
            name,
            f"{len(held_out)}",
            f"{statistics.median(r['score'] for r in held_out):g}",
            actions,
        )
        wrong = (row for row in group if row["action"] not in CLASSES[name])
        failures += [
            f"short answers: {name}: {r['id']}: {r['score']}, {r['action']}" for r in wrong
        ]
    held_out = {name: [r["score"] for r in group[1::2]] for name, group in by_class.items()}
    for kind in ("random_obfuscation", "summary"):
        tuning[kind], held_out[kind] = (
            _pan_scores(folder, kind, part) for part in ("tuning", "held out")
        )
    papers.heading("boundary", "best threshold when tuning", "held-out pairs in the right order")
    for upper, lower in (*pairwise(CLASSES), ("random_obfuscation", "summary")):
        pairs = list(product(held_out[upper], held_out[lower]))
        ordered = sum((a > b) + (a == b) / 2 for a, b in pairs) / len(pairs)
        papers.row(f"{upper} / {lower}", _cut(tuning[upper], tuning[lower]), f"{ordered:.0%}")


def _pan_scores(folder: Path, kind: str, part: str) -> list[int]:
    """Each labelled passage of a PAN class against its own source passage."""
    rows = [
        {
            side + "_text": row[side + "_text"][
                span[side + "_start"] : span[side + "_end"]
            ].replace("\0", " ")
            for side in ("draft", "source")
        }
        for row in pan.rows(kind, part)
        for span in row["spans"][:1]
    ]
    places = (folder.parent / "answers" / kind / part / str(n) for n in range(len(rows)))
    with ThreadPoolExecutor(2) as pool:
        return [row["score"] for row in pool.map(_compare, places, rows)]
