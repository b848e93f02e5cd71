"""Matches a PDF that no entry points at with its entry, by its name and its opening pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from chitlint.corpus.file_names import FileName, Likeness, words_of
from chitlint.corpus.title_pages import SEPARATOR, SHORT_TITLE, Page, address, agrees
from chitlint.library.entries import Entry, same_work, squash

#: How firmly a file is an entry's. One that is only likely is offered to the user, and not used.
NONE, LIKELY, BY_NAME, BY_TEXT, BY_BOTH = range(5)
_PREFIX = 4  # letters


class Match(NamedTuple):
    strength: int
    #: Of two entries that are equally firm, the one that comes first here wins.
    tie_breakers: tuple[int, ...]
    entry: Entry


class Identifier:
    def __init__(self, entries: list[Entry]) -> None:
        #: The entries that a DOI, an address, a name or the start of a title may point to.
        self._index: dict[str, list[Entry]] = defaultdict(list)
        self._order = {entry: number for number, entry in enumerate(entries)}
        for entry in entries:
            starts = {f"title {part[:_PREFIX]}" for part in _titles(entry)}
            names = {f"name {word}" for name in entry.authors[:1] for word in words_of(name)}
            for mark in filter(None, {entry.doi, address(entry.url), *starts, *names}):
                self._index[mark].append(entry)

    def matches(self, path: str, head: str, later_pages: Callable[[], list[str]]) -> list[Match]:
        """Return the entries for the work in a file: several only if they are duplicates.

        *head* is its metadata and first page, and is empty for a scan.
        """
        name, page = FileName(path), Page(head)
        found = self._matches(name, page)
        if head and all(match.strength < BY_TEXT for match in found):
            for later in filter(lambda p: p.may_be_title_page, map(Page, later_pages())):
                found += [m for m in self._matches(name, later) if m.strength >= BY_TEXT]
        if not found:
            return []
        best = max(found, key=lambda match: match[:2])
        equals = {m.entry: m for m in found if m[:2] == best[:2] or _is_twin(m, best)}
        if all(_is_same_work(entry, best.entry) for entry in equals):
            return list(equals.values())
        return [match._replace(strength=LIKELY) for match in equals.values()]

    def _matches(self, name: FileName, page: Page) -> list[Match]:
        marks = {*page.dois, *page.addresses}
        marks.update(f"title {page.letters[at : at + _PREFIX]}" for at in page.breaks)
        marks.update(f"title {''.join(name.words[at:])[:_PREFIX]}" for at in range(len(name.words)))
        marks.update(f"name {word}" for word in (*name.words, *words_of(page.text[:1_500])))
        entries = {entry for mark in marks for entry in self._index.get(mark, ())}
        found = (
            _match(entry, name, page) for entry in sorted(entries, key=self._order.__getitem__)
        )
        return [match for match in found if match.strength]


def _titles(entry: Entry) -> list[str]:
    """The whole title, and the title without its subtitle, squashed."""
    titles = (squash(entry.title), squash(SEPARATOR.split(entry.title)[0]))
    return [title for title in dict.fromkeys(titles) if len(title) > 3]


def _match(entry: Entry, name: FileName, page: Page) -> Match:
    likeness = name.likeness(entry)
    by_name = _by_name(entry, likeness, page)
    if likeness.authors and not likeness.has_other_year and name.is_in_address(entry.url):
        has_heading = any(page.title_at(squash(part)) == 0 for part in SEPARATOR.split(entry.title))
        by_name = max(by_name, BY_NAME if has_heading else LIKELY)
    by_text, at = _by_text(entry, page, likeness)
    strength = BY_BOTH if by_text == BY_TEXT and by_name else max(by_name, by_text)
    if strength and (likeness.is_about or page.is_about(entry)):
        strength = NONE
    has_doi, has_year = entry.doi in page.dois, likeness.has_year or entry.year in page.text
    authors = likeness.authors + bool(strength and page.has_author(entry))
    ties = (has_doi, -at, likeness.title_letters, len(entry.title), authors, has_year)
    return Match(strength, ties, entry)


def _by_text(entry: Entry, page: Page, likeness: Likeness) -> tuple[int, int]:
    """How firmly the page is the entry's, and where its title stands."""
    titles = _titles(entry)
    places = [(title, at) for title in titles if (at := page.title_at(title)) is not None]
    has_author = page.has_author(entry)
    if not places and has_author and titles and len(titles[0]) >= SHORT_TITLE:
        near = page.nearly_title_at(titles[0])
        places = [] if near is None else [(titles[0], near)]
    title, at = places[0] if places else ("", len(page.letters))
    # A DOI after the first may be that of a work which the page cites.
    if entry.doi in page.dois and (title or not entry.title or entry.doi == page.dois[0]):
        return BY_TEXT if title or has_author or not page.has_byline else LIKELY, at
    if entry.url and address(entry.url) in page.addresses:
        return BY_TEXT, at
    if not title:
        return NONE, at
    is_named = (likeness.has_title or likeness.title_words >= 3) and not likeness.others
    if likeness.authors or (is_named and not page.has_byline):
        return BY_TEXT, at
    if not entry.authors:
        if len(title) < SHORT_TITLE:
            return NONE if at else BY_TEXT, at
        return BY_TEXT if at < 1_500 else LIKELY, at
    if title == titles[0] and len(title) >= SHORT_TITLE:
        is_cited = at > 1_500 and not page.has_author(entry, beside=at)
        is_unsigned = at < 100 and not page.has_byline
        return BY_TEXT if (has_author and not is_cited) or is_unsigned else LIKELY, at
    if at > 600 or not page.has_author(entry, beside=at):
        return NONE, at
    return LIKELY if page.is_dated_otherwise(entry) else BY_TEXT, at


def _by_name(entry: Entry, likeness: Likeness, page: Page) -> int:
    authors, has_year, letters, has_title, title_words, others = likeness
    is_readable = len(page.words) > 20
    if (
        authors
        and has_title
        and (letters >= len(squash(entry.title)) or letters > 12 or not others)
    ):
        return BY_NAME
    if has_title and letters >= min(SHORT_TITLE, max(12, len(squash(entry.title)))):
        is_others = is_readable and page.has_byline and entry.authors and not page.has_author(entry)
        is_firm = (not others or letters >= 40) and not (is_others and agrees(entry, page.text))
        return BY_NAME if is_firm else LIKELY if letters >= SHORT_TITLE or not others else NONE
    if not authors or likeness.has_other_year:
        return NONE
    if not others and (title_words >= 3 or (has_year and (authors > 1 or title_words))):
        return BY_NAME
    if (has_year or title_words) and is_readable and agrees(entry, page.text) and not others:
        return BY_NAME
    if has_year and not others and not is_readable:
        return BY_NAME
    if not is_readable:
        return LIKELY if len(others) < 2 else NONE
    is_alike = (has_year or title_words) and (not others or agrees(entry, page.text))
    return LIKELY if is_alike else NONE


def _is_twin(match: Match, best: Match) -> bool:
    """Whether the bibliography has the best entry a second time, under this key."""
    first, second = match.entry, best.entry
    return match.strength > LIKELY and first.year == second.year and _is_same_work(first, second)


def _is_same_work(first: Entry, second: Entry) -> bool:
    names = [list(map(squash, entry.authors[:1])) for entry in (first, second)]
    is_by_others = all(names) and names[0] != names[1]
    return not is_by_others and same_work(first.title, first.doi, second.title, second.doi)
