"""Checks the configuration's keys and values, naming the line of any fault."""

from __future__ import annotations

import difflib
import math
from collections.abc import Callable
from typing import Any

from ruamel.yaml.nodes import MappingNode

from chitlint.base import yaml
from chitlint.base.errors import Problem
from chitlint.base.models import DEFAULTS

VERSION = 1


def _version(value: Any) -> int:
    if value != str(VERSION):
        raise ValueError(f"{VERSION}, the only version that this chitlint reads")
    return VERSION


def _strings(value: Any) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(item and isinstance(item, str) for item in items):
        raise ValueError("a list of names")
    return items


def _mapping(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(v and isinstance(v, str) for v in value.values()):
        raise ValueError("a mapping of `name: path` lines")
    return value


def _lists(value: Any) -> dict[str, list[str]]:
    if not isinstance(value, dict):
        raise ValueError("a mapping of `root file: [patterns]` lines")
    return {name: _strings(items) for name, items in value.items()}


def _models(value: Any) -> dict[str, str]:
    names = value.values() if isinstance(value, dict) and value.keys() <= DEFAULTS.keys() else [""]
    if not all(name and isinstance(name, str) for name in names):
        raise ValueError(f"a mapping of `role: model` lines. The roles are {', '.join(DEFAULTS)}")
    return dict(value)


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        seconds = -1
    if not 0 <= seconds < math.inf:
        raise ValueError("a number of seconds, 0 or more")
    return seconds


def _boolean(value: Any) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise ValueError("true or false")
    return str(value).lower() == "true"


KEYS: dict[str, Callable[[Any], Any]] = {
    "version": _version,
    "drafts": _strings,
    "exclude": _strings,
    "bibliography": _strings,
    "allow-keys": _strings,
    "sources": _strings,
    "files": _mapping,
    "digests": _strings,
    "dossiers": _mapping,
    "units": _lists,
    "own-work": _strings,
    "stock-phrases": _strings,
    "sync-budget": _seconds,
    "public-excerpts": _boolean,
    "topics": _strings,
    "models": _models,
}


def validate(text: str, path: str) -> dict[str, Any]:
    root = yaml.compose(text, path)
    if root is None or yaml.plain(root, path) is None:
        return {}
    if not isinstance(root, MappingNode):
        line = root.start_mark.line + 1
        raise Problem(path, "it is not a mapping", "Write it as `key: value` lines.", line)
    values: dict[str, Any] = {}
    for key_node, value_node in root.value:
        key, line = str(key_node.value), key_node.start_mark.line + 1
        if key not in KEYS:
            near = difflib.get_close_matches(key, KEYS, n=1)
            fix = f"Did you mean `{near[0]}`?" if near else f"The keys are {', '.join(KEYS)}."
            raise Problem(path, f"`{key}` is not a configuration key", fix, line)
        if key in values:
            raise Problem(path, f"`{key}` is set twice", "Merge the two.", line)
        value = yaml.plain(value_node, path)
        try:
            if value is not None:
                values[key] = KEYS[key](value)
        except ValueError as expected:
            cause = f"`{key}` has the wrong kind of value"
            raise Problem(path, cause, f"Make it {expected}.", line) from None
    return values
