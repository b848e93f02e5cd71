"""The agenda's own part: dossier keys that have gone out of use. ``reports/agenda.py`` ranks."""

from __future__ import annotations

from typing import Any

from chitlint.base.findings import WARNING, Finding, NotChecked, Result, Rule, plural
from chitlint.checks import Check, Context
from chitlint.project import dossier

KEY_UNKNOWN = Rule(
    "dossier-key-unknown",
    WARNING,
    "The dossier has evidence for a key that the library no longer holds.",
    "Correct the key, or delete its block.",
    example="evidence.md has `## pools2019`, and the entry is now `pools2021`.",
)
KEY_UNCITED = Rule(
    "dossier-key-uncited",
    WARNING,
    "The dossier has evidence for a key that the draft no longer cites.",
    "Cite the source again, or delete its block.",
    1,
    example="evidence.md has `## canopy2019`, and the paragraph that cited it was cut.",
)


def run(context: Context) -> Result:
    document, library, result = context.document, context.library, Result(context.document.path)
    notes = dossier.of(context.project, document)
    result.not_checked += map(NotChecked.of, notes.evidence_problems)
    result.counts = {"dossier_keys": len(notes.keys)}
    cited = {library.resolve(citation.key) for citation in document.citations}
    is_whole = not any(bibliography.problem for bibliography in library.bibliographies)
    for key in notes.keys:
        if not library.resolve(key.text) and is_whole:
            rule, message = KEY_UNKNOWN, f"`{key.text}` is in the dossier, and not in the library"
        elif library.resolve(key.text) not in (*cited, None) and not document.problems:
            rule, message = KEY_UNCITED, f"`{key.text}` is in the dossier, and is not cited"
        else:
            continue
        result.findings.append(Finding(rule, key.place, message, text=key.text, keys=[key.text]))
    return result


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    return dict(counts), f"{plural(counts['dossier_keys'], 'key')} in dossiers"


CHECK = Check(
    [KEY_UNKNOWN, KEY_UNCITED],
    run,
    summarise,
    applies=lambda context: dossier.of(context.project, context.document).exists,
    otherwise="no draft has a dossier whose keys could have gone out of use",
    reads_sources=False,
)
