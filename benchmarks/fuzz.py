"""Fuzzes the parsers that we wrote, guided by coverage: ``tox -e fuzz -- -max_total_time=600``.

tests/test_properties.py holds them to the same properties, briefly.
"""

from __future__ import annotations

import json
import re
import sys

_COMMON = ["Zword", "Zword ", " ", "\n", "\n\n", "é𝒫", '"', "“", "”", ". ", "{", "}", "[", "]", "(", ")", "$", "\\", "`", "*", "_", ",", "-", "\t"]  # fmt: skip
_MARKDOWN = [*_COMMON, "[@key1]", "@key1", "[see @key1, p. 3]", "# ", "> ", "- ", "    ", "```", "```{note}\n", "<!--", "-->", "^[", "[^n]", "[^n]: ", "](x)", "![", "|", "&amp;", "<b>", ":::", "---\n", "{cite}`key1`", "~", "^", "<", "@", "===\n", ": "]  # fmt: skip
PIECES = {
    "a.tex": [*_COMMON, "\\cite{key1}", "\\citep[p.~3]{key1,b}", "\\cite", "\\footnote{", "\\section{", "\\emph{", "%", "``", "''", "\\begin{quote}", "\\end{quote}", "\\begin{tikzpicture}", "\\end{tikzpicture}", "\\begin{verbatim}", "\\def\\a#1{", "\\a", "#1", "\\iffalse ", "\\fi ", "\\'e", "~", "\\verb|", "\\enquote{", "\\textcquote{k}{", "\\let\\b\\cite", "\\b", "\\input{a}", "\\[", "\\]"],
    "a.md": _MARKDOWN,
    "a.ipynb": _MARKDOWN,
    "a.typ": [*_COMMON, "@key1", "#cite(<key1>)", "#", "= ", "#footnote[", "#emph[", "#quote(block: true)[", "#let a = ", "#figure(caption: ", "//", "/*", "*/", "<l>", "@l", "https://x", ";", "#include \"a.typ\"", "#if x ", " else ", "\\u{", "#cite(", "..."],
}  # fmt: skip


def read(name: str, text: str, prose: bool = True):
    from chitlint import manuscript
    from chitlint.base.files import Files

    if name.endswith(".ipynb"):
        cell = {"cell_type": "markdown", "source": text.splitlines(keepends=True)}
        text = json.dumps({"cells": [cell, cell]}, indent=1)
    files = Files("/dev/null")  # which has no other file, and where no cache can be written
    files.unsaved[name] = text
    return manuscript.read(files, name, prose=prose)


def _at(place) -> str:
    lines = list(place.lines)
    lines[-1] = lines[-1][: place.end_column - 1]
    return "\n".join(lines)[place.column - 1 :]


def check_positions(name: str, text: str) -> tuple[int, int]:
    """Each planted word and key is where the reader says. Gives how many there were."""
    from chitlint.manuscript.quotations import quotations
    from chitlint.manuscript.sections import sections
    from chitlint.manuscript.statements import statements

    document, words = read(name, text), 0
    for block in document.blocks:
        for word in re.finditer("Zword", block.text):
            # Markup may stand inside a word, and a macro's words are placed at its use.
            there = _at(block.place(*word.span()))
            assert re.search("(?s)Z.*w.*o.*r.*d", there) or "\\def" in text, text
            words += 1
    keys = [citation for citation in document.citations if citation.key == "key1"]
    assert all(_at(key.place) == "key1" or key.doubt for key in keys), text
    for item in (*quotations(document), *statements(document)):
        assert item.place.lines, text
    assert all(section.title is not None for section in sections(document))
    assert not any("seconds" in problem.cause for problem in read(name, text, False).problems), text
    return words, len(keys)


def _one(data: bytes) -> None:
    from chitlint.base.errors import Problem
    from chitlint.library import bibtex, csl

    if not data:
        return
    names, kind = list(PIECES), data[0] % (len(PIECES) + 2)
    if kind < len(names):
        pieces = PIECES[names[kind]]
        parts = (pieces[b % len(pieces)] if b > 126 or b < 32 else chr(b) for b in data[1:])
        check_positions(names[kind], "".join(parts))
        return
    try:
        text = data[1:].decode(errors="replace")
        bibtex.parse(f"@misc{{a, file = {{{text}", "a") if kind == len(names) else csl.parse_yaml(
            text, "a"
        )
    except Problem:
        pass


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["chitlint"]):
        for number in range(len(PIECES) + 2):
            _one(bytes([number]) + b"a")
    atheris.Setup(sys.argv, _one)
    atheris.Fuzz()
