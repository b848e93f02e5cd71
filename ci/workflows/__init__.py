"""The workflows that ``chitlint init --github`` writes, installed as ``chitlint.workflows``."""
