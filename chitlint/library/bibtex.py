"""``.bib`` files, through bibtexparser."""

from __future__ import annotations

import logging
import re
from itertools import islice, takewhile

from bibtexparser import model
from bibtexparser.splitter import Splitter

from chitlint.base import tex
from chitlint.library import attachments
from chitlint.library.entries import Entry, Parsed, clean_doi

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_HEAD = re.compile(r"@\s*(?!(?:comment|string|preamble)\b)[a-z]+\s*[{(]\s*([^\s,{}()=]+)", re.I)
_BRACE = re.compile(r'[{}"]')
_FOLDER = re.compile(r"jabref-meta:\s*fileDirectory[^:]*:(.*?);", re.S)
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%.*|(?<=[,}\"])[ \t]+%[^{}\n]*$")
#: A backslash before a brace, or before the quote that ends a field.
_BEFORE_DELIMITER = re.compile(r'\\(?=[{}]|"\s*[,}])')
_URL = re.compile(r"https?://[^\s{}]+")
_MOST_PARENTS = 20


def parse(text: str, path: str) -> Parsed:
    parsed = Parsed()
    text = _without_comment_blocks(text, parsed)
    # BibTeX allows white space around an entry's type; bibtexparser does not.
    text = re.sub(r"(?m)^([ \t]*)@[ \t]*(\w+)(\s*)([{(])", r"\1@\2\4\3", text)
    # It also takes @commentary for a comment, and a backslash at a line's end for an escape.
    text = re.sub(r"(?i)@(?:comment|string|preamble)\w+(?=[{(])", "@misc", text)
    text = text.replace("\\\n", "\\ \n")
    lines = text.split("\n")
    strings: dict[str, str] = {}
    for block in Splitter(text).split().blocks:
        if isinstance(block, model.ImplicitComment) or not block.raw:
            continue
        line = (block.start_line or 0) + 1
        before = lines[line - 1].partition(block.raw.partition("\n")[0])[0]
        if before.lstrip().startswith("%"):
            parsed.commented += _HEAD.findall(block.raw)[:1]
        elif not before[-1:].isalnum():  # else an e-mail address in a remark
            failed = type(block) is model.ParsingFailedBlock  # whose text stops at the fault
            raw = _up_to_next_entry(lines, line) if failed else block.raw
            _add(block, raw, line, path, strings, parsed)
    _inherit(parsed.entries)
    return parsed


def _inherit(entries: list[Entry]) -> None:
    """Give each entry all its forebears in this file, and their date and names if it has none."""
    by_key = {entry.key.lower(): entry for entry in reversed(entries)}
    for entry in (entry for entry in entries if entry.parents):
        keys: dict[str, None] = {}
        waiting = list(entry.parents)
        while waiting and len(keys) < _MOST_PARENTS:
            name = waiting.pop(0)
            parent = by_key.get(name.lower())
            if parent is None:
                keys[name] = None
            elif parent is not entry and parent.key not in keys:
                keys[parent.key] = None
                waiting += parent.parents
                entry.year = entry.year or parent.year
                entry.authors = entry.authors or parent.authors
        entry.parents = list(keys)


def _up_to_next_entry(lines: list[str], number: int) -> str:
    rest = takewhile(lambda line: not line.lstrip().startswith("@"), islice(lines, number, None))
    return "\n".join([lines[number - 1].lstrip(), *rest])


def _without_comment_blocks(text: str, parsed: Parsed) -> str:
    pieces, done = [], 0
    for opening in re.finditer(r"(?im)^[ \t]*@comment\s*(?=\{)", text):
        end = _closing(text, opening.end()) if opening.start() >= done else None
        if end is not None:
            body = text[opening.end() : end]
            parsed.commented += _HEAD.findall(body)
            parsed.folders += [name.replace("\\\\", "/") for name in _FOLDER.findall(body)]
            pieces += [text[done : opening.start()], "\n" * text.count("\n", opening.start(), end)]
            done = end
    return "".join([*pieces, text[done:]])


def _add(
    block: model.Block, raw: str, line: int, path: str, strings: dict[str, str], parsed: Parsed
) -> None:
    try:
        parsed_block = _usable(block)
        if isinstance(parsed_block, model.String):
            strings[parsed_block.key.lower()] = _value(parsed_block.value, strings) or ""
        elif isinstance(parsed_block, model.Entry):
            _add_entry(parsed_block, line, path, strings, parsed)
    except _Broken as broken:
        # Unlike bibtexparser, biber allows comments in an entry, and BibTeX knows no escapes.
        mended = _COMMENT_LINE.sub("", raw)
        if mended == raw:
            mended = _BEFORE_DELIMITER.sub(r"\\ ", raw)
        retried = Splitter(mended).split().blocks if mended != raw else []
        if retried:
            _add(retried[0], mended, line, path, strings, parsed)
        else:
            keys = _HEAD.findall(raw)
            key = keys[0] if _HEAD.match(raw) else ""
            parsed.broken.append((key, line + broken.lines, broken.cause, keys))


class _Broken(Exception):
    def __init__(self, cause: str, lines: int = 0) -> None:
        self.cause = cause
        self.lines = lines


def _usable(block: model.Block) -> model.Block:
    """The block itself, or the entry that is only wrong in repeating a key or a field."""
    while isinstance(block, model.ParsingFailedBlock):
        if block.ignore_error_block is None:
            reason = str(getattr(block.error, "abort_reason", ""))
            unclosed = "still looking" in reason or "end of file" in reason
            raise _Broken("a brace or quote is not closed" if unclosed else "a , or = is missing")
        block = block.ignore_error_block
    return block


def _add_entry(
    block: model.Entry, line: int, path: str, strings: dict[str, str], parsed: Parsed
) -> None:
    fields: dict[str, str] = {}
    for field in block.fields:
        name, value = field.key.lower(), _value(field.value, strings)
        if value is None or "\n" in name:
            below = (field.start_line or 0) - (block.start_line or 0)
            raise _Broken(f"a comma or brace is missing at the field `{name.split()[0]}`", below)
        fields.setdefault(name, value)
    if not block.key:
        raise _Broken("it has no key")
    for alias in fields.get("ids", "").split(","):
        if alias.strip():
            parsed.aliases[alias.strip()] = block.key
    parsed.entries.append(
        Entry(
            path,
            block.key,
            line,
            " ".join(tex.to_text(fields.get("title", "")).split()),
            clean_doi(fields.get("doi") or fields.get("url", "")),
            _families(fields.get("author") or fields.get("editor", "")),
            fields.get("pages", ""),
            attachments.recorded(fields),
            fields.get("year") or fields.get("date", ""),
            re.findall(r"[^\s,]+", f"{fields.get('crossref', '')} {fields.get('xdata', '')}"),
            url=next(iter(_URL.findall(f"{fields.get('url')} {fields.get('howpublished')}")), ""),
            is_book=block.entry_type.lower() in ("book", "mvbook", "collection"),
        )
    )


def _value(raw: str, strings: dict[str, str]) -> str | None:
    """Join the parts of ``"a" # name # {b}``. None if that is not what *raw* is."""
    if raw[:1] == "{" and raw[-1] == "}" and raw.count("{") == 1:
        return raw[1:-1]
    parts, rest = [], raw
    while rest:
        if rest[0] in '{"':
            end = _closing(rest, 0) or len(rest)
            parts.append(rest[1 : end - 1])
        else:
            end = len(re.split(r"[\s#]", rest, maxsplit=1)[0])
            parts.append(strings.get(rest[:end].lower(), rest[:end]))
        rest = rest[end:].lstrip()
        if rest and rest[0] != "#":
            return None
        rest = rest[1:].lstrip()
    return "".join(parts)


def _closing(text: str, start: int) -> int | None:
    """The offset after the brace or quote that closes the one at *start*."""
    quoted = text[start] == '"'
    depth = 0 if quoted else 1
    for mark in _BRACE.finditer(text, start + 1):
        if text[mark.start() - 1] == "\\":
            continue
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] == ('"' if quoted else "}"):
            return mark.end()
    return None


def _families(names: str) -> list[str]:
    families = []
    for name in re.split(r"\s+and\s+", names.strip())[:12]:
        if name and name != "others":
            family = name.partition(",")[0] if "," in name else name.split()[-1]
            families.append(tex.to_text(family).strip())
    return families
