"""Reads LaTeX for its structure: citations, bibliographies, includes and environments.

``Typesetter`` adds the prose, through the methods at the end of ``Scanner`` and ``Expander``.
"""

from __future__ import annotations

import posixpath
import re

from chitlint.base.decoding import WESTERN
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
from chitlint.manuscript.latex import bibliographies, citations, macros, revisions
from chitlint.manuscript.latex.arguments import Cursor, comma_list
from chitlint.manuscript.latex.conditionals import Conditionals
from chitlint.manuscript.latex.expander import EndOfFile, Expander
from chitlint.manuscript.latex.searching import SearchPath, is_distributed

_INCLUDES = ("input", "include", "subfile", "subfileinclude", "includestandalone", "SweaveInput",
             "markdownInput")  # fmt: skip
_IMPORTS = ("import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom")
#: A loop is run only if its body, or a macro in it, has one of these.
_INCLUDING = rf"\\(?:{'|'.join(_INCLUDES + _IMPORTS)})\b"
#: Python's name for each 8-bit encoding that inputenc or an editor's comment may name.
_ENCODINGS = {
    "applemac": "mac_roman", "macosroman": "mac_roman", "koi8-r": "koi8_r", "koi8-u": "koi8_u",
    "latin2": "iso8859_2", "latin3": "iso8859_3", "latin4": "iso8859_4", "latin5": "iso8859_9",
    "latin9": "iso8859_15", "latin10": "iso8859_16", "iso-8859-7": "iso8859_7",
    **{f"cp{page}": f"cp{page}" for page in (437, 850, 852, 866, 1250, 1251, 1253, 1257)},
}  # fmt: skip
_BIBLIOGRAPHY_SUFFIXES = (".bib", ".bibtex", ".json", ".yaml", ".yml", ".ris")


class Scanner(Expander):
    def __init__(self, files: Files, path: str, legacy: tuple[str, ...] = WESTERN) -> None:
        super().__init__(Document(path))
        self.files = files
        self.document.is_root = False
        self._root_folder = posixpath.dirname(path)
        self._search_path = SearchPath(files, path)
        self._imported: list[str] = []
        self._legacy = legacy
        #: The 8-bit encoding that the document names, if it is not a Western one.
        self.encoding = ""
        self._written: dict[str, str] = {}
        self._handlers |= {
            **dict.fromkeys(_INCLUDES, self._input),
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(("usepackage", "RequirePackage", "LoadClass"), self._package),
            **dict.fromkeys(("bibliography", "nobibliography"), self._bibliography),
            **dict.fromkeys(("putbib", "newrefsection"), self._optional_bibliography),
            **dict.fromkeys(("InputIfFileExists", "IfFileExists"), self._if_file_exists),
            "defaultbibliography": self._bibliography,
            **dict.fromkeys(("addbibresource", "addglobalbib", "addsectionbib"), self._resource),
            **dict.fromkeys(("bibitem", "defbibentryset", "harvarditem"), self._bibitem),
            **dict.fromkeys(("DeclareCiteCommand", "DeclareMultiCiteCommand"), self._declare_cite),
            "PassOptionsToPackage": self._pass_options,
            "foreach": self._foreach,
            "newcites": self._newcites,
            "documentclass": self._documentclass,
            "begin": self._begin,
            "end": self._end,
        }

    def read(self) -> Document:
        document = self.document
        if file := open_file(document, self.files, document.path, self._legacy):
            if comment := re.search(r"(?i)%\s*!TEX encoding\s*=\s*(\S+)", file.text[:500]):
                self.encoding = _ENCODINGS.get(comment[1].lower(), "")
            self._read_file(file)
        for declaration in document.declarations:
            declaration.content = self._written.get(declaration.path)
        if document.processor == UNKNOWN and document.declarations and document.is_root:
            document.processor = BIBTEX if not document.gaps else UNKNOWN
        bibliographies.settle(document, self.files)
        if self._legacy == WESTERN and not any(suffix(p) == ".rnw" for p in document.files):
            document.reader_state = self.state()
        return document

    def _read_file(self, file: TextFile) -> None:
        if suffix(file.path) == ".rnw":
            chunk = r"(?ms)^<<[^\n]*>>=.*?^@"
            blanked = re.sub(chunk, lambda code: re.sub(".", " ", code[0]), file.text)
            file.lines  # noqa: B018  (keeps the lines as written, for display)
            file.text = blanked
        try:
            self.scan(Cursor(file, 0, len(file.text)))
        except EndOfFile:
            pass

    # Citations and bibliographies

    def _cite(self, name: str, shape: str, cursor: Cursor, start: int) -> None:
        if name == "citelist" and re.match(r"\s*\{\s*\\", cursor.text[cursor.at : cursor.at + 80]):
            return  # that of amsrefs, which only groups \cite commands, and not biblatex's
        items, quoted = citations.parse(cursor, shape)
        if not items and cursor.text.startswith("{", cursor.next_token()):
            self._unclosed(cursor, start, f"the brace after `\\{name}`")
        cite = Cite([], narrative=citations.is_narrative(name))
        for item in items:
            keys = [self._citation(key) for key in citations.keys_of(item)]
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

    def _citation(self, key: Span) -> Citation:
        where = macros.written(key)
        built = where is None or "\\" in key.text or "#" in key.text
        where = where or macros.used(key)
        name = macros.expand_text(key.text, self._macros) if built else key.text
        doubt = "a macro builds this key" if built else ""
        return Citation(name, where.file, where.start, where.end, doubt)

    def _bibitem(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.take("*")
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

    def _optional_bibliography(self, name: str, cursor: Cursor, start: int) -> None:
        for names in cursor.options():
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
        file_name = text if suffix(text) in _BIBLIOGRAPHY_SUFFIXES else text + ".bib"
        candidates = self._candidates(file_name, ("",), name, "BIBINPUTS")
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
            for command in (*citations.SHAPES, "bibliography"):
                if command + item.text not in self._shapes:
                    self._aliases[command + item.text] = command

    # Files

    def _file_name(self, text: str) -> str:
        text = text.replace("\\jobname", stem(self.document.path)).replace("\\subfix", "")
        return macros.expand_text(text.replace("\\string", ""), self._macros)

    def _candidates(
        self, name: str, endings: tuple[str, ...], where: Span, variable: str
    ) -> list[str]:
        """The build's working folder is unknown, so the folders above count too."""
        folders = [*self._imported[-1:], self._root_folder, *folders_above(where.file.path)]
        found = [self.files.locate(f, name + end) for f in folders for end in endings]
        if any(map(self.files.is_file, found)):
            return found
        listed = self._macros.get("input@path")
        names = re.findall(r"\{([^{}]*)\}", listed.body.text) if listed else []
        folders = [join(self._root_folder, self._file_name(folder)) for folder in names]
        folders += self._search_path.folders(variable)
        return found + [self.files.locate(f, name + end) for f in folders for end in endings]

    def _foreach(self, name: str, cursor: Cursor, start: int) -> None:
        """pgffor's loop, where it includes files."""
        before = cursor.at
        variable = cursor.command()
        items = cursor.group() if cursor.take("i") and cursor.take("n") else None
        body = cursor.group() if items else None
        used = (self._macros.get(n) for n in re.findall(r"\\(\w+)", body.text if body else ""))
        texts = [body.text if body else "", *(macro.body.text for macro in used if macro)]
        if not (variable and items and body and re.search(_INCLUDING, " ".join(texts))):
            cursor.at = before
            self._other(name, cursor, start)
            return
        outer = self._macros.pop(variable, None)
        for item in macros.loop_items(items):
            self._macros[variable] = macros.Macro("", item)
            self.scan(Cursor.inside(body))
        self._macros.pop(variable, None)
        self._macros |= {variable: outer} if outer else {}

    def _input(self, name: str, cursor: Cursor, start: int) -> None:
        cursor.options()
        target = cursor.group()
        if not target and name == "input":
            at = cursor.next_token()
            if bare := re.compile(r"[^\s{}%\\]+").match(cursor.text, at, cursor.limit):
                target, cursor.at = cursor.span(at, bare.end()), bare.end()
        if target:
            self._include(target, "", imports=name.startswith("subfile"))

    def _if_file_exists(self, name: str, cursor: Cursor, start: int) -> None:
        target, if_found, otherwise = cursor.group(), cursor.group(), cursor.group()
        if not target:
            return
        file_name = self._file_name(target.text)
        candidates = self._candidates(file_name, (".tex", ""), target, "TEXINPUTS")
        is_here = any(map(self.files.is_file, candidates))
        # A file that is not here may still come with TeX, so then both branches count.
        may_be_installed = suffix(file_name) in (".sty", ".cls") or "\\" in file_name
        if if_found and (is_here or may_be_installed):
            self.scan(Cursor.inside(if_found))
        if otherwise and not is_here:
            self.scan(Cursor.inside(otherwise))
        if is_here and name == "InputIfFileExists":
            self._include(target, "", imports=False)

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
        candidates = self._candidates(name, (".tex", "", ".md"), where, "TEXINPUTS")
        if not any(map(self.files.is_file, candidates)) and (
            not self._written.keys().isdisjoint(candidates) or is_distributed(name)
        ):
            return
        file = open_include(self.document, self.files, where, candidates, self._legacy)
        if file and suffix(file.path) == ".md":
            self._markdown(file)
        elif file:
            outer = self._imported
            if imports:
                here = posixpath.dirname(file.path)
                nested = target.text.count("/") if folder else 0
                self._imported = [join(here, *[".."] * nested)]
            self._read_file(file)
            self._imported = outer

    def _markdown(self, file: TextFile) -> None:
        """A chapter that the build converts. Its raw LaTeX citations count too."""
        from chitlint.manuscript.markdown.reader import Reader

        Reader(self.files, file.path, self._wants_prose(), self.document).read_file(file)
        code, command = r"(?s:```.*?```|<!--.*?-->)|`.*?`", r"\\\w*cite\w*\*?(?:\[.*?\])*\{[^}]*\}"
        for found in re.finditer(f"{code}|({command})", file.text):
            if found[1]:
                self._scan_unseen(Span(found[1], file, *found.span()))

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
            elif package.text == "inputenc":
                self.encoding = _ENCODINGS.get(options.strip(), "")
            elif package.text == "amsrefs":
                self._handlers["bib"] = self._bibitem
            self._revisions = revisions.markup_of(package.text, options) or self._revisions
            ending = ".cls" if name in ("documentclass", "LoadClass") else ".sty"
            folders = (self._root_folder, *self._search_path.folders("TEXINPUTS"))
            paths = (join(folder, self._file_name(package.text) + ending) for folder in folders)
            path = next(filter(self.files.is_file, paths), "")
            if path and path not in self.document.files:
                self._read_style(path)

    def _read_style(self, path: str) -> None:
        document = self.document
        cited, declared = len(document.citations), len(document.declarations)
        gaps = len(document.gaps)
        outer, self._conditionals = self._conditionals, Conditionals()
        if file := open_file(document, self.files, path, self._legacy):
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
        self._in_body |= environment == "document"
        if environment == "document" and cursor.file.path == self.document.path:
            self.document.is_root |= "{subfiles}" not in cursor.text
        if environment == "refsection":
            self._optional_bibliography(name, cursor, start)
        elif environment == "btSect":
            cursor.options()
            self._bibliography(name, cursor, start)
        elif environment == "biblist":
            self._handlers["bib"] = self._bibitem
        if f"begin {argument.text}" in self._macros:  # which reads the arguments itself
            self._enter(environment, Cursor(cursor.file, cursor.at, cursor.at), start)
            self._run_environment_code(f"begin {argument.text}", cursor, start)
            return
        self._enter(environment, cursor, start)
        if environment.endswith("displaycquote"):
            shape = "k" if environment == "displaycquote" else "xk"
            self._cite(environment, shape, cursor, start)

    def _end(self, name: str, cursor: Cursor, start: int) -> None:
        if argument := cursor.group():
            self._run_environment_code(f"end {argument.text}", cursor, start)
            self._leave(argument.text.rstrip("*"), cursor.span(start, cursor.at))
            if argument.text == "document":
                self._end_file(cursor)

    # Where the Typesetter takes part

    def _cited(self, name: str, cite: Cite, quoted: Span | None, whole: Span) -> None:
        if quoted:
            self.scan(Cursor.inside(quoted))

    def _wants_prose(self) -> bool:
        """Another reader is about to add to the document."""
        return False

    def _preamble(self) -> None:
        """A preamble starts."""

    def _enter(self, environment: str, cursor: Cursor, start: int) -> None:
        """An environment starts."""

    def _leave(self, environment: str, whole: Span) -> None:
        """An environment ends."""
