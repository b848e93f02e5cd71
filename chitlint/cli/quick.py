"""Reads a plain call of a check without click. ``checks.py`` is the full definition."""

from __future__ import annotations

from chitlint.checks import CORE, REGISTRY
from chitlint.reports import FORMATS
from chitlint.run.options import Options


def parse(arguments: list[str], *, hook: bool) -> Options | None:
    """The options, or None if anything is out of the ordinary."""
    if not arguments or arguments[0] not in (*(REGISTRY if hook else CORE), "check"):
        return None
    options = Options(CORE if arguments[0] == "check" else (arguments[0],), hook=hook)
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
