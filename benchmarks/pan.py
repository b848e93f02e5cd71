"""Text alignment on a sample of PAN 2013 (Potthast, Stein, Rosso and the other PAN organisers)."""

from __future__ import annotations

import gzip
import json
import math
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

import papers

Span = tuple[int, int, int, int]  # start and end in the draft, then in the source
CLASSES = ("no_obfuscation", "random_obfuscation", "translation", "summary", "no_plagiarism")


def rows(kind: str, part: str) -> list[dict]:
    """The set has no parts of its own: every second row of a class is held out."""
    with gzip.open(papers.SHARED / "labelled/pan13_sample.jsonl.gz", "rt") as stream:
        found = [row for row in map(json.loads, stream) if row["class"] == kind]
    return {"tuning": found[0::2], "held out": found[1::2]}[part]


def truth(row: dict) -> list[Span]:
    names = ("draft_start", "draft_end", "source_start", "source_end")
    return [tuple(span[name] for name in names) for span in row["spans"]]


def detect(folder: Path, row: dict) -> list[Span]:
    """Markup and quotation marks become spaces, and indents full stops, so offsets stay."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = re.sub(
        r"[\\`*_\[\]<>$@^~#&|{}\"“”‘«»=+\0\r\f\t\ufeff]|(?<!\w)'", " ", row["draft_text"]
    )
    draft = re.sub(r"(?m)^ (?= *\S)", ".", draft)
    (folder / "draft.md").write_bytes(draft.encode())
    (folder / "source.txt").write_bytes(re.sub("[\0\r\f\ufeff]", " ", row["source_text"]).encode())
    (folder / "refs.bib").write_text("@misc{source}")
    starts = [0, 0, *accumulate(len(line) + 1 for line in draft.split("\n"))]
    return [
        (
            starts[f["line"]] + f["column"] - 1,
            starts[f["end_line"]] + f["end_column"] - 1,
            *f["source_span"],
        )
        for f in papers.run(folder, "verbatim", "draft.md")["findings"]
    ]


def _hits(first: Span, second: Span) -> bool:
    return all(first[n] < second[n + 1] and second[n] < first[n + 1] for n in (0, 2))


def _covered(span: Span, others: list[Span]) -> float:
    """The share of a span's characters, in both texts, that the spans which hit it cover."""
    hitting = [other for other in others if _hits(span, other)]
    covered = 0
    for n in (0, 2):
        covered += len(
            {at for o in hitting for at in range(max(o[n], span[n]), min(o[n + 1], span[n + 1]))}
        )
    return covered / (span[1] - span[0] + span[3] - span[2])


def plagdet(pairs: list[tuple[list[Span], list[Span]]]) -> tuple[float, float, float, float]:
    """PlagDet, precision, recall and granularity, from (true spans, detections) for each pair."""
    recalls = [_covered(span, found) for truth, found in pairs for span in truth]
    precisions = [_covered(span, truth) for truth, found in pairs for span in found]
    counts = [
        n for truth, found in pairs for span in truth if (n := sum(_hits(span, f) for f in found))
    ]
    if not counts:
        return 0.0, 0.0, 0.0, 1.0
    recall, precision = sum(recalls) / len(recalls), sum(precisions) / len(precisions)
    granularity = sum(counts) / len(counts)
    f1 = 2 * precision * recall / (precision + recall)
    return f1 / math.log2(1 + granularity), precision, recall, granularity


def alignment(folder: Path, seed: int, failures: list[str]) -> None:
    papers.heading("PAN 2013 class", "part", "PlagDet", "precision", "recall", "granularity")
    for kind in CLASSES:
        for part in ("tuning", "held out"):
            chosen = rows(kind, part)
            places = [folder.parent / "pan" / kind / part / str(n) for n in range(len(chosen))]
            with ThreadPoolExecutor(2) as pool:
                found = list(pool.map(detect, places, chosen))
            truths = list(map(truth, chosen))
            for row, true, spans in zip(chosen, truths, found, strict=True):
                missed = [span for span in true if _covered(span, spans) < 0.5]
                failures += [f"PAN {kind}: missed: {row['id']} {span}" for span in missed]
                extra = [row["draft_text"][s[0] : s[1]] for s in spans if not _covered(s, true)]
                failures += [
                    f"PAN {kind}: not labelled: {row['id']}: {text[:200]!r}" for text in extra
                ]
            cells = " | ".join(
                f"{value:.3f}" for value in plagdet(list(zip(truths, found, strict=True)))
            )
            if kind == "no_plagiarism":
                cells = f"{sum(map(bool, found))} of {len(found)} pairs have a finding | | |"
            papers.row(f"{kind.replace('_', ' ')}", part, cells)
