"""Picks one source for each copied stretch of the draft, and joins those that go on."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from chitlint.base.files import matches
from chitlint.checks import Context
from chitlint.checks.verbatim.draft import DraftWords
from chitlint.checks.verbatim.scan import Passage
from chitlint.corpus.source import Source
from chitlint.manuscript.document import HEADING, Block
from chitlint.manuscript.quotations import Piece
from chitlint.matching import copies

#: Where the source is cited, worst first.
NEVER, ELSEWHERE, HERE = CITED = ("never", "elsewhere", "here")


class Copy(NamedTuple):
    """A passage, with a piece for each paragraph that it runs through."""

    passage: Passage
    pieces: list[Piece]
    cited: str
    is_quoted: bool = False


def cited_keys(context: Context) -> set[str | None]:
    return {context.library.resolve(item.key) for item in context.document.whole.citations}


def cited_first(sources: list[Source], context: Context, only: set[str]) -> list[Source]:
    """Of two keys for one file, the one that was asked for or cited speaks for it."""
    cited = cited_keys(context)
    return sorted(sources, key=lambda s: (s.name not in only, s.name not in cited, s.name))


def best(passages: list[Passage], draft: DraftWords, context: Context) -> list[Copy]:
    """Of overlapping passages the fullest, and of equals the best cited; in the draft's order."""
    cited, own = cited_keys(context), context.project.config.own_work
    candidates = []
    for passage in passages:
        piece = draft.piece(passage.alignment.start, passage.alignment.end)
        state = where_cited(passage.source, [piece], cited, context)
        candidates.append(Copy(passage, [piece], state))

    def rank(copy: Copy) -> tuple[int, bool, int, str, int, int]:
        source, alignment, _ = copy.passage
        first = alignment.stretches[0][0]
        size, is_own = len(alignment.matched), matches(source.name, own)
        return -size, not is_own, -CITED.index(copy.cited), source.name, alignment.start, first

    taken: set[int] = set()
    chosen = []
    for copy in sorted(candidates, key=rank):
        span = range(copy.passage.alignment.start, copy.passage.alignment.end)
        if 2 * len(taken.intersection(span)) <= len(span):
            taken.update(span)
            chosen.append(copy)
    return sorted(chosen, key=lambda copy: copy.passage.alignment.start)


def where_cited(
    source: Source, pieces: list[Piece], cited: set[str | None], context: Context
) -> str:
    if any(source.name in _keys_near(piece.block, context) for piece in pieces):
        return HERE
    return ELSEWHERE if source.name in cited else NEVER


def _keys_near(block: Block, context: Context) -> set[str | None]:
    """What a paragraph and its footnotes cite."""
    blocks = [block, *filter(None, [block.host])]
    cites = [cite for b in blocks for _, cite in b.cites_between(0, len(b.text))]
    return {context.library.resolve(item.key) for cite in cites for item in cite.citations}


def joined(chosen: list[Copy], context: Context) -> list[Copy]:
    """One passage is one finding, though it runs over several paragraphs of a section."""
    blocks = context.document.blocks
    section = dict(zip(blocks, accumulate(block.kind == HEADING for block in blocks), strict=True))
    result: list[Copy] = []
    for copy in chosen:
        last = result[-1] if result else None
        is_near = last and section[last.pieces[-1].block] == section[copy.pieces[0].block]
        if last and is_near and _goes_on(last, copy):
            source, alignment, is_exact = last.passage
            whole = copies.join(alignment, copy.passage.alignment)
            result[-1] = Copy(
                Passage(source, whole, is_exact or copy.passage.is_exact),
                last.pieces + copy.pieces,
                max(last.cited, copy.cited, key=CITED.index),
            )
        else:
            result.append(copy)
    return result


def _goes_on(before: Copy, after: Copy) -> bool:
    first, second = before.pieces[-1].block, after.pieces[0].block
    if before.passage.source is not after.passage.source or before.is_quoted or after.is_quoted:
        return False
    if first.file is not second.file or first.kind != second.kind or first.origins > second.origins:
        return False
    ours, theirs = before.passage.alignment, after.passage.alignment
    return copies.follows(ours, theirs) and theirs.stretches[0][0] - ours.stretches[-1][1] < 100
