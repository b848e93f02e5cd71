"""chitlint beside chitragupta, on one project in the layout that both read.

It needs ``pdftotext``, and the path of a ``chitragupta`` command in an environment of its own.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

import generated
from timing import chitlint, race

DRAFT = "content/drafts/draft.md"


def _project(folder: Path, papers: int, entries: int) -> None:
    generated.library(folder / "papers", papers, entries)
    text = (folder / "papers/library.bib").read_text()
    (folder / "papers/library.bib").unlink()
    text = text.replace("{pdf/", "{Text:pdf/").replace(".pdf}", ".pdf:application/pdf}")
    (folder / "papers/bibliography.bib").write_text(text)
    (folder / "content/drafts").mkdir(parents=True, exist_ok=True)
    (folder / "config.toml").write_text("")
    draft = generated.draft(15_000, papers, entries, latex=False)
    (folder / DRAFT).write_text(draft.rpartition("---\n")[2])


def _forget(folder: Path) -> None:
    for name in (".chitlint", "content/overlap", "content/parsed"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for ledger in folder.glob("content/ledger.sqlite*"):
        ledger.unlink()


def beside(work: Path, peer: str) -> list[bool]:
    os.environ["PARSER_WORKERS"] = "auto"
    keys, pdfs = work / "peer-gate", work / "peer-100"
    _project(keys, 0, 5_000)
    _project(pdfs, 100, 100)
    sync, scan = [peer, "corpus", "sync"], [peer, "review", "verbatim", "scan", DRAFT, "--json"]
    subprocess.run(sync, cwd=keys, capture_output=True, check=False)  # 1: the entries have no PDFs
    both = ["sh", "-c", '"$0" corpus sync && "$0" review verbatim scan "$1" --json', peer, DRAFT]
    ours = chitlint("verbatim", DRAFT)
    gates = (chitlint("gate", DRAFT), keys), ([peer, "draft", "gate", DRAFT], keys)
    return [
        race("gate, 15,000 words, 5,000 entries / chitragupta", 0.6, *gates, 11),
        race(
            "100 PDFs, from nothing to the first scan / chitragupta",
            0.5,
            (ours, pdfs),
            (both, pdfs),
            2,
            lambda: _forget(pdfs),
        ),
        race("warm verbatim scan / chitragupta", 0.5, (ours, pdfs), (scan, pdfs), 5),
        race(
            "sync with nothing changed / chitragupta",
            0.5,
            (chitlint("sync"), pdfs),
            (sync, pdfs),
            7,
        ),
    ]
