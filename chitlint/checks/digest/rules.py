"""The digest check's rules, worst first, and its shares."""

from chitlint.base.findings import NOTE, WARNING, Rule

UNSUPPORTED = Rule(
    "unsupported-text",
    WARNING,
    "Own words that cite nothing, or that the cited source does not bear out.",
    "Use a source's sentence and cite it, or declare them with an `own: WHY` comment above.",
)
COPY_MISMATCH = Rule(
    "copy-mismatch",
    WARNING,
    "A sentence is mostly the source's, but not wholly.",
    "Restore the source's words, or mark your change with [brackets].",
    1,
)
DANGLING = Rule(
    "dangling-reference",
    WARNING,
    "Copied text points at something that the digest lacks.",
    "Copy what it points at too, or replace the pointer with [your own words] in brackets.",
    2,
)
REPEATED = Rule(
    "repeated-text",
    WARNING,
    "Eight or more words are copied a second time from the same source.",
    "Delete one of the two copies.",
    3,
)
UNQUOTED = Rule(
    "unquoted-text",
    WARNING,
    "A sentence of own words is not declared as such.",
    "Use the source's sentence, cite it as [see @key], or put an `own: WHY` comment above.",
    4,
)
ASSEMBLED = Rule(
    "assembled-run",
    NOTE,
    "One citation covers sentences from several places.",
    "Check that they still mean together what they meant apart.",
)
RULES = [UNSUPPORTED, COPY_MISMATCH, DANGLING, REPEATED, UNQUOTED]

#: The four shares of a digest's words.
SHARES = ("unsupported", "copied", "declared_own", "not_checkable")
UNSUPPORTED_SHARE, COPIED, DECLARED, NOT_CHECKABLE = SHARES
