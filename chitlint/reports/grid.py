"""A Grid as a picture in SVG: a row for each section, a column for each source."""

from __future__ import annotations

from collections import Counter

from chitlint.base.findings import Grid, plural
from chitlint.reports.page import text
from chitlint.reports.plain import shorten

_CELL, _LEFT, _TOP, _RIGHT = 24, 250, 120, 190  # pixels
_MOST_COLUMNS = 36


def draw(grid: Grid) -> str:
    """Each dot's area is the source's share of that row's citations."""
    totals = sum((Counter(cells) for _, cells in grid.rows), Counter[str]())
    most = {key for key, _ in totals.most_common(_MOST_COLUMNS)}
    columns = [key for key in totals if key in most]
    right = _LEFT + _CELL * len(columns)
    parts = []
    for index, key in enumerate(columns):
        turn = f"translate({_LEFT + _CELL * index + _CELL // 2} {_TOP - 6}) rotate(-50)"
        parts.append(f'<text transform="{turn}">{text(shorten(key, 22))}</text>')
    for number, (title, cells) in enumerate(grid.rows):
        y, total = _TOP + _CELL * number + _CELL // 2, sum(cells.values())
        parts.append(f'<line x1="{_LEFT}" x2="{right}" y1="{y}" y2="{y}"/>')
        label = text(shorten(title, 36))
        parts.append(f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{label}</text>')
        parts.append(f'<text x="{right + 8}" y="{y + 4}">{plural(len(cells), "source")}</text>')
        for index, key in enumerate(columns):
            if count := cells.get(key):
                radius, kind = (
                    max(2.5, 11 * (count / total) ** 0.5),
                    "alone" if len(cells) == 1 else "shared",
                )
                tip = text(f"{title}: {key}, {count} of {plural(total, 'citation')}")
                place = f'cx="{_LEFT + _CELL * index + _CELL // 2}" cy="{y}" r="{radius:.1f}"'
                parts.append(f'<circle class="{kind}" {place}><title>{tip}</title></circle>')
    size = f'width="{right + _RIGHT}" height="{_TOP + _CELL * len(grid.rows) + 4}"'
    caption = f"{grid.title}. A dot's area is the source's share of the section's citations."
    if len(totals) > len(columns):
        caption += f" The {len(columns)} most cited of {len(totals):,} sources are shown."
    return (
        f'<figure class="grid"><figcaption>{text(caption)}</figcaption>'
        f'<svg role="img" aria-label="{text(grid.title)}" {size}>{"".join(parts)}</svg></figure>'
    )
