"""Whether each cited source supports its claim. It shows the corpus's verdicts; it has no model."""

from __future__ import annotations

from typing import Any, NamedTuple

from chitlint.base.findings import WARNING, Evidence, Finding, Rating, Result, Rule
from chitlint.checks import Check, Context, citing
from chitlint.checks.citing import Cited
from chitlint.checks.support import verdicts
from chitlint.corpus.source import Source
from chitlint.manuscript.statements import Statement
from chitlint.matching import facts

CONTRADICTED_CLAIM = Rule(
    "contradicted-claim",
    WARNING,
    "The cited source seems to say the opposite of the claim, or to give another number.",
    "Read the passage. Correct the claim, or cite the work that makes it.",
    example="The draft says that snails do worse in shade, and @pools found the reverse.",
    is_judgement=True,
)
UNSUPPORTED_CLAIM = Rule(
    "unsupported-claim",
    WARNING,
    "The models found nothing in the cited source that supports the claim.",
    "Find the passage that you rely on. If there is none, cite another work or drop the claim.",
    rank=1,
    example="A sentence on violins cites a paper on tide pools.",
    is_judgement=True,
)
SUPPORTED, CONTRADICTED, NOT_ENOUGH = "supported", "contradicted", "not enough evidence"
_COUNTS = {SUPPORTED: "supported", CONTRADICTED: "contradicted", NOT_ENOUGH: "not_enough_evidence"}
#: From this chance of a contradiction, another number in the passage is a finding.
_SUSPECTED = 0.2
_NOT_JUDGED = (
    "no model has judged this claim and source as they now are. Run `chitlint support`, or wait "
    "for the nightly job."
)


class _Judged(NamedTuple):
    source: Source
    verdict: dict[str, Any]

    @property
    def chances(self) -> dict[str, float]:
        return dict(zip(verdicts.CHANCES, self.verdict["chances"], strict=True))

    @property
    def reading(self) -> str:
        weights = list(verdicts.calibration()["weights"].values())
        at = verdicts.reading(self.verdict["chances"], weights, self.verdict["lacking"])
        return verdicts.CHANCES[at]

    @property
    def label(self) -> str:
        return self.reading if self.reading in (SUPPORTED, CONTRADICTED) else NOT_ENOUGH

    @property
    def evidence(self) -> Evidence:
        passages, source = self.verdict["passages"], self.source
        pages = passages[0]["pages"] if passages else []
        text = passages[0]["text"] if passages else ""
        return Evidence(source.name, source.path, pages, source.printed(pages), text)

    @property
    def details(self) -> dict[str, Any]:
        return {"verdict": self.label, "reading": self.reading, "chances": self.chances}


def run(context: Context) -> Result:
    result = Result(context.document.path)
    for statement, works in citing.claims(context, result, _COUNTS.values()):
        judged = [found for work in works if (found := _judged(statement, work, context, result))]
        is_shared = len(judged) < len(works) or any(item.label == SUPPORTED for item in judged)
        for item in judged:
            result.count(_COUNTS[item.label])
            result.ratings.append(
                Rating(
                    statement.place,
                    item.label,
                    statement.text,
                    item.evidence,
                    score=item.chances[SUPPORTED],
                    details=item.details,
                )
            )
            if finding := _finding(statement, item, is_shared=is_shared):
                if item.source.flaw and finding.rule is UNSUPPORTED_CLAIM:
                    reason = f"no support was found, but {item.source.flaw}. Check it by hand."
                    work = Cited(item.source.name, [item.source], reason)
                    citing.not_checked(result, statement, work)
                else:
                    result.findings.append(finding)
    return result


def _judged(statement: Statement, work: Cited, context: Context, result: Result) -> _Judged | None:
    """Of a work's files, the one that best supports the claim."""
    found, reason = [], work.reason
    for source in work.sources:
        if verdict := verdicts.stored(context, statement, source):
            found.append(_Judged(source, verdict))
        elif obstacle := verdicts.obstacle(context, source):
            reason = reason or obstacle
        else:
            citing.not_checked(result, statement, work, context.obstacle or _NOT_JUDGED)
            return None
    if not found:
        citing.not_checked(result, statement, work, reason)
    return max(found, key=lambda item: item.chances[SUPPORTED], default=None)


def _finding(statement: Statement, item: _Judged, *, is_shared: bool) -> Finding | None:
    """Only on strong evidence. Where other works may carry the claim, one need only be relevant."""
    limits, chances, name = verdicts.calibration()["limits"], item.chances, item.source.name
    lacking = item.verdict["lacking"]
    passages = " ".join(passage["text"] for passage in item.verdict["passages"])
    # That a source lacks a number says little, unless it gives another in the same unit.
    differs = any(q.split()[0] in lacking for q in facts.mismatched(statement.text, passages))
    differs &= chances[CONTRADICTED] >= _SUSPECTED
    if item.label == CONTRADICTED and chances[CONTRADICTED] >= limits["contradicted"]:
        rule, message = CONTRADICTED_CLAIM, f"{name} seems to contradict this claim"
    elif chances["not_addressed"] >= limits["not_addressed"]:
        rule, message = UNSUPPORTED_CLAIM, f"{name} does not seem to address this claim"
    elif (chances[SUPPORTED] <= limits["supported"] or differs) and not is_shared:
        rule, message = UNSUPPORTED_CLAIM, f"no support for this claim was found in {name}"
    else:
        return None
    if lacking:
        message += f"; it does not have the number {lacking[0]}"
    return Finding(
        rule,
        statement.place,
        message,
        text=statement.text,
        keys=[name],
        evidence=item.evidence,
        details=item.details,
        sentence=statement.sentence,
        rank=round(1_000 * chances[SUPPORTED]),
    )


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    return citing.summary(counts, "judged", {name: label for label, name in _COUNTS.items()})


CHECK = Check(
    [CONTRADICTED_CLAIM, UNSUPPORTED_CLAIM],
    run,
    summarise,
    applies=citing.is_no_digest,
    otherwise=citing.DIGEST,
    stage="support",
)
