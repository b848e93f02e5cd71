"""Whether each TikZ figure is laid out properly, as TeX itself sets it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from chitlint.base.errors import Problem
from chitlint.base.findings import Finding, NotChecked, Place, Rating, Result, Sketch, plural
from chitlint.checks import Check, Context
from chitlint.checks.figure import rules
from chitlint.manuscript.document import Picture

if TYPE_CHECKING:
    from chitlint.checks.figure.compiling import Compiled
    from chitlint.checks.figure.drawing import Node

TIME_LIMIT = 60.0  # seconds for each figure
_MOST_FAULTS = 12  # of one figure
_MARGIN = 8.0  # points around the picture in its PDF; see probe.tex


def run(context: Context) -> Result:
    from concurrent.futures import ThreadPoolExecutor

    from chitlint.checks.figure import compiling

    document, result = context.document, Result(context.document.path)
    result.counts = {"figures": 0, "nodes": 0, "unmeasured_nodes": 0, "edges": 0}
    seconds = context.options.get("time_limit") or TIME_LIMIT

    def attempt(picture: Picture) -> Compiled | Problem:
        try:
            return compiling.compile(picture, document, context.project.files, seconds)
        except Problem as problem:
            return problem

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(attempt, document.pictures))
    for picture, outcome in zip(document.pictures, outcomes, strict=True):
        if isinstance(outcome, Problem):
            result.not_checked.append(NotChecked.of(outcome, extent="place"))
        else:
            _judge(picture, outcome, result)
    loads = (s for p in document.pictures for s in p.settings if s.text.startswith("\\usetikzlib"))
    for setting in {(s.file, s.start): s for s in loads}.values():
        names = setting.text.partition("{")[2].rstrip("}")
        message = f"the figure loads {' '.join(names.split())} by hand"
        result.notes.append(Finding(rules.LOADED_BY_HAND, setting.place, message, text=names))
    return result


def _judge(picture: Picture, compiled: Compiled, result: Result) -> None:
    from chitlint.checks.figure import drawing, faults

    drawn = drawing.read(compiled.shapes)
    found = sorted(faults.find(drawn, must_fit=picture.must_fit), key=lambda fault: fault.line)
    left, bottom = drawn.box[0] - _MARGIN, drawn.box[1] - _MARGIN
    for fault in found[:_MOST_FAULTS]:
        names = [_called(node, picture) for node in fault.nodes]
        place = _line(picture, fault.line)
        text = " ".join(names) or picture.span.text
        finding = Finding(fault.rule, place, fault.message.format(*names), text=text)
        boxes = [(a - left, b - bottom, c - left, d - bottom) for a, b, c, d in fault.boxes]
        finding.sketch = Sketch(compiled.pdf, boxes) if compiled.pdf else None
        result.findings.append(finding)
    edges = [
        f"{_called(a, picture)} {kind} {_called(b, picture)}" for a, kind, b in faults.edges(drawn)
    ]
    measured, total = len(drawn.nodes), len(drawn.nodes) + drawn.unmeasured
    details = {"nodes": total, "measured_nodes": measured, "faults": len(found), "edges": edges}
    label, text = (
        f"{measured} of {plural(total, 'node')} measured",
        f"edges: {', '.join(edges) or 'none'}",
    )
    result.ratings.append(Rating(_line(picture, 1), label, text, details=details))
    for name, count in (("figures", 1), ("nodes", measured), ("edges", len(edges))):
        result.count(name, count)
    result.count("unmeasured_nodes", drawn.unmeasured)
    if drawn.unmeasured > measured:
        reason = (
            "most of its nodes are in a plot, an inner picture or a canvas transformation, where "
        )
        reason += "they cannot be measured. Check it by eye."
        place = picture.span.place
        result.not_checked.append(NotChecked(place.path, place.line, None, reason, extent="place"))


def _line(picture: Picture, number: int) -> Place:
    whole = picture.span.place
    index = min(max(number, 1), len(whole.lines)) - 1
    text, line = whole.lines[index], whole.line + index
    start = len(text) - len(text.lstrip()) + 1
    return Place(whole.path, (line, start), (line, len(text.rstrip()) + 1), [text])


def _called(node: Node, picture: Picture) -> str:
    """Its name; else its text, if its line has only the one."""
    if node.name:
        return f"`{node.name}`"
    line = _line(picture, node.line).lines[0]
    texts = re.findall(r"node\b(?:\[[^\]]*\]|[^{\[;])*\{((?:[^{}]|\{[^{}]*\})*)\}", line)
    return f"“{texts[0][:40]}”" if len(texts) == 1 and texts[0] else "a node with no name"


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    total = counts["nodes"] + counts["unmeasured_nodes"]
    measured = f"{counts['nodes']:,} of {plural(total, 'node')} measured"
    return dict(
        counts
    ), f"{plural(counts['figures'], 'figure')}, {measured}, {plural(counts['edges'], 'edge')}"


CHECK = Check(
    rules.RULES,
    run,
    summarise,
    notes=[rules.LOADED_BY_HAND],
    applies=lambda context: bool(context.document.pictures),
    otherwise="there is no TikZ picture",
    reads_sources=False,
)
