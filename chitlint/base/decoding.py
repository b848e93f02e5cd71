"""Turns a file's bytes into text with ``\\n`` line ends."""

import math

from charset_normalizer import from_bytes

from chitlint.base.errors import Problem

#: The 8-bit encodings that are assumed for a file that is not Unicode.
WESTERN = ("cp1252", "latin_1")


def decode(data: bytes, path: str, legacy: tuple[str, ...] = WESTERN) -> str:
    """Return the text in the first encoding that fits: UTF-8, -16 or -32, then a *legacy* one.

    The order decides, and not the library's own ranking, which takes some valid UTF-8 that is
    full of TeX for Windows-1252.
    """
    order = ["utf_8", "utf_32", "utf_16", *legacy]
    readings = from_bytes(
        data, steps=1, cp_isolation=order, threshold=math.inf, preemptive_behaviour=False
    )
    first = min(readings, key=lambda reading: order.index(reading.encoding), default=None)
    if first is None or "\0" in (text := str(first)):
        cause = "it is not text, or its encoding is not known (such as UTF-16 with no mark)"
        raise Problem(path, cause, "Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
