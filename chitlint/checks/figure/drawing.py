"""A compiled picture's nodes and paths, from what ``probe.tex`` wrote down."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from chitlint.checks.figure import geometry
from chitlint.checks.figure.geometry import Box, Point

_CURVE_STEPS = 6


@dataclass(eq=False)
class Node:
    name: str
    #: Its line in the picture, from 1, and the number of the path command that made it.
    line: int
    statement: int
    centre: Point
    outline: list[Point]
    #: The corners of its text; none if it has no text.
    text: list[Point]
    is_drawn: bool = False
    is_filled: bool = False
    #: By how much a line of its text is longer than its ``text width``.
    overfull: float = 0.0

    @property
    def is_visible(self) -> bool:
        return self.is_drawn or self.is_filled

    @property
    def ink(self) -> list[Point]:
        """What can be seen of it."""
        return self.outline if self.is_visible else self.text


@dataclass(eq=False)
class Stroke:
    line: int
    statement: int
    points: list[Point]
    is_closed: bool
    #: Whether it has an arrow tip at its start, and at its end.
    tips: tuple[bool, bool] = (False, False)


@dataclass
class Drawing:
    nodes: list[Node] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    box: Box = (0, 0, 0, 0)
    text_width: float = 0.0
    #: Nodes whose place cannot be known: in a plot, an inner picture or a canvas transformation.
    unmeasured: int = 0


def read(shapes: str) -> Drawing:
    drawing, nodes, unknown = Drawing(), dict[str, Node](), set()
    for kind, *fields in (line.split("|", 8) for line in shapes.splitlines()):
        if kind == "node" and fields[1] != "1":
            unknown.add(fields[0])
        elif kind == "node" and fields[0] not in nodes:
            if node := _node(*fields[2:]):
                nodes[fields[0]] = node
        elif kind == "path" and fields[0] == "1" and re.search("draw|stroke|fill", fields[3]):
            drawing.strokes += _strokes(int(fields[1]), int(fields[2]), *fields[3:6])
        elif kind == "box":
            low, high = _points(fields[0])
            drawing.box = (*low, *high)
        elif kind == "start":
            drawing.text_width = float(fields[0].removesuffix("pt"))
        elif fields and fields[0] in nodes:
            _amend(nodes[fields[0]], kind, fields[1])
    drawing.nodes, drawing.unmeasured = list(nodes.values()), len(unknown)
    return drawing


def _points(text: str) -> list[Point]:
    numbers = list(map(float, re.findall(r"(-?[\d.]+)pt", text)))
    return list(zip(numbers[0::2], numbers[1::2], strict=False))


def _node(
    line: str, statement: str, centre: str, corners: str, path: str, name: str
) -> Node | None:
    outline = geometry.hull(point for points, _ in _subpaths(path) for point in points)
    text = geometry.hull(_points(corners))
    text = text if len(text) > 2 and geometry.area(text) > 4 else []
    name = "" if name.startswith(("tikz@", "chit-")) else name
    return (
        Node(name, int(line), int(statement), _points(centre)[0], outline, text)
        if outline
        else None
    )


def _amend(node: Node, kind: str, value: str) -> None:
    if kind == "paint":
        node.is_drawn |= "draw" in value or "stroke" in value
        node.is_filled |= "fill" in value
    elif kind == "overfull":
        node.overfull = max(node.overfull, float(value))
    elif kind == "moved":
        (x, y), node.centre = node.centre, _points(value)[0]
        dx, dy = node.centre[0] - x, node.centre[1] - y
        node.outline = [(a + dx, b + dy) for a, b in node.outline]
        node.text = [(a + dx, b + dy) for a, b in node.text]


def _strokes(line: int, statement: int, action: str, tips: str, path: str) -> list[Stroke]:
    parts = [Stroke(line, statement, *part) for part in _subpaths(path) if len(part[0]) > 1]
    if not re.search("draw|stroke", action):
        return [Stroke(line, statement, part.points, True) for part in parts]
    # A path that runs through nodes is in several parts, and only the last gets the tips.
    if parts and not any(part.is_closed for part in parts):
        parts[-1].tips = (tips[0] == "1", tips[1] == "1")
    return parts


def _subpaths(path: str) -> list[tuple[list[Point], bool]]:
    """PGF's soft path as polylines, each with whether it is closed."""
    found: list[tuple[list[Point], bool]] = []
    supports: list[Point] = []
    for token, x, y in re.findall(r"@(\w+)token *\{(-?[\d.]+)pt\}\{(-?[\d.]+)pt\}", path):
        point = (float(x), float(y))
        if token in ("moveto", "rectcorner") or not found:
            found.append(([point], False))
        elif token == "rectsize":
            left, low = found.pop()[0][0]
            right, top = left + point[0], low + point[1]
            found.append(
                ([(left, low), (right, low), (right, top), (left, top), (left, low)], True)
            )
        elif token.startswith("curvetosupport"):
            supports.append(point)
        elif token == "curveto":
            found[-1][0].extend(_curve([found[-1][0][-1], *supports[-2:], point]))
        elif token in ("lineto", "closepath"):
            found[-1] = ([*found[-1][0], point], token == "closepath")
    return found


def _curve(controls: list[Point]) -> list[Point]:
    points = []
    for t in (step / _CURVE_STEPS for step in range(1, _CURVE_STEPS + 1)):
        weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
        x, y = (
            sum(w * p[axis] for w, p in zip(weights, controls, strict=False)) for axis in (0, 1)
        )
        points.append((x, y))
    return points
