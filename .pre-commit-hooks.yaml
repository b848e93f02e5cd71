# verbose: pre-commit hides a passing hook's output otherwise, and advisory hooks always pass.
# pass_filenames: false: pre-commit splits a long list of files over several runs, and leaves out
#   deleted ones. Each hook finds the drafts itself, so it runs once and its report is whole.
# The files pattern stands in for `types`, which knows no tag for .Rmd, .Rnw or .ltx.

- id: chitlint-gate
  name: chitlint gate
  description: Fail if a cited key is not in the bibliography.
  entry: chitlint-gate
  language: python
  always_run: true # a commit that only deletes a .bib matches no file
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-quotation
  name: chitlint quotation
  description: Show quotations that differ from their source.
  entry: chitlint-quotation
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-verbatim
  name: chitlint verbatim
  description: Show a source's wording that is not marked as a quotation.
  entry: chitlint-verbatim
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-digest
  name: chitlint digest
  description: Show the text of a digest that is not its sources' words.
  entry: chitlint-digest
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-support
  name: chitlint support
  description: Show the claims that `chitlint enrich` found no support for. It loads no model.
  entry: chitlint-support
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
