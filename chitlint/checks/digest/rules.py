"""The digest check's rules, worst first, and its shares."""

from chitlint.base.findings import NOTE, WARNING, Rule

UNSUPPORTED = Rule(
    "unsupported-text",
    WARNING,
    "Own words that cite nothing, or that the cited source does not bear out.",
    "Use a source's sentence and cite it, or declare them with an `own: WHY` comment above.",
    example="Between two copied runs stands “This proves the theory.”, with no citation.",
)
COPY_MISMATCH = Rule(
    "copy-mismatch",
    WARNING,
    "A sentence is mostly the source's, but not wholly.",
    "Restore the source's words, or mark your change with [brackets].",
    1,
    example="The digest has “large pools warm quickly”, and the source “small pools”.",
)
DANGLING = Rule(
    "dangling-reference",
    WARNING,
    "Copied text points at something that the digest lacks.",
    "Copy what it points at too, or replace the pointer with [your own words] in brackets.",
    2,
    example="A copied sentence says “as Table 2 shows”, and the digest has no table.",
)
REPEATED = Rule(
    "repeated-text",
    WARNING,
    "Eight or more words are copied a second time from the same source.",
    "Delete one of the two copies.",
    3,
    example="One sentence of @pools is in both the opening and the close.",
)
UNQUOTED = Rule(
    "unquoted-text",
    WARNING,
    "A sentence of own words is not declared as such.",
    "Use the source's sentence, cite it as [see @key], or put an `own: WHY` comment above.",
    4,
    example="A cited sentence rewords its source, with no `own:` comment.",
)
ASSEMBLED = Rule(
    "assembled-run",
    NOTE,
    "One citation covers sentences from several places.",
    "Check that they still mean together what they meant apart.",
    example="A run joins a sentence from page 2 with one from page 9.",
)
RULES = [UNSUPPORTED, COPY_MISMATCH, DANGLING, REPEATED, UNQUOTED]

#: The four shares of a digest's words.
SHARES = ("unsupported", "copied", "declared_own", "not_checkable")
UNSUPPORTED_SHARE, COPIED, DECLARED, NOT_CHECKABLE = SHARES
