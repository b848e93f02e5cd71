"""Walks a Markdown file's structure and fills in the Document."""

from __future__ import annotations

import posixpath
import re

from chitlint.base.files import Files, folders_above, join, suffix
from chitlint.base.patterns import lazy
from chitlint.manuscript.builder import Prose, anchor_notes, open_file, open_include
from chitlint.manuscript.document import (
    CAPTION,
    CITEPROC,
    DISPLAY,
    FOOTNOTE,
    HEADING,
    OPAQUE,
    PARAGRAPH,
    TABLE,
    Block,
    Citation,
    Cite,
    Document,
    Span,
    TextFile,
)
from chitlint.manuscript.markdown import masking, metadata, pandoc_options
from chitlint.manuscript.markdown.masking import Island, Masked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "TableCell", "Link", "Image"})
_QUARTO = frozenset(
    "fig tbl sec eq lst thm lem cor prp cnj def exm exr sol rem alg tip nte wrn imp cau".split()
)
_CROSSREF = frozenset({"fig", "tbl", "sec", "eq", "lst"})
_SELF_RESOLVING = frozenset(
    "doi tag pmid pubmed pmc pmcid arxiv isbn url wikidata http https raw shortdoi".split()
)
_ABSTRACT = lazy(r"(?m)^abstract:[ \t]*(?:[|>][-+\d]*)?\s*(?<!\n)([^\s|>].*(?:\n+[ \t].*)*)")
_REFERENCE_LISTS = ("references", "bibliography", "works cited", "literature cited", "literatur")


class Reader:
    """Reads a root file and its includes."""

    def __init__(
        self, files: Files, path: str, prose: bool, within: Document | None = None
    ) -> None:
        """*within* is a document in another format that includes the file."""
        self.files = files
        self.prose = prose
        self.document = Document(path)
        self.document.processor = CITEPROC
        self.document.is_root = not posixpath.basename(path).startswith("_")
        self.document = within or self.document
        self.quotes = 0
        self.in_references = False
        #: The prefixes of the cross-references that Quarto is told of under ``crossref: custom``.
        self._label_kinds: set[str] = set()
        self._is_quarto = suffix(path) == ".qmd" or self._is_below(path, "_quarto.yml")
        self.is_myst = self._is_below(path, "myst.yml") or self._is_below(path, "_toc.yml")

    def _is_below(self, path: str, name: str) -> bool:
        return any(self.files.is_file(join(folder, name)) for folder in folders_above(path))

    def read(self) -> Document:
        document = self.document
        inherited = metadata.inherited(self.files, document)
        self._label_kinds.update(kind for block in inherited for kind in block.label_kinds)
        if file := open_file(document, self.files, document.path):
            self.read_file(file)
        if not document.declarations:
            inherited = metadata.beside(self.files, document) + inherited
        for block in inherited:
            document.declarations += metadata.declare(self.files, block, block.folder)
            document.references += block.references
        if not document.declarations:
            document.declarations += pandoc_options.declared(self.files, document)
        if "content/" in document.path:
            from chitlint.manuscript.markdown import dialects

            dialects.manubot(self.files, document)
        return document

    def read_file(self, file: TextFile) -> None:
        document, text = self.document, file.text
        for block in metadata.blocks(self.files, file, document):
            folder = posixpath.dirname(document.path)
            document.declarations += metadata.declare(self.files, block, folder)
            self._label_kinds.update(block.label_kinds)
            document.references += block.references
            document.genre = block.genre or document.genre
            abstract = _ABSTRACT.search(file.text, block.start, block.end) if self.prose else None
            for value in block.texts:
                if not (abstract and value.text == "abstract"):
                    self._read_value(value)
            if abstract:
                self._read_abstract(file, *abstract.span(1))
            text = text[: block.start] + "\n" * (block.end - block.start) + text[block.end :]
        includes: list[Span] = []
        self.is_myst |= "{cite" in text and bool(re.search(r"(?<!`)\{cite(?::\w+)?\}`", text))
        if self.is_myst:
            from chitlint.manuscript.markdown import dialects

            text, includes = dialects.myst(file, text, document)
        masked = Masked(text)
        _Walk(self, file, masked, 0, self.prose).run()
        for name in includes:
            self.include(name)
        for start, end in masked.code_blocks:
            self._read_cell(file, start, end)
        if self.prose and "\\begin{tikzpicture}" in text:
            self._read_pictures(file, masked.code_blocks)

    def _read_pictures(self, file: TextFile, code_blocks: list[tuple[int, int]]) -> None:
        """Those in raw LaTeX and in ``tikz`` cells; any other code block only shows one."""
        from chitlint.manuscript.latex import pictures

        shown = [
            b
            for b in code_blocks
            if not re.match(r"`+ *\{[=.]?(?:tikz|latex\}|tex\})", file.text[b[0] :][:20])
        ]
        shown += [comment.span() for comment in re.finditer(r"(?s)<!--.*?-->", file.text)]
        for found in re.finditer(
            r"(?ms)^[ \t]*(\\begin\{tikzpicture\}.*?\\end\{tikzpicture\})", file.text
        ):
            if not any(start <= found.start(1) < end for start, end in shown):
                span = Span(found[1], file, *found.span(1))
                self.document.pictures.append(pictures.described(self.document, span, []))

    def _read_abstract(self, file: TextFile, start: int, end: int) -> None:
        """Read it as a file of its own would be: without YAML's quotation marks and indentation."""
        text = file.text[start:end].rstrip()
        if text[0] in "\"'" and len(text) > 1 and text.endswith(text[0]):
            text = f" {text[1:-1]}".replace("\\\\", " \\")
        text = re.sub(r"(?:\A|(?<=\n\n))[ \t]+", lambda indent: "\n" * len(indent[0]), text)
        walk = _Walk(self, file, Masked("\n" * start + text), 0, prose=True)
        walk.prose.in_abstract = True
        walk.run()

    def _read_value(self, value: Span) -> None:
        """Citations in a metadata value or a cell option, neither of which is prose."""
        text = value.file.text[value.start : value.end]
        text = re.sub(r"(?m)^[ \t]+", lambda indent: "." * (len(indent[0]) - 1) + " ", text)
        text = re.sub(r"^[|>]", " ", text).replace("\\\\", " \\")
        before = len(self.document.citations)
        _Walk(self, value.file, Masked(text), value.start, False).run()
        for citation in self.document.citations[before:]:
            if value.text != "nocite" and text.strip("\"'") == "@" + citation.key:
                citation.doubt = "it looks like a user name in the metadata"

    def _read_cell(self, file: TextFile, start: int, end: int) -> None:
        """A code cell's captions and child documents."""
        if not file.text.startswith("```{", start):
            return
        caption = r"""(?m)^#\|\s*\w+-(?:sub)?cap:(.*@.*)|^```.*\bfig\.cap\s*=\s*("[^"\n]*@.*?")"""
        for found in re.compile(caption).finditer(file.text, start, end):
            self._read_value(Span("caption", file, *found.span(found.lastindex or 0)))
        child = r"(?m)^(?:```|#\|).*\bchild\s*[=:]\s*(c\(.*?\)|[^\s,}]+)"
        if children := re.compile(child).search(file.text, start, end):
            name = r"[^\s\"',()]+\.(?i:Rmd|qmd|md)\b"
            for found in re.compile(name).finditer(file.text, *children.span(1)):
                self.include(Span(found[0], file, *found.span()))

    def include(self, name: Span) -> None:
        folders = [posixpath.dirname(self.document.path), *folders_above(name.file.path)]
        candidates = [join(folder, name.text.lstrip("/")) for folder in folders]
        if file := open_include(self.document, self.files, name, candidates):
            self.read_file(file)

    def is_cross_reference(self, key: str) -> bool:
        lowered = key.lower()
        if ":" in key and lowered.partition(":")[0] in _CROSSREF:
            return True
        if "-" in key and lowered.partition("-")[0] in self._label_kinds:
            return True
        if "-" not in key or lowered.partition("-")[0] not in _QUARTO:
            return False
        label = "#" + key[0].lower() + key[1:]
        return self._is_quarto or any(label in file.text for file in self.document.files.values())


class _Walk:
    """One pass over a masked text that starts at *offset* in its file."""

    def __init__(
        self, reader: Reader, file: TextFile, masked: Masked, offset: int, prose: bool
    ) -> None:
        self.reader = reader
        self.file = file
        self.masked = masked
        self.offset = offset
        self.wants_prose = prose
        self.prose = Prose(reader.document.blocks)
        self._islands = sorted(masked.islands, key=lambda island: -island.start)
        self._done = 0
        self._hidden = 0
        self._outer: list[Prose] = []
        self._inline_notes: list[int] = []
        self._links: list[int] = []
        self._italics: list[tuple[int, int]] = []
        self._notes: dict[str, list[Block]] = {}
        self._aside: list[list[Block]] = []
        self._quote_depth = 0
        self._script_end = -1

    def run(self) -> None:
        if not self.wants_prose:  # islands are made only in text, so there is no need to parse
            for island in reversed(self._islands):
                self._island(island)
            return
        for event, where in masking.events(self.masked.text):
            start, end = where["start"], where["end"]
            name, value = _unwrap(event)
            if name == "Text":
                if not self._hidden:
                    self._text(start, end, value)
            elif name in ("Start", "End"):
                (self._start if name == "Start" else self._end)(_unwrap(value)[0], start, end)
            elif name in ("SoftBreak", "HardBreak"):
                self._put("\n", end - 1, end)
            elif name == "Code":
                self._put(OPAQUE, start, end)
            elif name == "FootnoteReference":
                label = self.masked.source[start + 2 : end - 1]
                self.prose.note(self._notes.setdefault(label, []), self.file, start, end)
        self._close()
        for blocks in (*self._aside, *self._notes.values()):
            self.reader.document.blocks += blocks
        for block in self.reader.document.blocks:  # a footnote's text may come after its anchor
            anchor_notes(block)

    def _put(self, text: str, start: int, end: int) -> None:
        if not self.reader.in_references or self.prose.kind == HEADING:
            self.prose.add(text, self.file, start, end)

    def _close(self) -> None:
        while self._inline_notes:  # never closed
            self._inline_notes.pop()
            self._pop()
        self.prose.close()

    def _push(self, blocks: list[Block], kind: str) -> None:
        self._outer.append(self.prose)
        self.prose = Prose(blocks, kind)

    def _pop(self) -> None:
        self.prose.close()
        self.prose = self._outer.pop()

    def _start(self, tag: str, start: int, end: int) -> None:
        source = self.masked.source
        if tag not in _INLINE:
            self._close()
        if tag == "CodeBlock" or (tag == "Link" and source[start] == "<"):
            self._hidden += 1
        elif tag == "Link":
            self._links.append(self.prose.length)
        elif tag == "Emphasis":
            self._italics.append(self.prose.mark())
        elif tag == "Image":
            self._aside.append([])
            self._push(self._aside[-1], CAPTION)
        elif tag == "FootnoteDefinition":
            label = source[source.index("[^", start) + 2 : source.index("]", start)]
            self._push(self._notes.setdefault(label, []), FOOTNOTE)
        elif tag == "BlockQuote":
            self._quote_depth += 1
            self.reader.quotes += self._quote_depth == 1
            self.prose.quote = self.reader.quotes
        elif tag == "Heading":
            self.prose.kind = HEADING
            hashes = len(source[start:end]) - len(source[start:end].lstrip("#"))
            self.prose.level = hashes or (1 if source[start:end].rstrip().endswith("=") else 2)
            title = source[start:end].partition("{")[0].strip("#=-\n *").lower()
            self.reader.in_references = title in _REFERENCE_LISTS
        elif tag == "Table":
            self.prose.kind = TABLE
        elif tag == "Paragraph" and not self._outer:
            self.prose.kind = _paragraph_kind(source[start:end])

    def _end(self, tag: str, start: int, end: int) -> None:
        if tag not in _INLINE:
            self._close()
        if tag == "CodeBlock" or (tag == "Link" and self.masked.source[start] == "<"):
            self._hidden -= 1
            if tag == "Link":
                self._put(OPAQUE, start, end)
        elif tag == "Link":
            self._link(self._links.pop(), start, end)
        elif tag == "Emphasis":
            self.prose.italicise(self._italics.pop())
        elif tag in ("Image", "FootnoteDefinition"):
            self._pop()
        elif tag == "TableCell":
            self._put(" ", end, end + 1)
        elif tag == "BlockQuote":
            self._quote_depth -= 1
            self.prose.quote = self.prose.quote if self._quote_depth else 0
        elif tag in ("Heading", "Table", "Paragraph") and not self._outer:
            self.prose.kind = PARAGRAPH

    def _link(self, first: int, start: int, end: int) -> None:
        if self.reader.in_references:
            return
        written = self.masked.source[start:end]
        if written.endswith(")"):
            target = written[written.rindex("](") + 2 : -1] if "](" in written else ""
        else:
            label = re.findall(r"\[([^\[\]]+)\]", written)[-1:] or [""]
            pattern = rf"(?mi)^ *\[{re.escape(label[0])}\]:\s*(.*)"
            target = found[1] if (found := re.search(pattern, self.masked.source)) else ""
        target = re.sub(r"""\s+["'].*""", "", target).strip("<> ")
        self.prose.add("", self.file, end, end).links.append((first, self.prose.length, target))

    def _text(self, start: int, end: int, parsed: str) -> None:
        if self.masked.text[start] == "&" and len(parsed) != end - start:  # an entity
            self._put(parsed, start, end)
            return
        islands = self._islands
        while islands and islands[-1].start < end:
            island = islands.pop()
            if island.start >= max(start, self._done):
                self._copy(start, island.start)
                self._done = island.end
                self._island(island)
        self._copy(start, end)

    def _copy(self, start: int, end: int) -> None:
        start = max(start, self._done)
        if start >= end:
            return
        source = self.masked.source
        # Brackets end an inline note; a pair of ^ or ~ marks a superscript or a subscript.
        for mark in re.compile(r"[\[\]~^]").finditer(source, start, end):
            at = mark.start()
            if source[at - 1 : at] == "\\" or not self._is_markup(mark[0], at):
                continue
            self._put(source[start:at], start, at)
            start = at + 1
            if mark[0] == "]":
                self._inline_notes.pop()
                self._pop()
        self._put(source[start:end], start, end)

    def _is_markup(self, mark: str, at: int) -> bool:
        if mark in "[]":
            if not self._inline_notes:
                return False
            self._inline_notes[-1] += 1 if mark == "[" else -1
            return not self._inline_notes[-1]
        if at == self._script_end:
            return True
        script = re.compile(r"([~^])(?:[^\s~^\\]|\\ )+\1").match(self.masked.source, at)
        self._script_end = script.end() - 1 if script else -1
        return bool(script)

    def _island(self, island: Island) -> None:
        kind, start, end = island.kind, island.start, island.end
        if kind in (masking.CITATION, masking.GROUP):
            self._cite(island)
        elif kind == masking.COMMENT:
            self.reader.document.add_comment(self.file, start, end, island.text)
        elif kind == masking.INCLUDE:
            self._close()
            self.reader.include(Span(island.text, self.file, start, end))
        elif not self.wants_prose:
            return
        elif kind in (masking.MATHS, masking.RAW):
            self._put(_typeset(island), start, end)
        elif kind == masking.DISPLAY_MATHS:
            self._put(DISPLAY, start, end)
        elif kind == masking.DIV:
            self._close()
        elif kind == masking.NOTE_OPEN:
            self._aside.append([])
            self.prose.note(self._aside[-1], self.file, start, end)
            self._push(self._aside[-1], FOOTNOTE)
            self._inline_notes.append(1)
        elif island.text.startswith("<br"):
            self._put(" ", start, end)

    def _cite(self, island: Island) -> None:
        source, start, end = self.masked.source, island.start, island.end
        narrative = island.kind == masking.CITATION
        citations = []
        for key, first, last in island.keys:
            if key in self.masked.examples or self.reader.is_cross_reference(key):
                continue
            citation = Citation(key, self.file, self.offset + first, self.offset + first + len(key))
            if ":" in key and key.partition(":")[0].lower() in _SELF_RESOLVING:
                citation.doubt = "it is an identifier that the build resolves"
            has_sign = source[start] in "[@"  # as opposed to MyST's roles and HTML's <cite>
            if key.startswith("10.") and "/" in key and self.reader.is_myst:
                citation.doubt = "it is an identifier that the build resolves"
            elif narrative and has_sign and self.reader.is_myst:
                citation.doubt = "in MyST it may be a label"
            citation.bracketed = not narrative or not has_sign
            if not narrative and has_sign and self.wants_prose:
                before = source[start + 1 : source.rindex("@", start, first)]
                citation.prefix = before.rpartition(";")[2].strip(" \n->")
                citation.locator = source[last : end - 1].partition(";")[0].strip(" \n,{}")
            citations.append(citation)
        self.reader.document.citations += citations
        if not self.wants_prose or self.reader.in_references:
            return
        if not citations:
            self._put(OPAQUE, start, end)
            return
        if narrative and (
            locator := re.compile(r"\s?\[([^\[\]@^]+)\](?![(\[])").match(source, end)
        ):
            citations[0].locator = locator[1]
            self._done = end = locator.end()
        self.prose.cite(Cite(citations, narrative=narrative), self.file, start, end)


def _typeset(island: Island) -> str:
    from chitlint.base import tex

    if island.kind == masking.MATHS:
        return tex.maths_to_text(island.text) or OPAQUE
    return tex.SYMBOLS.get(island.text[1:].removesuffix("{}"), OPAQUE)


def _unwrap(event: Any) -> tuple[str, Any]:
    """pyromark gives a name, or a mapping from a name to its details."""
    if isinstance(event, str):
        return event, None
    name, details = next(iter(event.items()))
    return name, details


def _paragraph_kind(text: str) -> str:
    """Pandoc's own tables and their captions are paragraphs to CommonMark."""
    if text.startswith((": ", "Table: ")):
        return CAPTION
    is_table = "--" in text and re.search(r"(?m)^ *(?:\+[-=:+]+\+|-{2,}(?: +-{2,})+) *$", text)
    return TABLE if is_table else PARAGRAPH
