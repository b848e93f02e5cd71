"""The settings that a project laid out for chitragupta implies. See ``docs/chitragupta.md``."""

from __future__ import annotations

import os
import posixpath

from chitlint.base import state
from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def settings(files: Files) -> dict[str, Any]:
    """None, unless the project's top or a folder above the working one has that layout."""
    here = files.relative(os.getcwd())
    for folder in folders_above(f"{here}/x") if here[0] != "." else [""]:
        has_file = files.is_file(join(folder, "config.toml"))
        if not has_file and not files.is_file(join(folder, "papers/bibliography.bib")):
            continue
        own = _toml(files, join(folder, "config.toml"), must_parse=False)
        content = files.locate(
            folder, os.environ.get("CONTENT_DIR") or _text(own, "content", "dir") or "content"
        )
        bib = files.locate(
            folder,
            os.environ.get("BIB_FILE") or _text(own, "bib", "path") or "papers/bibliography.bib",
        )
        if os.path.isdir(files.absolute(join(content, "drafts"))) and files.is_file(bib):
            allowed = _toml(files, join(content, "verbatim_allowlist.toml")).values()
            return {
                "drafts": [f"{content}/drafts/*.md", f"{content}/drafts/*.tex"],
                "bibliography": [bib],
                "topics": _strings(_toml(files, join(content, "seed_topics.toml")).get("topics")),
                "stock-phrases": [phrase for group in allowed for phrase in _strings(group)],
                "content": content,
            }
    return {}


def dossier(content: str, draft: str) -> str | None:
    inside = draft.removeprefix(f"{content}/drafts/")
    return f"{content}/dossiers/{posixpath.splitext(inside)[0]}" if inside != draft else None


def _text(tables: dict[str, Any], table: str, key: str) -> str:
    value = tables[table].get(key) if isinstance(tables.get(table), dict) else ""
    return value if isinstance(value, str) else ""


def _strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _toml(files: Files, path: str, *, must_parse: bool = True) -> dict[str, Any]:
    """A ``config.toml`` need not parse, as it may be another program's."""

    def parse() -> dict[str, Any]:
        import json
        import tomllib

        try:
            return dict(
                json.loads(json.dumps(tomllib.loads(data.decode("utf-8-sig")), default=str))
            )
        except ValueError as error:
            if must_parse:
                raise Problem(path, f"the TOML is not valid ({error})", "Correct it.") from None
            return {}

    data = files.read(path) if files.is_file(path) else b""
    return dict(state.remember(files, path, state.fingerprint(data), parse)) if data.strip() else {}
