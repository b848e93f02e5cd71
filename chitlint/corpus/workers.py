"""Reads PDFs in worker processes, so that one which crashes or hangs PDFium harms no other."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from chitlint.base import limits
from chitlint.base.processes import script_hidden
from chitlint.corpus import causes, pdf
from chitlint.corpus.reading import Reading, failed

#: Seconds without finishing a page after which a worker is stopped.
STALL = 60.0
#: The same when a time budget runs out, so that a PDF that hangs does not slow every commit.
BUDGET_STALL = 3.0
_REPORT_EVERY = 0.25


class Job(NamedTuple):
    hash: str
    path: str
    #: Pages that an earlier run read before its time ran out.
    pages: list[str]


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def read_all(jobs: list[Job], deadline: float | None) -> Iterator[tuple[Job, Reading | None]]:
    """Readings as they finish. At the deadline, jobs under way come back with None."""
    waiting = jobs[::-1]
    workers: list[_Worker] = []
    # However small the budget, each run gets something done.
    grace = time.monotonic() + BUDGET_STALL + 0.5
    try:
        while waiting or any(worker.job for worker in workers):
            while len(workers) < min(cores(), len(waiting) + sum(bool(w.job) for w in workers)):
                workers.append(_Worker(workers))
            for worker in workers:
                if waiting and not worker.job:
                    worker.start(waiting.pop())
            ready = wait([worker.pipe for worker in workers if worker.job], 0.05)
            finished = []
            for worker in [worker for worker in workers if worker.job]:
                job, stalled = worker.job, time.monotonic() - worker.heard > STALL
                assert job
                if worker.pipe in ready or stalled:
                    grace = 0
                    reading = worker.listen() if worker.pipe in ready else _stalled()
                    if reading:
                        finished.append((job, reading))
                        worker.job = None
                    if reading and reading.cause in causes.RETRIED:
                        workers.remove(worker)
                        worker.stop()
                    elif reading and waiting:  # before the caller spends time storing it
                        worker.start(waiting.pop())
            yield from finished
            if deadline is not None and time.monotonic() > max(deadline, grace):
                for worker in workers:
                    if worker.job:
                        hung = time.monotonic() - worker.heard > BUDGET_STALL
                        yield worker.job, _stalled() if hung else None
                return
    finally:
        for worker in workers:
            worker.stop()


def _stalled() -> Reading:
    return failed(pdf.READER, causes.STALLED)


class _Worker:
    def __init__(self, others: list[_Worker]) -> None:
        forking = sys.platform == "linux"
        context = multiprocessing.get_context("fork" if forking else "spawn")
        self.pipe, theirs = context.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)] if forking else []
        self.process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)  # type: ignore[attr-defined]
        with script_hidden():
            self.process.start()
        theirs.close()
        self.job: Job | None = None
        self.heard = 0.0

    def start(self, job: Job) -> None:
        self.job, self.heard = job, time.monotonic()
        try:
            self.pipe.send(job)
        except OSError:
            pass  # it died; listen() will say so

    def listen(self) -> Reading | None:
        """The finished reading, or None after news of more pages."""
        assert self.job
        self.heard = time.monotonic()
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            return failed(pdf.READER, causes.CRASHED)
        if isinstance(message, Reading):
            return message
        self.job.pages.extend(message)
        return None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, inherited: list[Connection]) -> None:
    # With the parent's ends closed here, a worker sees it die and follows.
    for other in inherited:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _cap_memory()
    try:
        while True:
            pipe.send(_read(pipe.recv(), pipe))
    except (EOFError, OSError):
        return


def _cap_memory() -> None:
    """A PDF that unpacks without end then crashes its reader, and not the machine."""
    if sys.platform == "linux":
        import resource

        try:
            with open("/proc/self/statm") as stream:
                cap = int(stream.read().split()[0]) * resource.getpagesize() + limits.READER_MEMORY
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        except (OSError, ValueError):
            pass  # there is no /proc, or a lower cap is set already


def _read(job: Job, pipe: Connection) -> Reading:
    fresh: list[str] = []
    reported = time.monotonic()

    def on_page(text: str) -> None:
        nonlocal reported
        fresh.append(text)
        if time.monotonic() - reported > _REPORT_EVERY:
            pipe.send(fresh)
            fresh.clear()
            reported = time.monotonic()

    try:
        return pdf.read(job.path, job.pages, on_page)
    except Exception:
        return failed(pdf.READER, causes.CRASHED)
