"""The quotation check's rules."""

from chitlint.base.findings import NOTE, WARNING, Rule

MISQUOTED = Rule(
    "misquoted",
    WARNING,
    "A quotation differs from its source.",
    "Restore the source's words, mark your change with [brackets] or an ellipsis, or drop the "
    "quotation marks.",
    example="The draft quotes “by 5.3 degrees”, and the source has “by 3.5 degrees”.",
)
WRONG_SOURCE = Rule(
    "wrong-source",
    WARNING,
    "A quotation is not in the work that it cites, but is in another.",
    "Cite the work that has these words.",
    1,
    example="A quotation cites @pools, and its words are in @canopy.",
)
HIDDEN_NEGATION = Rule(
    "hidden-negation",
    WARNING,
    "An ellipsis or a bracket leaves out a negation.",
    "Check that the shortened quotation still says what the source says.",
    2,
    example="“Shade did … help” shortens “Shade did not help”.",
)
MENDED_TYPO = Rule(
    "mended-typo",
    NOTE,
    "A quotation silently corrects a misprint in its source.",
    "Leave it, or keep the misprint and add [sic].",
    example="The source has “harbuors”, and the quotation “harbours”.",
)
RULES = [MISQUOTED, WRONG_SOURCE, HIDDEN_NEGATION]
