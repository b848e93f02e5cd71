"""The embed and support stages, with the real default models."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from invented import DRAFT, PROJECT, TRANSLATED, TRUE, WALKS
from runner import Job
from support import CHECKOUT, Repo, markdown, pdf

from chitlint.base.models import SMALL_NLI

STAGES = ("--stages", "embed,support")


def enrich(repo, *options, **environment):
    outcome = repo.check("enrich", *STAGES, *options, **environment)
    assert outcome.code == 0, outcome.text
    return outcome


def imported(outcome):
    return {line.rpartition("|")[2].strip() for line in outcome.text.splitlines() if "|" in line}


def results(repo):
    reports = repo.check("verbatim").data, repo.check("support", "--no-models").data
    return [report[part] for report in reports for part in ("findings", "ratings", "not_checked")]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("enriched")).write(PROJECT)
    repo.git("init", "-q", "-b", "main")
    stages = enrich(repo.commit()).data["stages"]
    assert [(stage["status"], stage["left"]) for stage in stages.values()] == [("ok", 0)] * 2
    return repo


@pytest.fixture
def enriched(original, tmp_path):
    return Repo(shutil.copytree(original.root, tmp_path / "copy"))


def test_the_hook_shows_verdicts_and_loads_no_model(enriched):
    hook = enriched.run("chitlint-support", "--format", "json", PYTHONPROFILEIMPORTTIME="1")
    assert "sqlite3" in imported(hook) and not {"torch", "numpy"} & imported(hook)
    assert sorted(hook.pick("line", "rule")) == [
        (7, "contradicted-claim"),
        (9, "unsupported-claim"),
    ]
    ratings = {rating["line"]: rating for rating in hook.data["ratings"]}
    assert [ratings[line]["rating"] for line in (5, 7, 9, 13)] == [
        "supported", "contradicted", "not enough evidence", "supported",
    ]  # fmt: skip
    assert ratings[5]["pages"] == [2] and "lowered the afternoon peak" in ratings[5]["evidence"]
    assert "Cremona" not in ratings[9]["evidence"]  # which only the reference list has
    scores = [rating["score"] for rating in hook.data["ratings"]]
    assert scores == sorted(scores)


@pytest.mark.parametrize("format", ["text", "sarif", "markdown", "html", "github", "gitlab"])
def test_support_is_in_every_format(enriched, format):
    out = enriched.run("chitlint-support", "--format", format).out
    assert "contradicted-claim" in out and "Snails survived better" in out
    bare = enriched.run("chitlint-support", "--format", format, "--no-excerpts", "--all").out
    assert "contradicted-claim" in bare and "Snails survived" not in bare


def test_a_retelling_is_found_and_a_cited_restatement_is_not(enriched):
    (finding,) = enriched.check("verbatim").findings
    assert (finding["rule"], finding["line"], finding["key"]) == ("close-paraphrase", 11, "canopy")
    assert finding["similarity"]["semantic"] >= 60 > finding["similarity"]["lexical"]
    compared = enriched.check("compare", "a.md:11").data["sources"][0]
    assert compared["key"] == "canopy" and compared["similarity"]["semantic"] >= 60


def test_nothing_changed_loads_no_model_and_one_edit_is_one_judgement(enriched):
    again = enrich(enriched, PYTHONPROFILEIMPORTTIME="1")
    assert "torch" not in imported(again)
    assert [stage["done"] for stage in again.data["stages"].values()] == [0, 0]

    enriched.write({"a.md": DRAFT.replace("survive worse", "survive better")})
    before = enriched.check("support", "--no-models")
    assert [item["line"] for item in before.data["not_checked"]] == [7]
    assert "1 sentence not yet enriched" in enriched.run("chitlint", "verbatim").out
    edited = enrich(enriched, HF_HUB_OFFLINE="1").data["stages"]
    assert [stage["done"] for stage in edited.values()] == [1, 1]
    after = enriched.check("support", "--baseline", "HEAD").data
    assert [finding["baseline_state"] for finding in after["findings"]] == ["persisting"]
    assert [finding["rule"] for finding in after["resolved"]] == ["contradicted-claim"]


def test_a_translation_is_found_and_for_draft_keeps_to_what_is_cited(folder):
    draft = markdown(f"{TRANSLATED}\n\nDer Sport ist für die Alten wichtig [@canopy].")
    folder.write({**PROJECT, "b.md": draft, "canopy.pdf": pdf(WALKS)})
    stages = enrich(folder, "--for-draft", "b.md").data["stages"]
    assert stages["support"]["status"] == "skipped"
    assert folder.check("verbatim", "b.md").pick("rule", "line") == [("close-paraphrase", 5)]
    assert "only English" in folder.check("support", "b.md").reasons[0]
    entries = folder.check("corpus", "status").data["entries"]
    assert {e["key"]: e["enrichment"] for e in entries} == {"canopy": ["embed"], "pools": []}


def test_a_killed_job_leaves_a_usable_corpus_and_resumes(repo, original):
    repo.commit(PROJECT).run("chitlint", "sync")
    spent = enrich(repo, "--budget", "0").data["stages"]
    assert [stage["status"] for stage in spent.values()] == ["partial"] * 2
    job = subprocess.Popen(["chitlint", "enrich", *STAGES], cwd=repo.root)
    with sqlite3.connect(repo.root / ".chitlint/corpus.sqlite") as db:
        while not db.execute("SELECT 1 FROM enrichment WHERE kind = 'vectors'").fetchone():
            assert job.poll() is None
            time.sleep(0.01)
    job.kill()
    assert job.wait() == -signal.SIGKILL
    assert len(repo.check("support", "--no-models").reasons) == 4
    assert "0 sentences of the drafts" in enrich(repo).data["stages"]["embed"]["message"]
    assert results(repo) == results(original)


def test_a_model_that_cannot_be_had_is_an_error_and_never_a_clean_result(enriched):
    enriched.write({".chitlint.yaml": "models:\n  nli: broken\n", "broken/config.json": "{"})
    failed = enriched.check("enrich", "--stages", "support")
    assert failed.code == 1 and "cannot be loaded" in failed.data["stages"]["support"]["message"]
    enriched.write({".chitlint.yaml": "models:\n  embedding: example/absent@v1\n"})
    said = enriched.check("support", HF_HUB_OFFLINE="1")
    assert said.code == 0 and "cannot be downloaded" in said.reasons[0] and not said.findings


def test_the_nightly_shards_merge_into_one_runs_findings_for_pull_requests(original, tmp_path):
    """The action's own steps. Its environment is this one, to spare installing the extra again."""
    temp, cache, event = tmp_path / "runner", {}, {"repository": {"private": True}}
    environment = Repo(temp / "chitlint-environment")
    script = f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'
    environment.write({"bin/python": script, "installed": "", "installed[enrich]": ""})
    (environment.root / "bin/python").chmod(0o755)

    def run(name, files=None, **inputs):
        original.git("clone", "-q", ".", str(tmp_path / name))
        job = Job(CHECKOUT, Repo(tmp_path / name).write(files or {}), temp, cache, event, inputs)
        assert not job.failed, job.log
        return job

    shards = Repo(tmp_path / "shards")
    for part in (1, 2):
        job = run(f"shard{part}", mode="enrich", shard=f"{part}/2", stages="embed support")
        assert job.outputs["enrichment"] == "ok" and "embed: ok: 1 source" in job.log
        assert ("Downloading" in job.log) == (part == 1)
        shards.write({f"{part}/c.gz": job.uploads.pop(f"chitlint-shard-{part}")})
        assert not job.uploads
    merged = run("merge", mode="merge", corpus=str(shards.root))
    assert results(merged.workspace) == results(original)
    published = {result["ruleId"] for result in merged.uploads["sarif"]["runs"][0]["results"]}
    assert published == {"close-paraphrase", "contradicted-claim", "unsupported-claim"}
    assert [key.split("-")[1] for key in cache] == ["models", "enriched"]

    request = run("request", {"a.md": DRAFT.replace(TRUE, "Pools are wet places [@pools].")})
    report = json.loads(request.uploads["reports"]["report.json"])
    assert len(report["findings"]) == 3 and [gap["line"] for gap in report["not_checked"]] == [5]
    assert run("later").outputs["findings"] == "3"  # the request's own cache entry hides nothing


def test_findings_are_not_resolved_by_losing_the_enrichment(enriched):
    enriched.run("chitlint", "agenda", "--format", "json", "--output", "before.json")
    shutil.rmtree(enriched.root / ".chitlint")
    said = enriched.check("agenda", "--baseline", "before.json").data
    assert (said["resolved"], len(said["unverified"])) == ([], 3)


def test_the_smaller_model_judges_afresh_and_agrees(enriched):
    enriched.write({".chitlint.yaml": f"models:\n  nli: {SMALL_NLI}\n"})
    assert enriched.check("support", "--no-models").data["ratings"] == []
    assert sorted(enriched.check("support").pick("line", "rule")) == [
        (7, "contradicted-claim"),
        (9, "unsupported-claim"),
    ]


def test_a_wrong_number_is_never_supported(enriched):
    claim = "Shade cloth lowered the afternoon peak by {} degrees in shallow pools [@pools]."
    said = enriched.write({"a.md": markdown(f"{claim.format(3.5)}\n\n{claim.format(8.5)}")}).check(
        "support"
    )
    assert [r["line"] for r in said.data["ratings"] if r["rating"] == "supported"] == [5]
    assert said.pick("line") == [(7,)] and "8.5" in said.findings[0]["message"]
