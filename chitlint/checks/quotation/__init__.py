"""Whatever a draft presents as a source's exact words is in that source."""

from __future__ import annotations

import posixpath
from typing import Any

from chitlint.base.files import join
from chitlint.base.findings import NotChecked, Result, plural
from chitlint.checks import Check, Context, pages
from chitlint.checks.claims import EXEMPT, SURE, UNCITED, Claim, claims_of
from chitlint.checks.prose import comparable
from chitlint.checks.quotation.judging import Candidate, Case, judge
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
    for claim in claims.claims:
        if claim.pairing == EXEMPT:
            result.count("exempt")
        elif _is_no_claim(claim, context):
            result.count("passed_over")
        elif claim.pairing == UNCITED:
            result.count("uncited")
        else:
            text, place = comparable(claim.quotation.text), claim.quotation.place
            judge(Case(text, place, claim.pairing, _candidates(claim, context)), context, result)
    for block, start, end in claims.unpaired_markers():
        reason = "a link is marked “verbatim”, but no quotation goes with it. Add the marks."
        place = block.place(start, end)
        result.count("unresolved")
        result.not_checked.append(NotChecked(place.path, place.line, None, reason, extent="place"))
    notes = dossier.of(context.project, document)
    result.not_checked += map(NotChecked.of, notes.evidence_problems)
    for key, _, quote in (item for item in notes.items if item.field == "quote"):
        judge(Case(quote.text, quote.place, SURE, [_cited(key, "", context)]), context, result)
    return result


def _is_no_claim(claim: Claim, context: Context) -> bool:
    """Scare quotes, short terms and titles."""
    text = claim.quotation.text
    words = count_words(quoting.without_edits(comparable(text)))
    if claim.links or claim.quotation.is_block:
        return not words
    has_page = claim.pairing == SURE and any(pages.cited(c.locator) for c in claim.citations)
    if words < (2 if has_page else _SHORTEST):
        return True
    entries = (context.library.entry(citation.key) for citation in claim.citations)
    if any(entry and squash(entry.title).startswith(squash(text)) for entry in entries):
        return True
    main = [word for word in text.split() if word.lower() not in _MINOR_WORDS]
    is_title_case = all(word[0].isupper() for word in main) and not text.isupper()
    return is_title_case and len(main) > 1 and not has_page and not text.endswith(".")


def _candidates(claim: Claim, context: Context) -> list[Candidate]:
    locators = {citation.key: citation.locator for citation in claim.citations}
    candidates = [_cited(key, locator, context) for key, locator in locators.items()]
    folder = posixpath.dirname(claim.quotation.pieces[0].block.file.path)
    return candidates + [_linked(folder, target, context) for target in claim.links]


def _cited(key: str, locator: str, context: Context) -> Candidate:
    entry = context.library.entry(key)
    holding = context.shelf.holding(entry)
    reason = "" if holding.sources else holding.reason
    return Candidate(entry.key if entry else key, holding.sources, reason, locator)


def _linked(folder: str, target: str, context: Context) -> Candidate:
    from urllib.parse import unquote

    name = unquote(target.partition("#")[0])
    path = join(name.lstrip("/")) if name.startswith("/") else join(folder, name)
    if path.startswith("../"):
        return Candidate(target, [], "the link leads out of the repository. Link to a file in it.")
    if not context.project.files.is_file(path):
        return Candidate(path, [], "the link is dead: there is no such file. Correct it.")
    holding = context.shelf.linked(path)
    return Candidate(path, holding.sources, "" if holding.sources else holding.reason)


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
    return None if reads_more else context.library_state()


CHECK = Check(RULES, run, summarise, notes=[MENDED_TYPO, pages.WRONG_PAGE], depends_on=depends_on)
