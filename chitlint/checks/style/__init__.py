"""Vale's findings on the draft's prose, so that Vale never sees markup."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from chitlint.base.errors import Problem
from chitlint.base.files import suffix
from chitlint.base.findings import WARNING, Finding, NotChecked, Result, Rule, plural
from chitlint.checks import Check, Context, citing
from chitlint.checks.claims import claims_of
from chitlint.checks.style.vale import Vale
from chitlint.manuscript.document import HEADING, MARKS, TABLE, Block, Document
from chitlint.manuscript.statements import plain
from chitlint.matching.text import blank

STYLE = Rule(
    "style",
    WARNING,
    "A rule of Vale's objects to some words.",
    "Reword it, or turn the rule off in .vale.ini.",
    example="“In order to” stands where “to” would do.",
)
_STARTER = os.path.join(os.path.dirname(__file__), "vale.ini")
_SETTINGS = (".vale.ini", "_vale.ini", "vale.ini")
#: Vale is given Markdown in which nothing is markup. Each character stands for one of the draft's.
_INERT = str.maketrans({**dict.fromkeys(MARKS + "*_`[]<>#|\\~&$", "·"), "\n": " ", "\t": " "})


def run(context: Context) -> Result:
    return start(context)()


def start(context: Context) -> Callable[[], Result]:
    document, files = context.document, context.project.files
    own = next(filter(files.is_file, _SETTINGS), None)
    blocks = [block for block in document.blocks if block.kind != TABLE and not block.quote]
    lines = _lines(document, blocks)
    ending = ".tex" if suffix(document.path) == ".tex" else ".md"
    try:
        if not own and citing.language_of(document) not in ("", "english"):
            raise Problem(document.path, "the starter style is for English", "Add a .vale.ini.")
        settings = files.absolute(own) if own else _STARTER
        vale = Vale("\n\n".join(lines), ending, settings, own or document.path)
    except Problem as problem:
        result = _not_checked(document, problem)
        return lambda: result
    return lambda: _finish(vale, document, blocks, lines)


def _not_checked(document: Document, problem: Problem) -> Result:
    result = Result(document.path)
    result.not_checked.append(NotChecked.of(problem))
    return result


def _finish(vale: Vale, document: Document, blocks: list[Block], lines: list[str]) -> Result:
    try:
        alerts = vale.alerts()
    except Problem as problem:
        return _not_checked(document, problem)
    result = Result(document.path)
    result.counts = {"paragraphs": len(blocks)}
    for alert in alerts:
        index = min(len(blocks) - 1, (alert["Line"] - 1) // 2)
        block, line = blocks[index], lines[index]
        shift = len(line) - len(block.text)
        start = min(max(0, alert["Span"][0] - 1 - shift), len(block.text) - 1)
        end = min(max(start + 1, alert["Span"][1] - shift), len(block.text))
        message, text = f"{alert['Check']}: {alert['Message']}", plain(block.text[start:end])
        details = {"vale_rule": alert["Check"], "vale_severity": alert["Severity"]}
        cause, is_hint = message.lower(), alert["Severity"] == "suggestion"
        result.findings.append(
            Finding(
                STYLE,
                block.place(start, end),
                message,
                text=text,
                details=details,
                cause=cause,
                is_hint=is_hint,
            )
        )
    return result


def _lines(document: Document, blocks: list[Block]) -> list[str]:
    """One for each block, without quotations, which are not the author's to restyle."""
    quoted: dict[Block, list[tuple[int, int]]] = {}
    for piece in (
        piece for claim in claims_of(document).claims for piece in claim.quotation.pieces
    ):
        quoted.setdefault(piece.block, []).append(piece[1:])
    lines = []
    for block in blocks:
        text = blank(block.text, quoted.get(block, [])).translate(_INERT)
        text = text.lstrip(" ").rjust(len(text), "·")
        lines.append(f"# {text}" if block.kind == HEADING else text)
    return lines


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    return dict(counts), plural(counts["paragraphs"], "paragraph")


CHECK = Check(
    [STYLE],
    run,
    summarise,
    applies=citing.is_no_digest,
    otherwise="a digest's words are its sources'",
    reads_sources=False,
    start=start,
)
