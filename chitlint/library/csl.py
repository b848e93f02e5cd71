"""CSL JSON and CSL YAML."""

from __future__ import annotations

import json
import re

from chitlint.base.errors import Problem
from chitlint.library.entries import Entry, Parsed, clean_doi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_json(text: str, path: str) -> Parsed:
    try:
        data = json.loads(text or "[]")
    except json.JSONDecodeError as error:
        cause = f"the JSON is not valid ({error.msg.lower()})"
        raise Problem(path, cause, "Correct it or export it again.", error.lineno) from None
    return _parse(data, text, path)


def parse_yaml(text: str, path: str) -> Parsed:
    from chitlint.base import yaml

    root = yaml.compose(text, path)
    data = yaml.plain(root, path) or []
    if (
        root
        and isinstance(data, dict)
        and not isinstance(data.get("references", data.get("items")), list)
        and any(isinstance(v, dict) for v in data.values())
    ):
        from chitlint.library import hayagriva

        items = [(str(k.value), k.start_mark.line + 1, yaml.plain(v, path)) for k, v in root.value]
        return hayagriva.parse(items, path)
    return _parse(data, text, path)


def _parse(data: Any, text: str, path: str) -> Parsed:
    items = data.get("references", data.get("items")) if isinstance(data, dict) else data
    if not isinstance(items, list):
        raise Problem(path, "it is not a list of CSL items", "Export it as CSL JSON or YAML.", 1)
    parsed, at, line = Parsed(), 0, 1
    for item in items:
        if not isinstance(item, dict) or item.get("id") is None:
            parsed.broken.append(("", line, "an item after this line has no `id`", []))
            continue
        found = text.find(str(item["id"]), at)
        if found >= 0:
            line, at = line + text.count("\n", at, found), found + 1
        parsed.entries.append(entry(item, path, line))
    return parsed


def entry(item: dict[str, Any], path: str, line: int) -> Entry:
    people = item.get("author") or item.get("editor")
    authors = [
        str(person.get("family") or person.get("literal") or "")
        for person in (people if isinstance(people, list) else [])
        if isinstance(person, dict)
    ]
    title = re.sub(r"</?[a-z]+[^<>]*>", "", str(item.get("title") or ""))
    doi = clean_doi(str(item.get("DOI") or item.get("doi") or item.get("URL") or ""))
    key, pages = str(item.get("id")), str(item.get("page") or "")
    date, url = str(item.get("issued") or ""), str(item.get("URL") or "")
    return Entry(
        path,
        key,
        line,
        title,
        doi,
        authors,
        pages,
        [],
        date,
        url=url,
        is_book=item.get("type") == "book",
    )
