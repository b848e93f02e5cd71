"""Finds a model's files: in a folder, in the Hugging Face cache, or else by downloading them."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from chitlint.base.errors import Problem

_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
#: Weights in any other format are a pickle, which can run code when it is loaded.
_WEIGHTS = ["*.safetensors"]


def local(model: str, root: str) -> str | None:
    """The folder that holds *model* whole, if this machine has one. It uses no network."""
    if os.path.isdir(folder := os.path.join(root, os.path.expanduser(model))):
        return folder
    from huggingface_hub import try_to_load_from_cache

    name, _, revision = model.partition("@")
    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision or None)
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    # The weights are fetched last, so an interrupted download lacks them.
    return os.path.dirname(config) if any(Path(config).parent.glob(_WEIGHTS[0])) else None


def fetch(model: str, root: str) -> str:
    if folder := local(model, root):
        return folder
    from huggingface_hub import snapshot_download

    name, _, revision = model.partition("@")
    print(f"Downloading {name}, once.", file=sys.stderr, flush=True)
    try:
        for patterns in (_SMALL_FILES, _WEIGHTS):
            snapshot_download(
                name,
                revision=revision or None,
                allow_patterns=patterns,
                ignore_patterns=_OTHER_RUNTIMES,
            )
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        cause = f"the model cannot be downloaded ({type(error).__name__})"
        fix = (
            "Check its name and the connection, or give a folder under `models` in .chitlint.yaml."
        )
        raise Problem(name, cause, fix) from None
    if folder := local(model, root):
        return folder
    raise Problem(name, "the model has no weights in safetensors format", "Choose another.")


def is_within_reach(name: str) -> bool:
    """Whether a model is in the cache, or the hub would serve it."""
    from huggingface_hub import hf_hub_download

    try:
        return bool(local(name, "") or hf_hub_download(name, "config.json"))
    except Exception:
        return False
