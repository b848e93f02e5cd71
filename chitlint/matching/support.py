"""How much of a sentence's vocabulary one passage of a source has."""

from __future__ import annotations

from collections import Counter, defaultdict

from chitlint.base.patterns import lazy
from chitlint.matching import language
from chitlint.matching.folding import BREAK

#: A sentence; or, in a table or a list with no full stops, some 400 characters.
_SENTENCE = lazy(r"(?s)\S(?:.{0,700}?(?:[.?!][\d,–”]*(?=\s+[^a-z\s])|[。！？]|\Z)|.{400}\S*)")


class Passages:
    """A text as overlapping passages of a few sentences, indexed by stem."""

    def __init__(self, text: str, tongue: str) -> None:
        self._language = tongue
        self._spans = [found.span() for found in _SENTENCE.finditer(text)]
        self._sentences: dict[str, list[int]] = defaultdict(list)
        for index, (start, end) in enumerate(self._spans):
            for stem in set(language.content_stems(text[start:end].replace(BREAK, ""), tongue)):
                self._sentences[stem].append(index)

    def best(self, sentence: str, size: int = 3) -> tuple[float, int, int] | None:
        """(share of its stemmed content words, start, end); None if it has no content words."""
        stems = set(language.content_stems(sentence, self._language))
        if not stems:
            return None
        held: Counter[int] = Counter()
        for stem in stems:
            found = self._sentences.get(stem, [])
            held.update({max(0, at - back) for at in found for back in range(size)})
        if not held:
            return 0.0, 0, 0
        first = min(held, key=lambda at: (-held[at], -at))
        last = min(first + size, len(self._spans)) - 1
        return held[first] / len(stems), self._spans[first][0], self._spans[last][1]
