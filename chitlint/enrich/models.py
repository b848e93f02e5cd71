"""The models by role, each loaded when it is first asked something."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chitlint.base.errors import Problem
from chitlint.enrich import hub

if TYPE_CHECKING:
    from chitlint.enrich.networks import PairClassifier

_Model = TypeVar("_Model")


class Models:
    def __init__(self, names: Mapping[str, str], root: str, device: str = "auto") -> None:
        self.names = names
        self._root = root
        self._device = device
        self._loaded: dict[str, Any] = {}

    def _load(self, role: str, kind: Callable[[str, str], _Model]) -> _Model:
        from chitlint.enrich.networks import choose_device

        name = self.names[role]
        if name not in self._loaded:
            if role == "nli":  # the largest comes last, and the two do not fit in 4 GB together
                self._loaded.pop(self.names["paraphrase"], None)
                gc.collect()
            device, folder = choose_device(self._device), hub.fetch(name, self._root)
            try:
                self._loaded[name] = kind(folder, device)
            except Exception as error:  # each library has its own for a file that it cannot use
                cause = f"it cannot be loaded as the {role} model ({type(error).__name__})"
                fix = f"Remove {folder} to download it again, or name another under `models`."
                raise Problem(name.partition("@")[0], cause, fix) from None
        model: _Model = self._loaded[name]
        return model

    def _classifier(self, role: str) -> PairClassifier:
        from chitlint.enrich.networks import PairClassifier

        return self._load(role, PairClassifier)

    def embed(self, role: str, texts: Sequence[str]) -> np.ndarray:
        from chitlint.enrich.networks import Encoder

        return self._load(role, Encoder)(texts)

    def rerank(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """How well each (query, passage) go together."""
        model = self._classifier("reranker")
        return model(pairs)[:, model.labels - 1]

    def infer(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each (premise, claim): logits for entailed, contradicted, neither; then the state."""
        model = self._classifier("nli")
        columns = model.nli_columns(self.names["nli"].partition("@")[0])
        rows = model(pairs)
        return np.concatenate([rows[:, columns], rows[:, 3:]], axis=1)
