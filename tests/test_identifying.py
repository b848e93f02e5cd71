"""A PDF that no entry points at is matched with its entry. The works are invented."""

import pytest
import yaml
from support import markdown, pdf

TITLE = "Frost pockets in terraced vineyards of the upper valley"
BIB = f"""
@article{{frost, author={{Vinexample, Ann and Hillexample, Bo}}, title={{{TITLE}}}, year=2018,
  doi={{10.5555/frost}}}}
@article{{hail, author={{Vinexample, Ann}}, title={{Hail nets and their shadows}}, year=2021}}
"""
BODY = "Cold air gathers behind each wall during still nights and drains away by noon. " * 4


def linked(folder, files):
    folder.write({"refs.bib": BIB, "a.md": markdown("See @frost and @hail."), **files})
    return {
        e["key"]: e["file"] for e in folder.check("corpus", "status").data["entries"] if e["file"]
    }


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("VinexampleHillexample2018.pdf", [BODY]),
        ("Vinexample - Frost pockets in terraced vineyards.pdf", [BODY]),
        (f"Vinexample_{TITLE}.pdf", ["", ""]),
        ("scan3.pdf", [f"{TITLE}\nAnn Vinexample\n{BODY}"]),
        ("book.pdf", [f"A series\n{BODY}", "", f"{TITLE}\nAnn Vinexample", BODY]),
    ],
)
def test_a_file_is_found_by_its_name_or_its_title_page(folder, name, pages):
    assert linked(folder, {name: pdf(*pages)}) == {"frost": name}


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("x.pdf", f"Book review\n{TITLE}\nAnn Vinexample\nReviewed by Cy Otherexample\n{BODY}"),
        ("x.pdf", f"{TITLE}\nCy Otherexample\nThis essay repeats the work of Vinexample.\n{BODY}"),
        ("x.pdf", f"Another study\nCy Otherexample\n{BODY}\nReferences\n{TITLE}\nVinexample"),
        ("Vinexample 2018 slides.pdf", BODY),
    ],
)
def test_a_file_that_only_speaks_of_a_work_is_not_that_work(folder, name, page):
    assert linked(folder, {name: pdf(page)}) == {}


def test_doctor_offers_a_likely_file_as_lines_that_work_when_pasted(folder):
    name = "papers/Vinexample 2018 #2 copy.pdf"
    assert linked(folder, {name: pdf(BODY)}) == {}
    lines = folder.run("chitlint", "doctor").out.split("\n")
    offered = "\n".join(lines[lines.index("files:") :][:2])
    assert yaml.safe_load(offered) == {"files": {"frost": name}}
    assert linked(folder, {".chitlint.yaml": offered}) == {"frost": name}


def test_doctor_lists_the_pdfs_worth_getting_by_what_waits_on_them(folder):
    body = 'See @hail, @hail and @hail. So "cold air gathers behind each wall" [@frost].'
    said = folder.write({"refs.bib": BIB, "a.md": markdown(body)}).run("chitlint", "doctor").out
    first = said.index("frost (1 quotation, 1 citation), https://doi.org/10.5555/frost")
    assert first < said.index("hail (3 citations)")
