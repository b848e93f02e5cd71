"""A citation or a quotation, written in a draft's own syntax."""

from __future__ import annotations

import re
from collections.abc import Sequence

from chitlint.manuscript import format_of
from chitlint.manuscript.document import Document

_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": "$<$", ">": "$>$", **{char: "\\" + char for char in "%&#$_{}"}}  # fmt: skip
_COMMANDS = ("citep", "parencite", "autocite", "footcite", "cite")


def _latex_command(document: Document) -> str:
    """The one that the draft itself uses most."""
    text = "".join(file.text for file in document.whole.files.values())
    uses = {name: len(re.findall(rf"\\{name}\b", text)) for name in reversed(_COMMANDS)}
    return max(uses, key=uses.__getitem__)


def citation(document: Document | None, key: str, pages: Sequence[str]) -> str:
    """With no draft to go by, Pandoc's syntax."""
    locator = (
        f"p. {pages[0]}" if len(pages) == 1 else f"pp. {pages[0]}--{pages[-1]}" if pages else ""
    )
    if document and format_of(document.path) == "latex":
        note = f"[{locator.replace(' ', '~')}]" if locator else ""
        return f"\\{_latex_command(document)}{note}{{{key}}}"
    if document and format_of(document.path) == "typst":
        is_plain = re.fullmatch(r"[\w:.-]*\w", key)
        return (f"@{key}" if is_plain else f'#cite(label("{key}"))') + f"[{locator}]" * bool(
            locator
        )
    name = key if re.fullmatch(r"\w+(?:[:.#$%&+?<>~/-]\w+)*", key) else f"{{{key}}}"
    return f"[@{name}, {locator}]" if locator else f"[@{name}]"


def escaped(path: str, words: str) -> str:
    """*words* as they must be written in that file in order to be shown as they are."""
    if format_of(path) == "latex":
        return words.translate(str.maketrans(_TEX))
    if format_of(path) == "typst":
        return re.sub(r"[\\`*_<$@#~\[\]]|/(?=[/*])", r"\\\g<0>", words)
    return re.sub(r"[\\`*_<$@^~\[\]]", r"\\\g<0>", words)


def quotation(document: Document | None, words: str, key: str, pages: Sequence[str]) -> str:
    path = document.path if document else ""
    marks = "``{}''" if format_of(path) == "latex" else "“{}”"
    return f"{marks.format(escaped(path, words.rstrip(' .,;')))} {citation(document, key, pages)}"
