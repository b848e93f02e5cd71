"""The ``chitlint`` command and the hooks' shared entry point.

Importing click takes longer than the gate's whole budget, so a plain call of a check is read by
``quick``. Everything else, help and usage errors included, goes to click.
"""

from __future__ import annotations

import gc
import os
import sys

from chitlint.cli import quick

INTERRUPTED = 130


def main() -> int:
    return _dispatch(sys.argv[1:], hook=False)


def run_hook(check: str, *, advisory: bool) -> int:
    """An advisory hook exits 0 whatever happens."""
    code = _dispatch([check, *sys.argv[1:]], hook=True)
    return 0 if advisory and code != INTERRUPTED else code


def _dispatch(arguments: list[str], *, hook: bool) -> int:
    # A run makes many small objects that live to its end, and few cycles.
    gc.set_threshold(200_000)
    try:
        if options := quick.parse(arguments, hook=hook):
            from chitlint.run.delivery import execute

            code = execute(options)
            if options.checks == ("gate",) and "atexit" not in sys.modules:
                # Nothing is left to clean up, so Python's own shutdown can be spared.
                sys.stderr.flush()
                os._exit(code)
            return code
        from chitlint.cli.app import invoke

        return invoke(arguments, hook=hook)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        from chitlint.project.project import find_root
        from chitlint.reports.plain import defuse, visible
        from chitlint.run.crash import explain

        print(defuse(visible(f"error: {explain(error, find_root())}")), file=sys.stderr)
        return 2
    finally:
        gc.freeze()  # spares the collection at exit
