"""RIS bibliographies, through rispy."""

import re
from typing import Any

import rispy

from chitlint.base.errors import Problem
from chitlint.library.entries import Entry, Parsed, clean_doi


def parse(text: str, path: str) -> Parsed:
    lines = [n for n, line in enumerate(text.split("\n"), 1) if line.startswith("TY  -")]
    records = rispy.loads(re.sub(r"(?m)^ER  -$", "ER  - ", text))
    if len(records) != len(lines) or (text.strip() and not records):
        cause = "not every RIS record in it starts with `TY  -` and ends with `ER  -`"
        raise Problem(path, cause, "Export it again.")
    parsed = Parsed()
    parsed.entries = [_entry(r, path, line) for r, line in zip(records, lines, strict=True)]
    return parsed


def _entry(record: dict[str, Any], path: str, line: int) -> Entry:
    names = record.get("authors") or record.get("first_authors") or []
    authors = [name.partition(",")[0] for name in names]
    date = record.get("year") or record.get("publication_year") or record.get("date", "")
    # With no ID tag, pandoc makes the key of the authors and the year.
    key = record.get("id") or "_".join([*authors, date[:4]])
    title = record.get("title") or record.get("primary_title", "")
    pages = "-".join(filter(None, (record.get("start_page"), record.get("end_page"))))
    files = list(filter(None, [record.get("file_attachments1")]))
    doi = clean_doi(record.get("doi", ""))
    return Entry(path, key, line, title, doi, authors, pages, files, date)
