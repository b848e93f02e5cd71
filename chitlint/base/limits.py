"""The limits on input, all far above real use. ``docs/limits.md`` lists them."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # signal would load enum's machinery again

from chitlint.base.errors import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

MB = 1_000_000
DRAFT, BIBLIOGRAPHY, NOTEBOOK = 10 * MB, 100 * MB, 100 * MB
#: A source's file, a source that is not a PDF, and a PDF's pages.
SOURCE, TEXT_SOURCE, PAGES = 1_000 * MB, 50 * MB, 10_000
#: What one PDF's reader may add to the memory that it started with.
READER_MEMORY = 2_000 * MB
#: Processor time for reading one document. The largest real ones take about a second.
SECONDS = 10


def for_file(path: str) -> int:
    name = path.lower()
    if name.endswith((".bib", ".bibtex", ".ris", ".json", ".yaml", ".yml")):
        return BIBLIOGRAPHY
    return NOTEBOOK if name.endswith(".ipynb") else DRAFT


def too_large(path: str, limit: int) -> Problem:
    return Problem(
        path, f"it is larger than the limit of {limit // MB} MB", "Split it, or exclude it."
    )


def within_time(action: Callable[[], T]) -> T:
    """Raises TimeoutError after ``SECONDS``, where the system has such a timer."""

    def expire(number: int, frame: object) -> None:
        raise TimeoutError

    try:
        before = _signal.signal(_signal.SIGVTALRM, expire)
    except (AttributeError, ValueError):  # on Windows, or outside the main thread
        return action()
    _signal.setitimer(_signal.ITIMER_VIRTUAL, SECONDS)
    try:
        return action()
    finally:
        _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)
        _signal.signal(_signal.SIGVTALRM, _signal.SIG_DFL if before is None else before)
