"""What a check hands to the reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from chitlint.base.errors import Problem

    #: From the counts before and after, and every finding of both with its state.
    Progress = Callable[
        [dict[str, int], dict[str, int], list["Finding"]], tuple[dict[str, Any], str]
    ]

ERROR, WARNING, NOTE = "error", "warning", "note"
LEVELS = (ERROR, WARNING)
HINT = "hint"
#: A finding's state against a baseline.
NEW, PERSISTING, RESOLVED, UNVERIFIED = "new", "persisting", "resolved", "unverified"


class Rule:
    """A kind of finding. *rank* orders a check's findings, the worst kind lowest."""

    __slots__ = ("id", "level", "summary", "advice", "rank", "example", "is_judgement")

    def __init__(
        self,
        id: str,
        level: str,
        summary: str,
        advice: str,
        rank: int = 0,
        *,
        example: str = "",
        is_judgement: bool = False,
    ) -> None:
        self.id = id
        self.level = level
        self.summary = summary
        self.advice = advice
        self.rank = rank
        self.example = example
        #: Whether the author may know better, and so may accept a finding.
        self.is_judgement = is_judgement

    @property
    def explanation(self) -> str:
        example = f"Example: {self.example}\n" * bool(self.example)
        return f"{self.summary}\n{example}Fix: {self.advice}"


class Place:
    """A stretch of a file. Lines and columns count characters from 1; the end is exclusive."""

    __slots__ = ("path", "line", "column", "end_line", "end_column", "lines")

    def __init__(
        self, path: str, start: tuple[int, int], end: tuple[int, int], lines: Sequence[str] = ()
    ) -> None:
        self.path = path
        self.line, self.column = start
        self.end_line, self.end_column = end
        #: The text of the lines that it touches, for display.
        self.lines = lines


class Spot:
    """A stretch of a PDF page's text, from which a picture can be made."""

    def __init__(self, file: str, page: int, start: int, end: int) -> None:
        self.file = file
        self.page = page
        self.start = start
        self.end = end


class Sketch:
    """A PDF's last page, with boxes to mark on it, in TeX points from its lower left corner."""

    def __init__(self, file: str, boxes: Sequence[tuple[float, float, float, float]]) -> None:
        self.file = file
        self.boxes = boxes


class Evidence:
    """A source's own words.

    *difference* turns them into the draft's, as ``(kind, words)`` with the kinds ``same``,
    ``source`` (only there) and ``draft`` (only there).
    """

    __slots__ = ("source", "path", "pages", "printed", "text", "difference", "spot")

    def __init__(
        self,
        source: str,
        path: str,
        pages: Sequence[int],
        printed: Sequence[str],
        text: str,
        difference: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.source = source
        self.path = path
        self.pages = pages
        self.printed = printed
        self.text = text
        self.difference = difference
        self.spot: Spot | None = None

    def where(self) -> str:
        """For example ``roe2020, pages 3-4 (printed 211-212)``."""
        if not self.pages:
            return self.source
        pages = [str(page) for page in self.pages]
        text = f"{self.source}, page{'s' if len(pages) > 1 else ''} {_range(pages)}"
        if self.printed and list(self.printed) != pages:
            text += f" (printed {_range(self.printed)})"
        return text


def _range(labels: Sequence[str]) -> str:
    return labels[0] if len(labels) == 1 else f"{labels[0]}-{labels[-1]}"


class Finding:
    """*text* and *keys* are what the finding is about; with rule and file they identify it."""

    def __init__(
        self,
        rule: Rule,
        place: Place,
        message: str,
        *,
        text: str,
        keys: Sequence[str] = (),
        level: str | None = None,
        advice: str | None = None,
        evidence: Evidence | None = None,
        details: dict[str, Any] | None = None,
        rank: int | None = None,
        parts: Sequence[str] = (),
        sentence: str = "",
        cause: str = "",
        is_hint: bool = False,
    ) -> None:
        self.rule = rule
        self.place = place
        self.message = message
        self.text = text
        self.keys = keys
        self.level = level or rule.level
        self.advice = advice or rule.advice
        self.evidence = evidence
        self.details = details or {}
        #: Its text paragraph by paragraph, if moving paragraphs can split or join such findings.
        self.parts = parts
        #: An acceptance lasts as long as this does.
        self.sentence = sentence or text
        #: Many findings of one rule with the same cause are shown as one, with a count.
        self.cause = cause
        #: Whether it is too seldom worth acting on for the agenda, which lists it as a rating.
        self.is_hint = is_hint
        self.sketch: Sketch | None = None
        self.part_ids: list[str] = []
        self.rank = rule.rank if rank is None else rank
        #: Set by the engine: *content* is the part of *id* that survives renaming the file.
        self.id = ""
        self.content = ""
        #: A hash of the paragraph around it, which tells identical findings apart.
        self.context = ""
        self.state = ""
        #: Whether it is an old error in a document that the commit leaves alone.
        self.is_excused = False


class NotChecked:
    """Something a check could not look at. A *blocking* one makes the gate fail closed.

    Its *extent* is ``file``, ``source`` (all that cites *key*) or ``place``.
    """

    def __init__(
        self,
        path: str,
        line: int | None,
        key: str | None,
        reason: str,
        *,
        blocking: bool = False,
        extent: str = "source",
    ) -> None:
        self.path = path
        self.line = line
        self.key = key
        self.reason = reason
        self.blocking = blocking
        self.extent = extent
        #: Set by the engine: the cause without the file's name, the text of the line, and the
        #: state against a baseline.
        self.cause = ""
        self.context = ""
        self.state = ""
        self.is_excused = False

    @classmethod
    def of(cls, problem: Problem, *, blocking: bool = False, extent: str = "file") -> NotChecked:
        reason = f"{problem.cause}. {problem.fix}"
        return cls(problem.path, problem.line, None, reason, blocking=blocking, extent=extent)

    def where(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place} ({self.key})" if self.key else place


class Match:
    """Text that was found in its source."""

    __slots__ = ("place", "evidence")

    def __init__(self, place: Place, evidence: Evidence) -> None:
        self.place = place
        self.evidence = evidence


class Rating:
    """How one item fared, whether or not that makes a finding: a citation's support, say."""

    def __init__(
        self,
        place: Place,
        label: str,
        text: str,
        evidence: Evidence | None = None,
        *,
        score: float | None = None,
        order: float = 0,
        details: dict[str, Any] | None = None,
        remark: str = "",
        passages: Sequence[Evidence] = (),
    ) -> None:
        self.place = place
        self.label = label
        self.text = text
        self.evidence = evidence
        #: From 0, the worst, to 1.
        self.score = score
        self.order = order if score is None else score
        self.remark = remark
        #: Where there are several, all of them, the best first.
        self.passages = passages
        self.details = details or {}

    def heading(self) -> str:
        score = "" if self.score is None else f" ({self.score:.2f})"
        remark = f": {self.remark}" * bool(self.remark)
        return f"{self.label}{score} at {self.place.path}:{self.place.line}{remark}"


class Grid:
    """How often each of some keys occurs in each of some named rows."""

    def __init__(self, title: str, rows: list[tuple[str, dict[str, int]]]) -> None:
        self.title = title
        self.rows = rows


class Result:
    """One check's outcome for one draft."""

    def __init__(self, draft: str, *, applies: bool = True) -> None:
        self.draft = draft
        self.applies = applies
        self.findings: list[Finding] = []
        self.not_checked: list[NotChecked] = []
        self.matches: list[Match] = []
        #: Remarks on text that is in order. They are shown, and count for nothing.
        self.notes: list[Finding] = []
        self.ratings: list[Rating] = []
        #: Figures that add up over drafts.
        self.counts: dict[str, int] = {}
        #: The names of the sources that could be read.
        self.readable: set[str] = set()
        self.silenced: list[Finding] = []
        self.accepted: list[Finding] = []
        self.grid: Grid | None = None
        #: A hash of all that it follows from, where that is known.
        self.fingerprint = ""

    def count(self, name: str, amount: int = 1) -> None:
        self.counts[name] = self.counts.get(name, 0) + amount

    def rate_hints(self) -> None:
        """Turn the findings that are only hints into ratings."""
        for hint in (finding for finding in self.findings if finding.is_hint):
            details = {"rule": hint.rule.id, "id": hint.id}
            self.ratings.append(
                Rating(
                    hint.place,
                    HINT,
                    hint.text,
                    hint.evidence,
                    order=-1,
                    details=details,
                    remark=hint.message,
                )
            )
        self.findings = [finding for finding in self.findings if not finding.is_hint]


def plural(number: int, noun: str, many: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else many or noun + 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
