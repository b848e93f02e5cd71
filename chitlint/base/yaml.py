"""YAML read as a tree of nodes, which keeps positions and runs no tag's code."""

from __future__ import annotations

import warnings
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from chitlint.base.errors import Problem

_MOST_NODES = 2_000_000


def compose(text: str, path: str, first_line: int = 1) -> Node | None:
    """The first document's root node; None if the text is empty."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            node: Node | None = next(iter(YAML(typ="safe", pure=True).compose_all(text)), None)
    except (YAMLError, RecursionError) as error:
        line, cause = first_line, str(error).partition("\n")[0]
        if isinstance(error, MarkedYAMLError) and error.problem_mark:
            unclosed = error.context_mark and error.problem_mark.index >= len(text.rstrip())
            line += (error.context_mark if unclosed else error.problem_mark).line
            cause = error.problem or cause
        raise Problem(path, f"the YAML is not valid ({cause})", "Correct it.", line) from None
    return node


def plain(root: Node | None, path: str) -> Any:
    """Dictionaries, lists and strings: ``2019`` and ``no`` stay text, and null is None."""
    seen = 0

    def convert(node: Node | None) -> Any:
        nonlocal seen
        seen += 1
        if seen > _MOST_NODES:
            raise RecursionError
        if isinstance(node, MappingNode):
            return {str(key.value): convert(value) for key, value in node.value}
        if isinstance(node, SequenceNode):
            return [convert(item) for item in node.value]
        return None if node is None or str(node.tag).endswith(":null") else node.value

    try:
        return convert(root)
    except RecursionError:
        raise Problem(path, "the YAML's aliases expand without end", "Write them out.") from None
