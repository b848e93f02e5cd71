"""Walks LaTeX as TeX would: expands macros, follows conditionals, passes over verbatim text."""

from __future__ import annotations

import re
from typing import Any

from chitlint.base.files import suffix
from chitlint.manuscript.builder import add_gap
from chitlint.manuscript.document import Document, Span
from chitlint.manuscript.latex import citations, macros, revisions, vocabulary
from chitlint.manuscript.latex.arguments import COMMAND, Cursor
from chitlint.manuscript.latex.conditionals import Conditionals

_VERBATIM = ("verbatim", "Verbatim", "BVerbatim", "LVerbatim", "lstlisting", "minted", "comment",
             "spverbatim", "CCSXML", "pycode", "luacode", "markdown")  # fmt: skip
#: Definitions whose bodies are not followed, with the number of braced arguments to pass over.
_UNFOLLOWED = {"patchcmd": 5, "pdfstringdefDisableCommands": 1, "detokenize": 1}
#: Commands that keep their usual meaning however a class redefines them.
_BUILT_IN = (*vocabulary.HEADINGS, "caption", "footnote", "item", "emph")
_MOST_EXPANSIONS = 200_000
#: Code at the start of an environment that keeps TeX from reading its body.
_HIDES_BODY = r"\\(?:comment|verbatim|VerbatimEnvironment)(?![a-zA-Z@])"
#: What follows the last command in a branch of a conditional.
_BRANCH_END = r"(?:\s|%.*)*+(?:(\\(?:fi|else)(?![a-zA-Z]))|\})"


class EndOfFile(Exception):
    """``\\endinput`` or ``\\end{document}``."""


def _is_style(path: str) -> bool:
    return suffix(path) in (".cls", ".sty")


def _is_internal(macro: macros.Macro) -> bool:
    """Whether it is a class's own machinery, whose expansion is not the author's prose."""
    body = macro.body.text
    is_bibliographic = "cite" in body or "bibliograph" in body
    return _is_style(macro.body.file.path) and "@" in body and not is_bibliographic


class Expander:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._macros: dict[str, macros.Macro] = {}
        self._aliases: dict[str, str] = {}
        self._expanding: list[str] = []
        self._expansions = 0
        self._shapes = dict(citations.SHAPES)
        self._verbatim = set(_VERBATIM)
        self._conditionals = Conditionals()
        self._revisions: revisions.Markup | None = None
        #: The commands whose meaning changes after ``\\begin{document}``.
        self._redefined: set[str] = set()
        self._in_body = False
        self._handlers = {
            **dict.fromkeys(macros.DEFINERS, self._define),
            **dict.fromkeys(macros.ENVIRONMENT_DEFINERS, self._define_environment),
            **dict.fromkeys(_UNFOLLOWED, self._pass_over),
            **dict.fromkeys(("let", "LetLtxMacro", "NewCommandCopy"), self._let),
            **dict.fromkeys(("verb", "Verb", "lstinline", "mintinline", "mint"), self._verb),
            **dict.fromkeys(("url", "href", "path", "nolinkurl", "doi"), self._url),
            **dict.fromkeys(
                ("lstnewenvironment", "DefineVerbatimEnvironment", "excludecomment", "newminted"),
                self._declare_verbatim,
            ),
            "includecomment": self._declare_verbatim,
            "endinput": self._endinput,
            "string": self._string,
        }

    def state(self) -> dict[str, Any]:
        """What the document has defined, as JSON data."""
        return {
            "macros": {
                name: [macro.signature, macro.body.text, macro.default and macro.default.text]
                for name, macro in self._macros.items()
            },
            "aliases": self._aliases,
            "shapes": self._shapes,
            "verbatim": sorted(self._verbatim),
            "switches": list(self._conditionals.switches),
            "revisions": self._revisions,
            "redefined": sorted(self._redefined),
        }

    def restore(self, state: dict[str, Any], text: str) -> None:
        """Take up the definitions of ``state()``, as far as *text* needs them."""
        self._aliases, self._shapes = dict(state["aliases"]), dict(state["shapes"])
        self._verbatim, self._redefined = set(state["verbatim"]), set(state["redefined"])
        self._revisions = state["revisions"] and revisions.Markup(*state["revisions"])
        # A switch may have had another value here than at the end, so both its branches are read.
        switches = self._conditionals.switches
        switches |= {name: None for name in state["switches"] if name not in switches}
        self._macros = macros.needed(state["macros"], self._aliases, text)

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
        elif self._revisions and name in self._revisions.commands:
            self._revised(self._revisions, name, cursor)
        elif name in self._macros and name not in self._expanding and name not in _BUILT_IN:
            self._expand(name, cursor, start)
        elif not self._conditionals.handle(name, cursor):
            self._other(name, cursor, start)

    def _unclosed(self, cursor: Cursor, start: int, what: str) -> None:
        place = macros.used(cursor.span(start, cursor.at))
        add_gap(self.document, place, f"{what} is never closed", "Close it.")

    def _endinput(self, name: str, cursor: Cursor, start: int) -> None:
        if "\\fi" not in cursor.text[cursor.at : cursor.find("\n", cursor.at)]:  # else a guard
            self._end_file(cursor)

    def _end_file(self, cursor: Cursor) -> None:
        """Stop reading, unless the command stands in a branch that may not be taken."""
        closer = re.compile(_BRANCH_END).match(cursor.text, cursor.at, cursor.limit)
        is_argument = closer and not closer[1]  # of \ifthenelse or its like
        may_end_branch = closer or isinstance(cursor.file, macros.Expansion)
        if not (is_argument or (may_end_branch and self._conditionals.is_unsure)):
            raise EndOfFile

    def _revised(self, markup: revisions.Markup, name: str, cursor: Cursor) -> None:
        """A tracked change. Only its new text is the author's prose."""
        cursor.options()
        for role in markup.commands[name]:
            if (argument := cursor.group()) and role == "n":
                self.scan(Cursor.inside(argument))
            elif argument and markup.shows_old_text:
                self._scan_unseen(argument)

    # Macros

    def _define(self, name: str, cursor: Cursor, start: int) -> None:
        if not (definition := macros.parse_definition(name, cursor)):
            return
        command, macro = definition
        if command == "csname" or (name == "providecommand" and command in self._macros):
            return
        if _is_internal(macro):
            return
        if name == "newcommand" and not _is_style(cursor.file.path):
            self._shapes.pop(command, None)  # so no package defines it: it is the user's own
        self._note_definition(command)
        self._aliases.pop(command, None)
        self._macros[command] = macro

    def _note_definition(self, command: str) -> None:
        if self._in_body and (command in self._macros or command in self._aliases):
            self._redefined.add(command)

    def _define_environment(self, name: str, cursor: Cursor, start: int) -> None:
        """Keep the code for its start and its end as the macros ``begin NAME`` and ``end NAME``."""
        definition, ending = macros.parse_definition(name, cursor), cursor.group()
        if not definition or not ending or definition[0] in vocabulary.KNOWN_ENVIRONMENTS:
            return
        environment, opening = definition
        if re.search(_HIDES_BODY, opening.body.text):
            self._verbatim.add(environment)
        elif not _is_internal(opening):
            self._note_definition(f"begin {environment}")
            self._macros[f"begin {environment}"] = opening
            self._macros[f"end {environment}"] = macros.Macro("", ending)

    def _run_environment_code(self, name: str, cursor: Cursor, start: int) -> None:
        if name in self._macros and name not in self._expanding:
            self._expand(name, cursor, start)

    def _let(self, name: str, cursor: Cursor, start: int) -> None:
        new = cursor.command()
        cursor.take("=")
        old = cursor.command()
        if not new or not old or new in (*self._shapes, *self._handlers, "csname"):
            return
        self._note_definition(new)
        old = self._aliases.get(old, old)
        if old in self._macros and old not in self._shapes:
            self._macros[new] = self._macros[old]
        elif new not in _BUILT_IN:
            self._aliases[new] = old

    def _expand(self, name: str, cursor: Cursor, start: int) -> None:
        macro = self._macros[name]
        last = macro.body.text.strip().rpartition("\\")[2].rstrip("*")
        last = self._aliases.get(last, last)
        takes_more = last in self._shapes or last in self._macros or last in ("input", "include")
        if takes_more and not macro.signature:  # \newcommand{\ct}{\citet}: the keys follow it
            self._expanding.append(name)
            self._command(last, cursor, start)
            self._expanding.pop()
            return
        arguments = macro.arguments(cursor)
        use, before = cursor.span(start, cursor.at), self._expansions
        # A long expansion counts as many, so that macros which double their argument stop too.
        longest = max((len(argument.text) for argument in arguments if argument), default=0)
        self._expansions += 1 + (len(macro.body.text) + macro.body.text.count("#") * longest) // 200
        if before < _MOST_EXPANSIONS <= self._expansions:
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
            end = cursor.find("}", cursor.at)
            if end == cursor.limit or re.search(r"\n\s*\n|\\\w*cite", cursor.text[cursor.at : end]):
                self._unclosed(cursor, start, f"the brace after `\\{name}`")
                return
            cursor.at = end + 1
            if name != "href":
                self._opaque(cursor.span(start, cursor.at))

    def _declare_verbatim(self, name: str, cursor: Cursor, start: int) -> None:
        if environment := cursor.group():
            if name == "includecomment":
                self._verbatim.discard(environment.text)
            else:
                self._verbatim.add(environment.text + ("code" if name == "newminted" else ""))

    # Where the Scanner and the Typesetter take part

    def _cite(self, name: str, shape: str, cursor: Cursor, start: int) -> None:
        """A citation command, whose arguments have this shape."""

    def _advance(self, cursor: Cursor, end: int) -> None:
        """Move over ordinary text."""
        cursor.at = max(cursor.at, end)

    def _scan_unseen(self, span: Span) -> None:
        """Scan text that is no part of the prose."""
        self.scan(Cursor.inside(span))

    def _other(self, name: str, cursor: Cursor, start: int) -> None:
        """A command with no bearing on the structure."""

    def _comment(self, cursor: Cursor) -> None:
        """The cursor stands at the end of a comment."""

    def _opaque(self, span: Span) -> None:
        """Something that is printed but is not prose."""
