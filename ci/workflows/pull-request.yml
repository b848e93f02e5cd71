# Annotates what a pull request introduces. Only the citation gate fails it.
name: chitlint

on: pull_request

permissions: {}

concurrency:
  group: chitlint-${{ github.ref }}
  cancel-in-progress: true

jobs:
  chitlint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      # Only for code scanning. Without it, drop these two and set `upload-sarif: false`.
      security-events: write
      actions: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 2 # the merge commit and the base that it was merged with
          persist-credentials: false
      - uses: OWNER/chitlint@0000000000000000000000000000000000000000 # the repository and commit
