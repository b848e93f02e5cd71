"""An outline is a Document without its prose. This turns one into JSON data and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from chitlint.base.errors import Problem
from chitlint.manuscript.document import Citation, Declaration, Document, Span, TextFile

Outline = dict[str, Any]

_AS_THEY_ARE = (
    *("includes", "project_files", "references", "verbatim_links"),
    *("processor", "genre", "is_root"),
)


def span_row(span: Span) -> list[Any]:
    """Every row starts with a path and two offsets, so that an edit can move it."""
    return [span.file.path, span.start, span.end, span.text]


def citation_row(citation: Citation) -> list[Any]:
    return [*span_row(citation), citation.doubt, citation.bracketed, citation.needs_entry]


def of(document: Document) -> Outline:
    return {
        **{name: getattr(document, name) for name in _AS_THEY_ARE},
        "files": list(document.files),
        "citations": list(map(citation_row, document.citations)),
        "directives": list(map(span_row, document.directives)),
        "declarations": [
            [*span_row(d.span), d.path, d.doubt, d.content] for d in document.declarations
        ],
        "problems": [list(problem.args) for problem in document.problems],
        "gaps": [list(gap.args) for gap in document.gaps],
    }


def document(root: str, outline: Outline, file: Callable[[str], TextFile]) -> Document:
    made = Document(root)
    made.is_outline = True
    for name in _AS_THEY_ARE:
        setattr(made, name, outline[name])
    made.files = {path: file(path) for path in outline["files"]}
    for path, start, end, key, doubt, bracketed, needs_entry in outline["citations"]:
        citation = Citation(key, file(path), start, end, doubt)
        citation.bracketed, citation.needs_entry = bracketed, needs_entry
        made.citations.append(citation)
    made.directives = [Span(text, file(path), a, b) for path, a, b, text in outline["directives"]]
    made.declarations = [
        Declaration(named, Span(text, file(path), start, end), doubt, content)
        for path, start, end, text, named, doubt, content in outline["declarations"]
    ]
    made.problems = [Problem(*row) for row in outline["problems"]]
    made.gaps = [Problem(*row) for row in outline["gaps"]]
    return made
