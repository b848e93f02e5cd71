"""Whether a paragraph, a section or the whole draft leans on a single source."""

from __future__ import annotations

from collections import Counter
from typing import Any

from chitlint.base.findings import WARNING, Finding, Grid, Place, Rating, Result, Rule, plural
from chitlint.checks import Check, Context
from chitlint.manuscript.document import PARAGRAPH, Block, Span
from chitlint.manuscript.sections import Section, main_sections
from chitlint.manuscript.statements import plain
from chitlint.project import dossier

SINGLE_SOURCE = Rule(
    "single-source",
    WARNING,
    "A paragraph, section or draft cites one source and no other.",
    "Bring in a second source, or say why one is enough in a `single-source: WHY` comment.",
    example="A survey's paragraph on shade cites @pools three times, and nothing else.",
)
UNITS = ("paragraph", "section", "document")
_BY_GENRE = {"textbook": "section", "tutorial": "document"}
#: With no genre a draft is taken for a paper, in which a lone citation is no leaning.
_FEWEST_IN_A_PAPER = 2


def run(context: Context) -> Result:
    document, result = context.document, Result(context.document.path)
    genre = dossier.genre(context.project, document)
    unit = context.options.get("unit") or _BY_GENRE.get(genre.partition("-")[0], "paragraph")
    fewest = 1 if genre or context.options.get("unit") else _FEWEST_IN_A_PAPER
    declared = [d for d in document.directives if d.text.startswith("single-source:")]
    result.counts = {f"{unit}s": 0, "single_source": 0, "declared": 0}
    parts = main_sections(document)
    for part in _units(parts, unit):
        if not (keys := _cited(part.blocks, context)):
            continue
        result.count(f"{unit}s")
        text = part.title or plain(part.blocks[0].text) if unit != "document" else document.path
        label, details = plural(len(keys), "source"), {"unit": unit, "sources": sorted(keys)}
        result.ratings.append(Rating(_place(part), label, text, details=details, order=len(keys)))
        if len(keys) > 1 or keys.total() < fewest or not context.library.resolve(min(keys)):
            continue
        if any(_declares(comment, part, unit) for comment in declared):
            result.count("declared")
            continue
        result.count("single_source")
        message = f"this {unit} leans on {min(keys)} alone ({plural(keys.total(), 'citation')})"
        is_hint = fewest > 1  # a paper may well discuss one work for a paragraph
        finding = Finding(
            SINGLE_SOURCE, _place(part), message, text=text, keys=[*keys], is_hint=is_hint
        )
        result.findings.append(finding)
    rows = [(part.title or "(opening)", _cited(part.blocks, context)) for part in parts]
    if rows := [(title, keys) for title, keys in rows if keys]:
        result.grid = Grid(
            f"What each section of {document.path} cites",
            [(title, dict(keys)) for title, keys in rows],
        )
    return result


def _units(parts: list[Section], unit: str) -> list[Section]:
    blocks = [block for part in parts for block in part.blocks]
    if unit == "paragraph":
        return [Section((), [b]) for b in blocks if b.kind == PARAGRAPH and not b.quote]
    return parts if unit == "section" else [Section((), blocks)]


def _cited(blocks: list[Block], context: Context) -> Counter[str]:
    cites = (cite for block in blocks for _, cite in block.cites_between(0, len(block.text)))
    keys = (citation.key for cite in cites for citation in cite.citations)
    return Counter(context.library.resolve(key) or key for key in keys)


def _place(part: Section) -> Place:
    block = part.headings[-1] if part.headings else part.blocks[0]
    return block.place(len(block.text) - len(block.text.lstrip()), len(block.text.rstrip()))


def _declares(comment: Span, part: Section, unit: str) -> bool:
    """A comment inside the unit, right after it, or above it with only white space between."""
    if not comment.text.partition(":")[2].strip():
        return False
    blocks = [b for b in (*part.headings[-1:], *part.blocks) if b.file is comment.file]
    if unit == "document" or not blocks:
        return unit == "document"
    lines, where = comment.file.bare_lines, comment.place
    first, last = _place(Section((), blocks)).line, _place(Section((), blocks[-1:])).end_line
    between = lines[where.end_line : first - 1]
    is_apart = where.line == 1 or not lines[where.line - 2].strip()
    is_above = where.line < first and not "".join(between).strip() and (is_apart or not between)
    return is_above or first <= where.line <= last + 1


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    units = [plural(counts[f"{unit}s"], unit) for unit in UNITS if f"{unit}s" in counts]
    text = f"{' and '.join(units)} with citations"
    return dict(counts), text + f"; {counts['declared']:,} declared" * bool(counts["declared"])


CHECK = Check([SINGLE_SOURCE], run, summarise, reads_sources=False)
