"""Makes a finding of a passage that is a source's."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.base.findings import Finding, Rule
from chitlint.base.patterns import lazy
from chitlint.checks import Context
from chitlint.checks.verbatim import choosing, windows
from chitlint.checks.verbatim.choosing import Copy
from chitlint.checks.verbatim.rules import CLOSE_PARAPHRASE, COPIED_TEXT, NEAR_COPY
from chitlint.corpus.source import Source
from chitlint.manuscript.document import CITE, NOTE
from chitlint.manuscript.quotations import Piece, Quotation
from chitlint.manuscript.statements import plain
from chitlint.matching import nearest, similarity
from chitlint.matching.folding import count_words

_CITED = dict(
    zip(choosing.CITED, ("never cited", "cited elsewhere but not here", "cited here"), strict=True)
)
#: Findings are ranked by their words, which count for more the less the source is credited.
_HARM = dict(zip(choosing.CITED, (3, 2, 1), strict=True))
#: A word-level difference of a longer passage would be too long to read.
_LONGEST_DIFFERENCE = 80
_ROUNDING = 40  # characters
_SENTENCE_START = lazy(r"(?:\A\s*|[.?!]\s+)(?=\w)")
_SENTENCE_END = lazy(rf"\s*[{CITE}{NOTE}]|\s\((?=[A-Z])|[.?!](?!\w)")


class Reuse(NamedTuple):
    """A piece for each paragraph of the draft, and the *spans* of the source's text."""

    rule: Rule
    source: Source
    pieces: list[Piece]
    spans: list[tuple[int, int]]
    cited: str
    is_unchanged: bool = False
    is_quoted: bool = False


def reuse_of(copy: Copy) -> Reuse:
    source, alignment, is_exact = copy.passage
    is_changed = len(alignment.matched) + len(copy.pieces) - 1 < alignment.end - alignment.start
    spans = [(source.word_span(a)[0], source.word_span(b - 1)[1]) for a, b in alignment.stretches]
    pieces = copy.pieces
    if is_changed:  # its first and last words may be among the changed ones
        pieces = [Piece(p.block, *_rounded(p.block.text, p.start, p.end)) for p in pieces]
        spans = [_rounded(source.text.text, *span) for span in spans]
    rule, is_unchanged = COPIED_TEXT if is_exact else NEAR_COPY, is_exact and not is_changed
    return Reuse(rule, source, pieces, spans, copy.cited, is_unchanged, copy.is_quoted)


def sides(reuse: Reuse) -> tuple[str, str]:
    """The draft's words and the source's."""
    ours = " ".join(piece.block.text[piece.start : piece.end] for piece in reuse.pieces)
    return ours, " … ".join(reuse.source.text.excerpt(*span) for span in reuse.spans)


def finding(reuse: Reuse, context: Context) -> Finding:
    source, (text, theirs) = reuse.source, sides(reuse)
    parts = [piece.block.text[piece.start : piece.end] for piece in reuse.pieces]
    length, is_reworded = sum(map(count_words, parts)), reuse.rule is CLOSE_PARAPHRASE
    difference = []
    if not reuse.is_unchanged and not is_reworded and length <= _LONGEST_DIFFERENCE:
        difference = nearest.Nearest(0, 0, nearest.compare(theirs, plain(text))).difference()
    verb = (
        "are copied from" if reuse.is_unchanged else "retell" if is_reworded else "closely follow"
    )
    origin = f"{source.name}, which is {_CITED[reuse.cited]}"
    message, advice = f"{length} words {verb} {origin}", None
    if reuse.is_quoted:
        message = f"this quotation has no citation; its words {verb} {origin}"
        advice = f"Cite {source.name} right after it."
    start, end = min(span[0] for span in reuse.spans), max(span[1] for span in reuse.spans)
    cosine = windows.likeness(context, source, text, theirs)
    return Finding(
        reuse.rule,
        Quotation(reuse.pieces).place,
        message,
        text=text,
        keys=[source.name],
        advice=advice,
        evidence=source.evidence(start, end, theirs, difference),
        details={
            "cited": reuse.cited,
            "words": length,
            "similarity": similarity.measure(text, theirs, cosine).as_json(),
            "source_span": [start, end],
        },
        rank=-round(length * _HARM[reuse.cited]),
        parts=parts,
    )


def _rounded(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch widened to the ends of its sentences, where those are only a few words away."""
    low = max(0, start - _ROUNDING)
    before = [found.end() for found in _SENTENCE_START.finditer(text, low, start + 1)]
    after = _SENTENCE_END.search(text, end, end + _ROUNDING)
    return before[-1] if before else start, after.start() if after else end
