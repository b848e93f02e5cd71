"""Finds what pandoc would fetch from the network, or read from outside the project."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from chitlint.base.errors import Problem
from chitlint.drafting.pandoc import nodes

_FIELDS_THAT_FETCH = ("csl", "citation-style", "citation-abbreviations")
_PARENT_LINK = re.compile(rb"<link\b[^<>]*independent-parent[^<>]*>")
#: A command that reads a file, such as \input, \includegraphics or \lstinputlisting.
_READS_FILE = re.compile(
    r"\\\w*(?i:input|include|import|subfile)\w*\*?(?:\[[^\]]*\])?((?:\{[^{}]*\})+)"
)


def refuse_to_fetch(meta: dict[str, Any], csl: str | None, folder: Path) -> None:
    """Raise a Problem if the style, its parent or the abbreviations lie on the network."""
    values = {name: _text(meta[name]) for name in _FIELDS_THAT_FETCH if name in meta}
    for name, value in (values | ({"csl": csl} if csl else {})).items():
        if "://" in value:
            fix = "Download it, and give --csl." if name == "csl" else "Name a local copy."
            raise Problem(value, "chitlint fetches no style or list of abbreviations", fix)
        for style in (folder / value, folder / f"{value}.csl"):
            if style.is_file() and _PARENT_LINK.search(style.read_bytes()):
                cause = "it only points to a parent style, and chitlint fetches no style"
                raise Problem(style.name, cause, "Download the parent, and give it with --csl.")


def _text(value: dict[str, Any]) -> str:
    return "".join(node["c"] for kind in ("Str", "MetaString") for node in nodes(value, kind))


def outside(tree: dict[str, Any], texts: Iterable[str], folder: Path, root: Path) -> list[str]:
    """Return the pictures and included files that lie outside *root*, as the draft names them."""
    names = [unquote(node["c"][2][0]).removeprefix("file://") for node in nodes(tree, "Image")]
    for text in texts:
        for arguments in _READS_FILE.findall(re.sub(r"(?m)^\s*%.*", "", text)):
            parts = re.findall(r"\{([^{}]*)\}", arguments)
            names += [*parts, "".join(parts)]  # \import takes a folder and a file
    found = []
    for name in dict.fromkeys(name.strip() for name in names if 0 < len(name) < 250):
        endings = ("", ".tex", ".pdf", ".png", ".jpg")
        files = filter(Path.is_file, (Path(folder, name + ending) for ending in endings))
        if any(not file.resolve().is_relative_to(root.resolve()) for file in files):
            found.append(name)
    return found
