"""The action's main step. Its inputs come from the environment; ``action.yml`` describes them."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chitlint import reports
from chitlint.base import config, git, state
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import PERSISTING, RESOLVED
from chitlint.base.revision import Revision
from chitlint.checks import CORE, REGISTRY
from chitlint.enrich import job
from chitlint.project.project import Project, find_root
from chitlint.reports import github, markdown, plain, terminal
from chitlint.reports.model import Report
from chitlint.run import caching, crash, delivery, engine, enriching, writing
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


def parsed(name: str, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(setting(name))
    except ValueError as error:
        raise Problem(name, "this input is not valid", f"Mend it: {error}") from None


def chosen_checks() -> tuple[str, ...]:
    names = re.findall(r"[^\s,]+", setting("checks"))
    if unknown := [name for name in names if name not in REGISTRY]:
        raise Problem("checks", f"`{unknown[0]}` is no check", f"Use {', '.join(REGISTRY)}.")
    return tuple(name for name in REGISTRY if name in names)


def read_event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    return dict(json.loads(Path(path).read_bytes())) if path else {}


def base_of(request: dict[str, Any], root: str) -> str:
    # The event's base commit can be older than the one that GitHub merged this with.
    parents = (git.run(root, "rev-list", "--parents", "-1", "HEAD") or b"").decode().split()[1:]
    if len(parents) == 2 and parents[1] == request.get("head", {}).get("sha"):
        return parents[0]
    base = request.get("base", {})
    return str(base.get("sha") or f"origin/{base.get('ref') or os.environ['GITHUB_BASE_REF']}")


def chosen_baseline(event: dict[str, Any], root: str) -> str | None:
    if (given := setting("baseline") or "auto") != "auto":
        return None if given == "none" else given
    if request := event.get("pull_request"):
        return base_of(request, root)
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


def trusted_folders(files: Files) -> list[str]:
    """The configured source folders. A pull request could add any, so it gets its base's."""
    event, trusted = read_event(), files
    try:
        if "pull_request" in event:
            trusted = Revision(files, base_of(event["pull_request"], files.root))
        return [files.absolute(files.locate("", name)) for name in config.load(trusted).sources]
    except Problem:
        return []


def enrich(files: Files) -> dict[str, object]:
    models = Path(setting("models_path"))
    os.environ["HF_HUB_CACHE"], before = str(models), caching.models_key(models)
    request = enriching.Request(
        parsed("stages", enriching.parse_stages),
        device=choice("device", "auto", "cpu", "cuda"),
        shard=parsed("shard", enriching.parse_shard),
        budget=parsed("budget", enriching.parse_budget),
    )
    statuses = {}
    for stage, outcome in enriching.enrich(Project(files), request):
        statuses[stage], said = outcome.status, outcome.lines(stage)
        delivery.emit("".join(f"{plain.defuse(plain.visible(line))}\n" for line in said))
        append("GITHUB_STEP_SUMMARY", f"- {markdown.escape(' '.join(said))}\n\n")
    worst = next(
        (status for status in (job.ERROR, job.PARTIAL) if status in statuses.values()), "ok"
    )
    after = caching.models_key(models)
    return {"enrichment": worst, "models-key": after if after != before else ""}


def write_reports(report: Report, name: str) -> dict[str, object]:
    folder = Path(os.environ["RUNNER_TEMP"], "chitlint-reports", re.sub(r"[^\w-]", "_", name))
    delivery.illustrate(report)
    texts = {file: reports.render(report, format) for format, file in _REPORTS.items()}
    texts["code-scanning.sarif"] = github.code_scanning(report, name)
    for file, text in texts.items():
        writing.save(str(folder / file), text.encode(errors="replace"))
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
        "not-checked": sum(len(section.gap_items) for section in report.sections),
    }


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "ab") as stream:
        stream.write(text.encode(errors="replace"))


def check(files: Files, names: tuple[str, ...], remarks: list[str]) -> dict[str, object]:
    excerpts, annotate = (
        choice(name, "true", "false") == "true" for name in ("excerpts", "annotate")
    )
    baseline = chosen_baseline(read_event(), files.root)
    report = engine.run(files, Options(names, lines("paths"), baseline=baseline))
    report.remarks += remarks
    if not excerpts or not report.public_excerpts:
        report.drop_excerpts()
    outputs = counts(report) | write_reports(report, setting("name") or "chitlint")
    # Annotations come first: the action's steps share GitHub's limit, first come first served.
    delivery.emit(github.render(report) if annotate else "")
    delivery.emit(terminal.render(report))
    append("GITHUB_STEP_SUMMARY", github.summary(report))
    return outputs


def main() -> None:
    files, names = Files(find_root(), confined=True), chosen_checks()
    cache, mode = choice("cache", "auto", "all", "none"), choice("mode", "check", "enrich", "merge")
    # Anyone who can open a pull request can read the cache, and the artifacts.
    tracked_only = cache != "all" and read_event().get("repository", {}).get("private") is not True
    texts, enriched = Path(setting("cache_path")), Path(setting("enriched_path"))
    discard_committed_state(files)
    files.source_folders = trusted_folders(files)
    # Of two results with one name the later stands, and the shards are newer than the cache.
    cached = [path for path in (enriched, texts) if path.is_file()]
    remarks = caching.restore(files.root, [*cached, *map(Path, lines("corpus"))])
    outputs = enrich(files) if mode == "enrich" else {}
    is_shard = mode == "enrich" and bool(setting("shard"))
    if is_shard and cache == "none":
        remarks.append("no shard is uploaded: it holds the sources' text, and `cache` is `none`")
    if is_shard and cache != "none":
        name = f"{setting('name') or 'chitlint'}-shard-{setting('shard').partition('/')[0]}"
        part = enriched.with_name(re.sub(r"[^\w-]", "_", name) + ".jsonl.gz")
        shard = enriching.parse_shard(setting("shard"))
        caching.save(files, part, tracked_only=tracked_only, enriched=True, shard=shard)
        outputs |= {"gate": "not-run", "shard-name": part.name[:-9], "shard-path": part}
    else:
        names = names or (*CORE, *["support"] * caching.has_verdicts(files.root))
        outputs |= check(files, names, remarks)
        if cache != "none" and (names != ("gate",) or mode != "check"):
            path = texts if mode == "check" else enriched
            try:
                key = caching.save(files, path, tracked_only=tracked_only, enriched=path != texts)
                outputs |= {"cache-key": key, "cache-path": path}
            except Exception as error:  # the next run is only slower
                problem = str(crash.explain(error, files.root))
                print(github.command("notice", problem, title="chitlint"))
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(github.command("error", str(crash.explain(error, find_root())), title="chitlint"))
        sys.exit(2)
