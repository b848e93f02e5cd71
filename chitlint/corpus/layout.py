"""Recognises what on a page is not the work's own running text."""

from __future__ import annotations

import re
from collections import Counter
from itertools import accumulate, pairwise

from chitlint.base.patterns import lazy
from chitlint.matching.text import PAGE_BREAK

Span = tuple[int, int]

_EDGE = 4  # lines at each end of a page's text in which headers and footers are looked for
_NO_DIGITS = str.maketrans("", "", "0123456789 ")
_PAGE_NUMBER = lazy(r"(?<![\w./:-])\d{1,5}(?![\w:-]|\.\d)")
_LINE_NUMBERS = (re.compile(r"\n(\d{1,4})(?=[ \n])"), re.compile(r" (\d{1,4})(?=\n)"))
_REFERENCES = lazy(
    r"\n[ \f]*(?:[\dIVX]+\.? *)?(?:(?i:references?(?: and notes| cited| list)?|bibliograph(?:y|ie)|"
    r"(?:literature|works) cited|literatur(?:verzeichnis)?|références|referencias|参考文献)"
    r":? *(?=\n)"
    r"|(?:\[1\]|1\.)\s+(?=[A-Z][\w’'-]+,? [A-Z][A-Z.,]|[A-Z]\. ))"
)
_CITES = lazy(r"(?:1[89]|20)\d\d|doi|https?:|, [A-Z]\.|\w [A-Z]{1,2},")
_AFTER_REFERENCES = lazy(
    r"(?i)\s*(?:(?:online |materials and )?methods|appendix.{0,60}|chapter \d.{0,60}|index)\s*"
)
_STANDARD_HEADING = (
    r"(?:[\dIVX]+\.?[\s|]+)?(?=[A-Z])(?i:abstract|summary|introduction|background|related work|"
    r"(?:materials? and )?methods?|methodology|results?(?: and discussion)?|discussion|"
    r"conclusions?|limitations|acknowledge?ments?|references|appendix)"
)


def furniture(text: str) -> tuple[list[Span], list[str]]:
    """Running headers and footers, page and line numbers; and the printed page numbers."""
    pages = [page.split("\n") for page in text.split(PAGE_BREAK)]
    edges = [_edges(lines) for lines in pages]
    shift = _page_number_shift(pages, edges)
    forms = Counter(
        form for lines, edge in zip(pages, edges, strict=True) for form in _forms(lines, edge)
    )
    least = 2 if len(pages) < 7 else 3
    running = {form for form, count in forms.items() if count >= least and len(form) > 3}
    # One that is on most pages also counts in mid-page, where it lands if a float is drawn last.
    anywhere = {form for form in running if len(form) > 15 and forms[form] > len(pages) / 3}
    typical = {
        max(re.split(r"\d+", lines[n]), key=len).strip()
        for lines, edge in zip(pages[:4], edges, strict=False)
        for n in edge
        if lines[n].translate(_NO_DIGITS) in anywhere
    }
    spans, offset = [], 0
    for index, (lines, edge) in enumerate(zip(pages, edges, strict=True)):
        starts = [*accumulate((len(line) + 1 for line in lines), initial=offset)]
        number = str(index + 1 + shift) if shift is not None else None
        page = text[offset : starts[-1] - 1]
        inner = [page.count("\n", 0, page.find(piece)) for piece in typical if piece in page]
        for n in sorted({*edge, *inner}):
            line = lines[n]
            repeats = line.translate(_NO_DIGITS) in running and not _reads_as_text(line, number)
            if repeats or line.strip(" -–|") == number:
                spans.append((starts[n], starts[n] + len(line)))
        offset = starts[-1]
    labels = [] if shift is None else [str(n + shift) for n in range(1, len(pages) + 1)]
    return spans + _line_numbers(text), [label if int(label) > 0 else "" for label in labels]


def _edges(lines: list[str]) -> list[int]:
    used = range(len(lines) - (lines[-1] == ""))
    return sorted({*used[:_EDGE], *used[-_EDGE:]})


def _forms(lines: list[str], edge: list[int]) -> set[str]:
    return {lines[n].translate(_NO_DIGITS) for n in edge}


def _reads_as_text(line: str, page_number: str | None) -> bool:
    """A repeated line may be the end of a stock sentence, or a footnote such as "Ibid."."""
    note = re.match(r"(\d{1,3}) ?[A-Z]", line)
    if note and page_number and note[1] != page_number:
        return True
    return line[:1].islower() and line.endswith(".") and "/" not in line


def _page_number_shift(pages: list[list[str]], edges: list[list[int]]) -> int | None:
    """The printed number less the physical one, if most pages agree on it."""
    shifts: Counter[int] = Counter()
    for index, (lines, edge) in enumerate(zip(pages, edges, strict=True), 1):
        numbers = _PAGE_NUMBER.findall("\n".join(lines[n] for n in edge))
        shifts.update({int(number) - index for number in numbers})
    best = max(shifts, key=lambda shift: (shifts[shift], -abs(shift)), default=0)
    return best if shifts[best] >= max(2, len(pages) * 0.55) else None


def _line_numbers(text: str) -> list[Span]:
    """The numbers of a manuscript with every line, or every fifth, numbered."""
    lines = text.count("\n")
    text = "\n" + text.replace(PAGE_BREAK, "\n")
    sample = text[len(text) // 3 :][:8_000] if len(text) > 16_000 else text
    for pattern in (pattern for pattern in _LINE_NUMBERS if len(pattern.findall(sample)) >= 5):
        numbers = list(pattern.finditer(text))
        if len(numbers) < max(6, lines / 12):
            continue
        spans, covered = set(), 0
        for first, second in pairwise(numbers):
            step = int(second[1]) - int(first[1])
            if step in (1, 5) and 0 <= text.count("\n", first.end(), second.end()) - step <= 2:
                spans.update([first.span(1), second.span(1)])
                covered += step
        if covered > lines / 3:
            return sorted((start - 1, end - 1) for start, end in spans)
    return []


def reference_lists(text: str) -> list[Span]:
    """Each runs from its heading for as long as the lines look like references."""
    spans: list[Span] = []
    for heading in _REFERENCES.finditer(text):
        if spans and heading.start() < spans[-1][1]:
            continue
        at = end = heading.end()
        plain_lines = entries = 0
        while plain_lines < 8 and at < len(text):
            stop = text.find("\n", at) + 1 or len(text)
            if stop - at < 80 and _AFTER_REFERENCES.fullmatch(text, at, stop):
                break
            if _CITES.search(text, at, stop):
                end, plain_lines, entries = stop, 0, entries + 1
            else:
                plain_lines += 1
            at = stop
        if entries:
            spans.append((heading.start(), len(text) if at >= len(text) else end))
    return spans


def section(text: str, offset: int) -> str:
    """The nearest heading before *offset*, or "". A text layer has no fonts, so it goes by form."""
    lines = text[:offset].split("\n")[:-1] + text[offset:].split("\n")[:1]
    for index in range(len(lines) - 2, -1, -1):
        line = lines[index].strip()
        if 3 < len(line) < 80 and _is_heading(
            line, lines[max(0, index - 4) : index], lines[index + 1 :]
        ):
            return " ".join(line.split())
    return ""


def _is_heading(line: str, before: list[str], after: list[str]) -> bool:
    if re.fullmatch(_STANDARD_HEADING, line):
        return True
    if re.fullmatch(r"\d\d?(?:\.\d\d?){1,3}\.?[\s|]+[A-Z][^.;=%]*[a-z]{3}[^.;=%]*", line):
        return True
    previous = next((other.strip() for other in reversed(before) if other.strip()), ".")
    following = after[0].strip()
    opens_prose = following[:1].isupper() and (
        len(after) == 1 or len(following) > max(40, 1.15 * len(line))
    )
    if not opens_prose or not re.fullmatch(
        r"(?:\d+(?:\.\d+)*\.?[\s|]+)?[A-Z][^.;=%]*[^\W\d]\)?\??", line
    ):
        return False
    if re.match(r"(?i)fig|table", line):
        return False
    is_subheading = re.fullmatch(_STANDARD_HEADING, previous)
    return bool(line[0].isdigit() or is_subheading or re.search(r"[.?!][\d,–”)\]]*$", previous))
