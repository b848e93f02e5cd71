"""A Report in each output format. No reporter knows a check."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.reports.model import Report

#: Each format's module, which has ``render(report)``.
FORMATS = {
    "text": "terminal",
    "json": "json_report",
    "sarif": "sarif",
    "markdown": "markdown",
    "html": "html",
    "github": "github",
    "gitlab": "gitlab",
}
#: The formats that are made to be shown on a forge, to anyone who can see the repository.
PUBLIC = ("sarif", "github", "gitlab")


def render(report: Report, format: str) -> str:
    module = f"{__name__}.{FORMATS[format]}"
    __import__(module)
    text: str = sys.modules[module].render(report)
    return text
