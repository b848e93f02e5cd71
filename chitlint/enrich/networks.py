"""The models themselves. Importing this takes seconds, so it waits until one is needed."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from chitlint.base.errors import Problem
from chitlint.enrich.batching import Batcher, is_out_of_memory

#: Tokens in a batch. On a CPU, larger ones are slower: they no longer fit its cache.
_TOKENS = {"cpu": 1_024, "cuda": 32_768}
_LONGEST = 384
_NLI_LABELS = ("entail", "contradict", "neutral")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def gpu() -> str:
    """Its name, or "" if there is none."""
    return str(torch.cuda.get_device_name()) if torch.cuda.is_available() else ""


def choose_device(wanted: str) -> str:
    if wanted == "cpu" or gpu():
        return "cpu" if wanted == "cpu" else "cuda"
    if wanted == "cuda":
        raise Problem("--device cuda", "PyTorch finds no GPU", "Use --device auto or cpu.")
    return "cpu"


class _Network:
    def __init__(self, module: Any, device: str) -> None:
        self.module = module.eval()
        self.device = device
        self.batcher = Batcher(_TOKENS[device], self._to_cpu)
        try:
            self.module.to(device, torch.float16 if device == "cuda" else torch.float32)
        except RuntimeError as error:
            if not is_out_of_memory(error) or not self._to_cpu():
                raise

    def _to_cpu(self) -> int | None:
        if self.device == "cpu":
            return None
        print("The GPU is out of memory, so this model goes on on the CPU.", file=sys.stderr)
        self.device = "cpu"
        self.module.to("cpu", torch.float32)
        torch.cuda.empty_cache()
        self.batcher.tokens = _TOKENS["cpu"]
        return self.batcher.tokens


class Encoder(_Network):
    def __init__(self, folder: str, device: str) -> None:
        from sentence_transformers import SentenceTransformer

        options = {"use_safetensors": True}
        module = SentenceTransformer(
            folder, device="cpu", local_files_only=True, model_kwargs=options
        )
        super().__init__(module, device)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A vector of length 1 for each text."""

        def work(batch: list[int]) -> list[np.ndarray]:
            return list(
                self.module.encode(
                    [texts[index] for index in batch],
                    batch_size=len(batch),
                    normalize_embeddings=True,
                    show_progress_bar=False,
                    device=self.device,
                )
            )

        lengths = [len(text) // 4 + 2 for text in texts]
        return np.array(self.batcher.run(lengths, work), dtype=np.float32)


class PairClassifier(_Network):
    def __init__(self, folder: str, device: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
        module = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, local_files_only=True, use_safetensors=True
        )
        super().__init__(module, device)
        self.labels: int = module.config.num_labels
        self._state: Any = None
        last = [layer for layer in module.modules() if isinstance(layer, torch.nn.Linear)][-1]
        last.register_forward_pre_hook(lambda _, inputs: setattr(self, "_state", inputs[0]))

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each pair the logits, and then the state that the last layer made them from."""
        unique = list(dict.fromkeys(pairs))
        firsts, seconds = (list(side) for side in zip(*unique, strict=True))
        tokens = self.tokenizer(firsts, seconds, truncation=True, max_length=_LONGEST)

        def work(batch: list[int]) -> list[np.ndarray]:
            chosen = {name: [values[i] for i in batch] for name, values in tokens.items()}
            padded = self.tokenizer.pad(chosen, return_tensors="pt").to(self.device)
            with torch.inference_mode():
                logits = self.module(**padded).logits
                state = self._state if self._state.ndim == 2 else logits[:, :0]
                return list(torch.cat([logits, state], dim=1).float().cpu().numpy())

        logits = self.batcher.run([len(ids) for ids in tokens["input_ids"]], work)
        found = dict(zip(unique, logits, strict=True))
        return np.array([found[pair] for pair in pairs])

    def nli_columns(self, name: str) -> list[int]:
        """Which logits are for entailment, contradiction and neither."""
        labels = {str(label).lower(): int(at) for at, label in self.module.config.id2label.items()}
        columns = [at for kind in _NLI_LABELS for label, at in labels.items() if kind in label]
        if len(columns) != 3 or len(labels) != 3:
            cause = "its labels are not entailment, contradiction and neutral"
            raise Problem(name, cause, "Name an NLI model under `models` in .chitlint.yaml.")
        return columns
