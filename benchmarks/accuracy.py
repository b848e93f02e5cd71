"""Accuracy on real papers, through the command line: ``tox -e accuracy``."""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import aids
import alterations
import pan
import papers
import reuse
import thresholds


def outcome(said: dict) -> str:
    if said["findings"]:
        return said["findings"][0]["rule"]
    return "match" if said["matches"] else "unresolved" if said["not_checked"] else "passed over"


def quote(folder: Path, items: list[tuple[str, str]]) -> list[str]:
    """The outcome of quoting each (key, text)."""
    lines = [f"“{papers.escape(text)}” [@{key}]" for key, text in items]
    return [outcome(said) for said in papers.check(folder, "quotation", lines)]


def true_quotations(plain: bool = True) -> list[tuple[str, str]]:
    return [(key, text) for key in papers.manifest() for text in papers.sentences(key, plain=plain)]


def altered_quotations(kind: str, seed: int, most: int = 1_000) -> list[tuple[str, str]]:
    rng = random.Random(f"{kind} {seed}")
    changed = ((key, alterations.KINDS[kind](text, rng)) for key, text in true_quotations())
    items = [(key, text) for key, text in changed if text]
    return rng.sample(items, min(most, len(items)))


def _row(label: str, items: list[tuple[str, str]], outcomes: list[str], right: str) -> list[str]:
    counts = Counter(outcomes)
    other = len(outcomes) - counts["match"] - counts["misquoted"]
    cells = [
        f"{n / len(outcomes):.2%} ({n})" for n in (counts["match"], counts["misquoted"], other)
    ]
    print(f"| {label} | {len(outcomes):,} | {' | '.join(cells)} |", flush=True)
    wrong = ((item, o) for item, o in zip(items, outcomes, strict=True) if o != right)
    return [f"{label}: {o}: {key}: {text}" for (key, text), o in wrong]


def quotation(folder: Path, seed: int, failures: list[str]) -> None:
    papers.heading("quotations", "number", "match", "misquoted", "neither")
    for columns, name in ((1, "one column"), (2, "two columns")):
        keys = {key for key, paper in papers.manifest().items() if paper["columns"] == columns}
        items = [item for item in true_quotations() if item[0] in keys]
        failures += _row(f"true, {name}", items, quote(folder, items), "match")
    items = true_quotations(plain=False)
    failures += _row(
        "true, with maths or superscripts flattened", items, quote(folder, items), "match"
    )
    for kind in alterations.KINDS:
        items = altered_quotations(kind, seed)
        failures += _row(f"altered: {kind}", items, quote(folder, items), "misquoted")


PARTS = {
    "quotation": quotation,
    "copies": reuse.copies,
    "between": reuse.each_against_the_others,
    "digest": reuse.digest,
    "pan": pan.alignment,
    "similarity": thresholds.similarity,
    "provenance": aids.provenance,
    "uncited": aids.uncited,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--failures", type=Path, help="list each failure in this file")
    arguments = parser.parse_args()
    papers.require()
    failures: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = papers.library(Path(scratch, "papers"))
        for name in arguments.names or PARTS:
            PARTS[name](folder, arguments.seed, failures)
    if arguments.failures:
        arguments.failures.write_text("".join(f"{failure}\n" for failure in failures))
    return 0


if __name__ == "__main__":
    sys.exit(main())
