"""The citation commands of LaTeX, natbib, biblatex, csquotes, apacite and their kin."""

from __future__ import annotations

import re

from chitlint.manuscript.document import Span
from chitlint.manuscript.latex.arguments import Cursor, comma_list

# A shape lists a command's braced arguments: k keys, q quoted text, x anything else.
# A final + repeats them.
_SHAPES = {
    "k": """cite citep citet citealt citealp citeauthor citefullauthor citeyear citeyearpar citenum
        citetalias citepalias citen citeonline onlinecite citenoun nocite parencite footcite
        footcitetext textcite smartcite supercite autocite citetitle citedate citeurl fullcite
        footfullcite notecite pnotecite fnotecite citeA citeNP citeANP citeN citeauthorNP
        citeyearNP citeauthort citeauthorp shortcite shortciteA shortciteNP shortciteN
        shortciteauthor shortciteauthorNP fullciteA fullciteNP fullciteauthor fullciteauthorNP
        maskcite maskciteA maskciteNP maskcitep maskcitet maskciteauthor maskciteyear nocitemeta
        citeasnoun possessivecite newcite bibentry nptextcite headlesscite headlessfullcite
        citeaffixed gentextcite posscite citeposs citeauthoronline footciteref ocite ycite
        citeauthory fullocite""",
    "kk": "apud apudonline",
    "k+": "cites parencites footcites footcitetexts smartcites textcites supercites autocites "
    "ocites ycites",
    "xk": "volcite pvolcite fvolcite ftvolcite svolcite tvolcite avolcite",
    "xk+": "volcites pvolcites fvolcites ftvolcites svolcites tvolcites avolcites",
    "kx": "citefield citelist citename",
    "kq": "textcquote blockcquote",
    "xkq": """foreigntextcquote hyphentextcquote foreignblockcquote hyphenblockcquote
        hybridblockcquote""",
}
SHAPES = {
    spelling: shape
    for shape, names in _SHAPES.items()
    for name in names.split()
    for spelling in (name, name[0].upper() + name[1:])
}
_NARRATIVE = frozenset(
    "citet citealt citeauthor citefullauthor textcite textcites tvolcite citea citen newcite "
    "citeasnoun possessivecite shortcitea fullcitea citenoun gentextcite posscite".split()
)


class Item:
    """A list of keys with its notes."""

    __slots__ = ("keys", "prefix", "locator")

    def __init__(self, keys: Span, prefix: Span | None, locator: Span | None) -> None:
        self.keys = keys
        self.prefix = prefix
        self.locator = locator


def is_narrative(command: str) -> bool:
    return command.lower() in _NARRATIVE


def keys_of(item: Item) -> list[Span]:
    """Return the keys, less the star and notes by which REVTeX merges one with the last."""
    keys = []
    for key in comma_list(item.keys):
        merging = re.match(r"\*?\s*(?:\[[^\]]*\]\s*)*", key.text) if key.text[0] in "*[" else None
        skipped = merging.end() if merging else 0
        if name := key.text[skipped:]:
            keys.append(Span(name, key.file, key.start + skipped, key.end))
    return keys


def parse(cursor: Cursor, shape: str) -> tuple[list[Item], Span | None]:
    """Move over a citation command's arguments; give its items and its quoted text."""
    if shape == "k" and cursor.text.startswith("{", cursor.at):  # the usual case
        keys = cursor.group()
        locator = None
        if cursor.text.startswith("*{", cursor.at):  # amsrefs
            cursor.at += 1
            locator = cursor.group()
        return [Item(keys, None, locator)] if keys else [], None
    cursor.take("*")
    if shape[-1] == "+":
        cursor.options("(")
    items: list[Item] = []
    quoted = None
    while True:
        before = cursor.at
        notes = cursor.options("<")
        prefix = notes[0] if notes else None
        for kind in shape.rstrip("+"):
            notes = cursor.options()
            argument = cursor.group()
            # A group after a multicite's last item may be text, as in {\em so}.
            if not argument or (kind == "k" and items and argument.text.lstrip()[:1] == "\\"):
                cursor.at = before
                return items, quoted
            if kind == "k":
                prefix = notes[0] if len(notes) > 1 else prefix
                items.append(Item(argument, prefix, notes[-1] if notes else None))
            elif kind == "q":
                quoted = argument
        if shape[-1] != "+":
            return items, quoted
