"""Packages, bibliographies and layouts that real manuscripts use. Each cites `known` and `ghost1`."""

import json
import subprocess
import sys

import pytest
from reportlab.pdfgen.canvas import Canvas
from support import SHARED, bib, latex, markdown, pdf

REFS = bib("known")
BOTH = "\\cite{known} \\cite{ghost1}"
CSL = '[{"id": "known"}]'
BARE = "[@known; @ghost1]"
BOOK = "bibliography: refs.bib\nbook:\n  chapters:\n    - {}\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": ["As @known and @ghost1 say."]}]}, indent=1)  # fmt: skip


def alone(body, preamble=""):
    """A LaTeX draft that declares no refs.bib."""
    return latex(body, preamble).replace("\\bibliography{refs}", "")


CASES = {
    "backslash at a line's end": {"a.tex": latex(BOTH), "refs.bib": "@misc{x, note = {a\\\\\nb\\\\\nc\\\\\nd}\n}\n% a remark\n" + REFS},
    "backslash at a field's end": {"a.tex": latex(BOTH), "refs.bib": '@misc{known,\n dir = {C:\\x\\},\n b = "y\\",\n year = 1\n}\n' + bib("z")},
    "commentary": {"a.tex": latex(BOTH), "refs.bib": "@commentary{known, title = {Invented}}"},
    "amsrefs": {"a.tex": alone("\\citelist{\\cite{known}*{p.~2} \\ocite{ghost1}}\\bib*{known}{book}{}", "\\usepackage{amsrefs}"), "refs.bib": ""},
    "refsection": {"a.tex": latex(f"\\begin{{refsection}}[o.bib]{BOTH}\\end{{refsection}}"), "refs.bib": "", "o.bib": REFS},
    "putbib": {"a.tex": latex(f"{BOTH}\\putbib[o]"), "refs.bib": "", "o.bib": REFS},
    "bibtopic": {"a.tex": latex(f"{BOTH}\\begin{{btSect}}[plain]{{o}}\\end{{btSect}}"), "refs.bib": "", "o.bib": REFS},
    "multibib": {"a.tex": latex("\\citealtown{known} \\citeauthorown{ghost1}", "\\newcites{own}{Own}")},
    "a .bib that comes with TeX": {"a.tex": latex(BOTH).replace("{refs}", "{IEEEfull,refs}")},
    "a .bbl alone": {"a.tex": latex(BOTH).replace("{refs}", "{lost}"), "a.bbl": "\\bibitem[{A(1)}]{known} A.", "refs.bib": bib("ghost1")},
    "biber's .bbl alone": {"a.tex": alone(BOTH, "\\addbibresource{lost.bib}"), "a.bbl": "\\entry{known}{book}{}", "refs.bib": ""},
    "CSL in LaTeX": {"a.tex": alone(BOTH, "\\addbibresource{r.json}"), "r.json": CSL, "refs.bib": ""},
    "apud": {"a.tex": latex("\\apudonline[p.~1]{known}{ghost1}")},
    "merged keys": {"a.tex": latex("\\cite{ghost1,*[see ][]known}")},
    "deleted text": {"a.tex": latex(f"\\replaced[id=A]{{{BOTH}}}{{\\cite{{gone}}}}", "\\usepackage[final]{changes}")},
    "deleted text that is shown": {"a.tex": latex(f"\\deleted{{{BOTH}}}", "\\usepackage{changes}")},
    "an end in a branch": {"a.tex": latex(f"\\ifdefined\\x\n\\end{{document}}\n\\fi\\iftoggle{{x}}{{\\end{{document}}}}{{}}{BOTH}") + "\\cite{gone}"},
    "an optional file": {"a.tex": latex("\\InputIfFileExists{b}{}{\\cite{gone}}\\IfFileExists{c}{\\input{c}}{}"), "b.tex": BOTH},
    "an environment": {"a.tex": latex("\\begin{from}[known]{ghost1}x\\end{from}", "\\newenvironment{from}[2][]{\\cite{#1,#2}}{}")},
    "an environment that hides": {"a.tex": latex(f"\\begin{{cut}}\\cite{{gone}}\\end{{cut}}{BOTH}", "\\newenvironment{cut}{\\comment}{\\endcomment}")},
    "a path from a macro": {"a.tex": latex("\\input{\\at{b}}", "\\newcommand{\\at}[1]{parts/#1}"), "parts/b.tex": BOTH},
    "Latin-1": {"a.tex": latex(f"Caf\xe9 {BOTH}").encode("latin-1")},
    "an encoding in the preamble's file": {"a.tex": latex("\\cite{ключ,ghost1}", "\\input{p}").encode("cp1251"), "p.tex": "\\usepackage[cp1251]{inputenc}", "refs.bib": bib("ключ")},
    "UTF-8 that is full of TeX": {"a.tex": latex("\\cite{λ_A,ghost1}\\ensuremath{λ_{A→}}{λA→}"), "refs.bib": bib("λ_A")},
    "RIS": {"a.md": f"---\nbibliography: r.ris\n---\n{BARE}", "r.ris": "TY  - JOUR\nID  - known\nER  -\n", "refs.bib": ""},
    "own cross-references": {"a.qmd": markdown(f"@map-x {BARE}"), "_quarto.yml": "crossref:\n  custom:\n    - key: map\n"},
    "metadata-files": {"a.qmd": BARE, "_quarto.yml": "metadata-files: [m/x.yml]", "m/x.yml": "bibliography: r.json\nmetadata-files: [x.yml]", "r.json": CSL, "refs.bib": ""},
    "a defaults file": {"a.md": BARE, "Makefile": "x:\n\tpandoc -d web a.md", "web.yaml": "metadata:\n  bibliography: r.json", "r.json": CSL, "refs.bib": ""},
    "a Makefile": {"a.md": BARE, "Makefile": "B = r.json\nx:\n\tpandoc --bibliography=$(B) a.md", "r.json": CSL, "refs.bib": ""},
    "Manubot": {"content/metadata.yaml": "", "content/01.md": f"[@doi:10.5555/x; @tag:a] {BARE}", "content/02.md": "[@tag:a]: pmid:1"},
    "Typst bytes": {"a.typ": '@known @ghost1\n#let r = ```bib\n@misc{known}\n```.text\n#bibliography(bytes(r))', "refs.bib": ""},
    "Typst read": {"a.typ": '@known @ghost1\n#bibliography(read("w.YML", encoding: none))', "w.YML": "known:\n  type: book", "refs.bib": ""},
    "Typst prefix": {"a.typ": '#show: alexandria(prefix: "x-")\n@x-known @x-ghost1\n#bibliographyx("refs.bib")'},
    "Typst labels from code": {"a.typ": '#import "@preview/codly:1.0.0": *\n#let f(t) = [#label(t)]\n#f("lst.a1") #g(<b2>) @lst.a1 @lst.a1:3 @b2 @known #link(<ghost1>)[x] @ghost1\n#bibliography("refs.bib")'},
    "a chapter called support": {"support.md": BARE},
    "a listed README": {"README.md": BARE, "_quarto.yml": BOOK.format("README.md")},
    "listed notes": {"notes/a.md": BARE, "_toc.yml": "root: notes/a", "refs.bib": REFS},
    "a notebook": {"a.ipynb": NOTEBOOK},
    "a paper beside its slides": {"a.tex": latex(f"% made without pandoc\n{BOTH}"), "a.qmd": "# Slides", "a.md": "# Outline"},
    "an environment at the top": {"a.md": BARE, "pyvenv.cfg": "", ".chitlint.yaml": "drafts: [a.md]\npublic-excerpts: False"},
    "a hidden folder": {"a.md": BARE, "refs.bib": "", ".config/r.bib": REFS},
    "old in a name": {"a.md": BARE, "refs.bib": bib("other"), "old-english.bib": REFS, "refs_old.bib": bib("ghost1")},
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("command", ["gate", "check"])  # without prose and with it
def test_the_unknown_key_is_found_and_nothing_else(repo, case, command):
    data = repo.commit({"refs.bib": REFS, **CASES[case]}).check(command).data
    assert [(f["level"], f["rule"], f["key"]) for f in data["findings"]] == [("error", "unknown-key", "ghost1")]  # fmt: skip
    assert [item for item in data["not_checked"] if item["check"] == "gate"] == []


def test_an_unclosed_url_hides_no_citation(folder):
    said = folder.write({"refs.bib": REFS, "a.tex": latex(f"\\url{{x.\n\n{BOTH}")}).check("gate")
    assert said.pick("key") == [("ghost1",)] and "never closed" in said.reasons[0]


def test_a_bbl_that_git_lacks_stands_in_for_nothing(repo):
    repo.commit({"a.tex": latex("\\cite{known}")}).write({"a.bbl": "\\bibitem{known}"})
    assert repo.check("gate").code == 1


SOURCE = "Shaded pools stayed cool (mean 1.4 [1.1, 1.8]) through the whole afternoon."
TRUE = "Shaded pools stayed cool"


@pytest.mark.parametrize(
    ("name", "draft"),
    [
        ("a.tex", latex("``Shaded \\deleted{deep }pools \\replaced{WORD}{grew} cool'' \\cite{known}", "\\usepackage{changes}")),
        ("a.tex", latex("``Shaded pools \\replaced{grew}{WORD} cool'' \\cite{known}").replace("article", "aastex63")),
        ("a.tex", latex("\\epigraph{Shaded pools WORD cool}{An invented author \\cite{known}}")),
        ("a.tex", latex("\\dictum[\\cite{known}]{Shaded pools WORD cool}")),
        ("a.tex", latex("\\section{A}``Shaded pools WORD cool'' \\cite{known}", "\\AtEnd{\\begin{tikzpicture}}")),
        ("a.tex", latex("\\begin{equation} x \\section{A}``Shaded pools WORD cool'' \\cite{known}")),
        ("a.md", markdown("> Shaded pools WORD cool.\n>\n> Invented Author, *A book of pools* [@known]")),
        ("a.md", markdown("> Shaded pools WORD cool.\n> ― an invented author [@known]")),
    ],
)  # fmt: skip
def test_the_quoted_words_are_told_from_the_markup(folder, name, draft):
    folder.write({"refs.bib": REFS, "known.pdf": pdf(SOURCE)})
    said = folder.write({name: draft.replace("WORD", "stayed")}).check("quotation")
    assert (said.rules, len(said.data["matches"])) == ([], 1)
    assert folder.write({name: draft.replace("WORD", "were")}).check("quotation").rules == [
        "misquoted"
    ]


@pytest.mark.parametrize(
    ("quotation", "rules"),
    [
        (f"{TRUE} (mean 1.4 [1.1, 1.8]) through the whole", []),
        (f"{TRUE} (mean 1.4 [1.1, 2.8]) through the whole", ["misquoted"]),
        (f"{TRUE} (mean 1.4 [11, 18]) through the whole", ["misquoted"]),
        (f"{TRUE} (mean 1.4 [1.1, 2.8]", ["misquoted"]),
        ("[1.2, 1.8]) through the whole afternoon", ["misquoted"]),
        (f"{TRUE} (mean 1.4 [...]) through the whole", []),
        (f"{TRUE} [on average] through the whole", []),
    ],
)
def test_the_sources_own_brackets_must_be_exact(folder, quotation, rules):
    folder.write({"refs.bib": REFS, "known.pdf": pdf(SOURCE), "a.md": markdown(f'"{quotation}" [@known]')})  # fmt: skip
    assert folder.check("quotation").rules == rules


def test_columns_that_are_drawn_row_by_row_are_read_downwards(folder):
    left = [f"the {word} pool lay in shade all day" for word in "first second third fourth fifth sixth".split()]  # fmt: skip
    right = [line.replace("pool lay in shade", "rock stood in full sun") for line in left]
    canvas = Canvas(str(folder.root / "known.pdf"))
    for row, lines in enumerate(zip(left, right, strict=True)):
        for x, line in zip((60, 310), lines, strict=True):
            canvas.drawString(x, 700 - 14 * row, line)
    canvas.save()
    quoted = f'"{" ".join(left[3:] + right[:2])}" [@known]'
    said = folder.write({"refs.bib": REFS, "a.md": markdown(quoted)}).check("quotation")
    assert (said.rules, len(said.data["matches"])) == ([], 1)


@pytest.mark.parametrize("name", ["formats", "faults", "sources"])
def test_the_shared_cases_hold(shared, name):
    command = [sys.executable, SHARED / "cases/run", SHARED / f"cases/{name}.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
