"""The files of a new draft."""

from __future__ import annotations

import json
import posixpath

from chitlint.base.errors import Problem
from chitlint.base.files import stem, suffix
from chitlint.drafting.genres import GENRES
from chitlint.manuscript import pasting
from chitlint.project.project import Project

_SCOPE = """# Scope

- genre: {genre}

## Reader

## Covers

## Does not cover

## Search queries

<!-- One for each theme, as a list: - shade and pool temperature -->
"""
_EVIDENCE = """# Evidence

<!-- For each source:

## KEY
claim: what it shows, in your words
quote: its exact words
-->
"""


def files(project: Project, name: str, genre: str) -> dict[str, str]:
    """By path, the draft first. Raises a Problem if any is there already."""
    path = name if suffix(name) in (".md", ".qmd", ".tex") else f"{name}.md"
    folder, title = posixpath.dirname(path), stem(path).replace("-", " ").replace("_", " ")
    found = [b.path for b in project.default_bibliographies]
    bibliographies = [posixpath.relpath(bibliography, folder or ".") for bibliography in found]
    write = _latex if suffix(path) == ".tex" else _markdown
    dossier = f"{posixpath.splitext(path)[0]}.dossier"
    made = {
        path: write(title[:1].upper() + title[1:], genre, bibliographies),
        f"{dossier}/scope.md": _SCOPE.format(genre=genre),
        f"{dossier}/evidence.md": _EVIDENCE,
    }
    if taken := next(filter(project.files.exists, made), None):
        raise Problem(taken, "it is there already", "Choose another name.")
    return made


def _markdown(title: str, genre: str, bibliographies: list[str]) -> str:
    fields = {"title": title, "genre": genre, "bibliography": bibliographies}
    head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items() if v)
    return f"---\n{head}---\n" + "".join(f"\n# {heading}\n" for heading in GENRES[genre].headings)


def _latex(title: str, genre: str, bibliographies: list[str]) -> str:
    names = ",".join(name.removesuffix(".bib") for name in bibliographies)
    return "\n".join(
        [
            f"% chitlint: genre {genre}",
            "\\documentclass{article}",
            f"\\title{{{pasting.escaped('a.tex', title)}}}",
            "\\begin{document}\n\\maketitle\n",
            *(f"\\section{{{heading}}}\n" for heading in GENRES[genre].headings),
            *[f"\\bibliographystyle{{ieeetr}}\n\\bibliography{{{names}}}"] * bool(names),
            "\\end{document}\n",
        ]
    )
