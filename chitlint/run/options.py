"""What the user asked for."""

from __future__ import annotations


class Options:
    """Paths are as they were typed, from the working folder."""

    def __init__(
        self,
        checks: tuple[str, ...],
        paths: tuple[str, ...] = (),
        bib: tuple[str, ...] = (),
        source: tuple[str, ...] = (),
        format: str = "text",
        output: str | None = None,
        hook: bool = False,
    ) -> None:
        self.checks = checks
        self.paths = paths
        self.bib = bib
        self.source = source
        self.format = format
        self.output = output
        #: A hook reads new sources only within the time budget.
        self.hook = hook
