"""Keeps other people's text from acting on a terminal or a CI log."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20)},
    **dict.fromkeys([*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD),
    **dict.fromkeys([0x09, 0x0A, 0x2028, 0x2029], 0x20),
}


def visible(text: str) -> str:
    """Control characters and direction overrides as symbols, one character for one."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def defuse(text: str) -> str:
    """Break up what GitHub's runner would take for a command in a log, keeping the length.

    It obeys ``::`` at the start of a line, however indented, and ``##[`` anywhere.
    """
    lines = text.replace("##[", "#＃[").split("\n")
    return "\n".join(
        line.replace("::", ":∶", 1) if line.lstrip().startswith("::") else line for line in lines
    )


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def similarity(parts: dict[str, int | None]) -> str:
    """A score with its parts."""
    named = (f"{n} {'not measured' if v is None else v}" for n, v in parts.items() if n != "score")
    return f"{parts['score']} of 100 ({', '.join(named)})"


def difference(pieces: Sequence[tuple[str, str]]) -> str:
    """A word-level difference in the notation of ``git diff --word-diff``."""
    forms = {"same": "{}", "source": "[-{}-]", "draft": "{{+{}+}}"}
    return " ".join(forms[kind].format(words) for kind, words in pieces)
