"""Gives a hook each draft and each result from its records, as far as they hold."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial

from chitlint import manuscript
from chitlint.base import state
from chitlint.base.files import Files
from chitlint.base.findings import Result
from chitlint.checks import Check, Context
from chitlint.incremental import edits, outlines, results
from chitlint.incremental.edits import Edit, NotLocal
from chitlint.incremental.inputs import Answers, Recorder
from chitlint.incremental.records import Record, Slots
from chitlint.manuscript.document import Block, Document, Span, Stretch


@dataclass(eq=False)
class _Draft:
    """A root file's records, at the last commit and now. They are one if it has not changed."""

    slots: Slots
    before: Record | None = None
    now: Record | None = None
    #: How *now* was made from *before*, if it was.
    edits: list[Edit] = field(default_factory=list)
    #: The slot that each record is in, or is to be saved in.
    slot: dict[Record, int] = field(default_factory=dict)
    unsaved: set[Record] = field(default_factory=set)

    def add(self, record: Record) -> Record:
        self.slot[record] = 1 if 0 in self.slot.values() else 0
        self.unsaved.add(record)
        return record


class Memory:
    """One hook's records. Unless it *follows_edits*, an edited draft is read whole."""

    def __init__(
        self, now: Files, before: Files | None, checks: Sequence[str], *, follows_edits: bool
    ) -> None:
        self._now = Answers(now)
        self._before = Answers(before, self._now) if before else None
        self._checks = checks
        self._follows_edits = follows_edits
        self._drafts: dict[str, _Draft] = {}
        self._outlines: dict[tuple[Record, Answers], Document] = {}
        self._with_prose: dict[tuple[Files, str], Document] = {}

    @property
    def followed_edits(self) -> bool:
        return any(draft.edits for draft in self._drafts.values())

    @property
    def has_same_structure(self) -> bool:
        """Whether every draft has the same includes and bibliographies as at the last commit."""
        return all(d.before and (d.before is d.now or d.edits) for d in self._drafts.values())

    def save(self) -> None:
        for draft in self._drafts.values():
            for record in draft.unsaved:
                draft.slots.save(draft.slot[record], record)

    def _answers(self, files: Files) -> Answers:
        return self._before if files.revision and self._before else self._now

    def _draft(self, path: str) -> _Draft:
        if path not in self._drafts:
            draft = self._drafts[path] = _Draft(
                Slots(self._now.files.root, f"{self._checks} {path}")
            )
            for slot, inputs in enumerate(draft.slots.inputs):
                holds_now = inputs and not draft.now and not self._now.changed(inputs)
                held = (
                    inputs
                    and not draft.before
                    and self._before
                    and not self._before.changed(inputs)
                )
                if holds_now or held:
                    record = draft.slots.load(slot)
                    draft.slot[record] = slot
                    draft.now = record if holds_now else draft.now
                    draft.before = record if held else draft.before
        return self._drafts[path]

    # Reading

    def read(self, files: Files, path: str, *, prose: bool = True) -> Document:
        """Like ``manuscript.read``, but what comes from a record is an outline, with no prose."""
        draft, answers = self._draft(path), self._answers(files)
        is_now = answers is self._now
        if is_now and draft.before and not draft.now and self._follows_edits:
            with suppress(NotLocal):
                self._follow_edits(path, draft, draft.before, prose)
        if record := draft.now if is_now else draft.before:
            return self._outline(path, record, answers)
        recorder = Recorder(answers)
        document = manuscript.read(recorder, path, prose=prose)
        if document.reader_state is not None:
            hashes = edits.prose_hashes(list(document.files.values()), document.blocks)
            reader_state = json.dumps(document.reader_state)
            record = draft.add(Record(recorder.inputs, outlines.of(document), hashes, reader_state))
            if is_now:
                draft.now = record
            if self._before and not self._before.changed(record.inputs):
                draft.before = record
        return document

    def _outline(self, path: str, record: Record, answers: Answers) -> Document:
        if (record, answers) not in self._outlines:
            self._outlines[record, answers] = outlines.document(path, record.outline, answers.file)
        return self._outlines[record, answers]

    def _follow_edits(self, path: str, draft: _Draft, old: Record, prose: bool) -> None:
        if not self._before or old.outline["problems"]:
            raise NotLocal
        whole = Document(path)
        whole.reader_state = json.loads(old.reader_state)
        read = partial(manuscript.reader_of(path).read_stretch, whole=whole, prose=prose)
        recorder, sides = Recorder(self._now), (self._before, self._now)
        readers = [partial(_read_stretch, read, files) for files in (self._before.files, recorder)]
        questions, found, hashes = self._now.changed(old.inputs), [], set(old.prose)
        for kind, _, name in (question.partition(" ") for question in questions):
            is_text = kind == "read" and name in old.outline["files"]
            if not is_text or manuscript.format_of(name) != manuscript.format_of(path):
                raise NotLocal
            files = [side.file(name) for side in sides]
            if not all(file.text for file in files):
                raise NotLocal
            for before, after in edits.changed_sections(*files):
                found.append(edit := edits.read(before, after, readers))
                # The old text must read alone as it read in the whole document.
                was = edits.prose_hashes(files[:1], edit.was.blocks)
                if not was <= old.prose or (prose and not was):
                    raise NotLocal
                hashes = hashes - was | edits.prose_hashes(files[1:], edit.now.blocks)
        inputs = {q: self._now.to(q) for q in (*old.inputs, *recorder.inputs)}
        outline = edits.applied(old.outline, found)
        draft.now, draft.edits = draft.add(Record(inputs, outline, hashes, old.reader_state)), found

    # Checking

    def result(self, name: str, check: Check, context: Context) -> Result:
        """Return what ``check.run(context)`` would, with as little of its work as will do."""
        document = context.document
        draft = self._drafts[document.whole.path]
        record = draft.before if context.project.files.revision else draft.now
        rest = (
            check.depends_on(context) if check.depends_on and document.whole is document else None
        )
        if record is None or rest is None:
            return check.run(self._whole(check, context))
        key = state.fingerprint(repr((name, context.project.config.values, rest)).encode())
        if key not in record.results:
            earlier = draft.before.results.get(key) if draft.before else None
            data = None
            if check.advisory and earlier and record is draft.now:
                with suppress(NotLocal):
                    data = self._updated(check, context, draft, earlier)
            record.results[key] = data or results.stored(check.run(self._whole(check, context)))
            draft.unsaved.add(record)
        record.used.add(key)
        result = results.restored(document.path, record.results[key], [*check.rules, *check.notes])
        result.fingerprint = state.fingerprint(repr((key, record.inputs)).encode())
        return result

    def _updated(
        self, check: Check, context: Context, draft: _Draft, earlier: results.Stored
    ) -> results.Stored:
        if not draft.edits or not draft.before or not self._before:
            raise NotLocal
        old = self._outline(context.document.path, draft.before, self._before)
        was = _with_blocks(context, old, [b for edit in draft.edits for b in edit.was.blocks])
        now = _with_blocks(
            context, context.document, [b for e in draft.edits for b in e.now.blocks]
        )
        old_part, new_part = (results.stored(check.run(part)) for part in (was, now))
        return results.updated(earlier, old_part, new_part, draft.edits)

    def _whole(self, check: Check, context: Context) -> Context:
        """The same context with all the prose, if the check reads prose."""
        document, files = context.document, context.project.files
        if not check.advisory or not document.is_outline:
            return context
        key = (files, document.whole.path)
        if key not in self._with_prose:
            self._with_prose[key] = manuscript.read(files, document.whole.path)
        blocks = [b for b in self._with_prose[key].blocks if b.file.path in document.files]
        return _with_blocks(context, document, blocks)


def _read_stretch(read: partial[Stretch], files: Files, stretch: Span) -> Stretch:
    return read(files, stretch=stretch)


def _with_blocks(context: Context, document: Document, blocks: list[Block]) -> Context:
    context = copy(context)
    context.document = copy(document)
    context.document.blocks = blocks
    return context
