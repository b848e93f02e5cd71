"""Keeps Docling in a process apart, so that a file which crashes or hangs it costs only itself."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from chitlint.base.processes import script_hidden

if TYPE_CHECKING:
    from chitlint.enrich.converting import Converted


class Worker:
    def __init__(self, weights: str, device: str, *, with_layout: bool) -> None:
        self._settings = (weights, device, with_layout)
        self._running: tuple[BaseProcess, Connection] | None = None

    def convert(self, path: str, name: str, needs_ocr: bool, seconds: float) -> Converted | str:
        """The result, or why there is none. Raises TimeoutError after so many *seconds*."""
        if not self._running:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, *self._settings), daemon=True)
            with script_hidden():
                process.start()
            theirs.close()
            self._running = process, ours
        connection = self._running[1]
        try:
            connection.send((path, name, needs_ocr))
            if connection.poll(seconds):
                outcome: Converted | str = connection.recv()
                return outcome
        except (EOFError, OSError):
            self.stop()
            return "it crashed"
        self.stop()
        raise TimeoutError

    def stop(self) -> None:
        if self._running:
            process, connection = self._running
            process.kill()
            process.join()
            connection.close()
            self._running = None


def _serve(connection: Connection, weights: str, device: str, with_layout: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for stream in (1, 2):  # its libraries print warnings that are of no use to an author
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from chitlint.enrich.converting import Converter

    converter = Converter(weights, device, with_layout=with_layout)
    while True:
        path, name, needs_ocr = connection.recv()
        try:
            connection.send(converter.convert(path, name, needs_ocr=needs_ocr))
        except Exception as error:
            connection.send(type(error).__name__)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
