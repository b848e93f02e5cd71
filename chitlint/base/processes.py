"""Starts worker processes without running the caller's script again."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def script_hidden() -> Iterator[None]:
    """Hide the main module from ``multiprocessing`` while it starts a process.

    Under ``spawn``, as on macOS and Windows, a worker imports its parent's main module. A script
    that calls ``chitlint.api`` with no main guard would then run again in every worker.
    """
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
