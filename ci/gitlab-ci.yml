# A job for .gitlab-ci.yml. It runs on merge requests and on the default branch, since GitLab
# finds what is new by comparing the two reports. Only the citation gate fails it.
chitlint:
  image: python:3.12
  variables:
    CHITLINT: git+URL@COMMIT # chitlint's repository and the commit to pin
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - pip install --quiet "$CHITLINT"
    - >-
      chitlint check --format gitlab --output gl-code-quality-report.json
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--baseline "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
