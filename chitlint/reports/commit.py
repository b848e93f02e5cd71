"""The closing lines of a hook's report at a commit. With nothing new, there is just one."""

from __future__ import annotations

from chitlint.base.findings import LEVELS, NOTE, PERSISTING, plural
from chitlint.reports import grouping
from chitlint.reports.model import Report, Section


def closing_lines(report: Report) -> list[str]:
    sections = report.sections
    loud = [section for section in sections if section.shown() or section.shown_gaps()]
    lines = [f"{section.name}: {section.headline()}" for section in loud]
    quiet = [s for s in sections if s not in loud and (s.applies or len(sections) == 1)]
    quiet = quiet or ([] if loud else sections[:1])
    sentences = [f"{section.name}: {_outcome(section)}" for section in quiet]
    sentences += filter(None, [_older(sections), *(f"Note: {r}" for r in report.remarks)])
    rest = ". ".join(sentence.removesuffix(".") for sentence in sentences)
    return [*lines, rest] if rest else lines


def _outcome(section: Section) -> str:
    if not (section.findings or section.notes or section.not_checked):
        return section.headline(with_change=False)
    if section.reads_sources and not section.readable and not section.findings:
        return "could not check, as no source can be read"
    return "nothing new"


def _older(sections: list[Section]) -> str:
    """Count what the last commit had too, and name the commands that list it."""
    shown = {finding for section in sections for finding in section.shown()}
    levels = [f.level for s in sections for f in (*s.findings, *s.notes) if f not in shown]
    parts = [plural(levels.count(level), level) for level in (*LEVELS, NOTE) if level in levels]
    old = ([n for n in s.not_checked if n.state == PERSISTING] for s in sections)
    if gaps := sum(len(grouping.gaps_for_programs(items)) for items in old):
        parts.append(f"{plural(gaps, 'item')} that could not be checked")
    command = f"chitlint {sections[0].name if len(sections) == 1 else 'check'}"
    hint = f"`{command}` or `pre-commit run --all-files` lists them"
    return f"From before this commit: {', '.join(parts)}; {hint}" if parts else ""
