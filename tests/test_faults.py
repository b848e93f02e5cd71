"""Kills, a full disk, crowds, and input over the limits. Nothing is lost or wrongly called clean."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import faults
import generated
import pytest
from support import bib, latex, markdown, pdf

from chitlint.base import limits

QUOTED = markdown('"small pools follow the sea closely" [@pools].')
PROJECT = {
    "refs.bib": bib("pools"),
    "pools.pdf": pdf("We saw small pools follow the air closely."),
    "a.md": QUOTED,
}


def test_sync_killed_at_random_points(tmp_path):
    assert faults.killed_syncs(tmp_path, 6, random.Random(0)) > 0


def test_eight_hooks_at_once(folder):
    generated.library(folder.root, 12)
    folder.write({"draft.md": generated.draft(3_000, 12, 12, latex=False)})
    names = [
        "gate",
        "quotation",
        "verbatim",
        "digest",
        "provenance",
        "coverage",
        "quotation",
        "verbatim",
    ]
    pipes = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
        "cwd": folder.root,
    }
    hooks = [subprocess.Popen([f"chitlint-{name}"], **pipes) for name in names]
    for name, hook in zip(names, hooks, strict=True):
        said = hook.communicate()[0]
        assert hook.returncode == 0 and "Traceback" not in said and "failed" not in said
        assert name not in ("quotation", "verbatim") or "nothing found" not in said
    summary = folder.check("quotation").summary("quotation")
    assert summary["not_checked"] == 0 and summary["misquoted"] > 0


@pytest.mark.parametrize("room", [0, 20_000, 200_000])
def test_a_full_disk(folder, room):
    """No file may grow past a size, which fails writes as a full disk does."""
    capped = f"import os, resource as r, sys; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room})); os.execvp(sys.argv[1], sys.argv[1:])"
    folder.write(PROJECT)
    said = folder.run(sys.executable, "-B", "-c", capped, "chitlint", "check", "--format", "json")
    assert said.code == 0 and (said.rules == ["misquoted"] or said.reasons)
    assert folder.run(sys.executable, "-B", "-c", capped, "chitlint", "sync").code in (0, 2)
    assert folder.check("quotation").rules == ["misquoted"] and not list(folder.root.rglob("*.tmp"))


DOUBLING = "".join(f"\\def\\m{'x' * n}#1{{\\m{'x' * (n + 1)}{{#1#1}}}}" for n in range(60))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.md", lambda: "word " * (limits.DRAFT // 4), "larger than the limit of 10 MB"),
        ("a.tex", lambda: latex("\\cite{ \\footnote{ " * 5_000), "never closed"),
        ("a.tex", lambda: latex("\\footnote{" * 3_000 + "}" * 3_000), "nested too deeply"),
        ("a.tex", lambda: latex("\\m{a}", DOUBLING), "expand without end"),
        ("a.typ", lambda: "#[" * 5_000 + "]" * 5_000, "nested too deeply"),
        ("a.ipynb", lambda: '["[@a]", ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["size", "unclosed", "nesting", "doubling", "typst", "notebook"],
)
def test_a_draft_over_a_limit_is_refused_within_a_cap_on_memory(folder, name, text, cause):
    folder.write({"refs.bib": bib("pools"), name: text()})
    said = folder.run("bash", "-c", "ulimit -v 1000000 -t 20; chitlint check --format json")
    assert any(cause in reason for reason in said.reasons)


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("refs.bib", limits.BIBLIOGRAPHY, "limit of 100 MB"),
        ("pools.pdf", limits.SOURCE, "over the limit"),
    ],
)
def test_a_file_over_a_limit_is_never_opened(folder, name, size, cause):
    with open(folder.write(PROJECT).root / name, "ab") as stream:
        stream.truncate(size + 1)
    assert cause in folder.run("bash", "-c", "ulimit -v 500000; chitlint check").out


def test_reading_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.05)
    with pytest.raises(TimeoutError):
        limits.within_time(lambda: [None for _ in iter(int, 1) if False])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE grams SET data = zeroblob(length(data))",
        "UPDATE grams SET data = CAST(zeroblob(16) || substr(data, 17) AS BLOB)",
        "DELETE FROM grams",
        "UPDATE words SET words = zeroblob(length(words))",
    ],
)
def test_a_damaged_index_is_noticed_and_rebuilt(folder, damage):
    copy = "Young barnacles died at twice the rate seen on sheltered rock nearby."
    folder.write({"refs.bib": bib("a"), "a.pdf": pdf(f"{copy} {'More words. ' * 60}"), "a.md": markdown(copy)})  # fmt: skip
    assert folder.check("verbatim").rules == ["copied-text"]
    with closing(sqlite3.connect(folder.root / ".chitlint/corpus.sqlite")) as db, db:
        db.execute(damage)
    said = folder.check("verbatim")
    assert said.rules == ["copied-text"] and "damaged" in said.data["summary"]["remarks"][0]


def test_a_damaged_lock_file_stops_nothing(folder):
    folder.write({"refs.bib": bib("a"), "a.pdf": pdf("Text."), ".chitlint/corpus.sqlite.lock": "x" * 500})  # fmt: skip
    assert "1 with text" in folder.run("chitlint", "sync").out


def test_a_script_with_no_main_guard_runs_once_under_spawn(folder):
    script = (
        "import multiprocessing\n"
        "spawn = multiprocessing.get_context('spawn')\n"
        "multiprocessing.get_context = lambda method=None: spawn\n"
        "from chitlint import api\n"
        "print(api.check(checks=['verbatim'])['summary']['checks']['verbatim']['readable'])\n"
    )
    folder.write({"refs.bib": bib("a"), "a.pdf": pdf("Text."), "a.md": markdown("[@a]"), "s.py": script})  # fmt: skip
    assert folder.run(sys.executable, "s.py").text == "['a']\n"


def test_words_with_vowel_signs_are_searched_whole(folder):
    texts = {"a.txt": "छोटे तालाब दोपहर में जल्दी गरम होते हैं।", "b.txt": "पुराने पेड़ नदी के किनारे खड़े रहते हैं।"}
    said = folder.write({"refs.bib": bib("a", "b"), **texts}).run("chitlint", "search", "तालाब").out
    assert texts["a.txt"] in said and texts["b.txt"] not in said
