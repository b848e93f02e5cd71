"""new, guide, references, render and style, with the real pandoc, TeX and Vale."""

import re
import shutil
import zipfile

import pypdfium2
import pytest
from support import latex, markdown

from chitlint.drafting.genres import GENRES


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


REFS = """@article{zeta, title={Invented Zeta}, author={{Invented Group}}, journal={Invented Letters},
  volume={3}, number={2}, pages={11--19}, year={2021}, doi={10.5555/zeta}}
@book{alpha, title={Invented Alpha}, author={{Another Group}}, publisher={Invented Press}, year={1999}}
@inproceedings{note, title={Invented Note}, author={{Third Group}}, booktitle={Invented Meeting}, year={2005}}
@misc{unused, title={Invented Unused}, year={2000}}
"""
DRAFTS = {
    "a.md": markdown("First [@zeta].[^n] See @fig:x.\n\n{{< include _part.md >}}\n\n[^n]: As @note says."),
    "a.tex": latex("First \\citep{Zeta}.\\footnote{As \\citet{note} says.}\n\n\\input{part}"),
}  # fmt: skip
PARTS = {
    "refs.bib": REFS,
    "_part.md": "Then [@alpha; @zeta].",
    "part.tex": "Then \\cite{alpha,Zeta}.",
}


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)
        )
    if path.suffix == ".docx":
        return re.sub("<[^>]+>", "", zipfile.ZipFile(path).read("word/document.xml").decode())
    return path.read_text()


@needs("pandoc")
@pytest.mark.parametrize("draft", DRAFTS)
@pytest.mark.parametrize(
    "target", ["html", "docx", "tex", pytest.param("pdf", marks=needs("pdflatex"))]
)
def test_a_document_lists_exactly_what_is_cited_in_order(folder, draft, target):
    folder.write({**PARTS, draft: DRAFTS[draft]})
    said = folder.run("chitlint", "render", draft, "--to", target)
    assert said.code == 0, said.text
    text = " ".join(text_of(folder.root / f".chitlint/rendered/a.{target}").split())
    assert re.findall(r"(?i)Invented (zeta|alpha|note|unused)", text.lower()) == [
        "zeta",
        "note",
        "alpha",
    ]
    assert "Then" in text and "@zeta" not in text


@needs("pandoc")
@pytest.mark.parametrize("draft", DRAFTS)
def test_references(folder, draft):
    out = folder.write({**PARTS, draft: DRAFTS[draft]}).run("chitlint", "references", draft).out
    assert [line.lower() for line in out.splitlines() if line] == [
        "[1] invented group, “invented zeta,” invented letters, vol. 3, no. 2, pp. 11–19, 2021, doi: 10.5555/zeta.",
        "[2] third group, “invented note,” in invented meeting, 2005.",
        "[3] another group, invented alpha. invented press, 1999.",
    ]


@needs("pandoc")
@pytest.mark.parametrize(
    ("files", "code", "cause"),
    [
        ({"a.md": markdown("See [@invented].")}, 1, "Refused, as the citation gate fails"),
        ({"a.md": markdown("See [@todo]."), ".chitlint.yaml": "allow-keys: [todo]"}, 2, "`todo` is in no"),
        ({"a.md": markdown("{{< include _gone.md >}}")}, 2, "is not there"),
        pytest.param({"a.md": markdown("\\nosuchcommand{} and [@zeta]")}, 2, "pandoc failed", marks=needs("pdflatex")),
    ],
)  # fmt: skip
def test_a_failed_render_leaves_the_earlier_file_and_no_other(folder, files, code, cause):
    folder.write({"refs.bib": REFS, "out/a.pdf": "earlier", **files})
    said = folder.run("chitlint", "render", "a.md", "--to", "pdf", "--output", "out/a.pdf")
    assert said.code == code and cause in said.text
    assert {path.name: path.read_text() for path in (folder.root / "out").iterdir()} == {
        "a.pdf": "earlier"
    }


@needs("pandoc")
def test_a_render_never_overwrites_its_draft_and_takes_reports_too(folder):
    folder.write({**PARTS, "a.tex": DRAFTS["a.tex"], "b.md": markdown("See [@invented].")})
    assert folder.run("chitlint", "render", "a.tex", "--to", "tex", "--output", "a.tex").code == 2
    assert (folder.root / "a.tex").read_text() == DRAFTS["a.tex"]
    folder.run("chitlint", "review", "--no-models", "--format", "markdown", "--output", "r.md")
    assert folder.run("chitlint", "render", "r.md", "--to", "docx", "--output", "r.docx").code == 0
    assert "`invented` is not in refs.bib" in text_of(folder.root / "r.docx")


def test_a_missing_program_is_named_with_how_to_get_it(folder):
    folder.write({"refs.bib": REFS, "a.md": markdown("See [@zeta].")})
    command = shutil.which("chitlint")
    assert "apt install pandoc" in folder.run(command, "references", "a.md", PATH="").text
    said = folder.run(command, "style", PATH="")
    assert said.code == 0 and "could not check" in said.out and "install vale" in said.out


@pytest.mark.parametrize("genre", GENRES)
def test_a_new_draft_of_each_genre_and_its_guide(folder, genre):
    folder.write({"lit/refs.bib": REFS})
    name = "drafts/my-draft" + (".tex" if "chapter" in genre else "")
    assert folder.run("chitlint", "new", name, "--genre", genre).code == 0
    assert folder.run("chitlint", "new", name, "--genre", genre).code == 2
    said = folder.check("review", "--no-models", "--skip", "style", "--skip", "coverage")
    assert said.data["agenda"] == [] and len(said.data["summary"]["drafts"]) == 1
    assert (said.summary("digest")["status"] == "not-applicable") == (genre != "digest")
    guide = folder.run("chitlint", "guide", genre).out
    commands = set(re.findall(r"`chitlint\s+([\w-]+)", guide))
    assert len(guide.splitlines()) < 45 and "search" in commands
    assert commands <= set(folder.run("chitlint", "--help").out.split())


@needs("vale")
def test_style_points_at_the_drafts_own_columns_and_spares_quotations(folder):
    body = "Caf\\'e \\emph{pools} \\cite{zeta} warm in order\nto dry. ``We came in order to look'' \\cite{zeta}.\n% in order to\n\\section{The the end}"
    said = folder.write({"refs.bib": REFS, "a.tex": latex(body)}).check("style")
    assert said.pick("vale_rule", "line", "column", "end_line", "end_column") == [
        ("Academic.Wordy", 3, 38, 4, 3),
        ("Academic.Doubled", 6, 10, 6, 17),
    ]


@needs("vale")
def test_each_of_many_drafts_gets_its_own_style_findings_in_a_review(folder):
    folder.write(
        {f"d{n}.md": "Pools dry.\n\n" * n + "They warm in order to dry." for n in range(7)}
    )
    said = folder.check("review", "--no-models", *(f"d{n}.md" for n in range(7)))
    places = [(f["path"], f["line"]) for f in said.findings if f["rule"] == "style"]
    assert sorted(places) == [(f"d{n}.md", 2 * n + 1) for n in range(7)]


@needs("vale")
def test_style_uses_the_projects_own_rules(folder):
    rule = "extends: existence\nmessage: No pools\ntokens: [pools]\n"
    settings = "StylesPath = styles\n[*.md]\nBasedOnStyles = Own\n"
    folder.write(
        {"a.md": "Warm pools, in order to dry.", ".vale.ini": settings, "styles/Own/A.yml": rule}
    )
    assert folder.check("style").pick("vale_rule", "column") == [("Own.A", 6)]
    folder.write({".vale.ini": settings.replace("Own", "Absent")})
    assert "configuration" in folder.check("style").reasons[0]


@needs("pandoc")
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.md": markdown("[@zeta]", **{"citation-abbreviations": "http://127.0.0.1:9/a.json"})}, "fetches no"),
        ({"a.md": markdown("[@zeta]", csl="s"), "s.csl": '<link href="http://127.0.0.1:9/p" rel="independent-parent"/>'}, "parent"),
        ({"a.md": markdown("One \\citep[p. 2]{zeta}.")}, "does not see the citation"),
    ],
)  # fmt: skip
def test_a_render_that_would_fetch_or_lose_a_citation_is_refused(folder, files, cause):
    said = folder.write({"refs.bib": REFS, **files}).run(
        "chitlint", "render", "a.md", "--to", "html"
    )
    assert said.code == 2 and cause in said.text


@needs("pandoc")
@pytest.mark.parametrize(
    "files",
    [{"a.md": markdown("![x](../outside.txt)")}, {"a.tex": latex("\\lstinputlisting{../outside.txt}")}],
)  # fmt: skip
def test_a_render_names_what_it_takes_from_outside(folder, files):
    folder.write({"refs.bib": REFS, "../outside.txt": "Private.", **files})
    said = folder.run("chitlint", "render", *files, "--to", "docx")
    assert "warning: ../outside.txt lies outside" in said.text


@needs("pandoc")
def test_a_prefix_stays_before_its_group_and_an_ending_may_be_in_capitals(folder):
    draft = "---\nbibliography: refs.BIB\n---\nOne [@zeta]. Two [see @alpha; @zeta]."
    folder.write({"refs.BIB": REFS, "a.md": draft}).run(
        "chitlint", "render", "a.md", "--to", "html"
    )
    text = re.sub("<[^>]*>", "", (folder.root / ".chitlint/rendered/a.html").read_text())
    assert "Two see [2], [1]" in " ".join(text.split())
