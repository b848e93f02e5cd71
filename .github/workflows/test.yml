name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: pip install tox
      - run: tox -e lint,test
      - run: tox -e enrich
        if: matrix.python == '3.11'

  example:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: chitlint
        uses: ./ # zizmor: ignore[self-repository]
        continue-on-error: true # the example cites an invented key on purpose
        with:
          paths: examples
          baseline: none
          annotate: false
          upload-sarif: false
      - name: The example's faults were found
        env:
          OUTCOME: ${{ steps.chitlint.outcome }}
          FINDINGS: ${{ steps.chitlint.outputs.findings }}
        run: test "$OUTCOME" = failure && test "$FINDINGS" = 5
