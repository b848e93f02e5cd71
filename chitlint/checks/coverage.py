"""What in the library a draft's questions surface, and whether the draft cites it."""

from __future__ import annotations

from typing import Any, NamedTuple

from chitlint.base.findings import (
    NOTE,
    WARNING,
    Finding,
    NotChecked,
    Place,
    Rating,
    Result,
    Rule,
    listed,
    plural,
)
from chitlint.base.patterns import lazy
from chitlint.checks import Check, Context
from chitlint.corpus import causes, retrieval, topics
from chitlint.corpus.retrieval import Found
from chitlint.manuscript.sections import sections
from chitlint.matching import language
from chitlint.project import dossier

OVERLOOKED = Rule(
    "overlooked-source",
    WARNING,
    "A source in your library is among the best on one of the draft's topics, and is not cited.",
    "Read the passage, and cite the source if it belongs here.",
    example="A section is headed “Shade and pool temperature”, and an uncited paper is on that.",
)
NOT_SURFACED = Rule(
    "unsurfaced-source",
    NOTE,
    "The draft cites a source that none of its queries brings up.",
    "Check that it belongs, or add the query that it answers to the dossier.",
    example="A survey of tide pools cites a statistics handbook.",
)
UNTOUCHED = Rule(
    "untouched-topic",
    NOTE,
    "The draft cites no source of one of the library's topics.",
    "Leave it, if it is out of scope. `chitlint topics` lists its sources.",
    example="The library has six papers on seaweed, and the draft cites none.",
)
#: So many sources are listed for a query; an uncited one among the first few is a finding.
_SURFACED, _BEST, _NEAR_THE_BEST = 8, 3, 0.8
#: A source surfaces if one passage has this much of the query, or is this near in meaning.
_SHARE, _COSINE = 0.6, 0.55
_GENERIC = lazy(
    r"(?i)\b(?:abstract|introduction|background|related|previous|future|further|works?|methods?|"
    r"methodology|materials?|results?|discussion|conclusions?|concluding|remarks|summary|overview|"
    r"outline|limitations?|acknowledge?ments?|references|appendix|chapter|part|experiments?|"
    r"experimental|setup|evaluation|literature|review|data|availability|analysis|statistical|study|"
    r"design|research|questions?|contributions?|outlook|motivation|funding|\d+)\b"
)


class _Query(NamedTuple):
    text: str
    place: Place
    is_heading: bool = False


def _queries(context: Context) -> list[_Query]:
    """Those given; else the dossier's; else the headings that name a subject."""
    document = context.document
    if given := context.options.get("query"):
        return [_Query(text, document.files[document.path].place(0, 0)) for text in given]
    if noted := dossier.of(context.project, document).queries:
        return [_Query(span.text, span.place) for span in noted]
    found = []
    for section in (section for section in sections(document) if section.headings):
        heading = section.headings[-1]
        if len(language.query_terms(_GENERIC.sub(" ", section.title), "")) >= 2:
            found.append(
                _Query(section.title, heading.place(0, len(heading.text)), is_heading=True)
            )
    return found


def run(context: Context) -> Result:
    document, library, result = context.document, context.library, Result(context.document.path)
    result.not_checked += map(NotChecked.of, dossier.of(context.project, document).scope_problems)
    queries = list({query.text: query for query in reversed(_queries(context))}.values())[::-1]
    sources = context.shelf.best(library)
    result.notes += _untouched(context)
    if not queries or not sources:
        reason = (
            "there is nothing to search for, as no heading names a subject. Give --query, or list "
            "queries in the dossier."
            if sources
            else causes.explain(causes.NO_FILE, "")
        )
        result.not_checked.append(NotChecked(document.path, None, None, reason, extent="file"))
        return result
    names = {source.name for source in sources}
    unread = len(library.entries) - len(names)
    result.counts = {"queries": len(queries), "sources": len(names), "no_source": unread}
    cited = {library.resolve(item.key) or "": item for item in document.whole.citations[::-1]}
    surfaced: set[str] = set()
    reported: set[str] = set()
    for query in queries:
        found = retrieval.search(context.shelf, sources, query.text, _SURFACED, context.by_meaning)
        found = [item for item in found if _surfaces(item, is_cited=item.source.name in cited)]
        result.count("searched_by_meaning", any(item.cosine is not None for item in found))
        if not found:
            result.ratings.append(Rating(query.place, "nothing surfaces", query.text))
        for position, item in enumerate(found):
            name = item.source.name
            label, details = "cited" if name in cited else "not cited", {"rank": position + 1}
            result.ratings.append(
                Rating(query.place, label, query.text, item.evidence, details=details)
            )
            surfaced.add(name)
            is_best = position < _BEST and item.score >= _NEAR_THE_BEST * found[0].score
            if is_best and name not in cited and name not in reported:
                reported.add(name)
                result.findings.append(_overlooked(query, item, position))
    own = {library.resolve(item.key) for item in document.citations}
    if aside := sorted(name for name in names - surfaced if name in own):
        message = f"no query brings up {listed(aside)}"
        place, keys = cited[aside[0]].place, {"keys": aside}
        result.notes.append(Finding(NOT_SURFACED, place, message, text=message, details=keys))
    return result


def _surfaces(item: Found, *, is_cited: bool) -> bool:
    """The author has vouched for a cited source, so it need only be among the best hits."""
    is_near = item.share >= _SHARE or (item.cosine or 0) >= _COSINE
    return is_near or (is_cited and item.score >= _NEAR_THE_BEST)


def _untouched(context: Context) -> list[Finding]:
    document, library = context.document, context.library
    cited = {library.resolve(item.key) for item in document.whole.citations}
    found = topics.stored(context.shelf, library.entries.values())
    labels = [topic.label for topic in found if topic.keys and cited.isdisjoint(topic.keys)]
    message = f"the draft never touches {listed([f'“{label}”' for label in labels])}"
    place = document.files[document.path].place(0, 0)
    return [Finding(UNTOUCHED, place, message, text=message, details={"topics": labels})] * bool(
        labels
    )


def _overlooked(query: _Query, item: Found, position: int) -> Finding:
    name = item.source.name
    message = f"{name} is hit {position + 1} for “{query.text}”, and is never cited"
    return Finding(
        OVERLOOKED,
        query.place,
        message,
        text=query.text,
        keys=[name],
        evidence=item.evidence,
        rank=position,
        is_hint=query.is_heading,
    )


def summarise(counts: dict[str, int]) -> tuple[dict[str, Any], str]:
    how = "words and meaning" if counts.get("searched_by_meaning") else "words"
    queries, sources = (
        plural(counts["queries"], "query", "queries"),
        plural(counts["sources"], "source"),
    )
    text = f"{queries} against {sources}, by {how}"
    if counts["no_source"]:
        text += f"; {plural(counts['no_source'], 'entry', 'entries')} with no text not searched"
    return dict(counts), text


CHECK = Check([OVERLOOKED], run, summarise, notes=[NOT_SURFACED, UNTOUCHED], stage="meaning")
