"""Cited keys that no entry has."""

from __future__ import annotations

import fnmatch
import re

from chitlint.base.findings import ERROR, WARNING, Finding
from chitlint.checks.gate.rules import UNKNOWN_KEY, WAYS_OUT
from chitlint.manuscript.document import BIBTEX, CITEPROC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.checks import Context
    from chitlint.manuscript.document import Citation


def is_built(context: Context) -> bool:
    """False for a leftover file, unless it is being committed."""
    document = context.document
    return not document.leftover or any(path in context.project.staged for path in document.files)


def unknown(context: Context) -> list[Citation]:
    library, citations = context.library, context.document.citations
    missing = {key for key in {item.key for item in citations} if library.resolve(key) is None}
    if context.document.processor == BIBTEX:
        # BibTeX ignores letter case, but takes only the first spelling that it meets.
        exact = {str(item["id"]) for item in context.document.references}
        first: dict[str, str] = {}
        for key in (item.key for item in citations if item.key not in exact):
            if first.setdefault(key.lower(), key) != key:
                missing.add(key)
    if missing and (allowed := context.project.config.allow_keys):
        pattern = re.compile("|".join(map(fnmatch.translate, allowed)))
        missing = {key for key in missing if not pattern.match(key)}
    return [item for item in citations if item.key in missing and item.needs_entry]


def doubt(context: Context) -> str:
    """Why none of the document's unknown keys may be a fault, or ""."""
    document, library = context.document, context.library
    if not is_built(context):
        return "no root document includes this file"
    for bibliography in library.bibliographies:
        declared = library.declarations.get(bibliography.path)
        if declared and declared.doubt and not bibliography.exists:
            others = any(other.exists for other in library.bibliographies)
            if "class" not in declared.doubt or not others:
                return f"it may be in {bibliography.path}, which is absent: {declared.doubt}"
    if not library.declarations and any("bib" in gap.cause for gap in document.gaps):
        return "it may be in an included file that is not there"
    if document.processor == CITEPROC and _has_only_mentions(context):
        return "this file shows no sign of using citations, so it may be a user name"
    return ""


def _has_only_mentions(context: Context) -> bool:
    """``@name`` in a Markdown file with no bibliography and nothing else that cites."""
    document = context.document
    if document.declarations or context.project.given or document.named:
        return False
    return all(
        not item.bracketed
        and not any(char.isdigit() for char in item.key)
        and context.library.resolve(item.key) is None
        for item in document.citations
    )


def findings(context: Context, citations: list[Citation]) -> list[Finding]:
    library = context.library
    names = [bibliography.path for bibliography in library.bibliographies if bibliography.exists]
    if names:
        where = "is not in " + (" or ".join(names) if len(names) < 4 else "any bibliography")
    elif context.document.references:
        where = "is not in the draft's reference list"
    else:
        where = "is cited, but no bibliography was found"
    found, general = [], doubt(context) if citations else ""
    known = sorted(library.keys) if citations else []
    nearest = {key: _nearest(key, known) for key in {item.key for item in citations}}
    for citation in citations:
        key, reason = citation.key, citation.doubt or general
        message, advice = f"`{key}` {where}", _advice(context, key, nearest[key])
        if library.resolve(key):
            message = f"`{key}` is cited earlier in other letter case, which BibTeX refuses"
            advice = "Spell the key the same way everywhere."
        found.append(
            Finding(
                UNKNOWN_KEY,
                citation.place,
                f"{message} (not blocking: {reason})" if reason else message,
                text=key,
                keys=[key],
                level=WARNING if reason else ERROR,
                advice=advice if reason else f"{advice}\n{WAYS_OUT}",
                cause=reason or key,
                details={"suggestions": nearest[key]},
            )
        )
    return found


def _advice(context: Context, key: str, nearest: list[str]) -> str:
    bibliographies = context.library.bibliographies
    if any(key in bibliography.commented for bibliography in bibliographies):
        return "Its entry is commented out. Restore it, or remove the citation."
    if nearest:
        return "Did you mean " + " or ".join(f"`{name}`" for name in nearest) + "?"
    if not bibliographies and not context.document.references:
        return "Declare the bibliography in the draft, or restore its file."
    return UNKNOWN_KEY.advice


def _nearest(key: str, keys: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    near = process.extract(key, keys, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
    near = [match for match in near if match[0] != key][:3]
    return [name for name, score, _ in near if score >= near[0][1] - 8]
