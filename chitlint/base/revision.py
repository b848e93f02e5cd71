"""A project's files as they were at a commit, read without touching the work tree or the index."""

from __future__ import annotations

import os
import re

from chitlint.base import git
from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above

_SHALLOW = (
    "Fetch the history: `git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout, or "
    "`GIT_DEPTH: 0` on GitLab."
)


def merge_base(files: Files, ref: str) -> str:
    """The commit at which the current branch left *ref*."""

    def ask(*arguments: str) -> str:
        return (git.run(files.root, *arguments) or b"").decode().strip()

    if not files.in_git:
        raise Problem(ref, "there is no Git repository here", "Give a saved JSON report instead.")
    commit = ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if base := commit and ask("merge-base", "HEAD", commit):
        return base
    if ask("rev-parse", "--is-shallow-repository") == "true":
        raise Problem(ref, "this clone is shallow, and lacks the commit to compare with", _SHALLOW)
    if commit:
        raise Problem(ref, "it shares no history with this branch", "Choose another baseline.")
    raise Problem(ref, "it is neither a Git ref nor a JSON file", "Check its name, or fetch it.")


class Revision(Files):
    """The work tree with every tracked change since *commit* undone.

    What Git does not track, such as ignored PDFs, is the same on both sides.
    """

    def __init__(self, files: Files, commit: str) -> None:
        super().__init__(files.root, confined=files.confined)
        self.source_folders = files.source_folders
        self.revision = "baseline"
        self.commit = commit
        self._now = files
        self._scratch = ""
        self._copies: dict[str, str] = {}
        self._blobs: dict[str, bytes | None] = {}
        self.index = files.index
        arguments = ("diff-index", "-z", "--name-status", "--ignore-submodules", commit, "--")
        try:
            fields = git.names(self.root, *arguments)
        except Problem:
            raise Problem(commit, "Git cannot read this commit", "Fetch it.") from None
        #: Each path that differs now from the commit, with Git's letter for how.
        self._changes = dict(zip(fields[1::2], fields[::2], strict=True))

    def differs(self, path: str) -> bool:
        return path in self._changes

    @property
    def edited(self) -> list[str] | None:
        """The files that differ, or None if any was also added or deleted."""
        return list(self._changes) if set(self._changes.values()) <= {"M"} else None

    def is_later(self, path: str) -> bool:
        return self._changes.get(path) == "A"

    def forget(self, paths: list[str]) -> None:
        """Treat drafts that were never added to Git as absent, so that all in them is new."""
        tracked = set(self._now.tracked())
        for path in paths:
            in_submodule = not tracked.isdisjoint(folders_above(path))
            if path not in tracked and not in_submodule:
                self._changes.setdefault(path, "A")

    def earlier_names(self) -> dict[str, str]:
        """For each file that Git sees as renamed, what it was called."""
        arguments = ("-z", "-M", "--name-status", "--diff-filter=R", self.commit, "--")
        fields = git.names(self.root, "diff-index", *arguments)
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def touched_lines(self, path: str) -> set[int]:
        """The lines of a file, as it is now, that were added or edited since."""
        old = self.earlier_names().get(path, path) if self.is_later(path) else path
        arguments = ("-p", "-U0", "-M", "--text", self.commit, "--", path, old)
        patch = git.run(self.root, "diff-index", *arguments) or b""
        hunks = re.findall(rb"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@", patch)
        return {int(first) + n for first, count in hunks for n in range(int(count or 1))}

    def is_file(self, path: str) -> bool:
        return not self.is_later(path) and (path in self._changes or super().is_file(path))

    def exists(self, path: str) -> bool:
        return not self.is_later(path) and (path in self._changes or super().exists(path))

    def read(self, path: str) -> bytes:
        if (
            not self.is_file(path)
            or path not in self._changes
            or os.path.islink(self.absolute(path))
        ):
            return super().read(path)
        if path not in self._blobs:
            self._blobs[path] = git.run(self.root, "cat-file", "blob", f"{self.commit}:{path}")
        if (data := self._blobs[path]) is None:
            raise Problem(path, "Git cannot read it at the baseline", "Fetch the baseline in full.")
        return data

    def on_disk(self, path: str) -> str:
        if path not in self._changes or os.path.islink(self.absolute(path)):
            return self.absolute(path)
        if path not in self._copies:
            import atexit
            import shutil
            import tempfile

            if not self._scratch:
                self._scratch = tempfile.mkdtemp(prefix="chitlint-")
                atexit.register(shutil.rmtree, self._scratch, ignore_errors=True)
            self._copies[path] = os.path.join(self._scratch, str(len(self._copies)))
            if not self.is_later(path):
                with open(self._copies[path], "wb") as stream:
                    stream.write(self.read(path))
        return self._copies[path]

    def _then(self, paths: list[str], folder: str) -> list[str]:
        inside = "" if folder in ("", ".") else f"{folder}/"
        deleted = [p for p, how in self._changes.items() if how == "D" and p.startswith(inside)]
        return sorted({*(path for path in paths if not self.is_later(path)), *deleted})

    def tracked(self) -> list[str]:
        return self._then(self._now.tracked(), "")

    def walk(self, folder: str = "") -> list[str]:
        return self._then(self._now.walk(folder), folder)
