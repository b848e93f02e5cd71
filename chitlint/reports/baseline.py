"""Compares a check's findings with those of an earlier run."""

from __future__ import annotations

from collections import Counter

from chitlint.base.findings import NEW, PERSISTING, RESOLVED, UNVERIFIED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from chitlint.base.findings import Finding, NotChecked
    from chitlint.reports.model import Section

#: Ever looser ways of telling that two findings are one. The last follows text to another file.
_KEYS: tuple[Callable[[Finding], tuple[str, ...]], ...] = (
    lambda finding: (finding.content, finding.place.path, finding.context),
    lambda finding: (finding.content, finding.context),
    lambda finding: (finding.content, finding.place.path),
    lambda finding: (finding.content,),
)
_GAP_KEYS: tuple[Callable[[NotChecked], tuple[str | None, ...]], ...] = (
    lambda item: (item.key, item.reason, item.path, item.context),
    lambda item: (item.key, item.cause or item.reason),
)
_SLACK = 30  # characters of the source


class Comparison:
    """Sets the state of each finding on both sides.

    *is_gone* says whether a finding's words have left the draft, where that can be known.
    """

    def __init__(
        self, before: Section, after: Section, is_gone: Callable[[Finding], bool] = lambda _: False
    ) -> None:
        self.before = before
        old, new = _unmatched(before.findings, after.findings)
        for finding in after.findings:
            finding.state = PERSISTING
        for finding in new:
            finding.state = NEW
        is_in_prose = after.reads_sources or not after.advisory  # a figure's finding is not
        for finding in old:
            looked = not _is_unreadable(finding, after) and (
                (is_in_prose and is_gone(finding)) or not _lacks_source(finding, after)
            )
            finding.state = RESOLVED if looked else UNVERIFIED
        self.resolved = [finding for finding in old if finding.state == RESOLVED]
        #: Gone only because they can no longer be checked.
        self.unverified = [finding for finding in old if finding.state == UNVERIFIED]
        _, fresh = _unmatched(before.notes, after.notes)
        for note in after.notes:
            note.state = NEW if note in fresh else PERSISTING


def mark_old_gaps(before: Section, after: Section) -> None:
    """Set the state of each item that could not be checked, wherever its line has moved."""
    old, new = before.not_checked, after.not_checked
    for key in _GAP_KEYS:
        spare = Counter(map(key, old))
        for item in new:
            spare[key(item)] -= 1
            item.state = PERSISTING if spare[key(item)] >= 0 else NEW
        new = [item for item in new if item.state == NEW]
        left = []
        for item in old:
            spare[key(item)] -= 1
            if spare[key(item)] >= 0:
                left.append(item)
        old = left


def _unmatched(old: list[Finding], new: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    for key in _KEYS:
        waiting: dict[tuple[str, ...], list[Finding]] = {}
        for finding in old:
            waiting.setdefault(key(finding), []).append(finding)
        left, taken = [], set()
        for finding in new:
            if candidates := waiting.get(key(finding)):
                taken.add(candidates.pop(0))
            else:
                left.append(finding)
        old, new = [finding for finding in old if finding not in taken], left
    # A passage over several paragraphs is split or joined when one of them moves.
    before, after = ({part for f in side for part in f.part_ids} for side in (old, new))
    new = [f for f in new if not f.part_ids or not before.issuperset(f.part_ids)]
    for finding in list(new):
        if twin := next((other for other in old if _is_same_copy(other, finding)), None):
            old.remove(twin)
            new.remove(finding)
    return [f for f in old if not f.part_ids or after.isdisjoint(f.part_ids)], new


def _is_same_copy(old: Finding, new: Finding) -> bool:
    """Whether a copied passage has only had a word or two changed, and has hardly grown."""
    spans = [finding.details.get("source_span") for finding in (old, new)]
    if not (spans[0] and spans[1]) or (old.keys, old.place.path) != (new.keys, new.place.path):
        return False
    (old_start, old_end), (start, end) = spans[0], spans[1]
    overlap = min(old_end, end) - max(old_start, start)
    return bool(overlap > 0 and end - start - overlap <= _SLACK)


def _is_unreadable(finding: Finding, after: Section) -> bool:
    """Whether its file, its bibliography, the configuration or the whole run failed."""
    failed = [item for item in after.not_checked if item.extent == "file"]
    return any(item.path == finding.place.path for item in failed) or bool(
        failed and not after.counts
    )


def _lacks_source(finding: Finding, after: Section) -> bool:
    keys = {finding.evidence.source} if finding.evidence else set(finding.keys)
    if not after.advisory:
        return any(item.key in keys for item in after.not_checked)
    tiers = after.summarise(after.counts)[0].get("tiers_not_run", ()) if after.counts else ()
    gaps = [item.key for item in after.not_checked if item.path == finding.place.path]
    if after.reads_sources:
        is_lost = not keys <= after.readable or not keys.isdisjoint(gaps)
        return after.applies and (is_lost or finding.rule.id in tiers)
    return bool(gaps)
