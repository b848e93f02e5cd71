"""The whole `git commit` in real repositories, through pre-commit: ``tox -e commits -- FOLDER``.

FOLDER holds a work tree of each repository that ../shared/theses lists, named OWNER+NAME. Each is
cloned, so nothing in it changes. The hooks are those that `chitlint init --yes` writes, installed
by pre-commit from this checkout's last commit. The yardstick is one hook that does nothing.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import SCRIPTS

CHECKOUT = Path(__file__).resolve().parent.parent
THESES = CHECKOUT.parent / "shared/theses"
BOOK = "langsci+25"
EMPTY_HOOK = """repos:
  - repo: local
    hooks:
      - {id: nothing, name: nothing, entry: "true", language: system, always_run: true}
"""
PLANTED = {".tex": r"\cite{planted2031}", ".typ": "@planted2031", ".md": "[@planted2031]"}
ROUNDS, MOST_LINES = 15, 12
_PLAIN_START = rb"\A[A-Za-z]+ (?:[A-Za-z]+,? ){4}"


def run(folder: Path, *command: object, check: bool = True) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if check and done.returncode:
        sys.exit(f"{command} failed in {folder}:\n{done.stdout}")
    return done


def repositories() -> dict[str, tuple[str, str]]:
    """For each, its root file and the chapter to edit, where the list names one."""
    listed = json.loads((THESES / "manuscripts.json").read_text())
    listed += [json.loads(path.read_text()) for path in sorted(THESES.glob("*+*.json"))]
    return {
        item["repo"].replace("/", "+"): (item.get("drafts", [""])[0], item.get("chapter", ""))
        for item in listed
    }


def largest_chapter(folder: Path, root: str) -> str:
    from chitlint import manuscript
    from chitlint.base.files import Files

    files = manuscript.read(Files(str(folder)), root, prose=False).files
    return max((p for p in files if p.endswith(".tex")), key=lambda p: len(files[p].text))


def clone(source: Path, folder: Path) -> Path:
    run(folder.parent, "git", "clone", "-q", source, folder)
    run(folder, "git", "config", "user.name", "Benchmark")
    run(folder, "git", "config", "user.email", "benchmark@example.org")
    run(folder, SCRIPTS / "pre-commit", "install")
    return folder


def commit(folder: Path, chapter: str, word: str, turn: int) -> tuple[float, int, str]:
    """Add a word to a line of prose, another each turn. Gives seconds, exit code and output."""
    path = folder / chapter
    lines = path.read_bytes().split(b"\n")
    prose = [n for n, line in enumerate(lines) if re.match(_PLAIN_START, line)]
    number = prose[len(prose) * (2 * turn + 1) // (2 * ROUNDS + 4)]
    lines[number] = re.sub(
        _PLAIN_START, lambda m: m[0] + f"{word} ".encode(), lines[number], count=1
    )
    path.write_bytes(b"\n".join(lines))
    run(folder, "git", "add", chapter)
    start = time.perf_counter()
    done = run(folder, "git", "commit", "-m", "One word", check=False)
    return time.perf_counter() - start, done.returncode, done.stdout


def measure(
    source: Path, work: Path, root: str, chapter: str, arguments: argparse.Namespace
) -> bool:
    ours, empty = (clone(source, work / f"{source.name}-{side}") for side in ("ours", "empty"))
    (empty / ".pre-commit-config.yaml").write_text(EMPTY_HOOK)
    revision = run(CHECKOUT, "git", "rev-parse", "HEAD").stdout.strip()
    said = run(ours, SCRIPTS / "chitlint", "init", "--yes", "--repo", CHECKOUT, "--rev", revision)
    for folder in (ours, empty):
        run(folder, "git", "add", "-A")
        run(folder, "git", "commit", "-m", "Add the hooks")
    chapter = chapter or largest_chapter(ours, root)
    rounds = [[commit(f, chapter, "very", turn) for f in (ours, empty)] for turn in range(ROUNDS)]
    times = [statistics.median(pair[side][0] for pair in rounds) for side in (0, 1)]
    ratios = [a[0] / b[0] for a, b in rounds]
    lines = max(len(re.findall(r"(?m)^.+", a[2])) for a, _ in rounds)
    passed = sum(a[1] == 0 for a, _ in rounds)
    _, code, output = commit(ours, chapter, PLANTED[Path(chapter).suffix], ROUNDS)
    is_reported = "planted2031" in output
    planted = "MISSED" if not is_reported else "blocks" if code else "warns"
    ratio, target = statistics.median(ratios), 5 if source.name == BOOK else 3
    print(
        f"| {source.name.replace('+', '/')} | {times[0] * 1000:.0f} ms | {times[1] * 1000:.0f} ms "
        f"| {ratio:.2f} | {target}{'' if ratio <= target else ' MISSED'} | {max(ratios):.1f} "
        f"| {lines} | {passed} of {ROUNDS} | {planted} |",
        flush=True,
    )
    if arguments.show:
        print(said.stdout, rounds[-1][0][2], output, *(f"{r:.1f}" for r in ratios))
    if not arguments.keep:
        for folder in (ours, empty):
            shutil.rmtree(folder)
    return ratio <= target and lines <= MOST_LINES and passed == ROUNDS and is_reported


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="OWNER+NAME")
    parser.add_argument("--show", action="store_true", help="print what init and the commits print")
    parser.add_argument("--keep", type=Path, help="make the clones in this folder, and leave them")
    arguments = parser.parse_args()
    if not THESES.is_dir():
        sys.exit("../shared/theses, which lists the repositories, is absent")
    print(
        "| repository | commit | empty hook | ratio | target | worst | lines | passed | new key |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PRE_COMMIT_HOME"] = f"{scratch}/pre-commit"
        results = [
            measure(
                arguments.folder.resolve() / name,
                arguments.keep or Path(scratch),
                *paths,
                arguments,
            )
            for name, paths in repositories().items()
            if not arguments.names or name in arguments.names
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
