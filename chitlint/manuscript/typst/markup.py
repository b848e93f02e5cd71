"""Typst's markup mode. ``Code`` adds what follows a ``#``."""

from __future__ import annotations

import re

from chitlint.manuscript.builder import Prose, add_gap
from chitlint.manuscript.document import (
    DISPLAY,
    HEADING,
    OPAQUE,
    Block,
    Citation,
    Cite,
    Span,
    TextFile,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.manuscript.typst.reader import Reader

NAME = r"[\w\u0300-\u036f-][\w\u0300-\u036f.:-]*"
_SPECIAL = re.compile(rf"https?://|//|/\*|@{NAME}|<{NAME}>|---?|-\?|\.\.\.|[\\`$#\[\]*_~\n]")
_LINE_START = re.compile(r"[ \t]*(?:(=+)[ \t]+|(?:[-+/]|\d+\.)[ \t]+|(?=\n))")
_SHORTHANDS = {"--": "–", "---": "—", "-?": "", "...": "…", "~": " "}


class Markup:
    def __init__(self, reader: Reader, file: TextFile, prose: bool) -> None:
        self.reader = reader
        self.document = reader.document
        self.file = file
        self.text = file.text
        self.at = 0
        self.prose = Prose(reader.document.blocks)
        #: The footnotes' blocks, which come last.
        self.notes: list[Block] = []
        #: Above 0, nothing is prose.
        self.unseen = 0 if prose else 1
        #: The name that the enclosing ``let`` defines.
        self.defining = ""
        #: Whether this is among the arguments of ``bibliography``.
        self.in_bibliography = False
        #: Where the open emphasis began.
        self._italics: tuple[int, int] | None = None

    def span(self, start: int, end: int) -> Span:
        return Span(self.text[start:end], self.file, start, end)

    def put(self, text: str, start: int, end: int) -> None:
        if text and not self.unseen:
            self.prose.add(text, self.file, start, end)

    def match(self, pattern: str) -> re.Match[str] | None:
        """Move over a pattern, if it is here."""
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def unclosed(self, start: int, what: str) -> None:
        self.at = len(self.text)
        add_gap(self.document, self.span(start, start + 1), f"{what} is never closed", "Close it.")

    def markup(self, *, is_nested: bool) -> None:
        """Up to the end of the file, or past the bracket that closes a content block."""
        opening, depth = self.at - 1, 0
        outer = None if is_nested and self.text[self.at : self.at + 1] != "=" else self._line()
        while found := _SPECIAL.search(self.text, self.at):
            start, token = found.start(), found[0]
            self.put(self.text[self.at : start], self.at, start)
            self.at = found.end()
            depth += (token == "[") - (token == "]")
            if token == "\n" or (depth < 0 and is_nested):
                if outer is not None:  # a heading ends with its line
                    self.prose.close()
                    self.prose.kind, outer = outer, None
                if token == "]":
                    return
                self.put("\n" * bool(self.prose.length), start, self.at)
                outer = self._line()
            else:
                self._special(token, start)
        self.put(self.text[self.at :], self.at, len(self.text))
        self.at = len(self.text)
        if is_nested:
            self.unclosed(opening, "a bracket")

    def _line(self) -> str | None:
        """Read what starts a line. For a heading, give the kind of block to go back to."""
        if not (found := _LINE_START.match(self.text, self.at)):
            return None
        self.at, outer = found.end(), self.prose.kind
        if self.unseen:
            return None
        self.prose.close()
        if found[1]:
            self.prose.kind, self.prose.level = HEADING, len(found[1])
        return outer if found[1] else None

    def _special(self, token: str, start: int) -> None:
        first = token[0]
        if first == "h":
            self.match(r"(?:[\w!#$%&*+,./:;=?@~'-]|\([^()\s]*\)|\[[^\[\]\s]*\])*(?<![.,;:!?'])")
            self.put(OPAQUE, start, self.at)
        elif first in "/`$":
            self.passive(token, start)
        elif first == "@":
            self._reference(start)
        elif first == "<":
            self.reader.labels.add(token[1:-1])
        elif first == "#":
            self.expression(start)
        elif first == "\\":
            escape = self.match(r"u\{([0-9a-fA-F]{1,5})\}|\S")
            text = chr(int(escape[1], 16)) if escape and escape[1] else escape[0] if escape else " "
            self.put(text if text.isprintable() else " ", start, self.at)
        elif first in "*_":  # inside a word it is a character, and elsewhere emphasis
            is_inside = (
                self.text[start - 1 : start].isalnum()
                and self.text[self.at : self.at + 1].isalnum()
            )
            self.put(token * is_inside, start, self.at)
            if token == "_" and not is_inside and not self.unseen:
                if self._italics:
                    self.prose.italicise(self._italics)
                self._italics = None if self._italics else self.prose.mark()
        else:
            self.put(_SHORTHANDS.get(token, token), start, self.at)

    def passive(self, token: str, start: int) -> None:
        """A comment, raw text or maths, which read alike in markup and in code."""
        if token == "//":
            self.match(r"[^\n]*")
            self.document.add_comment(self.file, start, self.at, self.text[start + 2 : self.at])
            if not self.text[self.text.rfind("\n", 0, start) + 1 : start].strip():
                self.match(r"\n(?=[ \t]*[^\s=+/-])")  # a line of comment parts no paragraph
        elif token == "/*":
            depth = 1
            while depth and (mark := self.match(r"(?s).*?(/\*|\*/|\Z)")) and mark[1]:
                depth += 1 if mark[1] == "/*" else -1
            self.document.add_comment(self.file, start, self.at, self.text[start + 2 : self.at - 2])
        elif token == "`":
            self.at = start
            if not self.match(r"(?s)(`{3,}).*?\1|``|`[^`]*`"):
                self.unclosed(start, "a backtick")
            self.put(OPAQUE, start, self.at)
        else:
            self._maths(start)

    def _maths(self, start: int) -> None:
        self.unseen += 1
        pattern = r'(?s).*?(\\.|"(?:[^"\\]|\\.)*"|//|/\*|[#$])'
        while (found := self.match(pattern)) and found[1] != "$":
            if found[1] == "#":
                self.expression(found.start(1))
            elif found[1][0] == "/":
                self.passive(found[1], found.start(1))
        self.unseen -= 1
        inside = self.text[start + 1 : self.at - 1]
        if not found:
            self.unclosed(start, "a dollar sign")
        elif inside[:1].isspace() and inside[-1:].isspace():
            self.put(DISPLAY, start, self.at)
        else:
            is_simple = re.fullmatch(r"(?:[^\W\d_](?![^\W\d_])|[\d\s.,%<>=+()-])+", inside)
            self.put(inside if is_simple else OPAQUE, start, self.at)

    def _reference(self, start: int) -> None:
        key = self.text[start + 1 : self.at].rstrip(".:")
        self.at = start + 1 + len(key)
        citation = Citation(key, self.file, start + 1, self.at)
        self.reader.references.add(citation)
        self.cite(citation, start, narrative=False)

    def cite(self, citation: Citation, start: int, *, narrative: bool) -> None:
        """Record a citation, with any supplement in brackets after it."""
        self.document.citations.append(citation)
        if self.defining:
            self.reader.defined.append((self.defining, citation))
        if self.match(r"\["):
            citation.locator = self.unseen_content()
        if not self.unseen:
            self.prose.cite(Cite([citation], narrative=narrative), self.file, start, self.at)

    def unseen_content(self) -> str:
        """Read a content block that is no prose, and give its text."""
        start = self.at
        self.unseen += 1
        self.markup(is_nested=True)
        self.unseen -= 1
        return self.text[start : self.at - 1].replace("~", " ").replace("--", "–")

    def expression(self, start: int) -> None:
        """What follows the ``#`` at *start*."""
