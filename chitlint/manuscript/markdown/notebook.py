"""A Jupyter notebook as the Markdown of its cells, with the way back to the file's own lines."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from chitlint.base.errors import Problem
from chitlint.manuscript.document import TextFile

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_PIECE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u....|\\u....|\\.")


class Notebook(TextFile):
    """Its *text* is the Markdown. Its lines and places are those of the JSON."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        #: Where each piece of the text starts, and where it does in the JSON.
        self._ours, self._theirs = [0], [0]
        pieces: list[str] = []
        length, self._prose = 0, list[tuple[int, int]]()
        for start, end in _sources(file):
            self._prose.append((start, end))
            for piece in _PIECE.finditer(file.text, start, end) if end else ():
                text = json.loads(f'"{piece[0]}"') if piece[0][0] == "\\" else piece[0]
                self._ours += [length, length + len(text)]
                self._theirs += piece.span()
                pieces.append(text.replace("\r", " "))
                length += len(text)
            pieces += ["\n\n"] * (not end)
            length += 2 * (not end)
        super().__init__(file.path, "".join(pieces))

    @property
    def lines(self) -> list[str]:
        return self._file.lines

    @property
    def bare_lines(self) -> list[str]:
        if not self._lines:
            kept, done, text = [], 0, self._file.text
            for start, end in (span for span in self._prose if span[1]):
                kept += [re.sub(".", " ", text[done:start]), re.sub(r"\\n$", "  ", text[start:end])]
                done = end
            self._lines = "".join([*kept, "\n" * text.count("\n", done)]).split("\n")
        return self._lines

    def position(self, offset: int, *, is_end: bool = False) -> tuple[int, int]:
        index = bisect_right(self._ours, offset - is_end) - 1
        if is_end and self._ours[index + 1 : index + 2] == [offset]:
            return self._file.position(self._theirs[index + 1])
        beyond = offset - self._ours[index] if index % 2 else 0  # between cells there is nothing
        return self._file.position(self._theirs[max(0, index)] + beyond)


def _sources(file: TextFile) -> Iterator[tuple[int, int]]:
    """The insides of the strings of each cell of text, and (0, 0) after the cell."""
    tokens = _STRING.finditer(file.text)

    def located(value: Any) -> Any:
        """With each string as (its value, its span). They come in the order of the text."""
        if isinstance(value, str):
            return value, next(tokens).span(1)
        if isinstance(value, tuple):
            return {located(key)[0]: located(item) for key, item in value}
        return list(map(located, value)) if isinstance(value, list) else value

    try:
        cells = located(json.loads(file.text, object_pairs_hook=tuple))["cells"]
        for number, cell in enumerate(cells):
            if cell["cell_type"][0] == "markdown" or (cell["cell_type"][0] == "raw" and not number):
                source = cell["source"]
                yield from (span for _, span in (source if isinstance(source, list) else [source]))
                yield 0, 0
    except json.JSONDecodeError as error:
        raise Problem(
            file.path, "the notebook is not valid JSON", "Repair it.", error.lineno
        ) from None
    except (IndexError, KeyError, TypeError, ValueError):
        raise Problem(
            file.path, "it is not a notebook of format 4", "Save it again in Jupyter."
        ) from None
