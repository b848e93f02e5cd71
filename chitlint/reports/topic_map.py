"""The library's topics as one self-contained page."""

from __future__ import annotations

import math
from typing import Any

from chitlint.base.findings import plural
from chitlint.reports.page import page, text
from chitlint.reports.plain import shorten

_MARGIN = 110  # pixels


def render(data: dict[str, Any]) -> str:
    """*data* is what ``chitlint topics --format json`` prints."""
    topics = data["topics"]
    counts = f"{plural(len(topics), 'topic')} of {plural(len(data['sources']), 'source')}"
    body = [
        f'<header><h1>Topics</h1><p class="quiet">{counts}. A circle\'s area is its number of '
        "sources, and a line joins topics that share some. Green topics are cited in a draft, and "
        "a ring marks your own.</p></header>",
        '<nav><label>Find <input type="search"></label><output aria-live="polite"></output></nav>',
        f"<main>{_map(data)}",
        *(_section(topic, data) for topic in topics),
        f"<p>In no topic: {text(', '.join(data['unplaced']))}</p>" * bool(data["unplaced"]),
        "</main>",
    ]
    return page("Topics", body, "topics.js")


def _map(data: dict[str, Any]) -> str:
    topics, parts = data["topics"], []
    width = max(900, round(200 * math.sqrt(len(topics))))
    height, largest = round(width * 0.62), max(1, *(len(topic["keys"]) for topic in topics))
    places = {
        topic["id"]: [
            round(_MARGIN + (size - 2 * _MARGIN) * (coordinate + 1) / 2)
            for size, coordinate in zip((width, height), topic["place"], strict=True)
        ]
        for topic in topics
    }
    for link in data["links"]:
        (x1, y1), (x2, y2) = (places[id] for id in link["topics"])
        weight = min(6, 0.6 * len(link["keys"]) ** 0.5 + 0.6)
        parts.append(f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke-width="{weight:.1f}"/>')
    for topic in topics:
        (x, y), radius = (
            places[topic["id"]],
            max(5, round(30 * (len(topic["keys"]) / largest) ** 0.5)),
        )
        is_cited = any(data["sources"][key]["cited"] for key in topic["keys"])
        kind = "cited " * is_cited + "seeded" * topic["seeded"]
        lines = (
            f'<tspan x="{x}" dy="14">{text(shorten(line, 28))}</tspan>'
            for line in topic["label"].split(", ")[:3]
        )
        parts.append(
            f'<a href="#t{topic["id"]}"><circle class="{kind}" cx="{x}" cy="{y}" r="{radius}"/>'
            f'<text y="{y + radius}">{"".join(lines)}</text></a>'
        )
    return (
        f'<svg class="map" aria-label="Map" viewBox="0 0 {width} {height}">{"".join(parts)}</svg>'
    )


def _section(topic: dict[str, Any], data: dict[str, Any]) -> str:
    sources = ((key, data["sources"][key]) for key in topic["keys"])
    items = (
        f'<li><b>{text(key)}</b> {text(source["title"])} <span class="quiet">'
        f"{'cited; ' * source['cited']}{text(', '.join(source['keywords'][:4]))}</span></li>"
        for key, source in sources
    )
    near = (f'<a href="#t{id}">{text(data["topics"][id - 1]["label"])}</a>' for id in topic["near"])
    return (
        f'<section class="topic" id="t{topic["id"]}"><h2>{text(topic["label"])}</h2>'
        f'<p class="quiet">{text(", ".join(topic["phrases"]))}</p><ul>{"".join(items)}</ul>'
        f"<footer>Near: {'; '.join(near)}</footer></section>"
    )
