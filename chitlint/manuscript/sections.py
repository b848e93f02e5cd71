"""A draft's paragraphs under their headings."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from chitlint.manuscript.document import FOOTNOTE, HEADING, Block, Document
from chitlint.manuscript.statements import plain


class Section(NamedTuple):
    """The blocks up to the next heading of any level. Footnotes are reached from their anchors."""

    #: The headings that it lies under, its own last; none before the first heading.
    headings: tuple[Block, ...]
    blocks: list[Block]

    @property
    def title(self) -> str:
        return plain(self.headings[-1].text) if self.headings else ""


@lru_cache(maxsize=64)
def sections(document: Document) -> list[Section]:
    found = [Section((), [])]
    for block in document.blocks:
        if block.kind == HEADING:
            above = (heading for heading in found[-1].headings if heading.level < block.level)
            found.append(Section((*above, block), []))
        elif block.kind != FOOTNOTE:
            found[-1].blocks.append(block)
    return [section for section in found if section.headings or section.blocks]


def main_sections(document: Document) -> list[Section]:
    """The same with subsections folded in, at the highest level that divides the draft."""
    fine = sections(document)
    depth = 1
    while len({section.headings[:depth] for section in fine if section.headings}) == 1 and any(
        len(section.headings) > depth for section in fine
    ):
        depth += 1
    merged: dict[tuple[Block, ...], list[Block]] = {}
    for section in fine:
        merged.setdefault(section.headings[:depth], []).extend(section.blocks)
    return [Section(*item) for item in merged.items()]
