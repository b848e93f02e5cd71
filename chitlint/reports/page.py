"""The frame of a self-contained HTML page, in which only our own style and script may act."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib import resources

from chitlint.reports.plain import visible


def text(words: str) -> str:
    return html.escape(visible(words)).replace("##[", "#&#35;[").replace("::", ":&#58;")


def _asset(name: str) -> tuple[str, str]:
    """A file's text, and the hash by which the page's security policy allows it."""
    content = resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
    return content, base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()


def page(title: str, body: Iterable[str], script_name: str) -> str:
    (style, style_hash), (script, script_hash) = _asset("page.css"), _asset(script_name)
    policy = "default-src 'none'; img-src data:; "
    policy += f"style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'"
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{style}</style>",
        *filter(None, body),
        f"<script>{script}</script>\n</html>\n",
    ]
    return "\n".join(parts)
