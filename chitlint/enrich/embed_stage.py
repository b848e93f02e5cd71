"""The embed stage: vectors for search and support, and the close-paraphrase tier's findings."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from chitlint.base.findings import plural
from chitlint.checks import Context, verbatim
from chitlint.checks.verbatim import describing, windows
from chitlint.corpus.enrichment import ECHOES, LIKENESS, key_of
from chitlint.corpus.source import Source
from chitlint.enrich import vectors
from chitlint.enrich.job import SKIPPED, Job, Outcome, tally
from chitlint.matching import echoes, language
from chitlint.matching.echoes import Hit

_ROLES = ("embedding", "paraphrase")


def run(job: Job) -> Outcome:
    sources = job.sources()
    if not sources:
        return Outcome(SKIPPED, "no source has text here. `chitlint doctor` says why")
    contexts = [context for context in job.contexts if verbatim.applies(context)]
    drafts = {context: windows.windows(context.document) for context in contexts}
    rows, sentences = {}, 0
    for context, found in drafts.items():
        rows[context], new = vectors.of_windows(job, [window.text for window in found])
        sentences += new
    waiting = [s for s in sources if not all(vectors.has(job, role, s) for role in _ROLES)]
    done = 0
    for source in job.while_there_is_time("embed", waiting):
        for role in _ROLES:
            vectors.of_source(job, role, source)
        done += 1
    ready = set(sources) - set(waiting[done:])
    for context, found in drafts.items():
        if (matrix := rows[context]) is not None:
            own = {source.row.hash for source in job.shelf.best(context.library)}
            _compare(job, context, found, matrix, [s for s in ready if s.row.hash in own])
        _measure_findings(job, context)
    what = f"{plural(done, 'source')} and {plural(sentences, 'sentence')} of the drafts embedded"
    left = len(waiting) - done + sum(rows[c] is None for c in drafts if drafts[c])
    return tally(what, done + sentences, len(sources) - len(waiting), left)


def _compare(
    job: Job, context: Context, found: list[windows.Window], rows: np.ndarray, sources: list[Source]
) -> None:
    """Keep each source's nearest sentences, where they make up a retelling."""
    records = job.store.enrichment
    record = {
        "draft": context.document.path,
        "model": windows.signature(context),
        "windows": [window.key for window in found],
        "sources": sorted(source.edition for source in sources),
    }
    key = key_of(record, [window.paragraph for window in found])
    if not sources or key in records.keys(ECHOES, ""):
        return
    sentences = [echoes.Sentence(window.words, window.paragraph) for window in found]
    kept = {}
    for source in sorted(sources, key=lambda source: source.edition):
        hits = _nearest(found, rows, vectors.of_source(job, "paraphrase", source), source)
        positions = [at for chain in echoes.chains(hits, sentences) for at in chain.hits]
        if positions:
            kept[source.edition] = {found[at].key: hits[at] for at in positions}
    with job.store.writing():
        last = max((earlier["generation"] for _, earlier in records.echoes()), default=0)
        records.put(ECHOES, "", key, {**record, "generation": last + 1, "hits": kept})
        records.drop_superseded()


def _nearest(
    found: list[windows.Window], ours: np.ndarray, theirs: np.ndarray, source: Source
) -> dict[int, list[Hit]]:
    """For each of the draft's sentences, the few of the source's that are near it."""
    if theirs.shape[1] != ours.shape[1]:
        return {}
    cosines = ours @ theirs.T
    hits: dict[int, list[Hit]] = {}
    for row in np.flatnonzero(cosines.max(axis=1) >= echoes.WEAK).tolist():
        best = np.argsort(-cosines[row], kind="stable")[: echoes.NEIGHBOURS]
        hits[row] = []
        for at in (at for at in best.tolist() if cosines[row, at] >= echoes.WEAK):
            start, end = source.sentences[at]
            shared = _shared(found[row].text, source.text.excerpt(start, end), source.language)
            cosine = min(1.0, round(float(cosines[row, at]), 2))
            hits[row].append(Hit(at, start, end, cosine, shared))
    return hits


def _shared(ours: str, theirs: str, tongue: str) -> float:
    own_tongue, mine = _words(ours, tongue)
    share = len(mine & _words(theirs, tongue)[1]) / max(6, len(mine))
    is_translated = tongue and own_tongue not in ("", tongue)
    return round(max(share, echoes.SHARED_IN_TRANSLATION) if is_translated else share, 2)


@lru_cache(maxsize=20_000)
def _words(text: str, tongue: str) -> tuple[str, frozenset[str]]:
    return language.guess(text), frozenset(language.content_stems(text, tongue))


def _measure_findings(job: Job, context: Context) -> None:
    """The semantic part of each verbatim finding's similarity."""
    found = [(reuse.source, *describing.sides(reuse)) for reuse in verbatim.reuses(context)]
    mine = (item for item in found if job.is_mine(item[0].row.hash))
    waiting = [item for item in mine if windows.likeness(context, *item) is None]
    if waiting and job.time_left > 0:
        measured = vectors.cosines(job, [(ours, theirs) for _, ours, theirs in waiting])
        with job.store.writing():
            for (source, *pair), cosine in zip(waiting, measured, strict=True):
                key = windows.likeness_key(context, *pair)
                job.store.enrichment.put(LIKENESS, source.row.hash, key, cosine)
