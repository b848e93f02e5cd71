"""Search by meaning, on the vectors that the corpus already holds."""

from __future__ import annotations

import numpy as np

from chitlint.corpus.retrieval import Near
from chitlint.corpus.source import Source
from chitlint.enrich import vectors
from chitlint.enrich.job import Job


class Meaning:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._vectors: dict[Source, tuple[np.ndarray, np.ndarray] | None] = {}

    def _of(self, source: Source) -> tuple[np.ndarray, np.ndarray] | None:
        """Its sentences' vectors, and their mean."""
        if source not in self._vectors:
            rows = vectors.stored(
                self._job, "embedding", source, self._job.shelf.terms(source).count
            )
            is_usable = rows is not None and len(rows)
            self._vectors[source] = (
                (rows.astype(np.float16), vectors.unit(rows.mean(axis=0)))
                if rows is not None and is_usable
                else None
            )
        return self._vectors[source]

    def __call__(self, query: str, sources: list[Source]) -> dict[Source, Near]:
        """A source is near if one sentence is, and if it is as a whole."""
        held = {source: found for source in sources if (found := self._of(source))}
        near: dict[Source, Near] = {}
        vector = self._job.models.embed("embedding", [query])[0] if held else np.zeros(0)
        for source, (rows, centre) in held.items():
            if len(centre) == len(vector):
                cosines = rows @ vector
                at = int(cosines.argmax())
                near[source] = Near(
                    float(cosines[at] + centre @ vector) / 2, at, float(cosines[at])
                )
        return near
