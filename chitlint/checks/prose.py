"""A block's prose in the forms that matching wants."""

from chitlint.manuscript.document import CITE, CLOSE, DISPLAY, NOTE, OPAQUE, OPEN
from chitlint.matching.quoting import WILDCARD

_FOR_MATCHING = str.maketrans(
    {CITE: WILDCARD, OPAQUE: WILDCARD, DISPLAY: WILDCARD, NOTE: " ", OPEN: "“", CLOSE: "”"}
)


def comparable(text: str) -> str:
    """Whatever is not text may stand for anything short in the source."""
    return text.translate(_FOR_MATCHING)
