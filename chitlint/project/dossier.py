"""A draft's dossier: an optional folder of notes that holds ``scope.md`` and ``evidence.md``."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from chitlint.base import chitragupta
from chitlint.base.errors import Problem
from chitlint.base.files import join, matches
from chitlint.base.patterns import lazy
from chitlint.manuscript.document import Document, Span, TextFile
from chitlint.project.project import Project

_KEY = lazy(r"`@?([^`]+)`|\[?@([^\s\]]+)|(\S+)")
_BOUNDARY = lazy(
    r"(?m)^(?:#{1,6}(?: +|$)(?P<heading>.*)|"
    r"(?:[-*] )?(?P<field>relevance|claim|quote|support|pages?):)"
)
#: After a closing mark there may be a page, as in "..." (p. 4).
_QUOTED = lazy(r'(?s)(["“].*["”])\s*(?:\([^()]*\)|,? ?pp?\. ?[\d–-]+)\.?')
_QUERY_LIST = lazy(
    r"(?im)^(?:#+ [^\n]*\b(?:quer(?:y|ies)|questions?)\b[^\n]*\n(?:(?!#)[^\n]*\n)*|"
    r"(?:- )?(?:search |research )?(?:queries|questions): *\n(?: *(?:[-*]|\d+\.) (?![a-z]+:).*\n)*)"
)
_ITEM = lazy(r"(?m)^ *(?:[-*]|\d+\.) +[`\"]?([^\n]*[^\s`\":])[`\"]? *$")
_ONE_QUERY = lazy(r"(?im)^- (?:query|(?:research )?question): *[`\"]?([^\n]*[^\s`\"])")
#: A row of ``retrieval.md``: date, mode, query, asked, results, characters.
_SEARCHED = lazy(
    r"(?m)^\|[^|\n]*\|(?! *revision)[^|\n]*\| *((?:\\\||[^|\n])+?) *\|(?:[^|\n]*\|){2} *\d+ *\|"
)


class Item(NamedTuple):
    """A ``claim:`` or a ``quote:``."""

    key: str
    field: str
    value: Span


class Dossier:
    """What cannot be read is listed as problems, and the rest still counts."""

    def __init__(self, project: Project, draft: str) -> None:
        self._files = project.files
        self.folders = [posixpath.splitext(draft)[0] + ".dossier", draft + ".dossier"]
        if draft in project.config.dossiers:
            self.folders = [project.config.dossiers[draft]]
        elif implied := chitragupta.dossier(project.config.content, draft):
            self.folders.insert(0, implied)
        self._problems: dict[str, list[Problem]] = {}
        self._opened: dict[str, tuple[TextFile, str]] = {}

    def _open(self, name: str) -> tuple[TextFile, str]:
        """The file, and its text with the comments blanked; an empty one if there is none."""
        if name not in self._opened:
            paths = (join(folder, name) for folder in self.folders)
            path, text = next(filter(self._files.is_file, paths), ""), ""
            try:
                text = self._files.text(path) if path else ""
            except Problem as problem:
                self._problems.setdefault(name, []).append(problem)
            blanked = re.sub(r"(?s)<!--.*?-->", lambda found: re.sub(".", " ", found[0]), text)
            self._opened[name] = TextFile(path, text), blanked + "\n"
        return self._opened[name]

    @property
    def exists(self) -> bool:
        return any(self._open(name)[0].path for name in ("scope.md", "evidence.md"))

    @property
    def genre(self) -> str:
        found = re.search(r"(?m)^- genre:[ \t`]*([\w-]+)", self._open("scope.md")[1])
        return found[1].lower() if found else ""

    @cached_property
    def queries(self) -> list[Span]:
        found = []
        for name in ("scope.md", "outline.md", "retrieval.md"):
            file, text = self._open(name)
            items = [
                i for at in _QUERY_LIST.finditer(text) for i in _ITEM.finditer(text, *at.span())
            ]
            items += (_SEARCHED if name == "retrieval.md" else _ONE_QUERY).finditer(text)
            found += [Span(item[1], file, *item.span(1)) for item in items]
        return found

    @property
    def scope_problems(self) -> list[Problem]:
        self.queries  # noqa: B018  (opens the files)
        return [p for name, found in self._problems.items() if name != "evidence.md" for p in found]

    @property
    def evidence_problems(self) -> list[Problem]:
        self._evidence  # noqa: B018
        return self._problems.get("evidence.md", [])

    @property
    def keys(self) -> list[Span]:
        """The key in each ``##`` heading of ``evidence.md``."""
        return self._evidence[0]

    @property
    def items(self) -> list[Item]:
        return self._evidence[1]

    @cached_property
    def _evidence(self) -> tuple[list[Span], list[Item]]:
        file, text = self._open("evidence.md")
        boundaries = list(_BOUNDARY.finditer(text))
        ends = [boundary.start() for boundary in boundaries[1:]] + [len(text)]
        keys, items, key = [], [], ""
        for boundary, end in zip(boundaries, ends, strict=False):
            if boundary[0].partition(" ")[0] == "##":
                named = _KEY.match(text, *boundary.span("heading"))
                key = named[named.lastindex or 0] if named else ""
                keys += [Span(key, file, *named.span(named.lastindex or 0))] if named else []
            elif boundary["field"] in ("claim", "quote") and (
                value := text[boundary.end() : end].strip()
            ):
                start = text.index(value, boundary.end())
                value = quoted[1] if (quoted := _QUOTED.fullmatch(value)) else value
                if key:
                    items.append(
                        Item(key, boundary["field"], Span(value, file, start, start + len(value)))
                    )
                else:
                    cause, fix = (
                        f"a {boundary['field']} has no source",
                        "Put a `## KEY` line above it.",
                    )
                    problem = Problem(file.path, cause, fix, file.position(start)[0])
                    self._problems.setdefault("evidence.md", []).append(problem)
        return keys, items


@lru_cache(maxsize=64)
def of(project: Project, document: Document) -> Dossier:
    return Dossier(project, document.path)


def genre(project: Project, document: Document) -> str:
    """From the draft itself, else the configuration, else the dossier."""
    if document.genre:
        return document.genre.lower()
    return (
        "digest" if matches(document.path, project.config.digests) else of(project, document).genre
    )
