"""The passage that ``chitlint compare`` was given: some text, or a place in a draft."""

from __future__ import annotations

import re
from typing import NamedTuple

from chitlint import manuscript
from chitlint.base.errors import Problem
from chitlint.checks.claims import claims_of
from chitlint.manuscript.document import MARKS, Document
from chitlint.manuscript.sentences import sentences
from chitlint.project import drafts
from chitlint.project.project import Project


class Passage(NamedTuple):
    text: str
    document: Document | None = None
    #: The keys that its paragraph cites.
    cited: frozenset[str] = frozenset()
    is_quoted: bool = False


def read(project: Project, argument: str) -> Passage:
    """``FILE:LINE`` is the sentences on that line, or the quotation that it is mostly of."""
    named = re.fullmatch(r"(.+):(\d+)", argument)
    if not named or not manuscript.format_of(named[1]):
        return Passage(argument)
    path, line = project.files.relative(named[1]), int(named[2])
    selection = drafts.select(project, [path], prose=True)
    for problem in (*selection.problems, *(p for d in selection.documents for p in d.problems)):
        raise problem
    for document in selection.documents:
        for block in (block for block in document.blocks if block.file.path == path):
            places = ((span, block.place(*span)) for span in sentences(block))
            if not (
                spans := [span for span, place in places if place.line <= line <= place.end_line]
            ):
                continue
            start, end = spans[0][0], spans[-1][1]
            pieces = (
                piece for claim in claims_of(document).claims for piece in claim.quotation.pieces
            )
            overlaps = (
                p
                for p in pieces
                if p.block is block and min(end, p.end) - max(start, p.start) > (end - start) / 2
            )
            if quoted := next(overlaps, None):
                start, end = quoted.start, quoted.end
            library = project.library(document)
            cites = (cite for _, cite in block.cites_between(0, len(block.text)))
            keys = frozenset(
                library.resolve(c.key) or c.key for cite in cites for c in cite.citations
            )
            text = " ".join(re.sub(rf"\s*[{MARKS}]", "", block.text[start:end]).split())
            return Passage(text, document, keys, bool(quoted))
    raise Problem(path, "there is no prose of a draft on this line", "Name another line.", line)
