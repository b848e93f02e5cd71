"""The passage of a source that is most like a text, and how the two differ."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import NamedTuple

from chitlint.matching import noise
from chitlint.matching.exact import Wording, match_at
from chitlint.matching.folding import fold, is_unspaced, skeleton
from chitlint.matching.text import SourceText

_PADDING = 60  # characters of context in which the passage's true ends are looked for
_CONTEXT = 5  # unchanged words shown beside a change


class Change(NamedTuple):
    """Words that are the same on both sides, or that differ."""

    same: bool
    source: list[str]
    draft: list[str]


class Nearest(NamedTuple):
    start: int
    end: int
    changes: list[Change]

    @property
    def text(self) -> str:
        return _join([word for change in self.changes for word in change.source])

    @property
    def share(self) -> float:
        """How many of the draft's words the passage has, in order."""
        kept = sum(len(change.draft) for change in self.changes if change.same)
        return kept / max(1, sum(len(change.draft) for change in self.changes))

    @property
    def differing(self) -> list[tuple[str, str]]:
        return [(_join(c.source), _join(c.draft)) for c in self.changes if not c.same]

    def difference(self) -> list[tuple[str, str]]:
        """The changes with a few words around each, as Evidence wants them."""
        pieces = []
        for index, (same, source, draft) in enumerate(self.changes):
            if not same:
                sides = (("source", source), ("draft", draft))
                pieces += [(kind, _join(words)) for kind, words in sides if words]
                continue
            head = draft[:_CONTEXT] if index else []
            tail = draft[-_CONTEXT:] if index + 1 < len(self.changes) else []
            short = len(draft) <= len(head) + len(tail) + 1
            pieces.append(("same", _join(draft if short else [*head, "…", *tail])))
        return pieces if self.differing else []


def nearest(text: str, source: SourceText) -> Nearest | None:
    from rapidfuzz import fuzz

    letters = skeleton(text)
    aligned = fuzz.partial_ratio_alignment(letters, source.letters) if letters else None
    if not aligned or not aligned.score:
        return None
    start, end = source.offset(aligned.dest_start), source.offset(aligned.dest_end - 1) + 1
    padding = _PADDING + len(text) // 2
    low, high = max(0, start - padding), min(len(source.text), end + padding)
    changes = compare(source.excerpt(low, high), text)
    passage = skeleton("".join(word for change in changes for word in change.source))
    at = source.letters.find(passage[:24], max(0, aligned.dest_start - padding)) if passage else -1
    if 0 <= at <= aligned.dest_end:
        start, end = source.offset(at), source.offset(at + len(passage) - 1) + 1
    return Nearest(start, end, changes)


def compare(window: str, text: str) -> list[Change]:
    """Align *text* with the part of *window* that it best fits, word by word."""
    theirs, ours = _words(window), _words(text)
    their_keys, our_keys = list(map(_key, theirs)), list(map(_key, ours))
    # Longest run first: a plain edit distance would as soon pair "the" with one in the padding.
    matcher = SequenceMatcher(None, their_keys, our_keys, autojunk=False)
    blocks = [[a, a + size, b, b + size] for a, b, size in matcher.get_matching_blocks() if size]
    blocks = _without_strays(blocks, their_keys, our_keys)
    if not blocks:
        middle = max(0, (len(theirs) - len(ours)) // 2)
        return [Change(False, theirs[middle : middle + len(ours)], ours)]
    changes: list[Change] = []
    source_at, draft_at = max(0, blocks[0][0] - blocks[0][2]), 0
    last = blocks[-1][1] + len(ours) - blocks[-1][3]
    for source_start, source_end, draft_start, draft_end in [*blocks, [last, 0, len(ours), 0]]:
        source, draft = theirs[source_at:source_start], ours[draft_at:draft_start]
        _append(changes, Change(_same(source, draft), source, draft))
        _append(changes, Change(True, theirs[source_start:source_end], ours[draft_start:draft_end]))
        source_at, draft_at = source_end, draft_end
    return changes


def _without_strays(blocks: list[list[int]], theirs: list[str], ours: list[str]) -> list[list[int]]:
    """Drop short chance matches in the padding, then grow the ends over what is equal."""

    def is_stray(block: list[int], gap: int, draft_gap: int) -> bool:
        return block[1] - block[0] <= 2 and gap - draft_gap > 3

    while len(blocks) > 1:
        first, second, before, last = blocks[0], blocks[1], blocks[-2], blocks[-1]
        if is_stray(first, second[0] - first[1], second[2] - first[3]):
            blocks.pop(0)
        elif is_stray(last, last[0] - before[1], last[2] - before[3]):
            blocks.pop()
        else:
            break
    if blocks:
        first, last = blocks[0], blocks[-1]
        while first[0] and first[2] and theirs[first[0] - 1] == ours[first[2] - 1]:
            first[0], first[2] = first[0] - 1, first[2] - 1
        while theirs[last[1] : last[1] + 1] == ours[last[3] : last[3] + 1] != []:
            last[1], last[3] = last[1] + 1, last[3] + 1
    return blocks


def _append(changes: list[Change], change: Change) -> None:
    if changes and changes[-1].same and change.same:
        changes[-1].source.extend(change.source)
        changes[-1].draft.extend(change.draft)
    elif change.source or change.draft:
        changes.append(change)


def _same(source: list[str], draft: list[str]) -> bool:
    """Whether words differ only in spacing, punctuation or the source's reference markers."""
    theirs, ours = " ".join(source), " ".join(draft)
    if not fold(ours):
        return not fold(noise.MARKER.sub("", theirs))
    text = SourceText(f"{theirs} end", paged=False)
    return bool(match_at(Wording(f"{ours} end"), text, 0))


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in text.split():
        if words and not word.strip(".,;:)]"):
            words[-1] += word
        else:
            words += list(word) if any(map(is_unspaced, word)) else [word]
    return words


def _join(words: list[str]) -> str:
    pieces = [word if word and is_unspaced(word[0]) else f" {word} " for word in words]
    return " ".join("".join(pieces).split())


def _key(word: str) -> str:
    """Equal only for words that are surely the same; ``_same`` judges the rest."""
    core = word.strip("\"'“”‘’„«».,;:!?()[]")
    is_plain = core.isascii() and core.replace("-", "").isalpha() and len(core) > 3
    return fold(core) if is_plain else core[:1].lower() + core[1:] if len(core) > 2 else core


def looks_mended(source: str, draft: str) -> bool:
    """Whether the draft only puts right two letters that the source had swapped."""
    theirs, ours = fold(source), fold(draft)
    if len(theirs) != len(ours) or len(ours) < 7 or not ours.isalpha():
        return False
    wrong = [at for at in range(len(ours)) if theirs[at] != ours[at]]
    return len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(theirs) == sorted(ours)
