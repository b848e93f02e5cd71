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
    example="The draft has `\\cite{pools2012}`, and the entry is `pools2021`.",
)
UNREADABLE = Rule(
    "unreadable-bibliography",
    ERROR,
    "A bibliography, or an entry in it, is missing or broken.",
    "Repair it, or export it again from your reference manager.",
    example="The draft names refs.bib, and an entry in it lacks its closing brace.",
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    WARNING,
    "Two entries have the same key.",
    "Delete one entry, or give it a key of its own.",
    example="refs.bib has two entries named `pools2021`.",
)
UNTRACKED = Rule(
    "untracked-bibliography",
    WARNING,
    "A bibliography is on disk but not in Git, so the gate would fail in any other clone.",
    "Add it with `git add`.",
    example="refs.bib was exported into the repository and never added.",
)
LOCAL_FILE = Rule(
    "local-file",
    WARNING,
    "The gate read a file that Git lacks or holds otherwise, so it may fail in any other clone.",
    "Commit the file as it is here, or remove it.",
    example="`allow-keys` lets a key through, and .chitlint.yaml was never added to Git.",
)
CHANGED_ENTRY = Rule(
    "changed-entry",
    WARNING,
    "A cited key now names a different work.",
    "Check that every citation of the key still means this work.",
    example="After a new export, `pools2021` has another paper's title.",
)
UNSOURCED_ENTRY = Rule(
    "unsourced-entry",
    WARNING,
    "A new, cited entry has no source file, though most entries have one.",
    "Make sure that the work exists, and add its PDF. An invented citation often has an entry.",
    example="A commit adds the entry `shade2024` and cites it, with no PDF.",
)
RULES = [
    UNKNOWN_KEY,
    UNREADABLE,
    DUPLICATE_KEY,
    UNTRACKED,
    LOCAL_FILE,
    CHANGED_ENTRY,
    UNSOURCED_ENTRY,
]
