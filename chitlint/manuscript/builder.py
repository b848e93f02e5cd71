"""What every reader uses to fill in a Document."""

from __future__ import annotations

from chitlint.base.decoding import WESTERN
from chitlint.base.errors import Problem
from chitlint.manuscript.document import CITE, NOTE, PARAGRAPH, Block, Document, TextFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.base.files import Files
    from chitlint.manuscript.document import Cite, Span


class Prose:
    """Gathers text into blocks, recording where each piece came from."""

    def __init__(self, blocks: list[Block], kind: str = PARAGRAPH) -> None:
        self.blocks = blocks
        self.kind = kind
        self.quote = 0
        self.level = 0
        self.in_abstract = False
        self.length = 0
        self._block: Block | None = None
        self._pieces: list[str] = []

    def add(self, text: str, file: TextFile, start: int, end: int) -> Block:
        """Add *text*, which stands for ``file.text[start:end]``."""
        if self._block and self._block.file is not file:
            self.close()
        if self._block is None:
            self._block = Block(file, self.kind, self.quote)
            self._block.level, self._block.in_abstract = self.level, self.in_abstract
        if text:
            self._block.offsets.append(self.length)
            self._block.origins.append((start, end))
            self._pieces.append(text)
            self.length += len(text)
        return self._block

    def cite(self, cite: Cite, file: TextFile, start: int, end: int) -> None:
        block = self.add(CITE, file, start, end)
        block.cites[self.length - 1] = cite

    def note(self, blocks: list[Block], file: TextFile, start: int, end: int) -> None:
        block = self.add(NOTE, file, start, end)
        block.notes[self.length - 1] = blocks
        anchor_notes(block)

    def mark(self) -> tuple[int, int]:
        """The present position, for ``italicise``."""
        return len(self.blocks), self.length

    def italicise(self, since: tuple[int, int]) -> None:
        """Record that the text from a ``mark`` on is in italics, if it lies in one block."""
        if self._block and since[0] == len(self.blocks) and since[1] < self.length:
            self._block.italics.append((since[1], self.length))

    def close(self) -> None:
        """End the current block."""
        if self._block:
            self._block.text = "".join(self._pieces)
            if self._block.text.strip():
                self.blocks.append(self._block)
        self._block, self._pieces, self.length = None, [], 0


def anchor_notes(block: Block) -> None:
    for note in (note for blocks in block.notes.values() for note in blocks):
        note.host = block


def open_file(
    document: Document, files: Files, path: str, legacy: tuple[str, ...] = WESTERN
) -> TextFile | None:
    """Add a file to *document*, or record why it cannot be read."""
    if path not in document.files:
        try:
            document.files[path] = TextFile(path, files.text(path, legacy))
            if path.lower().endswith(".ipynb"):
                from chitlint.manuscript.markdown.notebook import Notebook

                document.files[path] = Notebook(document.files[path])
        except Problem as problem:
            document.files[path] = TextFile(path, "")
            document.problems.append(problem)
            return None
    return document.files[path]


def open_include(
    document: Document,
    files: Files,
    name: Span,
    candidates: list[str],
    legacy: tuple[str, ...] = WESTERN,
) -> TextFile | None:
    """The first candidate that exists, unless it was read before, which also ends cycles."""
    path = next(filter(files.is_file, candidates), None)
    if path is None:
        cause = f"the included file `{name.text}` is not there"
        add_gap(document, name, cause, "Add it or correct its name, unless the build makes it.")
        return None
    document.includes.setdefault(name.file.path, []).append(path)
    return None if path in document.files else open_file(document, files, path, legacy)


def add_gap(document: Document, span: Span, cause: str, fix: str) -> None:
    document.gaps.append(Problem(span.file.path, cause, fix, span.place.line))
