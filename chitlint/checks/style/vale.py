"""Runs Vale on a text, in the background."""

from __future__ import annotations

import json
import subprocess
import tempfile
import weakref
from typing import IO, Any

from chitlint.base.errors import Problem

_INSTALL = "Install it from conda-forge or Homebrew, as with `brew install vale`."
_PATIENCE = 120  # seconds


class Vale:
    """It starts at once. It reads and writes files, as a pipe would make it wait for us."""

    def __init__(self, text: str, ending: str, settings: str, blamed: str) -> None:
        self._blamed = blamed
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        options = ["--output=JSON", "--no-exit", "--no-global"]
        command = ["vale", *options, f"--config={settings}", f"--ext={ending}"]
        with tempfile.TemporaryFile() as given:
            given.write(f"{text}\n".encode(errors="replace"))
            given.seek(0)
            try:
                self._process = subprocess.Popen(
                    command, stdin=given, stdout=self._output, stderr=subprocess.DEVNULL
                )
            except FileNotFoundError:
                self._output.close()
                raise Problem(blamed, "Vale is not installed", _INSTALL) from None
        weakref.finalize(self, _stop, self._process, self._output)

    def alerts(self) -> list[dict[str, Any]]:
        try:
            code = self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            raise Problem(self._blamed, "Vale did not finish", "Simplify its rules.") from None
        if code:
            fix = "Run `vale ls-config` to see why."
            raise Problem(self._blamed, "Vale cannot use its configuration", fix)
        self._output.seek(0)
        by_file = json.loads(self._output.read() or "{}")
        return [alert for alerts in by_file.values() for alert in alerts]


def _stop(process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
    process.kill()
    process.wait()
    output.close()
