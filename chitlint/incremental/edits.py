"""Brings a stored outline up to date by reading only the sections that an edit changed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from chitlint import manuscript
from chitlint.base import state
from chitlint.incremental import outlines
from chitlint.incremental.outlines import Outline
from chitlint.manuscript.document import Block, Span, Stretch, TextFile


class NotLocal(Exception):
    """The edit may reach beyond its sections, so the document must be read whole."""


class Edit(NamedTuple):
    """A run of sections in one file, before and after, with what was read in each."""

    old: Span
    new: Span
    was: Stretch
    now: Stretch

    @property
    def path(self) -> str:
        return self.old.file.path


@lru_cache(maxsize=8)
def _sections(file: TextFile) -> list[str]:
    return re.split(manuscript.reader_of(file.path).SECTION_START, file.text)


@lru_cache(maxsize=64)
def changed_sections(old: TextFile, new: TextFile) -> list[tuple[Span, Span]]:
    """Return the runs of sections that differ, each as it was and as it is."""
    sides = [(file, _sections(file)) for file in (old, new)]
    starts = [[0, *accumulate(map(len, sections))] for _, sections in sides]

    def span(side: int, first: int, last: int) -> Span:
        file, start, end = sides[side][0], starts[side][first], starts[side][last]
        return Span(file.text[start:end], file, start, end)

    runs = []
    matcher = SequenceMatcher(None, sides[0][1], sides[1][1], autojunk=False)
    for kind, old_first, old_last, new_first, new_last in matcher.get_opcodes():
        # A new section is read with the one before it, which shows whether that place is typeset.
        back = 1 if kind == "insert" and old_first else 0
        if kind != "equal":
            runs.append((span(0, old_first - back, old_last), span(1, new_first - back, new_last)))
    return runs


def prose_hashes(files: Sequence[TextFile], blocks: list[Block]) -> set[str]:
    """Return a hash of the prose of each section that has any, together with its source text."""
    sections = {file.path: _sections(file) for file in files if manuscript.format_of(file.path)}
    starts = {path: [*accumulate(map(len, texts))] for path, texts in sections.items()}
    prose: dict[tuple[str, int], list[str]] = {}
    for block in (block for block in blocks if block.file.path in sections):
        section = bisect_right(starts[block.file.path], block.origins[0][0])
        words = f"{block.kind} {block.quote > 0} {block.text.strip()}"
        prose.setdefault((block.file.path, section), []).append(words)
    return {
        state.fingerprint(repr((path, sections[path][section], texts)).encode())[:12]
        for (path, section), texts in prose.items()
    }


def read(old: Span, new: Span, readers: Sequence[Callable[[Span], Stretch]]) -> Edit:
    """Read both sides of an edit, and raise NotLocal if their effects on the rest differ."""
    edit = Edit(old, new, readers[0](old), readers[1](new))
    links = [manuscript.verbatim_links(side.blocks) for side in (edit.was, edit.now)]
    if edit.was.effects != edit.now.effects or links[0] != links[1]:
        raise NotLocal
    return edit


def applied(outline: Outline, edits: list[Edit]) -> Outline:
    """Return the outline after *edits*, which are in the order of their files' text."""
    outline = dict(outline)
    for edit in reversed(edits):  # so that each finds the offsets before it as they were
        shift = edit.new.start - edit.old.start  # that the earlier edits will add
        for name, row_of in (
            ("citations", outlines.citation_row),
            ("directives", outlines.span_row),
        ):
            was, now = (list(map(row_of, getattr(side, name))) for side in (edit.was, edit.now))
            now = [[path, start - shift, end - shift, *rest] for path, start, end, *rest in now]
            outline[name] = _replaced(outline[name], edit, was, now)
        outline["declarations"] = [
            [path, *_moved_offsets(edit, start, end), *rest] if path == edit.path else row
            for row in outline["declarations"]
            for path, start, end, *rest in [row]
        ]
    for name in ("problems", "gaps"):
        outline[name] = [[*row[:3], _moved_problem(edits, row[0], row[3])] for row in outline[name]]
    return outline


def _replaced(rows: list[list[Any]], edit: Edit, was: list[Any], now: list[Any]) -> list[list[Any]]:
    """Put *now* in the place of *was*, which must be just what the whole reading found there."""
    growth = len(edit.new.text) - len(edit.old.text)
    own = [at for at, row in enumerate(rows) if row[0] == edit.path]
    inside = [at for at in own if edit.old.start <= rows[at][1] < edit.old.end]
    if [rows[at] for at in inside] != was:
        raise NotLocal
    rows, later = list(rows), [at for at in own if rows[at][1] >= edit.old.end]
    for at in later:
        path, start, end, *rest = rows[at]
        rows[at] = [path, start + growth, end + growth, *rest]
    if len(was) == len(now):
        for at, row in zip(inside, now, strict=True):
            rows[at] = row
        return rows
    first = next(iter(inside or later), own[-1] + 1 if own else len(rows))
    return [
        *rows[:first],
        *now,
        *(r for at, r in enumerate(rows[first:], first) if at not in inside),
    ]


def _moved_offsets(edit: Edit, start: int, end: int) -> tuple[int, int]:
    """Where some text is after an edit. It must lie before or after all that the edit changed."""
    old, new = edit.old, edit.new
    if end <= old.start + _shared_start(old.text, new.text):
        return start, end
    if start < old.end - _shared_start(old.text[::-1], new.text[::-1]):
        raise NotLocal
    growth = len(new.text) - len(old.text)
    return start + growth, end + growth


def _shared_start(first: str, second: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _moved_problem(edits: list[Edit], path: str, line: int | None) -> int | None:
    for edit in (edit for edit in edits if edit.path == path and line):
        first, last = line_range(edit.old)
        if line and first <= line < last:
            start = edit.old.start + sum(
                len(t) + 1 for t in edit.old.file.lines[first - 1 : line - 1]
            )
            moved = _moved_offsets(edit, start, start + 1)[0] + edit.new.start - edit.old.start
            return edit.new.file.position(moved)[0]
    return line and moved_line(edits, path, line)


def line_range(span: Span) -> tuple[int, int]:
    """The first line of a run of sections, and the line after its last."""
    first = span.file.position(span.start)[0]
    return first, first + span.text.count("\n") + (span.end == len(span.file.text))


def moved_line(edits: list[Edit], path: str, line: int) -> int:
    """Where a line that no edit touches is after them."""
    for edit in reversed(edits):
        if edit.path == path and line >= (last := line_range(edit.old)[1]):
            return line + line_range(edit.new)[1] - last
    return line
