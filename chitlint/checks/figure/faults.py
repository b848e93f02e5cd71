"""Finds the faults in a drawing, and the edges between its nodes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from chitlint.base.findings import Rule
from chitlint.checks.figure import geometry, rules
from chitlint.checks.figure.drawing import Drawing, Node, Stroke
from chitlint.checks.figure.geometry import Box, Point

#: In points: an overlap that is no more than touching, and a gap that still reads as contact.
_SLACK, _CONTACT = 2.0, 7.0
#: A node with this many times another's area may be a frame around it.
_FRAME = 2.5
_DOT = 130.0  # square points; an empty node that is smaller is a marker or a port


class Fault(NamedTuple):
    rule: Rule
    line: int
    #: With ``{}`` for each of the *nodes*.
    message: str
    nodes: list[Node]
    boxes: list[Box]


def find(drawing: Drawing, *, must_fit: bool) -> Iterator[Fault]:
    nodes = [n for n in drawing.nodes if n.text or (n.is_visible and geometry.area(n.ink) > _DOT)]
    boxes = {node: geometry.bounds(node.ink) for node in nodes}
    nodes.sort(key=lambda node: boxes[node][0])
    for index, node in enumerate(nodes):
        for other in nodes[index + 1 :]:
            if boxes[other][0] >= boxes[node][2]:
                break
            if boxes[other][1] < boxes[node][3] and boxes[node][1] < boxes[other][3]:
                small, large = sorted((node, other), key=lambda n: geometry.area(n.ink))
                yield from _clash(small, large, nodes)
        yield from _misfit(node, drawing, nodes)
    yield from _stranded(drawing)
    excess = drawing.box[2] - drawing.box[0] - drawing.text_width
    if must_fit and excess > 5 * _SLACK:
        message = f"the figure is {excess:.0f} pt wider than the text"
        beyond = (drawing.box[0] + drawing.text_width, *drawing.box[1:])
        yield Fault(rules.STICKS_OUT, 1, message, [], [beyond])


def _fault(rule: Rule, message: str, *nodes: Node) -> Fault:
    line = max(node.line for node in nodes) if rule is rules.OVERLAP else nodes[0].line
    return Fault(rule, line, message, list(nodes), [geometry.bounds(node.ink) for node in nodes])


def _holds(outline: list[Point], nodes: list[Node], but: tuple[Node, ...]) -> bool:
    return any(geometry.protrusion(n.ink, outline) <= 0 for n in nodes if n not in but)


def _clash(small: Node, large: Node, nodes: list[Node]) -> Iterator[Fault]:
    if geometry.depth(small.ink, large.ink) <= _SLACK:
        return
    out = geometry.protrusion(small.ink, large.ink)
    # The text of a fitted box or a matrix is an empty box as large as the node.
    is_frame = not large.text or _holds(large.text, nodes, (large,))
    if not is_frame and geometry.depth(small.ink, large.text) > _SLACK:
        yield _fault(rules.OVERLAP, "{} and {} overlap", small, large)
    elif out <= _SLACK or abs(geometry.outside(small.centre, large.ink)) <= 1:
        return  # it is nested, or is a title or a badge set on the border
    elif not small.text and not large.text:
        return  # regions may overlap on purpose
    elif small.text and large.is_visible and _holds(small.text, nodes, (small,)):
        return  # as may two fitted boxes
    elif (is_frame or _holds(large.ink, nodes, (small, large))) and large.is_visible:
        if geometry.area(large.ink) >= _FRAME * geometry.area(small.ink) or _is_in(
            small, large.ink
        ):
            if _is_in(small, large.ink):
                yield _fault(
                    rules.STICKS_OUT, f"{{}} sticks {out:.0f} pt out of {{}}", small, large
                )
            else:
                yield _fault(rules.OVERLAP, "{} lies on the border of {}", small, large)
    elif not is_frame and not (_is_region(small) and _is_region(large)):
        yield _fault(rules.OVERLAP, "{} and {} overlap", small, large)


def _is_in(node: Node, outline: list[Point]) -> bool:
    return geometry.outside(node.centre, outline) < 0


def _is_region(node: Node) -> bool:
    """Like a set in a Venn diagram: round, and far larger than its text."""
    return len(node.outline) > 12 and geometry.area(node.ink) > max(
        3_000, 8 * geometry.area(node.text)
    )


def _misfit(node: Node, drawing: Drawing, nodes: list[Node]) -> Iterator[Fault]:
    """Against its own box, and against any rectangle that was drawn around it by hand."""
    if node.overfull > _SLACK and not _holds(node.text or node.ink, nodes, (node,)):
        if node.overfull > 2 * _SLACK or not node.is_visible:
            yield _fault(
                rules.TEXT_TOO_LONG, f"the text of {{}} is {node.overfull:.0f} pt too long", node
            )
        return
    for stroke in drawing.strokes:
        frame = geometry.hull(stroke.points) if stroke.is_closed and len(stroke.points) < 12 else []
        if len(frame) != 4 or geometry.outside(node.centre, frame) > -1:
            continue
        out = geometry.protrusion(node.ink, frame)
        is_label = not node.is_visible and math.dist(node.centre, geometry.centre(frame)) < 4
        if is_label and out > _SLACK and geometry.area(frame) > _DOT:
            message = f"the text of {{}} reaches {out:.0f} pt out of its box"
            yield _fault(rules.TEXT_TOO_LONG, message, node)
        elif (
            out > _SLACK
            and node.is_drawn
            and geometry.area(frame) > _FRAME * geometry.area(node.ink)
        ):
            yield _fault(rules.STICKS_OUT, f"{{}} sticks {out:.0f} pt out of its frame", node)


def _node_at(point: Point, drawing: Drawing, own: int = -1) -> Node | None:
    """The node whose border a point is at, but for the labels of the statement *own*."""
    near = [
        (distance, node)
        for node in drawing.nodes
        if node.statement != own or node.is_drawn
        if (distance := abs(geometry.outside(point, node.outline))) <= _CONTACT
        or (node.text and math.dist(point, node.centre) < 1)
    ]
    return min(near, key=lambda item: item[0])[1] if near else None


def _ends(stroke: Stroke) -> Iterator[tuple[Point, Point]]:
    """Each tip, with the other end."""
    first, last = stroke.points[0], stroke.points[-1]
    yield from [(last, first)] * stroke.tips[1] + [(first, last)] * stroke.tips[0]


def _stranded(drawing: Drawing) -> Iterator[Fault]:
    """Only arrows that leave a node: the others are axes and vectors."""
    for stroke in drawing.strokes:
        for tip, tail in _ends(stroke):
            start = _node_at(tail, drawing, stroke.statement)
            if not start or not start.text or _node_at(tip, drawing):
                continue
            if abs(geometry.outside(tail, start.outline)) > _SLACK and not start.is_visible:
                continue  # a label that merely stands near an axis
            met = [s for s in drawing.strokes if s is not stroke and _meets(tip, s)]
            onward = [s for s in met if s.tips[1] and math.dist(s.points[0], tip) < 1]
            is_labelled = any(node.statement == stroke.statement for node in drawing.nodes)
            is_in_a_node = any(n.text and geometry.outside(tip, n.text) < 0 for n in drawing.nodes)
            if len(met) == len(onward) == 1:
                message = "the arrow from {} has a head where the next stroke begins"
            elif not met and not is_labelled and not is_in_a_node and start.is_visible:
                message = "the arrow from {} points at nothing"
            else:
                continue
            mark = (tip[0] - 6, tip[1] - 6, tip[0] + 6, tip[1] + 6)
            yield Fault(rules.STRANDED, stroke.line, message, [start], [mark])


def _meets(point: Point, stroke: Stroke) -> bool:
    if geometry.to_line(point, stroke.points) <= _CONTACT:
        return True
    return (
        stroke.is_closed
        and geometry.area(stroke.points) < 10 * _DOT
        and (geometry.outside(point, geometry.hull(stroke.points)) < 0)
    )


def edges(drawing: Drawing) -> Iterator[tuple[Node, str, Node]]:
    for stroke in (stroke for stroke in drawing.strokes if not stroke.is_closed):
        first, last = (_node_at(stroke.points[at], drawing, stroke.statement) for at in (0, -1))
        if first and last:
            yield first, ("--", "->", "<-", "<->")[stroke.tips[1] + 2 * stroke.tips[0]], last
