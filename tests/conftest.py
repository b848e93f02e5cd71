import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from support import CHECKOUT, SHARED, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _environment():
    """Tests make repositories of their own, whatever started them."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT"))]:
        if not name.startswith("GIT_SSL"):
            del os.environ[name]
    os.environ.update(
        GIT_CONFIG_GLOBAL=os.devnull,
        GIT_AUTHOR_NAME="Test",
        GIT_AUTHOR_EMAIL="test@example.org",
        GIT_COMMITTER_NAME="Test",
        GIT_COMMITTER_EMAIL="test@example.org",
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    )


@pytest.fixture
def folder(tmp_path):
    """A project outside Git."""
    return Repo(tmp_path / "project")


@pytest.fixture
def repo(folder):
    subprocess.run(["git", "init", "-q", "-b", "main", folder.root], check=True)
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds the real papers and labelled cases, is absent")
    return SHARED


@pytest.fixture(scope="session")
def sarif_schema(shared):
    return json.loads((shared / "schemas/sarif-2.1.0.json").read_text())


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A clone of this repository, with any uncommitted work committed on top."""
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this copy of chitlint is not a Git repository")
    clone = Repo(tmp_path_factory.mktemp("chitlint"))
    clone.git("clone", "-q", CHECKOUT.as_uri(), ".")
    clone.git("rm", "-rq", ".")
    for name in Repo(CHECKOUT).git("ls-files", "-zco", "--exclude-standard").split("\0"):
        if (CHECKOUT / name).is_file():
            clone.write({name: (CHECKOUT / name).read_bytes()})
    return clone.commit()
