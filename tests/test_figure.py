"""The figure check, with the real TeX."""

import base64
import io
import os
import re
import shutil

import pytest
from figures import CLEAN, FAULTY, PREAMBLE, picture
from PIL import Image
from support import latex, markdown

from chitlint.base.files import Files
from chitlint.run import engine
from chitlint.run.options import Options

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
OVERLAP = picture(FAULTY["boxes"][1])


def project(folder, figures, before=""):
    """Each figure in a file of its own, which starts with the picture."""
    inputs = "\n".join(f"\\begin{{figure}}\\input{{f/{name}}}\\end{{figure}}" for name in figures)
    files = {f"f/{name}.tex": text for name, text in figures.items()}
    return folder.write({"a.tex": latex(before + inputs, PREAMBLE), "refs.bib": "", **files})


def test_nothing_is_found_in_clean_figures_of_many_styles(folder):
    said = project(folder, {name: picture(body) for name, body in CLEAN.items()}).check("figure")
    assert said.pick("path", "message") == [] and said.reasons == []
    assert said.summary("figure")["figures"] == len(CLEAN)
    edges = {rating["path"]: rating["edges"] for rating in said.data["ratings"]}
    assert edges["f/flow.tex"] == ["`a` -> `b`", "`b` -> `c`", "`c` -> `a`"]
    assert edges["f/matrix.tex"] == ["`m-1-1` -> `m-2-1`", "`m-1-3` -> `m-2-3`"]
    assert sorted(os.listdir(folder.root)) == [".chitlint", "a.tex", "f", "refs.bib"]


def test_each_kind_of_fault_is_found_on_its_line(folder):
    said = project(folder, {n: picture(body) for n, (_, body) in FAULTY.items()}).check("figure")
    wanted = [
        (f"f/{name}.tex", rule, 1 if name == "wide" else 3) for name, (rule, _) in FAULTY.items()
    ]
    assert sorted(said.pick("path", "rule", "line")) == sorted(wanted)


def test_the_report_marks_the_fault(folder):
    page = project(folder, {"x": OVERLAP}).run("chitlint", "figure", "--format", "html").out
    data = re.search('alt="The figure[^>]*base64,([^"]+)', page)[1]
    image = Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")
    where = ((x, y) for x in range(image.width) for y in range(image.height))
    red = [(x, y) for x, y in where if image.getpixel((x, y)) == (0xE0, 0x10, 0x10)]
    # Both boxes are marked, so the marks span the picture, less its margin of 16 pixels.
    assert abs(min(red)[0] - 14) < 4 and abs(image.width - max(red)[0] - 14) < 4


def test_a_figure_that_fails_costs_only_itself(folder):
    figures = {
        "broken": picture("\\node {fine};\n\\nosuchcommand"),
        "endless": picture("\\def\\again{\\again}\\again"),
        "shell": picture("\\immediate\\write18{touch escaped}\\node {x};"),
        "plot": picture("\\begin{axis}\\addplot coordinates {(0,0) (1,1)};\\end{axis}"),
        "faulty": OVERLAP,
    }
    said = project(folder, figures).check("figure", "--time-limit", "15")
    gaps = {gap["path"]: (gap["line"], gap["reason"]) for gap in said.data["not_checked"]}
    assert gaps.keys() == {"f/broken.tex", "f/endless.tex", "f/plot.tex"} and said.code == 0
    assert gaps["f/broken.tex"][0] == 3 and "Undefined control sequence" in gaps["f/broken.tex"][1]
    assert "within 15 seconds" in gaps["f/endless.tex"][1]
    assert said.pick("path") == [("f/faulty.tex",)] and not list(folder.root.rglob("escaped"))


def test_without_tex_it_could_not_check(folder):
    command = shutil.which("chitlint")
    said = project(folder, {"x": OVERLAP}).run(command, "figure", PATH=os.path.dirname(command))
    assert said.code == 0 and "could not check" in said.out and "TeX Live" in said.out


def test_styles_in_the_body_scaled_figures_and_libraries_loaded_by_hand(folder):
    wide = "\\usetikzlibrary{chains}\n" + picture("\\node[late] {\\word}; \\node at (20,0) {B};")
    body = (
        "\\tikzset{late/.style={draw}}\n\\newcommand{\\word}{A}\n\\resizebox{5cm}{!}{\\input{w}}\n"
    )
    body += f"\\iffalse {OVERLAP} \\fi\n\\begin{{verbatim}}{OVERLAP}\\end{{verbatim}}"
    said = folder.write({"a.tex": latex(body, PREAMBLE), "w.tex": wide}).check("figure")
    assert (said.findings, said.reasons, said.summary("figure")["figures"]) == ([], [], 1)
    assert [(n["rule"], n["path"]) for n in said.data["notes"]] == [("library-in-figure", "w.tex")]


def test_markdown_standalone_and_bare_files(folder):
    bare = picture(FAULTY["labels"][1])
    alone = f"\\documentclass{{article}}\\usepackage{{tikz}}\n\\begin{{document}}\n{bare}\n\\end{{document}}"
    text = f"```{{=latex}}\n{bare}\n```\n\n```latex\n{bare}\n```"
    folder.write({"a.md": markdown(text), "b.tikz": bare, "c.tex": alone})
    assert folder.check("figure").pick("path", "line") == [("a.md", 8), ("b.tikz", 3), ("c.tex", 5)]


def test_an_untrusted_figure_reads_nothing_from_outside(folder, tmp_path):
    (tmp_path / "private.tex").write_text("Secret")
    project(
        folder, {"x": picture("\\node {\\csname @@input\\endcsname ../private };"), "y": OVERLAP}
    )
    options = Options(("figure",), (str(folder.root / "a.tex"),))
    (section,) = engine.run(Files(str(folder.root), confined=True), options).sections
    assert [(gap.path, "outside" in gap.reason) for gap in section.not_checked] == [
        ("f/x.tex", True)
    ]
    assert len(section.findings) == 1


def test_a_fault_in_a_figure_that_no_longer_compiles_is_not_resolved(repo):
    project(repo, {"x": OVERLAP}, "Some prose.").commit()
    repo.write({"f/x.tex": picture("\\nosuchcommand")})
    said = repo.check("figure", "--baseline", "HEAD").data
    assert (said["resolved"], len(said["unverified"])) == ([], 1)
