"""Only wording that a supervisor would raise is a verbatim finding. The works are invented."""

import re

import pytest
from support import bib, latex, markdown, pdf

COPY = "Lichens darken the northern faces of gravestones long before their names become unreadable."
TITLE = "How the lower terraces of a vineyard keep their frost until noon"


def scanned(folder, draft, source):
    library = bib("stones") + bib("terraces", title=TITLE)
    return folder.write({"refs.bib": library, "stones.pdf": pdf(source), **draft}).check("verbatim")


@pytest.mark.parametrize(
    "wording",
    [
        "leaf area index (LAI) and the vapour pressure deficit (VPD)",
        TITLE,
        "The rest of this thesis is structured as follows",
        "I hereby declare that I wrote this dissertation alone and marked every borrowed passage",
        "Hiermit versichere ich, dass ich die vorliegende Arbeit ohne fremde Hilfe verfasst habe",
        "Let $G$ be the set of graves and $a$ the age of each stone in whole years",
        "\\emph{When the last grey heron leaves the flooded meadow}",
    ],
)
def test_common_wording_is_held_back_beside_a_real_copy(folder, wording):
    printed = re.sub(r"\\emph|[${}]", "", wording)
    draft = latex(f"Now: {wording}.\n\n\\section{{B}}\n{COPY}")
    said = scanned(folder, {"a.tex": draft}, f"{COPY}\nThen: {printed}.")
    assert said.pick("rule", "line") == [("copied-text", 6)]
    assert said.summary("verbatim")["stock_phrases"] == 1


def test_a_short_run_of_the_fields_own_terms_is_no_copy(folder):
    term = "the surface moisture of the sandstone in winter"
    source = " ".join(f"Plot {letter} shows {term}." for letter in "bcdefgh")
    draft = {"a.md": markdown(f"Nobody knows {term} here.")}
    assert not scanned(folder, draft, source).findings
    assert scanned(folder, draft, f"Plot b shows {term}.").rules == ["copied-text"]


@pytest.mark.parametrize(
    "draft",
    [
        {"a.tex": latex("Text.", f"\\newglossaryentry{{l}}{{name={{l}}, description={{{COPY}}}}}")},
        {"a.tex": latex("Text.", f"\\longnewglossaryentry{{l}}{{name={{l}}}}{{{COPY}}}")},
        {"a.tex": latex("Text.", f"\\abstract{{{COPY}}}")},
        {"a.tex": latex(f"\\begin{{abstract}}{COPY}\\end{{abstract}}")},
        {"a.tex": latex(f"\\begin{{figure}}\\caption{{{COPY}}}\\end{{figure}}")},
        {"a.tex": latex(f"\\begin{{tabular}}{{ll}}a & {COPY}\\end{{tabular}}")},
        {
            "a.tex": latex(
                f"\\begin{{tabular}}{{ll}}\\multicolumn{{2}}{{l}}{{{COPY}}}\\end{{tabular}}"
            )
        },
        {"a.tex": latex(f"Text.\\footnote{{{COPY}}}")},
        {"a.tex": latex(f"Text. \\emph{{{COPY} {COPY}}}")},
        {"a.md": markdown("Text.", abstract=COPY)},
        {"a.md": markdown("Text.", abstract=f'"{COPY}"')},
        {"a.md": markdown("Text.", abstract=f"|\n    First, see @stones.\n\n    {COPY}")},
        {"a.md": markdown(f"![{COPY}](stone.png)")},
        {"a.md": markdown(f"| a | b |\n|---|---|\n| 1 | {COPY} |")},
        {"a.typ": f'#figure(rect(), caption: [{COPY}])\n#bibliography("refs.bib")'},
        {"a.typ": f'#show: paper.with(abstract: [{COPY}])\n#bibliography("refs.bib")'},
    ],
)
def test_all_printed_prose_is_scanned(folder, draft):
    assert set(scanned(folder, draft, COPY).rules) == {"copied-text"}


def test_a_long_copy_comes_before_a_short_one(folder):
    long = f"{COPY} Masons once scraped them off with slate, and were paid by the parish for it."
    short = "Ivy prefers mortar that winter has already loosened."
    draft = {"a.md": markdown(f"{short}\n\n# More\n\n{long}")}
    assert scanned(folder, draft, f"{long}\n{short}").pick("line") == [(9,), (5,)]


def test_a_copy_can_be_accepted_with_a_reason(folder):
    (finding,) = scanned(folder, {"a.md": markdown(COPY)}, COPY).findings
    done = folder.run("chitlint", "agenda", "--accept", finding["id"], "--reason", "A motto")
    assert done.code == 0
    after = folder.run("chitlint", "verbatim").out
    assert "1 accepted" in after and "copied-text" not in after
