"""Warns, at a commit, of files that the gate read here and that a fresh clone would not have."""

from __future__ import annotations

from collections.abc import Iterator

from chitlint.base import config, git
from chitlint.base.files import Files, folders_above
from chitlint.base.findings import Finding, Place
from chitlint.checks import Context
from chitlint.checks.gate.bibliographies import line_of
from chitlint.checks.gate.rules import LOCAL_FILE, UNREADABLE, UNTRACKED


def check(context: Context) -> Iterator[Finding]:
    """pre-commit leaves untracked files in place, so a commit can pass here and nowhere else."""
    files, document = context.project.files, context.document
    if not git.committing() or not files.in_git or files.revision:
        return
    yield from _bibliographies(context)
    settings = [*document.project_files, *filter(files.is_file, [config.NAME])]
    for path in (*settings, *document.files):
        if not document.citations and path != config.NAME:
            continue
        # An included file that Git ignores is one that the build makes.
        if how := _how_local(files, path, may_be_ignored=path not in settings):
            yield Finding(LOCAL_FILE, Place(path, (1, 1), (1, 1)), f"{path} {how}", text=path)


def _bibliographies(context: Context) -> Iterator[Finding]:
    library, files = context.library, context.project.files
    for bibliography in library.bibliographies:
        path = bibliography.path
        is_removed = context.project.staged.get(path) == "D"
        how = _how_local(files, path, may_be_ignored=not is_removed) if files.is_file(path) else ""
        if not how:
            continue
        cited = {library.resolve(citation.key) for citation in context.document.citations}
        if cited.isdisjoint(bibliography.keys):
            continue
        declared = library.declarations.get(path)
        place = declared.span.place if declared else line_of(bibliography, 1)
        if is_removed:
            message, advice = f"this commit removes {path}", f"Run `git add {path}` to keep it."
            yield Finding(UNREADABLE, place, message, text=path, advice=advice)
        elif path in files.in_clone:
            yield Finding(LOCAL_FILE, place, f"{path} {how}", text=path)
        else:
            yield Finding(UNTRACKED, place, f"{path} {how}", text=path)


def _how_local(files: Files, path: str, *, may_be_ignored: bool) -> str:
    """Say how a fresh clone would differ in this file, or return "" if it would not."""
    if path.startswith("../") or not files.exists(path):
        return ""
    if entry := files.index.get(path):
        differs = entry.is_unwatched and git.differs_on_disk(files.root, path, entry)
        return "has changes that Git was told to overlook" if differs else ""
    for folder in folders_above(path):
        if (entry := files.index.get(folder)) and entry.is_submodule:
            inner = path.removeprefix(f"{folder}/")
            differs = git.differs_in_submodule(files.absolute(folder), inner, entry.object)
            return f"is not as this commit records it in the submodule {folder}" if differs else ""
        if entry:  # a link to a folder
            return ""
    return "is not in Git" if not may_be_ignored or git.is_untracked(files.root, path) else ""
