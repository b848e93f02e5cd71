"""A source's wording in the draft that is not marked as a quotation."""

from __future__ import annotations

from typing import Any

from chitlint.base.files import matches
from chitlint.base.findings import NotChecked, Result, plural
from chitlint.checks import Check, Context, candidates
from chitlint.checks.claims import Claim
from chitlint.checks.verbatim import choosing, describing
from chitlint.checks.verbatim.common import CommonWording
from chitlint.checks.verbatim.describing import Reuse
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.rules import CLOSE_PARAPHRASE, RULES
from chitlint.checks.verbatim.scan import Scan
from chitlint.checks.verbatim.windows import Echoes
from chitlint.corpus import causes
from chitlint.project import dossier


def applies(context: Context) -> bool:
    return dossier.genre(context.project, context.document) != "digest"


def run(context: Context) -> Result:
    result = Result(context.document.path)
    result.counts = {"sources": 0, "words": 0, "stock_phrases": 0, "own_work": 0, "no_source": 0}
    result.findings += (describing.finding(reuse, context) for reuse in reuses(context, result))
    return result


def reuses(context: Context, result: Result | None = None) -> list[Reuse]:
    """The passages to report. What else there is to say goes into *result*."""
    result = result or Result(context.document.path)
    sources = context.shelf.sources(context.library)
    only = {context.library.resolve(key) or key for key in context.only}
    own = set() if only else context.shelf.own_copies.intersection(s.row.hash for s in sources)
    sources = [source for source in sources if source.row.hash not in own]
    result.count("own_copies", len(own))
    wanted = {source for source in sources if not only or source.name in only}
    _report_gaps(context, only, bool(wanted), result)
    if not wanted:
        return []
    draft = DraftWords(context.document)
    result.count("sources", len({source.name for source in wanted}))
    result.count("words", len(draft.words) - len(draft.blocks))
    sources = choosing.cited_first(sources, context, only)
    scan = Scan(draft, context.shelf, sources)
    common = CommonWording(draft, list(context.library.entries.values()))
    phrases = context.project.config.stock_phrases
    reported, held_back = [], []
    for copy in choosing.best([p for p in scan.passages if p.source in wanted], draft, context):
        name, claim = copy.passage.source.name, draft.quotation_at(copy.pieces[0])
        if claim and _is_judged_as_quotation(claim, copy, context):
            held_back += copy.pieces
        elif matches(name, context.project.config.own_work):
            result.count("own_work")
            held_back += copy.pieces
        elif scan.is_stock(copy.passage, phrases) or common.explains(copy.passage):
            result.count("stock_phrases")
            held_back += copy.pieces
        else:
            is_quoted = claim is not None and not claim.quotation.is_italic
            reported.append(copy._replace(is_quoted=is_quoted))
    copies = list(map(describing.reuse_of, choosing.joined(reported, context)))
    echoes = Echoes(context, [source for source in sources if source in wanted])
    if not echoes.windows_compared:
        return copies
    from chitlint.checks.verbatim import retellings

    result.count("sentences_embedded", echoes.windows_compared)
    result.count("sentences_not_embedded", len(echoes.windows) - echoes.windows_compared)
    result.count("sources_not_embedded", echoes.sources_left)
    return retellings.added(copies, held_back, echoes, context)


def _is_judged_as_quotation(claim: Claim, copy: choosing.Copy, context: Context) -> bool:
    """Whether the quotation check holds these words to the same source."""
    name = copy.passage.source.name
    if name in (context.library.resolve(citation.key) for citation in claim.citations):
        return True
    # That check takes up a work from the section only if it has most of the quotation.
    _, start, end = copy.pieces[0]
    is_most = 2 * (end - start) > min(piece.end - piece.start for piece in claim.quotation.pieces)
    return is_most and name in candidates.nearby_keys(claim, context)


def _report_gaps(context: Context, only: set[str], any_source: bool, result: Result) -> None:
    """Name each cited entry that has no text, and each entry whose file cannot be read."""
    library, document = context.library, context.document
    by_spelling = {item.key: item for item in reversed(document.citations)}
    first = {library.resolve(key): item for key, item in by_spelling.items()}
    for key in sorted(only - library.entries.keys()):
        reason = "the key given with --source is not in the bibliography. Correct it."
        result.not_checked.append(NotChecked(document.path, None, key, reason))
    lacking = context.shelf.without_source(library)
    lacking = {key: lacking[key] for key in sorted(only & lacking.keys())} if only else lacking
    result.count("no_source", len(lacking))
    for key, holding in lacking.items():
        if item := first.get(key):
            line = item.file.position(item.start)[0]
            result.not_checked.append(NotChecked(item.file.path, line, key, holding.reason))
        elif only or holding.cause not in (causes.NO_FILE, causes.MISSING):
            entry = library.entries[key]
            result.not_checked.append(NotChecked(entry.path, entry.line, key, holding.reason))
    if not any_source and not result.not_checked:
        reason = causes.explain(causes.NO_FILE, "")
        result.not_checked.append(NotChecked(document.path, None, None, reason))


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    parts = [f"{plural(counts['words'], 'word')} against {plural(counts['sources'], 'source')}"]
    if counts["no_source"]:
        parts.append(f"{plural(counts['no_source'], 'entry', 'entries')} with no text")
    if own := counts.get("own_copies"):
        parts.append(f"{plural(own, 'PDF')} of the manuscript itself left out")
    if stock := counts["stock_phrases"]:
        parts.append(f"{plural(stock, 'stock phrase or term', 'stock phrases or terms')} held back")
    if counts["own_work"]:
        parts.append(f"{plural(counts['own_work'], 'passage')} from your own work")
    not_run = [] if counts.get("sentences_embedded") else [CLOSE_PARAPHRASE.id]
    waiting = [
        plural(count, noun)
        for noun in ("sentence", "source")
        if (count := counts.get(f"{noun}s_not_embedded"))
    ]
    if not_run:
        parts.append(f"not run: {not_run[0]}")
    elif waiting:
        parts.append(f"{CLOSE_PARAPHRASE.id} not run on {' and '.join(waiting)} not yet enriched")
    tiers = [rule.id for rule in RULES if rule.id not in not_run]
    return {**counts, "tiers_run": tiers, "tiers_not_run": not_run}, "; ".join(parts)


CHECK = Check(
    RULES,
    run,
    summarise,
    applies=applies,
    otherwise="a digest copies on purpose",
    depends_on=Context.library_state,
)
