"""The reader for Pandoc Markdown, Quarto and R Markdown."""

from __future__ import annotations

from chitlint.base.files import Files
from chitlint.manuscript.document import Block, Document, Span, Stretch
from chitlint.manuscript.markdown.reader import Reader

SECTION_START = r"(?m)^(?=#{1,6} )"


def read(files: Files, path: str, prose: bool) -> Document:
    document = Reader(files, path, prose).read()
    if not any(path.lower().endswith(".ipynb") for path in document.files):
        document.reader_state = {}
    return document


def read_stretch(files: Files, whole: Document, stretch: Span, prose: bool) -> Stretch:
    """Markdown is quick to read, so this reads it all and keeps a part. The rest is the effects."""
    document = Reader(files, whole.path, prose).read()

    def is_inside(path: str, offset: int) -> bool:
        return path == stretch.file.path and stretch.start <= offset < stretch.end

    def words(block: Block) -> object:
        return block.text, block.quote > 0, [list(map(words, n)) for n in block.notes.values()]

    citations = [item for item in document.citations if is_inside(item.file.path, item.start)]
    directives = [item for item in document.directives if is_inside(item.file.path, item.start)]
    blocks = [block for block in document.blocks if is_inside(block.file.path, block.origins[0][0])]
    inside = {*citations, *blocks}
    effects: list[object] = [
        [(item.key, item.doubt) for item in document.citations if item not in inside],
        [words(block) for block in document.blocks if block not in inside],
        [(declared.path, declared.doubt) for declared in document.declarations],
        [problem.cause for problem in (*document.problems, *document.gaps)],
        (document.references, document.genre, document.includes, document.project_files),
    ]
    return Stretch(citations, blocks, directives, effects)
