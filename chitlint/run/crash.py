"""The one place where an unexpected exception becomes a short message."""

from chitlint import __version__
from chitlint.base import state
from chitlint.base.errors import Problem, describe

LOG = "error.log"


def explain(error: Exception, root: str) -> Problem:
    if isinstance(error, Problem):
        return error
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
