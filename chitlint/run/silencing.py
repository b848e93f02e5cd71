"""Finds what a branch silences that its baseline did not, so that a reviewer sees it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from chitlint.base import config
from chitlint.base.findings import Finding
from chitlint.reports.model import Section, Silenced


def by_comments(after: Section, before: Section) -> Iterator[Silenced]:
    """The findings that an ignore comment covers now, and none did at the baseline."""
    for finding in _without(after.silenced_findings, before.silenced_findings):
        yield Silenced(finding.place.path, "an ignore comment", finding)


def by_configuration(
    now: list[Section], with_old_settings: list[Section], changed: list[str]
) -> Iterator[Silenced]:
    """The drafts and findings that today's files have only under the baseline's configuration."""
    means = f"a change of {' or '.join(f'`{key}`' for key in changed)} in {config.NAME}"
    drafts, old_drafts = (
        {result.draft for section in sections for result in section.results}
        for sections in (now, with_old_settings)
    )
    yield from (Silenced(path, means, None) for path in sorted(old_drafts - drafts))
    for section, old in zip(now, with_old_settings, strict=True):
        for finding in _without(old.findings, section.findings):
            yield Silenced(finding.place.path, means, finding)


def unresolve(section: Section, silenced: list[Silenced]) -> None:
    """A finding that was only silenced is not resolved."""
    if section.comparison:
        hidden = [item.finding for item in silenced if item.finding]
        section.comparison.resolved = _without(section.comparison.resolved, hidden)


def _without(findings: list[Finding], others: Iterable[Finding]) -> list[Finding]:
    """Return *findings* less one match for each of *others*, wherever in the draft it stands."""
    spare, left = Counter(finding.content for finding in others), []
    for finding in findings:
        spare[finding.content] -= 1
        if spare[finding.content] < 0:
            left.append(finding)
    return left
