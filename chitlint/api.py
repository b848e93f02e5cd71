"""The public Python API. Each function gives the same data as its command's ``--format json``."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.checks import CORE, REGISTRY
from chitlint.project.project import Project, find_root
from chitlint.reports import json_report
from chitlint.run import crash, engine, searching
from chitlint.run.maintenance import Inventory
from chitlint.run.options import Options

__all__ = ["Problem", "check", "search"]

_Path = str | os.PathLike[str]


def check(
    *paths: _Path,
    root: _Path = ".",
    checks: Sequence[str] = CORE,
    bib: Sequence[_Path] = (),
    baseline: str | None = None,
) -> dict[str, Any]:
    """Check these drafts, or with none every draft. Relative paths start at *root*.

    It prints nothing and loads no model. Bad input is reported under ``not_checked``.
    """
    if unknown := [name for name in checks if name not in REGISTRY]:
        raise ValueError(f"{unknown[0]!r} is no check; the checks are {', '.join(REGISTRY)}")
    given, bibs = (tuple(os.path.join(root, p) for p in group) for group in (paths, bib))
    files = Files(find_root(given, cwd=os.path.abspath(root)))
    report = engine.run(files, Options(tuple(checks), given, bibs, baseline=baseline))
    return dict(json.loads(json_report.render(report)))


def search(
    query: str,
    *,
    root: _Path = ".",
    limit: int = 10,
    passages: int = 1,
    keys: Sequence[str] = (),
    years: tuple[int, int] | None = None,
    cited: bool | None = None,
    models: bool = False,
) -> dict[str, Any]:
    """Search the project's sources. Raises Problem if its configuration is broken."""
    project = Project(Files(find_root(cwd=os.path.abspath(root))))
    wanted = searching.Wanted(limit, passages, keys, years, cited)

    def attempt() -> dict[str, Any]:
        inventory = Inventory(project)
        try:
            return searching.search(inventory, query, wanted, models=models)
        finally:
            inventory.shelf.store.close()

    return crash.surviving_damage(project.files.root, attempt)[0]
