"""Topics on the real papers, and search and topics on SciFact's 5,183 abstracts."""

from __future__ import annotations

import math
import subprocess
from itertools import combinations
from pathlib import Path

import labelled
import papers
import timing

from chitlint.base.files import Files
from chitlint.corpus import retrieval
from chitlint.enrich import keywords_stage, topics_stage, vectors
from chitlint.enrich.job import Job
from chitlint.project.project import Project
from chitlint.run import enriching
from chitlint.run.maintenance import Inventory


def topics(work: Path) -> None:
    folder = papers.library(work / "papers")
    papers.run(folder, "enrich", "--stages", "embed,keywords,topics")
    found = [set(topic["keys"]) for topic in papers.run(folder, "topics")["topics"]]
    subjects = {key: paper["subject"] for key, paper in papers.manifest().items()}
    papers.heading("pairs of papers", "number", "share a topic")
    for label, is_same in (("with the same subject", True), ("with different subjects", False)):
        pairs = [
            {a, b} for a, b in combinations(subjects, 2) if (subjects[a] == subjects[b]) == is_same
        ]
        together = sum(any(pair <= keys for keys in found) for pair in pairs)
        papers.row(label, len(pairs), f"{together / len(pairs):.0%}")
    print(f"\nThe largest topic holds {max(map(len, found)) / len(subjects):.0%}.\n", flush=True)
    subprocess.run(timing.chitlint("topics"), cwd=folder, check=True)


def search(work: Path) -> None:
    """Each dev claim is a query, and the abstracts that it cites are relevant.

    It runs in this process, and makes only the vectors that search and topics use.
    """
    folder, relevant = work / "abstracts", {}
    labelled.library(folder, labelled.rows("scifact_sources"))
    for row in labelled.rows("scifact_dev"):
        relevant.setdefault(row["claim"], set()).update(row["source_ids"])
    inventory = Inventory(Project(Files(str(folder))))
    job, sources = Job(inventory.shelf, inventory.entries, []), inventory.sources()
    for source in sources:
        vectors.of_source(job, "embedding", source)
    papers.heading(f"SciFact, {len(relevant)} claims", "nDCG@10")
    for label, by_meaning in (("BM25", None), ("fused", enriching.by_meaning(inventory.shelf))):
        total = 0.0
        for claim, keys in relevant.items():
            found = retrieval.search(inventory.shelf, sources, claim, 10, by_meaning)
            gain = sum(
                1 / math.log2(n + 2) for n, item in enumerate(found) if item.source.name in keys
            )
            total += gain / sum(1 / math.log2(n + 2) for n in range(min(10, len(keys))))
        papers.row(label, f"{total / len(relevant):.3f}")
    keywords_stage.run(job)
    print("\n" + topics_stage.run(job).message)
    for topic in papers.run(folder, "topics")["topics"]:
        print(f"{len(topic['keys']):5} {topic['label']}")
