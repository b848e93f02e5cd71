"""Finding each entry's source, reading it, and keeping the corpus."""

import base64
import faulthandler
import hashlib
import json
import os
import plistlib
import shutil
import sqlite3
import time
from itertools import pairwise

import pytest
from support import bib, markdown, pdf

from chitlint.base.files import Files
from chitlint.corpus import causes, layout, workers
from chitlint.corpus import pdf as pdf_reader
from chitlint.corpus.ingest import Ingest
from chitlint.corpus.store import Store

TITLE = "An invented study of heat in tide pools"
WORDS = "small pools follow the air temperature closely"
PAPER = pdf(f"{TITLE}\nWe saw that {WORDS}.")
DRAFT = {"a.md": markdown(f'"{WORDS}" [@k]')}


def status(folder):
    return {row["key"]: row for row in folder.check("corpus", "status").data["entries"]}


def bibdesk(record):
    return base64.b64encode(plistlib.dumps(record, fmt=plistlib.FMT_BINARY)).decode()


@pytest.mark.parametrize(
    ("field", "path"),
    [
        ("file = {lib/a b.pdf}", "lib/a b.pdf"),
        ("File = {ROOT/lib/a.pdf}", "lib/a.pdf"),
        ("file = {Snapshot:x/1.html:text/html;Full Text:lib/a.pdf:application/pdf}", "lib/a.pdf"),
        (r"file = {T\: x:lib/a\;b\:c.pdf:application/pdf}", "lib/a;b:c.pdf"),
        (r"file = {PDF:C\:\\Zotero\\storage\\AB12CD34\\a.pdf:application/pdf}", "z/AB12CD34/a.pdf"),
        ("file = {lib/supplement.pdf;lib/z.pdf}", "lib/z.pdf"),
        ("file = {:a.pdf:PDF}} @Comment{jabref-meta: fileDirectory:lib;", "lib/a.pdf"),
        (r"file = {:lib/a.pdf:PDF:https\://example.org/a.pdf}", "lib/a.pdf"),
        (r"file = {:UNROOTED/lib/M{\"{u}}ller{\_}1.pdf:pdf}", "lib/Müller_1.pdf"),
        ("file = {lib/Müller.pdf}", "lib/Mu\u0308ller.pdf"),
        ('file = ":lib/T, Vol 1/a.epub:EPUB, :lib/T, Vol 1/a.pdf:PDF"', "lib/T, Vol 1/a.pdf"),
        ("pdf = {file://ROOT/lib/a%20b.pdf}", "lib/a b.pdf"),
        (f"Bdsk-File-1 = {{{bibdesk({'relativePath': 'lib/a.pdf'})}}}", "lib/a.pdf"),
        (f"bdsk-file-1 = {{{bibdesk({'$objects': ['$null', 'lib/a.pdf']})}}}", "lib/a.pdf"),
        ("note = {none}", "deep/down/k.pdf"),
    ],
)
def test_each_managers_way_of_recording_a_file(folder, field, path):
    field = field.replace("UNROOTED", str(folder.root)[1:]).replace("ROOT", str(folder.root))
    field = field.replace("} @Comment", "}\n@Comment")
    # The entry has no title, so only the path can lead to the file.
    folder.write(
        {"refs.bib": f"@book{{k, {field}}}", path: PAPER, "lib/supplement.pdf": pdf("More")}
    )
    assert status(folder)["k"]["file"] == path


@pytest.mark.parametrize(
    ("fields", "first_page", "found"),
    [
        ({"title": TITLE}, f"Invented Letters\n{TITLE}\nText", True),
        ({"title": "Other", "doi": "10.5555/X.1"}, "Heading\nhttps://doi.org/10.5555/x.1.", True),
        ({"title": "Other", "doi": "10.5555/x.1"}, "Heading\ndoi:10.5555/x.12", False),
        ({"title": TITLE}, f"A reply\nWe dispute {TITLE} here.", False),
        ({"title": TITLE}, f"A reply\nReferences\n{TITLE}", False),
        ({"title": TITLE, "file": r"C:\Other\x.pdf"}, f"On: {TITLE}, again", True),
        ({"title": TITLE, "file": r"C:\Other\x.pdf"}, "A different work", False),
    ],
)
def test_a_pdf_is_matched_by_doi_or_title(folder, fields, first_page, found):
    folder.write({"refs.bib": bib("k", **fields), "pdfs/x.pdf": pdf(first_page)})
    assert (status(folder)["k"]["reader"] == "pdfium") is found


def test_csl_entries_and_configured_places(folder, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/x.pdf").write_bytes(PAPER)
    items = [{"id": "k", "title": TITLE}, {"id": "m"}]
    settings = "bibliography: r.json\nsources: [../elsewhere]\nfiles:\n  m: odd.txt"
    folder.write({"r.json": json.dumps(items), ".chitlint.yaml": settings, "odd.txt": "Text"})
    assert {key: row["file"] for key, row in status(folder).items()} == {
        "k": "x.pdf",
        "m": "odd.txt",
    }


def test_neither_the_manuscript_nor_its_pdf_is_a_source(folder):
    folder.write(
        {"refs.bib": bib("k", title=TITLE), "k.md": DRAFT["a.md"], **DRAFT, "a.pdf": PAPER}
    )
    assert status(folder)["k"]["cause"] == "no-file"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "k.md",
            "---\ntitle: x\n---\nSo small *pools*[^1] follow the air temperature closely.\n\n[^1]: N",
        ),
        ("k.txt", f"So {WORDS}.".encode("utf-16")),
        (
            "k.html",
            "<script>x</script><p>So small <i>pools</i> follow the air&nbsp;temperature closely",
        ),
        (
            "k.xml",
            "<body><p>small pools follow <fig><p>A caption</p></fig>the air temperature closely</p></body>",
        ),
    ],
)
def test_sources_that_are_not_pdfs(folder, name, text):
    outcome = folder.write({"refs.bib": bib("k"), name: text, **DRAFT}).check("quotation")
    assert outcome.summary("quotation")["matched"] == 1


LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(PAPER).hexdigest()}\nsize 9\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.4 rubbish", "corrupt"),
        (PAPER[:300], "corrupt"),
        (pdf("Secret", encrypt="password"), "encrypted"),
        (b"", "empty"),
        (pdf(""), "no text layer"),
        (None, "missing"),
        (LFS, "git lfs pull"),
        ("/annex/objects/SHA256E-s4--abc.pdf\n", "git annex get"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_source_is_could_not_check_for_that_source_only(folder, content, cause):
    folder.write({"refs.bib": bib("k", file="bad.pdf") + bib("good"), "good.pdf": pdf(WORDS)})
    folder.write({"a.md": markdown(f'"{WORDS}" [@k]\n\n"{WORDS}" [@good]')})
    folder.write({} if content is None else {"bad.pdf": content})
    outcome = folder.run("chitlint-quotation", "--format", "json")
    assert (outcome.code, outcome.findings, outcome.summary("quotation")["matched"]) == (0, [], 1)
    (gap,) = outcome.data["not_checked"]
    assert (gap["key"], gap["line"]) == ("k", 5)
    assert cause in gap["reason"] and "bad.pdf" in gap["reason"]
    assert folder.run("chitlint", "sync").code == 1


@pytest.mark.parametrize("change", ["pointer", "deleted", "renamed key", "moved"])
def test_text_is_kept_by_hash(folder, change):
    folder.write({"refs.bib": bib("k", file="x.pdf", title=TITLE), "x.pdf": PAPER, **DRAFT})
    assert "1 file read now" in folder.run("chitlint", "sync").out
    if change == "pointer":
        folder.write({"x.pdf": LFS})
    elif change == "moved":
        folder.root = shutil.move(folder.root, folder.root.with_name("moved"))
    else:
        (folder.root / "x.pdf").unlink()
    if change == "renamed key":
        folder.write({"refs.bib": bib("n", title=TITLE), "a.md": DRAFT["a.md"].replace("@k", "@n")})
    assert "0 files read now" in folder.run("chitlint", "sync").out
    assert folder.check("quotation").summary("quotation")["matched"] == 1


def test_a_key_reused_for_another_work_gets_no_old_text(folder):
    folder.write({"refs.bib": bib("k", title=TITLE), "k.pdf": PAPER}).run("chitlint", "sync")
    (folder.root / "k.pdf").unlink()
    assert status(folder.write({"refs.bib": bib("k", title="Limpets")}))["k"]["cause"] == "no-file"


def test_a_replaced_file_is_read_again_though_size_and_time_are_the_same(folder):
    folder.write({"refs.bib": bib("k"), "k.txt": WORDS, **DRAFT}).run("chitlint", "sync")
    before = os.stat(folder.root / "k.txt")
    folder.write({"k.txt": WORDS.replace("air", "sea")})
    os.utime(folder.root / "k.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert folder.check("quotation").rules == ["misquoted"]


def test_sync_warns_and_handles_stale_keys(folder):
    refs = bib("a", "b", title=TITLE, doi="10.5555/x") + bib(
        "c", title="Quite another matter entirely"
    )
    garbled = "xkcd qrst vwxz bcdf " * 40
    folder.write({"refs.bib": refs + bib("k"), "c.pdf": pdf("Limpets"), "k.txt": garbled, **DRAFT})
    text = folder.run("chitlint", "sync").out
    assert all(said in text for said in ("a and b look like", "c.pdf does not seem", "garbled"))
    folder.write({"refs.bib": refs})
    stale = "k is no longer in the bibliography, but is still cited in a.md"
    assert stale in folder.run("chitlint", "sync").out
    assert stale in folder.run("chitlint", "sync", "--remove-stale").out
    assert "stale" not in folder.run("chitlint", "sync").out
    assert len(Store(str(folder.root)).texts()) == 1


def test_a_hook_keeps_to_its_budget_and_the_command_has_none(folder):
    folder.write(
        {"refs.bib": bib("k"), "k.pdf": PAPER, ".chitlint.yaml": "sync-budget: 0", **DRAFT}
    )
    assert "not checked yet" in folder.run("chitlint-quotation").text
    assert folder.check("quotation").reasons == []
    assert "1 of 1" in folder.run("chitlint-quotation").text


def test_runs_with_a_tiny_budget_go_on_from_each_other_cited_sources_first(folder):
    keys = [f"s{n}" for n in range(2 * workers.cores() + 2)]
    folder.write({f"{key}.pdf": pdf(f"Text of {key}") for key in keys})
    folder.write({"refs.bib": bib(*keys, "k"), "k.pdf": PAPER, **DRAFT})
    folder.write({".chitlint.yaml": "sync-budget: 0.001"})
    left = [
        len(folder.run("chitlint-verbatim", "--format", "json").reasons)
        for _ in range(len(keys) + 1)
    ]
    assert left[0] > 0 and left[-1] == 0
    assert all(after < before for before, after in pairwise(left) if before)


def test_a_second_writer_is_refused_and_a_hook_does_not_wait(folder):
    folder.write({"refs.bib": bib("k"), "k.pdf": PAPER, **DRAFT})
    writer = Store(str(folder.root))
    assert writer.lock()
    assert folder.run("chitlint", "sync").code == 2
    assert "another chitlint" in folder.run("chitlint-quotation").text
    writer.close()
    assert folder.run("chitlint", "sync").code == 0


@pytest.mark.parametrize("keep", [0, 20_000])
def test_a_damaged_corpus_is_set_aside_and_rebuilt(folder, keep):
    folder.write({"refs.bib": bib("k"), "k.pdf": PAPER, **DRAFT}).run("chitlint", "sync")
    path = folder.root / ".chitlint/corpus.sqlite"
    with sqlite3.connect(path) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    db.close()
    data = path.read_bytes()
    path.write_bytes(data[:keep] + b"x" * (len(data) - keep))
    text = folder.run("chitlint-quotation").text
    assert "damaged" in text and "1 of 1" in text
    assert path.with_suffix(".sqlite.damaged").exists()


def test_a_corpus_from_a_later_release_is_left_alone(folder):
    folder.write({"refs.bib": bib("k"), "k.pdf": PAPER, **DRAFT}).run("chitlint", "sync")
    db = sqlite3.connect(folder.root / ".chitlint/corpus.sqlite")
    db.execute("PRAGMA user_version = 99")
    text = folder.run("chitlint-quotation").text
    assert "later chitlint" in text and "1 of 1" in text
    assert db.execute("PRAGMA user_version").fetchone() == (99,)


def test_it_works_where_it_cannot_write(folder):
    folder.write(
        {"refs.bib": bib("k"), "k.pdf": PAPER, ".chitlint": "a file is in the way", **DRAFT}
    )
    outcome = folder.run("chitlint", "check")
    assert outcome.code == 0
    assert "1 of 1" in outcome.text and "cannot be written" in outcome.text


@pytest.mark.parametrize(
    ("fault", "cause"), [(os.abort, causes.CRASHED), (lambda: time.sleep(60), causes.STALLED)]
)
def test_a_pdf_that_crashes_or_hangs_the_reader_harms_no_other(folder, monkeypatch, fault, cause):
    real = pdf_reader.read

    def read(path, *rest):
        if path.endswith("bad.pdf"):
            faulthandler.disable()
            fault()
        return real(path, *rest)

    monkeypatch.setattr(pdf_reader, "read", read)  # the workers are forked, so they inherit it
    monkeypatch.setattr(workers, "STALL", 2)
    folder.write(
        {"bad.pdf": pdf("Bad"), "a.pdf": pdf("One"), "b.pdf": pdf("Two"), "c.pdf": pdf("Three")}
    )
    ingest = Ingest(Files(str(folder.root)), Store(str(folder.root)), None)
    ingest.bring(["bad.pdf", "a.pdf", "b.pdf", "c.pdf"])
    assert ingest.cause("bad.pdf") == cause
    assert all(ingest.text(f"{name}.pdf") for name in "abc")


def test_a_long_pdf_is_read_on_from_the_last_page(folder):
    folder.write({"x.pdf": pdf("One", "Two", "Three")})
    reading = pdf_reader.read(str(folder.root / "x.pdf"), ["Kept"], lambda page: None)
    assert reading.text.split() == ["Kept", "Two", "Three"]


def test_headers_page_numbers_and_line_numbers_are_furniture():
    pages = [
        "Invented Letters\n"
        + "".join(f"{8 * page + n + 1} {'abcdefgh'[n] * (page + 3)}\n" for n in range(8))
        + f"{page + 51}\n"
        for page in range(3)
    ]
    text = "\f".join(pages)
    spans, labels = layout.furniture(text)
    assert labels == ["51", "52", "53"]
    assert {text[start:end] for start, end in spans} == {
        "Invented Letters",
        *labels,
        *map(str, range(1, 25)),
    }


def test_doctor_says_what_to_do(repo):
    repo.commit({"refs.bib": bib("k", "lost"), "k.pdf": PAPER, **DRAFT})
    text = repo.run("chitlint", "doctor").out
    assert all(
        said in text
        for said in ("a.md", "refs.bib (2 entries)", "1 of 2", "lost:", "chitlint init")
    )
