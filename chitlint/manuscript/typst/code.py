"""Typst's code mode: enough of it to find content, citations, includes and bibliographies."""

from __future__ import annotations

import re

from chitlint.base.files import suffix
from chitlint.manuscript.builder import Prose, add_gap
from chitlint.manuscript.document import (
    CAPTION,
    CLOSE,
    FOOTNOTE,
    HEADING,
    OPAQUE,
    OPEN,
    PARAGRAPH,
    TABLE,
    Block,
    Citation,
    Span,
)
from chitlint.manuscript.typst import loops
from chitlint.manuscript.typst.markup import NAME, Markup

_STRING = r'"((?:[^"\\]|\\.)*)"'
_WORD = r"[^\W\d][\w-]*"
_TOKEN = re.compile(rf"(?s){_STRING}|<{NAME}>|//|/\*|{_WORD}|[`$\[\](){{}},;\n\"]")
_STATEMENTS = frozenset("let set show import include if for while context return".split())
#: Functions whose content goes on in the paragraph around them.
_INLINE = frozenset(
    """emph strong text underline overline strike highlight smallcaps upper lower sub super box link
    hide""".split()
)
_KINDS = {"table": TABLE, "grid": TABLE, "heading": HEADING, "figure": TABLE, "caption": CAPTION}
_BIBLIOGRAPHIES = ("bibliography", "bibliographyx", "load-bibliography")
#: A function with one of these in its name uses the label that it is given, and does not make it.
_USES_LABEL = re.compile("cit|ref|link|query|locate|selector|counter|quote")
_LITERAL = rf"(?s)\s*(?:(?P<fence>`{{3,}}|`)(?P<raw>.*?)(?P=fence)|{_STRING})"
_SETTINGS = (
    "title",
    "author",
    "authors",
    "keywords",
    "header",
    "footer",
    "affiliations",
    "supplement",
)


class Code(Markup):
    def run(self) -> None:
        self.markup(is_nested=False)
        self.prose.close()
        self.document.blocks += self.notes

    def expression(self, start: int) -> None:
        word = self.match(_WORD)
        if word and word[0] in _STATEMENTS:
            outer = self.defining
            if word[0] == "let" and (name := self.match(rf"\s+({_WORD})")):
                self.defining = outer or name[1]
            self._word(word[0], start, "")
            self._code("", word[0])
            self.defining = outer
        elif word:
            before = self.prose.length
            self._word(word[0], start, "")
            while field := self.match(rf"\.({_WORD})"):
                self._word(field[1], start, "")
            if self.prose.length == before and self.text[self.at - 1] not in ")]":
                self.put(OPAQUE, start, self.at)  # a variable
            self.match(";")
        elif opener := self.match(r"[({]"):
            self._code(")" if opener[0] == "(" else "}", "")
        elif self.match(r"\["):
            self.markup(is_nested=True)
        elif string := self.match(_STRING):
            self.put(string[1], *string.span(1))

    def _code(self, closer: str, function: str) -> None:
        """Up to and past *closer*; with none, a statement, which ends with its line."""
        opening, argument = self.at - 1, ""
        while found := _TOKEN.search(self.text, self.at):
            start, token = found.start(), found[0]
            self.at = found.end()
            if token in ")}]" or (not closer and token in ";\n"):
                if token == "\n" and self.match(r"\s*else\b"):
                    continue
                self.at = self.at if token in (closer, ";") else start
                return
            if token == '"':
                self.unclosed(start, "a string")
            elif token[0] == '"':
                self._string(self.span(*found.span(1)), function, argument)
            elif token[0] == "<":
                if function not in ("", "show") and not _USES_LABEL.search(function + argument):
                    self.reader.labels.add(token[1:-1])
            elif token in ("//", "/*", "`", "$"):
                self.unseen += 1
                self.passive(token, start)
                self.unseen -= 1
            elif token in "({":
                self._code(")" if token == "(" else "}", function)
            elif token == "[":
                self._content(argument or function)
            elif token == ",":
                argument = ""
            elif token not in ";\n":
                if closer == ")" and self.match(":"):
                    argument = token
                else:
                    self._word(token, start, argument)
        self.at = len(self.text)
        if closer:
            self.unclosed(opening, "a bracket")

    def _string(self, string: Span, function: str, argument: str) -> None:
        is_named = function in _BIBLIOGRAPHIES and not argument
        is_named |= function == "read" and self.in_bibliography
        kind = suffix(string.text)
        if kind == ".bib" or (kind in (".yml", ".yaml") and (is_named or "bib" in argument)):
            self.reader.declare(string, is_sure=is_named and not self.defining)
        elif function == "label":
            self.reader.labels.add(string.text)
        elif function == "alexandria" and argument == "prefix":
            self.reader.prefixes.append(string.text)
        elif not _USES_LABEL.search(function):
            self.reader.strings.add(string.text)

    def _written_bibliography(self) -> None:
        """The text after ``bytes``: a literal, or a variable that holds one."""
        at = self.at + 1
        if variable := re.compile(_WORD).match(self.text, at):
            definition = re.search(rf"\blet\s+{variable[0]}\s*=", self.text)
            at = definition.end() if definition else at
        if literal := re.compile(_LITERAL).match(self.text, at):
            text = literal["raw"] or re.sub(r'\\(["\\])', r"\1", literal[3] or "")
            text = re.sub(r"\A\w+(?=\s)", "", text)  # a raw block's language
            self.reader.declare_written(self.span(self.at, self.at + 1), text)

    def _word(self, name: str, start: int, argument: str) -> None:
        """An identifier, with the call and the content blocks that follow it."""
        if name in ("include", "import"):
            self._include(name, start)
        elif name == "cite" and self.text.startswith("(", self.at):
            self._cite(start)
        elif name == "quote" and self.text.startswith(("(", "["), self.at):
            self._quote(start)
        else:
            self.reader.builds_labels |= name == "label" and bool(
                re.match(r'\((?!"[^"]*"\))', self.text[self.at : self.at + 200])
            )
            if name == "bytes" and self.in_bibliography:
                self._written_bibliography()
            outer = self.in_bibliography
            self.in_bibliography |= name in _BIBLIOGRAPHIES
            while opener := self.match(r"[(\[]"):
                self._code(")", name) if opener[0] == "(" else self._content(name)
            self.in_bibliography = outer

    def _include(self, name: str, start: int) -> None:
        if path := self.match(rf"[ \t]*{_STRING}(?![ \t]*\+)"):
            self.prose.close()
            self.reader.include(
                self.span(*path.span(1)), is_prose=name == "include" and not self.unseen
            )
        elif name == "include" and (names := loops.included(self.text, self.at)) is not None:
            self.prose.close()
            for built in names:
                self.reader.include(
                    Span(built, self.file, start, self.at), is_prose=not self.unseen
                )
        elif name == "include":
            cause, fix = "code builds the name of an included file", "Name the file to check it."
            add_gap(self.document, self.span(start, self.at), cause, fix)

    def _content(self, role: str) -> None:
        """A content block, as the function or the argument that takes it has it set."""
        start, outer = self.at - 1, self.prose
        if self.unseen or role in _INLINE:
            since = outer.mark()
            self.markup(is_nested=True)
            if role == "emph":
                outer.italicise(since)
            return
        if role in _SETTINGS:
            self.unseen_content()
            return
        blocks: list[Block] = []
        kind = FOOTNOTE if role == "footnote" else _KINDS.get(role)
        if kind is None and outer.length and role not in _STATEMENTS:
            self.markup(is_nested=True)  # the author's own function, in mid-paragraph
            return
        self.prose = Prose(blocks, kind or (outer.kind if outer.kind != HEADING else PARAGRAPH))
        self.prose.quote, self.prose.level = outer.quote, 1
        self.prose.in_abstract = outer.in_abstract or role == "abstract"
        self.markup(is_nested=True)
        self.prose.close()
        self.prose = outer
        if kind == FOOTNOTE:
            outer.note(blocks, self.file, start, self.at)
            self.notes += blocks
        else:
            outer.close()
            outer.blocks += blocks

    def _arguments(self) -> str:
        """Read a call's arguments, which are no prose, and give their text."""
        start = self.at
        if self.match(r"\("):
            self.unseen += 1
            self._code(")", "")
            self.unseen -= 1
        return self.text[start : self.at]

    def _key(self, arguments: str, offset: int, before: str) -> Citation | None:
        found = re.search(rf"{before}(?:<({NAME})>|label\(\s*{_STRING}\s*\))", arguments)
        if not found:
            return None
        start, end = (offset + at for at in found.span(found.lastindex or 0))
        return Citation(self.text[start:end], self.file, start, end)

    def _cite(self, start: int) -> None:
        offset, labels = self.at, set(self.reader.labels)
        builds = self.reader.builds_labels
        arguments = self._arguments()
        self.reader.labels, self.reader.builds_labels = labels, builds  # these are uses
        if citation := self._key(arguments, offset, ""):
            if supplement := re.search(r'supplement:\s*[\["]([^\]"]*)', arguments):
                citation.locator = supplement[1].replace("~", " ")
            self.cite(
                citation, start, narrative=bool(re.search(r'form:\s*"(?:prose|author)', arguments))
            )

    def _quote(self, start: int) -> None:
        offset, cited = self.at, len(self.document.citations)
        arguments = self._arguments()
        if not self.match(r"\["):
            return
        attributed = self.document.citations[cited:]
        del self.document.citations[cited:]
        is_block, before = re.search(r"block:\s*true", arguments), self.prose.quote
        if is_block and not self.unseen:
            self.prose.close()
            self.reader.quotes += 1
            self.prose.quote = self.reader.quotes
        self.put(OPEN * (not is_block), start, self.at)
        self.markup(is_nested=True)
        self.put(CLOSE * (not is_block), self.at - 1, self.at)
        named = self._key(arguments, offset, r"attribution:\s*")
        for citation in attributed or ([named] if named else []):
            self.cite(citation, self.at - 1, narrative=False)
        if is_block and not self.unseen:
            self.prose.close()
            self.prose.quote = before
