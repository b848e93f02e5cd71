"""The slow work on the corpus. Only this package imports Docling, torch or a model's library."""
