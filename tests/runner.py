"""Runs action.yml's own steps as GitHub's runner would, with stand-ins for the actions it uses."""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

from ruamel.yaml import YAML


class Job:
    def __init__(self, action, workspace, temp, cache, event, inputs):
        self.definition = YAML(typ="safe").load(action / "action.yml")
        assert inputs.keys() <= self.definition["inputs"].keys()
        self.workspace, self.temp, self.cache = workspace, temp, cache
        defaults = {name: spec["default"] for name, spec in self.definition["inputs"].items()}
        self.values = {f"inputs.{name}": value for name, value in (defaults | inputs).items()}
        self.values["github.sha"] = workspace.git("rev-parse", "HEAD")
        self.log, self.failed, self.uploads = "", False, {}
        for leftover in temp.iterdir():  # all but the installed environment, to save time
            if leftover.name != "chitlint-environment":
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        (temp / "event.json").write_text(json.dumps(event))
        self.environment = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(action),
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_WORKSPACE": str(workspace.root),
            "RUNNER_TEMP": str(temp),
            "RUNNER_OS": "Linux",
        }
        for step in self.definition["runs"]["steps"]:
            if not self.failed and self._holds(step.get("if")):
                outputs = self._run(step) if "run" in step else self._use(step)
                self.values |= {
                    f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()
                }
        self.outputs = {n: self._expand(o["value"]) for n, o in self.definition["outputs"].items()}

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: self.values.get(name[1], ""), str(text))

    def _holds(self, condition):
        terms = re.findall(r"(\S+) (==|!=) '(.*?)'(?: && |$)", condition or "")
        assert len(terms) == (condition.count("&&") + 1 if condition else 0)
        return all((self.values.get(n, "") == value) == (sign == "==") for n, sign, value in terms)

    def _run(self, step):
        assert step["shell"] == "bash" and "${{" not in step["run"]
        (self.temp / "output").write_text("")
        environment = self.environment | {
            k: self._expand(v) for k, v in step.get("env", {}).items()
        }
        outcome = self.workspace.run(
            "bash", "-e", "-o", "pipefail", "-c", step["run"], **environment
        )
        self.log += outcome.text
        self.failed = outcome.code != 0
        return dict(line.split("=", 1) for line in (self.temp / "output").read_text().splitlines())

    def _use(self, step):
        name = step["uses"].partition("@")[0]
        given = {key: self._expand(value) for key, value in step["with"].items()}
        if name == "actions/setup-python":
            return {"python-path": sys.executable}
        if name == "actions/cache/restore":
            keys = [key for key in self.cache if key.startswith(given["restore-keys"])]
            if keys:  # the newest wins
                _place(self.cache[keys[-1]], Path(given["path"]))
        elif name == "actions/cache/save":
            self.cache.setdefault(given["key"], self._kept(Path(given["path"])))
        elif "retention-days" in given:
            self.uploads[given["name"]] = Path(given["path"]).read_bytes()
        elif name == "github/codeql-action/upload-sarif":
            self.uploads["sarif"] = json.loads(Path(given["sarif_file"]).read_text())
        else:
            assert name == "actions/upload-artifact"
            self.uploads["reports"] = {p.name: p.read_text() for p in Path(given["path"]).iterdir()}
        return {}

    def _kept(self, path):
        """A file's bytes, or for a folder the place of a copy."""
        if path.is_file():
            return path.read_bytes()
        return path.rename(tempfile.mkdtemp(dir=self.temp.parent))

    @property
    def summary(self):
        return (self.temp / "summary").read_text()


def _place(kept, path):
    if isinstance(kept, bytes):
        path.write_bytes(kept)
    else:
        shutil.copytree(kept, path, symlinks=True, copy_function=os.link)


def commands(log):
    """(level, properties, message) for each line that the runner would obey."""
    assert "##[" not in log
    found = []
    for line in log.split("\n"):
        if command := re.match(r"\s*::(\S+?)(?: (.*?))?::(.*)", line):
            pairs = (pair.split("=", 1) for pair in (command[2] or "").split(",") if pair)
            found.append((command[1], {k: unquote(v) for k, v in pairs}, unquote(command[3])))
    return found
