"""Pre-commit hooks that hold a manuscript to its sources."""

__version__ = "0.2.0"
