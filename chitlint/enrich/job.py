"""What the stages share: the work to do, the time left, and how each ended."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from chitlint.base.errors import Problem, install_line
from chitlint.checks import Context
from chitlint.corpus.enrichment import VECTORS, in_shard
from chitlint.corpus.shelf import Shelf
from chitlint.corpus.source import Source
from chitlint.enrich import hub
from chitlint.library.entries import Entry

if TYPE_CHECKING:
    from chitlint.enrich.models import Models

OK, PARTIAL, SKIPPED, ERROR = "ok", "partial", "skipped", "error"
INSTALL = install_line("enrich")
_PACKAGES = ("torch", "transformers", "sentence_transformers")
_REPORT_EVERY = 30.0  # seconds
_Item = TypeVar("_Item")


class Outcome(NamedTuple):
    status: str
    message: str
    #: How many items were worked on now, were done before, and are still to do.
    done: int = 0
    kept: int = 0
    left: int = 0
    remarks: Sequence[str] = ()

    def lines(self, stage: str) -> list[str]:
        first = f"{stage}: {self.status}: {self.message.rstrip('.')}."
        return [first, *(f"  {remark}" for remark in self.remarks)]


def is_installed(packages: Sequence[str] = _PACKAGES) -> bool:
    return all(map(find_spec, packages))


def require(packages: Sequence[str] = _PACKAGES) -> None:
    if not is_installed(packages):
        raise Problem("chitlint", "the `enrich` extra is not installed", INSTALL)


class Job:
    """*entries* come in the order of need."""

    def __init__(
        self,
        shelf: Shelf,
        entries: list[Entry],
        contexts: list[Context],
        *,
        device: str = "auto",
        shard: tuple[int, int] = (1, 1),
        top_k: int | None = None,
    ) -> None:
        self.shelf = shelf
        self.store = shelf.store
        self.project = shelf.project
        self.entries = entries
        self.contexts = contexts
        self.device = device
        self.shard = shard
        self.top_k = top_k
        #: Whether *entries* are only those that some drafts cite.
        self.is_narrowed = False
        self.deadline = math.inf

    @cached_property
    def models(self) -> Models:
        require()
        from chitlint.enrich.models import Models

        return Models(self.project.config.models, self.project.files.root, self.device)

    def has_models(self, *roles: str) -> bool:
        """Whether they can be loaded with no download."""
        names, root = self.project.config.models, self.project.files.root
        return is_installed() and all(hub.local(names[role], root) for role in roles)

    def can_embed(self, role: str) -> bool:
        """Whether the corpus has vectors, and the model is here to make more."""
        return self.store.enrichment.holds(VECTORS) and self.has_models(role)

    def is_mine(self, hash: str) -> bool:
        return in_shard(hash, self.shard)

    def sources(self) -> list[Source]:
        """This shard's, one for each text."""
        found: dict[str, Source] = {}
        for source in (s for entry in self.entries for s in self.shelf.holding(entry).best):
            if self.is_mine(source.row.hash):
                found.setdefault(source.row.hash, source)
        return list(found.values())

    @property
    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    def while_there_is_time(self, label: str, items: Sequence[_Item]) -> Iterator[_Item]:
        """The items, with word of the progress now and then."""
        told, every = time.monotonic(), 2.0 if sys.stderr.isatty() else _REPORT_EVERY
        for position, item in enumerate(items):
            if self.time_left <= 0:
                return
            if time.monotonic() - told > every:
                end = "\r" if sys.stderr.isatty() else "\n"
                print(f"{label}: {position / len(items):.0%}", end=end, file=sys.stderr, flush=True)
                told = time.monotonic()
            yield item


def tally(what: str, done: int, kept: int, left: int, remarks: Sequence[str] = ()) -> Outcome:
    """*what* says what was done, as in "3 sources embedded"."""
    message = f"{what}, {kept:,} done before"
    if left:
        message += f", {left:,} left when its time ran out"
    return Outcome(PARTIAL if left or remarks else OK, message, done, kept, left, remarks)
