import json
import shutil

import jsonschema
import pytest
from support import CHECKOUT, bib, markdown

from chitlint.base import config_schema
from chitlint.cli import checks, quick


@pytest.fixture
def example(folder):
    shutil.copytree(CHECKOUT / "examples", folder.root, dirs_exist_ok=True)
    return folder


def test_the_terminal_report_marks_the_words(folder):
    folder.write({"refs.bib": bib("ponds"), "a.md": markdown("潮汐\tsee [@pond].")})
    assert folder.run("chitlint-gate").out.splitlines()[:6] == [
        "error[unknown-key]: `pond` is not in refs.bib",
        " --> a.md:5:10",
        "  |",
        "5 | 潮汐 see [@pond].",
        "  |            ^^^^",
        "  = next: Did you mean `ponds`?",
    ]


def test_a_very_long_line_is_cut_down(folder):
    folder.write(
        {"refs.bib": bib("a"), "a.md": markdown("word " * 900 + "[@zzz] " + "word " * 900)}
    )
    lines = folder.run("chitlint-gate").out.splitlines()
    assert max(map(len, lines)) <= 100
    assert lines[3].index("zzz") == lines[4].index("^^^")


def test_sarif_validates_and_holds_every_finding(example, sarif_schema):
    example.write({"odd name é.md": markdown('"Four words or more" [@gone]')})
    log = example.run("chitlint", "check", "--format", "sarif").data
    jsonschema.Draft4Validator(sarif_schema, format_checker=jsonschema.FormatChecker()).validate(
        log
    )
    (run,) = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert [(r["ruleId"], r["partialFingerprints"]["chitlint/v1"]) for r in run["results"]] == (
        example.check("check").pick("rule", "id")
    )
    assert all(rules[r["ruleIndex"]]["id"] == r["ruleId"] for r in run["results"])
    assert "odd%20name%20%C3%A9.md" in json.dumps(run["results"])
    assert run["invocations"][0]["toolExecutionNotifications"]


@pytest.mark.parametrize("format", ["text", "json", "sarif", "markdown"])
def test_the_same_input_gives_the_same_bytes(example, format):
    cold = example.run("chitlint", "check", "--format", format, PYTHONHASHSEED="1")
    warm = example.run("chitlint", "check", "--format", format, PYTHONHASHSEED="2", cwd=".")
    assert (cold.code, cold.out) == (1, warm.out)
    assert str(example.root) not in cold.out
    assert "aid to judgement" in cold.out


def test_reports_are_filed_by_draft_and_outlive_runs_on_other_drafts(example):
    example.write({"part/b.md": markdown("[@x]")})
    for draft in ("paper.tex", "part/b.md"):
        example.run("chitlint-gate", draft)
    reports = example.root / ".chitlint/reports"
    for name, key in (("paper.tex", "pools2012"), ("part/b.md", "x")):
        assert json.loads((reports / f"{name}.gate.json").read_text())["findings"][0]["key"] == key
        assert key in (reports / f"{name}.gate.md").read_text()
        assert key in (reports / f"{name}.gate.sarif").read_text()
    assert (example.root / ".chitlint/.gitignore").read_text() == "*\n"


def test_a_failed_run_leaves_no_clean_report_behind(folder):
    folder.write({"a.md": "Text."}).run("chitlint-gate")
    folder.write({".chitlint.yaml": "nonsense: 1"}).run("chitlint-gate")
    filed = json.loads((folder.root / ".chitlint/reports/a.md.gate.json").read_text())
    assert filed["summary"]["checks"]["gate"]["status"] == "incomplete"


def test_output_writes_the_file_and_prints_the_text_report(example):
    outcome = example.run("chitlint-quotation", "--format=json", "--output", "out/r.json")
    assert "warning[misquoted]" in outcome.out
    assert (
        json.loads((example.root / "out/r.json").read_text())["findings"][0]["rule"] == "misquoted"
    )


def test_identical_findings_get_distinct_ids_that_survive_a_reflow(folder):
    folder.write({"refs.bib": bib("a"), "a.md": markdown("One [@x] two [@x].")})
    before = folder.check("gate").pick("id")
    folder.write({"a.md": markdown("New text.\n\nOne\n[@x]\ntwo [@x].")})
    assert folder.check("gate").pick("id") == before
    assert len(set(before)) == 2


def test_a_bug_in_a_check_is_reported_and_only_the_gate_fails(example, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from chitlint.run import identity\nidentity.assign = lambda *arguments: 1 / 0\n"
    )
    for hook, code in (("verbatim", 0), ("gate", 2)):
        outcome = example.run(
            "sh", "-c", f"chitlint-{hook} >out.txt 2>&1", PYTHONPATH=str(tmp_path)
        )
        text = (example.root / "out.txt").read_text()
        assert outcome.code == code
        assert "could not check" in text and "Traceback" not in text
    assert "ZeroDivisionError" in (example.root / ".chitlint/error.log").read_text()


def test_usage_errors_and_missing_files(folder):
    assert folder.run("chitlint-digest", "--nonsense").code == 0
    assert folder.run("chitlint-gate", "--nonsense").code == 2
    outcome = folder.run("chitlint-gate", "gone.md")
    assert outcome.code == 2 and "gone.md" in outcome.text


@pytest.mark.parametrize(
    "arguments", ["gate", "check a.md --bib x --bib=y b.md", "digest --format=json --output o"]
)
def test_the_quick_parser_agrees_with_click(arguments):
    name, *rest = arguments.split()
    command = next(command for command in checks.COMMANDS if command.name == name)
    parsed = command.make_context(name, list(rest)).params
    options = quick.parse([name, *rest], hook=False)
    assert {key: getattr(options, key) for key in parsed} == parsed


def test_the_published_schema_and_the_docs_have_every_configuration_key():
    schema = json.loads((CHECKOUT / "docs/chitlint.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    assert list(schema["properties"]) == list(config_schema.KEYS)
    page = (CHECKOUT / "docs/configuration.md").read_text()
    assert [key for key in config_schema.KEYS if f"`{key}`" not in page] == []


def test_the_readme_shows_real_output(repo):
    shutil.copytree(CHECKOUT / "examples", repo.root / "examples")
    printed = repo.run("chitlint", "check", "examples").out
    shown = (CHECKOUT / "README.md").read_text().split("```text\n")[1].split("```")[0]
    assert shown.strip()
    assert [part for part in shown.split("\n\n") if part.strip() not in printed] == []
