name: chitlint
description: Hold a manuscript to its sources. Annotates what a change introduces; only the citation gate fails.
branding: { icon: book-open, color: blue }

inputs:
  checks:
    description: The checks to run, separated by spaces or commas. Empty means gate, quotation, verbatim and digest, and support once the corpus has been enriched.
    default: ""
  paths:
    description: Drafts or folders, one on each line. Empty means every draft.
    default: ""
  baseline:
    description: A Git ref or a saved JSON report. `auto` is the pull request's base or the commit before the push; `none` shows every finding.
    default: auto
  corpus:
    description: Files from `chitlint corpus export` to import first, or folders of them, one on each line.
    default: ""
  cache:
    description: Which sources' text to keep in the Actions cache. `auto` is all in a private repository, and in a public one only those that the repository holds anyway; or `all`, or `none`.
    default: auto
  mode:
    description: "`check` only checks. `enrich` runs `chitlint enrich` first, and caches the result for pull requests. `merge` caches the shards named in `corpus` in the same way, and loads no model."
    default: check
  shard:
    description: With `mode` set to `enrich`, I/N. The action then does that part of the library, uploads it as the artifact `<name>-shard-I`, and checks nothing.
    default: ""
  stages:
    description: The enrichment stages, separated by spaces or commas. Empty means all.
    default: ""
  device:
    description: "`auto`, `cpu` or `cuda`."
    default: auto
  budget:
    description: How long enrichment may take, as in `90m`. Keep it below the job's time limit, as a cancelled job saves nothing.
    default: 5h
  excerpts:
    description: Set to `false` to keep the sources' words out of annotations, the log, the summary and the reports.
    default: "true"
  annotate:
    description: Whether to annotate through workflow commands, which needs no code scanning.
    default: "true"
  upload-sarif:
    description: Whether to upload to code scanning. It needs `security-events` write permission, and a refused upload fails nothing.
    default: "true"
  upload-reports:
    description: Whether to upload the reports as an artifact.
    default: "true"
  name:
    description: The artifact's name and the code scanning category. Each use of the action in a run needs its own.
    default: chitlint
  python-version:
    description: The Python that chitlint runs on. The job's own is left as it is.
    default: "3.12"

outputs:
  gate:
    description: "`passed`, `failed`, `could-not-check`, or `not-run`."
    value: ${{ steps.check.outputs.gate }}
  findings:
    description: The number of current findings.
    value: ${{ steps.check.outputs.findings }}
  new:
    description: How many of them are new; all, if there is no baseline.
    value: ${{ steps.check.outputs.new }}
  persisting:
    description: How many the baseline had too.
    value: ${{ steps.check.outputs.persisting }}
  resolved:
    description: How many of the baseline's findings are fixed.
    value: ${{ steps.check.outputs.resolved }}
  not-checked:
    description: How many items could not be checked.
    value: ${{ steps.check.outputs.not-checked }}
  enrichment:
    description: With `mode` set to `enrich`, the worst of the stages' outcomes, `ok`, `partial` or `error`. An error fails the job, after its work is saved.
    value: ${{ steps.check.outputs.enrichment }}
  reports:
    description: The folder of reports.
    value: ${{ steps.check.outputs.reports }}
  json:
    description: The JSON report's path.
    value: ${{ steps.check.outputs.json }}
  sarif:
    description: The path of the SARIF for code scanning.
    value: ${{ steps.check.outputs.sarif }}
  html:
    description: The HTML report's path.
    value: ${{ steps.check.outputs.html }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      shell: bash
      env:
        CHITLINT_PYTHON: ${{ steps.python.outputs.python-path }}
        CHITLINT_MODE: ${{ inputs.mode }}
      run: bash "$GITHUB_ACTION_PATH/ci/install.sh"

    # Restored and saved in separate steps: actions/cache itself saves nothing when the gate fails.
    - id: restore
      if: inputs.cache != 'none'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.cache-path }}
        key: chitlint-corpus-1-${{ github.sha }}
        restore-keys: chitlint-corpus-1-

    - if: inputs.cache != 'none'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.enriched-path }}
        key: chitlint-enriched-1-${{ github.sha }}
        restore-keys: chitlint-enriched-1-

    - if: inputs.mode == 'enrich'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.models-path }}
        key: chitlint-models-1-${{ github.sha }}
        restore-keys: chitlint-models-1-

    - id: check
      shell: bash
      env:
        CHITLINT_PYTHON: ${{ steps.install.outputs.python }}
        CHITLINT_CACHE_PATH: ${{ steps.install.outputs.cache-path }}
        CHITLINT_ENRICHED_PATH: ${{ steps.install.outputs.enriched-path }}
        CHITLINT_MODELS_PATH: ${{ steps.install.outputs.models-path }}
        CHITLINT_MODE: ${{ inputs.mode }}
        CHITLINT_SHARD: ${{ inputs.shard }}
        CHITLINT_STAGES: ${{ inputs.stages }}
        CHITLINT_DEVICE: ${{ inputs.device }}
        CHITLINT_BUDGET: ${{ inputs.budget }}
        CHITLINT_CHECKS: ${{ inputs.checks }}
        CHITLINT_PATHS: ${{ inputs.paths }}
        CHITLINT_BASELINE: ${{ inputs.baseline }}
        CHITLINT_CORPUS: ${{ inputs.corpus }}
        CHITLINT_CACHE: ${{ inputs.cache }}
        CHITLINT_EXCERPTS: ${{ inputs.excerpts }}
        CHITLINT_ANNOTATE: ${{ inputs.annotate }}
        CHITLINT_NAME: ${{ inputs.name }}
      run: '"$CHITLINT_PYTHON" -I "$GITHUB_ACTION_PATH/ci/check.py"'

    - if: steps.check.outputs.cache-key != ''
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.check.outputs.cache-path }}
        key: ${{ steps.check.outputs.cache-key }}

    - if: steps.check.outputs.models-key != ''
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.install.outputs.models-path }}
        key: ${{ steps.check.outputs.models-key }}

    - if: steps.check.outputs.shard-name != ''
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.check.outputs.shard-name }}
        path: ${{ steps.check.outputs.shard-path }}
        retention-days: 1

    - if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif != ''
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}

    - if: inputs.upload-reports == 'true' && steps.check.outputs.reports != ''
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.check.outputs.reports }}

    - shell: bash
      env:
        CHITLINT_GATE: ${{ steps.check.outputs.gate }}
        CHITLINT_ENRICHMENT: ${{ steps.check.outputs.enrichment }}
      run: bash "$GITHUB_ACTION_PATH/ci/verdict.sh"
