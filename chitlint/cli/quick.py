"""Reads a plain call of a check without click. ``checks.py`` is the full definition."""

from __future__ import annotations

from typing import Any

from chitlint.checks import ADVICE, CORE, REGISTRY
from chitlint.reports import FORMATS
from chitlint.run.options import Options

_FLAGS = ("--format", "--baseline", "--stdin-filename", "--output")


def parse(arguments: list[str], *, hook: bool) -> Options | None:
    """The options, or None if anything is out of the ordinary."""
    commands = {name: (name,) for name in (REGISTRY if hook else CORE)}
    checks = {**commands, "check": CORE, "advice": ADVICE}.get(arguments[0] if arguments else "")
    if not checks:
        return None
    paths: list[str] = []
    values: dict[str, Any] = {"bib": ()}
    rest = iter(arguments[1:])
    for argument in rest:
        if not argument.startswith("-"):
            paths.append(argument)
            continue
        flag, equals, value = argument.partition("=")
        value = value if equals else next(rest, "")
        if not value:
            return None
        if flag == "--bib":
            values["bib"] += (value,)
        elif flag in _FLAGS and (flag != "--format" or value in FORMATS):
            values[flag[2:].replace("-", "_")] = value
        else:
            return None
    return Options(checks, tuple(paths), hook=hook, **values)
