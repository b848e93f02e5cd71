"""Runs the enrichment stages, for ``chitlint enrich`` or for a check that needs one."""

from __future__ import annotations

import importlib
import math
import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.checks import Context
from chitlint.checks.support import verdicts
from chitlint.enrich.job import ERROR, Job, Outcome, is_installed
from chitlint.project import drafts
from chitlint.project.project import Project
from chitlint.run import crash
from chitlint.run.maintenance import Inventory

if TYPE_CHECKING:
    from chitlint.corpus.retrieval import ByMeaning
    from chitlint.corpus.shelf import Shelf
    from chitlint.run.engine import Run

#: In the order in which they run. Each is ``chitlint.enrich.<name>_stage``.
STAGES = ("docling", "embed", "support", "keywords", "topics")


class Request(NamedTuple):
    stages: Sequence[str] = STAGES
    #: Keep to these drafts and what they cite.
    drafts: Sequence[str] = ()
    device: str = "auto"
    shard: tuple[int, int] = (1, 1)
    top_k: int | None = None
    #: Seconds.
    budget: float | None = None


def parse_stages(text: str) -> list[str]:
    names = re.findall(r"[^\s,]+", text) or list(STAGES)
    if unknown := [name for name in names if name not in STAGES]:
        raise ValueError(f"`{unknown[0]}` is no stage. The stages are {', '.join(STAGES)}.")
    return names


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text or "1/1")
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError("a shard is I/N, with I from 1 to N, as in 2/4.")
    return int(found[1]), int(found[2])


def parse_budget(text: str) -> float | None:
    if found := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)([smh]?)", text):
        return float(found[1]) * {"m": 60, "h": 3_600}.get(found[2], 1)
    if text:
        raise ValueError("a time is in seconds, minutes or hours, as in 90, 20m or 2h.")
    return None


def enrich(project: Project, request: Request) -> Iterator[tuple[str, Outcome]]:
    """Each stage's outcome as it ends.

    Under a budget each stage first gets a share, so that none starves. What the later ones leave
    goes to a second turn of those that were cut short.
    """
    end = math.inf if request.budget is None else time.monotonic() + request.budget
    stages = [name for name in STAGES if name in request.stages]
    turns = [(name, len(stages) - position) for position, name in enumerate(stages)]
    job, earlier = _job(project, request), dict.fromkeys(stages, 0)
    for number, (name, sharing) in enumerate(turns):
        now = time.monotonic()
        if number >= len(stages) and now >= end:
            break
        job.deadline = now + (end - now) / sharing
        outcome = _attempt(job, name)
        before, earlier[name] = earlier[name], outcome.done
        yield name, outcome._replace(done=outcome.done + before, kept=max(0, outcome.kept - before))
        if outcome.left and sharing > 1:
            turns.append((name, 1))
        if name == "docling" and outcome.done:  # some sources are readable only now
            job.store.close()
            job = _job(project, request)
    job.store.close()


def _job(project: Project, request: Request) -> Job:
    inventory = Inventory(project)
    if not inventory.shelf.store.on_disk:
        raise Problem(state.FOLDER, "the corpus here cannot be written", "Check its permissions.")
    documents = drafts.named(project, request.drafts)
    contexts = [Context(project, d, project.library(d)) for d in documents]
    cited = (c.library.entry(item.key) for c in contexts for item in c.document.citations)
    entries = list(dict.fromkeys([*filter(None, cited), *inventory.entries * (not request.drafts)]))
    if entries and not set(entries) <= set(inventory.entries):  # a draft that Git does not track
        inventory.shelf.stock([*entries, *inventory.entries], documents)
    for context in contexts:
        context.shelf = inventory.shelf
    options = {name: getattr(request, name) for name in ("device", "shard", "top_k")}
    job = Job(inventory.shelf, entries, contexts, **options)
    job.is_narrowed = bool(request.drafts)
    return job


def _attempt(job: Job, name: str) -> Outcome:
    try:
        outcome: Outcome = importlib.import_module(f"chitlint.enrich.{name}_stage").run(job)
    except MemoryError:
        return Outcome(ERROR, "the memory ran out. Close other programs, or choose smaller models")
    except Exception as error:
        if crash.is_damage(error):
            raise
        return Outcome(ERROR, str(crash.explain(error, job.project.files.root)))
    return outcome


def catch_up(run: Run, stage: str) -> None:
    """Do a stage for a run's drafts, or with ``meaning`` let them search the vectors.

    If a stage fails, the check says why it could not look.
    """
    try:
        shelf = run.shelf()
    except Problem:
        return  # the check reports it
    for context in run.contexts:
        context.shelf = shelf
    own = run.options.own
    options: dict[str, Any] = {name: own[name] for name in ("device", "top_k") if name in own}
    job = Job(shelf, [], run.contexts, **options)
    if stage == "meaning":
        search = by_meaning(shelf)
        for context in run.contexts:
            context.by_meaning = search
    elif run.options.is_review and is_installed() and not job.has_models(*verdicts.ROLES):
        return
    elif (outcome := _attempt(job, stage)).status == ERROR:
        for context in run.contexts:
            context.obstacle = outcome.message.removeprefix("chitlint: ")


def by_meaning(shelf: Shelf) -> ByMeaning | None:
    """A search of the corpus's vectors, if it has any and the model is on this machine."""
    job = Job(shelf, [], [])
    if not job.can_embed("embedding"):
        return None
    from chitlint.enrich.meaning import Meaning

    return Meaning(job)
