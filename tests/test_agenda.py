"""review, the agenda, accepted findings, dossiers and the rules' texts."""

import json
import re

import jsonschema
import pytest
from support import CHECKOUT, markdown
from test_aids import SOURCES

from chitlint import checks
from chitlint.base.files import Files
from chitlint.corpus import shelf
from chitlint.project import drafts
from chitlint.reports import FORMATS
from chitlint.run import engine
from chitlint.run.options import Options

UNCITED = "Several studies have shown that pools warm by 3.5 degrees."
STRAY = "Violins need a varnish made of amber [@pumps], while bows need horsehair."
DRAFT = markdown(
    f"# Introduction\n\n{UNCITED}\n\n{STRAY}\n\nPools are wet [@pols]. They are deep [@pols].\n\n"
    'The "rotary pump was 35 times faster than the piston pump" [@pumps].'
)
PROJECT = {**SOURCES, "a.md": DRAFT}


def ids(repo, *options):
    return {item["rule"]: item["id"] for item in repo.check("agenda", *options).data["agenda"]}


def accept(repo, id, reason="I checked it"):
    return repo.run("chitlint", "agenda", "--accept", id, "--reason", reason)


def test_one_ranked_list_with_duplicates_merged(folder):
    evidence = "## canopy\nclaim: Storms do harm.\n\n## `gone`\nclaim: Nothing.\n"
    said = folder.write({**PROJECT, "a.dossier/evidence.md": evidence}).check(
        "review", "--no-models"
    )
    assert said.code == 0
    assert [(i["rule"], i["kind"], len(i["merged"])) for i in said.data["agenda"]] == [
        ("unknown-key", "mechanical", 1),
        ("misquoted", "judgement", 1),
        ("wording-not-found", "judgement", 0),
        ("uncited-claim", "judgement", 0),
        ("dossier-key-unknown", "mechanical", 0),
        ("dossier-key-uncited", "mechanical", 0),
    ]
    assert [item["harm"] for item in said.data["agenda"]] == ["serious"] * 2 + ["lesser"] * 4
    assert list(said.data["summary"]["checks"]) == list(checks.REGISTRY)
    text = folder.run("chitlint-agenda").out
    assert re.findall(r"(?m)^(\d)\. ", text) == list("123456") and "digest:" not in text
    assert re.search("To do: 6 items .*could not check everything in .*support", text)


def test_a_hint_is_a_rating_in_the_review_and_can_still_be_accepted(folder):
    body = "# Introduction\n\nRock pools are warmer than the open sea in summer."
    (hint,) = folder.write({**PROJECT, "a.md": markdown(body)}).check("uncited").findings
    said = folder.check("review", "--no-models")
    assert "uncited-claim" not in said.rules
    assert hint["id"] in [r["id"] for r in said.data["ratings"] if r["rating"] == "hint"]
    assert "uncited: 1 hint under --all" in folder.run("chitlint", "agenda").out
    assert "hint at a.md:7" in folder.run("chitlint", "agenda", "--all").out
    assert folder.run("chitlint", "agenda", "--accept", hint["id"], "--reason", "Known").code == 0
    assert not folder.check("uncited").findings


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_every_aid(folder, format, sarif_schema):
    said = folder.write(PROJECT).run("chitlint", "review", "--no-models", "--format", format)
    assert said.code == 0 and "wording-not-found" in said.out and "uncited-claim" in said.out
    if format == "sarif":
        jsonschema.validate(said.data, sarif_schema)


def test_review_reads_each_draft_and_opens_the_corpus_once(folder, monkeypatch):
    calls = []
    for module, name in ((drafts.manuscript, "read"), (shelf, "Store")):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, f=original, n=name, **k: calls.append(n) or f(*a, **k)
        )
    monkeypatch.chdir(folder.write(PROJECT).root)
    assert engine.run(Files(str(folder.root)), Options(("agenda",), is_review=True)).agenda
    assert calls == ["read", "Store"]


def test_an_accepted_finding_outlives_reflows_and_returns_with_a_change(repo):
    found = ids(repo.commit(PROJECT))
    for rule in ("uncited-claim", "wording-not-found"):
        assert accept(repo, found[rule][:8]).code == 0
    repo.git("mv", "a.md", "b.md")
    repo.commit(
        {"b.md": DRAFT.replace("have shown ", "have\nshown  ").replace("# In", "Hm.\n\n# In")}
    )
    said = repo.check("agenda", "--baseline", "HEAD~1").data
    assert [item["rule"] for item in said["agenda"]] == ["unknown-key", "misquoted"]
    assert said["summary"]["accepted"] == 2 and said["resolved"] == []
    assert "1 accepted" in repo.run("chitlint-uncited").out

    # The second change is outside the clause that the citation covers.
    repo.write({"b.md": DRAFT.replace("3.5", "35").replace("horsehair", "nylon")})
    assert {"uncited-claim", "wording-not-found"} <= ids(repo).keys()


def test_acceptances_on_two_branches_merge_cleanly(repo):
    found = ids(repo.commit(PROJECT))
    for branch, rules in (
        ("one", ["uncited-claim"]),
        ("two", ["uncited-claim", "wording-not-found"]),
    ):
        repo.git("checkout", "-qb", branch, "main")
        for rule in rules:
            accept(repo, found[rule], f"as {branch} says")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert list(ids(repo)) == ["unknown-key", "misquoted"]


def test_what_cannot_be_accepted(repo):
    found = ids(repo.commit(PROJECT))
    for id in (found["unknown-key"], found["misquoted"], "ffffffff"):
        assert accept(repo, id).code == 2
    assert repo.run("chitlint", "agenda", "--accept", found["uncited-claim"]).code == 2
    assert repo.git("status", "--porcelain") == ""
    (misquoted,) = repo.check("quotation").findings
    forged = {"version": 1, "rule": "misquoted", "keys": ["pumps"], "sentence": misquoted["text"]}
    repo.write(
        {".chitlint-accepted/a.json": json.dumps(forged), ".chitlint-accepted/b.json": "<<<"}
    )
    assert repo.check("quotation").rules == ["misquoted"]
    said = repo.check("uncited")
    assert said.rules == ["uncited-claim"] and "not an accepted finding" in said.reasons[0]


def test_a_malformed_dossier_costs_only_its_faulty_item(folder):
    evidence = (
        'quote: "from nowhere"\n\n## pumps\nquote: "Both ran for 20 hours"\nclaim: They last.\n'
    )
    folder.write({**PROJECT, "a.dossier/evidence.md": evidence, "a.dossier/scope.md": b"\0\1\2"})
    said = folder.check("review", "--no-models").data
    gaps = {(gap["path"], gap["line"]) for gap in said["not_checked"] if "dossier" in gap["path"]}
    assert ("a.dossier/evidence.md", 1) in gaps and len(gaps) == 2
    assert [match["path"] for match in said["matches"]] == ["a.dossier/evidence.md"]
    text = folder.run("chitlint", "evidence", "a.md").out
    assert 'Introduction\n  pumps quote: "Both ran for 20 hours"\n  pumps claim: They last.' in text


@pytest.mark.parametrize("name", [name for name in checks.REGISTRY if name != "gate"])
def test_no_aid_fails_a_commit_and_each_has_a_hook_and_a_page(folder, name):
    folder.write({**PROJECT, "b.tex": b"\xff\xfe\0", "c.tex": "\\input{nowhere}"})
    assert folder.run(f"chitlint-{name}").code == 0
    assert f"id: chitlint-{name}\n" in (CHECKOUT / ".pre-commit-hooks.yaml").read_text()
    assert (CHECKOUT / f"docs/checks/{name}.md").is_file()


def test_one_text_explains_a_rule_in_the_terminal_sarif_and_the_docs(folder):
    rules = {rule["id"]: rule for rule in folder.check("rules").data}
    sources = "".join(path.read_text() for path in (CHECKOUT / "chitlint/checks").rglob("*.py"))
    assert rules.keys() == set(re.findall(r'= Rule\(\s+"([\w-]+)"', sources))
    assert all(rule["example"] for rule in rules.values())
    page = folder.run("chitlint", "rules", "--format", "markdown").out
    assert page == (CHECKOUT / "docs/rules.md").read_text()
    example = rules["uncited-claim"]["example"]
    assert example in " ".join(folder.run("chitlint", "explain", "uncited-claim").out.split())
    log = folder.write(PROJECT).run("chitlint", "uncited", "--format", "sarif").data
    assert example in log["runs"][0]["tool"]["driver"]["rules"][0]["help"]["text"]
    assert "Did you mean misquoted" in folder.run("chitlint", "explain", "misquote").text
