#!/usr/bin/env bash
# Installs the action's own copy of chitlint in an environment outside the workspace.
set -euo pipefail

environment="$RUNNER_TEMP/chitlint-environment"
python="$environment/bin/python"
[[ "${RUNNER_OS:-}" != Windows ]] || python="$environment/Scripts/python.exe"

# -I keeps a module in the workspace, which a pull request controls, from standing in for pip.
extra=""
[[ "${CHITLINT_MODE:-}" != enrich ]] || extra="[enrich]"
if [[ ! -e "$environment/installed$extra" ]]; then
  [[ -e "$python" ]] || "${CHITLINT_PYTHON:-python3}" -I -m venv "$environment"
  "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH$extra"
  touch "$environment/installed" "$environment/installed$extra"
fi

{
  echo "python=$python"
  echo "cache-path=$RUNNER_TEMP/chitlint-corpus.jsonl.gz"
  echo "enriched-path=$RUNNER_TEMP/chitlint-enriched.jsonl.gz"
  echo "models-path=$RUNNER_TEMP/chitlint-models"
} >>"$GITHUB_OUTPUT"
