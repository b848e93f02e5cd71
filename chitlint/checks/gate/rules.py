"""The gate's rules."""

from chitlint.base.findings import ERROR, WARNING, Rule

WAYS_OUT = (
    "To let it through, list the key under `allow-keys` or the file under `exclude` in "
    ".chitlint.yaml, or put the comment `chitlint: ignore unknown-key WHY` beside it."
)
UNKNOWN_KEY = Rule(
    "unknown-key",
    ERROR,
    "A cited key is not in the draft's bibliography.",
    "Correct the key, or add the entry if the work exists.",
)
UNREADABLE = Rule(
    "unreadable-bibliography",
    ERROR,
    "A bibliography, or an entry in it, is missing or broken.",
    "Repair it, or export it again from your reference manager.",
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    WARNING,
    "Two entries have the same key.",
    "Delete one entry, or give it a key of its own.",
)
UNTRACKED = Rule(
    "untracked-bibliography",
    WARNING,
    "A bibliography is on disk but not in Git, so the gate would fail in any other clone.",
    "Add it with `git add`.",
)
CHANGED_ENTRY = Rule(
    "changed-entry",
    WARNING,
    "A cited key now names a different work.",
    "Check that every citation of the key still means this work.",
)
UNSOURCED_ENTRY = Rule(
    "unsourced-entry",
    WARNING,
    "A new, cited entry has no source file, though most entries have one.",
    "Make sure that the work exists, and add its PDF. An invented citation often has an entry.",
)
RULES = [UNKNOWN_KEY, UNREADABLE, DUPLICATE_KEY, UNTRACKED, CHANGED_ENTRY, UNSOURCED_ENTRY]
