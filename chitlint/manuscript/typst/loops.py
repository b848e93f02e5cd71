"""The names that an ``include`` builds in a loop over a literal list or a range."""

from __future__ import annotations

import re

_TERM = r'"([^"\\\n]*)"|str\(([\w-]+)\)|([\w-]+)'
_SUM = re.compile(
    rf"[ \t]*\(?((?:{_TERM})(?:[ \t]*\+[ \t]*(?:{_TERM}))*)\)?(?=[ \t]*(?:[;}}\]\n]|\Z))"
)
_LIST = r'\((?:\s*(?:"[^"\\\n]*"|//[^\n]*\n|,))*\s*\)'
_RANGE = r"range\((?:(\d{1,3}),\s*)?(\d{1,3})\)"


def included(text: str, at: int) -> list[str] | None:
    """For the expression at *at*; None if only running the code would tell."""
    if not (expression := _SUM.match(text, at)):
        return None
    terms = re.findall(_TERM, expression[1])
    variables = {converted or bare for _, converted, bare in terms} - {""}
    values = _values(text[:at], *variables) if len(variables) == 1 else None
    if values is None:
        return None
    return ["".join(value if any(name) else text for text, *name in terms) for value in values]


def _values(before: str, variable: str) -> list[str] | None:
    loops = re.findall(rf"\bfor\s+{variable}\s+in\s+([^\[{{]*?)\s*[\[{{]", before)
    over = loops[-1] if loops else ""
    if re.fullmatch(r"[\w-]+", over):
        lists = re.findall(rf"\blet\s+{over}\s*=\s*({_LIST})[ \t]*[;\n]", before)
        over = lists[-1] if lists else ""
    if numbers := re.fullmatch(_RANGE, over):
        return [str(number) for number in range(int(numbers[1] or 0), int(numbers[2]))]
    if re.fullmatch(_LIST, over):
        return [name for name in re.findall(r'//[^\n]*|"([^"]*)"', over) if name]
    return None
