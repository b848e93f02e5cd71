"""``chitlint-style``. It advises, and always exits 0."""

from chitlint.cli import run_hook


def main() -> int:
    return run_hook("style", advisory=True)
