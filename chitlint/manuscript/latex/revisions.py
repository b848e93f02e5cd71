"""The commands by which packages and classes mark tracked changes."""

import re
from typing import NamedTuple


class Markup(NamedTuple):
    #: For each command, a letter for each argument: n is new text, o old text, and x a remark.
    commands: dict[str, str]
    #: Whether old text and remarks are typeset, in which case their citations need entries.
    shows_old_text: bool


def markup_of(package: str, options: str) -> Markup | None:
    """Return the commands that a package or class defines when loaded with these options."""
    if package == "changes":
        commands = {"added": "n", "deleted": "o", "replaced": "no", "highlight": "n"}
        return Markup(commands | {"comment": "x"}, not re.search(r"\bfinal\b", options))
    if package == "trackchanges":
        commands = {"add": "n", "remove": "o", "change": "on", "annote": "nx", "note": "x"}
        return Markup(commands, "finalnew" not in options)
    if package.startswith("aastex6"):
        commands = {"added": "n", "deleted": "o", "replaced": "on", "explain": "x"}
        return Markup(commands, "trackchanges" in options)
    return None
