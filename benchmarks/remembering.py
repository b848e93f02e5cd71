"""Models whose answers are kept in a folder, so that a second fit takes seconds."""

from __future__ import annotations

import pickle
from pathlib import Path

import numpy as np

from chitlint.enrich.models import Models


class Remembering(Models):
    def __init__(self, names: dict[str, str], folder: Path) -> None:
        super().__init__(names, "")
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "answers.pickle"
        self.answers = pickle.loads(self.path.read_bytes()) if self.path.exists() else {}

    def _ask(self, role: str, inputs: list, model) -> np.ndarray:
        known = self.answers.setdefault(self.names[role], {})
        if new := [item for item in dict.fromkeys(inputs) if item not in known]:
            known.update(zip(new, model(new), strict=True))
        return np.array([known[item] for item in inputs])

    def embed(self, role, texts):
        return self._ask(role, texts, lambda new: Models.embed(self, role, new))

    def rerank(self, pairs):
        return self._ask("reranker", pairs, super().rerank)

    def infer(self, pairs):
        return self._ask("nli", pairs, super().infer)

    def save(self) -> None:
        self.path.write_bytes(pickle.dumps(self.answers))
