"""SciFact (Wadden and colleagues) and Citation-Integrity (Sarol and colleagues) as projects."""

from __future__ import annotations

import gzip
import json
import re
from pathlib import Path

import papers

SETS = {"scifact": "SciFact", "citation_integrity": "Citation-Integrity"}
#: The number of each label: the first is supported or accurate.
LABELS = {
    **{label: n for n, label in enumerate(("SUPPORT", "CONTRADICT", "NOT_ENOUGH_INFO"))},
    **{label: n for n, label in enumerate(("ACCURATE", "NOT_ACCURATE", "IRRELEVANT"))},
}
PREFIXES = {"scifact": "sf-", "citation_integrity": "ci-"}
#: The label for each of chitlint's readings: supported, contradicted, falls short, not addressed.
LABEL_OF_READING = {"scifact": (0, 1, 2, 2), "citation_integrity": (0, 1, 1, 2)}
_HEAD = "---\nbibliography: library.bib\n---\n\n"


def rows(name: str) -> list[dict]:
    path = next((papers.SHARED / "labelled").glob(f"{name}.jsonl*"))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as stream:
        return [json.loads(line) for line in stream]


def library(folder: Path, sources: list[dict]) -> None:
    """Each source as a text file: its title, then its sentences."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        parts = filter(None, [source["title"], *source["sentences"]])
        (folder / f"{source['id']}.txt").write_text("\n\n".join(parts))
    (folder / "library.bib").write_text("".join(f"@misc{{{s['id']},}}\n" for s in sources))


def cited(row: dict) -> str:
    """The claim in Markdown. Citations of other papers get a key that has no source."""
    key, claim = row["source_ids"][0], papers.escape(row["claim"])
    if "cit\\|" not in claim:
        return f"\\ {claim.rstrip('.')} [@{key}]."

    def citation(marker: re.Match[str]) -> str:
        return "[@other]" if marker[1] == "other\\_" else f"[@{key}]"

    return "\\ " + re.sub(r"\\<\\\|(\w*\\_)?cit\\\|\\>", citation, claim)


def project(folder: Path, name: str, claims: list[dict], *, titles: bool = True) -> None:
    """A draft with one paragraph for each claim, and the sources that they cite."""
    wanted = {row["source_ids"][0] for row in claims}
    sources = [source for source in rows(f"{name}_sources") if source["id"] in wanted]
    library(folder, sources if titles else [source | {"title": ""} for source in sources])
    draft(folder, claims)


def draft(folder: Path, claims: list[dict]) -> None:
    (folder / "draft.md").write_text(_HEAD + "\n\n".join(map(cited, claims)) + "\n")


def row_at(line: int) -> int:
    """The index of the claim on a line of the draft."""
    return (line - _HEAD.count("\n") - 1) // 2
