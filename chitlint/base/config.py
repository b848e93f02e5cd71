"""The optional ``.chitlint.yaml``. ``docs/configuration.md`` describes each key."""

from __future__ import annotations

from chitlint.base import chitragupta, state
from chitlint.base.models import DEFAULTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chitlint.base.files import Files

NAME = ".chitlint.yaml"


class Config:
    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self.drafts: list[str] = values.get("drafts", [])
        self.exclude: list[str] = values.get("exclude", [])
        self.bibliography: list[str] = values.get("bibliography", [])
        self.allow_keys: list[str] = values.get("allow-keys", [])
        self.sources: list[str] = values.get("sources", [])
        self.files: dict[str, str] = values.get("files", {})
        self.digests: list[str] = values.get("digests", [])
        self.dossiers: dict[str, str] = values.get("dossiers", {})
        self.units: dict[str, list[str]] = values.get("units", {})
        self.own_work: list[str] = values.get("own-work", [])
        self.stock_phrases: list[str] = values.get("stock-phrases", [])
        self.public_excerpts: bool = values.get("public-excerpts", True)
        self.sync_budget: float = values.get("sync-budget", 5.0)
        self.topics: list[str] = values.get("topics", [])
        self.models: dict[str, str] = {**DEFAULTS, **values.get("models", {})}
        #: The ``content`` folder of a project laid out for chitragupta. It is no key of the file.
        self.content: str = values.get("content", "")

    def differences(self, other: Config) -> list[str]:
        """The keys whose values differ."""
        keys = self.values.keys() | other.values.keys()
        return sorted(key for key in keys if self.values.get(key) != other.values.get(key))


def load(files: Files) -> Config:
    implied = chitragupta.settings(files)
    if not files.is_file(NAME):
        return Config(implied)
    data = files.read(NAME)

    def parse() -> dict[str, Any]:
        from chitlint.base.config_schema import validate

        return validate(files.text(NAME), NAME)

    return Config(implied | state.remember(files, NAME, state.fingerprint(data), parse))
