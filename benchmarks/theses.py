"""Accuracy on the labelled theses of ``../shared/theses``: ``tox -e theses -- FOLDER``.

FOLDER holds a checkout of each thesis, named OWNER+NAME. Its drafts are changed for a moment, and
put back.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import alterations
import papers

THESES = Path(__file__).parents[2] / "shared" / "theses"
_ROUNDS = 10


def score(labels: Path, checkout: Path) -> Counter[str]:
    """Run the shared scorer. It lists the mistakes, and then gives the counts."""
    command = [sys.executable, str(THESES / "score"), str(labels), str(checkout)]
    *mistakes, counts = subprocess.check_output(command, text=True).splitlines()
    for mistake in mistakes:
        print(f"{checkout.name}: {mistake}")
    return Counter(json.loads(counts))


def _report(checkout: Path, check: str, drafts: list[str]) -> dict[str, Any]:
    command = ["chitlint", check, *drafts, "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=checkout))


def _change_a_word(lines: list[str], match: dict[str, Any], rng: random.Random) -> bool:
    """Change one word on the quotation's first line, outside the author's own brackets."""
    row, start = match["line"] - 1, match["column"] - 1
    end = match["end_column"] - 1 if match["end_line"] == match["line"] else len(lines[row])
    end = start + len(re.split(r"[\[(%]", lines[row][start:end])[0])
    if changed := alterations.word(lines[row][start:end], rng):
        lines[row] = lines[row][:start] + changed + lines[row][end:]
    return bool(changed)


def altered(checkout: Path, drafts: list[str], seed: int) -> Counter[str]:
    """Change a word in each matched quotation, and count those that are then reported."""
    matches = _report(checkout, "quotation", drafts)["matches"]
    matches.sort(key=lambda match: -match["column"])  # so that no change moves a later one
    originals = {match["path"]: (checkout / match["path"]).read_bytes() for match in matches}
    counts, rng = Counter[str](), random.Random(seed)
    for _ in range(_ROUNDS * bool(matches)):
        texts = {
            p: data.decode(errors="surrogateescape").split("\n") for p, data in originals.items()
        }
        changed = [match for match in matches if _change_a_word(texts[match["path"]], match, rng)]
        try:
            for path, lines in texts.items():
                (checkout / path).write_bytes("\n".join(lines).encode(errors="surrogateescape"))
            findings = _report(checkout, "quotation", drafts)["findings"]
        finally:
            for path, data in originals.items():
                (checkout / path).write_bytes(data)
        for match in changed:
            is_reported = any(_is_at(finding, match) for finding in findings)
            counts["changed reported" if is_reported else "changed missed"] += 1
            if not is_reported:
                print(f"{checkout.name}: changed word missed: {match['path']}:{match['line']}")
    return counts


def _is_at(finding: dict[str, Any], match: dict[str, Any]) -> bool:
    """An earlier change on the line may have moved it a little."""
    is_on_line = (finding["path"], finding["line"]) == (match["path"], match["line"])
    return is_on_line and abs(finding["column"] - match["column"]) < 25


def _share(label: str, counts: Counter[str], right: str, *wrong: str, target: float) -> bool:
    total = counts[right] + sum(counts[name] for name in wrong)
    share = counts[right] / total if total else 0
    papers.row(label, f"{counts[right]} of {total}", f"{share:.1%}", f"{target:.0%}")
    return share >= target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not THESES.is_dir():
        print("skipped: ../shared/theses is absent")
        return 0
    counts = Counter[str]()
    for labels in sorted(THESES.glob("*+*.json")):
        checkout = options.folder / labels.stem
        if not checkout.is_dir():
            parser.error(f"{checkout} is missing. Check out the commit that {labels.name} names.")
        drafts = json.loads(labels.read_text("utf-8"))["drafts"]
        counts += score(labels, checkout) + altered(checkout, drafts, options.seed)
        counts["verbatim findings"] += len(_report(checkout, "verbatim", drafts)["findings"])
    counts["exact not accused"] = counts["exact matched"] + counts["exact unchecked"]
    false = ("false copy raised", "copy with no label")
    papers.heading("on real theses", "number", "share", "target")
    met = [
        _share("sources linked", counts, "link right", "link missed", target=0.95),
        _share("links that are right", counts, "link right", "link wrong", target=1),
        _share(
            "exact quotations matched",
            counts,
            "exact matched",
            "exact unchecked",
            "exact accused",
            target=0.9,
        ),
        _share(
            "exact quotations not accused", counts, "exact not accused", "exact accused", target=1
        ),
        _share("altered quotations caught", counts, "altered caught", "altered missed", target=1),
        _share(
            "one changed word reported", counts, "changed reported", "changed missed", target=0.95
        ),
        _share("real copies found", counts, "real copy found", "real copy missed", target=0.9),
        _share("verbatim findings that are real", counts, "real copy found", *false, target=0.85),
    ]
    decided = counts["real copy found"] + sum(counts[name] for name in false)
    print(
        f"\n{counts['verbatim findings'] - decided} more verbatim findings are labelled doubtful."
    )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
