"""SARIF 2.1.0, in the form that GitHub's code scanning also accepts."""

from __future__ import annotations

from urllib.parse import quote

from chitlint import __version__
from chitlint.base.findings import NEW, PERSISTING, RESOLVED
from chitlint.reports import grouping
from chitlint.reports.json_report import dumps
from chitlint.reports.plain import difference, shorten, similarity, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chitlint.base.findings import Finding, NotChecked, Rule
    from chitlint.reports.model import Report

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_STATES = {NEW: "new", PERSISTING: "unchanged", RESOLVED: "absent"}
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    return dumps(log(report), depth=4)


def log(report: Report) -> dict[str, Any]:
    sections = report.sections
    rules = {rule.id: _rule(rule, s.name) for s in sections for rule in s.rules}
    findings = [f for s in sections for f in s.findings + s.gone().get(RESOLVED, [])]
    rules |= {f.rule.id: _rule(f.rule, "earlier") for f in findings if f.rule.id not in rules}
    index = {name: position for position, name in enumerate(rules)}
    invocation = {
        "executionSuccessful": not any(n.blocking for s in sections for n in s.not_checked),
        "toolExecutionNotifications": [_gap(g, s.name) for s in sections for g in s.gap_items],
    }
    run = {
        "tool": {
            "driver": {"name": "chitlint", "version": __version__, "rules": [*rules.values()]}
        },
        "properties": {
            **({"notice": report.notice} if report.notice else {}),
            "summary": {section.name: section.headline() for section in sections},
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(finding, index[finding.rule.id]) for finding in findings],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule, check: str) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.advice}"},
        "help": {"text": rule.explanation},
        "defaultConfiguration": {"level": rule.level},
        "properties": {"tags": [check]},
    }


def describe(finding: Finding) -> str:
    """A finding in a few plain lines."""
    lines = [finding.message.rstrip(".") + "."]
    if evidence := finding.evidence:
        words = f": {shorten(evidence.text, 300)}" if evidence.text else "."
        lines.append(f"Source: {evidence.where()}{words}")
        if evidence.difference:
            lines.append(f"Change: {shorten(difference(evidence.difference), 300)}")
    if parts := finding.details.get("similarity"):
        lines.append(f"Similarity: {similarity(parts)}.")
    return "\n".join(map(visible, [*lines, finding.advice]))


def _result(finding: Finding, index: int) -> dict[str, Any]:
    place = finding.place
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": index,
        "level": finding.level,
        "message": _message(describe(finding)),
        "locations": [_location(place.path, region)],
        "partialFingerprints": {"chitlint/v1": finding.id},
        **({"baselineState": _STATES[finding.state]} if finding.state else {}),
    }


def _gap(group: list[NotChecked], check: str) -> dict[str, Any]:
    first = group[0]
    subject = f" {len(group):,} places" if len(group) > 1 else f" {first.key}" if first.key else ""
    text = f"{check} could not check{subject}: {grouping.reason(group)}"
    places = dict.fromkeys((item.path, item.line) for item in group)
    return {
        "level": "error" if first.blocking else "warning",
        "message": _message(visible(text)),
        "locations": [_location(path, {"startLine": n} if n else None) for path, n in places],
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return {"text": text.translate(_ESCAPES)}


def _location(path: str, region: dict[str, int] | None) -> dict[str, Any]:
    uri = quote(path, errors="surrogateescape")
    location = {"artifactLocation": {"uri": uri}, **({"region": region} if region else {})}
    return {"physicalLocation": location}
