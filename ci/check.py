"""The action's main step. Its inputs come from the environment; ``action.yml`` describes them."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from chitlint import reports
from chitlint.base import git, state
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import PERSISTING, RESOLVED
from chitlint.checks import REGISTRY
from chitlint.project.project import Project, find_root
from chitlint.reports import github, terminal
from chitlint.reports.model import Report
from chitlint.run import crash, delivery, engine
from chitlint.run.maintenance import Inventory, import_corpus
from chitlint.run.options import Options

_VERDICTS = ("passed", "failed", "could-not-check")
_REPORTS = {
    "json": "report.json",
    "html": "report.html",
    "markdown": "report.md",
    "sarif": "report.sarif",
}


def setting(name: str) -> str:
    return os.environ.get(f"CHITLINT_{name.upper()}", "").strip()


def lines(name: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in setting(name).splitlines() if line.strip())


def choice(name: str, *allowed: str) -> str:
    """The first allowed value is the default."""
    value = setting(name).lower() or allowed[0]
    if value not in allowed:
        raise Problem(name, f"`{value}` is no value of this input", f"Use {' or '.join(allowed)}.")
    return value


def chosen_checks() -> tuple[str, ...]:
    names = re.findall(r"[^\s,]+", setting("checks")) or list(REGISTRY)
    if unknown := [name for name in names if name not in REGISTRY]:
        raise Problem("checks", f"`{unknown[0]}` is no check", f"Use {', '.join(REGISTRY)}.")
    return tuple(name for name in REGISTRY if name in names)


def read_event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    return dict(json.loads(Path(path).read_bytes())) if path else {}


def chosen_baseline(event: dict[str, Any], root: str) -> str | None:
    if (given := setting("baseline") or "auto") != "auto":
        return None if given == "none" else given
    if request := event.get("pull_request"):
        # The event's base commit can be older than the one that GitHub merged this with.
        parents = (git.run(root, "rev-list", "--parents", "-1", "HEAD") or b"").decode().split()[1:]
        if len(parents) == 2 and parents[1] == request.get("head", {}).get("sha"):
            return parents[0]
        base = request.get("base", {})
        return str(base.get("sha") or f"origin/{base.get('ref') or os.environ['GITHUB_BASE_REF']}")
    before = event.get("before") or event.get("merge_group", {}).get("base_sha") or ""
    return str(before) if before.strip("0") else None


def discard_committed_state(files: Files) -> None:
    """A pull request could commit a ``.chitlint`` that says every key exists."""
    if any(path.partition("/")[0] == state.FOLDER for path in files.tracked()):
        folder = Path(files.root, state.FOLDER)
        if folder.is_dir() and not folder.is_symlink():
            shutil.rmtree(folder)
        else:
            folder.unlink(missing_ok=True)


def restore(root: str, paths: list[str]) -> list[str]:
    """Import each corpus. One that is not valid costs only time, so it is merely remarked on."""
    remarks = []
    for path in paths:
        try:
            import_corpus(root, path)
        except Problem as problem:
            remarks.append(f"a corpus was not imported. {problem}")
    return remarks


def save_cache(files: Files, path: Path, *, tracked_only: bool) -> str:
    """Write the file to cache, and give its key; "" if there is nothing new to save."""
    inventory = Inventory(Project(files))
    data, count = inventory.export(tracked_only=tracked_only)
    if not count or (path.exists() and path.read_bytes() == data):
        return ""
    path.write_bytes(data)
    return f"chitlint-corpus-1-{state.fingerprint(data)}"


def write_reports(report: Report, name: str) -> dict[str, object]:
    folder = Path(os.environ["RUNNER_TEMP"], "chitlint-reports", re.sub(r"[^\w-]", "_", name))
    delivery.illustrate(report)
    texts = {file: reports.render(report, format) for format, file in _REPORTS.items()}
    texts["code-scanning.sarif"] = github.code_scanning(report, name)
    for file, text in texts.items():
        delivery.save(str(folder / file), text.encode(errors="replace"))
    paths = {format: folder / _REPORTS[format] for format in ("json", "html")}
    return {"reports": folder, "sarif": folder / "code-scanning.sarif", **paths}


def counts(report: Report) -> dict[str, object]:
    states = [finding.state for section in report.sections for finding in section.findings]
    ran_gate = any(not section.advisory for section in report.sections)
    return {
        "gate": _VERDICTS[report.exit_code] if ran_gate else "not-run",
        "findings": len(states),
        "new": len(states) - states.count(PERSISTING),
        "persisting": states.count(PERSISTING),
        "resolved": sum(len(section.gone().get(RESOLVED, [])) for section in report.sections),
        "not-checked": sum(len(section.not_checked) for section in report.sections),
    }


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "ab") as stream:
        stream.write(text.encode(errors="replace"))


def main() -> None:
    files, event, names = Files(find_root(), confined=True), read_event(), chosen_checks()
    caching, cache_path = choice("cache", "auto", "all", "none"), Path(setting("cache_path"))
    excerpts, annotate = (
        choice(name, "true", "false") == "true" for name in ("excerpts", "annotate")
    )
    discard_committed_state(files)
    remarks = restore(files.root, [*lines("corpus"), *[str(cache_path)] * cache_path.is_file()])
    baseline = chosen_baseline(event, files.root)
    report = engine.run(files, Options(names, lines("paths"), baseline=baseline))
    report.remarks += remarks
    if not excerpts or not report.public_excerpts:
        report.drop_excerpts()
    outputs = counts(report) | write_reports(report, setting("name") or "chitlint")
    # Annotations come first: the action's steps share GitHub's limit, first come first served.
    delivery.emit(github.render(report) if annotate else "")
    delivery.emit(terminal.render(report))
    append("GITHUB_STEP_SUMMARY", github.summary(report))
    if caching != "none" and names != ("gate",):
        # Anyone who can open a pull request can read the cache.
        is_private = event.get("repository", {}).get("private") is True
        try:
            tracked_only = caching == "auto" and not is_private
            outputs["cache-key"] = save_cache(files, cache_path, tracked_only=tracked_only)
        except Exception as error:  # the next run is only slower
            print(github.command("notice", str(crash.explain(error, files.root)), title="chitlint"))
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(github.command("error", str(crash.explain(error, find_root())), title="chitlint"))
        sys.exit(2)
