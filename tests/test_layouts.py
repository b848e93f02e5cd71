"""Repositories as people really have them. Every source here is invented."""

import json
import unicodedata

import pytest
import typst
from support import Repo, bib, latex, markdown, pdf

QUOTE = "lowered the afternoon peak by {} degrees in shallow pools"
COPY = "Young barnacles died at twice the rate seen on sheltered rock nearby."
SOURCES = {
    "refs.bib": bib("pools", "rocks"),
    "pools.pdf": pdf(f"Shade {QUOTE.format(3)}."),
    "rocks.pdf": pdf(COPY),
}
WRONG = QUOTE.format(9)
HAYAGRIVA = "".join(
    f"{key}:\n  type: article\n  title: Invented study {key}\n  date: 2020\n"
    for key in ("pools", "rocks")
)


def notebook(*cells, indent=1):
    made = [
        {"cell_type": kind, "metadata": {}, "source": text.splitlines(True)} for kind, text in cells
    ]
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4}, indent=indent)


def marked(folder, finding):
    lines = (
        (folder.root / finding["path"])
        .read_text()
        .split("\n")[finding["line"] - 1 : finding["end_line"]]
    )
    lines[-1] = lines[-1][: finding["end_column"] - 1]
    return "\n".join(lines)[finding["column"] - 1 :]


BODY = f'Café 𝒫 "{WRONG}" [@pools].\n\n{COPY}\n\nSee [@nope].\n'
TEX = f"``{WRONG}'' \\cite{{pools}}.\n\n{COPY}\n\n\\cite{{nope}}"
TYPST = f'= Heat <heat>\nAs @heat has it, _café_ "{WRONG}" @pools[p. 1].\n\n{COPY}\n\nSee @nope.\n'
#: Each has one unknown key, one misquotation and one copy, and nothing else to report.
LAYOUTS = {
    "typst": {"main.typ": '#include "ch/one.typ"\n#bibliography("refs.bib")', "ch/one.typ": TYPST},
    "typst and hayagriva": {
        "main.typ": f'#import "t.typ": *\n#show: paper.with(bib-file: "refs.yml")\n#quote(block: true, attribution: <pools>)[{WRONG}]\n\nA note.#footnote[{COPY}] #cite(<nope>)',
        "t.typ": "#let paper(bib-file: none, body) = { body; bibliography(bib-file) }",
        "refs.yml": HAYAGRIVA,
        "refs.bib": "",
    },
    "notebook": {"a.ipynb": notebook(("code", "@cache\nx = '[@code]'"), ("markdown", BODY)), "plain.ipynb": notebook(("markdown", f"@someone {COPY}"))},
    "notebook on one line": {"a.ipynb": notebook(("raw", "---\nbibliography: refs.bib\n---"), ("markdown", BODY), indent=None)},
    "myst": {
        "myst.yml": "project:\n  bibliography:\n    - refs.bib\n",
        "other.bib": bib("nope"),
        "a.md": f'(heat)=\n# Heat\n% [@hidden]\n\n"{WRONG}" {{cite:p}}`pools`, {{ref}}`heat`.\n\n```{{note}}\n:class: x\n\n{COPY}\n\nSee {{cite:t}}`rocks, nope`.\n```\n\n```{{code-cell}} python\n[@code]\n```\n',
    },
    "quarto book": {
        "_quarto.yml": "bibliography: refs.bib\nbook:\n  chapters: [index.qmd, one.qmd]\n",
        "index.qmd": "# Preface {#sec-a}", "one.qmd": f"See @sec-a.\n\n{BODY}",
        "one.tex": latex("\\cite{nope}"), "_book/one.md": BODY, "_freeze/one/x.md": BODY,
    },
    "bookdown": {"index.Rmd": markdown("# Preface"), "_bookdown.yml": "book_filename: x", "01-a.Rmd": BODY, "01-a.knit.md": BODY},
    "overleaf": {
        "thesis/main.tex": "\\input{thesis/setup}\n\\begin{document}\\newcommand{\\ch}[1]{\\inc{thesis/#1}}\\ch{é one}\\end{document}",
        "thesis/setup.tex": "\\documentclass{own}\\let\\inc\\input\\input{glyphtounicode}\\input pgfmath.code.tex",
        "thesis/own.cls": "\\AtEndDocument{\\bibliography{refs}}",
        "thesis/é one.tex": TEX,
        "refs (1).bib": bib("nope"), "thesis/figure.pdf": pdf("A figure"), "thesis/main.pdf": pdf(COPY, WRONG),
    },
    "search paths in latexmkrc": {
        "latexmkrc": "# ensure_path('BIBINPUTS', 'old');\nensure_path('TEXINPUTS', './tex//'); $ENV{'BIBINPUTS'} = './bib:' . $ENV{'BIBINPUTS'};",
        "main.tex": "\\documentclass{own}\\begin{document}\\input{one}\\end{document}", "tex/own.cls": "\\bibliography{lib}",
        "tex/ch/one.tex": TEX, "bib/lib.bib": bib("pools", "rocks"), "old/lib.bib": bib("nope"),
    },
    "search paths in a Makefile": {"Makefile": "export TEXINPUTS := .:$(CURDIR)/ch:$(TEXINPUTS)\n", "main.tex": latex("\\input{one}"), "ch/one.tex": TEX},
    "input@path": {"main.tex": latex("\\input{one}", "\\makeatletter\\def\\input@path{{a/}{ch/}}\\makeatother"), "ch/one.tex": TEX},
    "a loop in LaTeX": {
        "main.tex": latex("\\foreach \\n in {1,...,3} {\\ch{\\n}} \\foreach \\x in {1,2} {\\x}", "\\newcommand{\\ch}[1]{\\include{ch/#1}}"),
        "ch/1.tex": "", "ch/2.tex": TEX, "ch/3.tex": "",
    },
    "a loop in Typst": {
        "main.typ": '#let parts = (\n"one",\n// "gone",\n)\n#for c in parts { include "ch/" + c + ".typ" }\n#for n in range(1, 3) [#include str(n) + ".typ"]\n#bibliography("refs.bib")',
        "ch/one.typ": TYPST + "See @two.", "1.typ": "", "2.typ": "= Two <two>",
    },
    "names with decomposed accents": {"main.tex": latex("\\input{the\u0300se}"), "thèse.tex": TEX},
    "markdown behind input": {"main.tex": latex("\\input{ch/one}"), "ch/one.md": BODY.replace("[@nope]", "100% \\citep{nope}")},
    "a chapter that is a document": {
        "main.tex": latex("\\subfile{one}"),
        "one.tex": f"\\documentclass[main]{{subfiles}}\\begin{{document}}``{WRONG}'' \\cite{{pools}}.\n\n{COPY}\n\n\\cite{{nope}}\\end{{document}}",
    },
    "a backup beside the bibliography": {"a.md": BODY, "refs-backup.bib": bib("nope", "pools", title="Another")},
    "several papers": {"a/p.md": f"---\nbibliography: ../refs.bib\n---\n\n{BODY}", "b/p.tex": latex("\\cite{nope}"), "b/refs.bib": bib("nope")},
    "in a software repository": {
        "paper/paper.md": f"---\nbibliography: ../refs.bib\n---\n\n{BODY}", "README.md": "Thanks, @someone.",
        "docs/api.md": "Use `@cache`.", "tests/data/x.bib": "@article{broken", "src/a.py": "@cache",
    },
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_fault_is_found_once_and_at_its_place(repo, layout):
    said = repo.commit(SOURCES | LAYOUTS[layout]).check("check")
    found = [(finding["rule"], marked(repo, finding).rstrip(".")) for finding in said.findings]
    assert found == [("unknown-key", "nope"), ("misquoted", WRONG), ("copied-text", COPY[:-1])]
    assert (said.code, said.reasons) == (1, []) or layout == "several papers"
    assert repo.check("gate").pick("key") == [("nope",)]
    assert repo.check("review", "--no-models", "--skip", "style").data["agenda"]


@pytest.mark.parametrize(
    "body",
    [
        "#let unused = [@nope]\n#let used = [@pools]\n#used",
        "#if true [@pools] else [@rocks]\n@pools",
        "#figure(rect(), caption: [After @nope]) <fig:a>\n@fig:a",
        '#set heading(numbering: "1.")\n= A <a.b>\n@a.b #ref(label("a.b")) $x @ y #[@pools]$',
        '#cite(label("nope"), form: "prose") #quote(attribution: [@rocks])[Words]',
        "/* a /* b */ @no */ `@no` \\@no [@pools] a_b*c // @no\n@nope.",
        '#for key in ("pools",) { cite(label(key)) }\n#{ let a = "]"; [@nope] }',
        "#table(columns: 1, [@pools],\n // @no\n [@nope])",
    ],
)
def test_the_gate_agrees_with_the_typst_compiler(folder, body):
    folder.write({"refs.bib": SOURCES["refs.bib"], "a.typ": f'{body}\n#bibliography("refs.bib")'})
    try:
        typst.compile(str(folder.root / "a.typ"))
        unknown = []
    except typst.TypstError as error:
        assert "nope" in str(error)
        unknown = [("nope",)]
    for command in ("gate", "check"):
        said = folder.check(command)
        assert [(f["key"],) for f in said.findings if f["level"] == "error"] == unknown


def test_ignore_comments_in_typst_and_notebooks(folder):
    cells = ("markdown", "<!-- chitlint: ignore unknown-key soon -->\nSee [@one].\n\nAnd [@two].")
    text = '// chitlint: ignore unknown-key soon\nSee @one.\n\nAnd @two.\n#bibliography("refs.bib")'
    folder.write(
        {
            "refs.bib": bib("a"),
            "a.ipynb": notebook(cells),
            "b.typ": text,
            "c.ipynb": '{"cells": [[@',
        }
    )
    said = folder.check("gate")
    assert said.pick("key") == [("two",), ("two",)] and "not valid JSON" in said.reasons[0]


def test_manubot(repo):
    files = {
        "content/metadata.yaml": "title: Invented",
        "content/manual-references.json": '[{"id": "notes"}]',
        "content/02.main.md": "See [@doi:10.5555/x; @alias; @notes; @PMC1], and [@nope].",
        "USAGE.md": "Cite like this: [@example].",
        "content/90.back.md": "[@alias]: doi:10.5555/y",
    }
    said = repo.commit(files).check("gate")
    assert [f["key"] for f in said.findings if f["level"] == "error"] == ["nope"]
    assert len(said.findings) == 1


def test_a_submodule_and_a_worktree_under_an_awkward_path(repo, tmp_path):
    library = Repo(tmp_path / "library")
    library.git("init", "-q")
    library.commit(
        {
            unicodedata.normalize("NFD", "Über uns/pools.pdf"): SOURCES["pools.pdf"],
            "refs.bib": bib("pools"),
        }
    )
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lit")
    repo.commit({"a b.md": f'---\nbibliography: lit/refs.bib\n---\n"{WRONG}" [@pools].'})
    repo.git("worktree", "add", "-qb", "other", str(tmp_path / "thèse 2"))
    tree = Repo(tmp_path / "thèse 2")
    tree.git("-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init")
    for place in (repo, tree):
        said = place.check("check", "--baseline", "HEAD")
        assert said.pick("rule", "path", "baseline_state") == [
            ("misquoted", "a b.md", "persisting")
        ]


@pytest.mark.parametrize("content", ["content", "text"])
def test_a_project_laid_out_for_chitragupta_needs_no_configuration(repo, content):
    stock = "We obtained informed consent from every keeper of the tanks."
    files = {
        ".gitignore": f"config.toml\n{content}/\n",
        "config.toml": "" if content == "content" else '[content]\ndir = "text"',
        "papers/bibliography.bib": bib("pools", file="Label:files/x.pdf:application/pdf")
        + bib("rocks"),
        "papers/files/x.pdf": pdf(f"Shade {QUOTE.format(3)}. {stock}"),
        f"{content}/drafts/a/b.md": f"{stock} See [@nope].\n\nShade cools pools [@pools].",
        f"{content}/drafts/c.tex": "\\cite{gone}",
        f"{content}/dossiers/a/b/scope.md": "- genre: survey",
        f"{content}/dossiers/a/b/evidence.md": f"## `pools`\nquote: {WRONG}",
        f"{content}/tldr/rocks.md": "A summary [@other].",
        f"{content}/verbatim_allowlist.toml": 'phrases = ["informed consent from every keeper"]',
        "docs/guide.md": "[@example]",
    }
    said = repo.commit(files).check("agenda", "--skip", "style")
    assert sorted(said.pick("rule", "key")) == [
        ("misquoted", "pools"), ("single-source", "pools"), ("unknown-key", "gone"), ("unknown-key", "nope"),
    ]  # fmt: skip
    assert (
        said.summary("verbatim")["stock_phrases"] == 1
        and said.summary("verbatim")["drafts"][f"{content}/drafts/c.tex"]["sources"] == 1
    )


def test_a_chapter_inherits_from_its_book_by_crossref(folder):
    entries = """
@incollection{shade, title = {An invented chapter on shade}, crossref = {Shore}}
@incollection{storms, title = {An invented chapter on storms}, crossref = {shore}}
@book{shore, title = {An invented book of the shore}, file = {book.pdf}, xdata = {press}}
@xdata{press, year = 2019, xdata = {shore}}
@misc{spare, title = {An invented work that nothing cites}}
"""
    folder.write(
        {
            "refs.bib": entries,
            "book.pdf": pdf("An invented book of the shore", f"Shade {QUOTE.format(3)}."),
            "storms.pdf": pdf(f"An invented chapter on storms. {COPY}"),
            "a.md": markdown(f'"{WRONG}" [@shade].\n\n"{COPY}" [@storms]'),
        }
    )
    quotation = folder.check("quotation")
    assert quotation.rules == ["misquoted"] and quotation.reasons == []
    assert "same work" not in (synced := folder.run("chitlint", "sync").text)
    assert "does not seem" not in synced
    assert [note["keys"] for note in folder.check("union").data["notes"]] == [["spare"]]
    found = folder.check("search", "barnacles", "--year", "2019").data["results"]
    assert [item["key"] for item in found] == ["storms"]
