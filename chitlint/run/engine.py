"""Reads the drafts once, runs each check on each, and gathers a Report."""

from __future__ import annotations

from chitlint import checks
from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.base.findings import NotChecked, Result
from chitlint.project import drafts
from chitlint.project.project import Project
from chitlint.reports.model import Report, Section
from chitlint.run import crash, identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.corpus.shelf import Shelf
    from chitlint.run.options import Options

_NO_DRAFT = "no draft was found. chitlint reads the .tex, .md, .qmd and .Rmd files that Git tracks"


def run(files: Files, options: Options) -> Report:
    """Never raises for bad input or a bug: either becomes "could not check"."""
    try:
        project = Project(files, [files.relative(path) for path in options.bib])
        report, remarks = crash.surviving_damage(files.root, lambda: Run(project, options).report())
        report.remarks += remarks
    except Exception as error:
        failure = _failed(".", crash.explain(error, files.root))
        return Report([_section(name, [failure]) for name in options.checks], [], [])
    return report


class Run:
    def __init__(self, project: Project, options: Options) -> None:
        self.project = project
        self.options = options
        self.remarks: list[str] = []
        self._checks = {name: checks.load(name) for name in options.checks}
        paths = [project.files.relative(path) for path in options.paths]
        prose = any(check.advisory for check in self._checks.values())
        self.selection = drafts.select(project, paths, prose=prose)
        self.contexts = [
            checks.Context(project, document, project.library(document), options.source)
            for document in self.selection.documents
        ]
        self._shelf: Shelf | Problem | None = None

    def report(self) -> Report:
        selection = self.selection
        if selection.passed_over:
            self.remarks.append(f"not drafts, so not checked: {', '.join(selection.passed_over)}")
        sections = []
        for name, check in self._checks.items():
            results = [self._result(check, context) for context in self.contexts]
            results += [_failed(problem.path, problem) for problem in selection.problems]
            sections.append(_section(name, results))
        return Report(sections, [document.path for document in selection.documents], self.remarks)

    def _result(self, check: checks.Check, context: checks.Context) -> Result:
        document = context.document
        try:
            if not check.applies(context):
                result = Result(document.path, applies=False)
            else:
                if check.advisory:
                    context.shelf = self._open_shelf()
                result = check.run(context)
            if check.advisory:
                unread = document.problems + (document.gaps if result.applies else [])
                result.not_checked += map(NotChecked.of, unread)
            identity.assign(result.findings + result.notes)
            identity.silence(result, document)
        except Exception as error:
            if crash.is_damage(error):
                raise
            return _failed(document.path, crash.explain(error, self.project.files.root))
        return result

    def _open_shelf(self) -> Shelf:
        """Bring the corpus up to date, once, and only if some check needs it."""
        if self._shelf is None:
            from chitlint.corpus import shelf

            budget = self.project.config.sync_budget if self.options.hook else None
            reading = [(context.document, context.library) for context in self.contexts]
            try:
                self._shelf = shelf.open_shelf(self.project, reading, budget)
                self.remarks += self._shelf.notes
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


def _section(name: str, results: list[Result]) -> Section:
    check = checks.load(name)
    otherwise = check.otherwise if results else _NO_DRAFT
    return Section(name, check.advisory, check.rules, results, check.summarise, otherwise)
