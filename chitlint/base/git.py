"""Every question put to Git. None of them writes to the work tree or the index."""

import os
import subprocess
from typing import NamedTuple

from chitlint.base.errors import Problem, describe

#: What Git sets for a hook, and what would point a command in a submodule at the wrong repository.
_REPOSITORY_VARIABLES = ("GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE")


class IndexEntry(NamedTuple):
    #: The blob, or for a submodule the commit.
    object: str
    is_submodule: bool
    #: Whether Git was told not to look at the file on disk, as in a sparse checkout.
    is_unwatched: bool


def find_root(start: str) -> str | None:
    """The top of the work tree that holds *start*."""
    return find_upwards(start, ".git")


def find_upwards(start: str, name: str) -> str | None:
    """The nearest folder, from *start* up, that holds *name*."""
    folder = os.path.abspath(start)
    while not os.path.exists(os.path.join(folder, name)):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def committing() -> bool:
    """Whether Git started this process for a commit. Only then does it name the index."""
    return "GIT_INDEX_FILE" in os.environ


def output(root: str, *arguments: str, in_submodule: bool = False) -> bytes:
    """Return Git's output. If Git fails, raise a Problem that gives its reason."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", root, *arguments]
    dropped = _REPOSITORY_VARIABLES if in_submodule else ()
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    try:
        done = subprocess.run(command, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise Problem("git", f"it cannot be run ({describe(error)})", "Install Git.") from None
    if not done.returncode:
        return done.stdout
    said = done.stderr.decode(errors="replace").replace(root, ".").strip()
    reason = said.partition("\n")[0].removeprefix("fatal: ").rstrip(".")
    fix = "Repair the repository until `git status` works."
    if "safe.directory" in said:
        fix = 'If you trust it, run `git config --global --add safe.directory "$PWD"` at its top.'
    raise Problem(".", f"Git cannot read this repository ({reason})", fix)


def run(root: str, *arguments: str, in_submodule: bool = False) -> bytes | None:
    """Like ``output``, for a question to which Git says no by failing. That gives None."""
    try:
        return output(root, *arguments, in_submodule=in_submodule)
    except Problem:
        return None


def names(root: str, *arguments: str) -> list[str]:
    """The NUL-separated output of a command."""
    return os.fsdecode(output(root, *arguments)).split("\0")[:-1]


def index(root: str) -> dict[str, IndexEntry]:
    """Each tracked path, with what Git holds for it."""
    entries = {}
    for row in names(root, "ls-files", "-z", "--stage", "-v"):
        details, _, path = row.partition("\t")
        tag, mode, object, _ = details.split()
        entries[path] = IndexEntry(object, mode == "160000", tag == "S" or tag.islower())
    return entries


def staged(root: str) -> dict[str, str]:
    """Each staged path with its status letter (A, M, D and so on)."""
    fields = names(root, "diff", "--cached", "--name-status", "--no-renames", "-z")
    return dict(zip(fields[1::2], fields[::2], strict=True))


def is_untracked(root: str, path: str) -> bool:
    """Whether *path* is neither tracked nor ignored."""
    return bool(names(root, "ls-files", "-z", "--others", "--exclude-standard", "--", path))


def differs_on_disk(root: str, path: str, entry: IndexEntry) -> bool:
    """Whether a tracked file holds something else than the index does."""
    return output(root, "hash-object", "--", path).decode().strip() != entry.object


def differs_in_submodule(folder: str, path: str, commit: str) -> bool:
    """Whether a file in the submodule at *folder* is absent from *commit*, or differs from it."""
    held = run(folder, "rev-parse", f"{commit}:{path}", in_submodule=True)
    return held is None or held != run(folder, "hash-object", "--", path, in_submodule=True)
