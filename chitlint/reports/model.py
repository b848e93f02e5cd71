"""What the reporters are given: the results of one run, merged and put in order."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from chitlint.base.findings import (
    ERROR,
    HINT,
    LEVELS,
    NEW,
    PERSISTING,
    RESOLVED,
    UNVERIFIED,
    plural,
)
from chitlint.reports import grouping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from chitlint.base.findings import Evidence, Finding, NotChecked, Progress, Result, Rule
    from chitlint.manuscript.document import TextFile
    from chitlint.reports.agenda import Item
    from chitlint.reports.baseline import Comparison

    Summarise = Callable[[dict[str, int]], tuple[dict[str, Any], str]]

NOTICE = "Apart from the citation gate, this report is an aid to judgement, not a verdict."
ADVISORY_NOTICE = "This report is an aid to judgement, not a verdict."
#: These count the library, which drafts share, so they do not add up over drafts.
_SHARED = ("sources", "no_source", "own_copies", "sources_not_embedded")


class Silenced(NamedTuple):
    """A finding, or with none a whole draft, that a branch silences and its baseline did not."""

    path: str
    means: str
    finding: Finding | None

    def __str__(self) -> str:
        if not self.finding:
            return f"{self.path} is no longer checked, by {self.means}"
        place = f"{self.path}:{self.finding.place.line}"
        return f"{self.finding.rule.id} at {place}, by {self.means}: {self.finding.message}"


class Section:
    """One check's results over any number of drafts."""

    def __init__(
        self,
        name: str,
        advisory: bool,
        rules: list[Rule],
        results: list[Result],
        summarise: Summarise,
        otherwise: str,
        progress: Progress | None = None,
    ) -> None:
        self.name = name
        self.advisory = advisory
        self.rules = rules
        self.results = results
        self.summarise = summarise
        self.otherwise = otherwise
        self.progress = progress
        self.reads_sources = advisory
        self.comparison: Comparison | None = None
        self.readable = {name for result in results for name in result.readable}
        self.applies = any(result.applies for result in results)
        # A chapter that two roots include yields its findings twice; the worse one stands.
        found = sorted((f for r in results for f in r.findings), key=_order, reverse=True)
        self.findings = sorted({finding.id: finding for finding in found}.values(), key=_order)
        gaps = {
            (n.path, n.line or 0, n.key or "", n.reason): n for r in results for n in r.not_checked
        }
        self.not_checked = [gaps[key] for key in sorted(gaps)]
        self.matches = [match for result in results for match in result.matches]
        self.notes = list({note.id: note for result in results for note in result.notes}.values())
        rated = {(r.heading(), r.text, str(r.details)): r for s in results for r in s.ratings}
        #: Worst first.
        self.ratings = sorted(rated.values(), key=lambda rating: rating.order)
        self.silenced_findings = list({f.id: f for r in results for f in r.silenced}.values())
        self.silenced = len(self.silenced_findings)
        self.accepted = len({finding.id for result in results for finding in result.accepted})
        self.grids = [result.grid for result in results if result.grid]
        self.counts: dict[str, int] = {}
        for result in results:
            for counted, amount in result.counts.items():
                total = self.counts.get(counted, 0)
                self.counts[counted] = max(total, amount) if counted in _SHARED else total + amount

    def of(self, result: Result) -> Section:
        """The same section for one draft."""
        return Section(
            self.name, self.advisory, self.rules, [result], self.summarise, self.otherwise
        )

    @property
    def status(self) -> str:
        if self.findings:
            return "findings"
        if self.not_checked:
            return "incomplete"
        return "clean" if self.applies else "not-applicable"

    @property
    def exit_code(self) -> int:
        if self.advisory:
            return 0
        if any(finding.level == ERROR and not finding.is_excused for finding in self.findings):
            return 1
        return 2 if any(item.blocking and not item.is_excused for item in self.not_checked) else 0

    def headline(self, *, with_change: bool = True) -> str:
        """One line in which "found nothing", "could not check" and "does not apply" differ."""
        if self.status == "not-applicable":
            return f"does not apply: {self.otherwise}"
        levels = [finding.level for finding in self.findings]
        parts = [plural(levels.count(level), level) for level in LEVELS if level in levels]
        if self.not_checked:
            items, places = len(self.gap_items), len(self.not_checked)
            spread = f" at {places:,} places" if places > items else ""
            parts.append(f"could not check {plural(items, 'item')}{spread}")
        if hints := sum(rating.label == HINT for rating in self.ratings):
            parts.append(f"{plural(hints, 'hint')} under --all")
        parts = parts or ["nothing found"]
        if self.silenced:
            parts.append(f"{self.silenced} silenced by comments")
        if self.accepted:
            parts.append(f"{self.accepted} accepted")
        detail = self.summarise(self.counts)[1] if self.counts else ""
        change = self.change()[1] if with_change else ""
        return ", ".join(parts) + (f" ({detail})" if detail else "") + change

    def gone(self) -> dict[str, list[Finding]]:
        """The baseline's findings that this run lacks, by state."""
        if not self.comparison:
            return {}
        return {RESOLVED: self.comparison.resolved, UNVERIFIED: self.comparison.unverified}

    def change(self) -> tuple[dict[str, Any], str]:
        """How it stands against the baseline, as JSON fields and the end of the headline."""
        if not self.comparison:
            return {}, ""
        findings = self.findings + [finding for group in self.gone().values() for finding in group]
        states = [finding.state for finding in findings]
        data: dict[str, Any] = {s: states.count(s) for s in (NEW, PERSISTING, RESOLVED, UNVERIFIED)}
        text = ", ".join(
            f"{count} {state}" for state, count in data.items() if count or state == NEW
        )
        if self.progress and self.applies:
            extra, remark = self.progress(self.comparison.before.counts, self.counts, findings)
            return data | extra, f"; {text}; {remark}"
        return data, f"; {text}" if findings else ""

    def shown(self) -> list[Finding]:
        """What a person is shown: what the baseline lacks, and any error that blocks."""
        return [
            finding
            for finding in self.findings + self.notes
            if finding.state != PERSISTING or (finding.level == ERROR and not finding.is_excused)
        ]

    def shown_gaps(self) -> list[NotChecked]:
        """The same for what could not be checked. Only at a commit is any of it called old."""
        return [
            item
            for item in self.not_checked
            if item.state != PERSISTING or (item.blocking and not item.is_excused)
        ]

    @cached_property
    def gap_items(self) -> list[list[NotChecked]]:
        """What could not be checked, as it is counted: very many of one cause are one item."""
        return grouping.gaps_for_programs(self.not_checked)


def _order(finding: Finding) -> tuple[int, int, str, int, int, str]:
    place = finding.place
    level = LEVELS.index(finding.level)
    return finding.rank, level, place.path, place.line, place.column, finding.id


class Report:
    def __init__(self, sections: list[Section], drafts: list[str], remarks: list[str]) -> None:
        self.sections = sections
        self.drafts = drafts
        #: On the run as a whole.
        self.remarks = remarks
        #: What the findings were compared with, as the user named it.
        self.baseline = ""
        #: Whether a hook made it for a commit, and so compared it with the last one.
        self.at_commit = False
        self.newly_silenced: list[Silenced] = []
        #: If the baseline is a commit, gives the lines of a file that were edited since.
        self.touched_lines: Callable[[str], set[int]] | None = None
        self.public_excerpts = True
        #: Whether the terminal lists the ratings, which the other formats always do.
        self.lists_all = False
        #: Whether the gate was asked for, as opposed to brought in by the agenda.
        self.can_fail = True
        #: The findings in the order of work, if that was asked for.
        self.agenda: list[Item] | None = None
        #: For the HTML report: each draft file, and a PNG for some findings' ids.
        self.files: dict[str, TextFile] = {}
        self.pictures: dict[str, bytes] = {}

    def evidenced(self) -> list[tuple[Finding, Evidence]]:
        groups = (g for s in self.sections for g in (s.findings, s.notes, *s.gone().values()))
        return [(finding, finding.evidence) for g in groups for finding in g if finding.evidence]

    def drop_excerpts(self) -> None:
        """Keep the sources' keys and pages, and none of their words."""
        ratings = (rating for section in self.sections for rating in section.ratings)
        rated = [e for rating in ratings for e in (rating.evidence, *rating.passages) if e]
        for evidence in [*rated, *(evidence for _, evidence in self.evidenced())]:
            evidence.text, evidence.difference, evidence.spot = "", (), None

    @property
    def exit_code(self) -> int:
        return max((section.exit_code for section in self.sections), default=0) * self.can_fail

    @property
    def notice(self) -> str:
        advisory = [section.advisory for section in self.sections]
        return ADVISORY_NOTICE if all(advisory) else NOTICE if any(advisory) else ""
