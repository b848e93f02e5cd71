"""``chitlint evidence``."""

from __future__ import annotations

from typing import Any

import click

from chitlint.cli.common import format_option, open_draft, say
from chitlint.reports.json_report import dumps
from chitlint.run.delivery import emit


@click.command()
@click.argument("draft")
@format_option
def evidence(draft: str, format: str) -> int:
    """Print the dossier's claims and quotes under the sections that cite their sources."""
    from chitlint.manuscript.sections import sections
    from chitlint.project import dossier

    project, document = open_draft(draft)
    notes, resolve = dossier.of(project, document), project.library(document).resolve
    groups: list[tuple[str, set[str]]] = []
    for section in sections(document):
        cites = (c for block in section.blocks for _, c in block.cites_between(0, len(block.text)))
        keys = {resolve(item.key) or item.key for cite in cites for item in cite.citations}
        groups.append((section.title or "(opening)", keys))
    unused = {item.key for item in notes.items}.difference(*(keys for _, keys in groups))
    found: list[dict[str, Any]] = []
    for title, keys in [*groups, ("(not cited)", unused)]:
        chosen = (item for item in notes.items if item.key in keys)
        items = [
            {"key": k, "field": field, "text": " ".join(v.text.split())} for k, field, v in chosen
        ]
        found += [{"section": title, "items": items}] if items else []
    problems = list(map(str, notes.evidence_problems))
    if format == "json":
        emit(dumps({"sections": found, "problems": problems}))
        return 0
    for group in found:
        say(
            group["section"],
            *(f"  {i['key']} {i['field']}: {i['text']}" for i in group["items"]),
            "",
        )
    say(*(f"could not read: {problem}" for problem in problems))
    if not found and not problems:
        say(f"There is no evidence in {notes.folders[0]}/evidence.md.")
    return 0
