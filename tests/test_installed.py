"""The project as users install it: through pre-commit from Git, and as a wheel."""

import shutil
import subprocess
import sys

from support import CHECKOUT

FAULTS = ("warning[misquoted]", "warning[copied-text]", "warning[unsupported-text]")


def test_commits_through_the_real_pre_commit(repo, clone, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    shutil.copytree(CHECKOUT / "examples", repo.root, dirs_exist_ok=True)
    repo.run(
        "chitlint", "init", "--repo", clone.root.as_uri(), "--rev", clone.git("rev-parse", "HEAD")
    )
    assert repo.run("pre-commit", "install").code == 0

    def commit(files):
        repo.write(files).git("add", "-A")
        return repo.run("git", "commit", "-m", "Change")

    blocked = commit({})
    assert blocked.code == 1
    assert "`pools2012` is not in refs.bib" in blocked.text and "paper.tex:8:" in blocked.text

    paper, refs = ((repo.root / name).read_text() for name in ("paper.tex", "refs.bib"))
    passed = commit({"paper.tex": paper.replace("pools2012", "pools2021")})
    assert passed.code == 0, passed.text
    assert all(fault in passed.text for fault in FAULTS)
    assert "page 2 (printed 212): lowered the afternoon peak by 3.5" in passed.text
    assert repo.git("status", "--porcelain") == ""

    again = commit(
        {
            "paper.tex": paper.replace("pools2012", "pools2021").replace(
                "small pools f", "big pools f"
            )
        }
    )
    assert again.code == 0 and "[-small-] {+big+}" in again.text
    assert "5.3" not in again.text and "1 new, 1 persisting" in again.text
    assert "5.3" in repo.run("pre-commit", "run", "--all-files").text

    renamed = commit({"refs.bib": refs.replace("canopy2019,", "canopy2020,")})
    assert renamed.code == 1 and "`canopy2019` is not in refs.bib" in renamed.text

    (repo.root / "refs.bib").unlink()
    deleted = commit({})
    assert deleted.code == 1 and "unreadable-bibliography" in deleted.text
    assert repo.git("rev-list", "--count", "HEAD") == "2"

    # More file names than pre-commit would pass in one call.
    many = {f"{'d' * 200}/{n}.md": "Plain text." for n in range(700)}
    whole = commit({"refs.bib": refs, **many})
    assert whole.code == 0
    assert whole.text.count("\ngate: ") == whole.text.count("\nquotation: ") == 1


def test_the_wheel_runs_the_example_outside_the_checkout(folder, clone, tmp_path):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "build", "-w", "-o", tmp_path, clone.root], check=True)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin/pip", "install", "-q", *tmp_path.glob("*.whl")], check=True)
    shutil.copytree(CHECKOUT / "examples", folder.root, dirs_exist_ok=True)
    outcome = folder.run(environment / "bin/chitlint", "check")
    assert outcome.code == 1
    assert all(fault in outcome.out for fault in ("error[unknown-key]", *FAULTS))
    assert folder.run(environment / "bin/chitlint-digest").code == 0
    assert not list(environment.glob("lib/*/site-packages/hooks"))
    # With no repository to point at, init falls back on the installed commands.
    folder.run(environment / "bin/chitlint", "init", "--github")
    assert (folder.root / ".github/workflows/chitlint.yml").exists()
    assert (
        "<style>:root" in folder.run(environment / "bin/chitlint", "gate", "--format", "html").out
    )
    assert "repo: local" in (folder.root / ".pre-commit-config.yaml").read_text()
    assert folder.run("pre-commit", "validate-config", ".pre-commit-config.yaml").code == 0


def test_uv_installs_from_git_and_prek_runs_the_example(repo, clone, tmp_path, monkeypatch):
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("UV_NATIVE_TLS", "1")  # the system's certificates, as pip is given
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    shutil.copytree(CHECKOUT / "examples", repo.root, dirs_exist_ok=True)
    python = tmp_path / "environment/bin/python"
    assert repo.run("uv", "venv", "--python", sys.executable, python.parents[1]).code == 0
    said = repo.run("uv", "pip", "install", "--python", python, f"git+{clone.root.as_uri()}")
    assert said.code == 0, said.text
    repo.run(python.with_name("chitlint"), "init")  # which finds where it was installed from
    repo.git("add", "-A")
    said = repo.run("prek", "run", "--all-files")
    assert said.code == 1 and all(fault in said.text for fault in ("error[unknown-key]", *FAULTS))
    assert clone.root.as_uri() in (repo.root / ".pre-commit-config.yaml").read_text()
