"""``kill -9`` at random points of sync and enrich, 100 times each: ``tox -e faults``."""

from __future__ import annotations

import argparse
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import generated
import papers

from chitlint import api


def _started(folder: Path, arguments: list[str]) -> int:
    """The command in a fork of this process, so that the kills fall on work and not on imports."""
    if not (child := os.fork()):
        try:
            from chitlint.cli import main

            os.chdir(folder)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            sys.argv, sys.stdout = ["chitlint", *arguments], open(os.devnull, "w")  # noqa: SIM115
            os._exit(main())
        finally:
            os._exit(3)
    return child


def _kills(
    folder: Path, arguments: list[str], checks: list[str], times: int, rng: random.Random
) -> int:
    """Kill and resume until it ends, then start afresh. Gives how many runs were cut short."""

    def whole() -> dict:
        assert os.waitpid(_started(folder, arguments), 0)[1] == 0
        return api.check(root=folder, checks=checks)

    start, expected = time.perf_counter(), whole()
    seconds, killed, is_done = time.perf_counter() - start, 0, True
    assert expected["findings"] and not expected["not_checked"]
    while killed < times:
        if is_done:
            shutil.rmtree(folder / ".chitlint")
        child = _started(folder, arguments)
        time.sleep(rng.uniform(0, 0.7 * seconds))
        os.kill(child, signal.SIGKILL)
        is_done = os.waitpid(child, 0)[1] == 0
        killed += not is_done
        if (corpus := folder / ".chitlint/corpus.sqlite").exists():
            db = sqlite3.connect(corpus)
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            db.close()
        if "support" in checks:  # what has no verdict yet must be named
            report = api.check(root=folder, checks=["support"])
            assert len(report["ratings"]) + len(report["not_checked"]) == len(expected["ratings"])
        if is_done or killed == times or killed % 5 == 0:
            assert whole() == expected
            is_done = True
    return killed


def killed_syncs(folder: Path, times: int, rng: random.Random) -> int:
    generated.library(folder, 8)
    (folder / "draft.md").write_text(generated.draft(2_000, 8, 8, latex=False))
    return _kills(folder, ["sync"], ["quotation", "verbatim"], times, rng)


def killed_enrichments(folder: Path, times: int, rng: random.Random) -> int:
    import sentence_transformers  # noqa: F401

    import chitlint.enrich.networks  # noqa: F401

    folder.mkdir()
    for number in range(6):
        (folder / f"paper{number}.txt").write_text(" ".join(generated.paper(number)[:3]))
    (folder / "library.bib").write_text(
        "".join(generated.entry(n, with_file=False) for n in range(6))
    )
    (folder / "draft.md").write_text(
        f"{generated.paper(0)[0]}\n\nViolins are made of wood [@paper1]."
    )
    arguments = ["enrich", "--device", "cpu", "--stages", "embed,support,keywords,topics"]
    return _kills(folder, arguments, ["verbatim", "support"], times, rng)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=100)
    times = parser.parse_args().times
    papers.heading("command", "kills, after each of which the corpus was whole")
    with tempfile.TemporaryDirectory() as scratch:
        papers.row("sync", killed_syncs(Path(scratch, "sync"), times, random.Random(0)))
        papers.row("enrich", killed_enrichments(Path(scratch, "enrich"), times, random.Random(0)))
