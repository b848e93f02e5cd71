"""A source's wording in the draft that is not marked as a quotation."""

from __future__ import annotations

from typing import Any

from chitlint.base.files import matches
from chitlint.base.findings import WARNING, Finding, NotChecked, Result, Rule, plural
from chitlint.base.patterns import lazy
from chitlint.checks import Check, Context
from chitlint.checks.verbatim import choosing
from chitlint.checks.verbatim.choosing import Copy
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.scan import Scan
from chitlint.corpus import causes
from chitlint.manuscript.document import CITE, NOTE
from chitlint.manuscript.quotations import Piece, Quotation
from chitlint.matching import nearest, similarity
from chitlint.matching.folding import count_words
from chitlint.project import dossier

COPIED_TEXT = Rule(
    "copied-text",
    WARNING,
    "Eight or more words in a row are a source's, and are not marked as a quotation.",
    "Put the words in quotation marks and cite the page, or say it in your own words.",
)
NEAR_COPY = Rule(
    "near-copy",
    WARNING,
    "A passage is a source's, with some words swapped, added, dropped or reordered.",
    "Say it in your own words and cite the source, or quote it exactly.",
)
TIERS_RUN = [COPIED_TEXT.id, NEAR_COPY.id]
TIERS_NOT_RUN = ["close-paraphrase"]
_CITED = dict(
    zip(choosing.CITED, ("never cited", "cited elsewhere but not here", "cited here"), strict=True)
)
#: A word-level difference of a longer passage would be too long to read.
_LONGEST_DIFFERENCE = 80
_ROUNDING = 40  # characters
_SENTENCE_START = lazy(r"(?:\A\s*|[.?!]\s+)(?=\w)")
_SENTENCE_END = lazy(rf"\s*[{CITE}{NOTE}]|\s\((?=[A-Z])|[.?!](?!\w)")


def applies(context: Context) -> bool:
    return dossier.genre(context.project, context.document) != "digest"


def run(context: Context) -> Result:
    result = Result(context.document.path)
    result.counts = {"sources": 0, "words": 0, "stock_phrases": 0, "own_work": 0, "no_source": 0}
    sources = context.shelf.sources(context.library)
    only = {context.library.resolve(key) or key for key in context.only}
    wanted = {source for source in sources if not only or source.name in only}
    _report_gaps(context, only, bool(wanted), result)
    if not wanted:
        return result
    draft = DraftWords(context.document)
    result.count("sources", len({source.name for source in wanted}))
    result.count("words", len(draft.words) - len(draft.blocks))
    scan = Scan(draft, context.shelf, choosing.cited_first(sources, context, only))
    reported = []
    for copy in choosing.best([p for p in scan.passages if p.source in wanted], draft, context):
        name, keys = copy.passage.source.name, draft.quoted_from(copy.pieces[0])
        if keys and name in map(context.library.resolve, keys):
            continue  # the quotation check has taken it up
        if matches(name, context.project.config.own_work):
            result.count("own_work")
        elif scan.is_stock(copy.passage):
            result.count("stock_phrases")
        else:
            reported.append(copy._replace(is_quoted=keys is not None))
    result.findings += map(_finding, choosing.joined(reported))
    return result


def _finding(copy: Copy) -> Finding:
    source, alignment, is_exact = copy.passage
    is_changed = len(alignment.matched) + len(copy.pieces) - 1 < alignment.end - alignment.start
    spans = [(source.word_span(a)[0], source.word_span(b - 1)[1]) for a, b in alignment.stretches]
    pieces = copy.pieces
    if is_changed:  # its first and last words may be among the changed ones
        pieces = [Piece(p.block, *_rounded(p.block.text, p.start, p.end)) for p in pieces]
        spans = [_rounded(source.text.text, *span) for span in spans]
    parts = [piece.block.text[piece.start : piece.end] for piece in pieces]
    text, length = " ".join(parts), sum(map(count_words, parts))
    theirs = " … ".join(source.text.excerpt(*span) for span in spans)
    difference = []
    if (is_changed or not is_exact) and length <= _LONGEST_DIFFERENCE:
        difference = nearest.Nearest(0, 0, nearest.compare(theirs, text)).difference()
    verb = "closely follow" if is_changed or not is_exact else "are copied from"
    origin = f"{source.name}, which is {_CITED[copy.cited]}"
    message, advice = f"{length} words {verb} {origin}", None
    if copy.is_quoted:
        message = f"this quotation has no citation; its words {verb} {origin}"
        advice = f"Cite {source.name} right after it."
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    return Finding(
        COPIED_TEXT if is_exact else NEAR_COPY,
        Quotation(pieces).place,
        message,
        text=text,
        keys=[source.name],
        advice=advice,
        evidence=source.evidence(start, end, theirs, difference),
        details={
            "cited": copy.cited,
            "words": length,
            "similarity": similarity.measure(text, theirs).as_json(),
            "source_span": [start, end],
        },
        rank=choosing.CITED.index(copy.cited),
        parts=parts,
    )


def _rounded(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch widened to the ends of its sentences, where those are only a few words away."""
    low = max(0, start - _ROUNDING)
    before = [found.end() for found in _SENTENCE_START.finditer(text, low, start + 1)]
    after = _SENTENCE_END.search(text, end, end + _ROUNDING)
    return before[-1] if before else start, after.start() if after else end


def _report_gaps(context: Context, only: set[str], any_source: bool, result: Result) -> None:
    """Name each cited entry that has no text, and each entry whose file cannot be read."""
    library, document = context.library, context.document
    first = {library.resolve(item.key): item for item in reversed(document.citations)}
    for key in sorted(only - library.entries.keys()):
        reason = "the key given with --source is not in the bibliography. Correct it."
        result.not_checked.append(NotChecked(document.path, None, key, reason))
    for key, entry in library.entries.items():
        holding = context.shelf.holding(entry)
        if holding.sources or (only and key not in only):
            continue
        result.count("no_source")
        if key in first:
            place = first[key].place
            result.not_checked.append(NotChecked(place.path, place.line, key, holding.reason))
        elif only or holding.cause not in (causes.NO_FILE, causes.MISSING):
            result.not_checked.append(NotChecked(entry.path, entry.line, key, holding.reason))
    if not any_source and not result.not_checked:
        reason = causes.explain(causes.NO_FILE, "")
        result.not_checked.append(NotChecked(document.path, None, None, reason))


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    parts = [f"{plural(counts['words'], 'word')} against {plural(counts['sources'], 'source')}"]
    if counts["no_source"]:
        parts.append(f"{plural(counts['no_source'], 'entry', 'entries')} with no text")
    if counts["stock_phrases"]:
        parts.append(f"{plural(counts['stock_phrases'], 'stock phrase')} held back")
    if counts["own_work"]:
        parts.append(f"{plural(counts['own_work'], 'passage')} from your own work")
    parts.append(f"not run: {', '.join(TIERS_NOT_RUN)}")
    return {**counts, "tiers_run": TIERS_RUN, "tiers_not_run": TIERS_NOT_RUN}, "; ".join(parts)


CHECK = Check(
    [COPIED_TEXT, NEAR_COPY],
    run,
    summarise,
    applies=applies,
    otherwise="a digest copies on purpose",
)
