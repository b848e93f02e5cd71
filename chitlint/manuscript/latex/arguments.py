"""Finding a command's arguments in TeX source."""

from __future__ import annotations

import re

from chitlint.base.patterns import lazy
from chitlint.manuscript.document import Span, TextFile

COMMAND = re.compile(r"\\([a-zA-Z][a-zA-Z@]*|@[a-zA-Z@]{2,}|.)|%[^\n]*", re.S)
_DELIMITER = lazy(r"\\(?:url|href)\{[^}\n]*\}|\\verb\*?(\W).*?\1|\\.|%.*|[{}\])>]")
_SPECIAL = frozenset("\\%{}")
_CLOSERS = {"{": "}", "[": "]", "(": ")", "<": ">"}


class Cursor:
    """A position in a file that moves over arguments, never past *limit*."""

    __slots__ = ("file", "text", "at", "limit")

    def __init__(self, file: TextFile, at: int, limit: int) -> None:
        self.file = file
        self.text = file.text
        self.at = at
        self.limit = limit

    @classmethod
    def inside(cls, span: Span) -> Cursor:
        return cls(span.file, span.start, span.end)

    def span(self, start: int, end: int) -> Span:
        return Span(self.text[start:end], self.file, start, end)

    def next_token(self) -> int:
        """The offset after spaces, comments and at most one line end."""
        at, text, fresh_line = self.at, self.text, False
        while at < self.limit:
            char = text[at]
            if char == "%":
                at, fresh_line = self.find("\n", at), True
            elif char == "\n" and not fresh_line:
                fresh_line = True
            elif char not in " \t":
                break
            at += 1
        return min(at, self.limit)

    def find(self, needle: str, start: int) -> int:
        """Where *needle* is, or the limit."""
        found = self.text.find(needle, start, self.limit)
        return self.limit if found < 0 else found

    def take(self, char: str) -> bool:
        at = self.next_token()
        if not self.text.startswith(char, at, self.limit):
            return False
        self.at = at + 1
        return True

    def group(self, opener: str = "{") -> Span | None:
        """The inside of the next argument, if it starts with *opener* and is closed."""
        first = self.text[self.at : self.at + 1]
        start = self.next_token() if first in " \t\n%" else self.at
        if not self.text.startswith(opener, start, self.limit) or start in self.file.unclosed:
            return None
        closer, opened = _CLOSERS[opener], list[int]()
        end = self.text.find(closer, start, min(start + 200, self.limit))
        if end > 0 and _SPECIAL.isdisjoint(plain := self.text[start + 1 : end]):  # the usual case
            self.at = end + 1
            return Span(plain, self.file, start + 1, end)
        for found in _DELIMITER.finditer(self.text, start + 1, self.limit):
            char = found[0]
            if char == closer and not opened:
                self.at = found.end()
                return self.span(start + 1, found.start())
            if char == "{":
                opened.append(found.start())
            elif char == "}" and not opened:
                return None
            elif char == "}":
                opened.pop()
        if self.limit == len(self.text):  # so that each of them does not search to the end again
            self.file.unclosed = {*self.file.unclosed, *opened} if opened else self.file.unclosed
        return None

    def options(self, opener: str = "[") -> list[Span]:
        found = []
        while option := self.group(opener):
            found.append(option)
        return found

    def command(self) -> str | None:
        """The name of the next command, in braces or bare."""
        if group := self.group():
            return group.text.strip().removeprefix("\\")
        found = COMMAND.match(self.text, self.next_token(), self.limit)
        if not found:
            return None
        self.at = found.end()
        return found[1]


def comma_list(argument: Span) -> list[Span]:
    """The items of a list that may span lines and hold comments."""
    text = argument.text
    if "%" in text:
        text = re.sub(r"(?<!\\)%.*", lambda comment: " " * len(comment[0]), text)
    items, start = [], argument.start
    for piece in text.split(","):
        if item := piece.strip():
            first = start + piece.index(item)
            items.append(Span(item, argument.file, first, first + len(item)))
        start += len(piece) + 1
    return items
