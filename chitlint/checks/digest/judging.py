"""Decides each sentence of a digest: copied, declared own, unsupported or not checkable."""

from __future__ import annotations

import re
from itertools import islice

from chitlint.base.findings import Evidence, Finding, Match, NotChecked, Result, Rule
from chitlint.base.patterns import lazy
from chitlint.checks import Context, pages
from chitlint.checks.digest import pointers
from chitlint.checks.digest.rules import (
    ASSEMBLED,
    COPIED,
    COPY_MISMATCH,
    DECLARED,
    NOT_CHECKABLE,
    UNQUOTED,
    UNSUPPORTED,
    UNSUPPORTED_SHARE,
)
from chitlint.checks.digest.runs import Run
from chitlint.checks.prose import comparable
from chitlint.corpus import search
from chitlint.corpus.source import Source
from chitlint.manuscript.document import CITE
from chitlint.matching import nearest, quoting
from chitlint.matching.folding import count_words
from chitlint.matching.quoting import Quoted

#: Own words are unsupported if no passage of the source has this share of their content words.
WEAK = 0.20
#: A sentence that is mostly own words is still a faulty copy if this many in a row are not.
_HALF_COPIED = 8
#: What may stand around a narrative citation before the copied words begin.
_FRAME = lazy(rf"[^{CITE}]{{0,30}}{CITE}(?:[^,:{CITE}]{{0,40}}?(?:[,:]|\bthat\b))\s*")
_STOP = lazy(r"\.\s+")

Span = tuple[int, int]


class Judge:
    def __init__(self, context: Context, result: Result) -> None:
        self._context = context
        self._result = result
        self._pointers = pointers.Pointers(context.document)

    def judge(self, run: Run) -> None:
        self._result.findings += pointers.leftovers(run)
        sources, gap = self._sources(run)
        if not run.citations:
            for span in run.sentences:
                self._uncited(run, span)
            return
        whole = None if run.declared else self._find(run, (run.start, run.end), sources)
        copies = [(span, *whole) for span in run.sentences] if whole else []
        unchecked = False
        for span in [] if whole else run.sentences:
            tried = run.declared or len(run.sentences) == 1
            if found := (None if tried else self._find(run, span, sources)):
                copies.append((span, *found))
            elif halves := [] if run.declared else self._as_several(run, span, sources):
                copies += halves
            elif gap:
                self._count(NOT_CHECKABLE, run, span)
                unchecked = True
            else:
                self._own_words(run, span, sources)
        if unchecked and gap:
            place = run.block.place(run.start, run.end)
            self._result.not_checked.append(NotChecked(place.path, place.line, *gap))
        self._copied(run, copies)

    def _sources(self, run: Run) -> tuple[list[Source], tuple[str, str] | None]:
        """The cited sources, and the key and reason of one that cannot be read."""
        sources: list[Source] = []
        gap = None
        for citation in run.citations:
            holding = self._context.shelf.holding(self._context.library.entry(citation.key))
            sources += [source for source in holding.sources if source not in sources]
            if not holding.sources:
                gap = (citation.key, holding.reason)
        return sources, gap

    def _words(self, run: Run, span: Span) -> str:
        """A sentence without the phrase that introduces it, as in "As @roe notes, ..."."""
        frame = _FRAME.match(run.block.text, *span)
        return comparable(run.block.text[frame.end() if frame else span[0] : span[1]])

    def _find(self, run: Run, span: Span, sources: list[Source]) -> tuple[Source, Quoted] | None:
        text = self._words(run, span)
        for source in sources:
            if places := [p for p in quoting.find(text, source.text) if not p.negation]:
                locator = self._locator(run, source)
                on_page = (
                    place
                    for place in places
                    if pages.agrees(locator, source, source.evidence(place.start, place.end, ""))
                )
                return source, next(on_page, places[0])
        return None

    def _as_several(
        self, run: Run, span: Span, sources: list[Source]
    ) -> list[tuple[Span, Source, Quoted]]:
        """A full stop that was taken for an abbreviation's may end a sentence after all."""
        for stop in islice(_STOP.finditer(run.block.text, *span), 8):
            head, rest = (span[0], stop.start() + 1), (stop.end(), span[1])
            if min(count_words(run.block.text[a:b]) for a, b in (head, rest)) < 4:
                continue
            if not (first := self._find(run, head, sources)):
                break  # nor will any longer head be found
            if last := self._find(run, rest, sources):
                return [(head, *first), (rest, *last)]
        return []

    def _locator(self, run: Run, source: Source) -> str:
        resolve = self._context.library.resolve
        return next((c.locator for c in run.citations if resolve(c.key) == source.name), "")

    def _count(self, share: str, run: Run, span: Span) -> None:
        self._result.count(share, count_words(run.block.text[span[0] : span[1]]))

    def _report(
        self, rule: Rule, run: Run, span: Span, message: str, evidence: Evidence | None = None
    ) -> Finding:
        keys = [citation.key for citation in run.citations]
        text = run.block.text[span[0] : span[1]]
        finding = Finding(
            rule, run.block.place(*span), message, text=text, keys=keys, evidence=evidence
        )
        self._result.findings.append(finding)
        return finding

    def _uncited(self, run: Run, span: Span) -> None:
        self._count(DECLARED if run.declared else UNSUPPORTED_SHARE, run, span)
        if not run.declared:
            self._report(UNSUPPORTED, run, span, "this sentence cites nothing")
            self._report(UNQUOTED, run, span, "these are own words, and are not declared")

    def _own_words(self, run: Run, span: Span, sources: list[Source]) -> None:
        text = quoting.without_edits(self._words(run, span))
        if not count_words(text):  # wholly in brackets
            self._count(DECLARED, run, span)
            return
        if flawed := next((source for source in sources if source.flaw), None):
            reason = (
                f"the text was not found in {flawed.path}, but {flawed.flaw}. Check it by hand."
            )
            place = run.block.place(*span)
            self._result.not_checked.append(NotChecked(place.path, place.line, flawed.name, reason))
            self._count(NOT_CHECKABLE, run, span)
            return
        if not run.declared and self._is_mismatch(run, span, text, sources):
            self._count(UNSUPPORTED_SHARE, run, span)
            return
        share, evidence = self._support(text, sources)
        names = " or ".join(dict.fromkeys(source.name for source in sources))
        if share < WEAK:
            message = f"{names} has at best {share:.0%} of these content words in one passage"
            finding = self._report(UNSUPPORTED, run, span, message, evidence)
            finding.advice = "Cite a source that says this, or delete it."
        if not run.declared:
            self._report(UNQUOTED, run, span, f"this sentence is not in {names}", evidence)
        self._count(DECLARED if run.declared and share >= WEAK else UNSUPPORTED_SHARE, run, span)

    def _is_mismatch(self, run: Run, span: Span, text: str, sources: list[Source]) -> bool:
        if not (found := search.closest(sources, text)):
            return False
        source, near = found
        kept = [len(c.draft) for c in near.changes if c.same and len(c.draft) >= 2]
        is_most = 2 * sum(kept) > sum(len(change.draft) for change in near.changes)
        if not is_most and max(kept, default=0) < _HALF_COPIED:
            return False
        missing = [draft for _, draft in near.differing if draft]
        listed = ", ".join(f"“{words}”" for words in missing[:5])
        evidence = source.evidence(near.start, near.end, near.text, near.difference())
        message = f"{'most' if is_most else 'part'} of this sentence is in {evidence.where()}"
        message += f", which lacks {listed}" if listed else ", which has words that it leaves out"
        message += _danger(near) if is_most else ""
        self._report(COPY_MISMATCH, run, span, message, evidence).details["missing"] = missing
        return True

    def _support(self, text: str, sources: list[Source]) -> tuple[float, Evidence | None]:
        best: tuple[float, Evidence | None] = (0.0, None)
        for source in sources:
            found = source.passages.best(text)
            if found is None:  # nothing in it to support
                return 1.0, None
            if found[0] > best[0]:
                best = (found[0], source.evidence(found[1], found[2]))
        return best

    def _copied(self, run: Run, copies: list[tuple[Span, Source, Quoted]]) -> None:
        result = self._result
        # (start and end in the draft, source, start and end there) for each unbroken stretch
        stretches: list[tuple[int, int, Source, int, int]] = []
        for span, source, found in copies:
            self._count(COPIED, run, span)
            result.findings += self._pointers.dangling(run, *span, source.name)
            last = stretches[-1] if stretches else None
            if (
                last
                and last[2] is source
                and span[0] - last[1] < 4
                and _adjoins(source, last[3:], found)
            ):
                stretches[-1] = (last[0], span[1], source, last[3], found.end)
            else:
                stretches.append((*span, source, found.start, found.end))
        for start, end, source, first, final in stretches:
            place, evidence = run.block.place(start, end), source.evidence(first, final, "")
            result.matches.append(Match(place, evidence))
            result.findings += self._pointers.repeated(run.block, start, end, source.name)
            if not pages.agrees(locator := self._locator(run, source), source, evidence):
                result.notes.append(pages.note(place, locator, evidence, run.block.text[start:end]))
        if len(stretches) > 1:
            where = dict.fromkeys(m.evidence.where() for m in result.matches[-len(stretches) :])
            message = f"this run is put together from {len(stretches)} places: {'; '.join(where)}"
            place, text = run.block.place(run.start, run.end), run.block.text[run.start : run.end]
            result.notes.append(Finding(ASSEMBLED, place, message, text=text))


def _danger(near: nearest.Nearest) -> str:
    """Small differences that change the meaning most."""
    theirs, ours = (" ".join(side) for side in zip(*near.differing or [("", "")], strict=True))
    if len(quoting.NEGATION.findall(theirs)) != len(quoting.NEGATION.findall(ours)):
        return "; a negation differs"
    number = r"[-−]?\d+(?:[.,]\d+)*"
    return "; a number differs" if re.findall(number, theirs) != re.findall(number, ours) else ""


def _adjoins(source: Source, stretch: tuple[int, int], found: Quoted) -> bool:
    start, end = stretch
    between = source.text.text[end : found.start]
    return found.start >= start and len(between) < 300 and not re.search(r"[^\W\d]{3}", between)
