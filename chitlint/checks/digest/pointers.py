"""Copied text that points at something the digest lacks, or that it has already said."""

from __future__ import annotations

from collections.abc import Iterator

from chitlint.base.findings import Finding
from chitlint.base.patterns import lazy
from chitlint.checks.digest.rules import DANGLING, REPEATED
from chitlint.checks.digest.runs import SHOWN, Run
from chitlint.manuscript.document import DISPLAY, HEADING, Block, Document
from chitlint.manuscript.sentences import sentences
from chitlint.matching.folding import fold

_NUMBERED = lazy(
    r"(?i)\b(fig(?:ure|\.)?|tab(?:le|\.)|eq(?:uation|n?\.)|sec(?:tion|t?\.)|chap(?:ter|\.))s?\.?"
    r"\s*\(?(S?\d+)(?:\.\d+)*[a-z]?\b(?:(?<=\(\d)\)|(?<=\(\d\d)\))?"
)
_LEFTOVER = lazy(r"\[\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\]")
_OPENER = lazy(
    r"(?i)[\"“(]?(where|thus|hence|therefore|consequently|these|those|such|here|they|the (?:latter"
    r"|former)|as a result|(?:in )?(?:this|the present) (?:paper|study|work|article|section"
    r"|chapter|review)|this)\b(?!-)"
)
_WORD = lazy(r"[^\W_]\S*")
_REPEAT = 8


def leftovers(run: Run) -> Iterator[Finding]:
    for found in _LEFTOVER.finditer(run.block.text, run.start, run.end):
        message = f"{found[0]} is a leftover marker from the source's reference list"
        place = run.block.place(*found.span())
        yield Finding(DANGLING, place, message, text=found[0], advice="Delete it.")


class Pointers:
    """Is given each copied sentence, in order."""

    def __init__(self, document: Document) -> None:
        self._blocks = document.blocks
        self._shown = {
            (found[1].lower(), found[2], citation.key)
            for block in document.whole.blocks
            for found in SHOWN.finditer(block.text)
            for citation in block.cites[found.end() - 1].citations
        }
        self._copied_in: set[tuple[Block, str]] = set()
        self._first_lines: dict[tuple[str, ...], str] = {}

    def dangling(self, run: Run, start: int, end: int, key: str) -> Iterator[Finding]:
        block = run.block
        sentence = block.text[start:end]
        keys = {key, *(citation.key for citation in run.citations)}
        for found in _NUMBERED.finditer(block.text, start, end):
            is_authors = block.text.count("[", start, found.start()) > block.text.count(
                "]", start, found.start()
            )
            if not is_authors and not any(
                (found[1][:3].lower(), found[2], k) in self._shown for k in keys
            ):
                label = " ".join(found[0].split())
                message = f"the copied text points at “{label}”, which the digest lacks"
                place = block.place(*found.span())
                yield Finding(DANGLING, place, message, text=f"{found[0]} {sentence}", keys=[key])
        opener = _OPENER.match(block.text, start, end)
        if (
            opener
            and (block, key) not in self._copied_in
            and not self._is_introduced(run, start, keys, opener[1])
        ):
            message = f"“{opener[1]}” points back, but nothing from {key} comes before it"
            yield Finding(
                DANGLING, block.place(*opener.span(1)), message, text=sentence, keys=[key]
            )
        self._copied_in.add((block, key))

    def _is_introduced(self, run: Run, start: int, keys: set[str], opener: str) -> bool:
        block = run.block
        cites = [cite for _, cite in block.cites_between(0, start)]
        before = block.text[:start].rstrip()
        position = self._blocks.index(block)
        if not before and position and (previous := self._blocks[position - 1]).kind != HEADING:
            before = previous.text.rstrip()
            last = sentences(previous)[-1:] or [(0, len(before))]
            lead_in = (cite for _, cite in previous.cites_between(last[0][0], len(before)))
            cites = [cite for cite in lead_in if cite.narrative or before.endswith(":")]
        if opener.lower() == "where" and before.rstrip(".,").endswith(DISPLAY):
            return True
        return any(citation.key in keys for cite in cites for citation in cite.citations)

    def repeated(self, block: Block, start: int, end: int, key: str) -> Iterator[Finding]:
        found = list(_WORD.finditer(block.text, start, end))
        folded = [fold(word[0]) for word in found]
        grams = [(key, *folded[at : at + _REPEAT]) for at in range(len(found) - _REPEAT + 1)]
        again = [at for at, gram in enumerate(grams) if gram in self._first_lines]
        if again:
            first, last = found[again[0]].start(), found[again[-1] + _REPEAT - 1].end()
            where = self._first_lines[grams[again[0]]].removeprefix(f"{block.file.path}:")
            where = f"line {where}" if where.isdigit() else where
            message = f"these words from {key} were already copied at {where}"
            text = block.text[first:last]
            yield Finding(REPEATED, block.place(first, last), message, text=text, keys=[key])
        for word, gram in zip(found, grams, strict=False):
            line = block.file.position(block.origin(word.start())[0])[0]
            self._first_lines.setdefault(gram, f"{block.file.path}:{line}")
