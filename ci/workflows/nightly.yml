# Enriches the corpus each night, and caches it for pull requests. A CPU runner works too.
name: chitlint nightly

on:
  schedule:
    - cron: "23 2 * * *" # not on the hour, when GitHub drops most scheduled runs
  workflow_dispatch:
    inputs:
      runner:
        description: The label of the runner that loads the models, such as your GPU runner's.
        required: false

permissions: {}

concurrency: chitlint-nightly

jobs:
  enrich:
    # A scheduled run has no inputs, so it takes the repository variable CHITLINT_RUNNER.
    runs-on: ${{ inputs.runner || vars.CHITLINT_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 180
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ["1/1"] # for a large library: ["1/3", "2/3", "3/3"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/chitlint@0000000000000000000000000000000000000000 # the repository and commit
        with:
          mode: enrich
          shard: ${{ matrix.shard }}
          budget: 150m

  # On the kind of runner that pull requests use, so that they can unpack its cache.
  merge:
    needs: enrich
    if: ${{ !cancelled() }} # keep what the other shards did, if one fails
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
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: chitlint-shard-*
          path: ${{ runner.temp }}/shards
      - uses: OWNER/chitlint@0000000000000000000000000000000000000000 # the repository and commit
        with:
          mode: merge
          corpus: ${{ runner.temp }}/shards
