"""A draft in any format: its prose with markup removed, and the way back to each position."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from chitlint.base.findings import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set
    from typing import Any

    from chitlint.base.errors import Problem

# What is not text stands in the prose as one character. These are Unicode noncharacters,
# which are reserved for such use.
CITE = "\ufdd0"  #: a citation; see Block.cites
NOTE = "\ufdd1"  #: a footnote's anchor; see Block.notes
OPAQUE = "\ufdd2"  #: a cross-reference, code, or maths that cannot be written as text
DISPLAY = "\ufdd3"  #: a display equation
OPEN = "\ufdd4"  #: quotation marks that a command sets
CLOSE = "\ufdd5"
MARKS = CITE + NOTE + OPAQUE + DISPLAY + OPEN + CLOSE

# Kinds of block.
PARAGRAPH, HEADING, CAPTION, TABLE, FOOTNOTE = "paragraph", "heading", "caption", "table", "note"

# The programs that look keys up. UNKNOWN accepts what any of them would.
BIBTEX, BIBER, CITEPROC, TYPST, UNKNOWN = "bibtex", "biber", "citeproc", "typst", "unknown"


class TextFile:
    #: The offsets of braces that a reader has found never to close.
    unclosed: Set[int] = frozenset()

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._lines: list[str] = []
        self._starts: list[int] = []

    @property
    def lines(self) -> list[str]:
        if not self._lines:
            self._lines = self.text.split("\n")
        return self._lines

    @property
    def bare_lines(self) -> list[str]:
        """The same lines with nothing but the author's text, for telling where paragraphs end."""
        return self.lines

    def position(self, offset: int, *, is_end: bool = False) -> tuple[int, int]:
        if not self._starts:
            self._starts = [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]
        number = bisect_right(self._starts, offset)
        return number, offset - self._starts[number - 1] + 1

    def place(self, start: int, end: int) -> Place:
        first, last = self.position(start), self.position(end, is_end=end > start)
        return Place(self.path, first, last, self.lines[first[0] - 1 : last[0]])


class Span:
    """Some text that was read at a position in a file."""

    __slots__ = ("text", "file", "start", "end")

    def __init__(self, text: str, file: TextFile, start: int, end: int) -> None:
        self.text = text
        self.file = file
        self.start = start
        self.end = end

    @property
    def place(self) -> Place:
        return self.file.place(self.start, self.end)


class Citation(Span):
    """One key. *doubt* says why it may not be a plain key, in which case it never blocks."""

    __slots__ = ("prefix", "locator", "bracketed", "doubt", "needs_entry")

    def __init__(self, key: str, file: TextFile, start: int, end: int, doubt: str = "") -> None:
        super().__init__(key, file, start, end)
        self.prefix = ""
        self.locator = ""
        #: False for a bare ``@key``, which could also be a user name.
        self.bracketed = True
        self.doubt = doubt
        #: False if the build is known to find the work itself, as Manubot does from a DOI.
        self.needs_entry = True

    @property
    def key(self) -> str:
        return self.text


class Cite:
    """One citation command or bracket. A *narrative* one is part of its sentence."""

    __slots__ = ("citations", "narrative")

    def __init__(self, citations: list[Citation], *, narrative: bool) -> None:
        self.citations = citations
        self.narrative = narrative


class Declaration:
    """A bibliography that a draft names. *doubt* says why it may be absent until the build."""

    __slots__ = ("path", "span", "doubt", "content")

    def __init__(self, path: str, span: Span, doubt: str = "", content: str | None = None) -> None:
        self.path = path
        self.span = span
        self.doubt = doubt
        #: The file's text, where the draft itself writes it.
        self.content = content


class Picture:
    """A TikZ picture, with what must come before it when it is compiled alone in *folder*."""

    def __init__(
        self, span: Span, preamble: str, settings: list[Span], folder: str, *, must_fit: bool
    ) -> None:
        self.span = span
        self.preamble = preamble
        self.settings = settings
        self.folder = folder
        #: Whether it is set unscaled on a page, and so should be no wider than the text.
        self.must_fit = must_fit


class Block:
    """A paragraph, heading, caption, table or footnote, all in one file."""

    def __init__(self, file: TextFile, kind: str, quote: int) -> None:
        self.file = file
        self.kind = kind
        #: The paragraphs of one block quotation share a number; 0 elsewhere.
        self.quote = quote
        #: A heading's depth: 0 for a chapter, where the format has those, then 1, 2 and so on.
        self.level = 0
        self.in_abstract = False
        self.text = ""
        self.cites: dict[int, Cite] = {}
        self.notes: dict[int, list[Block]] = {}
        #: For a footnote, the block in which it is anchored.
        self.host: Block | None = None
        #: (start, end, target), the first two as offsets in the text.
        self.links: list[tuple[int, int, str]] = []
        #: The stretches of the text that are set in italics.
        self.italics: list[tuple[int, int]] = []
        #: Where each piece of the text starts, and the stretch of the file that it came from.
        self.offsets: list[int] = []
        self.origins: list[tuple[int, int]] = []

    def origin(self, offset: int) -> tuple[int, int]:
        """The stretch of the file that one character of the text came from."""
        index = bisect_right(self.offsets, offset) - 1
        start, end = self.origins[index]
        following = self.offsets[index + 1] if index + 1 < len(self.offsets) else len(self.text)
        if following - self.offsets[index] != end - start:
            return start, end
        start += offset - self.offsets[index]
        return start, start + 1

    def cites_between(self, start: int, end: int) -> list[tuple[int, Cite]]:
        """The citations in a stretch, with those of the footnotes anchored there, by offset."""
        found = [(at, cite) for at, cite in self.cites.items() if start <= at < end]
        for at, blocks in self.notes.items():
            if start <= at < end:
                found += [(at, cite) for block in blocks for cite in block.cites.values()]
        return sorted(found, key=lambda item: item[0])

    def place(self, start: int, end: int) -> Place:
        first, last = self.origin(start), self.origin(max(start, end - 1))
        return self.file.place(min(first[0], last[0]), max(first[1], last[1]))


class Stretch(NamedTuple):
    """What a reader finds in a part of one file."""

    citations: list[Citation]
    blocks: list[Block]
    directives: list[Span]
    #: Everything in it that can change how the rest of the document reads, such as a definition.
    effects: list[object]


class Document:
    """A root file and all that it includes. A reader fills one in; checks only read it."""

    def __init__(self, path: str) -> None:
        self.path = path
        #: The document that this is a part of; usually itself.
        self.whole = self
        self.files: dict[str, TextFile] = {}
        #: For each file, the files that it includes.
        self.includes: dict[str, list[str]] = {}
        #: The files beside it that it takes settings from, such as ``_quarto.yml``.
        self.project_files: list[str] = []
        self.blocks: list[Block] = []
        self.citations: list[Citation] = []
        self.pictures: list[Picture] = []
        #: Comments addressed to chitlint, such as ``chitlint: ignore RULE`` or ``own: why``.
        self.directives: list[Span] = []
        self.declarations: list[Declaration] = []
        #: Entries that the draft holds itself, as CSL items.
        self.references: list[dict[str, Any]] = []
        self.processor = UNKNOWN
        self.genre = ""
        #: Whether it can be built alone. A chapter or a partial cannot.
        self.is_root = True
        #: Whether it is a fragment that no root document reaches.
        self.leftover = False
        #: Whether it is the author's notes beside the manuscript, which may copy on purpose.
        self.is_notes = False
        #: Whether the user asked for it by name.
        self.named = False
        #: What could not be read, and includes that could not be followed.
        self.problems: list[Problem] = []
        self.gaps: list[Problem] = []
        #: The files that it links to where it says "verbatim". They are sources, not drafts.
        self.verbatim_links: list[str] = []
        #: What its reader must know to read one section again, such as the macros, as JSON data.
        #: None if it can only be read whole.
        self.reader_state: dict[str, Any] | None = None
        #: Whether it was recalled from an earlier reading, and so lacks its prose.
        self.is_outline = False

    def add_comment(self, file: TextFile, start: int, end: int, text: str) -> None:
        """Record a comment if it is a directive."""
        text = text.strip()
        if text.startswith(("chitlint:", "own:", "single-source:")):
            self.directives.append(Span(text, file, start, end))
            words = text.split()
            if words[:2] == ["chitlint:", "genre"] and len(words) > 2:
                self.genre = words[2]

    def below(self, path: str) -> set[str]:
        """*path* and everything that it includes."""
        reached, waiting = set(), [path]
        while waiting:
            if (current := waiting.pop()) not in reached:
                reached.add(current)
                waiting += self.includes.get(current, [])
        return reached

    def only(self, paths: set[str], name: str) -> Document:
        """The part of it that lies in *paths*, with the whole's bibliography."""
        part = Document(name)
        part.__dict__.update(self.__dict__, path=name)
        part.files = {path: file for path, file in self.files.items() if path in paths}
        part.blocks = [block for block in self.blocks if block.file.path in paths]
        part.citations = [item for item in self.citations if item.file.path in paths]
        part.pictures = [item for item in self.pictures if item.span.file.path in paths]
        part.problems = [problem for problem in self.problems if problem.path in paths]
        part.gaps = [gap for gap in self.gaps if gap.path in paths]
        return part
