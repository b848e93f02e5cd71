"""Writes the files that the user names, and never over a draft, a bibliography or a source."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from chitlint import manuscript
from chitlint.base import state
from chitlint.base.errors import Problem, describe
from chitlint.base.files import Files, suffix
from chitlint.corpus.reading import SUFFIXES
from chitlint.project import drafts
from chitlint.project.project import Project, find_root

_KINDS = {
    **dict.fromkeys(SUFFIXES, "a source or a draft"),
    **dict.fromkeys((*manuscript.READERS, ".sty", ".cls"), "a draft"),
    **dict.fromkeys((".bib", ".bibtex", ".bbl", ".ris", ".yaml", ".yml"), "a bibliography"),
}
#: How chitlint's reports start in Markdown, JSON, SARIF and HTML, and how the text report ends.
_REPORT = re.compile(
    rb'\A# chitlint report\r?\n|\A\{\s*"format_version": \d|\A\{\s*"\$schema": "[^"]*sarif|'
    rb'\A<!doctype html>\s*<html lang="en">\s*<meta charset="utf-8">\s*<meta http-equiv='
    rb"\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'sha256|"
    rb"(?m:^[a-z]+: (?:nothing found|does not apply|could not check|[\d,]+ (?:error|warning)).*\n)"
    rb"(?:.*\n){0,2}\Z"
)


def save(path: str, data: bytes) -> None:
    """Write a file whole or not at all."""
    target = Path(path)
    try:
        if target.exists() and (target.is_symlink() or not target.is_file()):
            target.write_bytes(data)  # such as /dev/stdout, which cannot be replaced
        else:
            state.replace(path, data)
    except OSError as error:
        cause = f"it cannot be written ({describe(error)})"
        raise Problem(path, cause, "Check the path and its permissions.") from None


def save_output(path: str, data: bytes) -> None:
    """Write a report, an export or a rendering, and note that it may be replaced later."""
    refuse_to_replace_input(path)
    save(path, data)
    if Path(path).is_file() and not _REPORT.search(data):
        with suppress(OSError):  # then the user has to delete it before the next time
            state.write(find_root(), _receipt(Path(path)), state.fingerprint(data).encode())


def refuse_to_replace_input(path: str) -> None:
    """Raise a Problem if *path* may be a draft, a bibliography or a source."""
    target = Path(path)
    try:
        if not target.is_file() or not (data := target.read_bytes()) or _is_output(target, data):
            return
    except OSError as error:
        cause = f"chitlint cannot tell what it holds ({describe(error)})"
        raise Problem(path, cause, "Choose another name.") from None
    kind = _KINDS.get(suffix(path)) or _KINDS.get(suffix(target.resolve().name))
    if kind := kind or _kind_by_content(data) or _kind_in_project(target):
        fix = "Choose another name, or delete the file first if you do not need it."
        raise Problem(path, f"it may be {kind}, which chitlint never replaces", fix)


def _receipt(target: Path) -> str:
    return f"cache/written-{state.fingerprint(bytes(target.resolve()))[:24]}"


def _is_output(target: Path, data: bytes) -> bool:
    """Whether it is a report, or another file that chitlint wrote and nobody has edited since."""
    root = Path(find_root(), state.FOLDER).resolve()
    receipt = root / _receipt(target)
    if receipt.is_file() and receipt.read_text() == state.fingerprint(data):
        return True
    return root in target.resolve().parents or bool(_REPORT.search(data))


def _kind_by_content(data: bytes) -> str:
    if data.startswith(b"%PDF"):
        return "a source"
    is_csl = re.match(rb'\W*\[\s*\{|\W*\{\s*"(?:items|references)"', data) and b'"id"' in data
    return "a bibliography" if is_csl and b'"check_name"' not in data else ""


def _kind_in_project(target: Path) -> str:
    """A draft may include a file, or name a bibliography, with any ending."""
    project = Project(Files(find_root([str(target)])))
    documents = drafts.select(project, [], prose=False).documents
    kinds = {path: "a draft" for document in documents for path in document.files}
    declared = (d.path for document in documents for d in document.declarations)
    kinds |= dict.fromkeys([*declared, *project.given], "a bibliography")
    place = target.resolve()
    return next((k for p, k in kinds.items() if Path(project.files.root, p).resolve() == place), "")
