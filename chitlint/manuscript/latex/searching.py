"""Where TeX looks for a file that is not beside the document."""

from __future__ import annotations

import posixpath
import re

from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above, join, stem

_BUILD_FILES = ("latexmkrc", ".latexmkrc", "Makefile")
#: Files of the TeX distribution that documents input, for machines that have no TeX to ask.
_DISTRIBUTED = ("glyphtounicode", "epsf", "xy", "xypic", "pdfcolor", "insbox", "ushyphex")


class SearchPath:
    """The project's folders that a build file adds to ``TEXINPUTS`` or ``BIBINPUTS``."""

    def __init__(self, files: Files, draft: str) -> None:
        self._files = files
        self._draft = draft
        self._folders: dict[str, list[str]] = {}

    def folders(self, variable: str) -> list[str]:
        if variable not in self._folders:
            places = (join(f, name) for f in folders_above(self._draft) for name in _BUILD_FILES)
            builds = filter(self._files.is_file, places)
            self._folders[variable] = [f for path in builds for f in self._set_in(path, variable)]
        return self._folders[variable]

    def _set_in(self, path: str, variable: str) -> list[str]:
        try:
            text = self._files.read(path).decode(errors="replace")
        except (OSError, Problem):
            return []
        found = []
        for value in re.findall(rf"(?m)(?:^|;)[^#\n;]*?\b{variable}\b([^#\n;]*)", text):
            value = re.sub(r"\$[({](?:CURDIR|PWD)[)}]", ".", value)
            for name in re.findall(r"(?<![^\s'\":=,])[\w.][\w./-]*", value):
                folder = join(posixpath.dirname(path), name)
                found.append(folder)
                if name.endswith("//"):  # and all below it
                    inside = "" if folder == "." else f"{folder}/"
                    below = (p for p in self._files.walk() if p.startswith(inside))
                    found += sorted(set(map(posixpath.dirname, below)))
        return found


def is_distributed(name: str) -> bool:
    if stem(name) in _DISTRIBUTED or name.endswith((".code.tex", ".def", ".fd", ".sty")):
        return True
    if not re.fullmatch(r"\w[\w.-]*", name):
        return False
    import subprocess

    try:
        command = ["kpsewhich", "-no-mktex=tex", name]
        found = subprocess.run(command, capture_output=True, timeout=10, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    # A chapter's usual name may well be that of some package's example too.
    return b"/tex/generic/" in found or b"/tex/plain/" in found
