"""``chitlint init``."""

from __future__ import annotations

import json
import os
import re
import sys
from urllib.parse import unquote

import click

from chitlint.base import config, git
from chitlint.base.decoding import decode
from chitlint.base.files import Files
from chitlint.base.findings import ERROR, plural
from chitlint.checks import CORE
from chitlint.cli.common import say
from chitlint.project.project import find_root
from chitlint.run import delivery, engine, writing
from chitlint.run.options import Options

PRE_COMMIT = ".pre-commit-config.yaml"
_WORKFLOWS = {"chitlint.yml": "pull-request.yml", "chitlint-push.yml": "push.yml"}
_NIGHTLY = {"chitlint-nightly.yml": "nightly.yml"}


@click.command()
@click.option("--repo", metavar="URL", help="chitlint's Git repository. [default: as installed]")
@click.option("--rev", metavar="REV", help="The tag or commit to pin. [default: as installed]")
@click.option("--yes", is_flag=True, help="Allow the keys that the gate stops at today, unasked.")
@click.option("--github", is_flag=True, help="Also write the GitHub workflows.")
@click.option("--nightly", is_flag=True, help="Also write the workflow that enriches the corpus.")
def init(repo: str | None, rev: str | None, yes: bool, github: bool, nightly: bool) -> int:
    """Add the hooks to .pre-commit-config.yaml, and try the gate."""
    files = Files(find_root())
    installed_repo, installed_rev = origin()
    rev = rev or (installed_rev if repo in (None, installed_repo) else _head(repo))
    repo = repo or installed_repo
    if repo and not rev:
        raise click.UsageError("--repo needs --rev, the tag or commit to pin.")
    if re.search(r"(?m)^[^#\n]*\bid:\s*['\"]?chitlint-", _text(files, PRE_COMMIT)):
        say(f"{PRE_COMMIT} already has chitlint's hooks.")
    else:
        _append(files, PRE_COMMIT, "repos", _entry(repo, rev) if repo and rev else _local_entry())
        say(f"Added the four hooks to {PRE_COMMIT}.")
        if not repo:
            say("They call the chitlint on your PATH. To let pre-commit install it, give --repo.")
    _write_workflows(
        files, (_WORKFLOWS if github else {}) | (_NIGHTLY if nightly else {}), repo, rev
    )
    _try_gate(files, yes)
    say(
        "Next: run `pre-commit install`."
        if files.in_git
        else "Next: `git init`, `pre-commit install`."
    )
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


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w/][\w./:@+-]*[\w/]", text) and re.search(r"[a-df-z/]", text)
    return (
        text
        if is_plain and text not in ("true", "false", "null")
        else json.dumps(text, ensure_ascii=False)
    )


def _entry(repo: str, rev: str) -> list[str]:
    hooks = [f"    - id: chitlint-{name}" for name in CORE]
    return [f"- repo: {_scalar(repo)}", f"  rev: {_scalar(rev)}", "  hooks:", *hooks]


def _local_entry() -> list[str]:
    lines = ["- repo: local", "  hooks:"]
    for name in CORE:
        settings = [f"name: chitlint {name}", f"entry: chitlint-{name}", "language: system"]
        settings += [
            "always_run: true",
            "pass_filenames: false",
            "verbose: true",
            "stages: [pre-commit, manual]",
        ]
        lines += [f"    - id: chitlint-{name}", *(f"      {setting}" for setting in settings)]
    return lines


def _text(files: Files, path: str) -> str:
    return decode(files.read(path), path) if files.is_file(path) else ""


def _append(files: Files, path: str, key: str, lines: list[str]) -> None:
    from chitlint.base import yaml_edit

    text = yaml_edit.append(_text(files, path), path, key, lines)
    if files.is_file(path) and b"\r\n" in files.read(path):
        text = text.replace("\n", "\r\n")
    writing.save(files.absolute(path), text.encode())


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


def _try_gate(files: Files, yes: bool) -> None:
    """Show what would stop the next commit, and offer the ways out."""
    report = engine.run(files, Options(("gate",)))
    if not report.drafts:  # a new repository, with nothing added yet
        report = engine.run(files, Options(("gate",), (files.root,)))
    say("")
    delivery.show(report, "text")
    gate = report.sections[0]
    errors = [finding for finding in gate.findings if finding.level == ERROR]
    keys = sorted({finding.text for finding in errors if finding.rule.id == "unknown-key"})
    unread = sorted({item.path for item in gate.not_checked if item.blocking} & set(report.drafts))
    offers = (
        ("allow-keys", keys, f"Allow {plural(len(keys), 'unknown key')}"),
        ("exclude", unread, f"Exclude {plural(len(unread), 'unreadable file')}"),
    )
    for setting, names, question in offers:
        if not names:
            continue
        if yes or (sys.stdin.isatty() and click.confirm(f"{question} in {config.NAME}?")):
            literal = (re.sub(r"[*?\[]", r"[\g<0>]", name) for name in names)
            _append(files, config.NAME, setting, [f"- {_scalar(name)}" for name in literal])
            say(f"Listed {', '.join(names)} under `{setting}` in {config.NAME}.")
        else:
            say(f"Mend the above, or run `chitlint init --yes` to list it under `{setting}`.")
