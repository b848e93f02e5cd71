"""``chitlint-advice``: the advisory commit-time checks in one process. It always exits 0."""

from chitlint.cli import run_hook


def main() -> int:
    return run_hook("advice", advisory=True)
