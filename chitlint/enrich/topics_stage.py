"""The topics stage: clusters of sources and the author's own topics, as one set."""

from __future__ import annotations

from typing import Any

import numpy as np

from chitlint.base.findings import plural
from chitlint.corpus.enrichment import TOPICS, key_of
from chitlint.corpus.source import Source
from chitlint.enrich import clustering, keywords_stage, vectors
from chitlint.enrich.job import OK, PARTIAL, SKIPPED, Job, Outcome

#: Raise this when topics are made in another way.
_VERSION = 2
_FEWEST = 6  # sources
#: A source is in a seeded topic from this mean of its cosine and its nearest sentence's.
_SEEDED = 0.45
#: A cluster and a seeded topic are one if they have this share of their sources in common.
_SAME = 0.5


def run(job: Job) -> Outcome:
    if job.shard[0] != 1 or job.is_narrowed:
        return Outcome(SKIPPED, "topics are made for the whole library, and by the first shard")
    main = (holding.best[0] for holding in map(job.shelf.holding, job.entries) if holding.sources)
    every = sorted({source.row.hash: source for source in main}.values(), key=lambda s: s.row.hash)
    sources = [s for s in every if vectors.has(job, "embedding", s) and job.shelf.terms(s).count]
    if len(sources) < _FEWEST:
        reason = f"topics need {_FEWEST} embedded sources, and there are {len(sources)}"
        return Outcome(SKIPPED, reason + ". Run the embed stage" * (len(every) > len(sources)))
    seeds, hashes = job.project.config.topics, [source.row.hash for source in sources]
    made_from = key_of(_VERSION, job.project.config.models["embedding"], seeds, hashes)
    stored = job.store.enrichment.load(TOPICS, "")
    if is_new := not stored or stored["made_from"] != made_from:
        if job.time_left <= 0:
            return Outcome(PARTIAL, "its time ran out", left=1)
        stored = {"made_from": made_from, "sources": hashes, "topics": _topics(job, sources, seeds)}
        with job.store.writing():
            job.store.enrichment.put(TOPICS, "", "", stored)
    message = f"{plural(len(stored['topics']), 'topic')} of {plural(len(sources), 'source')}"
    if waiting := sum(not vectors.has(job, "embedding", source) for source in every):
        message += f", less {waiting:,} not yet embedded"
    return Outcome(PARTIAL if waiting else OK, message, int(is_new), int(not is_new))


def _topics(job: Job, sources: list[Source], seeds: list[str]) -> list[dict[str, Any]]:
    wanted = job.models.embed("embedding", seeds) if seeds else None
    centres, nearness = [], []
    for source in sources:
        rows = vectors.of_source(job, "embedding", source)
        centres.append(vectors.unit(rows.mean(axis=0)))
        if wanted is not None:
            nearness.append((wanted @ centres[-1] + (rows @ wanted.T).max(axis=0)) / 2)
    matrix = np.array(centres)
    topics = [("", members) for members in clustering.clusters(matrix)]
    for seed, scores in zip(seeds, np.array(nearness).T, strict=True):
        _reconcile(topics, seed, set(np.flatnonzero(scores >= _SEEDED).tolist()))
    topics.sort(key=lambda topic: (not topic[0], -len(topic[1]), sorted(topic[1])))
    groups = [clustering.by_typicality(matrix, members) for _, members in topics]
    descriptions = clustering.described(groups, [keywords_stage.of(job, s) for s in sources])
    middles = vectors.unit(np.array([matrix[sorted(g)].sum(axis=0) for g in groups]))
    places, likeness = clustering.positions(middles).round(3), middles @ middles.T
    return [
        {
            "label": seed or clustering.label(descriptions[number]),
            "seeded": bool(seed),
            "phrases": descriptions[number],
            "sources": groups[number],
            "place": places[number].tolist(),
            "near": [
                n
                for n in np.argsort(-likeness[number], kind="stable").tolist()
                if n != number and likeness[number, n] > 0
            ][:3],
        }
        for number, (seed, _) in enumerate(topics)
    ]


def _reconcile(topics: list[tuple[str, set[int]]], seed: str, members: set[int]) -> None:
    """A cluster that is much the same as the seeded topic takes its name; else that is added."""
    shares = [0 if name else len(members & own) / len(members | own) for name, own in topics]
    if max(shares) >= _SAME:
        at = shares.index(max(shares))
        topics[at] = (seed, topics[at][1] | members)
    else:
        topics.append((seed, members))
