"""The close-paraphrase tier: adds what enrichment found to the copies, one finding a passage."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from chitlint.base.files import matches
from chitlint.checks import Context
from chitlint.checks.verbatim import choosing
from chitlint.checks.verbatim.describing import Reuse
from chitlint.checks.verbatim.rules import CLOSE_PARAPHRASE, RULES
from chitlint.checks.verbatim.windows import Echoes, Window
from chitlint.corpus.source import Source
from chitlint.manuscript.quotations import Piece
from chitlint.matching import echoes as aligning
from chitlint.matching.echoes import Chain

#: A sentence that so many sources have in other words is a commonplace.
_STOCK_SOURCES = 3
#: Beside its citation a retelling is a fair summary, unless it keeps step with the source.
_STEPS_IF_CITED = 2


def added(
    copies: list[Reuse], held_back: list[Piece], echoes: Echoes, context: Context
) -> list[Reuse]:
    """*copies*, with each retelling that they and the passages *held_back* leave unreported."""
    windows = echoes.windows
    sentences = [aligning.Sentence(window.words, window.paragraph) for window in windows]
    found = [(c, s) for s, hits in echoes.hits.items() for c in aligning.chains(hits, sentences)]
    found.sort(key=lambda item: (-item[0].score, item[1].name, item[0].first))
    sharing = Counter(at for at, _ in {(at, s.name) for chain, s in found for at in chain.hits})
    taken = {at for at, window in enumerate(windows) if _is_covered(window.piece, held_back)}
    taken.update(at for at, count in sharing.items() if count >= _STOCK_SOURCES)
    cited = choosing.cited_keys(context)
    for chain, source in found:
        others = [piece for copy in copies if copy.source is not source for piece in copy.pieces]
        lost = [at in taken or _is_covered(windows[at].piece, others) for at in chain.hits]
        if 2 * sum(lost) >= len(lost):
            continue
        taken.update(range(chain.first, chain.last + 1))
        pieces = _joined([window.piece for window in windows[chain.first : chain.last + 1]])
        state = choosing.where_cited(source, pieces, cited, context)
        is_fair = state == choosing.HERE and chain.steps < _STEPS_IF_CITED
        if not is_fair and not matches(source.name, context.project.config.own_work):
            copies = _merged(copies, chain, source, windows, pieces, state)
    return copies


def _merged(
    copies: list[Reuse],
    chain: Chain,
    source: Source,
    windows: list[Window],
    pieces: list[Piece],
    cited: str,
) -> list[Reuse]:
    """A retelling takes in the copies from its source that it touches, and the strongest rule."""
    inside = [
        copy
        for copy in copies
        if copy.source is source and any(_overlap(piece, copy.pieces) for piece in pieces)
    ]
    copied = [piece for copy in inside for piece in copy.pieces]
    is_plain = len(inside) == 1 and (inside[0].is_unchanged or inside[0].is_quoted)
    if is_plain and all(_is_covered(windows[at].piece, copied) for at in chain.hits):
        return copies
    order = {window.piece.block: window.paragraph for window in windows}
    spans = sorted({*chain.spans, *(span for copy in inside for span in copy.spans)})
    whole = Reuse(
        min((copy.rule for copy in inside), key=RULES.index, default=CLOSE_PARAPHRASE),
        source,
        _joined(sorted(pieces + copied, key=lambda p: (order.get(p.block, -1), p.start))),
        _disjoint(spans),
        cited,
    )
    return [*(copy for copy in copies if copy not in inside), whole]


def _overlap(piece: Piece, others: list[Piece]) -> int:
    near = (other for other in others if other.block is piece.block)
    return sum(max(0, min(piece.end, other.end) - max(piece.start, other.start)) for other in near)


def _is_covered(piece: Piece, others: list[Piece]) -> bool:
    return 3 * _overlap(piece, others) > piece.end - piece.start


def _joined(pieces: list[Piece]) -> list[Piece]:
    """One for each block, in the first's file."""
    same_file = (piece for piece in pieces if piece.block.file is pieces[0].block.file)
    groups = (list(group) for _, group in groupby(same_file, lambda piece: piece.block))
    return [Piece(group[0].block, group[0].start, max(p.end for p in group)) for group in groups]


def _disjoint(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1] + 3:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
