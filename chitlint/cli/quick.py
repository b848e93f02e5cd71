"""Reads a plain call of a check without click. ``checks.py`` is the full definition."""

from __future__ import annotations

from chitlint.checks import ADVICE, CORE, REGISTRY
from chitlint.reports import FORMATS
from chitlint.run.options import Options


def parse(arguments: list[str], *, hook: bool) -> Options | None:
    """The options, or None if anything is out of the ordinary."""
    commands = {name: (name,) for name in (REGISTRY if hook else CORE)}
    checks = {**commands, "check": CORE, "advice": ADVICE}.get(arguments[0] if arguments else "")
    if not checks:
        return None
    options = Options(checks, hook=hook)
    rest = iter(arguments[1:])
    for argument in rest:
        if not argument.startswith("-"):
            options.paths += (argument,)
            continue
        flag, equals, value = argument.partition("=")
        value = value if equals else next(rest, "")
        if not value:
            return None
        if flag == "--bib":
            options.bib += (value,)
        elif flag == "--format" and value in FORMATS:
            options.format = value
        elif flag == "--baseline":
            options.baseline = value
        elif flag == "--stdin-filename":
            options.stdin_filename = value
        elif flag == "--output":
            options.output = value
        else:
            return None
    return options
