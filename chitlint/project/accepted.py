"""Findings that the author has judged and accepted, kept in Git.

Each is a file of its own, named by its content, so that no two branches can conflict.
"""

from __future__ import annotations

import json
from functools import lru_cache
from typing import NamedTuple

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import Finding

FOLDER = ".chitlint-accepted"
VERSION = 1


class Accepted(NamedTuple):
    marks: set[tuple[str, tuple[str, ...], str]]
    problems: list[Problem]

    def covers(self, finding: Finding) -> bool:
        return _mark(finding.rule.id, list(finding.keys), finding.sentence) in self.marks


def _mark(rule: str, keys: list[str], sentence: str) -> tuple[str, tuple[str, ...], str]:
    """Only white space is let go: a changed sign or decimal point is a changed sentence."""
    return rule, tuple(sorted(keys)), "".join(sentence.split())


@lru_cache(maxsize=8)
def load(files: Files) -> Accepted:
    found = Accepted(set(), [])
    for path in (path for path in files.walk(FOLDER) if path.endswith(".json")):
        try:
            data = json.loads(files.read(path))
            if data["version"] != VERSION:
                raise Problem(path, "it was written by a later chitlint", "Upgrade chitlint.")
            found.marks.add(_mark(data["rule"], data["keys"], data["sentence"]))
        except Problem as problem:
            found.problems.append(problem)
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            cause = "it is not an accepted finding"
            found.problems.append(Problem(path, cause, "Delete it, and accept the finding again."))
    return found


def record(finding: Finding, reason: str) -> tuple[str, bytes]:
    """The path and the content of its file."""
    values = {
        "version": VERSION,
        "rule": finding.rule.id,
        "keys": sorted(finding.keys),
        "sentence": finding.sentence,
        "reason": reason,
    }
    data = (json.dumps(values, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")
    return f"{FOLDER}/{finding.rule.id}-{state.fingerprint(data)[:12]}.json", data
