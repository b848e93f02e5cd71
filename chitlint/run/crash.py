"""The one place where an unexpected exception becomes a short message."""

from __future__ import annotations

from chitlint import __version__
from chitlint.base import state
from chitlint.base.errors import Problem, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

LOG = "error.log"


def is_damage(error: Exception) -> bool:
    if type(error).__module__ != "sqlite3":
        return False
    from chitlint.corpus import store

    return store.is_damage(error)


def surviving_damage(root: str, action: Callable[[], T]) -> tuple[T, list[str]]:
    """``action()``, run again on a fresh corpus if the old one proves to be damaged."""
    try:
        return action(), []
    except Exception as error:
        if not is_damage(error):
            raise
    from chitlint.corpus import store

    remark = store.set_aside(root)
    return action(), [remark]


def explain(error: Exception, root: str) -> Problem:
    if isinstance(error, Problem):
        return error
    if type(error).__module__ == "sqlite3" and type(error).__name__ == "OperationalError":
        fix = "Check the disk's free space and the folder's permissions."
        return Problem(state.FOLDER, f"the corpus cannot be used ({error})", fix)
    import traceback

    cause = f"chitlint failed ({type(error).__name__}: {error})"
    if isinstance(error, OSError):
        cause = f"the system refused an operation ({describe(error)})"
    details = f"chitlint {__version__}\n{''.join(traceback.format_exception(error))}"
    try:
        state.write(root, LOG, details.encode(errors="replace"))
    except OSError:
        return Problem(".", cause, "Please report this.")
    return Problem(".", cause, f"Please report this, with {state.FOLDER}/{LOG}.")
