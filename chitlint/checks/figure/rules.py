"""The figure check's rules."""

from chitlint.base.findings import NOTE, WARNING, Rule

OVERLAP = Rule(
    "overlapping-nodes",
    WARNING,
    "Two nodes of a figure lie partly on each other, or one hides the other's text.",
    "Move one, or place it with the positioning library, as in `right=of a`.",
    example="Two boxes, each 3 cm wide, stand at (0,0) and (2,0).",
)
STICKS_OUT = Rule(
    "sticks-out",
    WARNING,
    "A node reaches out of the box that holds it, or a figure is wider than the text.",
    "Make the box with the fit library, or make the figure smaller.",
    1,
    example="A frame of a fixed size surrounds three nodes, and the last crosses its border.",
)
TEXT_TOO_LONG = Rule(
    "text-too-long",
    WARNING,
    "A node's text is longer than its box.",
    "Widen the box, or shorten or break the text.",
    2,
    example="`\\node[draw, text width=1cm] {Electroencephalography};`",
)
STRANDED = Rule(
    "stranded-arrowhead",
    WARNING,
    "An arrow points at nothing, or has a head in the middle of its way.",
    "End the arrow at a node, and draw an arrow with corners as one path.",
    3,
    example="`\\draw[->] (a) -- (2,0); \\draw[->] (2,0) -- (b);`",
)
LOADED_BY_HAND = Rule(
    "library-in-figure",
    NOTE,
    "A TikZ library is loaded beside a figure, not in the preamble.",
    "Move it to the preamble. Loaded inside a float, it is lost to the figures after it.",
    example="`\\usetikzlibrary{fit}` stands inside `\\begin{figure}`.",
)
RULES = [OVERLAP, STICKS_OUT, TEXT_TOO_LONG, STRANDED]
