"""What the user asked for."""

from __future__ import annotations

from chitlint.base import git


class Options:
    """Paths are as they were typed, from the working folder."""

    def __init__(
        self,
        checks: tuple[str, ...],
        paths: tuple[str, ...] = (),
        bib: tuple[str, ...] = (),
        format: str = "text",
        output: str | None = None,
        baseline: str | None = None,
        no_excerpts: bool = False,
        hook: bool = False,
        stdin_filename: str | None = None,
        all: bool = False,
        models: bool = False,
        skip: tuple[str, ...] = (),
        is_review: bool = False,
        **own: object,
    ) -> None:
        self.checks = checks
        self.paths = paths
        self.bib = bib
        self.format = format
        self.output = output
        self.baseline = baseline
        self.no_excerpts = no_excerpts
        #: A hook reads new sources only within the time budget.
        self.hook = hook
        #: Whether Git runs the hook for a commit, which is then compared with the last one.
        self.at_commit = hook and not baseline and git.committing()
        #: The draft whose text comes on standard input.
        self.stdin_filename = stdin_filename
        self.all = all
        #: Whether models may be loaded to work out what the corpus lacks.
        self.models = models and not hook
        #: The agenda brings in every other check but these.
        self.skip = skip
        #: A review also covers digests, and loads only models that need no download.
        self.is_review = is_review
        self.rates_hints = "agenda" in checks
        #: The flags that only some checks take.
        self.own = own | {"all": all}
