"""Makes one item, with a count, of many that have one cause."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from chitlint.base.findings import ERROR, Finding, NotChecked, listed

T = TypeVar("T")

#: A person is shown up to this many items of one cause separately, and a program up to this many.
_FEW_TO_READ, _FEW_TO_LIST = 5, 20


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def findings(items: list[Finding]) -> list[list[Finding]]:
    """Return a group for each finding, or one for many with the same cause, in their order."""
    groups = _grouped(items, lambda f: (f.rule.id, f.level, f.cause) if f.cause else f)
    first = {
        finding: group[0] for group in groups if len(group) > _FEW_TO_READ for finding in group
    }
    return _grouped(items, lambda finding: first.get(finding, finding))


def others(group: list[Finding]) -> str:
    """Say where the rest of a group are. Every place is given for what fails the gate."""
    first, *rest = group
    places = [
        f"{f.place.path}:{f.place.line}" + (f" ({f.text})" if f.text != first.text else "")
        for f in rest
    ]
    most = len(places) if first.level == ERROR else _FEW_TO_READ
    return f"{len(rest):,} with the same cause, at {listed(places, most)}" if rest else ""


def gaps(items: list[NotChecked]) -> list[list[NotChecked]]:
    """Return a group for each reason, or one for many reasons that differ only in a file's name."""
    by_reason = _grouped(items, lambda item: item.reason)
    by_cause = _grouped(by_reason, lambda group: _cause(group[0]))
    return [
        group
        for alike in by_cause
        for group in (alike if len(alike) <= _FEW_TO_READ else [[i for g in alike for i in g]])
    ]


def gaps_for_programs(items: list[NotChecked]) -> list[list[NotChecked]]:
    """Return a group for each item, or one for very many with the same cause, in their order."""
    large = (group for group in gaps(items) if len(group) > _FEW_TO_LIST)
    first = {item: group[0] for group in large for item in group}
    return _grouped(items, lambda item: first.get(item, item))


def reason(group: list[NotChecked]) -> str:
    """The first item's reason, and how many other files it holds for."""
    others = len({item.reason for item in group}) - 1
    return group[0].reason + (f" The same goes for {others:,} other files." if others else "")


def _cause(item: NotChecked) -> str:
    return item.cause or re.sub("`[^`]*`", "", item.reason)
