"""Reads LaTeX for its structure: citations, bibliographies, includes and macros.

``Typesetter`` adds the prose, through the methods at the end of ``Scanner``.
"""

from __future__ import annotations

import posixpath
import re

from chitlint.base.decoding import declared_encoding
from chitlint.base.files import Files, folders_above, join, stem, suffix
from chitlint.manuscript.builder import add_gap, open_file, open_include
from chitlint.manuscript.document import (
    BIBER,
    BIBTEX,
    UNKNOWN,
    Citation,
    Cite,
    Declaration,
    Document,
    Span,
    TextFile,
)
from chitlint.manuscript.latex import citations, macros
from chitlint.manuscript.latex.arguments import COMMAND, Cursor, comma_list
from chitlint.manuscript.latex.conditionals import Conditionals

_VERBATIM = ("verbatim", "Verbatim", "BVerbatim", "LVerbatim", "lstlisting", "minted", "comment",
             "spverbatim", "CCSXML", "pycode", "luacode", "markdown")  # fmt: skip
_INCLUDES = ("input", "include", "subfile", "subfileinclude", "includestandalone", "SweaveInput")
_IMPORTS = ("import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom")
#: Files of the TeX distribution that documents input by name.
_DISTRIBUTED = ("glyphtounicode", "epsf", "xy", "xypic", "pdfcolor", "insbox", "ushyphex")
#: Definitions whose bodies are not followed, with the number of braced arguments to pass over.
_UNFOLLOWED = {"newenvironment": 3, "renewenvironment": 3, "NewDocumentEnvironment": 4,
               "patchcmd": 5, "pdfstringdefDisableCommands": 1, "detokenize": 1}  # fmt: skip
_MOST_EXPANSIONS = 200_000


class _EndOfFile(Exception):
    """``\\endinput`` or ``\\end{document}``."""


class Scanner:
    def __init__(self, files: Files, path: str) -> None:
        self.files = files
        self.document = Document(path)
        self.document.is_root = False
        self._root_folder = posixpath.dirname(path)
        self._imported: list[str] = []
        self._encoding: str | None = None
        self._macros: dict[str, macros.Macro] = {}
        self._aliases: dict[str, str] = {}
        self._expanding: list[str] = []
        self._expansions = 0
        self._shapes = dict(citations.SHAPES)
        self._verbatim = set(_VERBATIM)
        self._written: dict[str, str] = {}
        self._conditionals = Conditionals()
        self._handlers = {
            **dict.fromkeys(macros.DEFINERS, self._define),
            **dict.fromkeys(_UNFOLLOWED, self._pass_over),
            **dict.fromkeys(_INCLUDES, self._input),
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(("let", "LetLtxMacro", "NewCommandCopy"), self._let),
            **dict.fromkeys(("verb", "Verb", "lstinline", "mintinline", "mint"), self._verb),
            **dict.fromkeys(("url", "href", "path", "nolinkurl", "doi"), self._url),
            **dict.fromkeys(("usepackage", "RequirePackage", "LoadClass"), self._package),
            **dict.fromkeys(("bibliography", "nobibliography"), self._bibliography),
            **dict.fromkeys(("addbibresource", "addglobalbib", "addsectionbib"), self._resource),
            **dict.fromkeys(("bibitem", "defbibentryset", "harvarditem"), self._bibitem),
            **dict.fromkeys(("DeclareCiteCommand", "DeclareMultiCiteCommand"), self._declare_cite),
            **dict.fromkeys(
                ("lstnewenvironment", "DefineVerbatimEnvironment", "excludecomment", "newminted"),
                self._declare_verbatim,
            ),
            "includecomment": self._declare_verbatim,
            "PassOptionsToPackage": self._pass_options,
            "newcites": self._newcites,
            "documentclass": self._documentclass,
            "begin": self._begin,
            "end": self._end,
            "endinput": self._endinput,
            "string": self._string,
        }

    def read(self) -> Document:
        document = self.document
        if file := open_file(document, self.files, document.path):
            self._encoding = declared_encoding(file.text[:20_000].encode())
            self._read_file(file)
        for declaration in document.declarations:
            declaration.content = self._written.get(declaration.path)
        if document.processor == UNKNOWN and document.declarations and document.is_root:
            document.processor = BIBTEX if not document.gaps else UNKNOWN
        return document

    def _read_file(self, file: TextFile) -> None:
        if suffix(file.path) == ".rnw":
            chunk = r"(?ms)^<<[^\n]*>>=.*?^@"
            blanked = re.sub(chunk, lambda code: re.sub(".", " ", code[0]), file.text)
            file.lines  # noqa: B018  (keeps the lines as written, for display)
            file.text = blanked
        try:
            self.scan(Cursor(file, 0, len(file.text)))
        except _EndOfFile:
            pass

    def scan(self, cursor: Cursor) -> None:
        text, limit = cursor.text, cursor.limit
        while found := COMMAND.search(text, cursor.at, limit):
            self._advance(cursor, found.start())
            if cursor.at > found.start():  # the command was inside something that was skipped
                continue
            cursor.at = found.end()
            if found[1]:
                self._command(found[1], cursor, found.start())
            else:
                comment = found[0].lstrip("%")
                self.document.add_comment(cursor.file, found.start(), found.end(), comment)
                self._comment(cursor)
        self._advance(cursor, limit)

    def _command(self, name: str, cursor: Cursor, start: int) -> None:
        name = self._aliases.get(name, name)
        if name in self._shapes:
            self._cite(name, self._shapes[name], cursor, start)
        elif handler := self._handlers.get(name):
            handler(name, cursor, start)
        elif name in self._macros and name not in self._expanding and not self._is_builtin(name):
            self._expand(name, cursor, start)
        elif not self._conditionals.handle(name, cursor):
            self._other(name, cursor, start)

    # Citations and bibliographies

    def _cite(self, name: str, shape: str, cursor: Cursor, start: int) -> None:
        items, quoted = citations.parse(cursor, shape)
        if not items and cursor.text.startswith("{", cursor.next_token()):
            self._unclosed(cursor, start, f"the brace after `\\{name}`")
        cite = Cite([], narrative=citations.is_narrative(name))
        for item in items:
            keys = [self._citation(key) for key in comma_list(item.keys) if key.text != "*"]
            # A wrapper may pass one list on twice, as in \citeauthor{#1}'s (\citeyear{#1}).
            recent = self.document.citations[-len(keys) :]
            if [(k.file, k.start) for k in keys] != [(k.file, k.start) for k in recent]:
                self.document.citations += keys
            if keys:
                keys[0].prefix = item.prefix.text if item.prefix else ""
                keys[-1].locator = item.locator.text if item.locator else ""
            cite.citations += keys
            for note in (item.prefix, item.locator):
                if note and "\\" in note.text:
                    self._scan_unseen(note)
        if cite.citations and name != "nocite":
            self._cited(name, cite, quoted, cursor.span(start, cursor.at))

    def _unclosed(self, cursor: Cursor, start: int, what: str) -> None:
        place = macros.used(cursor.span(start, cursor.at))
        add_gap(self.document, place, f"{what} is never closed", "Close it.")

    def _citation(self, key: Span) -> Citation:
        where = macros.written(key)
        built = where is None or "\\" in key.text or "#" in key.text
        where = where or macros.used(key)
        name = macros.expand_text(key.text, self._macros) if built else key.text
        doubt = "a macro builds this key" if built else ""
        return Citation(name, where.file, where.start, where.end, doubt)

    def _bibitem(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.options("<")
        cursor.options()
        for _ in range(2 if name == "harvarditem" else 0):
            cursor.group()
        if key := cursor.group():
            self.document.references.append({"id": key.text.strip()})

    def _bibliography(self, name: str, cursor: Cursor, start: int) -> None:
        if names := cursor.group():
            for item in comma_list(names):
                self._declare(item)

    def _resource(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.options()
        if self.document.processor == UNKNOWN:
            self.document.processor = BIBER
        if resource := cursor.group():
            self._declare(resource)

    def _declare(self, name: Span) -> None:
        text = self._file_name(name.text)
        file_name = text if suffix(text) in (".bib", ".bibtex") else text + ".bib"
        # BIBINPUTS and the build's working folder are unknown, so the folders above count too.
        folders = [*self._folders(), *folders_above(name.file.path)]
        candidates = [self.files.locate(folder, file_name) for folder in folders]
        path = next(filter(self.files.is_file, candidates), candidates[len(self._imported[-1:])])
        doubt = ""
        if "\\" in text or "#" in text:
            doubt = "a macro builds its name"
        elif "://" in text or "*" in text:
            doubt = "the build fetches or collects it"
        self.document.declarations.append(Declaration(path, macros.used(name), doubt))

    def _declare_cite(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.take("*")
        if command := cursor.command():
            self._shapes[command] = "k+" if "Multi" in name else "k"
        for _ in range(2 if "Multi" in name else 4):
            cursor.options()
            cursor.command()

    def _newcites(self, name: str, cursor: Cursor, start: int) -> None:
        """multibib makes a family of commands for each name."""
        names = cursor.group()
        for item in comma_list(names) if names else []:
            for command in ("cite", "citep", "citet", "nocite", "bibliography"):
                self._aliases[command + item.text] = command

    # Files

    def _file_name(self, text: str) -> str:
        text = text.replace("\\jobname", stem(self.document.path)).replace("\\subfix", "")
        return macros.expand_text(text.replace("\\string", ""), self._macros)

    def _folders(self) -> list[str]:
        return [*self._imported[-1:], self._root_folder]

    def _input(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.options()
        target = cursor.group()
        if not target and name == "input":
            at = cursor.next_token()
            if bare := re.compile(r"[^\s{}%\\]+").match(cursor.text, at, cursor.limit):
                target, cursor.at = cursor.span(at, bare.end()), bare.end()
        if target:
            self._include(target, "", imports=name.startswith("subfile"))

    def _import(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.take("*")
        folder, target = cursor.group(), cursor.group()
        if folder and target:
            self._include(target, self._file_name(folder.text), imports=True)

    def _include(self, target: Span, folder: str, *, imports: bool) -> None:
        name = posixpath.join(folder, self._file_name(target.text))
        where = macros.used(target)
        where.text = name
        if "\\" in name or "#" in name or name.startswith("|"):
            cause = f"a macro builds the name of the included file `{name}`"
            add_gap(self.document, where, cause, "Name the file on the command line to check it.")
            return
        folders = [*self._folders(), *folders_above(where.file.path)]
        candidates = [self.files.locate(f, name + end) for f in folders for end in (".tex", "")]
        if not any(map(self.files.is_file, candidates)) and (
            stem(name) in _DISTRIBUTED or not self._written.keys().isdisjoint(candidates)
        ):
            return
        if file := open_include(self.document, self.files, where, candidates, self._encoding):
            outer = self._imported
            if imports:
                here = posixpath.dirname(file.path)
                nested = target.text.count("/") if folder else 0
                self._imported = [join(here, *[".."] * nested)]
            self._read_file(file)
            self._imported = outer

    def _documentclass(self, name: str, cursor: Cursor, start: int) -> None:
        before = cursor.at
        cursor.options()
        kind = cursor.group()
        if cursor.file.path == self.document.path:
            self.document.is_root = not kind or kind.text != "subfiles"
        cursor.at = before
        self._preamble()
        self._package(name, cursor, start)

    def _package(self, name: str, cursor: Cursor, start: int) -> None:
        """Note biblatex's back end, and read the project's own class and style files."""
        options = "".join(option.text for option in cursor.options())
        names = cursor.group()
        for package in comma_list(names) if names else []:
            if package.text.startswith("biblatex"):
                self._use_biblatex(options)
            ending = ".cls" if name in ("documentclass", "LoadClass") else ".sty"
            path = join(self._root_folder, self._file_name(package.text) + ending)
            if path not in self.document.files and self.files.is_file(path):
                self._read_style(path)

    def _read_style(self, path: str) -> None:
        document = self.document
        cited, declared = len(document.citations), len(document.declarations)
        gaps = len(document.gaps)
        outer, self._conditionals = self._conditionals, Conditionals()
        if file := open_file(document, self.files, path, "latin-1"):
            self._read_file(file)
        outer.switches = dict.fromkeys(self._conditionals.switches) | outer.switches
        self._conditionals = outer
        # Class code runs under conditions that cannot be followed here.
        del document.gaps[gaps:]
        for citation in document.citations[cited:]:
            citation.doubt = "it stands in a class or style file"
        for declaration in document.declarations[declared:]:
            declaration.doubt = "a class or style file names it"

    def _pass_options(self, name: str, cursor: Cursor, start: int) -> None:
        options, package = cursor.group(), cursor.group()
        if options and package and package.text == "biblatex":
            self._use_biblatex(options.text)

    def _use_biblatex(self, options: str) -> None:
        if re.search(r"(?m)^[^%\n]*backend\s*=\s*\{?bibtex", options):
            self.document.processor = BIBTEX
        elif self.document.processor == UNKNOWN:
            self.document.processor = BIBER

    def _endinput(self, name: str, cursor: Cursor, start: int) -> None:
        if "\\fi" not in cursor.text[cursor.at : cursor.find("\n", cursor.at)]:  # else a guard
            raise _EndOfFile

    # Macros

    def _define(self, name: str, cursor: Cursor, start: int) -> None:
        if not (definition := macros.parse_definition(name, cursor)):
            return
        command, macro = definition
        if command == "csname" or (name == "providecommand" and command in self._macros):
            return
        in_style = suffix(cursor.file.path) in (".cls", ".sty")
        body = macro.body.text
        if in_style and "@" in body and "cite" not in body and "bibliograph" not in body:
            return  # a class's internals, whose expansion is not the author's prose
        if name == "newcommand" and not in_style:
            self._shapes.pop(command, None)  # so no package defines it: it is the user's own
        self._aliases.pop(command, None)
        self._macros[command] = macro

    def _let(self, name: str, cursor: Cursor, start: int) -> None:
        new = cursor.command()
        cursor.take("=")
        old = cursor.command()
        if not new or not old or new in (*self._shapes, *self._handlers, "csname"):
            return
        old = self._aliases.get(old, old)
        if old in self._macros and old not in self._shapes:
            self._macros[new] = self._macros[old]
        elif not self._is_builtin(new):
            self._aliases[new] = old

    def _expand(self, name: str, cursor: Cursor, start: int) -> None:
        macro = self._macros[name]
        last = macro.body.text.strip().rpartition("\\")[2].rstrip("*")
        last = self._aliases.get(last, last)
        takes_more = last in self._shapes or last in self._macros or last in _INCLUDES
        if takes_more and not macro.signature:  # \newcommand{\ct}{\citet}: the keys follow it
            self._expanding.append(name)
            self._command(last, cursor, start)
            self._expanding.pop()
            return
        arguments = macro.arguments(cursor)
        self._expansions += 1
        use = cursor.span(start, cursor.at)
        if self._expansions == _MOST_EXPANSIONS:
            cause = "its macros expand without end"
            add_gap(self.document, macros.used(use), cause, "Simplify their definitions.")
        if self._expansions >= _MOST_EXPANSIONS:
            return
        expansion = macros.Expansion(macro, arguments, use)
        # Only the body may not use the macro again; an argument may.
        nested = any(argument and "\\" + name in argument.text for argument in arguments)
        self._expanding.append("" if nested and "\\" + name not in macro.body.text else name)
        self.scan(Cursor(expansion, 0, len(expansion.text)))
        self._expanding.pop()

    def _pass_over(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.take("*")
        for _ in range(_UNFOLLOWED[name]):
            cursor.options()
            cursor.group()

    def _string(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.command()

    # Text that TeX does not read as commands

    def _verb(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.at += cursor.text.startswith("*", cursor.at)
        if name != "verb":
            cursor.options()
        if name.startswith("mint"):
            cursor.group()
        delimiter = cursor.text[cursor.at : cursor.at + 1]
        if delimiter != "{" or name == "verb" or not cursor.group():
            line_end = cursor.find("\n", cursor.at)
            closer = "}" if delimiter == "{" and name != "verb" else delimiter
            cursor.at = min(cursor.find(closer, cursor.at + 1) + 1, line_end)
        self._opaque(cursor.span(start, cursor.at))

    def _url(self, name: str, cursor: Cursor, start: int) -> None:
        if cursor.text.startswith("{", cursor.at):
            cursor.at = min(cursor.find("}", cursor.at) + 1, cursor.limit)
            if name != "href":
                self._opaque(cursor.span(start, cursor.at))

    def _declare_verbatim(self, name: str, cursor: Cursor, start: int) -> None:
        if environment := cursor.group():
            if name == "includecomment":
                self._verbatim.discard(environment.text)
            else:
                self._verbatim.add(environment.text + ("code" if name == "newminted" else ""))

    def _begin(self, name: str, cursor: Cursor, start: int) -> None:
        if not (argument := cursor.group()):
            return
        environment = argument.text.rstrip("*")
        if environment in self._verbatim or environment == "filecontents":
            options = cursor.options() if cursor.text.startswith("[", cursor.at) else []
            for option in options:
                self._scan_unseen(option)
            target = cursor.group() if environment == "filecontents" else None
            closing = f"\\end{{{argument.text}}}"
            end = cursor.find(closing, cursor.at)
            if end == cursor.limit and not isinstance(cursor.file, macros.Expansion):
                self._unclosed(cursor, start, f"the `{environment}` environment")
            if target:
                path = join(self._root_folder, self._file_name(target.text))
                self._written[path] = cursor.text[cursor.at : end]
            cursor.at = min(end + len(closing), cursor.limit)
            return
        if environment == "document" and cursor.file.path == self.document.path:
            self.document.is_root |= "{subfiles}" not in cursor.text
        self._enter(environment, cursor, start)
        if environment.endswith("displaycquote"):
            shape = "k" if environment == "displaycquote" else "xk"
            self._cite(environment, shape, cursor, start)

    def _end(self, name: str, cursor: Cursor, start: int) -> None:
        if argument := cursor.group():
            self._leave(argument.text.rstrip("*"), cursor.span(start, cursor.at))
            if argument.text == "document":
                raise _EndOfFile

    # Where the Typesetter takes part

    def _advance(self, cursor: Cursor, end: int) -> None:
        """Move over ordinary text."""
        cursor.at = max(cursor.at, end)

    def _scan_unseen(self, span: Span) -> None:
        """Scan text that is no part of the prose."""
        self.scan(Cursor.inside(span))

    def _is_builtin(self, name: str) -> bool:
        """Whether a command keeps its usual meaning however a class redefines it."""
        return name in ("section", "subsection", "chapter", "caption", "footnote", "item", "emph")

    def _other(self, name: str, cursor: Cursor, start: int) -> None:
        """A command with no bearing on the structure."""

    def _comment(self, cursor: Cursor) -> None:
        """The cursor stands at the end of a comment."""

    def _cited(self, name: str, cite: Cite, quoted: Span | None, whole: Span) -> None:
        if quoted:
            self.scan(Cursor.inside(quoted))

    def _opaque(self, span: Span) -> None:
        """Something that is printed but is not prose."""

    def _preamble(self) -> None:
        """A preamble starts."""

    def _enter(self, environment: str, cursor: Cursor, start: int) -> None:
        """An environment starts."""

    def _leave(self, environment: str, whole: Span) -> None:
        """An environment ends."""
