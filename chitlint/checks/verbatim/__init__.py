"""A source's wording in the draft that is not marked as a quotation."""

from __future__ import annotations

from typing import Any

from chitlint.base.files import matches
from chitlint.base.findings import WARNING, Finding, NotChecked, Result, Rule, plural
from chitlint.checks import Check, Context
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.scan import Passage, Scan
from chitlint.corpus import causes
from chitlint.corpus.source import Source
from chitlint.manuscript.document import FOOTNOTE, Block
from chitlint.manuscript.quotations import Piece
from chitlint.matching.folding import count_words
from chitlint.project import dossier

COPIED_TEXT = Rule(
    "copied-text",
    WARNING,
    "Eight or more words in a row are a source's, and are not marked as a quotation.",
    "Put the words in quotation marks and cite the page, or say it in your own words.",
)
TIERS_RUN = ["copied-text"]
TIERS_NOT_RUN = ["near-copy", "close-paraphrase"]

# Where the source is cited, worst first.
NEVER, ELSEWHERE, HERE = "never", "elsewhere", "here"
_CITED = {NEVER: "never cited", ELSEWHERE: "cited elsewhere but not here", HERE: "cited here"}


def applies(context: Context) -> bool:
    return dossier.genre(context.project, context.document) != "digest"


def run(context: Context) -> Result:
    result = Result(context.document.path)
    result.counts = {"sources": 0, "words": 0, "stock_phrases": 0, "own_work": 0, "no_source": 0}
    sources = context.shelf.sources(context.library)
    only = {context.library.resolve(key) or key for key in context.only}
    wanted = [source for source in sources if not only or source.name in only]
    _report_gaps(context, only, bool(wanted), result)
    if not wanted:
        return result
    draft = DraftWords(context.document)
    result.count("sources", len({source.name for source in wanted}))
    result.count("words", len(draft.words) - len(draft.blocks))
    scan = Scan(draft, context.shelf, _cited_first(sources, context, only))
    passages = [passage for passage in scan.passages() if passage.source in wanted]
    own = context.project.config.own_work
    for passage, cited in _best(passages, draft, context):
        piece = draft.piece(passage.start, passage.end)
        quoted = [
            keys for q, keys in draft.loose_quotations.get(piece.block, []) if _within(piece, q)
        ]
        if quoted and passage.source.name in map(context.library.resolve, quoted[0]):
            continue  # the quotation check has matched it
        if matches(passage.source.name, own):
            result.count("own_work")
        elif scan.is_stock(passage):
            result.count("stock_phrases")
        else:
            result.findings.append(_finding(passage, piece, cited, bool(quoted)))
    return result


def _within(piece: Piece, quotation: Piece) -> bool:
    return min(piece.end, quotation.end) - max(piece.start, quotation.start) > 0.8 * (
        piece.end - piece.start
    )


def _cited_keys(context: Context) -> set[str | None]:
    return {context.library.resolve(item.key) for item in context.document.whole.citations}


def _cited_first(sources: list[Source], context: Context, only: set[str]) -> list[Source]:
    """Of two keys for one file, the one that was asked for or cited speaks for it."""
    cited = _cited_keys(context)
    return sorted(sources, key=lambda s: (s.name not in only, s.name not in cited, s.name))


def _best(
    passages: list[Passage], draft: DraftWords, context: Context
) -> list[tuple[Passage, str]]:
    """One passage for each stretch of the draft: the longest, and of equals the best cited."""
    cited, own = _cited_keys(context), context.project.config.own_work
    ranked = []
    for passage in passages:
        name = passage.source.name
        block = draft.blocks[draft.block_index(passage.start)]
        state = (
            HERE if name in _keys_near(block, context) else ELSEWHERE if name in cited else NEVER
        )
        rank = (-passage.shared, not matches(name, own), -list(_CITED).index(state), name)
        ranked.append((rank, passage.start, passage.runs[0].source, passage, state))
    taken: set[int] = set()
    chosen = []
    for *_, passage, state in sorted(ranked, key=lambda item: item[:3]):
        span = range(passage.start, passage.end)
        if 2 * len(taken.intersection(span)) <= len(span):
            taken.update(span)
            chosen.append((passage, state))
    return chosen


def _keys_near(block: Block, context: Context) -> set[str | None]:
    """What a paragraph and its footnotes cite."""
    blocks = [block]
    if block.kind == FOOTNOTE:
        hosts = context.document.blocks
        blocks += [host for host in hosts if any(block in note for note in host.notes.values())]
    cites = [cite for b in blocks for _, cite in b.cites_between(0, len(b.text))]
    return {context.library.resolve(item.key) for cite in cites for item in cite.citations}


def _finding(passage: Passage, piece: Piece, cited: str, is_quoted: bool) -> Finding:
    source, text = passage.source, piece.block.text[piece.start : piece.end]
    spans = [
        (source.word_span(run.source)[0], source.word_span(run.source_end - 1)[1])
        for run in passage.runs
    ]
    merged = spans[:1]
    for start, end in spans[1:]:
        if start - merged[-1][1] < 150:
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    shown = " … ".join(source.text.excerpt(*span) for span in merged)
    length = count_words(text)
    message = f"{length} words are copied from {source.name}, which is {_CITED[cited]}"
    advice = None
    if is_quoted:
        message = (
            f"this quotation has no citation; it is from {source.name}, which is {_CITED[cited]}"
        )
        advice = f"Cite {source.name} right after it."
    return Finding(
        COPIED_TEXT,
        piece.block.place(piece.start, piece.end),
        message,
        text=text,
        keys=[source.name],
        advice=advice,
        evidence=source.evidence(spans[0][0], spans[-1][1], shown),
        details={"cited": cited, "words": length},
        rank=list(_CITED).index(cited),
    )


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
    [COPIED_TEXT], run, summarise, applies=applies, otherwise="a digest copies on purpose"
)
