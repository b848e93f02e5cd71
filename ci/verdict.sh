#!/usr/bin/env bash
# The action's last step, and the only one that fails because of the manuscript.
set -euo pipefail

if [[ "${CHITLINT_ENRICHMENT:-}" == error ]]; then
  echo "An enrichment stage ended in an error. The job summary says why."
  exit 1
fi

case "$CHITLINT_GATE" in
  passed | not-run) ;;
  *)
    echo "The citation gate did not pass. The job summary says why."
    exit 1
    ;;
esac
