# Fills the cache that pull requests restore, and gives code scanning its base to compare with.
name: chitlint on main

on:
  push:
    branches: [main, master]

permissions: {}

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
          fetch-depth: 0 # a push may hold any number of commits
          persist-credentials: false
      - uses: OWNER/chitlint@0000000000000000000000000000000000000000 # the repository and commit
