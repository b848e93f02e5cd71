"""Every question put to Git. None of them writes to the work tree or the index."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    #: Waits for a command to end, and gives its output, or None if it failed.
    Running = Callable[[], bytes | None]

_TRACKED = ("ls-files", "-z")
_started: "dict[tuple[str, ...], Running]" = {}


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


def _command(root: str, arguments: tuple[str, ...]) -> tuple[str, ...]:
    return ("git", "--no-optional-locks", "--literal-pathspecs", "-C", root, *arguments)


def run(root: str, *arguments: str) -> bytes | None:
    """Git's output, or None if it failed or is not installed."""
    command = _command(root, arguments)
    try:
        return (_started.pop(command, None) or _start(command))()
    except OSError:
        return None


def look_ahead() -> None:
    """Have Git list the tracked files while Python is still importing."""
    if root := find_root(os.getcwd()):
        try:
            command = _command(root, _TRACKED)
            _started[command] = _start(command)
        except OSError:
            pass  # the real call finds that out again


def names(root: str, *arguments: str) -> list[str] | None:
    """The NUL-separated output of a command."""
    output = run(root, *arguments)
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def tracked(root: str) -> list[str] | None:
    return names(root, *_TRACKED)


def staged(root: str) -> dict[str, str]:
    """Each staged path with its status letter (A, M, D and so on)."""
    fields = names(root, "diff", "--cached", "--name-status", "--no-renames", "-z") or []
    return dict(zip(fields[1::2], fields[::2], strict=True))


def is_untracked(root: str, path: str) -> bool:
    """Whether *path* is neither tracked nor ignored."""
    return bool(names(root, "ls-files", "-z", "--others", "--exclude-standard", "--", path))


if sys.platform == "win32":

    def _start(command: tuple[str, ...]) -> "Running":
        import subprocess

        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

        def finish() -> bytes | None:
            output = process.communicate()[0]
            return None if process.returncode else output

        return finish

else:

    def _start(command: tuple[str, ...]) -> "Running":
        reading, writing = os.pipe()
        actions = [
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            process = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
        except OSError:
            os.close(reading)
            raise
        finally:
            os.close(writing)

        def finish() -> bytes | None:
            with open(reading, "rb") as stream:
                output = stream.read()
            return output if os.waitpid(process, 0)[1] == 0 else None

        return finish
