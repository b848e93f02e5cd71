"""Decides one quotation: a match, a finding, or unresolved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from chitlint.base.findings import (
    Evidence,
    Finding,
    Match,
    NotChecked,
    Place,
    Rating,
    Result,
    plural,
)
from chitlint.checks import Context, pages
from chitlint.checks.candidates import Candidate
from chitlint.checks.claims import GUESS, LIKELY, SURE, UNCITED
from chitlint.checks.prose import comparable
from chitlint.checks.quotation import excuses
from chitlint.checks.quotation.rules import HIDDEN_NEGATION, MENDED_TYPO, MISQUOTED, WRONG_SOURCE
from chitlint.corpus import causes, search
from chitlint.corpus.source import Source
from chitlint.manuscript.quotations import Quotation
from chitlint.matching import language, nearest, quoting, words
from chitlint.matching.folding import count_words, fold
from chitlint.matching.nearest import Nearest
from chitlint.matching.quoting import Quoted

#: With this share of its words in one passage, a quotation is plainly of that passage.
_CLOSE = 0.6
#: The same where the draft does not say which work it quotes, with so many content words.
_VERY_CLOSE, _TELLING = 0.75, 3
#: For each count, its verdict in the ledger. The ledger lists them in this order.
_VERDICTS = {
    "misquoted": "misquoted",
    "wrong_source": "wrong source",
    "unresolved": "not checked",
    "uncited": "no citation",
    "matched": "matched",
    "exempt": "not claimed to be exact",
    "passed_over": "term or title",
}
_NO_RUNNING_SOURCE = (
    "the quotation points back to a work, but its section cites none before it. Cite the work."
)


class Case(NamedTuple):
    text: str
    place: Place
    pairing: str
    #: The works that the draft ties it to.
    candidates: list[Candidate]
    #: Where it has no citation of its own: the works around it, and those of a named author.
    nearby: Sequence[Source] = ()
    named: Sequence[str] = ()
    points_back: bool = False
    is_italic: bool = False

    @property
    def sources(self) -> list[Source]:
        return [source for candidate in self.candidates for source in candidate.sources]


class Judge:
    def __init__(self, context: Context, result: Result) -> None:
        self._context = context
        self._result = result

    def leave(self, quotation: Quotation, count: str) -> None:
        """Record a quotation that is not to be compared."""
        self._record(Case(comparable(quotation.text), quotation.place, UNCITED, []), count)

    def _record(
        self, case: Case, count: str, evidence: Evidence | None = None, key: str = ""
    ) -> None:
        result = self._result
        result.count(count)
        result.count("quotations", count not in ("uncited", "exempt", "passed_over"))
        if self._context.options.get("all"):
            order = list(_VERDICTS).index(count)
            details = {"key": evidence.source if evidence else key or None}
            remark = evidence.where() if evidence else key
            label = _VERDICTS[count]
            result.ratings.append(
                Rating(
                    case.place,
                    label,
                    " ".join(case.text.replace(quoting.WILDCARD, "…").split()),
                    evidence,
                    order=order,
                    details=details,
                    remark=remark,
                )
            )

    def decide(self, case: Case) -> None:
        readable = (c.name for c in case.candidates if c.sources and not c.sources[0].flaw)
        self._result.readable.update(readable)
        is_found, doubt = self._find(case)
        if is_found:
            return
        if doubt:
            self._unresolved(case, case.candidates[0].name, doubt)
            return
        closest = search.closest_to_quotation(case.sources, case.text)
        # Words that the cited work nearly has are its own, whoever else has them exactly.
        is_nearly_there = closest is not None and _is_very_close(closest[1])
        if not is_nearly_there and self._found_nearby(case):
            return
        unreadable = next((c for c in case.candidates if not c.sources), None)
        if (
            closest
            and is_nearly_there
            and not (unreadable and self._is_second_hand(case, *closest))
        ):
            self._differs(case, *closest)
        elif unreadable:
            self._unresolved(case, unreadable.name, unreadable.reason)
        elif case.is_italic:
            self._record(case, "passed_over")
        elif case.pairing == UNCITED:
            self._uncited(case)
        elif not self._elsewhere(case):
            self._missed(case, *(closest or (case.sources[0], None)))

    def _find(self, case: Case) -> tuple[bool, str]:
        """Record a match if there is one; else say why a place that has the words is doubtful."""
        doubt = ""
        for candidate in case.candidates:
            for source in candidate.sources:
                places = quoting.find(case.text, source.text)
                if places and not places[0].doubt:
                    self._matched(case, source, places, candidate.locator)
                    return True, ""
                if places and not doubt:
                    where = source.evidence(places[0].start, places[0].end).where()
                    doubt = f"{places[0].doubt}. Compare it with {where}."
        return False, doubt

    def _found_nearby(self, case: Case) -> bool:
        """Hold a quotation with no citation of its own to the works around it."""
        if not case.nearby:
            return False
        shelf = self._context.shelf
        everything = [s for s in case.nearby if s.row.hash not in shelf.own_copies]
        sources = search.sharing_words(shelf, everything, case.text, share=0.15)
        if case.points_back:  # it may be too short for the index
            sources = list(dict.fromkeys([*sources, *everything[:3]]))
        found = search.locate(shelf, sources, case.text, thorough=True)
        # The author's own work comes before one that quotes it.
        for source, place in sorted(found, key=lambda item: self._is_second_hand(case, *item)):
            is_cited_work = case.candidates and source.name not in case.named
            if not (is_cited_work and self._is_second_hand(case, source, place)):
                self._matched(case, source, [place])
                return True
        closest = None if found else search.closest_to_quotation(sources, case.text)
        if not closest or not _is_very_close(closest[1]):
            return False
        if not all(c.sources for c in case.candidates) and self._is_second_hand(case, *closest):
            return False
        self._differs(case, *closest)
        return True

    def _is_second_hand(self, case: Case, source: Source, place: Quoted | Nearest) -> bool:
        return excuses.only_quotes(source, place.start, place.end, self._authors(case))

    def _authors(self, case: Case) -> list[str]:
        entries = (self._context.library.entry(candidate.name) for candidate in case.candidates)
        return [name for entry in entries if entry for name in entry.authors[:1]]

    def _matched(self, case: Case, source: Source, places: list[Quoted], locator: str = "") -> None:
        found = [(place, source.evidence(place.start, place.end)) for place in places]
        on_page = [item for item in found if pages.agrees(locator, source, item[1])]
        place, evidence = min(on_page or found, key=lambda item: bool(item[0].negation))
        self._record(case, "matched", evidence)
        self._result.matches.append(Match(case.place, evidence))
        if not on_page and case.pairing != GUESS:
            note = pages.note(case.place, locator, evidence, case.text)
            self._result.notes.append(note)
        if place.negation:
            message = f"what the quotation leaves out of {source.name} holds “{place.negation}”"
            self._result.findings.append(
                Finding(
                    HIDDEN_NEGATION,
                    case.place,
                    message,
                    text=case.text,
                    keys=[source.name],
                    evidence=evidence,
                )
            )

    def _unresolved(self, case: Case, name: str | None, reason: str) -> None:
        self._record(case, "unresolved", key=name or "")
        extent = "place" if all(candidate.sources for candidate in case.candidates) else "source"
        self._result.not_checked.append(
            NotChecked(case.place.path, case.place.line, name, reason, extent=extent)
        )

    def _uncited(self, case: Case) -> None:
        """Most are a speaker's words or a term. One that points back claims to be a source's."""
        if not case.points_back:
            self._record(case, "uncited")
        elif found := self._in_library(case):
            source, place = found[0]
            self._matched(case, source, [place])
        else:
            self._unresolved(case, None, _NO_RUNNING_SOURCE)

    def _in_library(self, case: Case) -> list[tuple[Source, Quoted]]:
        shelf, own = self._context.shelf, {source.row.hash for source in case.sources}
        others = [s for s in shelf.sources(self._context.library) if s.row.hash not in own]
        found = search.locate(shelf, others, case.text)
        return [item for item in found if item[0].row.hash not in shelf.own_copies]

    def _elsewhere(self, case: Case) -> bool:
        """Report the quotation if it is another entry's own words."""
        if case.pairing == GUESS or count_words(case.text) < 6 or any(s.flaw for s in case.sources):
            return False
        found, cited = self._in_library(case), [candidate.name for candidate in case.candidates]
        for source, place in found:
            if excuses.credits(source, place.start, place.end, self._authors(case)):
                where = source.evidence(place.start, place.end).where()
                reason = (
                    f"the quotation is not in your file of {cited[0]}, but is quoted from its "
                    f"author in {where}. Check that the file is the whole of the right edition."
                )
                self._unresolved(case, cited[0], reason)
                return True
        if not (found := [item for item in found if not self._is_second_hand(case, *item)]):
            return False
        source, place = found[0]
        evidence = source.evidence(place.start, place.end)
        self._record(case, "wrong_source", evidence)
        self._result.findings.append(
            Finding(
                WRONG_SOURCE,
                case.place,
                f"the quotation is not in {' or '.join(cited)}, but it is in {source.name}",
                text=case.text,
                keys=cited,
                evidence=evidence,
                details={"cited_key": cited[0]},
            )
        )
        return True

    def _differs(self, case: Case, source: Source, near: Nearest) -> None:
        """The passage is so like the quotation that it settles which work is meant."""
        self._missed(
            case._replace(pairing=SURE, candidates=[Candidate(source.name, [source])]), source, near
        )

    def _missed(self, case: Case, source: Source, near: Nearest | None) -> None:
        result, evidence = self._result, None
        if near:
            difference = near.difference() if near.share >= _CLOSE / 2 else []
            evidence = source.evidence(near.start, near.end, near.text, difference)
        if reason := _excuse(case, source, near, evidence):
            self._unresolved(case, source.name, reason)
        elif near and evidence and _is_mended(near, source):
            self._record(case, "matched", evidence)
            result.matches.append(Match(case.place, evidence))
            message = f"the source has “{near.differing[0][0]}”"
            result.notes.append(
                Finding(MENDED_TYPO, case.place, message, text=case.text, evidence=evidence)
            )
        else:
            self._record(case, "misquoted", evidence, source.name)
            message, advice = _describe(case, source, near)
            result.findings.append(
                Finding(
                    MISQUOTED,
                    case.place,
                    message,
                    text=case.text,
                    keys=[source.name],
                    evidence=evidence,
                    advice=advice,
                )
            )


def _is_very_close(near: Nearest) -> bool:
    same = " ".join(word for change in near.changes if change.same for word in change.draft)
    return near.share >= _VERY_CLOSE and sum(map(words.is_content, words.numbers(same))) >= _TELLING


def _excuse(case: Case, source: Source, near: Nearest | None, evidence: Evidence | None) -> str:
    """Why a quotation that was not found cannot be called wrong, or ""."""
    is_close = near is not None and near.share >= _CLOSE
    is_misread = near is not None and excuses.is_misread(near, source)
    compare = (
        f"Compare it with {evidence.where()}." if (is_close or is_misread) and evidence else ""
    )
    by_hand = compare or "Check it by hand."
    if is_misread:
        return f"the quotation differs only where the text layer looks faulty. {by_hand}"
    if len(case.candidates) > 1:
        return f"the quotation is in none of its several possible sources. {compare or 'Cite one.'}"
    if case.pairing == GUESS or (case.pairing == LIKELY and not is_close):
        advice = compare or "If it is from there, put the citation right after it."
        return (
            f"the quotation is not in the nearest citation, which may not be its source. {advice}"
        )
    if source.flaw and not (is_close and source.quality == causes.PARTLY_SCANNED):
        return f"the quotation was not found in {source.path}, but {source.flaw}. {by_hand}"
    if is_close:
        return ""
    if lack := excuses.missing_part(source, case.candidates[0].locator):
        return f"the quotation was not found in {source.path}, but {lack}. {by_hand}"
    tongue = language.guess(case.text)
    if tongue and source.language not in ("", tongue):
        return f"the quotation is in another language than its source. {by_hand}"
    if count_words(case.text) < 4:
        return f"the quotation was not found, but is short enough to be a term. {by_hand}"
    return ""


def _is_mended(near: Nearest, source: Source) -> bool:
    """One pair of swapped letters, in a word that the source has nowhere else."""
    if len(near.differing) != 1 or not nearest.looks_mended(*near.differing[0]):
        return False
    return source.text.letters.count(fold(near.differing[0][0])) == 1


def _describe(case: Case, source: Source, near: Nearest | None) -> tuple[str, str | None]:
    parts = quoting.split(case.text)
    if len(parts) > 1 and all(quoting.find(part.wording.text, source.text) for part in parts):
        message = f"the quotation's parts are in {source.name}, but out of order or far apart"
        return message, "Quote them separately, or in the source's order."
    if not near or near.share < _CLOSE:
        advice = "Find where the words come from, or drop the quotation marks."
        return f"the quotation is not in {source.name}; the nearest passage is shown", advice
    places = f" in {plural(len(near.differing), 'place')}" if len(near.differing) > 1 else ""
    return f"the quotation differs from {source.name}{places}", None
