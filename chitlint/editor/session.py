"""One open draft: its marks, kept up to date as it is typed."""

from __future__ import annotations

from collections.abc import Sequence

from chitlint.base.files import Files
from chitlint.base.findings import (
    ERROR,
    Evidence,
    Finding,
    Match,
    NotChecked,
    Place,
    Rating,
    Result,
)
from chitlint.checks import CORE
from chitlint.editor import excerpting, marks
from chitlint.editor.marks import Mark
from chitlint.library.entries import Entry
from chitlint.project.project import Project, find_root
from chitlint.reports.markdown import escape
from chitlint.run import crash
from chitlint.run.engine import Run
from chitlint.run.options import Options

_OPTIONS = Options(CORE, hook=True)


class Session:
    def __init__(self, location: str) -> None:
        self._root = find_root([location], cwd=location.rpartition("/")[0] or ".")
        self.path = Files(self._root).relative(location)
        self.lines: list[str] = []
        self.marks: list[Mark] = []
        self._run: Run | None = None

    def close(self) -> None:
        if self._run:
            self._run.close()
        self._run = None

    def check(self, text: str, others: dict[str, str]) -> None:
        """Check it all afresh. *others* are the texts of other open files, by location."""

        def attempt() -> list[Result]:
            self.close()
            files = Files(self._root)
            files.unsaved = {files.relative(place): other for place, other in others.items()}
            files.unsaved[self.path] = text
            self._run = Run(Project(files), _OPTIONS, [self.path], CORE)
            return [result for name in CORE for result in self._run.results(name)]

        self.lines = text.split("\n")
        try:
            self.marks = self._marks(crash.surviving_damage(self._root, attempt)[0])
        except Exception as error:
            self.close()
            self.marks = [marks.of_gap(NotChecked.of(crash.explain(error, self._root)), self.path)]

    def edit(self, text: str) -> bool:
        """Check only around what changed. False if that will not do, and nothing was done."""
        lines = text.split("\n")
        span = excerpting.changed(self.lines, lines)
        if not span or not self._run or not self._run.contexts:
            return False
        first, last = excerpting.widened(lines, *span)
        try:
            fresh = self._marks(self._around(lines, first, last, CORE)[1])
        except Exception:  # the whole check says what is wrong
            return False
        shift = len(lines) - len(self.lines)
        self.marks = [
            *(mark for mark in self.marks if mark.start[0] < first),
            *(mark for mark in fresh if first <= mark.start[0] < last),
            *(
                mark.moved(shift)
                for mark in self.marks
                if mark.start[0] + shift >= last and mark.start[0] >= first
            ),
        ]
        self.lines = lines
        return True

    def _around(
        self, lines: list[str], first: int, last: int, names: Sequence[str]
    ) -> tuple[Run, list[Result]]:
        """Some checks on a range of lines, with the project and sources that are already open."""
        assert self._run
        project, wholes = self._run.project, (c.document.whole for c in self._run.contexts)
        texts = {p: excerpting.excerpt(f.text, 0, 0) for d in wholes for p, f in d.files.items()}
        texts[self.path] = excerpting.excerpt(
            "\n".join(lines), *excerpting.widened(lines, first, last)
        )
        project.files.unsaved |= texts
        project.documents.clear()
        run = Run(project, _OPTIONS, [self.path], names, shelf=self._run.shelf())
        return run, [result for name in names for result in run.results(name)]

    def _marks(self, results: list[Result]) -> list[Mark]:
        drafts = {p for c in self._run.contexts for p in c.document.files} if self._run else set()
        others = drafts - {self.path}
        found = [
            marks.of_finding(finding, self.path)
            for result in results
            for finding in (*result.findings, *result.notes)
            if finding.place.path == self.path
            or (finding.level == ERROR and finding.place.path not in others)
        ]
        unknown = {f.text for r in results for f in r.findings if f.rule.id == "unknown-key"}
        gaps = (gap for r in results for gap in r.not_checked if gap.key not in unknown)
        found += (
            marks.of_gap(gap, self.path) for gap in gaps if gap.path == self.path or not gap.key
        )
        return sorted(set(found))

    def entries(self) -> list[Entry]:
        contexts = self._run.contexts if self._run else []
        return list({e.key: e for c in contexts for e in c.library.entries.values()}.values())

    def hover(self, line: int, column: int) -> str:
        """Markdown: the work cited here, and the passage that the words here are from."""
        if not self._run or not self._run.contexts:
            return ""

        def is_here(place: Place) -> bool:
            start, end = (place.line, place.column), (place.end_line, place.end_column)
            return place.path == self.path and start <= (line + 1, column + 1) <= end

        run, results = self._around(
            self.lines, line, line + 1, ("quotation", "verbatim", "provenance")
        )
        cited = ((c, item) for c in run.contexts for item in c.document.citations)
        entry = next((c.library.entry(item.key) for c, item in cited if is_here(item.place)), None)
        passages: list[Evidence] = []
        for result in results:
            items: list[Match | Finding | Rating] = [
                *result.matches,
                *result.findings,
                *result.ratings,
            ]
            for item in items:
                if item.evidence and item.evidence.text and is_here(item.place):
                    passages += [item.evidence] * (not entry or item.evidence.source == entry.key)
        parts = [f"**{escape(entry.title or entry.key)}** {escape(byline(entry))}"] if entry else []
        parts += [f"> {escape(p.text)}\n\n{escape(p.where())}" for p in passages[:1]]
        return "\n\n".join(parts)


def byline(entry: Entry) -> str:
    names = ", ".join(entry.authors[:2]) + " et al." * (len(entry.authors) > 2)
    return f"{names} {entry.year}".strip()
