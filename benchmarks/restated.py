"""True restatements of the test papers, and the same with the wrong paper cited."""

from __future__ import annotations

import random
import re
from pathlib import Path

import papers


def _runs_of_five(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return set(zip(*(words[at:] for at in range(5)), strict=False))


def restatements() -> list[tuple[str, str]]:
    """(key, claim), less any that shares a run of five words with its paper."""
    lines = Path(__file__).with_name("restatements.txt").read_text().splitlines()
    items = [tuple(line.split(" ", 1)) for line in lines if not line.startswith("#")]
    texts = {k: " ".join(papers.sentences(k, plain=None, shortest=1)) for k in papers.manifest()}
    return [
        (key, text) for key, text in items if not _runs_of_five(text) & _runs_of_five(texts[key])
    ]


def swapped(items: list[tuple[str, str]], *, same_subject: bool) -> list[tuple[str, str]]:
    rng, subjects = random.Random(0), {k: p["subject"] for k, p in papers.manifest().items()}
    found = []
    for key, text in items:
        others = [
            k for k in subjects if k != key and (not same_subject or subjects[k] == subjects[key])
        ]
        found += [(rng.choice(others), text)] if others else []
    return found


def groups() -> dict[str, list[tuple[str, str]]]:
    true = restatements()
    return {
        "true restatements": true,
        "the same, citing another paper": swapped(true, same_subject=False),
        "the same, citing another on that subject": swapped(true, same_subject=True),
    }
