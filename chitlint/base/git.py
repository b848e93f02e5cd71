"""Every question put to Git. None of them writes to the work tree or the index."""

import os
import sys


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


def run(root: str, *arguments: str) -> bytes | None:
    """Git's output, or None if it failed or is not installed."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", root, *arguments]
    try:
        return _capture(command)
    except OSError:
        return None


def names(root: str, *arguments: str) -> list[str] | None:
    """The NUL-separated output of a command."""
    output = run(root, *arguments)
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def tracked(root: str) -> list[str] | None:
    return names(root, "ls-files", "-z")


def staged(root: str) -> dict[str, str]:
    """Each staged path with its status letter (A, M, D and so on)."""
    fields = names(root, "diff", "--cached", "--name-status", "--no-renames", "-z") or []
    return dict(zip(fields[1::2], fields[::2], strict=True))


def is_untracked(root: str, path: str) -> bool:
    """Whether *path* is neither tracked nor ignored."""
    return bool(names(root, "ls-files", "-z", "--others", "--exclude-standard", "--", path))


if sys.platform == "win32":

    def _capture(command: list[str]) -> bytes | None:
        import subprocess

        done = subprocess.run(command, capture_output=True, check=False)
        return done.stdout if done.returncode == 0 else None

else:

    def _capture(command: list[str]) -> bytes | None:
        reading, writing = os.pipe()
        actions = [
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        with open(reading, "rb") as stream:
            try:
                process = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
            finally:
                os.close(writing)
            output = stream.read()
        return output if os.waitpid(process, 0)[1] == 0 else None
