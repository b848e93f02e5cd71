"""Faults in the bibliographies themselves."""

from __future__ import annotations

from chitlint.base.findings import ERROR, WARNING, Finding, NotChecked, Place, Result, plural
from chitlint.checks.gate import keys
from chitlint.checks.gate.rules import DUPLICATE_KEY, UNREADABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.checks import Context
    from chitlint.library.bibliography import Bibliography
    from chitlint.manuscript.document import Citation


def check(context: Context, unknown: list[Citation], result: Result) -> list[Citation]:
    """Add the findings; give the unknown keys that no unreadable bibliography accounts for."""
    library = context.library
    cited = {library.resolve(citation.key) for citation in context.document.citations}
    explained: set[str] = set()
    if unreadable := [b for b in library.bibliographies if _is_unreadable(context, b)]:
        _unreadable(context, unreadable, unknown, result)
        explained.update(citation.key for citation in unknown)
    for bibliography in library.bibliographies:
        explained.update(_broken_entries(context, bibliography, unknown, result))
        for key, line, first, same in bibliography.repeated:
            place = line_of(bibliography, line, key)
            result.findings.append(_duplicate(key, place, f"line {first}", same, key in cited))
    _across_files(library.bibliographies, cited, result)
    return [citation for citation in unknown if citation.key not in explained]


def line_of(bibliography: Bibliography, number: int, word: str = "") -> Place:
    """A line of a bibliography, or *word* in it."""
    text = bibliography.line(number)
    word = word if word and word in text else text.strip()
    column = text.rfind(word) + 1
    return Place(bibliography.path, (number, column), (number, column + len(word)), [text])


def _level(context: Context, lost: list[Citation]) -> str:
    is_sure = any(not citation.doubt for citation in lost) and not keys.doubt(context)
    return ERROR if is_sure else WARNING


def _is_unreadable(context: Context, bibliography: Bibliography) -> bool:
    """One that is expected to be absent does not count: ``keys.doubt`` explains its keys."""
    declared = context.library.declarations.get(bibliography.path)
    is_expected = declared and declared.doubt and not bibliography.exists
    return bool(bibliography.problem and not is_expected)


def _unreadable(
    context: Context, bibliographies: list[Bibliography], unknown: list[Citation], result: Result
) -> None:
    first = {citation.key: citation for citation in reversed(unknown)}
    problems = [(b, b.problem) for b in bibliographies if b.problem]
    level = _level(context, unknown)
    for bibliography, problem in problems:
        place = line_of(bibliography, problem.line or 1)
        declared = context.library.declarations.get(bibliography.path)
        if declared and not bibliography.exists:
            place = declared.span.place
        path = bibliography.path
        message = f"{path} cannot be read: {problem.cause}"
        if first:
            message += f", so {plural(len(first), 'cited key')} cannot be found"
        result.findings.append(
            Finding(
                UNREADABLE, place, message, text=path, level=level, advice=problem.fix, cause=path
            )
        )
    names = " or ".join(bibliography.path for bibliography in bibliographies)
    reason = f"the key may be in {names}, which cannot be read. {problems[0][1].fix}"
    for key, citation in reversed(first.items()):
        line = citation.file.position(citation.start)[0]
        result.not_checked.append(NotChecked(citation.file.path, line, key, reason))


def _broken_entries(
    context: Context, bibliography: Bibliography, unknown: list[Citation], result: Result
) -> list[str]:
    explained = []
    for key, line, cause, held in bibliography.broken:
        folded = {name.lower() for name in held}
        lost = [citation for citation in unknown if citation.key.lower() in folded]
        message = f"the entry `{key}` is broken: {cause}" if key else f"an entry is broken: {cause}"
        if lost:
            message += f" (it is cited at {lost[0].file.path}:{lost[0].place.line})"
        result.findings.append(
            Finding(
                UNREADABLE,
                line_of(bibliography, line),
                message,
                text=cause,
                keys=[key] if key else [],
                level=_level(context, lost),
            )
        )
        explained += [citation.key for citation in lost]
    return explained


def _duplicate(key: str, place: Place, first: str, same: bool, is_cited: bool) -> Finding:
    what = "repeats the entry" if same else "is also the key of a different work"
    level = ERROR if is_cited and not same else WARNING
    message = f"`{key}` {what} at {first}"
    cause = f"{place.path} {what}" if level == WARNING else ""
    return Finding(DUPLICATE_KEY, place, message, text=key, keys=[key], level=level, cause=cause)


def _across_files(
    bibliographies: list[Bibliography], cited: set[str | None], result: Result
) -> None:
    """Only cited keys: libraries that overlap are common and do no harm otherwise."""
    for index, later in enumerate(bibliographies[1:], 1):
        shared = cited.intersection(later.keys)
        for earlier in bibliographies[:index]:
            if not (both := shared.intersection(earlier.keys)):
                continue
            shared -= both
            firsts = {entry.key: entry for entry in reversed(earlier.entries) if entry.key in both}
            for entry in later.entries:
                if first := firsts.pop(entry.key, None):
                    from chitlint.library.entries import same_work

                    same = same_work(entry.title, entry.doi, first.title, first.doi)
                    place, where = (
                        line_of(later, entry.line, entry.key),
                        f"{first.path}:{first.line}",
                    )
                    result.findings.append(_duplicate(entry.key, place, where, same, True))
