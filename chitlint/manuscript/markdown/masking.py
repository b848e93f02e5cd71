"""Hides the syntax that Pandoc has and CommonMark lacks, so that a CommonMark parser can be used.

Each such construct in text, but not in code, a URL or an attribute, is recorded as an Island and
overwritten with letters of the same length.
The masked text is also ASCII, so the parser's byte offsets are character offsets.
"""

from __future__ import annotations

import re
from functools import cache

from chitlint.base.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CITATION, GROUP, MATHS, DISPLAY_MATHS, COMMENT, RAW, HIDDEN, INCLUDE, DIV, NOTE_OPEN = range(10)

_KEY = lazy(r"@(?:\{((?:[^\s{}]|\{[^\s{}]*\})+)\}|([\w*](?:\w|[:.#$%&+?<>~/-](?=\w)|[:/](?=/))*))")
_IN_PARAGRAPH = r"(?!\n[ \t>]*\n)"
_GROUP = rf"\[(?:[^\[\]`$<\\\n]+|\\[^a-zA-Z]|{_IN_PARAGRAPH}\n)++\](?![({{])"
#: Most keys and groups are plain, and then the two patterns above are never compiled.
_PLAIN_KEY = re.compile(r"@(\w+)[],; ]")
_NOT_PLAIN = frozenset("[`$<\\\n")
_TRIGGER = re.compile(r"[\\`$<@\[\]{^:]")
_BLOCK_TAGS = (
    "address|article|aside|blockquote|body|caption|center|col|colgroup|dd|details|div|dl|dt|"
    "figcaption|figure|footer|form|h[1-6]|head|header|hr|html|iframe|li|main|nav|ol|p|section|"
    "summary|table|tbody|td|tfoot|th|thead|tr|ul"
)


def events(text: str) -> Any:
    """The parser's, each with its range. The gate needs them only for a draft that has code."""
    import pyromark

    options = pyromark.Options
    chosen = options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_STRIKETHROUGH
    return pyromark.events_with_range(text, options=chosen | options.ENABLE_DEFINITION_LIST)


class Island:
    __slots__ = ("kind", "start", "end", "text", "keys")

    def __init__(self, kind: int, start: int, end: int, text: str = "") -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        #: For a citation: each key, its offset, and the end of its ``@key``.
        self.keys: list[tuple[str, int, int]] = []


class Masked:
    """*text* with its islands overwritten, and what was learnt on the way."""

    def __init__(self, text: str) -> None:
        self.source = text
        self.islands: list[Island] = []
        #: The labels of numbered examples, which look like keys.
        self.examples: set[str] = set()
        self.code_blocks: list[tuple[int, int]] = []
        self._cells = bytearray(_ascii(text), "ascii")
        self._plain_list_markers()
        self._find_code()
        at = 0
        for start, end in [*self.code_blocks, (len(text), len(text))]:
            at = max(self._find_islands(at, start), end)
        self.text = self._cells.decode()

    def _fill(self, start: int, end: int, filler: bytes = b"x") -> None:
        self._cells[start:end] = filler * (end - start)

    def _plain_list_markers(self) -> None:
        """``(@label)``, ``#.`` and ``a)`` become ``1.``, so that what is indented below is text."""
        pattern = r"\n[ \t>]*(\(@[\w-]*\)|@[\w-]*[.)]|\(?(?:#|[a-z]|[ivx]+)[.)]|\(\d+\))(?=[ \t])"
        text, in_list_until = "\n" + self.source, -1
        for found in re.finditer(pattern, text):
            start, end = found.start(1) - 1, found.end(1) - 1
            previous = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            follows_break = not previous.strip(" \t>") or previous.startswith(("#", ":::"))
            if not follows_break and start > in_list_until:
                continue
            blank = self.source.find("\n\n", end)
            in_list_until = len(text) if blank < 0 else blank
            if "@" in found[1]:
                self.examples.add(found[1].strip("(@.)"))
            self._cells[start:end] = b"1. ".ljust(end - start, b"x")[: end - start]
            if end - start > 3:
                self.islands.append(Island(HIDDEN, start + 3, end))

    def _find_code(self) -> None:
        source = "\n" + self.source
        if not any(sign in source for sign in ("```", "~~~", "    ", "\t")):
            return
        # With its tags hidden, the parser sees the code blocks inside HTML, as Pandoc does.
        text = self._cells.decode().replace("<", "x")
        for event, where in events(text):
            opened = event.get("Start") if isinstance(event, dict) else None
            if isinstance(opened, dict) and "CodeBlock" in opened:
                start, end = where["start"], where["end"]
                code = text[start:end].strip()
                fence = code[:3]
                unclosed = fence in ("```", "~~~") and not code[3:].rstrip("\n> ").endswith(fence)
                if unclosed and end >= len(text.rstrip()):
                    # To Pandoc, a fence that is never closed is text.
                    at = text.index(fence, start)
                    self._fill(at, at + 3)
                    self.code_blocks.clear()
                    self._find_code()
                    return
                self.code_blocks.append((start, end))

    def _find_islands(self, at: int, limit: int) -> int:
        """Mask up to *limit*; an island that starts before it may reach past it."""
        while found := _TRIGGER.search(self.source, at, limit):
            start = found.start()
            if self._cells[start] != ord(found[0][0]):  # already masked
                at = start + 1
                continue
            at = _HANDLERS[found[0]](self, start) or start + 1
        return at

    def _match(self, pattern: str, at: int) -> re.Match[str] | None:
        return _compiled(pattern).match(self.source, at)

    def _island(self, kind: int, start: int, end: int, text: str = "") -> int:
        self.islands.append(Island(kind, start, end, text))
        self._fill(start, end)
        return end

    def _backslash(self, at: int) -> int | None:
        if found := self._match(r"\\begin\{([^}\n]+)\}", at):
            closing = f"\\end{{{found[1]}}}"
            if (end := self.source.find(closing, at)) >= 0:
                return self._island(DISPLAY_MATHS, at, end + len(closing))
        if found := self._match(r"\\@ref\([^()\s]*\)", at):
            return self._island(RAW, at, found.end())
        argument = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
        command = rf"\\[a-zA-Z]+\*?(?:(?:\[[^\]\n]*\])*(?:{argument})+)?"
        if found := self._match(command, at):
            return self._island(RAW, at, found.end(), found[0])
        return self._island(RAW, at, at + 2, "\\ ") if self.source.startswith("\\ ", at) else at + 2

    def _backtick(self, at: int) -> int | None:
        found = self._match(rf"(`++)(?:(?:{_IN_PARAGRAPH}.)+?(?<!`)\1(?!`))?", at)
        return found.end() if found else None

    def _dollar(self, at: int) -> int | None:
        display = rf"\$\$((?:{_IN_PARAGRAPH}.)+?)\$\$"
        if self.source.startswith("$$", at) and (found := self._match(display, at)):
            return self._island(DISPLAY_MATHS, at, found.end())
        inline = rf"\$(?![\s$])((?:\\.|{_IN_PARAGRAPH}[^$\\])++)(?<!\s)\$(?!\d)"
        if found := self._match(inline, at):
            return self._island(MATHS, at, found.end(), found[1])
        return None

    def _angle(self, at: int) -> int | None:
        if self.source.startswith("<!--", at):
            end = self.source.find("-->", at + 2)
            if end >= 0:
                return self._island(COMMENT, at, end + 3, self.source[at + 4 : end])
            self._fill(at, at + 1, b"?")
            return None
        if found := self._match(r"(?i)<(script|style|pre|textarea)\b.*?</\1\s*>", at):
            return self._island(HIDDEN, at, found.end())
        if found := self._match(r"<(?:[a-zA-Z][\w+.-]+:|[\w.+-]+@)[^\s<>]*>", at):
            return found.end()
        if self.source.startswith("<cite ", at) and (
            found := self._match(r'<cite data-cite="([^"]+)">.*?</cite>', at)
        ):
            return self._citation(GROUP, at, found.end(), [(found[1], *found.span(1))])
        attribute = r"""\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?"""
        if found := self._match(rf"</?([a-zA-Z][\w:-]*)(?:{attribute})*\s*/?>", at):
            is_block = re.fullmatch(_BLOCK_TAGS, found[1].lower())
            return self._island(DIV if is_block else HIDDEN, at, found.end(), found[0])
        self._fill(at, at + 1, b"?")  # so that it opens no HTML block
        return None

    def _at_sign(self, at: int) -> int | None:
        key = _key_at(self.source, at)
        if key and self.source[at - 1 : at] == "*" and self._closes_emphasis(at - 1):
            return None
        return self._citation(CITATION, at, key[2], [key]) if key else None

    def _citation(self, kind: int, start: int, end: int, keys: list[tuple[str, int, int]]) -> int:
        self._island(kind, start, end)
        self.islands[-1].keys = keys
        return end

    def _closes_emphasis(self, star: int) -> bool:
        before = self.source[self.source.rfind("\n", 0, star) + 1 : star].rstrip("*")
        return "*" in before and not before[-1].isspace()

    def _open_bracket(self, at: int) -> int | None:
        if self.source.startswith("[^", at) and (note := self._match(r"\[\^[^\]\s]+\]", at)):
            return note.end()
        if self.source[at - 1 : at] == "!":
            return None
        end = self.source.find("]", at, at + 200) + 1
        if end and _NOT_PLAIN.isdisjoint(self.source[at + 1 : end]):
            end = 0 if self.source.startswith(("(", "{"), end) else end
        else:
            end = found.end() if (found := self._match(_GROUP, at)) else 0
        if keys := _keys_in(self.source, at, end):
            return self._citation(GROUP, at, end, keys)
        line_start = self.source.rfind("\n", 0, at) + 1
        if at - line_start < 4 and not self.source[line_start:at].strip():
            definition = self._match(r"""\[[^\]\n]+\]:[ \t]*\S+(?: +["'(][^\n]*)?""", at)
            return definition.end() if definition else None
        return None

    def _close_bracket(self, at: int) -> int | None:
        """Pass over a link's target. Pandoc allows spaces in one; CommonMark does not."""
        found = self._match(r"\]\((?:[^()\n]|\([^()\n]*\))*\)", at)
        if not found or self.source.rfind("[", 0, at) <= self.source.rfind("\n\n", 0, at):
            return None
        self._fill(at + 2, found.end() - 1)
        return found.end()

    def _brace(self, at: int) -> int | None:
        if found := self._match(r"\{\{<[^\n]*?>\}\}", at):
            words = found[0][3:-3].split(maxsplit=1)
            if len(words) == 2 and words[0] == "include":
                return self._island(INCLUDE, at, found.end(), words[1].strip(" \"'"))
            return self._island(RAW, at, found.end())
        if self.source[at + 1 : at + 2].isalpha() and (
            role := self._match(r"\{([\w:-]+)\}`([^`]+)`", at)
        ):
            return self._role(role)
        item = r"""(?:[#.=][^\s{}]+|[\w:.-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}]*)|-)"""
        if found := self._match(rf"\{{(?:[ \t]*+{item})++[ \t]*\}}", at):
            return self._island(HIDDEN, at, found.end())
        return None

    def _role(self, role: re.Match[str]) -> int:
        """MyST's {cite:p}`a, b`, in which a key may stand between a {prefix} and a {locator}."""
        if not role[1].startswith(("cite", "footcite")):
            return self._island(RAW, *role.span())
        found = _compiled(r"\{[^{}]*\}|([^\s,;{}]+)").finditer(self.source, *role.span(2))
        keys = [(key[1], *key.span()) for key in found if key[1]]
        return self._citation(CITATION if ":t" in role[1] else GROUP, *role.span(), keys)

    def _caret(self, at: int) -> int | None:
        if self.source.startswith("^[", at):
            return self._island(NOTE_OPEN, at, at + 2)
        return None

    def _colons(self, at: int) -> int | None:
        if not self.source.startswith(":::", at):
            return None
        if self.source[self.source.rfind("\n", 0, at) + 1 : at].strip(" \t>"):
            return None
        found = self._match(r":::+[ \t]*(?:\{[^\n]*\}|[\w-]+)?[ \t:]*(?=\n|$)", at)
        return self._island(DIV, at, found.end(), found[0]) if found else None


_HANDLERS = {
    "\\": Masked._backslash,
    "`": Masked._backtick,
    "$": Masked._dollar,
    "<": Masked._angle,
    "@": Masked._at_sign,
    "[": Masked._open_bracket,
    "]": Masked._close_bracket,
    "{": Masked._brace,
    "^": Masked._caret,
    ":": Masked._colons,
}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiled on first use, since most drafts need few of these patterns."""
    return re.compile(pattern, re.S)


def _ascii(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(r"[^\x00-\x7f]", lambda char: "x" if char[0].isalnum() else "?", text)


def _key_at(text: str, at: int) -> tuple[str, int, int] | None:
    """The key that the ``@`` at *at* starts, with its offset and the end of the citation."""
    before = text[max(0, at - 3) : at]
    if before[-1:].isalnum() or before[-1:] == "\\" or (before[-1:] == "." and before != "..."):
        return None
    if found := _PLAIN_KEY.match(text, at):
        return found[1], at + 1, found.end(1)
    found = _KEY.match(text, at)
    if not found:
        return None
    group = 1 if found[1] else 2
    key, start, end = found[group], found.start(group), found.end()
    while group == 2 and "\u0300" <= text[end : end + 1] <= "\u036f":  # a decomposed accent
        rest = re.compile(r"[\w\u0300-\u036f]+").match(text, end)
        end = rest.end() if rest else end
        key = text[start:end]
    return None if key[0] == "*" else (key, start, end)


def _keys_in(text: str, start: int, end: int) -> list[tuple[str, int, int]]:
    keys = []
    while (start := text.find("@", start, end)) >= 0:
        key = _key_at(text, start)
        start = key[2] if key else start + 1
        if key:
            keys.append(key)
    return keys
