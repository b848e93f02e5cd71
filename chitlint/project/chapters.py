"""The chapters that a book's or a site's project file lists."""

from __future__ import annotations

import re

from chitlint.base.errors import Problem
from chitlint.base.files import Files, join

#: Quarto's, bookdown's, MyST's, Jupyter Book's and pandoc's.
_PROJECT_FILES = (
    *("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "myst.yml", "_toc.yml"),
    *("defaults.yaml", "defaults.yml"),
)
_NAME = re.compile(r"""(?i)[^\s"',\[\]:-][^\n"',\[\]:]*?\.(?:qmd|rmd|md|markdown|ipynb)\b""")
#: Jupyter Book leaves a file's ending out.
_BARE_NAME = re.compile(r"\b(?:file|root): *[\"']?([^\n\"']*[^\s\"'])")


def listed_in(files: Files, folder: str) -> set[str]:
    """Return the paths, some without their endings, that the project files in *folder* name."""
    listed: set[str] = set()
    for project_file in filter(files.is_file, (join(folder, name) for name in _PROJECT_FILES)):
        try:
            text = re.sub(r"(?m)(?:^|\s)#.*", "", files.text(project_file))
        except Problem:
            continue  # it is reported with the drafts that take their settings from it
        listed.update(join(folder, name) for name in _NAME.findall(text) + _BARE_NAME.findall(text))
    return listed
