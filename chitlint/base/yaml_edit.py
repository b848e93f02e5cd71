"""Adds to a list in a user's YAML file, leaving every other character as it is."""

from __future__ import annotations

import io

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from chitlint.base import yaml
from chitlint.base.errors import Problem


def append(text: str, path: str, key: str, lines: list[str]) -> str:
    """Add *lines*, which spell ``- item`` entries, to the list under a top-level *key*."""
    root = yaml.compose(text, path)
    if yaml.plain(root, path) is not None and not isinstance(root, MappingNode):
        raise Problem(path, "it is not a mapping", "Correct it, or move it away.", 1)
    pairs = root.value if isinstance(root, MappingNode) else []
    name, value = next(((k, v) for k, v in pairs if k.value == key), (None, None))
    if text and not text.endswith("\n"):
        text += "\n"
    if isinstance(root, MappingNode) and root.flow_style:
        return _rewritten(text, key, lines)
    if name is None or value is None:
        return f"{text}{key}:\n{_indented(lines, 2)}"
    if isinstance(value, SequenceNode) and not value.flow_style:
        at = text.index("\n", max(0, _end(value) - 1)) + 1
        return text[:at] + _indented(lines, value.start_mark.column) + text[at:]
    if yaml.plain(value, path):
        return _rewritten(text, key, lines)
    if value.end_mark.index > value.start_mark.index:  # [] or null
        text = text[: value.start_mark.index].rstrip(" ") + text[value.end_mark.index :]
    at = text.index("\n", name.end_mark.index) + 1
    return text[:at] + _indented(lines, 2) + text[at:]


def _indented(lines: list[str], width: int) -> str:
    return "".join(f"{' ' * width}{line}\n" for line in lines)


def _end(node: Node) -> int:
    """Where a node's own text ends. A block's end mark lies past the comments that follow it."""
    if isinstance(node, SequenceNode | MappingNode) and not node.flow_style and node.value:
        children = [item[-1] if isinstance(item, tuple) else item for item in node.value]
        return max(int(node.start_mark.index), *map(_end, children))
    return int(node.end_mark.index)


def _rewritten(text: str, key: str, lines: list[str]) -> str:
    """For ``[a, b]`` and a lone value. Comments stay, though spacing may not."""
    editor = YAML()
    editor.preserve_quotes = True
    data = editor.load(text)
    if not isinstance(data.get(key), list):
        data[key] = [data[key]] if data.get(key) else []
    data[key].extend(editor.load("\n".join(lines)))
    output = io.StringIO()
    editor.dump(data, output)
    return output.getvalue()
