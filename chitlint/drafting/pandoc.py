"""Runs pandoc, and turns its failures into short messages."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from chitlint.base.errors import Problem

_WRITERS = {"pdf": "latex", "docx": "docx", "html": "html5", "tex": "latex"}
_TEX = "Install TeX Live, as with `apt install texlive-latex-recommended lmodern`."
_PATIENCE = 600  # seconds


class Pandoc:
    """For one draft, named *path*, whose pictures and includes are found from *folder*."""

    def __init__(self, path: str, folder: str) -> None:
        self._path = path
        self._folder = folder
        #: What pandoc warned of.
        self.warnings: list[str] = []
        if not shutil.which("pandoc"):
            fix = "Install it, as with `apt install pandoc` or `brew install pandoc`."
            raise Problem("pandoc", "it is not installed", fix)

    def _run(self, arguments: Sequence[str], text: str) -> bytes:
        try:
            done = subprocess.run(
                ["pandoc", *arguments],
                input=text.encode(errors="replace"),
                cwd=self._folder,
                env={**os.environ, "shell_escape": "f"},
                capture_output=True,
                timeout=_PATIENCE,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Problem(
                self._path, "pandoc did not finish", "Look for an endless macro."
            ) from None
        said = done.stderr.decode(errors="replace")
        if absent := re.search(r"citation (\S+) not found", said):
            cause = f"`{absent[1]}` is in no bibliography"
            raise Problem(self._path, cause, "Mend it: no allowance lets a key into a document.")
        if done.returncode:
            fix = _TEX if ".sty' not found" in said else "Mend it, or choose another format."
            raise Problem(
                self._path, f"pandoc failed: {' '.join(said.split())[:300].rstrip('.')}", fix
            )
        self.warnings += re.findall(r"(?m)^\[WARNING\] (.*)", said)
        return done.stdout

    def read(self, text: str, format: str) -> dict[str, Any]:
        return dict(json.loads(self._run(["--from", format, "--to", "json"], text)))

    def cite(self, tree: dict[str, Any], options: Sequence[str]) -> dict[str, Any]:
        arguments = ["--from", "json", "--to", "json", "--citeproc", *options]
        return dict(json.loads(self._run(arguments, json.dumps(tree))))

    def text(self, tree: dict[str, Any], format: str) -> str:
        return self._run(
            ["--from", "json", "--to", format, "--wrap", "none"], json.dumps(tree)
        ).decode()

    def write(self, tree: dict[str, Any], target: str) -> bytes:
        """The whole document. It is made elsewhere, so a failure leaves nothing behind."""
        options = ["--from", "json", "--to", _WRITERS[target], "--standalone"]
        if target == "pdf":
            if not (engine := next(filter(shutil.which, ("xelatex", "pdflatex")), None)):
                raise Problem("pdflatex", "it is not installed", _TEX)
            options += [f"--pdf-engine={engine}", "--pdf-engine-opt=-no-shell-escape"]
        if target == "html":
            options += ["--mathml", f"--metadata=pagetitle:{Path(self._path).stem}"]
        if target != "tex":
            self._drop_remote_pictures(tree)
        with tempfile.TemporaryDirectory(prefix="chitlint-") as scratch:
            output = Path(scratch, f"document.{target}")
            self._run([*options, "--output", str(output)], json.dumps(tree))
            return output.read_bytes()

    def _drop_remote_pictures(self, tree: dict[str, Any]) -> None:
        """pandoc would fetch them. Each becomes a link."""
        for node in nodes(tree, "Image"):
            if re.match(r"(?i)(?:https?:|ftp:)?//", node["c"][2][0]):
                node["t"] = "Link"
                self.warnings.append(f"{node['c'][2][0]} was not fetched, and is only linked")


def nodes(tree: Any, kind: str) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict) and tree.get("t") == kind:
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(child, kind)
