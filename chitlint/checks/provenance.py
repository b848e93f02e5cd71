"""Where in the cited source each claim's wording is. It goes by words, and knows no meaning."""

from __future__ import annotations

from typing import Any, NamedTuple

from chitlint.base.findings import WARNING, Evidence, Finding, Rating, Result, Rule
from chitlint.base.patterns import lazy
from chitlint.checks import Check, Context, citing
from chitlint.checks.citing import Cited
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.manuscript.statements import Statement
from chitlint.matching import facts

NUMBER_NOT_FOUND = Rule(
    "number-not-found",
    WARNING,
    "A cited claim gives a number that its source does not have.",
    "Check the number against the source. If you worked it out yourself, say so.",
    example="The draft says “20 times faster [@pumps]”, and the source has only “2 times faster”.",
    is_judgement=True,
)
WORDING_NOT_FOUND = Rule(
    "wording-not-found",
    WARNING,
    "No passage of the cited source has more than a few of the claim's words.",
    "Find the passage that you rely on, and check that the key is the right one.",
    1,
    example="A sentence on barnacles cites a paper that never mentions them.",
    is_judgement=True,
)
#: Each band, and what it is called: shared words never show that a claim is true.
SUPPORTED, WEAK, NO_SUPPORT = "supported", "weak", "no support found"
_LABELS = {SUPPORTED: "wording found", WEAK: WEAK, NO_SUPPORT: NO_SUPPORT}
_COUNTS = {SUPPORTED: "wording_found", WEAK: "weak", NO_SUPPORT: "no_support_found"}
#: The least share of the claim's terms for each band. docs/accuracy.md has their effect.
_SUPPORTED_SHARE, _WEAK_SHARE = 0.5, 0.25
#: A source with this share of the terms, however scattered, is on the claim's subject.
_ON_TOPIC = 0.5
_SHOWN, _CANDIDATES = 3, 6
#: A sentence that reports a result is more often what is cited than one that sets out a question.
_RESULT = lazy(
    r"(?i)\b(?:we (?:\w+ )?(?:show|f[io]u?nd|demonstrate|observe|report|identif|conclude)|"
    r"(?:result|finding|data)s? (?:\w+ )?(?:show|suggest|indicate|demonstrate|reveal)|"
    r"significant|compared|than|associated with|(?:in|de)creased|reduced)|\d ?%"
)
_PLAN = lazy(
    r"(?i)\b(?:whether|unknown|unclear|poorly|little is|aim|objective|purpose|background|"
    r"investigat|examin|assess|evaluat|to (?:determine|test|compare|study)|methods|design)"
)


class _Traced(NamedTuple):
    source: Source
    band: str
    share: float
    passages: list[Evidence]
    #: The claim's numbers that the source has nowhere.
    lacking: list[str]
    #: Why it is only weak, though its wording was found.
    doubt: str
    #: How many of the claim's terms the source has anywhere.
    share_anywhere: float


def run(context: Context) -> Result:
    result = Result(context.document.path)
    for statement, works in citing.claims(context, result, _COUNTS.values()):
        traced = [found for work in works if (found := _of_work(statement, work, context, result))]
        for item in traced:
            result.count(_COUNTS[item.band])
            result.ratings.append(_rating(statement, item))
        if traced:
            result.findings += _findings(statement, traced, is_whole=len(traced) == len(works))
    return result


def _of_work(statement: Statement, work: Cited, context: Context, result: Result) -> _Traced | None:
    found = [_trace(statement, source, context) for source in work.sources]
    best = max(found, key=lambda item: (not item.lacking, item.share), default=None)
    reason = work.reason
    if best and (best.band == NO_SUPPORT or best.lacking):
        tongues = {citing.language_of(context.document), context.shelf.terms(best.source).language}
        if len(tongues - {""}) > 1:
            reason = "the source is in another language than the draft. Check it by hand."
        elif best.source.flaw:
            reason = f"the wording was not found, but {best.source.flaw}. Check it by hand."
    if reason:
        citing.not_checked(result, statement, work, reason)
    return None if reason else best


def _trace(statement: Statement, source: Source, context: Context) -> _Traced:
    index, claim = context.shelf.terms(source), statement.text
    scores = index.scores(f"{statement.antecedent} {claim}")
    candidates = sorted(scores, key=lambda at: (-scores[at], at))[:_CANDIDATES]
    texts = {at: source.text.excerpt(*index.span(at)) for at in candidates}
    title = squash(source.entry.title) if source.entry else ""
    for at, text in texts.items():
        is_plan = _PLAN.search(text) or (at < 3 and squash(text) == title)
        scores[at] *= (1.3 if _RESULT.search(text) else 1.0) * (0.6 if is_plan else 1.0)
    best = sorted(candidates, key=lambda at: (-scores[at], at))[:_SHOWN]
    windows = [range(at + shift - 1, at + shift + 1) for at in best for shift in (0, 1)]
    share = max((index.share(claim, window) for window in windows), default=0.0)
    near = " ".join(texts[at] for at in best)
    numbers = facts.stated_numbers(claim)
    elsewhere = numbers and facts.lacking(numbers, facts.values(near))
    lacking = facts.lacking(elsewhere, index.numbers) if elsewhere else []
    doubt = f"the passages lack {elsewhere[0]}" if elsewhere else ""
    if share >= _SUPPORTED_SHARE and not doubt:
        doubt = _disagreement(claim, texts[best[0]], near)
    band = SUPPORTED if share >= _SUPPORTED_SHARE and not doubt else WEAK
    passages = [source.evidence(*index.span(at), texts[at]) for at in best]
    terms = index.of(claim)
    anywhere = sum(bool(index.holding(term)) for term in terms) / max(1, len(terms))
    band = band if share >= _WEAK_SHARE else NO_SUPPORT
    return _Traced(source, band, share, passages, lacking, doubt, anywhere)


def _disagreement(claim: str, passage: str, near: str) -> str:
    if quantities := facts.mismatched(claim, near):
        return f"the passages lack {quantities[0]}"
    if facts.directions(claim, passage)[1]:
        return "the passage points the other way"
    if facts.is_negated(claim) != facts.is_negated(passage):
        return "only one of the two has a negation"
    return ""


def _evidence(item: _Traced) -> Evidence:
    return next(iter(item.passages), Evidence(item.source.name, item.source.path, [], [], ""))


def _rating(statement: Statement, item: _Traced) -> Rating:
    return Rating(
        statement.place,
        _LABELS[item.band],
        statement.text,
        _evidence(item),
        score=round(item.share if item.band == SUPPORTED else min(item.share, 0.49), 2),
        details={"band": item.band, "missing_numbers": item.lacking},
        remark=item.doubt,
        passages=item.passages,
    )


def _findings(statement: Statement, traced: list[_Traced], *, is_whole: bool) -> list[Finding]:
    """Works that are cited together may share a claim between them, so all must fall short."""
    best = max(traced, key=lambda item: item.share)
    names = " or ".join(item.source.name for item in traced)
    lacking = [number for number in best.lacking if all(number in t.lacking for t in traced)]
    if is_whole and best.band == NO_SUPPORT:
        rule, message = WORDING_NOT_FOUND, f"little of this claim's wording is in {names}"
    elif is_whole and lacking:
        rule, message = NUMBER_NOT_FOUND, f"{' and '.join(lacking)} cannot be found in {names}"
    else:
        return []
    finding = Finding(
        rule,
        statement.place,
        message,
        text=statement.text,
        keys=[item.source.name for item in traced],
        evidence=_evidence(best),
        details={"band": best.band, "missing_numbers": lacking},
        sentence=statement.sentence,
        is_hint=rule is WORDING_NOT_FOUND and max(t.share_anywhere for t in traced) >= _ON_TOPIC,
    )
    return [finding]


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    return citing.summary(counts, "traced", {name: _LABELS[b] for b, name in _COUNTS.items()})


CHECK = Check(
    [NUMBER_NOT_FOUND, WORDING_NOT_FOUND],
    run,
    summarise,
    applies=citing.is_no_digest,
    otherwise=citing.DIGEST,
)
