"""Cuts a draft down to the paragraphs around an edit, so that checking it takes milliseconds."""

from __future__ import annotations

import re
from functools import lru_cache

#: What can change the meaning of text outside its own paragraph, in any format.
_FAR_REACHING = re.compile(
    r"\\(?:begin|end|input|include|subfile|(?:sub)?import|[egx]?def|let\b|if|else|fi\b|\w*new|Declare|"
    r"provide|usepackage|documentclass|\w*bib|Pass|Require)[^\s]*|<!--|-->|\$\$|\{\{<.*|/\*|\*/|"
    r"\[\^[^\]]*\]|(?:chitlint|own|genre|bibliography):.*|#(?:include|let|bibliography).*|<[\w:.-]+>|"
    r"^[ \t]*(?:```|~~~|---|\.\.\.|:::|\[[^\]]*\]:|#+ *(?i:references|bibliography)).*|\{#.*?\}",
    re.M,
)


@lru_cache(maxsize=8_192)
def _reach(paragraph: str) -> tuple[object, ...]:
    balance = paragraph.count("{") - paragraph.count("}")
    return (*_FAR_REACHING.findall(paragraph), *[balance] * bool(balance))


def changed(old: list[str], new: list[str]) -> tuple[int, int] | None:
    """The lines of *new* that differ, from 0, end excluded. None if the edit may reach further."""
    shortest = min(len(old), len(new))
    first = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    same = next(
        (n for n in range(shortest - first) if old[-1 - n] != new[-1 - n]), shortest - first
    )
    before, after = ("\n".join(lines[first : len(lines) - same]) for lines in (old, new))
    return (first, len(new) - same) if _reach(before) == _reach(after) else None


def widened(lines: list[str], first: int, last: int) -> tuple[int, int]:
    """A range of lines with the rest of its paragraphs, and one more on each side."""
    for is_blank in (False, True, False):
        while first > 0 and (not lines[first - 1].strip()) == is_blank:
            first -= 1
        while last < len(lines) and (not lines[last].strip()) == is_blank:
            last += 1
    return first, last


def excerpt(text: str, first: int, last: int) -> str:
    """The same lines, but blank in each paragraph that is outside a range and affects no other."""
    kept, line = [], 0
    for paragraph in text.split("\n\n"):
        height = paragraph.count("\n")
        is_needed = (line < last and first <= line + height) or _reach(paragraph)
        kept.append(paragraph if is_needed else "\n" * height)
        line += height + 2
    return "\n\n".join(kept)
