"""A text's key phrases: the runs of content words that it repeats."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from chitlint.matching import language

#: Words that every paper uses, whatever it is about.
_COMMONPLACE = frozenset(
    language.stems(
        """study result show shown use data analysis method figure fig table paper article author
        find found finding include provide base suggest report present compare significant
        effect increase decrease high higher low lower two three four first second new well however
        follow observe different number total mean value level group time year related associate
        research work review important conclusion background objective aim role identify require
        indicate demonstrate many several various within without among across like make made need
        potential specific respectively university department journal doi http https www org com
        license copyright supplementary page section example lead contribute remain known""".split()
    )
)
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]")
_LONGEST = 3  # words


def _candidates(text: str, tongue: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each phrase, as stems and as written."""
    tongue = tongue if tongue in language.FUNCTION_WORDS else "english"
    tokens, run = _TOKEN.findall(text), list[tuple[str, str]]()
    for token, stem in zip(
        tokens, language.stems([t.lower() for t in tokens], tongue), strict=True
    ):
        is_word = len(token) > 2 and token[0].isalpha() and stem not in _COMMONPLACE
        is_content = is_word and token.lower() not in language.FUNCTION_WORDS[tongue]
        run = [*run[1 - _LONGEST :], (stem, token)] if is_content else []
        for start in range(len(run) * (not token.endswith(("ed", "ly")))):
            yield tuple(s for s, _ in run[start:]), " ".join(word for _, word in run[start:])


def key_phrases(title: str, sentences: Iterable[str], tongue: str, most: int) -> list[str]:
    """The best first. Longer phrases, and those of the title, count for more."""
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for stems, written in (
        found for text in (title, *sentences) for found in _candidates(text, tongue)
    ):
        spellings[stems][written] += 1
    titled = {stems for stems, _ in _candidates(title, tongue)}

    def score(stems: tuple[str, ...]) -> float:
        count = spellings[stems].total()
        weight = (1.0, 1.7, 1.8)[len(stems) - 1] * (1.5 if stems in titled else 1.0)
        return weight * math.log(count + 0.1)

    chosen = distinct(sorted(spellings, key=lambda stems: (-score(stems), stems)), most)
    return [_spelling(spellings[stems]) for stems in chosen]


def _spelling(written: Counter[str]) -> str:
    """The commonest; in lower case if it ever is, so that only names keep their capitals."""
    best = written.most_common(1)[0][0]
    return best.lower() if any(form.islower() for form in written) else best


def distinct(ranked: Iterable[tuple[str, ...]], most: int) -> list[tuple[str, ...]]:
    """The first few, less any that is mostly the words of earlier ones."""
    chosen: list[tuple[str, ...]] = []
    for stems in ranked:
        if len(chosen) == most:
            break
        if not any(
            set(stems) <= set(other) or len(set(stems) & set(other)) > 1 for other in chosen
        ):
            chosen.append(stems)
    return chosen
