"""``chitlint-gate``. It exits 0 (clean), 1 (findings) or 2 (could not check)."""

from chitlint.cli import run_hook


def main() -> int:
    return run_hook("gate", advisory=False)
