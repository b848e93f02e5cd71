"""The gate: every key that a draft cites is in its bibliography. It blocks only when it is sure."""

from __future__ import annotations

from chitlint.base.findings import NotChecked, Result, plural
from chitlint.checks import Check, Context
from chitlint.checks.gate import bibliographies, keys, local_files
from chitlint.checks.gate.rules import RULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(context: Context) -> Result:
    document = context.document
    result = Result(document.path)
    result.count("citations", len(document.citations))
    for problem in document.problems:
        # Broken metadata in a draft that cites nothing can hide no key.
        unread = problem.path in document.files and not document.files[problem.path].text
        matters = (unread or bool(document.citations)) and keys.is_built(context)
        result.not_checked.append(NotChecked.of(problem, blocking=matters))
    result.not_checked += [NotChecked.of(gap, extent="place") for gap in document.gaps]
    result.findings += local_files.check(context)
    if not (document.citations or document.declarations or context.project.given):
        return result  # no bibliography is this file's concern
    unknown = keys.unknown(context)
    unexplained = bibliographies.check(context, unknown, result)
    result.findings += keys.findings(context, unexplained)
    before, held = context.before, context.library.bibliographies
    if before and (changed := [b for b in held if before.files.differs(b.path)]):
        from chitlint.checks.gate import history

        result.findings += history.check(context, before, changed)
    return result


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    citations = counts.get("citations", 0)
    return {"citations": citations}, plural(citations, "citation") if citations else "no citations"


def depends_on(context: Context) -> object:
    document, before, held = context.document, context.before, context.library.bibliographies
    if any(local_files.check(context)) or (
        before and any(before.files.differs(b.path) for b in held)
    ):
        return None
    declared = [(d.path, d.doubt, d.span.file.path, d.span.start) for d in document.declarations]
    status = (document.named, keys.is_built(context), context.project.given)
    return [(b.path, b.digest, b.exists) for b in held], declared, document.references, status


CHECK = Check(RULES, run, summarise, advisory=False, depends_on=depends_on)
