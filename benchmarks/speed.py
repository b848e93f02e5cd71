"""Speed and memory, as ratios taken side by side in one run: ``tox -e speed``.

Run it with the Python of an environment that holds the built wheel.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import generated
import papers
import peer
from timing import chitlint, race, timed

BARE = [sys.executable, "-c", "pass"]
PDFIUM = """
import glob, multiprocessing, os, pypdfium2
def read(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
    pool.map(read, sorted(glob.glob("pdf/*.pdf")), chunksize=1)
"""
DRAFTS = {"LaTeX": "draft.tex", "Markdown": "draft.md"}


def repository(folder: Path, name: str, text: str) -> Callable[[], object]:
    """Track one draft. The result edits it, as every commit does."""
    for old in DRAFTS.values():
        (folder / old).unlink(missing_ok=True)
    (folder / name).write_text(text)
    (folder / ".gitignore").write_text("pdf/\n")
    for command in (["init", "-q"], ["add", "-A"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return lambda: (folder / name).write_text(text.replace(". ", f" {time.time_ns()}. ", 1))


def gate(work: Path) -> list[bool]:
    """Four times the files may take 4.4 times as long."""
    folders = [work / "gate-500", work / "gate-2000"]
    for folder, count in zip(folders, (500, 2_000), strict=True):
        generated.library(folder, 0, 200)
        for number in range(count):
            (folder / f"note{number}.md").write_text(f"Text [@paper{number % 200}].\n")
        repository(folder, "draft.md", "Text.")
    small, large = ((chitlint("gate"), folder) for folder in folders)
    return [race("gate, 2,000 Markdown files / 500", 4.4, large, small, 5)]


def sync(work: Path) -> list[bool]:
    generated.library(work / "100", 100)
    libraries = {"100 generated papers": work / "100"}
    if papers.PAPERS.is_dir():
        libraries["26 real papers"] = papers.library(work / "real")
    return [
        race(
            f"cold sync, {name} / PDFium alone",
            1.5,
            (chitlint("sync"), folder),
            ([sys.executable, "-c", PDFIUM], folder),
            7,
            lambda folder=folder: shutil.rmtree(folder / ".chitlint", ignore_errors=True),
        )
        for name, folder in libraries.items()
    ]


def check(work: Path) -> list[bool]:
    folder = work / "100"
    generated.library(folder, 100)
    results = []
    for kind, name in DRAFTS.items():
        edit = repository(folder, name, generated.draft(15_000, 100, 100, latex=kind == "LaTeX"))
        label = f"warm check, 15,000 words of {kind}, 100 papers / bare start"
        results.append(race(label, 20, (chitlint("check"), folder), (BARE, folder), before=edit))
    return results


def baseline(work: Path) -> list[bool]:
    folder = work / "100"
    generated.library(folder, 100)
    edit = repository(folder, "draft.tex", generated.draft(15_000, 100, 100, latex=True))
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    subprocess.run(
        ["git", *identity, "commit", "-qm", "Base", "--allow-empty"], cwd=folder, check=True
    )
    ours, plain = (chitlint("check", "--baseline", "HEAD"), folder), (chitlint("check"), folder)
    return [race("check with --baseline REF / plain check", 2.2, ours, plain, before=edit)]


def verbatim(work: Path) -> list[bool]:
    small, large = work / "100", work / "1000"
    for folder, count in ((small, 100), (large, 1_000)):
        generated.library(folder, count)
        repository(folder, "draft.tex", generated.draft(15_000, 100, 100, latex=True))
    scan = chitlint("verbatim")
    return [
        race(
            "warm verbatim, 15,000 words, 100 papers / bare start", 25, (scan, small), (BARE, small)
        ),
        race("the same with 1,000 papers / with 100", 2, (scan, large), (scan, small)),
    ]


def tenfold(work: Path) -> list[bool]:
    small, large, long = work / "100", work / "1000", work / "long"
    for folder, count, words in (
        (small, 100, 15_000),
        (large, 1_000, 15_000),
        (long, 100, 150_000),
    ):
        generated.library(folder, count)
        repository(folder, "draft.tex", generated.draft(words, 100, 100, latex=True))

    def forget() -> None:
        for folder in (small, large):
            shutil.rmtree(folder / ".chitlint", ignore_errors=True)

    run, label = chitlint("check"), "from nothing to the first check, 1,000 papers / 100"
    return [
        race(
            "warm check, 150,000 words / 15,000",
            11,
            (run, long),
            (run, small),
            5,
            most_memory=1_000,
        ),
        race(label, 11, (run, large), (run, small), 5, forget, most_memory=1_000),
    ]


def review(work: Path) -> list[bool]:
    folder = work / "100"
    generated.library(folder, 100)
    edit = repository(
        folder, "draft.tex", generated.draft(10_000, 100, 100, latex=True, sections=True)
    )
    command = chitlint("review", "--skip", "figure", "--skip", "support", "--no-models")
    label = "warm review but for figure and support, 10,000 words, 100 papers / bare start"
    return [race(label, 60, (command, folder), (BARE, folder), 11, edit)]


def lsp(work: Path) -> list[bool]:
    """From sending an edit to having its diagnostics."""
    import asyncio

    import editor

    async def typing(path: Path) -> tuple[float, float]:
        ours, fresh = [], []
        async with editor.opened(path) as client:
            await client.diagnostics()
            prose = [n for n, line in enumerate(path.read_text().split("\n")) if len(line) > 60]
            for line in prose[:: len(prose) // 21]:
                start = time.perf_counter()
                await client.insert(line, 0, "word ")
                ours.append(time.perf_counter() - start)
                fresh.append(timed(chitlint("check"), path.parent)[0])
        return statistics.median(ours), statistics.median(fresh)

    folder, results = work / "100", []
    generated.library(folder, 100)
    for kind, name in DRAFTS.items():
        repository(folder, name, generated.draft(15_000, 100, 100, latex=kind == "LaTeX"))
        ours, fresh = asyncio.run(typing(folder / name))
        results.append(ours <= fresh / 5)
        label = f"diagnostics after an edit, 15,000 words of {kind} / fresh check"
        times = (f"{seconds * 1000:,.0f} ms" for seconds in (ours, fresh))
        papers.row(label, *times, f"{ours / fresh:.2f}", "0.2" + " MISSED" * (not results[-1]), "")
    return results


BENCHMARKS = {f.__name__: f for f in (gate, sync, check, baseline, verbatim, tenfold, review, lsp)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--keep", type=Path, help="keep the generated libraries in this folder")
    parser.add_argument("--peer", metavar="COMMAND", help="also race this chitragupta")
    arguments = parser.parse_args()
    print("| work / yardstick | time | yardstick | ratio | target | peak memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        # A child's peak memory starts at its parent's, so `lsp`, which imports most, goes last.
        results = peer.beside(work, arguments.peer) if arguments.peer else []
        results += [met for name in arguments.names or BENCHMARKS for met in BENCHMARKS[name](work)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
