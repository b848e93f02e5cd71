#!/usr/bin/env bash
# Installs the action's own copy of chitlint in an environment outside the workspace.
set -euo pipefail

environment="$RUNNER_TEMP/chitlint-environment"
python="$environment/bin/python"
[[ "${RUNNER_OS:-}" != Windows ]] || python="$environment/Scripts/python.exe"

# -I keeps a module in the workspace, which a pull request controls, from standing in for pip.
if [[ ! -e "$environment/installed" ]]; then
  "${CHITLINT_PYTHON:-python3}" -I -m venv "$environment"
  "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
  touch "$environment/installed"
fi

{
  echo "python=$python"
  echo "cache-path=$RUNNER_TEMP/chitlint-corpus.jsonl.gz"
} >>"$GITHUB_OUTPUT"
