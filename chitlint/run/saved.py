"""Reads a saved JSON report back into results."""

from __future__ import annotations

import json
from typing import Any

from chitlint import checks
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem, describe
from chitlint.base.findings import LEVELS, NOTE, Evidence, Finding, NotChecked, Place, Result, Rule
from chitlint.reports.json_report import FORMAT_VERSION

_FIX = "Save one with `chitlint check --format json --output FILE`."


def load(path: str) -> dict[str, Result]:
    """One Result for each check in the report, over all of its drafts."""
    try:
        with open(path, "rb") as stream:
            data = json.loads(decode(stream.read(), path))
        if data["format_version"] > FORMAT_VERSION:
            raise Problem(path, "it was written by a later chitlint", "Upgrade chitlint.")
        summaries = data["summary"]["checks"]
        return {n: _result(n, s, data) for n, s in summaries.items() if n in checks.REGISTRY}
    except OSError as error:
        raise Problem(path, f"it cannot be read ({describe(error)})", _FIX) from None
    except json.JSONDecodeError as error:
        raise Problem(path, "it is not valid JSON", _FIX, error.lineno) from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise Problem(path, "it is not a chitlint report", _FIX) from None


def _result(name: str, summary: dict[str, Any], data: dict[str, Any]) -> Result:
    result = Result(".", applies=summary["status"] != "not-applicable")
    result.counts = {str(counted): int(n) for counted, n in summary["counts"].items()}
    result.readable = set(map(str, summary["readable"]))
    check = checks.load(name)
    if result.counts:
        check.summarise(result.counts)  # fails here if any is missing
    rules = {rule.id: rule for rule in check.rules}
    result.findings = [_finding(f, rules) for f in data["findings"] if f["check"] == name]
    result.notes = [_finding(note, rules) for note in data["notes"] if note["check"] == name]
    for group in (group for group in data["not_checked"] if group["check"] == name):
        for item in (group | place for place in group.get("places", [{}])):
            line, key = item["line"] and int(item["line"]), item["key"] and str(item["key"])
            gap = NotChecked(
                str(item["path"]), line, key, str(item["reason"]), extent=str(item["extent"])
            )
            result.not_checked.append(gap)
    return result


def _finding(data: dict[str, Any], rules: dict[str, Rule]) -> Finding:
    name, level, advice = str(data["rule"]), data["level"], str(data["advice"])
    if level not in (*LEVELS, NOTE) or not name.replace("-", "").isalnum():
        raise ValueError
    start = int(data["line"]), int(data["column"])
    place = Place(str(data["path"]), start, (int(data["end_line"]), int(data["end_column"])))
    evidence = None
    if "source_path" in data:
        changes = [(piece["in"], str(piece["text"])) for piece in data.get("difference", [])]
        if any(kind not in ("same", "source", "draft") for kind, _ in changes):
            raise ValueError
        pages, printed = (
            list(map(int, data["pages"])),
            list(map(str, data.get("printed_pages", []))),
        )
        words = str(data["evidence"])
        evidence = Evidence(
            str(data["key"]), str(data["source_path"]), pages, printed, words, changes
        )
    finding = Finding(
        rules.get(name) or Rule(name, level, name, advice),
        place,
        str(data["message"]),
        text=str(data["text"]),
        keys=[str(data["key"])] if "key" in data else [],
        level=level,
        advice=advice,
        evidence=evidence,
    )
    finding.id, finding.content = str(data["id"]), str(data["content_id"])
    finding.context = str(data["context_id"])
    finding.part_ids = list(map(str, data.get("part_ids", [])))
    return finding
