"""Sources in Markdown, plain text, HTML and JATS XML."""

from __future__ import annotations

import re
from html.parser import HTMLParser

import pyromark

from chitlint.base import tex
from chitlint.base.decoding import decode
from chitlint.base.errors import Problem
from chitlint.base.files import suffix
from chitlint.corpus import causes
from chitlint.corpus.reading import Reading, analyse, failed
from chitlint.matching.text import PAGE_BREAK

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_HIDDEN = frozenset({"script", "style", "nav", "noscript", "template", "svg", "annotation",
                     "tex-math", "ref-list", "journal-meta", "sub-article"})  # fmt: skip
_INLINE = frozenset(
    """a abbr b bold cite code del em emphasis ext-link font i inline-formula ins italic mark math
    mi mn mo monospace mrow msub msubsup msup mtext named-content q s sc small span strong
    styled-content sub sup u underline uri xref alternatives""".split()
)
#: JATS puts these inside the paragraph that mentions them, even in mid-sentence.
_FLOATS = frozenset({"fig", "table-wrap", "fn", "boxed-text", "supplementary-material"})
_FULL_TEXT = 1_500  # words; a web page with fewer is taken for a landing page


def read(path: str, data: bytes) -> Reading:
    kind = {".txt": "text", ".md": "markdown", ".markdown": "markdown", ".xml": "xml"}.get(
        suffix(path), "html"
    )
    try:
        text = decode(data, path)
    except Problem:
        return failed(kind, causes.BINARY)
    if kind == "text":
        pages = text.removesuffix(PAGE_BREAK).split(PAGE_BREAK)
        return analyse(kind, pages, paged=len(pages) > 1)
    if kind == "markdown":
        text = re.sub(r"\$([^\s$][^$\n]*)(?<!\s)\$(?!\d)", _maths, text)
        text = pyromark.html(text, options=_OPTIONS)
    markup = _Markup()
    markup.feed(text.replace(PAGE_BREAK, "\n"))
    markup.close()
    body = re.sub(r"\s*\n\s*", "\n", "".join(markup.body + markup.floats)).strip()
    is_part = kind == "html" and len(body.split()) < _FULL_TEXT
    is_part |= kind == "xml" and "<abstract" in text and "<body" not in text
    return analyse(kind, [body], paged=False, is_part=is_part)


def _maths(found: re.Match[str]) -> str:
    return (tex.maths_to_text(found[1]) or found[1]).replace("<", "&lt;")


class _Markup(HTMLParser):
    """Text from HTML or XML. This parser expands no entity definitions and loads nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.body: list[str] = []
        self.floats: list[str] = []
        self._hidden = 0
        self._floating = 0
        self._in_note_mark = False

    def _step(self, tag: str, direction: int) -> None:
        tag = tag.rpartition(":")[2]
        if tag in _HIDDEN:
            self._hidden = max(0, self._hidden + direction)
        elif tag in _FLOATS:
            self._floating = max(0, self._floating + direction)
        elif tag not in _INLINE:
            self.handle_data("\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_note_mark |= ("class", "footnote-reference") in attrs
        self._step(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._in_note_mark &= tag != "sup"
        self._step(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self._hidden and not self._in_note_mark:
            (self.floats if self._floating else self.body).append(data)
