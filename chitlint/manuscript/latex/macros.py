"""The user's own commands: their definitions, and what a use of one expands to."""

from __future__ import annotations

import re

from chitlint.manuscript.document import Span, TextFile
from chitlint.manuscript.latex.arguments import COMMAND, Cursor, comma_list

_NEWCOMMAND = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand",
               "newrobustcmd", "renewrobustcmd")  # fmt: skip
_XPARSE = tuple(f"{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare"))
_NEWENVIRONMENT = ("newenvironment", "renewenvironment")
_XPARSE_ENVIRONMENT = tuple(name.replace("Command", "Environment") for name in _XPARSE)
ENVIRONMENT_DEFINERS = (*_NEWENVIRONMENT, *_XPARSE_ENVIRONMENT)
DEFINERS = frozenset((*_NEWCOMMAND, *_XPARSE, "def", "gdef", "edef", "xdef"))
_LONGEST_NAME = 1_000  # characters; this stops macros that multiply their argument


class Macro:
    """*signature* has a character for each argument: ``{`` required, ``[`` or ``*`` optional."""

    __slots__ = ("signature", "body", "default")

    def __init__(self, signature: str, body: Span, default: Span | None = None) -> None:
        self.signature = signature
        self.body = body
        self.default = default

    def arguments(self, cursor: Cursor) -> list[Span | None]:
        found: list[Span | None] = []
        for kind in self.signature:
            if kind == "*":
                cursor.take("*")
                found.append(None)
            else:
                found.append(cursor.group(kind) or (self.default if kind == "[" else None))
        return found


class Expansion(TextFile):
    """A macro's body with its arguments filled in. It knows where each part was written."""

    def __init__(self, macro: Macro, arguments: list[Span | None], use: Span) -> None:
        self.use = use
        self._parts: list[tuple[int, Span]] = []
        body, pieces, length, done = macro.body, [], 0, 0
        parts: list[Span | None] = []
        for parameter in re.finditer(r"(?<![\\#])#([1-9])", body.text):
            parts.append(_slice(body, done, parameter.start()))
            number = int(parameter[1])
            parts.append(arguments[number - 1] if number <= len(arguments) else None)
            done = parameter.end()
        for part in [*parts, _slice(body, done, len(body.text))]:
            if part and part.text:
                self._parts.append((length, part))
                pieces.append(part.text)
                length += len(part.text)
        super().__init__(use.file.path, "".join(pieces))

    def written_at(self, span: Span) -> Span | None:
        """Where *span* was written; None if it was put together from several places."""
        for offset, part in self._parts:
            if offset <= span.start and span.end <= offset + len(part.text):
                shift = part.start - offset
                return Span(span.text, part.file, span.start + shift, span.end + shift)
        return None

    def pieces(self, span: Span) -> list[Span]:
        """*span* cut where its parts meet."""
        cuts = [offset for offset, _ in self._parts if span.start < offset < span.end]
        ends = zip([span.start, *cuts], [*cuts, span.end], strict=True)
        return [Span(self.text[start:end], self, start, end) for start, end in ends]


def _slice(span: Span, start: int, end: int) -> Span:
    return Span(span.text[start:end], span.file, span.start + start, span.start + end)


def written(span: Span) -> Span | None:
    """*span* in a real file, unless a macro built it."""
    found: Span | None = span
    while found and isinstance(found.file, Expansion):
        found = found.file.written_at(found)
    return found


def used(span: Span) -> Span:
    """*span* in the text being read: itself, or else the use of the macro that produced it."""
    use = span
    while isinstance(use.file, Expansion):
        use = use.file.use
    source = written(span)
    if source and source.file is use.file and use.start <= source.start <= source.end <= use.end:
        return source
    return Span(span.text, use.file, use.start, use.end)


def parse_definition(definer: str, cursor: Cursor) -> tuple[str, Macro] | None:
    """Move over a definition; give the name and the macro."""
    cursor.take("*")
    name = cursor.command()
    signature, default = "", None
    if definer in (*_NEWCOMMAND, *_NEWENVIRONMENT):
        options = cursor.options()
        count = options[0].text.strip() if options else ""
        signature = "{" * int(count) if count in tuple("123456789") else ""
        if len(options) > 1:
            signature, default = "[" + signature[1:], options[1]
    elif definer in (*_XPARSE, *_XPARSE_ENVIRONMENT):
        specification = cursor.group()
        letters = re.sub(r"\{[^{}]*\}|[\s+!>]", "", specification.text if specification else "")
        signature = "".join({"o": "[", "O": "[", "s": "*"}.get(c, "{") for c in letters)
    else:
        end = cursor.find("{", cursor.at)
        parameters = re.findall(r"(\[?)#\d", cursor.text[cursor.at : end])
        signature, cursor.at = "".join(opener or "{" for opener in parameters), end
    body = cursor.group()
    return (name, Macro(signature, body, default)) if name and body else None


def needed(stored: dict[str, list[str]], aliases: dict[str, str], text: str) -> dict[str, Macro]:
    """Rebuild the stored macros that *text* uses, and those that they use in turn."""

    def detached(text: str) -> Span:
        return Span(text, TextFile("", text), 0, len(text))

    found: dict[str, Macro] = {}
    waiting = [text]
    while waiting:
        text = waiting.pop()
        names = {aliases.get(name, name) for name in COMMAND.findall(text)}
        names.update(map(" ".join, re.findall(r"\\(begin|end)\s*\{([^{}]*)\}", text)))
        for name in (name for name in names if name in stored and name not in found):
            signature, body, default = stored[name]
            found[name] = Macro(signature, detached(body), detached(default) if default else None)
            waiting += [body, default or ""]
    return found


def loop_items(items: Span) -> list[Span]:
    """The values of a ``\\foreach``, with ``1,...,5`` written out."""
    found: list[Span] = []
    for item in comma_list(items):
        ends = [span.text for span in found[-2:]] + [item.text]
        if re.fullmatch(r"[0-9]{1,3},\.\.\.,[0-9]{1,3}", ",".join(ends)):
            dots, numbers = found.pop(), range(int(ends[0]) + 1, int(ends[2]))
            found += (Span(str(n), dots.file, dots.start, dots.end) for n in numbers)
        found.append(item)
    return found


def expand_text(text: str, macros: dict[str, Macro]) -> str:
    """*text* with its macros replaced, as in a file's name."""
    for _ in range(4):
        cursor, pieces = Cursor(TextFile("", text), 0, len(text)), []
        while command := COMMAND.search(text, cursor.at):
            pieces.append(text[cursor.at : command.start()])
            cursor.at = command.end()
            if macro := macros.get(command[1] or ""):
                use = cursor.span(*command.span())
                pieces.append(Expansion(macro, macro.arguments(cursor), use).text)
            else:
                pieces.append(command[0])
        text = "".join([*pieces, text[cursor.at :]])[:_LONGEST_NAME]
    return text.replace("{", "").replace("}", "").strip().strip('"')
