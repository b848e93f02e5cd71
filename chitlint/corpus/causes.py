"""Why a source cannot be used, and what to do about it. The corpus stores the keys."""

NO_ENTRY = "no-entry"
NO_FILE = "no-file"
MISSING = "missing"
UNSUPPORTED = "unsupported"
DENIED = "denied"
OUTSIDE = "outside"
TOO_LARGE = "too-large"
LFS = "lfs-pointer"
ANNEX = "annex-pointer"
EMPTY = "empty"
CORRUPT = "corrupt"
ENCRYPTED = "encrypted"
SCANNED = "scanned"
BINARY = "binary"
NEEDS_DOCLING = "needs-docling"
CRASHED = "crashed"
STALLED = "stalled"
PENDING = "pending"
LOCKED = "locked"

#: These may go away without the file changing, so a run with no time budget tries again.
RETRIED = (CRASHED, STALLED)
#: The file is only not read yet.
WAITING = (PENDING, LOCKED)

_TEXTS = {
    NO_ENTRY: "the key is not in the bibliography. Correct it first.",
    NO_FILE: "no source file was found. Put the PDF in the repository, or list its folder under "
    "`sources` in .chitlint.yaml.",
    MISSING: "the source file {} is missing. Restore it, or list its folder under `sources` in "
    ".chitlint.yaml.",
    UNSUPPORTED: "{} is of a kind that chitlint does not read. Add a PDF or a text file.",
    DENIED: "{} cannot be opened. Check its permissions.",
    OUTSIDE: "{} lies outside the repository, and the action reads no such file. List its folder "
    "under `sources` in .chitlint.yaml, on the base branch.",
    TOO_LARGE: "{} is over the limit on a source's size. Keep only the part that you cite.",
    LFS: "{} is a Git LFS pointer, not the file itself. Run `git lfs pull`.",
    ANNEX: "{} is a git-annex link whose content is absent. Run `git annex get`.",
    EMPTY: "{} is empty. Replace it with the real file.",
    CORRUPT: "{} is corrupt or is not a PDF. Replace it with a fresh copy.",
    ENCRYPTED: "{} is encrypted with a password. Save a copy without one.",
    SCANNED: "{} has no text layer, so it is probably a scan. Run `chitlint enrich` for OCR.",
    NEEDS_DOCLING: "{} is of a kind that only Docling reads. Run `chitlint enrich`.",
    BINARY: "{} is not text in any encoding that chitlint knows. Save it as UTF-8.",
    CRASHED: "{} crashed the PDF reader. Replace it with a fresh copy.",
    STALLED: "{} stalled the PDF reader. Run `chitlint sync` to try again, or replace it.",
    PENDING: "not checked yet, as the hook's time for reading sources ran out. The next run goes "
    "on from here, or run `chitlint sync`.",
    LOCKED: "not checked yet, as another chitlint is writing the corpus. Run again when it ends.",
}

# A readable source's quality.
GOOD = "good"
GARBLED = "garbled"
RUN_TOGETHER = "run-together"
PARTLY_SCANNED = "partly-scanned"
ABSTRACT = "abstract-only"
OCR = "ocr"

FLAWS = {
    GARBLED: "its text layer has garbled glyphs",
    RUN_TOGETHER: "its text layer runs words together",
    PARTLY_SCANNED: "some of its pages have no text layer",
    ABSTRACT: "it seems to be a web snapshot or an abstract, not the whole work",
    OCR: "its text comes from OCR, which may have misread it",
}


def explain(cause: str, path: str) -> str:
    return _TEXTS[cause].format(path)
