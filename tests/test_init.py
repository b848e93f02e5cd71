import pytest
from ruamel.yaml import YAML
from support import bib, latex, markdown, pdf

CONFIG = ".pre-commit-config.yaml"
INIT = ("chitlint", "init", "--repo", "https://example.org/chitlint", "--rev", "v1")


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# mine\nrepos: []  # none yet\n",
        "repos:\nfail_fast: true # stop\n",
        "# top\nrepos:\n-   repo: meta   # why\n    hooks:\n    -   id: identity\n\n# end\nfail_fast: true",
        "repos:\r\n  - repo: meta\r\n    hooks: [{id: identity}]  # flow\r\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}]  # flow\n",
    ],
)
def test_adds_the_hooks_once_and_keeps_comments(repo, before):
    repo.write({CONFIG: before} if before else {})
    assert repo.run(*INIT).code == 0
    after = (repo.root / CONFIG).read_bytes().decode()
    entries = YAML(typ="safe").load(after)["repos"]
    assert (entries[-1]["rev"], len(entries[-1]["hooks"])) == ("v1", 2)
    assert len(entries) == 1 + ("meta" in before)
    assert all(f"#{line.partition('#')[2]}" in after for line in before.splitlines() if "#" in line)
    if "repos: [" not in before:
        assert set(before.splitlines()) <= set(after.splitlines())
    assert ("\r\n" in after) == ("\r\n" in before)
    assert repo.run("pre-commit", "validate-config", CONFIG).code == 0
    assert "already" in repo.run(*INIT).out
    assert (repo.root / CONFIG).read_bytes().decode() == after


def test_a_broken_file_is_named_and_left_alone(repo):
    outcome = repo.write({CONFIG: "repos:\n  - a: b: c\n"}).run(*INIT)
    assert outcome.code == 2 and f"{CONFIG}:2" in outcome.text
    assert (repo.root / CONFIG).read_text() == "repos:\n  - a: b: c\n"


def test_it_runs_the_gate_and_writes_a_way_out_only_when_told_to(repo):
    settings = "# mine\nallow-keys:\n  - TODO  # later\n"
    repo.commit({"refs.bib": bib("a"), "a.md": markdown("[@x; @{y*}]"), ".chitlint.yaml": settings})
    assert "unknown-key" in repo.run(*INIT).out
    assert repo.check("gate").code == 1
    repo.run(*INIT, "--yes")
    assert (repo.root / ".chitlint.yaml").read_text().startswith(settings)
    assert repo.check("gate").code == 0
    assert repo.write({"a.md": markdown("[@yes]")}).check("gate").code == 1


def test_github_workflows_are_written_with_the_action_pinned(repo):
    repo.write({".github/workflows/chitlint-push.yml": "mine"})
    repo.run(
        "chitlint",
        "init",
        "--github",
        "--repo",
        "https://github.com/example/chitlint.git",
        "--rev",
        "abc123",
    )
    workflow = YAML(typ="safe").load(repo.root / ".github/workflows/chitlint.yml")
    assert workflow["jobs"]["chitlint"]["steps"][-1] == {"uses": "example/chitlint@abc123"}
    assert (repo.root / ".github/workflows/chitlint-push.yml").read_text() == "mine"


def test_it_excludes_leftovers_before_it_allows_keys(repo):
    main = latex("\\input{one}\\cite{a,b,c}")
    files = {"refs.bib": bib("a", "b", "c"), "main.tex": main, "one.tex": "\\cite{soon}", "a.pdf": pdf("Text.")}  # fmt: skip
    leftovers = {"old/main.tex": latex("\\cite{a,b,c,gone}"), "talk.tex": latex("\\cite{a,lost}")}
    said = repo.commit(files | leftovers).run(*INIT, "--yes").out
    settings = YAML(typ="safe").load(repo.root / ".chitlint.yaml")
    assert settings == {"exclude": list(leftovers), "allow-keys": ["soon"]}
    assert "The gate passes" in said and "1 of 3 entries have text" in said
    assert "0 files read now" in repo.run("chitlint", "sync").out


def test_the_first_commit_of_a_new_repository_passes(repo):
    repo.write({"refs.bib": bib("a"), "main.tex": latex("\\cite{a}"), "cut.tex": "\\cite{gone}"})
    repo.run(*INIT, "--yes")
    repo.git("add", "-A")
    assert repo.run("chitlint-gate", GIT_INDEX_FILE=".git/index").code == 0


def test_it_names_the_errors_that_no_setting_mends(repo):
    refs = bib("a", title="Tides") + bib("a", title="Limpets")
    said = repo.commit({"refs.bib": refs, "a.md": markdown("[@a]")}).run(*INIT, "--yes").out
    assert "refs.bib:5: duplicate-key" in said and "mend the errors" in said
    assert not (repo.root / ".chitlint.yaml").exists()
