"""Reads the drafts once, runs each check on each, and gathers a Report."""

from __future__ import annotations

import os

from chitlint import checks
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import NotChecked, Result, listed
from chitlint.incremental.memory import Memory
from chitlint.project import drafts
from chitlint.project.project import Project
from chitlint.reports.model import Report, Section
from chitlint.run import baselines, crash, identity
from chitlint.run.baselines import Baseline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from chitlint.corpus.shelf import Shelf
    from chitlint.run.options import Options

#: For how many drafts a check's program is started early.
_EARLY = 4
_NO_DRAFT = (
    "no draft was found. chitlint reads the .tex, .md, .qmd, .Rmd and .typ files that Git tracks"
)


def run(files: Files, options: Options) -> Report:
    """Never raises for bad input or a bug: either becomes "could not check"."""

    def attempt(*, follows_edits: bool = True) -> Report:
        project = Project(files, [files.relative(path) for path in options.bib])
        paths = [files.relative(path) for path in options.paths]
        baseline = baselines.open(project, options)
        memory = _memory(project, baseline.project, options, follows_edits)
        whole = Run(project, options, paths, _names(options), baseline=baseline, memory=memory)
        try:
            report = whole.report()
        finally:
            whole.close()
        if memory and memory.followed_edits and _gate_objects(report):
            return attempt(follows_edits=False)  # the gate speaks only from a whole reading
        if memory:
            memory.save()
        return report

    try:
        report, remarks = crash.surviving_damage(files.root, attempt)
        report.remarks += remarks
    except Exception as error:
        failure = _failed(".", crash.explain(error, files.root))
        report = Report([section(name, [failure]) for name in _names(options)], [], [])
    report.can_fail = "gate" in options.checks
    if "agenda" in options.checks:
        from chitlint.reports import agenda

        report.agenda = agenda.build(report.sections)
    return report


def _memory(
    project: Project, before: Project | None, options: Options, follows_edits: bool
) -> Memory | None:
    """At a commit, let the main checks read the drafts through their records."""
    is_plain = options.format != "html" and not project.files.unsaved  # pictures are not kept
    if not (options.at_commit and is_plain and set(options.checks) <= set(checks.CORE)):
        return None
    earlier = before.files if before else None
    memory = Memory(project.files, earlier, options.checks, follows_edits=follows_edits)
    for state in filter(None, (project, before)):
        state.read = memory.read
    return memory


def _gate_objects(report: Report) -> bool:
    return any(not s.advisory and (s.shown() or s.shown_gaps()) for s in report.sections)


def _names(options: Options) -> Sequence[str]:
    if "agenda" not in options.checks:
        return options.checks
    left_out = {*options.skip, *["digest"] * (not options.is_review)}.difference(options.checks)
    return [name for name in checks.REGISTRY if name not in left_out]


def section(name: str, results: list[Result]) -> Section:
    check = checks.load(name)
    otherwise = check.otherwise if results else _NO_DRAFT
    made = Section(
        name, check.advisory, check.rules, results, check.summarise, otherwise, check.progress
    )
    made.reads_sources = check.reads_sources
    return made


class Run:
    """The checks *names* on one state of the project. A baseline's run goes *beside* another."""

    def __init__(
        self,
        project: Project,
        options: Options,
        paths: list[str],
        names: Sequence[str],
        beside: Run | None = None,
        shelf: Shelf | None = None,
        baseline: Baseline = baselines.NONE,
        memory: Memory | None = None,
        selection: drafts.Selection | None = None,
    ) -> None:
        self.project = project
        self.options = options
        self.paths = paths
        self.remarks = list(baseline.remarks)
        #: The project at the baseline, where that is a commit.
        self.before = baseline.project
        self.memory = memory
        self._beside = beside
        self.at_commit = options.at_commit and project.files.in_git
        self._checks = {name: checks.load(name) for name in names}
        self.reads_prose = any(check.advisory for check in self._checks.values())
        self.selection = selection or drafts.select(project, paths, prose=self.reads_prose)
        self.contexts = [
            checks.Context(project, document, project.library(document), options.own)
            for document in self.selection.documents
        ]
        for context in self.contexts:
            context.before = self.before
        self._shelf: Shelf | Problem | None = shelf
        self._started: dict[tuple[checks.Check, checks.Context], Callable[[], Result]] = {}

    def close(self) -> None:
        self._started.clear()
        if self._shelf and not isinstance(self._shelf, Problem):
            self._shelf.store.close()

    def report(self) -> Report:
        documents = self.selection.documents
        if passed_over := self.selection.passed_over:
            self.remarks.append(f"not drafts, so not checked: {', '.join(passed_over)}")
        notes = [document.path for document in documents if document.is_notes]
        if notes and self.reads_prose and not self.at_commit:
            self.remarks.append(
                f"taken for notes and left out: {listed(notes, 3)}. Name a file to have it checked"
            )
        if "agenda" in self._checks and "digest" not in (*self._checks, *self.options.skip):
            digests = [c.document.path for c in self.contexts if checks.load("digest").applies(c)]
            self.remarks += [f"{path} is a digest: `chitlint review` checks it" for path in digests]
        self._start_programs()
        sections = [section(name, self.results(name)) for name in self._checks]
        report = Report(sections, [document.path for document in documents], self.remarks)
        report.at_commit = self.at_commit
        report.files = {path: file for d in documents for path, file in d.files.items()}
        report.lists_all = self.options.all
        report.public_excerpts = self.project.config.public_excerpts
        try:
            self._compare(report)
        except Problem as problem:
            self.remarks.append(baselines.lost(problem))
        if self._shelf and not isinstance(self._shelf, Problem):
            self.remarks += self._shelf.remarks
        return report

    def results(self, name: str) -> list[Result]:
        check = self._checks[name]
        if check.stage and self.options.models and self.contexts:
            from chitlint.run import enriching

            enriching.catch_up(self, check.stage)
        results = [self._result(name, context) for context in self.contexts]
        return results + [_failed(problem.path, problem) for problem in self.selection.problems]

    def _start_programs(self) -> None:
        for check in self._checks.values():
            for context in self.contexts[:_EARLY]:
                try:
                    if check.start and not context.document.is_notes and check.applies(context):
                        self._started[check, context] = check.start(context)
                except Exception:
                    pass  # the check meets it again in its turn, and reports it

    def _compare(self, report: Report) -> None:
        ref = self.options.baseline
        # At a commit, a check that has nothing to say needs no baseline.
        names = [s.name for s in report.sections if ref or s.findings or s.notes or s.not_checked]
        if not names or not (self.before or (ref and baselines.is_saved_report(ref))):
            return
        from chitlint.run import comparing

        if self.before:
            comparing.with_revision(self, report, names)
        elif ref:
            comparing.with_file(self, report, ref)
        report.baseline = os.path.basename(ref) if ref and not self.before else ref or "HEAD"

    def _result(self, name: str, context: checks.Context) -> Result:
        check, document = self._checks[name], context.document
        try:
            if (document.is_notes and check.advisory) or not check.applies(context):
                result = Result(document.path, applies=False)
                result.fingerprint = "" if document.problems else "does not apply"
            else:
                if check.reads_sources:
                    context.shelf = self.shelf()
                if finish := self._started.pop((check, context), None):
                    result = finish()
                elif self.memory:
                    result = self.memory.result(name, check, context)
                else:
                    result = check.run(context)
            if check.advisory:
                result.not_checked += [NotChecked.of(problem) for problem in document.problems]
                if result.applies:
                    result.not_checked += [
                        NotChecked.of(gap, extent="place") for gap in document.gaps
                    ]
                if result.applies and check.reads_sources:
                    result.readable |= context.readable()
                    for gap in (gap for gap in result.not_checked if gap.key):
                        entry = context.library.entry(gap.key or "")
                        gap.cause = context.shelf.cause_of(entry, gap.reason)
            if self.at_commit:
                edited = (self._beside or self).project.staged
                identity.place_gaps(result.not_checked, document, edited)
            identity.assign(result.findings + result.notes, document)
            identity.silence(result, document)
            if any(rule.is_judgement for rule in check.rules):
                # Today's judgements hold for the baseline too, or each would read as resolved.
                identity.accept(result, (self._beside or self).project.files)
            if self.options.rates_hints:
                result.rate_hints()
        except Exception as error:
            if crash.is_damage(error):
                raise
            return _failed(document.path, crash.explain(error, self.project.files.root))
        return result

    def shelf(self) -> Shelf:
        """Bring the corpus up to date, once, and only if some check needs it."""
        if self._shelf is None:
            from chitlint.corpus import shelf

            budget = self.project.config.sync_budget if self.options.hook else None
            reading = [(context.document, context.library) for context in self.contexts]
            try:
                beside = self._beside.shelf() if self._beside else None
                self._shelf = shelf.open_shelf(self.project, reading, budget, beside)
            except Exception as error:
                if crash.is_damage(error):
                    raise
                self._shelf = crash.explain(error, self.project.files.root)
        if isinstance(self._shelf, Problem):
            raise self._shelf
        return self._shelf


def _failed(draft: str, problem: Problem) -> Result:
    result = Result(draft)
    result.not_checked.append(NotChecked.of(problem, blocking=True))
    return result
