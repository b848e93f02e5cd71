"""A seeded library of invented papers, each with its own natural-looking text.

What a verbatim scan costs depends on how many 4-grams unrelated texts share by chance. These
share more than the real test papers do.
"""

from __future__ import annotations

import random
import textwrap
from itertools import accumulate
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

PAGES = 12
#: Wording that many papers share. One clause in twenty is made from these.
_STOCK = """these results suggest that N may be V by the A N
there was no A N between the N and the N
on the other hand , the N has been V as a A N
the A N V in this study was based on K N
however , only a few N have V the effect of N""".splitlines()
_NOUNS = [
    "the N",
    "the A N",
    "a N",
    "N",
    "A N",
    "N N",
    "the N N",
    "these N",
    "K N",
    "A N N",
    "its N",
]
_VERBS = ["V", "V", "was V by", "is", "has V", "may be V as", "were V with", "can be", "also V"]
_LINKS = "of of of in in for with on from and to between at".split()
_SYLLABLES = [a + b + c for a in "b c d f g l m n p r s t v pr st tr".split() for b in "aeiou"
              for c in ("", "", "n", "r", "l", "s")]  # fmt: skip


def _vocabulary(size: int, endings: list[str], seed: int) -> list[str]:
    rng = random.Random(seed)
    stems = ("".join(rng.choices(_SYLLABLES, k=rng.choice((1, 2, 2)))) for _ in range(size))
    return [stem + rng.choice(endings) for stem in stems]


_WORDS = {
    "N": _vocabulary(9_000, ["", "s", "tion", "ment", "ity"], 1),
    "V": _vocabulary(2_500, ["ed"], 2),
    "A": _vocabulary(3_500, ["al", "ive", "ic"], 3),
}
#: Zipf's law, flattened at the top as it is for content words.
_WEIGHTS = {
    kind: list(accumulate(1 / (rank + 30) for rank in range(len(words))))
    for kind, words in _WORDS.items()
}


def _clause(rng: random.Random) -> str:
    if rng.random() < 0.05:
        return rng.choice(_STOCK)
    parts = [rng.choice(_NOUNS), rng.choice(_VERBS), rng.choice(_NOUNS)]
    for at in (3, 1):
        if rng.random() < 0.75:
            parts[at:at] = [rng.choice(_LINKS), rng.choice(_NOUNS)]
    return " ".join(parts)


def sentence(rng: random.Random) -> str:
    frame = f"{_clause(rng)} {rng.choice(['and', ', while', ', but', 'because'])} {_clause(rng)}"
    words = []
    for slot in frame.split():
        if slot in _WORDS:
            slot = rng.choices(_WORDS[slot], cum_weights=_WEIGHTS[slot])[0]
        words.append(str(rng.randrange(2, 99)) if slot == "K" else slot)
    return " ".join(words).replace(" ,", ",").capitalize() + "."


def paper(number: int) -> list[str]:
    rng = random.Random(f"paper {number}")
    return [sentence(rng) for _ in range(PAGES * 27)]


def title(number: int) -> str:
    return "Invented: " + " ".join(sentence(random.Random(f"title {number}")).split()[:9])


def entry(number: int, *, with_file: bool) -> str:
    file = f",\n  file = {{pdf/paper{number}.pdf}}" if with_file else ""
    return (
        f"@article{{paper{number},\n  title = {{{title(number)}}},\n"
        f"  author = {{{{Invented Group {number}}}}},\n  journal = {{Invented Letters}},\n"
        f"  year = {{{1990 + number % 35}}},\n  doi = {{10.5555/invented.{number}}}{file}\n}}\n\n"
    )


def library(folder: Path, papers: int, entries: int = 0) -> None:
    (folder / "pdf").mkdir(parents=True, exist_ok=True)
    for number in range(papers):
        if not (path := folder / "pdf" / f"paper{number}.pdf").exists():
            _typeset(path, number)
    numbers = range(max(papers, entries))
    (folder / "library.bib").write_text("".join(entry(n, with_file=n < papers) for n in numbers))


def _typeset(path: Path, number: int) -> None:
    lines = [*textwrap.wrap(title(number), 52), *textwrap.wrap(" ".join(paper(number)), 52)]
    height = -(-len(lines) // (2 * PAGES))
    canvas = Canvas(str(path), invariant=True)
    for page in range(PAGES):
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(50, 810, f"Invented Letters, paper {number}")
        for column in range(2):
            text = canvas.beginText(50 + 260 * column, 780)
            first = (2 * page + column) * height
            text.textLines(lines[first : first + height])
            canvas.drawText(text)
        canvas.drawString(290, 30, str(page + 1))
        canvas.showPage()
    canvas.save()


def draft(words: int, papers: int, entries: int, *, latex: bool, sections: bool = False) -> str:
    """A citation every 50 words and a quotation every 400; a few altered or unmarked."""
    rng = random.Random("draft")
    paragraphs: list[str] = []

    def cite(number: int) -> str:
        return f"\\citep{{paper{number}}}" if latex else f"[@paper{number}]"

    while (words := words - (len(paragraphs[-1].split()) if paragraphs else 0)) > 0:
        count = len(paragraphs)
        parts = [sentence(rng) for _ in range(5)]
        for index in (0, 2, 4):
            parts[index] = f"{parts[index][:-1]} {cite(rng.randrange(entries))}."
        parts[1] = parts[1].replace(" the ", " \\emph{the} " if latex else " *the* ", 1)
        parts[3] = parts[3].replace(" of ", " of $x_i < 0.5$ ", 1)
        if papers and count % 3 == 0:
            number = rng.randrange(papers)
            quoted = rng.choice(paper(number))[:-1]
            quoted = quoted.replace(" the ", " another ", 1) if count % 24 == 0 else quoted
            parts.append((f"``{quoted}''" if latex else f'"{quoted}"') + f" {cite(number)}.")
        if papers and count % 20 == 1:
            parts.append(rng.choice(paper(rng.randrange(papers))))
        paragraphs.append(textwrap.fill(" ".join(parts), 90))
    for at in range(0, len(paragraphs), 4) if sections else ():
        heading = " ".join(sentence(rng).split()[:5])
        heading = f"\\section{{{heading}}}" if latex else f"# {heading}"
        paragraphs[at] = f"{heading}\n\n{paragraphs[at]}"
    body = "\n\n".join(paragraphs)
    if latex:
        return (
            "\\documentclass{article}\n\\usepackage{natbib}\n\\begin{document}\n"
            f"{body}\n\\bibliography{{library}}\n\\end{{document}}\n"
        )
    return f"---\ntitle: An invented draft\nbibliography: library.bib\n---\n\n{body}\n"
