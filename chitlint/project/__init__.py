"""A user's repository: which files are drafts, and which bibliographies serve each."""
