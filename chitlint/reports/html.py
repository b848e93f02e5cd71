"""One self-contained page: the manuscript with its findings marked, and the evidence beside it."""

from __future__ import annotations

import base64
from itertools import groupby, pairwise

from chitlint.base.findings import PERSISTING, Finding, listed
from chitlint.reports import agenda, grid, grouping
from chitlint.reports.model import Report, Section
from chitlint.reports.page import page
from chitlint.reports.page import text as _text
from chitlint.reports.plain import shorten, similarity

#: A finding with its check's name and its number on the page.
Item = tuple[Finding, str, int]


def render(report: Report) -> str:
    found = [(f, s.name) for s in report.sections for f in (*s.findings, *s.notes)]
    found.sort(key=lambda pair: (pair[0].place.path, pair[0].place.line, pair[0].place.column))
    items = [(finding, check, number) for number, (finding, check) in enumerate(found, 1)]
    by_path = {path: list(group) for path, group in groupby(items, lambda item: item[0].place.path)}
    parts = [
        "<header>\n<h1>chitlint report</h1>",
        f'<p class="quiet">{report.notice}</p>',
        _newly_silenced(report),
        _agenda(report, items),
        *(grid.draw(table) for section in report.sections for table in section.grids),
        f'<ul class="checks">{"".join(map(_headline, report.sections))}</ul>',
        *(f"<p>Note: {_text(remark)}</p>" for remark in report.remarks),
        *(_shares(section) for section in report.sections),
        "</header>",
        _filters(report),
        "<main>",
        *(_file(path, report, by_path.get(path, [])) for path in sorted({*report.files, *by_path})),
        *map(_appendix, report.sections),
        *map(_ratings, report.sections),
        "</main>",
    ]
    return page("chitlint report", parts, "page.js")


def _newly_silenced(report: Report) -> str:
    rows = "".join(f"<li>{_text(str(item))}</li>" for item in report.newly_silenced)
    return f"<section><h2>Newly silenced</h2><ul>{rows}</ul></section>" if rows else ""


def _agenda(report: Report, items: list[Item]) -> str:
    if report.agenda is None:
        return ""
    numbers = {finding: number for finding, _, number in items}
    headline = agenda.headline(report.agenda, report.sections)
    parts = [f'<section id="agenda"><h2>Agenda</h2><p>{headline}</p>']
    for harm, title in agenda.TITLES.items():
        rows = [
            f'<li class="{finding.level}"><a href="#f{numbers[finding]}">{finding.rule.id}</a> '
            f'{_text(finding.message)} <span class="quiet">'
            f"{_text(f'{finding.place.path}:{finding.place.line}')} {finding.state}"
            f"{_text(f'; also {item.also}' * bool(item.merged))}</span></li>"
            for item in report.agenda
            if item.harm == harm and (finding := item.finding)
        ]
        parts += [f"<h3>{title}</h3><ol>{''.join(rows)}</ol>"] * bool(rows)
    return "".join(parts) + "</section>"


def _headline(section: Section) -> str:
    return f"<li><b>{section.name}</b> {_text(section.headline())}</li>"


def _shares(section: Section) -> str:
    """A bar for each draft whose words a check divides into shares."""
    bars = []
    for result in section.results:
        shares = section.summarise(result.counts)[0].get("shares") if result.counts else None
        if not shares:
            continue
        boxes, legend, at = [], [], 0.0
        for index, (name, share) in enumerate(shares.items()):
            boxes.append(
                f'<rect class="share{index}" x="{at:.2%}" width="{share:.2%}" height="18"/>'
            )
            legend.append(
                f'<li><i class="share{index}"></i>{share:.1%} {name.replace("_", " ")}</li>'
            )
            at += share
        bars.append(
            f'<figure class="shares"><figcaption>Words of {_text(result.draft)}</figcaption>'
            f'<svg height="18" aria-hidden="true">{"".join(boxes)}</svg>'
            f"<ul>{''.join(legend)}</ul></figure>"
        )
    return "".join(bars)


def _filters(report: Report) -> str:
    boxes = [
        f'<label><input type="checkbox" name="check" value="{s.name}" checked> {s.name}</label>'
        for s in report.sections
    ]
    if report.baseline:
        boxes.append('<label><input type="checkbox" name="new"> new only</label>')
    keys = '<span class="quiet"><kbd>n</kbd> next, <kbd>p</kbd> previous</span>'
    count = '<output aria-live="polite"></output>'
    return f'<nav aria-label="Filters">{"".join(boxes)}{count}{keys}</nav>'


def _file(path: str, report: Report, items: list[Item]) -> str:
    # Of a notebook, whose outputs can be megabytes, only the lines concerned are shown.
    is_shown = path in report.files and not path.endswith(".ipynb")
    lines = dict(enumerate(report.files[path].lines, 1)) if is_shown else {}
    for finding, _, _ in items:  # of a bibliography or a dossier, only the lines concerned
        place = finding.place
        lines |= dict(enumerate(place.lines or [""], place.line))
    starts = {item[0].place.line for item in items}
    rows = []
    kept = [number for number in sorted(lines) if lines[number].strip() or number in starts]
    for _, group in groupby(enumerate(kept), lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in group]
        here = [
            i for i in items if i[0].place.line <= numbers[-1] and i[0].place.end_line >= numbers[0]
        ]
        text = "".join(_line(number, lines[number], here) for number in numbers)
        cards = "".join(_card(item, report) for item in here if item[0].place.line >= numbers[0])
        rows.append(f'<div class="row"><div class="draft">{text}</div><div>{cards}</div></div>')
    return f"<section><h2>{_text(path)}</h2>\n" + "\n".join(rows) + "</section>"


def _line(number: int, text: str, items: list[Item]) -> str:
    spans = {}
    for finding, _, index in items:
        place = finding.place
        if place.line <= number <= place.end_line:
            start = place.column - 1 if number == place.line else 0
            spans[index] = (start, place.end_column - 1 if number == place.end_line else len(text))
    pieces = []
    for start, end in pairwise(
        sorted({0, len(text), *(at for span in spans.values() for at in span)})
    ):
        over = " ".join(
            f"f{i}" for i, (first, last) in spans.items() if first <= start and end <= last
        )
        piece = _text(text[start:end])
        pieces.append(f'<mark data-for="{over}">{piece}</mark>' if over else piece)
    return f'<p data-line="{number}">{"".join(pieces)}</p>'


def _card(item: Item, report: Report) -> str:
    finding, check, index = item
    is_new = "false" if finding.state == PERSISTING else "true"
    state = f' <span class="state">{finding.state}</span>' if finding.state else ""
    parts = [
        f'<article id="f{index}" class="{finding.level}" tabindex="0" '
        f'data-check="{check}" data-new="{is_new}">',
        f'<h3>{finding.rule.id} <span class="quiet">line {finding.place.line}</span>{state}</h3>',
        f"<p>{_text(finding.message)}</p>",
    ]
    if evidence := finding.evidence:
        parts.append(f'<p class="quiet">{_text(evidence.where())}</p>')
        if evidence.text:
            parts.append(f"<blockquote>{_text(shorten(evidence.text, 900))}</blockquote>")
        if evidence.difference:
            tags = {"same": "span", "source": "del", "draft": "ins"}
            words = (f"<{tags[k]}>{_text(text)}</{tags[k]}>" for k, text in evidence.difference)
            parts.append(f'<p class="change">{" ".join(words)}</p>')
    if picture := report.pictures.get(finding.id):
        alt = f"The passage, highlighted, in {_text(evidence.where())}" if evidence else ""
        alt = alt or "The figure, with the fault marked in red"
        parts.append(
            f'<img alt="{alt}" src="data:image/png;base64,{base64.b64encode(picture).decode()}">'
        )
    if finding.rule.is_judgement:
        parts.append(f'<p class="quiet">Id {finding.id[:8]}</p>')
    if measured := finding.details.get("similarity"):
        parts.append(f'<p class="quiet">Similarity {similarity(measured)}</p>')
    return "".join([*parts, f"<p><b>Next:</b> {_text(finding.advice)}</p></article>"])


def _appendix(section: Section) -> str:
    lists = {
        "could not check": [
            f"{listed([item.where() for item in group], 20)}: {grouping.reason(group)}"
            for group in grouping.gaps(section.not_checked)
        ],
        **{
            title: [f"{f.place.path}:{f.place.line}: {f.rule.id}: {f.message}" for f in findings]
            for title, findings in section.gone().items()
        },
    }
    return "".join(
        f"<section><h2>{section.name}: {title}</h2><ul>"
        + "".join(f"<li>{_text(line)}</li>" for line in lines)
        + "</ul></section>"
        for title, lines in lists.items()
        if lines
    )


def _ratings(section: Section) -> str:
    rows = []
    for rating in section.ratings:
        evidence = rating.evidence
        source = f'<p class="quiet">{_text(evidence.where())}</p>' if evidence else ""
        source += _text(shorten(evidence.text, 500)) if evidence else ""
        cells = (_text(rating.heading()), _text(rating.text), source)
        rows.append(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    summary = f"<summary>{section.name}: every item, worst first</summary>"
    return f"<details>{summary}<table>{''.join(rows)}</table></details>" if rows else ""
