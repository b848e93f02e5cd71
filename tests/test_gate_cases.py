"""The gate against the real compilers' answers in ../shared/cases/gate.jsonl."""

import json

import pytest
from support import SHARED

CASES = SHARED / "cases/gate.jsonl"
LINES = CASES.read_text(encoding="utf-8").splitlines() if CASES.exists() else []


@pytest.mark.skipif(not LINES, reason="../shared/cases/gate.jsonl is absent")
@pytest.mark.parametrize(
    "case",
    list(map(json.loads, LINES)),
    ids=lambda case: case["id"],
)
@pytest.mark.parametrize("command", ["gate", "check"])  # without prose and with it
def test_agrees_with_the_compiler(folder, case, command):
    outcome = folder.write(case["files"]).check(command, *case["check"])
    errors = [f for f in outcome.findings if f["level"] == "error"]
    assert sorted((f["rule"], f.get("key"), f["path"], f["line"]) for f in errors) == sorted(
        ("unknown-key", item["key"], item["file"], item["line"]) for item in case["unknown"]
    )
    assert outcome.code == (1 if case["unknown"] else 0)
    for finding in errors:
        line = case["files"][finding["path"]].splitlines()[finding["line"] - 1]
        assert line[finding["column"] - 1 : finding["end_column"] - 1] == finding["key"]
