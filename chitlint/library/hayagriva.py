"""Hayagriva, Typst's YAML bibliography."""

from __future__ import annotations

import re

from chitlint.library.entries import Entry, Parsed, clean_doi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(items: list[tuple[str, int, Any]], path: str) -> Parsed:
    """From each top-level key with its line and its value."""
    parsed = Parsed()
    for key, line, fields in items:
        if not isinstance(fields, dict):
            parsed.broken.append((key, line, "it has no fields", [key]))
            continue
        people = fields.get("author") or fields.get("editor") or []
        names = [
            _text(person, "name") for person in (people if isinstance(people, list) else [people])
        ]
        doi = _text(fields.get("serial-number"), "doi") or _text(
            fields.get("doi") or fields.get("url")
        )
        title = re.sub(r"(?<!\\)[{}]", "", _text(fields.get("title")))
        authors, pages = [name.partition(",")[0] for name in names], _text(fields.get("page-range"))
        parsed.entries.append(
            Entry(
                path,
                key,
                line,
                title,
                clean_doi(doi),
                authors,
                pages,
                [],
                _text(fields.get("date")),
                url=_text(fields.get("url")),
                is_book=_text(fields.get("type")).lower() == "book",
            )
        )
    return parsed


def _text(value: Any, field: str = "value") -> str:
    """Most fields are text, or a mapping that holds the text."""
    value = value.get(field) if isinstance(value, dict) else value
    return value if isinstance(value, str) else ""
