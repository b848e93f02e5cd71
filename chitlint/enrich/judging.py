"""Finds the passages of a source that bear on a claim, and has the models read them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from chitlint.base.models import SMALL_NLI
from chitlint.checks.support import verdicts
from chitlint.corpus.source import Source
from chitlint.enrich import signals, vectors
from chitlint.enrich.job import Job
from chitlint.manuscript.statements import Statement
from chitlint.matching import facts, language, ranking

#: The NLI model reads the best sentence, and a window of the best few in the source's order.
_WINDOW = 3


class Gathered(NamedTuple):
    source: Source
    top_k: int
    #: The window's sentences, the best first.
    sentences: list[int]
    lacking: list[str]
    signals: dict[str, float]
    #: The NLI model's own summary of what it read; empty unless it is ``SMALL_NLI``.
    state: np.ndarray


class Case(NamedTuple):
    claim: str
    query: str
    source: Source
    cosines: np.ndarray
    #: The cosine with the source as a whole.
    centre: float
    candidates: list[int]


class Judge:
    def __init__(self, job: Job, top_k: int) -> None:
        self._job = job
        self._top_k = top_k
        self._prepared = lru_cache(maxsize=64)(self._prepare)

    def _prepare(self, source: Source) -> tuple[np.ndarray, ranking.Bm25, signals.Vocabulary]:
        stems = [language.content_stems(text, source.language) for text in source.sentence_texts]
        terms = language.terms(" ".join(source.sentence_texts), source.language)
        known = signals.Vocabulary(source.language, set(terms), set(pairwise(terms)))
        return vectors.of_source(self._job, "embedding", source), ranking.Bm25(stems), known

    def retrieve(self, cases: Sequence[tuple[Statement, Source]]) -> list[Case]:
        """Each claim's candidates, by BM25 and by embeddings."""
        queries = [f"{statement.antecedent} {statement.text}".strip() for statement, _ in cases]
        found, embedded = [], self._job.models.embed("embedding", queries)
        for (statement, source), query, vector in zip(cases, queries, embedded, strict=True):
            rows, index, _ = self._prepared(source)
            cosines, centre = rows @ vector, float(vectors.unit(rows.mean(axis=0)) @ vector)
            by_words = index.ranked(language.content_stems(query, source.language))
            by_meaning = np.argsort(-cosines, kind="stable").tolist()
            candidates = ranking.fuse(by_words, by_meaning)[: self._top_k]
            found.append(Case(statement.text, query, source, cosines, centre, candidates))
        return found

    def gather(self, given: Sequence[tuple[Statement, Source]]) -> list[Gathered]:
        cases, models = self.retrieve(given), self._job.models
        pairs = [(c.query, c.source.sentence_texts[at]) for c in cases for at in c.candidates]
        scores = iter(models.rerank(pairs).tolist())
        ranked = [sorted([(next(scores), at) for at in c.candidates], reverse=True) for c in cases]
        premises = [
            _premises(case.source, [at for _, at in best[:_WINDOW]])
            for case, best in zip(cases, ranked, strict=True)
        ]
        pairs = [(text, c.claim) for c, both in zip(cases, premises, strict=True) for text in both]
        read = models.infer(pairs).reshape(len(cases), 2, -1)
        return list(map(self._gathered, cases, ranked, premises, read))

    def _gathered(
        self, case: Case, ranked: list[tuple[float, int]], texts: list[str], read: np.ndarray
    ) -> Gathered:
        lacking = facts.lacking(facts.stated_numbers(case.claim), case.source.numbers)
        relevance = [score for score, _ in ranked]
        found = {
            **signals.of_inference(read[:, :3], relevance[0]),
            **signals.of_retrieval(relevance, case.cosines, case.centre),
            **signals.of_wording(case.claim, texts, self._prepared(case.source)[2]),
            **signals.of_facts(case.claim, texts, lacking),
        }
        is_fitted = self._job.models.names["nli"] == SMALL_NLI
        state = read[:, 3:].mean(axis=0) if is_fitted else np.zeros(0)
        best = [at for _, at in ranked[:_WINDOW]]
        return Gathered(case.source, self._top_k, best, lacking, found, state)


def _premises(source: Source, best: list[int]) -> list[str]:
    texts = source.sentence_texts
    return [texts[best[0]], " ".join(texts[at] for at in sorted(best))]


def chances(item: Gathered) -> list[float]:
    """A logistic regression over the signals, and over the state where there is one."""
    fit = verdicts.calibration()["with_state" if len(item.state) else "without_state"]
    values = np.array([*(item.signals[name] for name in fit["signals"]), *item.state])
    logits = np.array(fit["coefficients"]) @ values + fit["intercepts"]
    found = np.exp(logits - np.logaddexp.reduce(logits))
    # The fifth class is a source on another subject altogether.
    return [round(float(chance), 3) for chance in (*found[:3], found[3:].sum())]


def verdict(item: Gathered) -> dict[str, Any]:
    source = item.source
    passages = [
        {"text": source.sentence_texts[at], "pages": source.text.pages(*source.sentences[at])}
        for at in item.sentences
    ]
    found = {"top_k": item.top_k, "chances": chances(item)}
    return found | {"lacking": item.lacking, "passages": passages}
