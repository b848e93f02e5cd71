"""What MyST and Manubot add to Markdown."""

from __future__ import annotations

import posixpath
import re

from chitlint.base.files import Files, join
from chitlint.manuscript.document import Declaration, Document, Span, TextFile

#: The directives whose body is not text.
_LITERAL = re.compile(
    r"code|literalinclude|math|raw|mermaid|eval-rst|toctree|bibliography|tikz|graphviz|sourcecode"
)
_IDENTIFIER = re.compile(r"(?!tag:)\w[\w.]*:|PMC\d|Q\d|\d[\d.v]*$|10\.\d+/")
_FENCE = re.compile(r"(?m)^[ \t]*(`{3,}|~{3,}|:{3,})[ \t]*(?:\{([\w:-]+)\})?[ \t]*(.*)")


def myst(file: TextFile, text: str, document: Document) -> tuple[str, list[Span]]:
    """The text with comments, targets and the frames of directives blanked; and the includes."""
    blanks, includes, opened = [], [], list[tuple[str, bool]]()
    literal, start = [], 0
    for fence in _FENCE.finditer(text):
        mark, name = fence[1], fence[2]
        if opened and mark.startswith(opened[-1][0]) and not name and not fence[3]:
            is_text = opened.pop()[1]
            blanks += [fence.span()] * is_text
            literal += [(start, fence.end())] * (not is_text)
        elif not opened or opened[-1][1]:
            is_text, start = (
                bool(name and not _LITERAL.match(name)) or mark[0] == ":",
                fence.start(),
            )
            opened.append((mark, is_text))
            options = re.compile(r"(?:\n[ \t]*:[\w-]+:.*)+|(?s:\n---\n.*?\n---)|").match(
                text, fence.end()
            )
            blanks += [(fence.start(), options.end() if options else fence.end())] * is_text
            includes += [Span(fence[3].strip(), file, *fence.span(3))] * (name == "include")
    for line in re.finditer(r"(?m)^(?:%(.*)|\([\w:.-]+\)=[ \t]*$|\+\+\+.*)", text):
        if not any(first <= line.start() < last for first, last in literal):
            blanks.append(line.span())
            document.add_comment(file, *line.span(), line[1] or "")
    pieces, done = [], 0
    for first, last in sorted(blanks):
        pieces += [text[done : max(done, first)], re.sub(".", " ", text[max(done, first) : last])]
        done = max(done, last)
    return "".join([*pieces, text[done:]]), includes


def manubot(files: Files, document: Document) -> None:
    """In Manubot's ``content`` folder, keys may be identifiers or aliases that any file defines."""
    folder = posixpath.dirname(document.path)
    if posixpath.basename(folder) != "content" or not files.is_file(join(folder, "metadata.yaml")):
        return
    aliases: set[str] = set()
    for path in files.walk(folder):
        if posixpath.basename(path).startswith("manual-references"):
            document.declarations.append(
                Declaration(path, Span(path, document.files[document.path], 0, 0))
            )
        elif path.endswith(".md"):
            aliases.update(files.find_all(r"\[@([^\]\s]+)\]:", path))
        elif path.endswith("citation-tags.tsv"):
            aliases.update(f"tag:{tag}" for tag in files.find_all(r"(?m)^\S+", path))
    for citation in document.citations:
        if citation.key in aliases or _IDENTIFIER.match(citation.key):
            citation.needs_entry = False
        elif citation.key.startswith("tag:"):  # which no file defines
            citation.doubt = ""
