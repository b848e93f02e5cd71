"""Claims about the world or about others' work that no citation covers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from chitlint.base.findings import WARNING, Finding, NotChecked, Result, Rule, plural
from chitlint.checks import Check, Context, citing
from chitlint.checks.uncited import cues
from chitlint.manuscript.document import DISPLAY, OPAQUE, PARAGRAPH, Block
from chitlint.manuscript.sections import Section, sections
from chitlint.manuscript.sentences import sentences
from chitlint.manuscript.statements import plain
from chitlint.project import dossier

UNCITED_CLAIM = Rule(
    "uncited-claim",
    WARNING,
    "A sentence reads as a claim about the world or about others' work, and nothing is cited.",
    "Cite its source. If it is common knowledge or your own result, accept the finding.",
    example="“Several studies have shown that shade cools pools.”, with no citation near it.",
    is_judgement=True,
)
#: What a section is for: others' work; a mix; the author's own work; or no claims at all.
_BACKGROUND, _MIXED, _OWN, _NONE = range(4)
_FEWEST_WORDS = 6
#: A citation covers the sentences this near to it, even if they speak of other studies.
_REACH = 2
#: These teach, and are not expected to cite what is settled.
_TEACHING = ("textbook", "tutorial")


def run(context: Context) -> Result:
    document, result = context.document, Result(context.document.path)
    if citing.language_of(document) not in ("", "english"):
        reason = "this check reads only English. Look for uncited claims by hand."
        result.not_checked.append(NotChecked(document.path, None, None, reason, extent="file"))
        return result
    result.counts = {"sentences": 0}
    teaches = dossier.genre(context.project, document).startswith(_TEACHING)
    for section, purpose in _purposes(sections(document)):
        for block in section.blocks:
            if block.kind == PARAGRAPH and not block.quote and not block.in_abstract:
                spans = sentences(block)
                result.count("sentences", len(spans))
                strictness = max(purpose, _OWN) if teaches else purpose
                result.findings += _claims(block, spans, strictness) if purpose != _NONE else ()
    return result


def _purposes(found: list[Section]) -> Iterator[tuple[Section, int]]:
    """A heading that says nothing takes its parent's purpose, or else follows its neighbour."""
    purposes: dict[Block, int] = {}
    last = _BACKGROUND
    for section in found:
        if not section.headings:
            yield section, _BACKGROUND
            continue
        named = _named(section.title)
        parents = [purposes[h] for h in section.headings[:-1] if h in purposes]
        if named is not None:
            purposes[section.headings[-1]] = named
        elif parents:
            named = parents[-1]
        elif len(section.headings) == 1 and section.headings[0].level == 0:  # a new chapter
            named = _MIXED
        else:
            named = _OWN if last == _OWN else _MIXED if purposes else _BACKGROUND
        last = named
        yield section, named


def _named(title: str) -> int | None:
    kinds = (
        (cues.NO_CLAIMS, _NONE),
        (cues.BACKGROUND, _BACKGROUND),
        (cues.DISCUSSION, _MIXED),
        (cues.OWN_PART, _OWN),
    )
    return next((purpose for pattern, purpose in kinds if pattern.search(title)), None)


def _claims(block: Block, spans: list[tuple[int, int]], purpose: int) -> Iterator[Finding]:
    texts = [block.text[start:end] for start, end in spans]
    cited = [
        index
        for index, (start, end) in enumerate(spans)
        if block.cites_between(start, end + 1)
        or any(start <= link[0] < end for link in block.links)
        or cues.TYPED.search(texts[index])
    ]
    if not spans or (cited and len(spans) <= _REACH + 1):
        return
    free = [i for i in range(len(spans)) if all(abs(i - other) > _REACH for other in cited)]
    own = [i for i, text in enumerate(texts) if cues.OWN.search(text)] if free else []
    pointing = [i for i, text in enumerate(texts) if cues.SIGNPOST.search(text)] if free else []
    # In a background, a paragraph is the author's own from where it turns to their work.
    turn = min(own, default=len(spans)) if purpose == _BACKGROUND else -1
    for index in (index for index in free if index not in (*own, *pointing)):
        text = plain(texts[index])
        is_technical = DISPLAY in texts[index] or texts[index].count(OPAQUE) > 1
        if len(text.split()) < _FEWEST_WORDS or is_technical or text.rstrip("\"”')")[-1] != ".":
            continue
        is_open = not cited and (index < turn or not (own or pointing))
        if why := _why(text, purpose if is_open else _OWN):
            place = block.place(*spans[index])
            rank, message = why[0], f"this {why[1]}"
            is_hint = rank > 0 or not cues.STUDIES.search(text)
            yield Finding(UNCITED_CLAIM, place, message, text=text, rank=rank, is_hint=is_hint)


def _why(text: str, purpose: int) -> tuple[int, str] | None:
    """Its rank, and what it does."""
    if cues.OTHERS.search(text):
        return 0, "speaks of others' findings, and cites nothing"
    if purpose == _OWN or cues.OPINION.search(text):
        return None
    is_general = cues.GENERAL.search(text)
    if cues.FIGURE.search(text) and (is_general or purpose == _BACKGROUND):
        return 1, "gives a figure or a date, in a paragraph that cites nothing"
    if is_general and purpose == _BACKGROUND:
        return 2, "states a fact, in a paragraph that cites nothing"
    return None


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    return dict(counts), plural(counts["sentences"], "sentence")


CHECK = Check(
    [UNCITED_CLAIM],
    run,
    summarise,
    applies=citing.is_no_digest,
    otherwise=citing.DIGEST,
    reads_sources=False,
)
