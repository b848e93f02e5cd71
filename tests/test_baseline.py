import gzip
import json
import shutil
import textwrap

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import Repo, bib, latex, markdown, pdf

from chitlint.base.files import Files
from chitlint.run import engine
from chitlint.run.options import Options

TRUE = "small pools follow the air temperature closely"
MISQUOTE = '"small pools follow the sea temperature closely" [@pools].'
OTHER_MISQUOTE = '"large pools follow the air temperature closely" [@pools].'
COPY = "Young barnacles died at twice the rate seen on sheltered rock nearby."
SOURCES = {
    "refs.bib": bib("pools", "rocks"),
    "pools.pdf": pdf(f"We saw that {TRUE}."),
    "rocks.pdf": pdf(COPY),
}


def draft(*paragraphs, **metadata):
    return markdown("\n\n".join(paragraphs), **metadata)


@pytest.fixture
def branch(repo):
    repo.commit({**SOURCES, "a.md": draft(MISQUOTE, COPY)}).git("checkout", "-qb", "topic")
    return repo


def states(repo, *arguments, baseline="main"):
    data = repo.check("check", "--baseline", baseline, *arguments).data
    items = data["findings"] + data["resolved"] + data["unverified"]
    return sorted((item["baseline_state"], item["rule"], item["line"]) for item in items)


@pytest.mark.parametrize("kind", ["ref", "file", "diff"])
def test_new_persisting_and_resolved(branch, kind):
    branch.check("check", "--output", "../old.json")
    branch.commit(
        {"a.md": draft("Text above.", OTHER_MISQUOTE, MISQUOTE.replace(" the ", "\nthe "))}
    )
    expected = [
        ("new", "misquoted", 7),
        ("persisting", "misquoted", 9),
        ("resolved", "copied-text", 7),
    ]
    if kind == "diff":
        branch.check("check", "--output", "../new.json")
        data = branch.check("diff", "../old.json", "../new.json").data
        assert (
            sorted(
                (f["baseline_state"], f["rule"], f["line"])
                for f in data["findings"] + data["resolved"]
            )
            == expected
        )
        assert (
            "resolved[copied-text]"
            in branch.run("chitlint", "diff", "../old.json", "../new.json").out
        )
    else:
        assert states(branch, baseline="main" if kind == "ref" else "../old.json") == expected


def test_the_terminal_shows_the_new_and_counts_the_rest(branch):
    branch.write({"a.md": draft(MISQUOTE, COPY, OTHER_MISQUOTE)})
    text = branch.run("chitlint", "check", "--baseline", "main").out
    assert text.count("warning[") == 1 and "{+large+}" in text
    assert "1 new, 1 persisting" in text


def test_sarif_has_baseline_states(branch, sarif_schema):
    branch.write({"a.md": draft(MISQUOTE, OTHER_MISQUOTE)})
    log = branch.run("chitlint", "check", "--baseline", "main", "--format", "sarif").data
    jsonschema.validate(log, sarif_schema)
    assert [r["baselineState"] for r in log["runs"][0]["results"]] == ["unchanged", "new", "absent"]


def test_it_compares_with_the_merge_base_and_its_own_bibliography(branch):
    branch.git("checkout", "-q", "main")
    branch.commit({"a.md": draft("All fixed on main.")}).git("checkout", "-q", "topic")
    branch.commit({"refs.bib": bib("rocks")})
    assert states(branch) == [
        ("new", "unknown-key", 5),
        ("persisting", "copied-text", 7),
        ("unverified", "misquoted", 5),
    ]


def test_it_touches_neither_the_index_nor_the_work_tree(branch):
    branch.write({"a.md": draft(COPY), "refs.bib": SOURCES["refs.bib"]})
    index = (branch.root / ".git/index").read_bytes()
    states(branch)
    assert (branch.root / ".git/index").read_bytes() == index
    assert branch.git("status", "--porcelain") == "M a.md"


@pytest.mark.parametrize("named", [(), ("b/c.md",)])
def test_a_renamed_file_makes_nothing_new(branch, named):
    (branch.root / "b").mkdir()
    branch.git("mv", "a.md", "b/c.md")
    assert {state for state, _, _ in states(branch, *named)} == {"persisting"}


def test_a_copy_of_an_old_fault_is_new_where_it_was_added(branch):
    branch.write({"a.md": draft(f"First, {MISQUOTE}", MISQUOTE, COPY), "untracked.md": draft(COPY)})
    assert states(branch, "a.md", "untracked.md") == [
        ("new", "copied-text", 5), ("new", "misquoted", 5), ("persisting", "copied-text", 9), ("persisting", "misquoted", 7),
    ]  # fmt: skip


@pytest.mark.parametrize("baseline", ["main", "../old.json"])
def test_a_source_that_can_no_longer_be_read_resolves_nothing(branch, baseline):
    branch.check("check", "--output", "../old.json")
    branch.commit({"pools.pdf": b"broken", "rocks.pdf": b"broken too"})
    assert {state for state, _, _ in states(branch, baseline=baseline)} == {"unverified"}
    branch.write({"a.md": draft(MISQUOTE)})
    assert states(branch, baseline=baseline) == [
        ("resolved", "copied-text", 7),
        ("unverified", "misquoted", 5),
    ]


def test_an_undecodable_draft_resolves_nothing(branch):
    assert {state for state, _, _ in states(branch.write({"a.md": b"\0"}))} == {"unverified"}


def test_a_source_that_is_added_reveals_new_findings(repo):
    repo.commit({"refs.bib": SOURCES["refs.bib"], "a.md": draft(MISQUOTE)}).git(
        "checkout", "-qb", "topic"
    )
    assert states(repo.commit(SOURCES)) == [("new", "misquoted", 5)]


def test_no_baseline_excuses_the_gate(repo):
    repo.commit({**SOURCES, "a.md": draft("[@invented]")})
    outcome = repo.run("chitlint", "gate", "--baseline", "HEAD")
    assert outcome.code == 1 and "error[unknown-key]" in outcome.out


@pytest.mark.parametrize(
    ("after", "fell"), [([], True), (["Own words.", "New words."], False), (["Own words."], False)]
)
def test_a_digests_shares_before_and_after(repo, after, fell):
    repo.commit({**SOURCES, "a.md": draft(f"{COPY} [@rocks]", "Own words.", genre="digest")})
    repo.write({"a.md": draft(f"{COPY} [@rocks]", *after, genre="digest")})
    change = repo.check("digest", "--baseline", "HEAD").summary("digest")["baseline"]
    assert change["fell"] is fell
    assert change["before"]["shares"]["unsupported"] == pytest.approx(2 / 14)
    assert change["after"]["rules"]["unsupported-text"] == len(after)


def test_a_shallow_clone_names_the_fix(branch, tmp_path):
    branch.commit({"a.md": draft(MISQUOTE)})
    branch.git("clone", "-q", "--depth=1", branch.root.as_uri(), str(tmp_path / "shallow"))
    outcome = Repo(tmp_path / "shallow").run("chitlint", "check", "--baseline", "origin/main")
    assert outcome.code == 0
    assert "fetch-depth: 0" in outcome.text and "warning[misquoted]" in outcome.text


@pytest.mark.parametrize("content", ["{", "[]", '{"format_version": 1}', '{"format_version": 2}'])
def test_a_bad_saved_report_is_named(branch, content):
    branch.write({"old.json": content})
    assert (
        "old.json" in branch.check("check", "--baseline", "old.json").data["summary"]["remarks"][0]
    )
    assert branch.run("chitlint", "diff", "old.json", "old.json").code == 2


def gate_at_commit(repo, files):
    repo.write(files).git("add", "-A")
    return repo.run("chitlint-gate", "--format", "json", GIT_INDEX_FILE=".git/index")


def test_changed_entry(branch):
    assert (
        gate_at_commit(
            branch,
            {"refs.bib": bib("pools", title="Invented Study: pools.") + bib("rocks", title="X")},
        ).rules
        == []
    )
    outcome = gate_at_commit(
        branch, {"refs.bib": bib("pools", title="Quite another work") + bib("rocks")}
    )
    assert (outcome.code, outcome.pick("rule", "path", "line")) == (
        0,
        [("changed-entry", "refs.bib", 1)],
    )


def test_unsourced_entry(branch):
    files = {"refs.bib": bib("pools", "rocks", "new", "uncited"), "a.md": draft("[@new]")}
    outcome = gate_at_commit(branch, files)
    assert (outcome.code, outcome.pick("rule", "key")) == (0, [("unsourced-entry", "new")])
    assert gate_at_commit(branch, {"download.pdf": pdf("Not read yet")}).rules == []


def test_no_unsourced_entry_where_most_have_no_source(repo):
    repo.commit({"refs.bib": bib("a", "b"), "x.md": draft("[@a]")})
    assert gate_at_commit(repo, {"refs.bib": bib("a", "b", "c"), "x.md": draft("[@c]")}).rules == []


PARAGRAPHS = [
    MISQUOTE,
    f"Again, {MISQUOTE}",
    f"So {COPY} And [@invented].",
    "Plain [@invented] text.",
    OTHER_MISQUOTE,
]


@pytest.mark.parametrize("kind", ["markdown", "digest", "latex"])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(order=st.permutations(PARAGRAPHS), width=st.integers(8, 120), above=st.booleans())
def test_no_reflow_or_move_makes_a_finding_new(repo, monkeypatch, kind, order, width, above):
    def files(paragraphs):
        if kind == "latex":
            return {
                "a.tex": latex("\n\n".join(paragraphs).replace("[@", "\\cite{").replace("]", "}"))
            }
        return {"a.md": draft(*paragraphs, **({"genre": "digest"} if kind == "digest" else {}))}

    if not (repo.root / "refs.bib").exists():
        repo.commit({**SOURCES, **files(PARAGRAPHS)})
    wrapped = [textwrap.fill(text, width, break_long_words=False) for text in order]
    repo.write(files(["$$x$$"] * above + wrapped))
    monkeypatch.chdir(repo.root)
    report = engine.run(
        Files(str(repo.root)), Options(("gate", "quotation", "verbatim", "digest"), baseline="HEAD")
    )
    found = [finding.state for section in report.sections for finding in section.findings]
    assert len(found) >= 5 and set(found) == {"persisting"}
    assert not any(group for section in report.sections for group in section.gone().values())


def test_an_exported_corpus_serves_a_clone_without_the_pdfs(branch, tmp_path):
    assert branch.run("chitlint", "corpus", "export", "../corpus.gz").code == 0
    expected = branch.check("check").findings
    shutil.rmtree(branch.root / ".chitlint")
    branch.git("rm", "-q", "pools.pdf", "rocks.pdf")
    assert branch.check("check").findings == []
    assert "2 sources added" in branch.run("chitlint", "corpus", "import", "../corpus.gz").out
    assert branch.check("check").findings == expected
    assert (
        "0 sources added, 2 already"
        in branch.run("chitlint", "corpus", "import", "../corpus.gz").out
    )


@pytest.mark.parametrize("fault", ["not gzip", "cut short", "later", "bad record", "bad link"])
def test_an_invalid_corpus_is_refused_whole(branch, fault):
    branch.run("chitlint", "corpus", "export", "c.gz")
    data = (branch.root / "c.gz").read_bytes()
    text = gzip.decompress(data)
    link = json.dumps({"key": "k", "title": "", "doi": "", "path": "p", "hash": "0" * 64}).encode()
    spoilt = {
        "not gzip": b"SQLite format 3",
        "cut short": data[:-20],
        "later": gzip.compress(text.replace(b'"version": 1', b'"version": 99')),
        "bad record": gzip.compress(text + b'{"hash": 1}\n'),
        "bad link": gzip.compress(text + link + b"\n"),
    }
    shutil.rmtree(branch.root / ".chitlint")
    branch.git("rm", "-q", "pools.pdf", "rocks.pdf")
    outcome = branch.write({"c.gz": spoilt[fault]}).run("chitlint", "corpus", "import", "c.gz")
    assert outcome.code == 2 and "c.gz" in outcome.text
    assert branch.check("check").findings == []
