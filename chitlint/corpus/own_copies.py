"""Recognises a PDF that is the manuscript itself, compiled, or an earlier edition of it."""

from __future__ import annotations

import re

from chitlint.base import state, tex
from chitlint.base.files import Files
from chitlint.corpus.source import Source
from chitlint.library.entries import squash
from chitlint.manuscript.document import Document
from chitlint.matching import words

#: Where LaTeX, Markdown and Typst give a document's title.
_TITLE = re.compile(
    r"(?:\\(?!cite|frame)\w*[Tt]itle\}?[\[{]|\btitle *[:=])(.*(?:\n.*)?)|"
    r"\\begin\{titlepage\}((?s:.*?))\\end\{titlepage\}"
)
#: Eight words with no markup among them.
_PLAIN_RUN = re.compile(r"(?<= )(?:[^\W\d_]+,? ){8}")
_SAMPLES = 60
#: A PDF with the draft's title is the draft's own if it holds this share of the sampled runs.
_SHARE = 0.1


def among(sources: list[Source], documents: list[Document], files: Files) -> set[str]:
    """Return the hashes of the PDFs that have a draft's title and a good part of its text."""
    pdfs = {source.row.hash: source for source in sources if source.row.pages}
    wholes = list(dict.fromkeys(document.whole for document in documents))

    def find() -> list[str]:
        return sorted({hash for document in wholes for hash in _copies_of(document, pdfs)})

    # A hook that reads only the edited sections goes by the answer of the last whole reading.
    slot = f"own copies {[document.path for document in wholes]}"
    content = state.fingerprint(repr(sorted(pdfs)).encode())
    afresh = not any(document.is_outline for document in wholes)
    return set(state.remember(files, slot, content, find, afresh=afresh)) if pdfs else set()


def _copies_of(document: Document, pdfs: dict[str, Source]) -> list[str]:
    texts = [file.text for file in document.files.values()]
    titles = (m[1] or m[2] or "" for text in texts if "itle" in text for m in _TITLE.finditer(text))
    front = squash(tex.to_text(" ".join(titles)))
    namesakes = [hash for hash, source in pdfs.items() if front and _is_titled(source, front)]
    runs = _PLAIN_RUN.findall("\n".join(texts)) if namesakes else []
    samples = [words.pack(words.numbers(run)) for run in runs[:: len(runs) // _SAMPLES + 1]]
    return [hash for hash in namesakes if _holds(pdfs[hash], samples)]


def _is_titled(source: Source, front: str) -> bool:
    title = squash(source.entry.title.partition(":")[0]) if source.entry else ""
    return len(title) > 10 and title in front


def _holds(source: Source, samples: list[bytes]) -> bool:
    theirs = words.pack(source.words)
    return sum(sample in theirs for sample in samples) >= max(5, _SHARE * len(samples))
