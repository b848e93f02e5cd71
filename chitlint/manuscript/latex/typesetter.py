"""Reads LaTeX for its prose as well as its structure."""

from __future__ import annotations

import re
from typing import Any

from chitlint.base import tex
from chitlint.base.decoding import WESTERN
from chitlint.base.files import Files, suffix
from chitlint.base.patterns import lazy
from chitlint.manuscript.builder import Prose
from chitlint.manuscript.document import (
    CAPTION,
    CLOSE,
    DISPLAY,
    FOOTNOTE,
    HEADING,
    OPAQUE,
    OPEN,
    TABLE,
    Block,
    Cite,
    Document,
    Span,
)
from chitlint.manuscript.latex import macros
from chitlint.manuscript.latex import vocabulary as words
from chitlint.manuscript.latex.arguments import Cursor
from chitlint.manuscript.latex.scanner import Scanner

_SPECIAL = lazy(r"""[{}~&$]|\n[ \t]*\n\s*|``?|''|---?|,,|<<|>>|"[`'<>=\-|~""aouAOUs]?""")
_LIGATURES = {"``": "“", "''": "”", "`": "‘", "--": "–", "---": "—", ",,": "„", "<<": "«",
              ">>": "»", "~": " ", "&": " ", "{": "", "}": ""}  # fmt: skip
_GERMAN = {'"`': "„", "\"'": "“", '"<': "«", '">': "»", '"=': "-", '"~': "-", '"-': "", '"|': "",
           '""': "", '"s': "ß", **{f'"{c}': tex.accented('"', c) for c in "aouAOU"}}  # fmt: skip
_MATHS_END = lazy(r"\\[)\]]|\\.|%.*|\$\$?|\n[ \t]*\n")
_DESCRIPTION = lazy(r"(?:\A|,)\s*description\s*=\s*(?=\{)")
_LONGEST_MATHS = 20_000  # characters
_LETTER = lazy(r"\s*(?:\{\s*\\?([^\W\d_]?)\s*\}|\\([ij]) ?|([^\W\d_]))")


class Typesetter(Scanner):
    def __init__(self, files: Files, path: str, legacy: tuple[str, ...] = WESTERN) -> None:
        super().__init__(files, path, legacy)
        self._prose = Prose(self.document.blocks)
        self._unseen = 0
        self._in_preamble = False
        self._german: bool | None = None
        self._quotes = 0
        #: Each open environment, with the kind and quote number to go back to.
        self._environments: list[tuple[str, str, int]] = []
        self._quote_cites: list[tuple[Cite, Span]] = []
        self._aside: list[Block] = []
        #: The include commands that led here, and the start of the outermost open picture.
        self._inputs: list[Span] = []
        self._picture: Span | None = None

    def read(self) -> Document:
        document = super().read()
        self._finish_prose()
        return document

    def _finish_prose(self) -> None:
        self._prose.close()
        self.document.blocks += self._aside

    def state(self) -> dict[str, Any]:
        return super().state() | {"german": self._uses_german()}

    def restore(self, state: dict[str, Any], text: str) -> None:
        super().restore(state, text)
        self._german = state["german"]

    @property
    def _silent(self) -> bool:
        return self._unseen > 0 or self._in_preamble

    def _put(self, text: str, span: Span) -> None:
        if not self._silent:
            span = macros.used(span)
            self._prose.add(text, span.file, span.start, span.end)

    def _copy(self, span: Span) -> None:
        if isinstance(span.file, macros.Expansion):
            for piece in span.file.pieces(span):
                self._put(piece.text, piece)
        elif span.text:
            self._prose.add(span.text, span.file, span.start, span.end)

    def _advance(self, cursor: Cursor, end: int) -> None:
        if self._silent or suffix(cursor.file.path) in (".cls", ".sty"):
            cursor.at = max(cursor.at, end)
        while cursor.at < end:
            found = _SPECIAL.search(cursor.text, cursor.at, end)
            self._copy(cursor.span(cursor.at, found.start() if found else end))
            cursor.at = found.end() if found else end
            if found:
                self._special(cursor, cursor.span(*found.span()))

    def _special(self, cursor: Cursor, span: Span) -> None:
        if span.text == "$":
            display = cursor.text.startswith("$", cursor.at)
            cursor.at += display
            self._maths(cursor, span.start, "$$" if display else "$")
        elif span.text[0] == "\n":
            self._prose.close()
        elif span.text[0] != '"':
            self._put(_LIGATURES[span.text], span)
        elif span.text in _GERMAN and (span.text == '"`' or self._uses_german()):
            self._put(_GERMAN[span.text], span)
        else:
            cursor.at = span.start + 1
            self._copy(cursor.span(span.start, cursor.at))

    def _uses_german(self) -> bool:
        if self._german is None:
            option = re.compile(r"^[^%\n]*\\(?:usepackage|documentclass)[^\n%]*german", re.M)
            texts = [file.text for file in self.document.files.values()]
            self._german = any('"`' in t or ("german" in t and option.search(t)) for t in texts)
        return self._german

    def _maths(self, cursor: Cursor, start: int, closer: str) -> None:
        if cursor.text.find(closer, cursor.at, min(cursor.limit, cursor.at + _LONGEST_MATHS)) < 0:
            return
        for found in _MATHS_END.finditer(cursor.text, cursor.at, cursor.limit):
            if found[0][0] == "\n":
                return
            if found[0].startswith(closer):
                inside = cursor.span(cursor.at, found.start())
                cursor.at = found.start() + len(closer)
                text = DISPLAY if closer in ("$$", "\\]") else tex.maths_to_text(inside.text)
                self._put(OPAQUE if text is None else text, cursor.span(start, cursor.at))
                self._scan_unseen(inside)
                return

    def _comment(self, cursor: Cursor) -> None:
        """A comment takes its line end with it, unless an empty line follows."""
        following = cursor.text[cursor.at + 1 : cursor.find("\n", cursor.at + 1)]
        if following.strip():
            cursor.at += 1 + len(following) - len(following.lstrip())

    def _scan_unseen(self, span: Span) -> None:
        self._unseen += 1
        try:
            self.scan(Cursor.inside(span))
        finally:
            self._unseen -= 1

    def _opaque(self, span: Span) -> None:
        self._put(OPAQUE, span)

    def _wants_prose(self) -> bool:
        self._prose.close()
        return not self._silent

    def _preamble(self) -> None:
        self._in_preamble = True

    def _other(self, name: str, cursor: Cursor, start: int) -> None:
        if self._environments and words.HEADINGS.get(name, 4) < 4 and not self._in_preamble:
            self._close_environments(cursor.span(start, cursor.at))
        if name in words.GLOSSARY_ENTRIES and not self._unseen:
            self._glossary_entry(name, cursor)
        elif name == "abstract" and self._in_preamble and (body := cursor.group()):
            self._printed_elsewhere(body)
        elif self._silent:
            return
        elif name in tex.ACCENTS and (
            letter := _LETTER.match(cursor.text, cursor.at, cursor.limit)
        ):
            cursor.at = letter.end()
            base = letter[1] or letter[2] or letter[3] or ""
            self._put(tex.accented(name, base), cursor.span(start, cursor.at))
        elif name in ("(", "["):
            self._maths(cursor, start, "\\)" if name == "(" else "\\]")
        elif name in ("\\", "tabularnewline") and self._prose.kind == TABLE:
            self._prose.close()
        elif name in tex.SYMBOLS:
            self._put(tex.SYMBOLS[name], cursor.span(start, cursor.at))
            if name == "\\" and cursor.text.startswith("[", cursor.at):
                self._skip_arguments(cursor, 0)
        elif name in words.HEADINGS or name in words.CAPTIONS or name in words.FOOTNOTES:
            self._apart(name, cursor, start)
        elif name in words.ITALICS and cursor.text.startswith("{", cursor.at):
            since = self._prose.mark()
            if body := cursor.group():
                self.scan(Cursor.inside(body))
                self._prose.italicise(since)
        elif name in words.QUOTES:
            self._quote_command(name, cursor, start)
        elif name in ("epigraph", "qitem", "dictum"):
            self._epigraph(name, cursor, start)
        elif name in words.BREAKS:
            self._prose.close()
            cursor.options("<")
            self._skip_arguments(cursor, 0)
        elif name in words.UNSEEN:
            self._skip_arguments(cursor, words.UNSEEN[name])
        elif name == "tikzstyle":
            cursor.group()
            cursor.take("+")
            cursor.take("=")
            cursor.options()
        elif name in words.GENERATED:
            self._skip_arguments(cursor, 1)
            self._opaque(cursor.span(start, cursor.at))
        elif name in ("textelp", "textins", "SI", "qty"):
            self._edited(name, cursor, start)
        elif name not in words.INVISIBLE:
            if cursor.text.startswith(("[", "*"), cursor.at):
                self._skip_arguments(cursor, 0)
            at = cursor.next_token()
            if not cursor.text.startswith("{", at) or cursor.text.startswith("{}", at):
                self._opaque(cursor.span(start, cursor.at))

    def _close_environments(self, place: Span) -> None:
        """A table or a picture that seems never to end must not swallow the next section."""
        names = [name for name, _, _ in self._environments]
        if names and "thebibliography" not in names:
            self._picture = None
            while self._environments:
                self._leave(self._environments[-1][0], place)

    def _skip_arguments(self, cursor: Cursor, count: int) -> None:
        cursor.take("*")
        arguments: list[Span | None] = [*cursor.options()]
        for _ in range(count):
            arguments += [*cursor.options(), cursor.group()]
        for argument in arguments:
            if argument and "\\" in argument.text:
                self._scan_unseen(argument)

    def _edited(self, name: str, cursor: Cursor, start: int) -> None:
        """csquotes' omissions and insertions, and siunitx's number with a generated unit."""
        self._skip_arguments(cursor, 0)
        text = tex.to_text(argument.text) if (argument := cursor.group()) else ""
        if name == "textelp":
            text = f"[…] [{text}]" if text else "[…]"
        elif name == "textins":
            text = f"[{text}]"
        else:
            cursor.group()
            text += " " + OPAQUE
        self._put(text, cursor.span(start, cursor.at))

    def _apart(self, name: str, cursor: Cursor, start: int) -> None:
        """A heading, caption or footnote: a block of its own."""
        cursor.options("<")
        self._skip_arguments(cursor, name == "captionof")
        if not (body := cursor.group()):
            return
        kind = HEADING if name in words.HEADINGS else FOOTNOTE
        kind = CAPTION if name in words.CAPTIONS else kind
        blocks: list[Block] = []
        outer, self._prose = self._prose, Prose(blocks, kind)
        self._prose.level = words.HEADINGS.get(name, 0)
        depth = len(self._environments)
        try:
            self.scan(Cursor.inside(body))
        finally:
            while len(self._environments) > depth:
                self._leave(self._environments[-1][0], body)
            self._prose.close()
            self._prose = outer
        if kind == FOOTNOTE:
            whole = macros.used(cursor.span(start, cursor.at))
            outer.note(blocks, whole.file, whole.start, whole.end)
            self._aside += blocks
        else:
            outer.close()
            outer.blocks += blocks

    def _glossary_entry(self, name: str, cursor: Cursor) -> None:
        cursor.group()
        fields = cursor.group()
        body = cursor.group() if name.startswith("long") else None
        if fields and not body and (found := _DESCRIPTION.search(fields.text)):
            inside = Cursor.inside(fields)
            inside.at += found.end()
            if body := inside.group():
                self._scan_unseen(cursor.span(fields.start, fields.start + found.start()))
                self._printed_elsewhere(body)
                self._scan_unseen(cursor.span(inside.at, fields.end))
                return
        if fields:
            self._scan_unseen(fields)
        if body:
            self._printed_elsewhere(body)

    def _printed_elsewhere(self, body: Span) -> None:
        """Prose that even the preamble may hold."""
        self._prose.close()
        was_in_preamble, self._in_preamble = self._in_preamble, False
        self.scan(Cursor.inside(body))
        self._prose.close()
        self._in_preamble = was_in_preamble

    def _quote_command(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.take("*")
        for _ in range(words.QUOTES[name]):
            cursor.group()
        options = cursor.options()
        if body := cursor.group():
            before = self._open_quote(name, cursor.span(start, body.start))
            self.scan(Cursor.inside(body))
            if "block" not in name:
                self._put(CLOSE, cursor.span(body.end, cursor.at))
            if options:  # the source, which is printed last
                self._put("(", options[0])
                self.scan(Cursor.inside(options[0]))
                self._put(")", options[0])
            self._set_quote(before)

    def _epigraph(self, name: str, cursor: Cursor, start: int) -> None:
        """A block quotation, with the citations in its attribution."""
        source = cursor.group("[")  # KOMA-Script's \dictum has it first
        body = cursor.group()
        source = source if name == "dictum" else cursor.group()
        if not body:
            return
        before = self._open_quote("block", cursor.span(start, body.start))
        self.scan(Cursor.inside(body))
        cited = len(self.document.citations)
        if source:
            self._scan_unseen(source)
        if source and (citations := self.document.citations[cited:]):
            self._put_cite(Cite(citations, narrative=False), source)
        self._set_quote(before)

    def _open_quote(self, name: str, opening: Span) -> int:
        """Start a quotation; give the quote number to go back to."""
        before = self._prose.quote
        if "block" in name:
            self._quotes += 1
            self._set_quote(before or self._quotes)
        else:
            self._put(OPEN, opening)
        return before

    def _set_quote(self, number: int) -> None:
        if number != self._prose.quote:
            self._prose.close()
            self._prose.quote = number

    def _cited(self, name: str, cite: Cite, quoted: Span | None, whole: Span) -> None:
        if self._silent:
            super()._cited(name, cite, quoted, whole)
        elif name.endswith("displaycquote"):
            self._quote_cites.append((cite, whole))
        elif quoted:
            before = self._open_quote(name, Span("", whole.file, whole.start, quoted.start))
            self.scan(Cursor.inside(quoted))
            if "block" not in name:
                self._put(CLOSE, Span("", whole.file, quoted.end, whole.end))
            self._put_cite(cite, whole)
            self._set_quote(before)
        else:
            self._put_cite(cite, whole)

    def _put_cite(self, cite: Cite, whole: Span) -> None:
        for citation in cite.citations:
            citation.prefix = tex.to_text(citation.prefix.replace("~", " "))
            citation.locator = tex.to_text(citation.locator.replace("~", " ").replace("--", "–"))
        whole = macros.used(whole)
        self._prose.cite(cite, whole.file, whole.start, whole.end)

    def _include(self, target: Span, folder: str, *, imports: bool) -> None:
        self._inputs.append(macros.used(target))
        super()._include(target, folder, imports=imports)
        self._inputs.pop()

    def _end_picture(self, end: Span) -> None:
        """One that a macro's body holds cannot be compiled without the macro's arguments."""
        start, self._picture = self._picture, None
        if start and start.file is end.file and not isinstance(end.file, macros.Expansion):
            from chitlint.manuscript.latex import pictures

            span = Span(end.file.text[start.start : end.end], end.file, start.start, end.end)
            self.document.pictures.append(pictures.described(self.document, span, self._inputs))

    def _enter(self, environment: str, cursor: Cursor, start: int) -> None:
        prose = self._prose
        if environment == "document":
            self._close_environments(cursor.span(start, cursor.at))
            self._in_preamble = False
            return
        self._environments.append((environment, prose.kind, prose.quote))
        if environment == "tikzpicture" and not self._picture and not self._in_preamble:
            self._picture = cursor.span(start, cursor.at)
        if environment in words.MATHS_ENVIRONMENTS:
            self._put(DISPLAY, cursor.span(start, cursor.at))
        if environment in words.MATHS_ENVIRONMENTS or environment in words.UNSEEN_ENVIRONMENTS:
            self._unseen += 1
        if self._silent:
            return
        if environment not in words.INLINE_ENVIRONMENTS:
            prose.close()
        prose.in_abstract |= environment == "abstract"
        if environment in words.QUOTE_ENVIRONMENTS:
            self._open_quote("block", cursor.span(start, cursor.at))
        elif environment in words.TABLE_ENVIRONMENTS:
            prose.kind = TABLE
        if environment == "displayquote" and (source := cursor.group("[")):
            cited = len(self.document.citations)
            self._scan_unseen(source)
            if citations := self.document.citations[cited:]:
                self._quote_cites.append((Cite(citations, narrative=False), source))
        count = words.ENVIRONMENT_ARGUMENTS.get(environment, 0)
        if count or (cursor.text.startswith("[", cursor.at) and "cquote" not in environment):
            self._skip_arguments(cursor, count)

    def _leave(self, environment: str, whole: Span) -> None:
        if all(name != environment for name, _, _ in self._environments):
            return
        while True:
            name, kind, quote = self._environments.pop()
            if name in words.MATHS_ENVIRONMENTS or name in words.UNSEEN_ENVIRONMENTS:
                self._unseen -= 1
            elif not self._silent and name not in words.INLINE_ENVIRONMENTS:
                if name in words.QUOTE_ENVIRONMENTS and self._quote_cites:
                    self._put_cite(self._quote_cites.pop()[0], whole)
                self._prose.close()
                self._prose.kind, self._prose.quote = kind, quote
                self._prose.in_abstract &= name != "abstract"
            if name == "tikzpicture" and all(other[0] != name for other in self._environments):
                self._end_picture(whole)
            if name == environment:
                return
