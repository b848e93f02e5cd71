"""The support stage: a verdict for each claim and source that the corpus has none for."""

from __future__ import annotations

from chitlint.base.findings import plural
from chitlint.checks import citing
from chitlint.checks.support import verdicts
from chitlint.corpus.enrichment import VERDICT
from chitlint.corpus.source import Source
from chitlint.enrich.job import SKIPPED, Job, Outcome, require, tally
from chitlint.manuscript.statements import Statement

TOP_K = 6
#: Citations between two saves. Longer runs sort into better batches; a kill loses one run.
_AT_ONCE = 48


def run(job: Job) -> Outcome:
    waiting, kept = pending(job)
    if not waiting and not kept:
        return Outcome(SKIPPED, "no draft cites a source that the models can read")
    done = 0
    if waiting:
        require()
        from chitlint.enrich import judging

        judge = judging.Judge(job, job.top_k or TOP_K)
        names = list(waiting)
        for start in job.while_there_is_time("support", range(0, len(names), _AT_ONCE)):
            some = names[start : start + _AT_ONCE]
            found = [judging.verdict(item) for item in judge.gather([waiting[n] for n in some])]
            with job.store.writing():
                for name, verdict in zip(some, found, strict=True):
                    job.store.enrichment.put(VERDICT, *name, verdict)
            done += len(some)
    return tally(f"{plural(done, 'citation')} judged", done, kept, len(waiting) - done)


def pending(job: Job) -> tuple[dict[tuple[str, str], tuple[Statement, Source]], int]:
    """This shard's cases with no verdict, by their names in the corpus; and how many have one."""
    waiting, kept = {}, set()
    for context in filter(citing.is_no_digest, job.contexts):
        for statement in citing.statements_of(context.document):
            works = citing.works(statement, context) if statement.text else []
            for source in (s for work in works for s in work.sources if job.is_mine(s.row.hash)):
                name = (source.row.hash, verdicts.key(context, statement))
                verdict = verdicts.stored(context, statement, source)
                if verdict and job.top_k in (None, verdict["top_k"]):
                    kept.add(name)
                elif not verdicts.obstacle(context, source):
                    waiting[name] = (statement, source)
    return dict(sorted(waiting.items(), key=lambda item: item[0])), len(kept)
