"""Scores one passage against each source, and says what to do about it."""

from __future__ import annotations

from typing import NamedTuple

from chitlint.base.findings import Evidence
from chitlint.base.patterns import lazy
from chitlint.corpus.source import Source
from chitlint.matching import quoting, similarity, words
from chitlint.matching.folding import count_words
from chitlint.matching.similarity import Similarity

QUOTE, REWRITE, CITE, NOTHING, VERIFY = (
    "quote it",
    "rewrite and cite",
    "just cite",
    "nothing",
    "verify by hand",
)
#: The lowest score for each action. docs/accuracy.md says how they were chosen.
THRESHOLDS = {QUOTE: 93, REWRITE: 27, CITE: 13}
#: Below this, a source does not match at all.
UNRELATED = 6
#: How many sources are looked at closely, of those that share most words with the passage.
_CLOSEST = 12

_SENTENCE_END = lazy(r"(?<=[.?!])\s+(?=[^a-z\s])")
_FIGURE = lazy(r"(?<![\w.])(?:\d+[.,]\d+|\d+(?= ?%)|(?!(?:19|20)\d\d\b)\d{2,})(?![.,]?\d)")
_DEFINITION = lazy(
    r"(?i)\b(?:defined? (?:\w+ ){0,4}as|refers? to|(?:is|are) (?:called|termed|known as))\b"
)


class Likeness(NamedTuple):
    """The passage of one source that is most like the draft's."""

    source: Source
    is_notes: bool
    evidence: Evidence
    section: str
    similarity: Similarity
    #: Phrases in common that are too close, and those that are terms of art.
    too_close: list[str]
    terms: list[str]
    #: Numbers in common, and whether both passages are definitions.
    numbers: list[str]
    defines: bool


class Advice(NamedTuple):
    action: str
    why: str


def compare(
    text: str, sources: list[Source], notes: list[Source], *, every: bool
) -> list[Likeness]:
    """Best first. Unless *every* source is wanted, only those that may be related."""
    candidates = sources + notes
    if not every and len(candidates) > _CLOSEST:
        content = list(filter(words.is_content, words.numbers(text)))
        candidates = sorted(candidates, key=lambda source: -_overlap(content, source))[:_CLOSEST]
    found = [likeness for s in candidates if (likeness := _best(text, s, s in notes))]
    found.sort(key=lambda item: (-item.similarity.score, item.is_notes, item.source.name))
    return [item for item in found if every or _is_related(item)]


def _is_related(likeness: Likeness) -> bool:
    score = likeness.similarity.wording
    return score >= UNRELATED or (score > 0 and bool(likeness.numbers))


def _is_too_close(likeness: Likeness) -> bool:
    """The score alone is not enough: a fair paraphrase keeps the source's terms and their order."""
    parts = likeness.similarity
    return parts.wording >= THRESHOLDS[REWRITE] and (
        bool(likeness.too_close) or parts.lexical >= 60
    )


def _overlap(content: list[int], source: Source) -> int:
    """The most of these words that the source has in one stretch."""
    wanted, size = set(content), max(40, 3 * len(content))
    starts = range(0, len(source.words), size // 2)
    return max((len(wanted.intersection(source.words[at : at + size])) for at in starts), default=0)


def _counterpart(sentence: str, source: Source) -> tuple[int, int, str] | None:
    """The stretch of the source that scores highest against one sentence, and its text."""
    for place in quoting.find(sentence, source.text):
        if not place.doubt and count_words(sentence) > 3:
            return place.start, place.end, source.text.excerpt(place.start, place.end, place.skips)
    windows = filter(None, (source.passages.best(sentence, size) for size in (1, 2, 3)))
    found = [(start, end, source.text.excerpt(start, end)) for _, start, end in windows if end]
    return max(found, key=lambda item: similarity.measure(sentence, item[2]).score, default=None)


def _best(text: str, source: Source, is_notes: bool) -> Likeness | None:
    """Sentence by sentence, since a passage may be put together from several places."""
    found = filter(None, (_counterpart(sentence, source) for sentence in _SENTENCE_END.split(text)))
    parts: list[tuple[int, int, str]] = []
    for start, end, shown in sorted(found):
        if parts and start < parts[-1][1] + 8:
            start, last, before = parts.pop()
            more = source.text.excerpt(last, end)
            shown = before + (more if more[:1] in ".,;" else f" {more}")
            end = max(last, end)
        parts.append((start, end, shown))
    if not parts:
        return None
    start, end, _ = max(parts, key=lambda part: len(part[2]))
    theirs, packed = " … ".join(part[2] for part in parts), words.pack(source.words)
    phrases = similarity.shared_phrases(text, theirs)
    terms = [phrase for phrase in phrases if similarity.is_term(phrase, packed)]
    return Likeness(
        source,
        is_notes,
        source.evidence(start, end, theirs),
        source.section((start + end) // 2),
        similarity.measure(text, theirs),
        [phrase for phrase in phrases if phrase not in terms],
        terms,
        [n for n in dict.fromkeys(_FIGURE.findall(text)) if n in _FIGURE.findall(theirs)],
        bool(_DEFINITION.search(text) and _DEFINITION.search(theirs)),
    )


def advise(found: list[Likeness], unread: list[str], cited: set[str], *, is_quoted: bool) -> Advice:
    """One action. *unread* are keys that matter here and have no text."""
    best = found[0] if found else None
    score = best.similarity.wording if best else 0
    if unread and not (best and _is_too_close(best)):
        more = f" and {len(unread) - 3} more" if len(unread) > 3 else ""
        return Advice(
            VERIFY, f"{', '.join(unread[:3])}{more} cannot be read, and may be its source"
        )
    if not best or not _is_related(best):
        return Advice(VERIFY, "no source matches it")
    name = best.source.name
    if best.is_notes and score >= THRESHOLDS[CITE]:
        return Advice(
            VERIFY, f"it is closest to your notes on {name}, which may not be the source's words"
        )
    if score >= THRESHOLDS[QUOTE]:
        if is_quoted and best.similarity.lexical == 100:
            return (
                Advice(NOTHING, "it is quoted and cited")
                if name in cited
                else Advice(CITE, "it is quoted")
            )
        return Advice(QUOTE, f"these are {name}'s words, or nearly")
    if _is_too_close(best):
        return Advice(REWRITE, f"the wording follows {name} too closely")
    borrowed = (
        f"{best.numbers[0]} is {name}'s number" if best.numbers else f"the definition is {name}'s"
    )
    if score < THRESHOLDS[CITE] and not (best.numbers or best.defines):
        return Advice(
            NOTHING, f"it shares few words with {name}; cite that if the idea is from there"
        )
    if name in cited:
        return Advice(NOTHING, f"the words are your own, and {name} is cited")
    return Advice(
        CITE,
        borrowed
        if best.numbers or best.defines
        else f"the words are yours, but the matter is {name}'s",
    )
