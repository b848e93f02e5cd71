"""Turns a check's Result into JSON data and back, and brings such data up to date after edits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from chitlint.base.findings import Evidence, Finding, Match, NotChecked, Place, Result, Rule
from chitlint.incremental.edits import Edit, NotLocal, line_range, moved_line

Stored = dict[str, Any]

#: Each row of these starts with a path, a first line and a last line.
_LISTS = ("findings", "notes", "matches", "not_checked")
_FINDING_FIELDS = (
    "text",
    "keys",
    "level",
    "advice",
    "details",
    "rank",
    "parts",
    "sentence",
    "cause",
)


def stored(result: Result) -> Stored:
    return {
        "findings": list(map(_finding_row, result.findings)),
        "notes": list(map(_finding_row, result.notes)),
        "matches": [[*_place_row(m.place), _evidence_row(m.evidence)] for m in result.matches],
        "not_checked": [
            [n.path, n.line, n.line, n.key, n.reason, n.blocking, n.extent]
            for n in result.not_checked
        ],
        "counts": dict(result.counts),
        "readable": sorted(result.readable),
    }


def _place_row(place: Place) -> list[Any]:
    return [place.path, place.line, place.end_line, place.column, place.end_column, [*place.lines]]


def _evidence_row(evidence: Evidence) -> list[Any]:
    pages, difference = [[*evidence.pages], [*evidence.printed]], [*map(list, evidence.difference)]
    return [evidence.source, evidence.path, *pages, evidence.text, difference]


def _finding_row(finding: Finding) -> list[Any]:
    fields = {name: getattr(finding, name) for name in _FINDING_FIELDS}
    fields |= {"keys": [*finding.keys], "parts": [*finding.parts]}
    evidence = finding.evidence and _evidence_row(finding.evidence)
    return [*_place_row(finding.place), evidence, finding.rule.id, finding.message, fields]


def restored(draft: str, data: Stored, rules: Iterable[Rule]) -> Result:
    by_id = {rule.id: rule for rule in rules}

    def place(row: list[Any]) -> Place:
        path, line, end_line, column, end_column, lines = row[:6]
        return Place(path, (line, column), (end_line, end_column), lines)

    def finding(row: list[Any]) -> Finding:
        evidence, rule, message, fields = row[6:]
        evidence = evidence and Evidence(*evidence)
        return Finding(by_id[rule], place(row), message, evidence=evidence, **fields)

    result = Result(draft)
    result.findings, result.notes = (list(map(finding, data[n])) for n in ("findings", "notes"))
    result.matches = [Match(place(row), Evidence(*row[6])) for row in data["matches"]]
    result.not_checked = [
        NotChecked(path, line, key, reason, blocking=blocking, extent=extent)
        for path, line, _, key, reason, blocking, extent in data["not_checked"]
    ]
    result.counts, result.readable = dict(data["counts"]), set(data["readable"])
    return result


def updated(whole: Stored, was: Stored, now: Stored, edits: list[Edit]) -> Stored:
    """Return *whole*, less what the edited sections gave before, plus what they give now."""
    keys = [{c.key for e in edits for c in getattr(e, side).citations} for side in ("was", "now")]
    ranges = [(edit.path, *line_range(edit.old)) for edit in edits]
    merged: Stored = {"readable": sorted({*whole["readable"], *now["readable"]})}
    for name in _LISTS:
        kept = _without(whole[name], was[name])
        for path, first, last, *_ in kept:
            if first and any(
                path == p and first < end and start <= last for p, start, end in ranges
            ):
                raise NotLocal  # the sections alone do not give it
        # A finding may say whether its source is cited anywhere.
        if name == "findings" and any((keys[0] ^ keys[1]) & {*row[-1]["keys"]} for row in kept):
            raise NotLocal
        merged[name] = [*(_moved(row, edits) for row in kept), *now[name]]
    merged["counts"] = {
        name: whole["counts"].get(name, 0) - was["counts"].get(name, 0) + now["counts"].get(name, 0)
        for name in {**whole["counts"], **now["counts"]}
    }
    return merged


def _without(rows: list[list[Any]], others: list[list[Any]]) -> list[list[Any]]:
    spare, left = Counter(map(repr, others)), []
    for row in rows:
        if spare[text := repr(row)]:
            spare[text] -= 1
        else:
            left.append(row)
    if any(spare.values()):
        raise NotLocal  # the sections alone give something that the whole does not
    return left


def _moved(row: list[Any], edits: list[Edit]) -> list[Any]:
    path, first, last, *rest = row
    return [path, *(line and moved_line(edits, path, line) for line in (first, last)), *rest]
