"""The checks. Each takes one draft and gives a Result; none prints or knows a file format."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from chitlint.base.findings import Progress, Result, Rule
    from chitlint.corpus.retrieval import ByMeaning
    from chitlint.corpus.shelf import Shelf
    from chitlint.manuscript.document import Document
    from chitlint.project.library import Library
    from chitlint.project.project import Project

#: Each check's package, which holds its ``CHECK``, and the question that it answers.
REGISTRY = {
    "gate": "Is every cited key in the bibliography?",
    "quotation": "Is every quotation exact?",
    "verbatim": "Did a source's wording slip in unmarked?",
    "digest": "How much of a digest is not its sources' words?",
    "support": "Does each cited source support its claim?",
    "provenance": "Where in the cited source is each claim?",
    "uncited": "Which factual claims cite nothing?",
    "synthesis": "Does a paragraph or a section lean on a single source?",
    "coverage": "What in the library was overlooked?",
    "union": "Is every chapter in the finished book?",
    "figure": "Is each TikZ figure laid out properly?",
    "style": "What does Vale object to?",
    "agenda": "What should be fixed first?",
}
#: What the hook ``chitlint-advice`` runs.
ADVICE = ("quotation", "verbatim", "digest")
#: What ``chitlint check`` and the action run unless told otherwise.
CORE = ("gate", *ADVICE)


class Context:
    """What a check may look at."""

    #: The sources. Set only for a check that reads them.
    shelf: Shelf

    def __init__(
        self,
        project: Project,
        document: Document,
        library: Library,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.project = project
        self.document = document
        self.library = library
        #: The flags that only some checks take, by name.
        self.options = options or {}
        #: The keys given with ``--source``.
        self.only: tuple[str, ...] = self.options.get("source", ())
        #: Set if the corpus has vectors, and a model may be loaded to search them.
        self.by_meaning: ByMeaning | None = None
        #: Why the models could not fill in what the corpus lacks, if they were asked to.
        self.obstacle = ""
        #: The project at the baseline commit, if there is one.
        self.before: Project | None = None

    @property
    def inputs(self) -> list[str]:
        """The document's own files, those that it takes settings from, and its bibliographies."""
        document, bibliographies = self.document, self.library.bibliographies
        return [*document.files, *document.project_files, *(b.path for b in bibliographies)]

    def library_state(self) -> object:
        """All that a check can learn from the entries and their sources. See ``depends_on``."""
        digests = [bibliography.digest for bibliography in self.library.bibliographies]
        return digests, self.document.references, self.options, self.shelf.fingerprint

    def readable(self) -> set[str]:
        """The keys in whose sources a miss means something."""
        names = {source.name for source in self.shelf.sources(self.library) if not source.flaw}
        return names.intersection(self.only) if self.only else names


class Check:
    """*summarise* turns the counts of one or more drafts into JSON fields and a sentence."""

    def __init__(
        self,
        rules: list[Rule],
        run: Callable[[Context], Result],
        summarise: Callable[[dict[str, int]], tuple[dict[str, Any], str]],
        *,
        notes: Sequence[Rule] = (),
        advisory: bool = True,
        reads_sources: bool = True,
        applies: Callable[[Context], bool] = lambda context: True,
        otherwise: str = "",
        progress: Progress | None = None,
        stage: str = "",
        start: Callable[[Context], Callable[[], Result]] | None = None,
        depends_on: Callable[[Context], object] | None = None,
    ) -> None:
        self.rules = rules
        self.run = run
        self.summarise = summarise
        #: The rules of its notes, which are no findings.
        self.notes = notes
        #: An advisory check reads prose, and never fails a commit.
        self.advisory = advisory
        self.reads_sources = advisory and reads_sources
        self.applies = applies
        #: What to say when it applies to no draft.
        self.otherwise = otherwise
        #: What it has to add, as JSON fields and a sentence, when there is a baseline.
        self.progress = progress
        #: What models can do for it beforehand; see ``run.enriching.catch_up``.
        self.stage = stage
        #: *run* in two halves, for a program that can work while the other checks run.
        self.start = start
        #: Gives all that its result depends on beside the draft and the configuration, or None
        #: if that is not known. A hook then keeps the result for the next commit. An advisory
        #: check that has this must judge each section of a draft by itself.
        self.depends_on = depends_on


def load(name: str) -> Check:
    module = f"{__name__}.{name}"
    __import__(module)
    check: Check = sys.modules[module].CHECK
    return check
