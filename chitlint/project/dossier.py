"""A draft's dossier: an optional folder of notes that holds ``scope.md`` and ``evidence.md``."""

from __future__ import annotations

import posixpath
import re

from chitlint.base.decoding import decode
from chitlint.base.files import join, matches
from chitlint.base.patterns import lazy
from chitlint.manuscript.document import Document, Span, TextFile
from chitlint.project.project import Project

_KEY = lazy(r"`@?([^`]+)`|\[?@([^\s\]]+)|(\S+)")
_BOUNDARY = lazy(
    r"(?m)^(?:#{1,6} +(?P<heading>.*)|(?:[-*] )?(?P<field>relevance|claim|quote|support|pages?):)"
)


def _open(project: Project, document: Document, name: str) -> TextFile | None:
    draft = document.path
    folders = [posixpath.splitext(draft)[0] + ".dossier", draft + ".dossier"]
    if draft in project.config.dossiers:
        folders = [project.config.dossiers[draft]]
    for path in (join(folder, name) for folder in folders):
        if project.files.is_file(path):
            return TextFile(path, decode(project.files.read(path), path, "cp1252"))
    return None


def genre(project: Project, document: Document) -> str:
    """From the draft itself, else the configuration, else the dossier."""
    if document.genre:
        return document.genre.lower()
    if matches(document.path, project.config.digests):
        return "digest"
    scope = _open(project, document, "scope.md")
    found = re.search(r"(?m)^- genre:[ \t`]*([\w-]+)", scope.text) if scope else None
    return found[1].lower() if found else ""


def quotes(project: Project, document: Document) -> list[tuple[str, Span]]:
    """Each ``quote:`` field with the key of the ``##`` heading above it."""
    file = _open(project, document, "evidence.md")
    if not file:
        return []
    text = re.sub(r"(?s)<!--.*?-->", lambda comment: " " * len(comment[0]), file.text)
    boundaries = list(_BOUNDARY.finditer(text))
    ends = [boundary.start() for boundary in boundaries[1:]] + [len(text)]
    found, key = [], ""
    for boundary, end in zip(boundaries, ends, strict=False):
        if boundary[0].startswith("## ") and (named := _KEY.match(boundary["heading"])):
            key = named[named.lastindex or 0]
        elif boundary["field"] == "quote" and key:
            value = text[boundary.end() : end]
            start = boundary.end() + len(value) - len(value.lstrip())
            # After a closing mark there may be a page, as in "..." (p. 4).
            quoted = re.fullmatch(
                r'(?s)(["“].*["”])\s*(?:\([^()]*\)|,? ?pp?\. ?[\d–-]+)\.?', value.strip()
            )
            if value := quoted[1] if quoted else value.strip():
                found.append((key, Span(value, file, start, start + len(value))))
    return found
