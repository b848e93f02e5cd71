"""Whatever a draft presents as a source's exact words is in that source."""

from __future__ import annotations

from typing import Any

from chitlint.base.findings import NotChecked, Result, plural
from chitlint.checks import Check, Context, candidates, pages
from chitlint.checks.claims import EXEMPT, SURE, Claim, claims_of
from chitlint.checks.prose import comparable
from chitlint.checks.quotation.judging import Case, Judge
from chitlint.checks.quotation.rules import MENDED_TYPO, RULES
from chitlint.library.entries import squash
from chitlint.matching import quoting
from chitlint.matching.folding import count_words
from chitlint.project import dossier

#: A span with fewer words is taken for a term or a scare quote, unless a page is cited for it.
_SHORTEST = 4
_MINOR_WORDS = frozenset("a an and as at by for from in of on or the to with".split())
_COUNTS = ("quotations", "matched", "misquoted", "wrong_source", "unresolved", "passed_over",
           "uncited", "exempt")  # fmt: skip


def run(context: Context) -> Result:
    document = context.document
    result = Result(document.path)
    result.counts = dict.fromkeys(_COUNTS, 0)
    claims = claims_of(document)
    judge = Judge(context, result)
    for claim in claims.claims:
        if claim.pairing == EXEMPT:
            judge.leave(claim.quotation, "exempt")
        elif _is_no_claim(claim, context):
            judge.leave(claim.quotation, "passed_over")
        else:
            judge.decide(_case(claim, context))
    for block, start, end in claims.unpaired_markers():
        reason = "a link is marked “verbatim”, but no quotation goes with it. Add the marks."
        place = block.place(start, end)
        result.count("unresolved")
        result.not_checked.append(NotChecked(place.path, place.line, None, reason, extent="place"))
    notes = dossier.of(context.project, document)
    result.not_checked += map(NotChecked.of, notes.evidence_problems)
    for key, _, quote in (item for item in notes.items if item.field == "quote"):
        judge.decide(Case(quote.text, quote.place, SURE, [candidates.cited(key, "", context)]))
    return result


def _case(claim: Claim, context: Context) -> Case:
    quotation = claim.quotation
    return Case(
        comparable(quotation.text),
        quotation.place,
        claim.pairing,
        candidates.attributed(claim, context),
        candidates.nearby(claim, context),
        candidates.named_keys(claim, context),
        points_back=claim.points_back,
        is_italic=quotation.is_italic,
    )


def _is_no_claim(claim: Claim, context: Context) -> bool:
    """Scare quotes, short terms and titles."""
    text = claim.quotation.text
    words = count_words(quoting.without_edits(comparable(text)))
    if claim.links or claim.quotation.is_block:
        return not words
    locators = [claim.locator, *(c.locator for c in claim.citations if claim.pairing == SURE)]
    has_page = any(map(pages.cited, locators))
    if words < (2 if has_page else _SHORTEST):
        return True
    entries = (context.library.entry(citation.key) for citation in claim.citations)
    if any(entry and squash(entry.title).startswith(squash(text)) for entry in entries):
        return True
    main = [word for word in text.split() if word.lower() not in _MINOR_WORDS]
    is_title_case = all(word[0].isupper() for word in main) and not text.isupper()
    return is_title_case and len(main) > 1 and not has_page and not text.endswith(".")


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    total = counts["quotations"]
    parts = [f"{counts['matched']:,} of {plural(total, 'quotation')} matched"]
    parts = parts if total else ["no quotations to check"]
    if counts["passed_over"]:
        parts.append(
            f"{plural(counts['passed_over'], 'term or title', 'terms or titles')} passed over"
        )
    if counts["uncited"]:
        parts.append(f"{counts['uncited']:,} with no citation left to verbatim")
    if counts["exempt"]:
        parts.append(f"{counts['exempt']:,} translated or not claimed to be exact")
    return dict(counts), "; ".join(parts)


def depends_on(context: Context) -> object:
    document = context.document
    reads_more = document.verbatim_links or dossier.of(context.project, document).exists
    return None if reads_more or context.options.get("all") else context.library_state()


CHECK = Check(RULES, run, summarise, notes=[MENDED_TYPO, pages.WRONG_PAGE], depends_on=depends_on)
