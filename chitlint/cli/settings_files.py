"""Adds lines to the user's YAML files, and keeps their comments and line ends."""

import json
import re

from chitlint.base import yaml_edit
from chitlint.base.files import Files
from chitlint.run import writing


def scalar(text: str) -> str:
    """Return *text* as a YAML value, quoted only where it has to be."""
    is_plain = re.fullmatch(r"[\w/][\w./:@+-]*[\w/]", text) and re.search(r"[a-df-z/]", text)
    if is_plain and text not in ("true", "false", "null"):
        return text
    return json.dumps(text, ensure_ascii=False)


def text_of(files: Files, path: str) -> str:
    return files.text(path) if files.is_file(path) else ""


def append(files: Files, path: str, key: str, lines: list[str]) -> None:
    text = yaml_edit.append(text_of(files, path), path, key, lines)
    if files.is_file(path) and b"\r\n" in files.read(path):
        text = text.replace("\n", "\r\n")
    writing.save(files.absolute(path), text.encode())
