"""The action, simulated on a repository with two branches."""

import gzip
import runpy
import shutil

import jsonschema
import pytest
from ruamel.yaml import YAML
from runner import Job, commands
from support import CHECKOUT, Repo, bib, markdown, pdf

SECRET = "the air temperature closely"
OLD = '"small pools follow the sea temperature closely" [@pools].'
NEW = '"large pools follow the land temperature closely" [@pools].'
COPY = "Young barnacles died at twice the rate seen on sheltered rock nearby."
SOURCES = {"pools.pdf": pdf(f"We saw that small pools follow {SECRET}."), "rocks.pdf": pdf(COPY)}
BASE = {
    "refs.bib": bib("pools", "rocks", "tides"),
    "a.md": markdown(f"{OLD}\n\n{COPY}\n\nSee [@tides]."),
}
EDIT = {"a.md": markdown(f"{NEW}\n\n{OLD}\n\nSee [@tides].")}


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


@pytest.fixture
def pull_request(repo, clone, runner_temp, tmp_path):
    """Gives a function that runs the action on a fresh checkout of the merge commit."""
    cache = {}

    def run(files, *, base=BASE | SOURCES, private=True, depth=2, untracked=None, **inputs):
        if not repo.git("branch", "--list", "topic"):
            repo.commit(base).git("checkout", "-qb", "topic")
            repo.commit(files).git("checkout", "-qb", "merge", "main")
            repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        shutil.rmtree(tmp_path / "workspace", ignore_errors=True)
        repo.git("clone", "-q", f"--depth={depth}", repo.root.as_uri(), str(tmp_path / "workspace"))
        ends = {
            "base": {"sha": repo.git("rev-parse", "main")},
            "head": {"sha": repo.git("rev-parse", "topic")},
        }
        event = {"pull_request": ends, "repository": {"private": private}}
        workspace = Repo(tmp_path / "workspace").write(untracked or {})
        return Job(clone.root, workspace, runner_temp, cache, event, inputs)

    return run


def annotated(job):
    return [
        (level, p["file"], int(p["line"])) for level, p, _ in commands(job.log) if level != "notice"
    ]


def test_only_new_findings_are_annotated_and_a_second_run_reads_no_pdf(pull_request, runner_temp):
    job = pull_request(EDIT)
    assert (job.failed, annotated(job)) == (False, [("warning", "a.md", 5)])
    wanted = {"gate": "passed", "findings": "2", "new": "1", "persisting": "1", "resolved": "1"}
    assert wanted.items() <= job.outputs.items()
    assert "Resolved" in job.summary and "copied-text at a.md:7" in job.summary
    assert "data:image/png" in job.uploads["reports"]["report.html"]
    assert len(job.cache) == 1

    # With text extraction broken, the same result can only have come from the cache.
    (reader,) = runner_temp.glob("chitlint-environment/lib/*/site-packages/chitlint/corpus/pdf.py")
    working = reader.read_text()
    reader.write_text("raise RuntimeError('a PDF was read')")
    try:
        again = pull_request(EDIT)
    finally:
        reader.write_text(working)
    assert (annotated(again), again.outputs, len(again.cache)) == (annotated(job), job.outputs, 1)


def test_only_the_gate_fails_and_untouched_lines_are_in_the_summary(pull_request):
    job = pull_request({"refs.bib": bib("pools", "rocks")})
    assert (job.failed, annotated(job)) == (True, [("error", "a.md", 9)])
    assert "unknown-key at a.md:9" in job.summary.partition("did not touch")[2]
    assert job.cache and job.uploads["reports"]
    assert not pull_request({}, checks="quotation, verbatim").failed


def test_the_sarif_meets_code_scannings_requirements(pull_request, sarif_schema):
    log = pull_request({"a.md": EDIT["a.md"] + "\n[@invented]\n"}).uploads["sarif"]
    jsonschema.validate(log, sarif_schema)
    (run,) = log["runs"]
    assert run["automationDetails"]["id"] == "chitlint/"
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [
        ("unknown-key", "error"), ("misquoted", "warning"), ("misquoted", "warning"),
    ]  # fmt: skip
    for rule in run["tool"]["driver"]["rules"]:
        assert all(
            0 < len(rule[part]["text"]) <= 1024
            for part in ("shortDescription", "fullDescription", "help")
        )
    for result in run["results"]:
        (location,) = (item["physicalLocation"] for item in result["locations"])
        assert location["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert location["artifactLocation"]["uri"] == "a.md"
        assert (
            result["message"]["text"] and result["partialFingerprints"]["primaryLocationLineHash"]
        )


def test_annotations_keep_within_the_limits_and_count_the_rest(pull_request):
    many = "\n\n".join(f"[@invented{n}] {NEW}" for n in range(15))
    job = pull_request({"a.md": markdown(many)})
    assert [level for level, _, _ in annotated(job)] == ["error"] * 9 + ["warning"] * 10
    assert "11 more findings" in job.log
    assert job.summary.count("### ") >= 30


def test_a_public_repository_caches_only_what_it_holds_anyway(pull_request):
    settings = {
        "base": BASE | {"rocks.pdf": SOURCES["rocks.pdf"]},
        "private": False,
        "untracked": SOURCES,
    }
    job = pull_request(EDIT, **settings)
    (cached,) = (gzip.decompress(data).decode() for data in job.cache.values())
    assert "barnacles" in cached and SECRET not in cached
    *_, cached = pull_request(EDIT, **settings, cache="all").cache.values()
    assert SECRET in gzip.decompress(cached).decode()


@pytest.mark.parametrize(
    ("files", "inputs"),
    [({}, {"excerpts": "false"}), ({".chitlint.yaml": "public-excerpts: false"}, {})],
)
def test_excerpts_can_be_kept_out_of_everything_public(pull_request, files, inputs):
    job = pull_request(EDIT | files, **inputs)
    everything = job.log + job.summary + str(job.uploads)
    assert annotated(job) and "pools, page 1" in job.log
    assert "the air" not in everything and "image/png" not in everything


def test_a_shallow_checkout_names_the_fix(pull_request):
    job = pull_request(EDIT, depth=1)
    assert not job.failed and "fetch-depth" in job.summary
    assert any("fetch-depth" in message for _, _, message in commands(job.log))


def test_a_pull_request_cannot_bring_its_own_state_or_outside_files(pull_request, repo, tmp_path):
    (tmp_path / "private.tex").write_text("Not for the report.")
    (repo.root / ".chitlint").symlink_to(tmp_path / "target", target_is_directory=True)
    (tmp_path / "target").mkdir()
    job = pull_request({"b.tex": "\\input{../private}"})
    assert not list((tmp_path / "target").iterdir())
    assert "Not for the report" not in str(job.uploads) and "../private" in job.summary


@pytest.mark.parametrize(
    "route", ["field", "mapping", "symlink", "link", "own sources", "base sources"]
)
def test_a_pull_request_gets_no_source_from_outside(pull_request, repo, tmp_path, route):
    outside = Repo(tmp_path / "outside").write({"pools.pdf": SOURCES["pools.pdf"]}).root
    settings = {".chitlint.yaml": f"sources: [{outside}]"}
    base = {"refs.bib": bib("pools"), "a.md": "Nothing."} | (settings if "base" in route else {})
    files = {
        "field": {"refs.bib": bib("pools", file=outside / "pools.pdf")},
        "mapping": {".chitlint.yaml": f"files:\n  pools: {outside}/pools.pdf"},
        "link": {"b.md": '"small pools follow the sea" ([it](in/pools.pdf), verbatim)'},
        "own sources": settings,
    }.get(route, {})
    if route in ("symlink", "link"):
        (repo.root / "in").symlink_to(outside)
    if route == "symlink":
        (repo.root / "pools.pdf").symlink_to(outside / "pools.pdf")
    job = pull_request({"a.md": markdown(OLD), **files}, base=base)
    everything = job.log + job.summary + "".join(job.uploads["reports"].values())
    assert ("air temperature" in everything) == (route == "base sources")
    assert route == "base sources" or job.outputs["not-checked"] != "0"


def test_a_bad_input_is_named(pull_request):
    job = pull_request(EDIT, checks="gate $(touch x)")
    assert job.failed and "is no check" in job.log


def test_the_gitlab_jobs_own_command_writes_a_code_quality_report(repo):
    base = repo.commit(BASE | SOURCES).git("rev-parse", "HEAD")
    job = YAML(typ="safe").load(CHECKOUT / "ci/gitlab-ci.yml")["chitlint"]
    outcome = repo.commit(EDIT).run(
        "sh", "-c", job["script"][-1], CI_MERGE_REQUEST_DIFF_BASE_SHA=base
    )
    assert outcome.code == 0 and "1 new, 1 persisting" in outcome.out
    report = YAML(typ="safe").load(repo.root / job["artifacts"]["reports"]["codequality"])
    assert [(i["check_name"], i["severity"], i["location"]) for i in report] == [
        ("misquoted", "minor", {"path": "a.md", "lines": {"begin": line}}) for line in (5, 7)
    ]
    assert len({item["fingerprint"] for item in report}) == 2 and all(
        i["description"] for i in report
    )


@pytest.mark.parametrize(("is_first", "new"), [(False, "1"), (True, "2")])
def test_a_push_is_compared_with_the_commit_before_it(repo, clone, runner_temp, is_first, new):
    before = repo.commit(BASE | SOURCES).git("rev-parse", "HEAD")
    event = {"before": "0" * 40 if is_first else before, "repository": {"private": True}}
    job = Job(clone.root, repo.commit(EDIT), runner_temp, {}, event, {})
    assert (job.failed, job.outputs["new"]) == (False, new)


def test_the_projects_own_workflow_expects_what_the_example_gives(clone, runner_temp, repo):
    *_, step, verdict = YAML(typ="safe").load(CHECKOUT / ".github/workflows/test.yml")["jobs"][
        "example"
    ]["steps"]
    shutil.copytree(CHECKOUT / "examples", repo.root / "examples")
    inputs = {name: str(value).lower() for name, value in step["with"].items()}
    job = Job(clone.root, repo.commit(), runner_temp, {}, {}, inputs)
    seen = {"OUTCOME": "failure" if job.failed else "success", "FINDINGS": job.outputs["findings"]}
    assert repo.run("sh", "-c", verdict["run"], **seen).code == 0


def test_with_no_cache_a_shard_is_not_uploaded(repo, tmp_path, monkeypatch):
    """The script alone, with enrichment left out, as the action would install the models' extra."""
    script = runpy.run_path(str(CHECKOUT / "ci/check.py"))
    monkeypatch.setitem(script["main"].__globals__, "enrich", lambda files: {})
    monkeypatch.chdir(repo.commit(BASE | SOURCES).root)
    paths = (
        "GITHUB_OUTPUT",
        "GITHUB_STEP_SUMMARY",
        "CHITLINT_CACHE_PATH",
        "CHITLINT_ENRICHED_PATH",
    )
    settings = {"CHITLINT_MODE": "enrich", "CHITLINT_SHARD": "1/1", "RUNNER_TEMP": str(tmp_path)}
    for name, value in (settings | {name: str(tmp_path / name) for name in paths}).items():
        monkeypatch.setenv(name, value)
    for cache, count in (("none", 0), ("auto", 1)):
        monkeypatch.setenv("CHITLINT_CACHE", cache)
        script["main"]()
        assert (tmp_path / "GITHUB_OUTPUT").read_text().count("shard-path=") == count
        assert len(list(tmp_path.glob("*.gz"))) == count


def test_the_summary_opens_with_what_the_branch_silences(pull_request):
    job = pull_request({"a.md": markdown("[@ghost]"), ".chitlint.yaml": "allow-keys: [ghost]"})
    assert job.summary.index("Newly silenced") < job.summary.index("ghost") < job.summary.index("**gate**")  # fmt: skip
