"""The standalone hooks, installed as ``chitlint.hooks``."""
