"""provenance, uncited, synthesis, coverage, union and search. Every source is invented."""

import pytest
from support import bib, latex, markdown, pdf

SOURCES = {
    "refs.bib": bib("pumps", "pools", "canopy", "absent"),
    "pumps.pdf": pdf(
        "We asked whether the rotary pump moves water faster than the piston pump.",
        "The rotary pump was 2 times faster than the piston pump. Both ran for 20 hours.",
    ),
    "pools.pdf": pdf("Shade cloth lowered the afternoon temperature peak in shallow pools."),
    "canopy.pdf": pdf(
        "Storms tore the seaweed canopy from the rock. Young barnacles then died of drought.\n"
        "References\n1. Roe J, Doe A. Violins of Cremona and their varnish. 2019."
    ),
}


def run(folder, check, text, *options, files=None, **metadata):
    folder.write({**SOURCES, "a.md": markdown(text, **metadata), **(files or {})})
    said = folder.check(check, *options)
    assert said.code == 0
    return said


@pytest.mark.parametrize(
    ("claim", "band", "rules"),
    [
        ("The rotary pump is 2 times faster than the piston pump", "supported", []),
        ("The rotary pump is 20 times slower than the piston pump", "weak", []),
        ("The rotary pump is 2 times slower than the piston pump", "weak", []),
        ("The rotary pump is 20 times faster than the piston pump", "weak", []),
        ("The rotary pump is not faster than the piston pump", "weak", []),
        ("The rotary pump is 35 times faster than the piston pump", "weak", ["number-not-found"]),
        ("Violins need a varnish made of amber", "no support found", ["wording-not-found"]),
    ],
)
def test_provenance_bands(folder, claim, band, rules):
    said = run(folder, "provenance", f"{claim} [@pumps].")
    (rating,) = said.data["ratings"]
    assert (rating["band"], said.rules) == (band, rules)
    if band != "no support found":
        assert rating["pages"] == [2] and "2 times faster" in rating["passages"][0]["text"]


def test_provenance_never_blames_a_source_that_it_could_not_read(folder):
    text = (
        "Violins of Cremona have a fine varnish [@canopy].\n\nViolins have a fine varnish [@absent].\n\n"
        "Violins have a fine varnish [@canopy; @absent].\n\nShade lowers the peak [@pools; @pumps]."
    )
    said = run(folder, "provenance", text)
    assert said.pick("line", "rule") == [(5, "wording-not-found")]
    assert [gap["line"] for gap in said.data["not_checked"]] == [7, 9]
    assert "Shade cloth" not in folder.check("provenance", "--no-excerpts").out


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [
        ("# Introduction\n\nTide pools are among the hottest habitats on a shore.", True),
        ("# Methods\n\nSeveral studies have shown that loggers drift in the heat.", True),
        ("# Discussion\n\nHeat kills about 40% of young barnacles and is rising.", True),
        ("# Introduction\n\nTide pools are hot places [@pools]. They are small and shallow too.", False),
        ("# Introduction\n\nTide pools are among the hottest habitats (Roe et al., 2020).", False),
        ("# Introduction\n\nIn this paper we show that pools are hot places.", False),
        ("# Introduction\n\nSection 2 is a description of the pools and loggers.", False),
        ("# Methods\n\n## Loggers\n\nEach logger is fixed to the rock with two bolts.", False),
        ("# Results\n\nSmall pools were 40% warmer than the large ones.", False),
        ("# Abstract\n\nSeveral studies have shown that tide pools are hot.", False),
        ("![Several studies have shown that tide pools are hot.](f.png)", False),
    ],
)  # fmt: skip
def test_uncited(folder, text, is_flagged):
    assert run(folder, "uncited", text).rules == ["uncited-claim"] * is_flagged


def test_uncited_in_latex_and_in_another_language(folder):
    claim = "Several studies have shown that tide pools are hot."
    body = f"\\begin{{abstract}}{claim}\\end{{abstract}}\n\\section{{Introduction}}\n{claim}"
    assert folder.write({**SOURCES, "a.tex": latex(body)}).check("uncited").pick("line") == [(5,)]
    folder.write({"a.tex": latex("Die Tümpel sind im Sommer sehr warm, und das ist nicht gut.")})
    assert "only English" in folder.check("uncited").reasons[0]


LEANING = "# Heat\n\nHot [@pools].\n\nWet [@pumps].\n\n# Cover\n\nTorn [@canopy]. Dead [@canopy]."


@pytest.mark.parametrize(
    ("genre", "lines"),
    [("survey", [7, 9, 13]), ("textbook-chapter", [11]), ("tutorial", []), ("null", [13])],
)
def test_the_unit_of_synthesis_follows_the_genre(folder, genre, lines):
    assert run(folder, "synthesis", LEANING, genre=genre).pick("line") == [(n,) for n in lines]


def test_a_declared_single_source(folder):
    text = LEANING.replace("Wet", "<!-- single-source: the only trial -->\nWet")
    said = run(folder, "synthesis", text, genre="survey")
    assert said.pick("key") == [("pools",), ("canopy",)]
    assert said.summary("synthesis")["declared"] == 1
    body = "One \\cite{pools}, two \\cite{pools}.\n\n% single-source: why\nOne \\cite{pumps}, two \\cite{pumps}."
    assert folder.write({"b.tex": latex(body)}).check("synthesis", "b.tex").pick("line") == [(3,)]


def test_coverage_takes_queries_from_flags_then_the_dossier_then_headings(folder):
    text = "# Introduction\n\nPumps [@pumps].\n\n# Seaweed canopy and barnacles\n\nCool [@pools]."
    said = run(folder, "coverage", text)
    assert said.pick("key", "line", "pages") == [("canopy", 9, [1])]
    assert said.data["notes"][0]["keys"] == ["pools", "pumps"]
    scope = "- genre: survey\n\n## Search queries\n\n- shade in shallow pools\n- violin varnish\n"
    said = run(folder, "coverage", text, files={"a.dossier/scope.md": scope})
    rated = [(r["path"], r["line"], r["rating"]) for r in said.data["ratings"]]
    assert rated == [
        ("a.dossier/scope.md", 5, "cited"),
        ("a.dossier/scope.md", 6, "nothing surfaces"),
    ]
    assert folder.check("coverage", "--query", "storms tore seaweed").pick("key") == [("canopy",)]


def test_coverage_with_nothing_to_search_for_is_not_clean(folder):
    assert "--query" in run(folder, "coverage", "# Introduction\n\nText.").reasons[0]


def test_search_gives_key_page_and_passage(folder):
    said = run(folder, "search", "Text.", "piston pumps running faster")
    (hit,) = said.data["results"]
    assert hit["key"] == "pumps" and "piston pump" in hit["passage"] and hit["pages"]
    assert [gap["key"] for gap in said.data["not_checked"]] == ["absent"]
    text = folder.run("chitlint", "search", "violins").out
    assert "Nothing found in 3 sources" in text and "Could not search 1 entry" in text


BOOK = {
    "refs.bib": SOURCES["refs.bib"],
    "ch/one.tex": "\\chapter{One} \\cite{pools}",
    "ch/two.tex": "\\chapter{Two} \\cite{pools,canopy} \\input{ch/inner}",
    "ch/inner.tex": "\\section{Inner}",
    "ch/macros.tex": "\\newcommand{\\x}{y}",
}


def test_union_names_what_is_left_out_and_lost(folder):
    folder.write({**BOOK, "t.tex": latex("\\cite{pumps}\n\\input{ch/one}\n% \\input{ch/two}")})
    said = folder.check("union")
    assert said.pick("path", "line", "unit", "lost_keys") == [
        ("t.tex", 5, "ch/two.tex", ["canopy"])
    ]
    notes = {note["rule"]: note["keys"] for note in said.data["notes"]}
    assert notes == {"cited-outside-units": ["pumps"], "uncited-entry": ["absent"]}

    folder.write({"t.tex": latex("\\cite{pumps}\\input{ch/one}\\input{ch/two}\\input{ch/gone}")})
    said = folder.check("union")
    assert said.findings == said.data["notes"] == [] and "ch/gone" in said.reasons[0]


def test_union_with_includeonly_and_configured_units(folder):
    text = latex("\\include{ch/one}\\include{ch/two}", "\\includeonly{ch/one}")
    assert folder.write({**BOOK, "t.tex": text}).check("union").pick("unit") == [("ch/two.tex",)]
    settings = "units:\n  t.tex: [ch/one.tex, extra/*.tex, ch/three.tex]\n"
    folder.write({".chitlint.yaml": settings, "extra/a.tex": "Words."})
    said = folder.check("union")
    assert said.pick("unit") == [("extra/a.tex",)] and "no such unit" in said.reasons[0]


def test_union_of_a_quarto_book(folder):
    outline = "bibliography: refs.bib\nbook:\n  chapters:\n    - index.qmd\n    - one.qmd\n    # - two.qmd\n"
    chapters = {
        "index.qmd": "# Preface",
        "one.qmd": "# One\n\n[@pools]",
        "two.qmd": "# Two\n\n[@canopy]",
    }
    said = folder.write({"refs.bib": BOOK["refs.bib"], "_quarto.yml": outline, **chapters}).check(
        "union"
    )
    assert said.pick("path", "line", "lost_keys") == [("_quarto.yml", 6, ["canopy"])]
