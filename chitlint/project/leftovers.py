"""Tells the manuscript from documents that were left beside it: old drafts, cuts and copies."""

from __future__ import annotations

import posixpath
import re

from chitlint.manuscript.document import Document
from chitlint.project.project import Project

_SET_ASIDE = re.compile(
    r"(?i)(?<![a-z])(?:old|bak|backups?|archived?|attic|copy|cuts?|unused|scratch|te?mp|"
    r"obsolete|deprecated|trash|templates?|samples?|examples?)(?![a-z])"
)


def among(project: Project, documents: list[Document]) -> set[str]:
    """Return the paths of the documents that are no part of a manuscript.

    The manuscript is the work that cites most entries, and any other that cites half as many.
    A document is a leftover in any case if no root includes it, or its path says so.
    """
    current = [d for d in documents if not d.leftover and not _SET_ASIDE.search(d.path)]
    current = current or documents
    works: dict[str, list[Document]] = {}
    for document in current:
        works.setdefault(_work(document), []).append(document)
    cited = {
        work: {project.library(d).resolve(c.key) for d in parts for c in d.citations} - {None}
        for work, parts in works.items()
    }
    most = max(map(len, cited.values()), default=0)
    kept = [d for work, parts in works.items() if 2 * len(cited[work]) >= most for d in parts]
    return {document.path for document in documents} - {document.path for document in kept}


def _work(document: Document) -> str:
    """Name the work that a document is part of. Markdown chapters are documents of their own."""
    if document.project_files:
        return document.project_files[-1]
    is_chapter = document.path.lower().endswith("md")
    return posixpath.dirname(document.path) + "/" if is_chapter else document.path
