"""What the action keeps in the Actions cache, and under which keys."""

from __future__ import annotations

from pathlib import Path

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.corpus.enrichment import VERDICT
from chitlint.corpus.store import Store
from chitlint.project.project import Project
from chitlint.run.maintenance import Inventory, import_corpus


def restore(root: str, paths: list[Path]) -> list[str]:
    """Import each corpus. One that is not valid costs only time, so it is merely remarked on."""
    remarks = []
    for path in paths:
        for file in sorted(path.rglob("*.gz")) if path.is_dir() else [path]:
            try:
                import_corpus(root, str(file))
            except Problem as problem:
                remarks.append(f"a corpus was not imported. {problem}")
    return remarks


def save(
    files: Files, path: Path, *, tracked_only: bool, enriched: bool, shard: tuple[int, int] = (1, 1)
) -> str:
    """Write the file to cache, and give its key; "" if there is nothing new to save.

    Enrichment has a key of its own, so that a pull request's newer entry never hides it.
    """
    inventory = Inventory(Project(files))
    data, count = inventory.export(tracked_only=tracked_only, enriched=enriched, shard=shard)
    if path.exists() and path.read_bytes() == data:
        return ""
    path.write_bytes(data)
    prefix = "chitlint-enriched-1-" if enriched else "chitlint-corpus-1-"
    return prefix + state.fingerprint(data) if count else ""


def has_verdicts(root: str) -> bool:
    store = Store(root)
    try:
        return store.enrichment.holds(VERDICT)
    finally:
        store.close()


def models_key(folder: Path) -> str:
    names = sorted(str(path.relative_to(folder)) for path in folder.glob("*/snapshots/**/*"))
    return f"chitlint-models-1-{state.fingerprint(str(names).encode())}"
