"""What the hooks print and block when Git runs them for a commit."""

import pytest
from support import Repo, bib, latex, markdown, pdf

TRUE = "small pools follow the air temperature closely"
MISQUOTE = f'"{TRUE.replace("air", "sea")}" [@pools].'
UNCHECKED = '"words from a book that is absent" [@tides].'
COPY = "Young barnacles died at twice the rate seen on sheltered rock nearby in that long summer."
SOURCES = {
    "refs.bib": bib("pools", "rocks", "tides"),
    "pools.pdf": pdf(TRUE),
    "rocks.pdf": pdf(COPY),
}


def hook(repo, name, files=None):
    """Stage *files*, and run a hook as Git would."""
    if files:
        repo.write(files).git("add", "--", *files)
    return repo.run(f"chitlint-{name}", GIT_INDEX_FILE=".git/index")


@pytest.mark.parametrize(
    "name", ["advice", "quotation", "verbatim", "digest", "gate", "provenance"]
)
def test_with_nothing_new_a_hook_prints_one_line(repo, name):
    text = f"{MISQUOTE}\n\n{UNCHECKED}\n\n{COPY}"
    repo.commit({**SOURCES, "a.md": markdown(text), "old.md": markdown("[@ghost]")})
    said = hook(
        repo, name, {"a.md": markdown(f"New words.\n\n{text.replace('that long', 'that')}")}
    )
    assert said.code == 0 and len(said.text.splitlines()) == 1, said.text
    if name != "digest":
        assert "From before this commit" in said.text and "--all-files" in said.text


def test_only_what_is_new_is_shown_and_that_includes_could_not_check(repo):
    repo.commit({**SOURCES, "a.md": markdown(f"{MISQUOTE}\n\n{UNCHECKED}")})
    new = UNCHECKED.replace("words", "other words")
    said = hook(repo, "advice", {"a.md": markdown(f"{new}\n\n{COPY}\n\n{MISQUOTE}\n\n{UNCHECKED}")})
    assert said.code == 0 and "warning[copied-text]" in said.text and "[misquoted]" not in said.text
    assert "a.md:5 (tides)" in said.text and "a.md:11" not in said.text


def test_a_draft_with_no_sources_is_never_called_clean(repo):
    repo.commit({"refs.bib": bib("tides"), "a.md": markdown("[@tides]")})
    said = hook(repo, "verbatim", {"a.md": markdown("Words [@tides]")}).text
    assert "could not check" in said and "nothing" not in said


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"a.md": markdown("More [@pools].")}, 0),
        ({"notes.txt": "Unrelated."}, 0),
        ({"old/part.tex": "More words."}, 1),
        ({"old/own.bib": bib("more")}, 1),
    ],
)
def test_an_old_error_blocks_only_a_commit_that_touches_its_document(repo, change, code):
    old = latex("\\input{part}\\cite{ghost}").replace("{refs}", "{own}")
    repo.commit({**SOURCES, "a.md": markdown("[@pools]"), "old/b.tex": old, "old/part.tex": "Words.", "old/own.bib": bib("x")})  # fmt: skip
    said = hook(repo, "gate", change)
    assert said.code == code and ("`ghost`" in said.text) == bool(code)
    assert code or "1 error" in said.text
    assert repo.run("chitlint", "gate").code == repo.run("chitlint-gate").code == 1


@pytest.mark.parametrize("settings", ["allow-keys: [ghost]", "exclude: [old.md]"])
def test_an_error_that_the_configuration_brings_back_blocks(repo, settings):
    repo.commit({**SOURCES, "old.md": markdown("[@ghost]"), ".chitlint.yaml": settings})
    said = hook(repo, "gate", {".chitlint.yaml": "version: 1"})
    assert said.code == 1 and "`ghost`" in said.text


def test_a_warning_that_becomes_an_error_blocks(repo):
    repo.commit({**SOURCES, "a.tex": latex(""), "old.tex": "\\cite{ghost}"})
    assert hook(repo, "gate", {".chitlint.yaml": "drafts: [a.tex, old.tex]"}).code == 1


def test_an_unreadable_draft_blocks_only_its_own_commit_and_a_broken_configuration_any(repo):
    repo.commit({**SOURCES, "a.md": markdown("[@pools]"), "old.md": b"\0"})
    assert hook(repo, "gate", {"a.md": markdown("See [@pools]")}).code == 0
    assert hook(repo, "gate", {"old.md": b"\0\0\0"}).code == 2
    repo.commit({".chitlint.yaml": "a: b: c"})
    assert hook(repo, "gate", {"a.md": markdown("[@pools].")}).code == 2


def test_many_items_with_one_cause_are_one_item_with_a_count(repo):
    keys = [f"k{number}" for number in range(40)]
    body = "\n".join(f"\\cite{{{key}}} \\cite{{{key}}}" for key in keys)
    repo.commit({"a.tex": latex(body).replace("{refs}", "{x,y}"), "old.tex": body, "r.bib": ""})
    (item,) = repo.check("gate", "a.tex").data["not_checked"]
    assert item["count"] == 40 and [place["key"] for place in item["places"]] == keys
    repo.commit({"a.tex": latex("").replace("{refs}", "{r}")})
    for format in ("text", "markdown"):
        said = repo.run("chitlint", "gate", "--format", format).out
        assert said.count("unknown-key") == 1 and "79 with the same cause" in said


@pytest.mark.parametrize(
    "local",
    [{".chitlint.yaml": 'allow-keys: ["*"]'}, {"_metadata.yml": "references: [{id: ghost}]"}],
)
@pytest.mark.parametrize("ignored", [False, True])
def test_a_local_file_that_lets_a_key_through_is_named(repo, local, ignored):
    repo.commit({**SOURCES, ".gitignore": "\n".join(local) if ignored else ""}).write(local)
    for text in ("[@ghost]", "See [@ghost]"):
        said = hook(repo, "gate", {"a.md": markdown(text)})
        assert f"warning[local-file]: {next(iter(local))} is not in Git" in said.text
        repo.git("commit", "-qm", "Cite")


def test_files_that_git_lacks_neither_hide_nor_block(repo):
    repo.commit(SOURCES).write({"a.qmd": "", "download.bib": bib("pools", "ghost", title="Other")})
    assert hook(repo, "gate", {"a.md": "[@pools]"}).code == 0
    assert hook(repo, "gate", {"a.md": "[@pools; @ghost]"}).code == 1


def test_a_bibliography_whose_changes_git_overlooks_is_named(repo):
    repo.commit(SOURCES).git("update-index", "--assume-unchanged", "refs.bib")
    assert "local-file" not in hook(repo, "gate", {"a.md": markdown("[@pools]")}).text
    said = hook(repo.write({"refs.bib": bib("ghost")}), "gate", {"a.md": markdown("[@ghost]")})
    assert "warning[local-file]: refs.bib" in said.text


def test_a_bibliography_that_is_not_committed_in_its_submodule_is_named(repo, tmp_path):
    library = Repo(tmp_path / "library")
    library.git("init", "-q")
    library.commit({"refs.bib": bib("pools")})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib")
    assert (
        hook(repo.commit(), "gate", {"a.md": "[@pools]"}).text
        == "gate: nothing found (1 citation)\n"
    )
    said = hook(repo.write({"lib/refs.bib": bib("ghost")}), "gate", {"a.md": "[@ghost]"})
    assert "warning[local-file]: lib/refs.bib" in said.text


def test_a_sparse_checkout_is_checked_whole(repo):
    draft = "---\nbibliography: ../bib/refs.bib\n---\n[@{}]"
    repo.commit({"bib/refs.bib": bib("a", "b"), "one/p.md": draft.format("a"), "two/p.md": draft.format("b")})  # fmt: skip
    repo.git("sparse-checkout", "set", "one")
    assert hook(repo, "gate", {"one/p.md": draft.format("a") + "."}).code == 0
    repo.git("sparse-checkout", "set", "one", "bib")
    said = hook(repo, "gate", {"bib/refs.bib": bib("a")})
    assert said.code == 1 and "two/p.md:4" in said.text


def test_when_git_fails_nothing_takes_the_place_of_its_list(repo):
    repo.commit({**SOURCES, "a.md": markdown("[@pools]")})
    refusing = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    said = repo.run("chitlint", "gate", **refusing)
    assert said.code == 2 and "safe.directory" in said.text
    assert repo.run("chitlint", "corpus", "export", "--tracked-only", "c.gz", **refusing).code == 2
    assert not (repo.root / "c.gz").exists()


@pytest.mark.parametrize(
    ("change", "means"),
    [
        ({".chitlint.yaml": "allow-keys: [ghost]"}, "allow-keys"),
        ({".chitlint.yaml": "exclude: [a.md]"}, "exclude"),
        ({".chitlint.yaml": "drafts: [b.md]"}, "drafts"),
        ({"a.md": markdown("[@ghost] <!-- chitlint: ignore unknown-key soon -->")}, "comment"),
    ],
)
def test_what_a_branch_silences_comes_first_and_is_not_resolved(repo, change, means):
    repo.commit({**SOURCES, "a.md": markdown("[@ghost]"), "b.md": markdown("[@pools]")})
    repo.git("checkout", "-qb", "topic")
    data = repo.commit(change).check("gate", "--baseline", "main").data
    assert (data["findings"], data["resolved"]) == ([], [])
    item = data["newly_silenced"][-1]
    assert (item["rule"], item["path"]) == ("unknown-key", "a.md") and means in item["by"]
    for format in ("text", "markdown", "html", "github"):
        said = repo.run("chitlint", "gate", "--baseline", "main", "--format", format).out
        assert said.index("ghost") < said.index("nothing found")
    repo.git("branch", "-f", "main")
    assert repo.check("gate", "--baseline", "main").data["newly_silenced"] == []
