"""The keywords stage: each source's key phrases. It needs no model."""

from __future__ import annotations

from chitlint.base.findings import plural
from chitlint.corpus.enrichment import KEYWORDS
from chitlint.corpus.source import Source
from chitlint.enrich.job import SKIPPED, Job, Outcome, tally
from chitlint.matching import phrases

_KEPT = 20
_AT_ONCE = 50  # sources between two saves


def of(job: Job, source: Source) -> list[str]:
    if (stored := job.store.enrichment.load(KEYWORDS, source.row.hash)) is not None:
        return list(stored)
    title = source.entry.title if source.entry else ""
    return phrases.key_phrases(title, source.sentence_texts, source.language, _KEPT)


def run(job: Job) -> Outcome:
    sources, records = job.sources(), job.store.enrichment
    if not sources:
        return Outcome(SKIPPED, "no source has text here. `chitlint doctor` says why")
    waiting, done = [s for s in sources if not records.keys(KEYWORDS, s.row.hash)], 0
    for start in job.while_there_is_time("keywords", range(0, len(waiting), _AT_ONCE)):
        found = {source.row.hash: of(job, source) for source in waiting[start : start + _AT_ONCE]}
        with job.store.writing():
            for hash, keywords in found.items():
                records.put(KEYWORDS, hash, "", keywords)
        done += len(found)
    return tally(
        f"{plural(done, 'source')} read", done, len(sources) - len(waiting), len(waiting) - done
    )
