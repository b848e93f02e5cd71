"""Follows ``\\if...\\else...\\fi`` as far as it can be known without running TeX."""

from __future__ import annotations

from chitlint.manuscript.latex.arguments import COMMAND, Cursor


class Conditionals:
    def __init__(self) -> None:
        #: Each ``\\newif`` switch: True, False, or None when it cannot be known.
        self.switches: dict[str, bool | None] = {"iftrue": True, "iffalse": False}
        self._open: list[bool | None] = []

    def handle(self, name: str, cursor: Cursor) -> bool:
        """Act on a command if it concerns conditionals, skipping any text that TeX would."""
        if name == "newif":
            self.switches[cursor.command() or ""] = False
        elif name == "fi":
            del self._open[-1:]
        elif name == "else":
            if self._open[-1:] == [True]:
                self._open.pop()
                self._skip(cursor, ("fi",))
        elif name.startswith("if") and self._opens(name, cursor):
            value = self.switches.get(name)
            if name == "if" and cursor.text[cursor.at : cursor.at + 3].split()[:1] == ["0"]:
                value = False
            if value is not False or self._skip(cursor, ("else", "fi")) == "else":
                self._open.append(value)
        elif name.endswith(("true", "false")):
            value = name.endswith("true")
            switch = "if" + name.removesuffix("true" if value else "false")
            if switch not in self.switches:
                return False
            self.switches[switch] = None if None in self._open else value
        else:
            return False
        return True

    @property
    def is_unsure(self) -> bool:
        """Whether the text here is in a branch that TeX may or may not take."""
        return self._open[-1:] == [None]

    def _opens(self, name: str, cursor: Cursor) -> bool:
        """``\\iff`` is an arrow, and ``\\ifthenelse{`` and its like need no ``\\fi``."""
        if name in self.switches:
            return True
        return name != "iff" and not cursor.text.startswith("{", cursor.next_token())

    def _skip(self, cursor: Cursor, stops: tuple[str, ...]) -> str:
        """Move past the matching stop. If there is none, nothing is skipped."""
        depth = 0
        for found in COMMAND.finditer(cursor.text, cursor.at, cursor.limit):
            name = found[1] or ""
            if depth == 0 and name in stops:
                cursor.at = found.end()
                return name
            if name == "fi":
                depth -= 1
            elif name.startswith("if"):
                depth += self._opens(name, Cursor(cursor.file, found.end(), cursor.limit))
        return "fi"
