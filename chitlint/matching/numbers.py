"""What stands before a run of digits: the difference between 35, 3.5 and -35."""

from __future__ import annotations

from chitlint.base.patterns import lazy

GLUED = "glued"  # in the middle of a run of digits
_DASH = "[-‐‑‒–—−\xad\uf02d]"
_LEADS = (
    ("negative decimal", rf"(?<![\w)\]%]){_DASH}\.\Z"),
    ("decimal", r"(?:\d[.·]|(?<![^\s(<>=])\.)\Z"),
    ("full stop", r"\d ?\.\s?\Z"),
    ("comma", r"\d,\Z"),
    ("range", rf"\d\s?{_DASH}\s{{0,2}}\Z"),
    ("spaced", r"\d\s+\Z"),
    ("negative", r"(?:(?<![\w)\]%.,’”])[-‐‑‒–\uf02d]|[−⁻]\s?)\Z"),
    ("dash", rf"{_DASH}\s{{0,2}}\Z"),
)
_LEAD = lazy("|".join(f"({pattern})" for _, pattern in _LEADS))
_ALIKE = [
    {GLUED, "spaced", "thousands"},
    {"decimal", "full stop"},
    {"negative", "range", "dash"},
    {"plain", "spaced", "dash"},
    {"plain", "full stop"},
    {"plain", "comma"},
]


def lead(text: str, start: int, end: int) -> str:
    """The kind of what precedes the digits ``text[start:end]``."""
    if text[start - 1 : start].isdigit():
        return GLUED
    found = _LEAD.search(text, max(0, start - 5), start)
    kind = _LEADS[found.lastindex - 1][0] if found and found.lastindex else "plain"
    return "thousands" if kind == "comma" and end - start == 3 else kind


def agree(first: str, second: str, *, opening: bool = False) -> bool:
    """Whether two leads can be the same text. At a quotation's *opening* there is no context."""
    if first == second:
        return True
    if {first, second} == {"plain", "thousands"}:  # [100,101] and [100, 101]
        return not opening
    return any(first in kinds and second in kinds for kinds in _ALIKE)
