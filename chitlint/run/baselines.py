"""Opens the project as it was at the commit that a run is compared with."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.base.errors import Problem
from chitlint.base.revision import Revision, merge_base
from chitlint.project.project import Project
from chitlint.run.options import Options


class Baseline(NamedTuple):
    #: None if there is no baseline, if it is a saved report, or if *remarks* say why it is lost.
    project: Project | None = None
    remarks: tuple[str, ...] = ()


NONE = Baseline()


def open(project: Project, options: Options) -> Baseline:
    files, ref = project.files, options.baseline
    if is_saved_report(ref) if ref else not (options.at_commit and files.in_git):
        return NONE
    try:
        revision = Revision(files, merge_base(files, ref) if ref else "HEAD")
    except Problem as problem:
        return Baseline(remarks=(lost(problem),)) if ref else NONE  # the first commit has none
    given = project.given if options.bib else ()
    try:
        return Baseline(Project(revision, given, later=project))
    except Problem:  # its configuration was broken
        return Baseline(Project(revision, given, project.config, later=project))


def lost(problem: Problem) -> str:
    return f"could not compare with the baseline, so every finding is shown. {problem}"


def is_saved_report(baseline: str) -> bool:
    return baseline.lower().endswith(".json")
