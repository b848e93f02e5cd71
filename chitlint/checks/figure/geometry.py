"""Convex outlines and polylines in the plane, in TeX points."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

Point = tuple[float, float]
Box = tuple[float, float, float, float]


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(points: Sequence[Point]) -> Point:
    left, bottom, right, top = bounds(points)
    return (left + right) / 2, (bottom + top) / 2


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def hull(points: Iterable[Point]) -> list[Point]:
    """The convex hull, anticlockwise."""
    ordered, halves = sorted(set(points)), []
    for side in (ordered, ordered[::-1]):
        half: list[Point] = []
        for point in side:
            while len(half) > 1 and _turn(half[-2], half[-1], point) <= 0:
                half.pop()
            half.append(point)
        halves += half[:-1]
    return halves or ordered


def _sides(outline: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(pairwise([*outline, outline[0]]))


def area(outline: Sequence[Point]) -> float:
    return abs(sum(_turn(outline[0], a, b) for a, b in _sides(outline))) / 2 if outline else 0.0


def to_line(point: Point, line: Sequence[Point]) -> float:
    """The distance to a polyline."""

    def to_segment(a: Point, b: Point) -> float:
        dx, dy = b[0] - a[0], b[1] - a[1]
        along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
        along = min(1.0, max(0.0, along))
        return math.dist(point, (a[0] + along * dx, a[1] + along * dy))

    return min(to_segment(a, b) for a, b in pairwise([line[0], *line]))


def outside(point: Point, outline: Sequence[Point]) -> float:
    """How far outside a hull a point is; negative inside it."""
    distance = to_line(point, [*outline, outline[0]])
    is_inside = len(outline) > 2 and all(_turn(a, b, point) >= 0 for a, b in _sides(outline))
    return -distance if is_inside else distance


def protrusion(inner: Sequence[Point], outer: Sequence[Point]) -> float:
    return max(outside(point, outer) for point in inner)


def depth(first: Sequence[Point], second: Sequence[Point]) -> float:
    """How far one of two hulls must move to clear the other; 0 or less if they are apart."""
    if len(first) < 3 or len(second) < 3:
        return 0.0
    least = math.inf
    for a, b in _sides(first) + _sides(second):
        one, other = ([_turn(a, b, p) / math.dist(a, b) for p in side] for side in (first, second))
        least = min(least, max(one) - min(other), max(other) - min(one))
        if least <= 0:
            break
    return least
