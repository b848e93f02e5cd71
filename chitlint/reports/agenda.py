"""Every check's findings as one list, with duplicates merged and the worst first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from chitlint.base.findings import ERROR, Finding, plural

if TYPE_CHECKING:
    from chitlint.reports.model import Section

MECHANICAL, JUDGEMENT = "mechanical", "judgement"
SERIOUS, LESSER = "serious", "lesser"
TITLES = {SERIOUS: "What a reader could hold against you", LESSER: "Worth a look"}
#: By harm to the author. A check that is not named here comes last.
_ORDER = ("gate", "quotation", "digest", "verbatim", "support", "provenance", "uncited", "union",
          "agenda", "figure", "synthesis", "coverage", "style")  # fmt: skip
_SERIOUS = _ORDER[: _ORDER.index("provenance")]
#: The gate's findings on how the files are kept, which no reader sees.
_HOUSEKEEPING = ("duplicate-key", "untracked-bibliography", "local-file")
_MECHANICAL = ("gate", "agenda", "union", "style")
#: These judge a sentence's tie to its source, so two of them on one sentence are one thing to mend.
_ON_A_SENTENCE = ("quotation", "digest", "verbatim", "support", "provenance", "uncited")
_SHORT_COPY = 25  # words; quotation marks and a citation mend it


class Item(NamedTuple):
    check: str
    finding: Finding
    kind: str
    #: Others that the same edit will mend.
    merged: list[Finding]

    @property
    def harm(self) -> str:
        is_housekeeping = self.finding.rule.id in _HOUSEKEEPING and self.finding.level != ERROR
        return SERIOUS if self.check in _SERIOUS and not is_housekeeping else LESSER

    @property
    def also(self) -> str:
        others = [f"{f.rule.id} at {f.place.path}:{f.place.line}" for f in self.merged]
        return ", ".join(others[:5]) + f" and {len(others) - 5} more" * (len(others) > 5)


def build(sections: Sequence[Section]) -> list[Item]:
    items: list[Item] = []
    by_subject: dict[tuple[str, str], list[Item]] = {}
    for section in sorted(sections, key=lambda s: (*_ORDER, s.name).index(s.name)):
        for finding in section.findings:
            is_on_sentence = section.name in _ON_A_SENTENCE
            about = finding.cause if section.name == "style" else finding.content
            subject = ("", finding.place.path) if is_on_sentence else (finding.rule.id, about)
            peers = by_subject.setdefault(subject, [])
            lead = next((i for i in peers if _is_same(i, section.name, finding)), None)
            if lead:
                lead.merged.append(finding)
            else:
                peers.append(Item(section.name, finding, _kind(section.name, finding), []))
                items.append(peers[-1])
    return sorted(items, key=lambda item: (item.harm != SERIOUS, item.finding.level != ERROR))


def _is_same(item: Item, check: str, finding: Finding) -> bool:
    lead = item.finding
    if lead.state != finding.state:
        return False
    if check not in _ON_A_SENTENCE:
        return check in ("gate", "style")
    first, second = lead.place, finding.place
    overlap = (first.line, first.column) < (second.end_line, second.end_column) and (
        (second.line, second.column) < (first.end_line, first.end_column)
    )
    is_one_source = not finding.keys or not set(lead.keys).isdisjoint(finding.keys)
    return overlap and item.check != check and is_one_source


def _kind(check: str, finding: Finding) -> str:
    is_short_copy = finding.rule.id == "copied-text" and finding.details["words"] <= _SHORT_COPY
    is_doubt = finding.rule.id in ("changed-entry", "unsourced-entry")
    return MECHANICAL if (check in _MECHANICAL and not is_doubt) or is_short_copy else JUDGEMENT


def headline(items: Sequence[Item], sections: Sequence[Section]) -> str:
    serious = sum(item.harm == SERIOUS for item in items)
    text = f"{serious:,} serious, {len(items) - serious:,} worth a look"
    text = f"{plural(len(items), 'item')} ({text})" if items else "no items"
    if partial := [section.name for section in sections if section.not_checked]:
        text += f"; could not check everything in {', '.join(partial)}"
    return text
