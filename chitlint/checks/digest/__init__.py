"""In a digest, copying is right. This measures what is not copied."""

from __future__ import annotations

from typing import Any

from chitlint.base.findings import NEW, PERSISTING, RESOLVED, Finding, Result, plural
from chitlint.checks import Check, Context
from chitlint.checks.digest.rules import ASSEMBLED, RULES, SHARES
from chitlint.project import dossier


def applies(context: Context) -> bool:
    return dossier.genre(context.project, context.document) == "digest"


def run(context: Context) -> Result:
    # Imported here, since most runs meet no digest.
    from chitlint.checks.digest.judging import Judge
    from chitlint.checks.digest.runs import runs

    result = Result(context.document.path)
    result.counts = dict.fromkeys(SHARES, 0)
    judge = Judge(context, result)
    for item in runs(context.document):
        judge.judge(item)
    return result


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    total = sum(counts[share] for share in SHARES)
    words = {share: counts[share] for share in SHARES}
    if not total:  # a share that was not measured is never 0
        return {"words": 0, "share_words": words, "shares": None}, "no prose"
    shares = {share: count / total for share, count in words.items()}
    listed = ", ".join(f"{value:.1%} {name.replace('_', ' ')}" for name, value in shares.items())
    data = {"words": total, "share_words": words, "shares": shares}
    return data, f"{plural(total, 'word')}: {listed}"


def progress(
    before: dict[str, int], after: dict[str, int], findings: list[Finding]
) -> tuple[dict[str, Any], str]:
    """It *fell* if there are fewer findings, none is new, and no more is unsupported."""
    old, new = (summarise(counts)[0]["shares"] if counts else None for counts in (before, after))
    states = [finding.state for finding in findings]
    # With none new, no class can be larger.
    fell = RESOLVED in states and NEW not in states
    fell = fell and bool(old and new and new["unsupported"] <= old["unsupported"])
    rules = {
        side: {
            rule.id: sum(f.rule.id == rule.id and f.state != other for f in group) for rule in RULES
        }
        for side, other, group in (
            ("before", NEW, findings),
            ("after", "", [f for f in findings if f.state in (NEW, PERSISTING)]),
        )
    }
    data = {
        "before": {"shares": old, "rules": rules["before"]},
        "after": {"shares": new, "rules": rules["after"]},
        "fell": fell,
    }
    was = f"unsupported was {old['unsupported']:.1%}; " if old else ""
    return data, f"{was}fell: {'yes' if fell else 'no'}"


CHECK = Check(
    RULES,
    run,
    summarise,
    notes=[ASSEMBLED],
    applies=applies,
    otherwise="no draft is marked as a digest",
    progress=progress,
)
