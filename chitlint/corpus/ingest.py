"""Brings files into the corpus: hashes them, and reads those whose hash is new."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from chitlint.base import limits
from chitlint.base.files import Files, suffix
from chitlint.corpus import causes
from chitlint.corpus.reading import DOCLING_ONLY, Reading, failed
from chitlint.corpus.store import Store, Text

#: Given the number of files to read, a context that yields a function to call after each.
Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]

_POINTER = re.compile(
    rb"\Aversion https://(?:git-lfs|hawser).*?\noid sha256:([0-9a-f]{64})|"
    rb"\A\S*/annex/objects/(?:\S*SHA256E?-\S*?--([0-9a-f]{64}))?",
    re.S,
)
_SAVE_EVERY = 1.0  # seconds; a kill loses no more work than this
_LOCK_WAIT = 60.0


def no_progress(total: int) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)


class Ingest:
    """With a *budget* in seconds it stops when that is spent, and never waits for the lock."""

    def __init__(
        self, files: Files, store: Store, budget: float | None, progress: Progress = no_progress
    ) -> None:
        self.files = files
        self.store = store
        self.texts = store.texts()
        self.stamps = store.files()
        #: The hash of each path that was asked for, and why any has no text.
        self.hashes: dict[str, str] = {}
        self.causes: dict[str, str] = {}
        self.read = 0
        self._budget = budget
        self._deadline = None if budget is None else time.monotonic() + budget
        self._progress = progress

    def text(self, path: str) -> Text | None:
        text = self.texts.get(self.hashes.get(path, ""))
        return text if text and not text.cause else None

    def cause(self, path: str) -> str:
        """Why *path* has no text."""
        text = self.texts.get(self.hashes.get(path, ""))
        return text.cause if text else self.causes.get(path, causes.PENDING)

    @property
    def time_left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def lock(self) -> bool:
        return self.store.lock(_LOCK_WAIT if self._budget is None else 0)

    def _out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def bring(self, paths: list[str]) -> None:
        """Read what is new among *paths*, in their order."""
        before = dict(self.stamps)
        paths = [p for p in dict.fromkeys(paths) if p not in self.hashes and p not in self.causes]
        for path in paths:
            self._hash(path)
        if not self._new(paths) and self.stamps == before:
            return
        if not self.lock():
            self.causes.update(dict.fromkeys(self._new(paths).values(), causes.LOCKED))
            return
        self.texts = self.store.texts()  # another writer may have been at work
        new = self._new(paths) if self._budget != 0 else {}
        with self.store.transaction(), self._progress(len(new)) as advance:
            self.store.set_files(self.stamps)
            saved = time.monotonic()
            for hash, reading in self._readings(new):
                self.store.add(hash, reading)
                self.read += 1
                advance()
                if time.monotonic() - saved > _SAVE_EVERY:
                    self.store.checkpoint()
                    saved = time.monotonic()
        self.texts = self.store.texts()

    def _new(self, paths: list[str]) -> dict[str, str]:
        """One path for each hash that has to be read."""
        new: dict[str, str] = {}
        for path in paths:
            if path in self.hashes and path not in self.causes:
                text = self.texts.get(self.hashes[path])
                if text is None or (text.cause in causes.RETRIED and self._budget is None):
                    new.setdefault(self.hashes[path], path)
        return new

    def _hash(self, path: str) -> None:
        if not self.files.may_be_source(path):
            self.causes[path] = causes.OUTSIDE
            return
        place = self.files.on_disk(path)
        try:
            status = os.stat(place)
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            if self.stamps.get(path, ("",))[0] == stamp:
                self.hashes[path] = self.stamps[path][1]
            elif not status.st_size or not os.path.isfile(place):
                self.causes[path] = causes.EMPTY
            elif status.st_size > (
                limits.TEXT_SOURCE if suffix(path) not in (".pdf", *DOCLING_ONLY) else limits.SOURCE
            ):
                self.causes[path] = causes.TOO_LARGE
            elif not (self._budget and self._budget >= 1 and self._out_of_time()):
                with open(place, "rb") as stream:
                    if not self._is_pointer(path, stream.read(400)):
                        stream.seek(0)
                        self.hashes[path] = hashlib.file_digest(stream, "sha256").hexdigest()
                        if not self.files.differs(path):
                            self.stamps[path] = (stamp, self.hashes[path])
        except FileNotFoundError:
            target = os.fsencode(os.readlink(place)) if os.path.islink(place) else b""
            if not self._is_pointer(path, b"/" + target):
                self.causes[path] = causes.MISSING
        except OSError:
            self.causes[path] = causes.DENIED

    def _is_pointer(self, path: str, start: bytes) -> bool:
        """A pointer names the real file's SHA-256, so the corpus may already have its text."""
        if pointer := _POINTER.match(start):
            self.causes[path] = causes.LFS if pointer[1] else causes.ANNEX
            self.hashes[path] = (pointer[1] or pointer[2] or b"").decode()
        return bool(pointer)

    def _readings(self, new: dict[str, str]) -> Iterator[tuple[str, Reading]]:
        pdfs = {hash: path for hash, path in new.items() if suffix(path) == ".pdf"}
        for hash, path in new.items():
            if suffix(path) in DOCLING_ONLY:
                yield hash, failed("none", causes.NEEDS_DOCLING)
            elif hash not in pdfs and not (self.read and self._out_of_time()):
                from chitlint.corpus import plaintext

                with open(self.files.on_disk(path), "rb") as stream:
                    yield hash, plaintext.read(path, stream.read())
        if pdfs and not (self.read and self._out_of_time()):
            from chitlint.corpus.workers import Job, read_all

            jobs = [
                Job(h, self.files.on_disk(p), self.store.unfinished(h)) for h, p in pdfs.items()
            ]
            for job, reading in read_all(jobs, self._deadline):
                if reading:
                    yield job.hash, reading
                elif job.pages:
                    self.store.keep_unfinished(job.hash, job.pages)
