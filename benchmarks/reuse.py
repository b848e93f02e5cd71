"""The verbatim scan and the digest check, on the real papers."""

from __future__ import annotations

import random
import re
from pathlib import Path

import papers
import pypdfium2

_FILLER = "Our own view differs somewhat."


def passages(seed: int, count: int = 1_000) -> list[tuple[str, str]]:
    """(key, text): 15 to 60 words from anywhere in a paragraph, over sentence ends too."""
    rng = random.Random(f"passages {seed}")
    pool = []
    for key in papers.manifest():
        for paragraph in papers.paragraphs(key):
            words = " ".join(sentence["text"] for sentence in paragraph).split()
            pool += [(key, words)] * (len(words) // 15)
    found = []
    for key, words in rng.sample(pool, count):
        length = min(len(words), rng.choice((15, 15, 20, 25, 30, 40, 60)))
        start = rng.randrange(len(words) - length + 1)
        found.append((key, " ".join(words[start : start + length])))
    return found


def one_in_six(text: str, rng: random.Random, vocabulary: list[str]) -> str:
    """Every sixth word replaced, so that no more than five stay in a row."""
    words, first = text.split(), rng.randrange(6)
    return " ".join(rng.choice(vocabulary) if n % 6 == first else w for n, w in enumerate(words))


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _is_on(pages: list[int], text: str, printed: list[str]) -> bool:
    """Whether those pages, as PDFium gives them to anyone, hold most of the passage's pieces."""
    letters, there = _letters(text), "".join(printed[page - 1] for page in pages)
    pieces = [letters[at : at + 12] for at in range(0, len(letters) - 11, 12)]
    return 2 * sum(piece in there for piece in pieces) >= len(pieces)


def copies(folder: Path, seed: int, failures: list[str]) -> None:
    rng, items = random.Random(seed), passages(seed)
    vocabulary = [
        word for _, text in items for word in text.split() if word.isalpha() and len(word) > 4
    ]
    pages = {
        key: [
            _letters(p.get_textpage().get_text_range())
            for p in pypdfium2.PdfDocument(folder / f"pdf/{key}.pdf")
        ]
        for key in papers.manifest()
    }
    papers.heading("passages", "number", "found, right source and page", "findings that are right")
    for label, change in (
        ("copied", str),
        ("one word in six changed", lambda t: one_in_six(t, rng, vocabulary)),
    ):
        lines = [f"{_FILLER} {papers.escape(change(text))} {_FILLER}" for _, text in items]
        lines = [f"{line} {_FILLER * 20}" for line in lines]  # far enough apart not to be joined
        found = right = total = 0
        for (key, text), said in zip(items, papers.check(folder, "verbatim", lines), strict=True):
            own = [finding for finding in said["findings"] if finding["key"] == key]
            right, total = right + len(own), total + len(said["findings"])
            if own and _is_on(sorted({p for f in own for p in f["pages"]}), text, pages[key]):
                found += 1
            else:
                failures.append(
                    f"{label}: {'wrong page' if own else 'missed'}: {key}: {said['item'][31:-660]}"
                )
        papers.row(label, f"{len(items):,}", f"{found / len(items):.1%}", f"{right / total:.1%}")


def each_against_the_others(folder: Path, seed: int, failures: list[str]) -> None:
    entries = (folder / "library.bib").read_text().split("\n\n")
    words = findings = stock = 0
    for key in papers.manifest():
        others = [entry for entry in entries if f"{{{key}," not in entry]
        (folder / "others.bib").write_text("\n\n".join(others))
        text = [" ".join(s["text"] for s in paragraph) for paragraph in papers.paragraphs(key)]
        said = papers.check(
            folder, "verbatim", [f"x {papers.escape(t)}" for t in text], "--bib", "others.bib"
        )
        words, stock = (
            words + said[0]["summary"]["words"],
            stock + said[0]["summary"]["stock_phrases"],
        )
        for finding in (finding for item in said for finding in item["findings"]):
            findings += 1
            failures.append(
                f"between papers: {finding['rule']}: {key} and {finding['key']}: {finding['text']}"
            )
    (folder / "others.bib").unlink()
    papers.heading(
        "each paper against the others: words",
        "findings",
        "per 10,000 words",
        "stock phrases held back",
    )
    papers.row(f"{words:,}", findings, f"{findings / words * 10_000:.2f}", stock)


def digest(folder: Path, seed: int, failures: list[str]) -> None:
    """Every paragraph's plain sentences as one run; then the same with a change in each run."""
    runs = []
    for key in papers.manifest():
        for paragraph in papers.paragraphs(key):
            if plain := [s["text"] for s in paragraph if s["plain"] and len(s["text"].split()) > 5]:
                runs.append(f"{papers.escape(' '.join(plain))} [@{key}]")
    said = papers.check(folder, "digest", [f"\\ {run}" for run in runs], head="genre: digest")
    summary = said[0]["summary"]
    wrong = [
        f
        for item in said
        for f in item["findings"]
        if f["rule"] in ("copy-mismatch", "unquoted-text")
    ]
    failures += [
        f"digest: {finding['rule']}: {finding['message']}: {finding['text']}" for finding in wrong
    ]
    mismatches = sum(finding["rule"] == "copy-mismatch" for finding in wrong)
    shares = summary["shares"]
    papers.heading(
        "a digest of the papers' sentences: words", "copied", "not checkable", "`copy-mismatch`"
    )
    papers.row(
        f"{summary['words']:,}",
        f"{shares['copied']:.2%}",
        f"{shares['not_checkable']:.2%}",
        mismatches,
    )
