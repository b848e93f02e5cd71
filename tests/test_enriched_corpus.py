"""What works on enrichment with no model at hand. tests/enrich/ has the tests with models."""

import base64
import gzip
import json
import sqlite3

import pytest
from support import bib, markdown, pdf

from chitlint.enrich import job
from chitlint.enrich.batching import Batcher

PROJECT = {
    "refs.bib": bib("pools"),
    "pools.pdf": pdf("Shade lowered the afternoon peak in every shallow pool."),
    "a.md": markdown('Shade cools pools [@pools].\n\nIt "lowered the afternoon peak" [@pools].'),
}
without_extra = pytest.mark.skipif(job.is_installed(), reason="the enrich extra is installed")


@without_extra
def test_without_the_extra_commands_print_the_install_line(folder):
    folder.write(PROJECT)
    enrich, support = folder.run("chitlint", "enrich"), folder.check("support")
    assert (enrich.code, support.code) == (2, 0)
    assert job.INSTALL in enrich.text and job.INSTALL in folder.run("chitlint", "doctor").out
    assert len(support.reasons) == 2 and all(job.INSTALL in reason for reason in support.reasons)
    assert support.summary("support")["status"] == "incomplete"


def test_the_hook_says_that_nothing_was_judged(folder):
    said = folder.write(PROJECT).run("chitlint-support")
    assert said.code == 0 and "could not check" in said.out and "nothing found" not in said.out


def test_a_docx_source_waits_for_docling(folder):
    folder.write({**PROJECT, "refs.bib": bib("pools", file="p.docx"), "p.docx": b"PK"})
    (folder.root / "pools.pdf").unlink()
    assert "Run `chitlint enrich`" in folder.check("quotation").reasons[0]
    assert "Run `chitlint enrich`" in folder.run("chitlint", "figures", "pools").text


@pytest.mark.parametrize("option", ["--shard=3/2", "--shard=x", "--stages=ocr", "--budget=soon"])
def test_a_bad_option_is_named(folder, option):
    said = folder.run("chitlint", "enrich", option)
    assert said.code == 2 and option.partition("=")[0] in said.text


def test_a_corpus_of_format_1_is_migrated_whole(folder):
    folder.write(PROJECT).run("chitlint", "sync")
    (folder.root / "pools.pdf").unlink()
    with sqlite3.connect(folder.root / ".chitlint/corpus.sqlite") as db:
        db.executescript("DROP TABLE enrichment; PRAGMA user_version = 1")
    said = folder.check("quotation")
    assert len(said.data["matches"]) == 1 and said.data["summary"]["remarks"] == []
    assert db.execute("PRAGMA user_version").fetchone() == (2,)


@pytest.mark.parametrize(
    ("kind", "value", "is_valid"),
    [
        ("likeness", b"0.5", True),
        ("likeness", b"NaN", False),
        ("verdict", b'{"top_k": 6, "chances": [1, 0, 0], "lacking": [], "passages": []}', False),
        ("picture", b"<svg onload=x>", False),
        ("program", b"{}", False),
    ],
)
def test_imported_enrichment_is_checked(folder, kind, value, is_valid):
    folder.write(PROJECT).run("chitlint", "corpus", "export", "c.gz")
    lines = gzip.decompress((folder.root / "c.gz").read_bytes()).splitlines()
    assert json.loads(lines[0])["version"] == 1  # with no enrichment, any release reads it
    record = {"kind": kind, "source": json.loads(lines[1])["hash"], "key": "k"}
    lines.append(json.dumps(record | {"value": base64.b64encode(value).decode()}).encode())
    folder.write({"c.gz": gzip.compress(b"\n".join(lines) + b"\n")})
    assert folder.run("chitlint", "corpus", "import", "c.gz").code == (0 if is_valid else 2)


def test_out_of_memory_means_a_smaller_batch_and_then_the_cpu():
    lengths, tried, device = [10, 90, 10, 40, 10, 10], [], ["cuda"]

    def work(batch):
        tried.append((device[0], batch))
        if device[0] == "cuda" and sum(lengths[index] for index in batch) > 50:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2 GiB")
        return [-index for index in batch]

    def to_cpu():
        device[0] = "cpu"
        return 100

    assert Batcher(1_000, to_cpu).run(lengths, work) == [0, -1, -2, -3, -4, -5]
    assert tried[:3] == [("cuda", [1, 3, 0, 2, 4, 5]), ("cuda", [1, 3, 0]), ("cuda", [1])]
    assert tried[3:] == [("cpu", [1]), ("cpu", [3, 0]), ("cpu", [2, 4, 5])]
    with pytest.raises(ZeroDivisionError):
        Batcher(1_000, to_cpu).run(lengths, lambda batch: 1 / 0)
