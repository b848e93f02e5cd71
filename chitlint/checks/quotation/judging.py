"""Decides one quotation: a match, a finding, or unresolved."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.base.findings import Evidence, Finding, Match, NotChecked, Place, Result, plural
from chitlint.checks import Context, pages
from chitlint.checks.claims import GUESS, LIKELY
from chitlint.checks.quotation.rules import HIDDEN_NEGATION, MENDED_TYPO, MISQUOTED, WRONG_SOURCE
from chitlint.corpus import causes, search
from chitlint.corpus.source import Source
from chitlint.matching import language, nearest, quoting
from chitlint.matching.folding import count_words, fold
from chitlint.matching.nearest import Nearest
from chitlint.matching.quoting import Quoted

#: With this share of its words in one passage, a quotation is plainly of that passage.
_CLOSE = 0.6


class Candidate(NamedTuple):
    """A work that the quotation may be from. With no *sources*, *reason* says why."""

    name: str
    sources: list[Source]
    reason: str = ""
    locator: str = ""


class Case(NamedTuple):
    text: str
    place: Place
    pairing: str
    candidates: list[Candidate]


def judge(case: Case, context: Context, result: Result) -> None:
    result.count("quotations")
    result.readable.update(c.name for c in case.candidates if c.sources and not c.sources[0].flaw)
    doubt = ""
    for candidate in case.candidates:
        for source in candidate.sources:
            places = quoting.find(case.text, source.text)
            if places and not places[0].doubt:
                _matched(case, candidate, source, places, result)
                return
            if places and not doubt:
                where = source.evidence(places[0].start, places[0].end).where()
                doubt = f"{places[0].doubt}. Compare it with {where}."
    unreadable = next((c for c in case.candidates if not c.sources), None)
    if doubt or unreadable:
        candidate = unreadable if unreadable and not doubt else case.candidates[0]
        _unresolved(case, candidate.name, doubt or candidate.reason, result)
    elif not _elsewhere(case, context, result):
        _missed(case, result)


def _matched(
    case: Case, candidate: Candidate, source: Source, places: list[Quoted], result: Result
) -> None:
    found = [(place, source.evidence(place.start, place.end)) for place in places]
    on_page = [item for item in found if pages.agrees(candidate.locator, source, item[1])]
    place, evidence = min(on_page or found, key=lambda item: bool(item[0].negation))
    result.count("matched")
    result.matches.append(Match(case.place, evidence))
    if not on_page and case.pairing != GUESS:
        result.notes.append(pages.note(case.place, candidate.locator, evidence, case.text))
    if place.negation:
        message = f"what the quotation leaves out of {source.name} holds “{place.negation}”"
        result.findings.append(
            Finding(
                HIDDEN_NEGATION,
                case.place,
                message,
                text=case.text,
                keys=[source.name],
                evidence=evidence,
            )
        )


def _unresolved(case: Case, name: str, reason: str, result: Result) -> None:
    result.count("unresolved")
    extent = "place" if all(candidate.sources for candidate in case.candidates) else "source"
    result.not_checked.append(
        NotChecked(case.place.path, case.place.line, name, reason, extent=extent)
    )


def _elsewhere(case: Case, context: Context, result: Result) -> bool:
    """Report the quotation if another entry has it."""
    if case.pairing == GUESS or count_words(case.text) < 6:
        return False
    sources = [source for candidate in case.candidates for source in candidate.sources]
    if any(source.flaw for source in sources):
        return False
    own = {source.row.hash for source in sources}
    others = [s for s in context.shelf.sources(context.library) if s.row.hash not in own]
    if not (found := search.locate(context.shelf, others, case.text)):
        return False
    source, place = found[0]
    cited = [candidate.name for candidate in case.candidates]
    result.count("wrong_source")
    result.findings.append(
        Finding(
            WRONG_SOURCE,
            case.place,
            f"the quotation is not in {' or '.join(cited)}, but it is in {source.name}",
            text=case.text,
            keys=cited,
            evidence=source.evidence(place.start, place.end),
            details={"cited_key": cited[0]},
        )
    )
    return True


def _missed(case: Case, result: Result) -> None:
    words = quoting.without_edits(case.text)
    sources = [source for candidate in case.candidates for source in candidate.sources]
    source, near = search.closest(sources, words) or (sources[0], None)
    evidence = None
    if near:
        difference = near.difference() if near.share >= _CLOSE / 2 else []
        evidence = source.evidence(near.start, near.end, near.text, difference)
    if reason := _excuse(case, source, near, evidence):
        _unresolved(case, source.name, reason, result)
    elif near and evidence and _is_mended(near, source):
        result.count("matched")
        result.matches.append(Match(case.place, evidence))
        message = f"the source has “{near.differing[0][0]}”"
        result.notes.append(
            Finding(MENDED_TYPO, case.place, message, text=case.text, evidence=evidence)
        )
    else:
        result.count("misquoted")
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


def _excuse(case: Case, source: Source, near: Nearest | None, evidence: Evidence | None) -> str:
    """Why a quotation that was not found cannot be called wrong, or ""."""
    is_close = near is not None and near.share >= _CLOSE
    compare = f"Compare it with {evidence.where()}." if is_close and evidence else ""
    if len(case.candidates) > 1:
        return f"the quotation is in none of its several possible sources. {compare or 'Cite one.'}"
    if case.pairing == GUESS or (case.pairing == LIKELY and not is_close):
        advice = compare or "If it is from there, put the citation right after it."
        return (
            f"the quotation is not in the nearest citation, which may not be its source. {advice}"
        )
    by_hand = compare or "Check it by hand."
    if source.flaw and not (is_close and source.row.quality == causes.PARTLY_SCANNED):
        return f"the quotation was not found in {source.path}, but {source.flaw}. {by_hand}"
    if (
        near
        and is_close
        and near.differing
        and all(nearest.looks_misread(*d) for d in near.differing)
    ):
        return f"the quotation differs only where the text layer looks faulty. {by_hand}"
    tongue = "" if is_close else language.guess(case.text)
    if tongue and source.language not in ("", tongue):
        return f"the quotation is in another language than its source. {by_hand}"
    if not is_close and count_words(case.text) < 4:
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
