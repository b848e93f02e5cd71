"""The JSON report. ``docs/reports.md`` lists its fields, which are part of the public surface."""

from __future__ import annotations

from chitlint import __version__
from chitlint.base import quick_json
from chitlint.base.findings import LEVELS, NEW, PERSISTING, RESOLVED, UNVERIFIED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chitlint.base.findings import Evidence, Finding, NotChecked, Place, Rating
    from chitlint.reports.agenda import Item
    from chitlint.reports.model import Report, Section, Silenced

FORMAT_VERSION = 1


def render(report: Report) -> str:
    sections = report.sections
    findings = [finding(section.name, f) for section in sections for f in section.findings]
    not_checked = [_gap(s.name, group) for s in sections for group in s.gap_items]
    data = {
        "format_version": FORMAT_VERSION,
        "chitlint": __version__,
        **({"notice": report.notice} if report.notice else {}),
        **(
            {"newly_silenced": list(map(_silenced, report.newly_silenced))}
            if report.baseline
            else {}
        ),
        "findings": findings,
        "not_checked": not_checked,
        **{
            state: [finding(s.name, item) for s in sections for item in s.gone().get(state, [])]
            for state in (RESOLVED, UNVERIFIED)
            if report.baseline
        },
        "notes": [finding(s.name, note) for s in sections for note in s.notes],
        "matches": [
            {"check": s.name, **_place(m.place), "key": m.evidence.source, **_pages(m.evidence)}
            for s in sections
            for m in s.matches
        ],
        "ratings": [_rating(s.name, rating) for s in sections for rating in s.ratings],
        **({} if report.agenda is None else {"agenda": list(map(_item, report.agenda))}),
        "summary": {
            "drafts": report.drafts,
            "findings": len(findings),
            **{f"{level}s": sum(f["level"] == level for f in findings) for level in LEVELS},
            "not_checked": len(not_checked),
            "silenced": sum(section.silenced for section in sections),
            "accepted": sum(section.accepted for section in sections),
            **({"baseline": _baseline(report)} if report.baseline else {}),
            "remarks": report.remarks,
            "checks": {section.name: _summary(section) for section in sections},
        },
    }
    return dumps(data)


def _gap(check: str, group: list[NotChecked]) -> dict[str, Any]:
    first = group[0]
    data: dict[str, Any] = {"check": check, "path": first.path, "line": first.line}
    data |= {"key": first.key, "reason": first.reason, "extent": first.extent, "count": len(group)}
    if len(group) > 1:
        data["places"] = [
            {"path": item.path, "line": item.line, "key": item.key}
            | ({} if item.reason == first.reason else {"reason": item.reason})
            for item in group
        ]
    return data


def _silenced(item: Silenced) -> dict[str, Any]:
    found = item.finding
    about = (
        {"rule": found.rule.id, "line": found.place.line, "message": found.message} if found else {}
    )
    return {"path": item.path, "by": item.means, **about}


def _baseline(report: Report) -> dict[str, Any]:
    changes = [section.change()[0] for section in report.sections]
    states = (NEW, PERSISTING, RESOLVED, UNVERIFIED)
    return {"name": report.baseline, **{s: sum(c.get(s, 0) for c in changes) for s in states}}


def _laid_out(data: Any, depth: int, indent: str = "") -> str:
    """Spread over lines only down to *depth*, as ``json`` indents in slow pure Python."""
    if not depth or not data or not isinstance(data, dict | list):
        return quick_json.dumps(data)
    inner = indent + "  "
    if isinstance(data, list):
        lines = [inner + _laid_out(item, depth - 1, inner) for item in data]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = [
        f"{inner}{quick_json.dumps(k)}: {_laid_out(v, depth - 1, inner)}" for k, v in data.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def dumps(data: Any, depth: int = 2) -> str:
    """JSON in which nothing can act on a terminal or a CI log that shows it."""
    text = _laid_out(data, depth)
    if not text.replace("\n", "").isprintable():
        import json

        for char in {char for char in set(text) if char > "~" and not char.isprintable()}:
            text = text.replace(char, json.dumps(char)[1:-1])
    return text.replace("##[", "#\\u0023[") + "\n"


def finding(check: str, item: Finding) -> dict[str, Any]:
    data: dict[str, Any] = {
        "id": item.id,
        "check": check,
        "rule": item.rule.id,
        "level": item.level,
        **_place(item.place),
        "message": item.message,
        "advice": item.advice.replace("\n", " "),
        "text": _one_line(item.text),
        "content_id": item.content,
        "context_id": item.context,
        **({"part_ids": item.part_ids} if item.part_ids else {}),
        **({"baseline_state": item.state} if item.state else {}),
    }
    if item.keys or item.evidence:
        data["key"] = item.evidence.source if item.evidence else item.keys[0]
    if evidence := item.evidence:
        data |= {**_pages(evidence), "source_path": evidence.path, "evidence": evidence.text}
        if evidence.difference:
            data["difference"] = [{"in": kind, "text": text} for kind, text in evidence.difference]
    return data | item.details


def _item(item: Item) -> dict[str, Any]:
    merged = [other.id for other in item.merged]
    return finding(item.check, item.finding) | {
        "harm": item.harm,
        "kind": item.kind,
        "merged": merged,
    }


def _rating(check: str, item: Rating) -> dict[str, Any]:
    data = {"check": check, **_place(item.place), "rating": item.label, "score": item.score}
    data["text"] = _one_line(item.text)
    if evidence := item.evidence:
        data |= {"key": evidence.source, **_pages(evidence), "evidence": evidence.text}
    if item.passages:
        data["passages"] = [{**_pages(passage), "text": passage.text} for passage in item.passages]
    return data | ({"remark": item.remark} if item.remark else {}) | item.details


def _one_line(prose: str) -> str:
    """Without the characters that stand for citations and the like."""
    return " ".join(prose.translate(dict.fromkeys(range(0xFDD0, 0xFDF0))).split())


def _place(place: Place) -> dict[str, Any]:
    names = ("path", "line", "column", "end_line", "end_column")
    return {name: getattr(place, name) for name in names}


def _pages(evidence: Evidence) -> dict[str, Any]:
    printed = {"printed_pages": list(evidence.printed)} if evidence.printed else {}
    return {"pages": list(evidence.pages), **printed}


def _summary(section: Section) -> dict[str, Any]:
    data = {
        "status": section.status,
        "headline": section.headline(),
        "findings": len(section.findings),
        "not_checked": len(section.gap_items),
        "silenced": section.silenced,
        "accepted": section.accepted,
        **({"baseline": section.change()[0]} if section.comparison else {}),
        "counts": section.counts,
        "readable": sorted(section.readable),
    }
    if section.counts:
        data |= section.summarise(section.counts)[0]
        data["drafts"] = {
            result.draft: section.summarise(result.counts)[0]
            for result in section.results
            if result.counts
        }
    return data
