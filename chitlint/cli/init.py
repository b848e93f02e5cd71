"""``chitlint init``."""

from __future__ import annotations

import json
import os
import re
from urllib.parse import unquote

import click

from chitlint.base import config, git
from chitlint.base.files import Files
from chitlint.cli import first_run, settings_files
from chitlint.cli.common import say
from chitlint.project.project import find_root
from chitlint.run import writing

PRE_COMMIT = ".pre-commit-config.yaml"
_HOOKS = ("gate", "advice")
_WORKFLOWS = {"chitlint.yml": "pull-request.yml", "chitlint-push.yml": "push.yml"}
_NIGHTLY = {"chitlint-nightly.yml": "nightly.yml"}


@click.command()
@click.option("--repo", metavar="URL", help="chitlint's Git repository. [default: as installed]")
@click.option("--rev", metavar="REV", help="The tag or commit to pin. [default: as installed]")
@click.option("--yes", is_flag=True, help="Exclude leftovers and allow unknown keys, unasked.")
@click.option("--github", is_flag=True, help="Also write the GitHub workflows.")
@click.option("--nightly", is_flag=True, help="Also write the workflow that enriches the corpus.")
def init(repo: str | None, rev: str | None, yes: bool, github: bool, nightly: bool) -> int:
    """Add the hooks to .pre-commit-config.yaml, try the gate, and read the sources."""
    files = Files(find_root())
    installed_repo, installed_rev = origin()
    rev = rev or (installed_rev if repo in (None, installed_repo) else _head(repo))
    repo = repo or installed_repo
    if repo and not rev:
        raise click.UsageError("--repo needs --rev, the tag or commit to pin.")
    if re.search(r"(?m)^[^#\n]*\bid:\s*['\"]?chitlint-", settings_files.text_of(files, PRE_COMMIT)):
        say(f"{PRE_COMMIT} already has chitlint's hooks.")
    else:
        entry = _entry(repo, rev) if repo and rev else _local_entry()
        settings_files.append(files, PRE_COMMIT, "repos", entry)
        say(f"Added the hooks chitlint-gate and chitlint-advice to {PRE_COMMIT}.")
        if not repo:
            say("They call the chitlint on your PATH. To let pre-commit install it, give --repo.")
    _write_workflows(
        files, (_WORKFLOWS if github else {}) | (_NIGHTLY if nightly else {}), repo, rev
    )
    passes = first_run.settle_gate(files.root, yes)
    first_run.read_sources(files.root)
    written = " ".join(filter(files.is_file, (PRE_COMMIT, config.NAME)))
    steps = ["`pre-commit install`", f"`git add {written}`"]
    steps = steps if files.in_git else ["`git init`", *steps]
    say(f"Next: {'' if passes else 'mend the errors, '}run {', '.join(steps)}, and commit.")
    return 0


def origin() -> tuple[str | None, str | None]:
    """The Git repository and commit that this copy was installed from, where pip recorded it."""
    from importlib import metadata

    try:
        record = json.loads(metadata.distribution("chitlint").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None, None
    url = record.get("url", "")
    if "vcs_info" in record:
        return url, record["vcs_info"].get("commit_id")
    folder = unquote(re.sub(r"^file://(?:/(?=\w:))?", "", url))
    head = _head(folder) if "dir_info" in record else None
    return (folder, head) if head else (None, None)


def _head(folder: str | None) -> str | None:
    if not folder or not os.path.exists(os.path.join(folder, ".git")):
        return None
    return (git.run(folder, "rev-parse", "HEAD") or b"").decode().strip() or None


def _entry(repo: str, rev: str) -> list[str]:
    hooks = [f"    - id: chitlint-{name}" for name in _HOOKS]
    return [
        f"- repo: {settings_files.scalar(repo)}",
        f"  rev: {settings_files.scalar(rev)}",
        "  hooks:",
        *hooks,
    ]


def _local_entry() -> list[str]:
    lines = ["- repo: local", "  hooks:"]
    for name in _HOOKS:
        settings = [f"name: chitlint {name}", f"entry: chitlint-{name}", "language: system"]
        settings += [
            "always_run: true",
            "pass_filenames: false",
            "verbose: true",
            "stages: [pre-commit, manual]",
        ]
        lines += [f"    - id: chitlint-{name}", *(f"      {setting}" for setting in settings)]
    return lines


def _write_workflows(
    files: Files, names: dict[str, str], repo: str | None, rev: str | None
) -> None:
    from importlib import resources

    on_github = re.search(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", repo or "")
    for name, template in names.items():
        path = f".github/workflows/{name}"
        if files.is_file(path):
            say(f"{path} is already there, and was left as it is.")
            continue
        text = resources.files("chitlint.workflows").joinpath(template).read_text(encoding="utf-8")
        if on_github and rev and re.fullmatch(r"[\w./-]+", rev):
            text = re.sub(r"OWNER/chitlint@0+.*", f"{on_github[1]}@{rev}", text)
        writing.save(files.absolute(path), text.encode())
        say(
            f"Wrote {path}."
            + ("" if on_github else " Fill in its `uses: OWNER/chitlint@...` line.")
        )
