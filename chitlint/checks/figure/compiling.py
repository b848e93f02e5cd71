"""Compiles one picture with TeX: no shell escape, a time limit, and no file written beside it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.manuscript.document import Document, Picture

_FOLDER = "cache/figures"
_INSTALL = "Install TeX Live, as with `apt install texlive-latex-recommended texlive-pictures`."
_MOST_BYTES = 50_000_000


class Compiled(NamedTuple):
    #: What probe.tex wrote down, and the parts of the log on lines that are too long.
    shapes: str
    #: Where the PDF is kept, or "".
    pdf: str


def compile(picture: Picture, document: Document, files: Files, seconds: float) -> Compiled:
    """Raises a Problem with TeX's own reason."""
    probe = resources.files(__package__).joinpath("probe.tex").read_text(encoding="utf-8")
    settings = "\n".join(setting.text for setting in picture.settings)
    tikz = "\\usepackage{tikz}" * ("tikz" not in picture.preamble)
    source = (
        f"{picture.preamble}\n{tikz}\\begin{{document}}\n{settings}\n{probe}"
        "\\chitlintpicture{chitlint-picture.tex}\n"
    )
    # Files with no prose may hold styles or data. Tables that a plot reads are not followed.
    prose = {block.file for block in document.whole.blocks}
    others = [file.text for file in document.whole.files.values() if file not in prose]
    others = [text for text in others if "\\begin{tikzpicture}" not in text]
    is_self_contained = not re.search(r"\\input|table|file|includegraphics", picture.span.text)
    key = state.fingerprint(
        "\0".join([source, picture.span.text, *others]).encode(errors="replace")
    )
    stem = os.path.join(files.root, state.FOLDER, _FOLDER, key[:32])
    if is_self_contained and os.path.exists(f"{stem}.shapes"):
        return Compiled(Path(f"{stem}.shapes").read_text("utf-8", "replace"), f"{stem}.pdf")
    with tempfile.TemporaryDirectory(prefix="chitlint-") as scratch:
        Path(scratch, "chitlint-figure.tex").write_bytes(source.encode(errors="replace"))
        Path(scratch, "chitlint-picture.tex").write_bytes(
            f"{picture.span.text}%".encode(errors="replace")
        )
        shapes = _run(picture, files, Path(scratch), seconds)
        pdf = Path(scratch, "chitlint-figure.pdf").read_bytes()
    try:
        state.write(files.root, f"{_FOLDER}/{key[:32]}.pdf", pdf)
        state.write(files.root, f"{_FOLDER}/{key[:32]}.shapes", shapes.encode())
    except OSError:
        return Compiled(shapes, "")
    return Compiled(shapes, f"{stem}.pdf")


def _run(picture: Picture, files: Files, scratch: Path, seconds: float) -> str:
    place = picture.span.place

    def problem(cause: str, fix: str, line: int = 1) -> Problem:
        return Problem(place.path, cause, fix, place.line + line - 1)

    # LuaTeX is never used: a document can run any Lua with it, shell escape or not.
    needs_unicode = re.search(
        r"(?m)^[^%\n]*\{(?:fontspec|unicode-math|polyglossia|xeCJK)\}", picture.preamble
    )
    engine = "xelatex" if needs_unicode else "pdflatex"
    if not shutil.which(engine):
        raise problem(f"the figure needs {engine}, which is not installed", _INSTALL)
    folder = files.absolute(picture.folder)
    environment = {
        **os.environ,
        "TEXINPUTS": os.pathsep.join(
            [str(scratch), ".", files.root, os.environ.get("TEXINPUTS", "")]
        ),
        "TEXMFOUTPUT": str(scratch),
        "openout_any": "p",
        "shell_escape": "f",
        "max_print_line": "1000",
        "SOURCE_DATE_EPOCH": "0",
    }
    options = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-file-line-error"]
    try:
        subprocess.run(
            [engine, *options, "-recorder", f"-output-directory={scratch}", "chitlint-figure.tex"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        cause = f"the figure did not compile within {seconds:g} seconds"
        raise problem(cause, "Look for an endless loop, or raise --time-limit.") from None
    log, shapes, read = (
        _read(scratch / f"chitlint-figure.{end}") for end in ("log", "shapes", "fls")
    )
    if files.confined and _reads_outside(read, folder, files, scratch):
        raise problem("the figure reads a file from outside the repository", "Add the file to it.")
    if not shapes.endswith("end\n") or not (scratch / "chitlint-figure.pdf").exists():
        error = re.search(r"(?m)^(?:!|(.*?):(\d+):) (.*)", log)
        is_inside = error and (error[1] or "").endswith("chitlint-picture.tex")
        cause = error[3].strip(" .")[:200].replace(str(scratch), "") if error else "it gave no page"
        fix = "Mend it." if is_inside else "Check that the document builds with no shell escape."
        raise problem(
            f"the figure does not compile: {cause}",
            fix,
            int(error[2]) if error and is_inside else 1,
        )
    overfull = r"Overfull \\hbox \(([\d.]+)pt too wide\)(?s:.*?)chitlint node (\d+)"
    return shapes + "".join(f"overfull|{node}|{by}\n" for by, node in re.findall(overfull, log))


def _read(path: Path) -> str:
    if not path.exists():
        return ""
    with path.open("rb") as stream:
        return stream.read(_MOST_BYTES).decode(errors="replace")


def _reads_outside(record: str, folder: str, files: Files, scratch: Path) -> bool:
    """Whether TeX opened a file that is neither the project's, its own, nor one written for it."""
    trees = subprocess.run(
        ["kpsewhich", "-expand-path=$TEXMF:$TEXMFCNF"], capture_output=True, text=True, check=False
    )
    allowed = [str(scratch), *filter(None, trees.stdout.strip().split(os.pathsep))]
    for name in re.findall(r"(?m)^INPUT (.*)", record):
        path = os.path.normpath(os.path.join(folder, name))
        is_texs = ".." not in name and any(path.startswith(tree + os.sep) for tree in allowed)
        if not is_texs and not files.is_file(files.relative(path)):
            return True
    return False
