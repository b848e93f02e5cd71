"""The paths that reference managers record for an entry's files.

No one grammar fits them all, so this makes every plausible reading. The corpus keeps those
that exist.
"""

from __future__ import annotations

import base64
import plistlib
import re
from urllib.parse import unquote

from chitlint.base import tex

_FIELDS = ("file", "pdf", "path", "sentelink", "local-url")
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{2,8}$")
_TYPE = re.compile(r"(?<=\w):(?:[\w.+-]+/[\w.+-]+|[A-Za-z][\w ]*)?(?::(?:https?|ftp)\\?:.*)?$")


def recorded(fields: dict[str, str]) -> list[str]:
    paths: list[str] = []
    for name, value in fields.items():
        if name in _FIELDS:
            paths += _readings(" ".join(value.split("\n")).strip())
        elif name.startswith("bdsk-file-"):
            paths += _bibdesk(value)
    return list(dict.fromkeys(paths))


def _readings(field: str) -> list[str]:
    field = field.replace("$\\backslash$", "\\").replace("&#44;", ",")  # Mendeley; JabRef
    # Calibre joins with a comma and a space; every other manager with a semicolon.
    records = re.split(r"(?<![^\\]\\);|(?<=[A-Z0-9]), (?=:)", field)
    if len(records) > 1 and not all(_EXTENSION.search(_TYPE.sub("", r)) for r in records if r):
        records.append(field)  # the semicolon may be part of a name
    readings = []
    for record in records:
        for path in _paths(record.strip()):
            for spelling in _spellings(path):
                if _EXTENSION.search(spelling) and not re.match(r"(?:https?|ftp):|//", spelling):
                    readings.append(spelling)
    return readings


def _paths(record: str) -> list[str]:
    """A record is a bare path, or ``description:path:type`` with either end optional."""
    if record.startswith("file:/"):
        return [unquote(re.sub(r"^file:(?://(?:localhost)?)?(?:/(?=\w:))?", "", record))]
    untyped = record if _EXTENSION.search(record.rpartition(":")[2]) else _TYPE.sub("", record)
    if re.search(r":(?:https?|ftp)\\?:", record):
        untyped = _TYPE.sub("", record)
    colon = re.search(r"(?<!\\):", untyped)
    if not colon or (colon.start() == 1 and untyped[2:3] in "\\/" and untyped == record):
        return [untyped]
    return [untyped[colon.end() :]] if untyped != record else [untyped[colon.end() :], record]


def _spellings(path: str) -> list[str]:
    unescaped = re.sub(r"\\([\\:;$])", r"\1", path)
    spellings = [unescaped]
    if "{" in path or re.search(r"\\[_&%#\"'`^~]", path):  # LaTeX-encoded
        spellings.insert(0, tex.to_text(path.replace("\\:", ":")))
    return [spelling.replace("\\", "/") for spelling in spellings]


def _bibdesk(value: str) -> list[str]:
    try:
        record = plistlib.loads(base64.b64decode(value))
    except Exception:  # damaged base64 or plist, in any of the ways that plistlib reports
        return []
    if not isinstance(record, dict):
        return []
    strings = record.get("$objects") or [record.get("relativePath")]
    return [text for text in strings if isinstance(text, str) and _EXTENSION.search(text)]
