"""Notes what a reader asks of the project's files, so that its reading can be known to hold."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from chitlint.base import state
from chitlint.base.decoding import WESTERN
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.manuscript.document import TextFile

#: For each question, such as ``is_file chapters/one.tex``, the answer that it got.
Inputs = dict[str, str | bool]


class Answers:
    """Answers those questions for one state of the project, each only once."""

    def __init__(self, files: Files, later: Answers | None = None) -> None:
        """A baseline takes from the *later* state all that concerns a file that is the same."""
        self.files = files
        self._later = later
        self.find_all = cache(files.find_all)
        self.to: Callable[[str], str | bool] = cache(self._answer)
        self.file: Callable[[str], TextFile] = cache(self._file)

    def _file(self, path: str) -> TextFile:
        is_same = self._later and not self.files.differs(path)
        return self._later.file(path) if self._later and is_same else StoredFile(self.files, path)

    def _answer(self, question: str) -> str | bool:
        kind, _, path = question.partition(" ")
        if kind == "walk":
            return state.fingerprint(repr(self.files.walk(path)).encode())
        if kind == "find_all":
            return state.fingerprint(repr(self.find_all(*json.loads(path))).encode())
        if self._later and not self.files.differs(path):
            return self._later.to(question)
        if kind != "read":
            return bool(getattr(self.files, kind)(path))
        try:
            return state.fingerprint(self.files.read(path))
        except Problem as problem:
            return problem.cause

    def changed(self, inputs: Inputs) -> list[str]:
        """The questions that now have another answer."""
        return [question for question, answer in inputs.items() if self.to(question) != answer]


class Recorder(Files):
    """The same files, for a reader whose questions are noted in ``inputs``."""

    def __init__(self, answers: Answers) -> None:
        super().__init__(answers.files.root)
        self.revision = answers.files.revision
        self.inputs: Inputs = {}
        self._answers = answers

    def _ask(self, kind: str, path: str) -> bool:
        self.inputs[f"{kind} {path}"] = answer = self._answers.to(f"{kind} {path}")
        return bool(answer)

    def is_file(self, path: str) -> bool:
        return self._ask("is_file", path)

    def exists(self, path: str) -> bool:
        return self._ask("exists", path)

    def is_in_clone(self, path: str) -> bool:
        return self._ask("is_in_clone", path)

    def read(self, path: str) -> bytes:
        self._ask("read", path)
        return self._answers.files.read(path)

    def find_all(self, pattern: str, path: str) -> list[str]:
        self._ask("find_all", json.dumps([pattern, path]))
        return self._answers.find_all(pattern, path)

    def walk(self, folder: str = "") -> list[str]:
        self._ask("walk", folder)
        return self._answers.files.walk(folder)


class StoredFile(TextFile):
    """A file that is decoded only if its text is needed."""

    def __init__(self, files: Files, path: str) -> None:
        super().__init__(path, "")
        del self.text
        self._files = files

    def __getattr__(self, name: str) -> Any:
        if name != "text":
            raise AttributeError(name)
        try:
            self.text = self._files.text(self.path, WESTERN)
        except Problem:
            self.text = ""  # the outline has the problem
        return self.text
