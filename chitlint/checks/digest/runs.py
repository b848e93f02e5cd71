"""Cuts a digest into runs: the text that each citation claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from chitlint.base.patterns import lazy
from chitlint.manuscript.document import CAPTION, CITE, HEADING, TABLE, Block, Citation, Document
from chitlint.manuscript.sentences import sentences

_SEE = lazy(r"(?i)see(?: also)?[,:]?")
#: The caption with which a digest shows a source's figure or table.
SHOWN = lazy(rf"(?i)\b(fig|tab)(?:ure|le|\.)?\s*(\d+)\w?\s+(?:of|from)\s+{CITE}")


class Run(NamedTuple):
    block: Block
    sentences: list[tuple[int, int]]
    citations: list[Citation]
    #: Whether the author has declared it to be their own words.
    declared: bool

    @property
    def start(self) -> int:
        return self.sentences[0][0]

    @property
    def end(self) -> int:
        return self.sentences[-1][1]


def runs(document: Document) -> Iterator[Run]:
    for block in document.blocks:
        if block.kind in (HEADING, CAPTION) or SHOWN.match(block.text.strip()):
            continue
        if block.kind == TABLE:
            cites = block.cites_between(0, len(block.text))
            citations = [citation for _, cite in cites for citation in cite.citations]
            if spans := sentences(block):
                yield Run(block, [(spans[0][0], spans[-1][1])], citations, True)
        else:
            yield from _paragraph(block, _is_declared(block, document))


def _paragraph(block: Block, declared: bool) -> Iterator[Run]:
    closing: dict[int, list[Citation]] = {}
    previous = -1
    for at, cite in block.cites_between(0, len(block.text)):
        if cite.narrative and at in block.cites:
            continue
        if closing and not re.search(r"\w", block.text[previous:at]):  # [@a] [@b]
            closing[max(closing)] += cite.citations
        else:
            closing[at] = list(cite.citations)
        previous = at
    start = 0
    for end, citations in [*closing.items(), (len(block.text), [])]:
        is_own = declared or any(_SEE.fullmatch(citation.prefix) for citation in citations)
        plain: list[tuple[int, int]] = []
        for span in sentences(block, start, end):
            # A narrative citation claims the sentence that it is part of.
            narrative = [c for _, cite in block.cites_between(*span) for c in cite.citations]
            if not narrative:
                plain.append(span)
                continue
            if plain:
                yield Run(block, plain, citations, is_own)
            yield Run(block, [span], narrative + citations, is_own)
            plain = []
        if plain:
            yield Run(block, plain, citations, is_own)
        start = end + 1


def _is_declared(block: Block, document: Document) -> bool:
    """Whether the paragraph stands directly under an ``own:`` comment."""
    first = block.origin(len(block.text) - len(block.text.lstrip()))[0]
    return any(
        comment.text.startswith("own:")
        and comment.file is block.file
        and comment.end <= first
        and not re.search(r"[^\W\d_]", block.file.text[comment.end : first])
        for comment in document.directives
    )
