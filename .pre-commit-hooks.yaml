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

- id: chitlint-advice
  name: chitlint advice
  description: Run the quotation, verbatim and digest checks in one process. It never fails.
  entry: chitlint-advice
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|ris|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-quotation
  name: chitlint quotation
  description: Show quotations that differ from their source.
  entry: chitlint-quotation
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-verbatim
  name: chitlint verbatim
  description: Show a source's wording that is not marked as a quotation.
  entry: chitlint-verbatim
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-digest
  name: chitlint digest
  description: Show the text of a digest that is not its sources' words.
  entry: chitlint-digest
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-support
  name: chitlint support
  description: Show the claims that `chitlint enrich` found no support for. It loads no model.
  entry: chitlint-support
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-provenance
  name: chitlint provenance
  description: Show cited claims whose wording or numbers are not in the source.
  entry: chitlint-provenance
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-uncited
  name: chitlint uncited
  description: Show factual claims that cite nothing.
  entry: chitlint-uncited
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-synthesis
  name: chitlint synthesis
  description: Show paragraphs or sections that lean on a single source.
  entry: chitlint-synthesis
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-coverage
  name: chitlint coverage
  description: Show sources in the library that the draft overlooks.
  entry: chitlint-coverage
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-union
  name: chitlint union
  description: Show chapters that the book leaves out.
  entry: chitlint-union
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-figure
  name: chitlint figure
  description: Show faults in the layout of TikZ figures. It needs TeX.
  entry: chitlint-figure
  language: python
  files: (?i)\.(tex|ltx|tikz|sty|cls|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-agenda
  name: chitlint agenda
  description: Show every check's findings as one ranked list. It loads no model.
  entry: chitlint-agenda
  language: python
  files: (?i)\.(tex|ltx|tikz|sty|cls|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: chitlint-style
  name: chitlint style
  description: Show Vale's findings on the prose. It needs Vale.
  entry: chitlint-style
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|typ|ipynb|bib|json|ya?ml|pdf|txt|html?|xml)$
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
