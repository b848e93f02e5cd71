"""The verbatim scan's tiers."""

from chitlint.base.findings import WARNING, Rule

COPIED_TEXT = Rule(
    "copied-text",
    WARNING,
    "Eight or more words in a row are a source's, and are not marked as a quotation.",
    "Put the words in quotation marks and cite the page, or say it in your own words.",
    example="A whole sentence of @canopy stands in the draft with no quotation marks.",
    is_judgement=True,
)
NEAR_COPY = Rule(
    "near-copy",
    WARNING,
    "A passage is a source's, with some words swapped, added, dropped or reordered.",
    "Say it in your own words and cite the source, or quote it exactly.",
    example="A sentence of @canopy is in the draft, with every sixth word replaced.",
    is_judgement=True,
)
CLOSE_PARAPHRASE = Rule(
    "close-paraphrase",
    WARNING,
    "A passage retells or translates a source's, sentence by sentence.",
    "Cite the source here, and give the matter in your own order; or quote it.",
    example="Three sentences say what three of @canopy do, in their order, uncited.",
    is_judgement=True,
)
#: The strongest first.
RULES = [COPIED_TEXT, NEAR_COPY, CLOSE_PARAPHRASE]
