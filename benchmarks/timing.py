"""Times two commands side by side."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SCRIPTS = Path(sys.executable).parent


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and peak resident megabytes."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{errors.read()}{command} exited with {process.returncode}")
    return seconds, usage.ru_maxrss / 1024


def race(
    label: str,
    target: float,
    ours: tuple[list[str], Path],
    yardstick: tuple[list[str], Path],
    rounds: int = 21,
    before: Callable[[], object] = lambda: None,
    most_memory: float = 300,
) -> bool:
    """Run the two in turn, and take the median ratio. The first round only warms up."""
    times, yardsticks = [], []
    for _ in range(rounds + 1):
        before()
        times.append(timed(*ours))
        yardsticks.append(timed(*yardstick)[0])
    median = statistics.median(seconds for seconds, _ in times[1:])
    other = statistics.median(yardsticks[1:])
    ratio = statistics.median(a / b for (a, _), b in zip(times[1:], yardsticks[1:], strict=True))
    met = ratio <= target
    memory = max(megabytes for _, megabytes in times[1:])
    print(
        f"| {label} | {median * 1000:,.0f} ms | {other * 1000:,.0f} ms | {ratio:.2f} "
        f"| {target:g}{'' if met else ' MISSED'} | {memory:.0f} MB |",
        flush=True,
    )
    return met and memory < most_memory


def chitlint(*arguments: str) -> list[str]:
    return [str(SCRIPTS / "chitlint"), *arguments]
