import pytest
from support import bib, latex, markdown, pdf

TRUE = "small pools follow the air temperature closely"
FALSE = "small pools follow the sea temperature closely"
OTHER = "barnacles died at twice the usual rate on bare rock"
SOURCES = {
    "refs.bib": bib("pools", "rocks", "absent"),
    "pools.pdf": pdf(
        "Journal of Examples 41\nThe first page is about method. Shade does not harm the limpets here.",
        f"Journal of Examples 42\nWe saw that {TRUE}. Snails leave when p < 0.05 holds in Malmö.",
    ),
    "rocks.pdf": pdf(f"In the second summer {OTHER}."),
}
COUNTS = ("matched", "misquoted", "wrong_source", "unresolved", "passed_over", "uncited", "exempt")


def outcome_of(folder, body, files=None):
    draft = {"a.tex": latex(body)} if "\\" in body else {"a.md": markdown(body)}
    outcome = folder.write({**SOURCES, **draft, **(files or {})}).check("quotation")
    assert outcome.code == 0
    return outcome


def tally(folder, body, files=None):
    summary = outcome_of(folder, body, files).summary("quotation")
    return " ".join(name for name in COUNTS for _ in range(summary[name]))


def test_a_misquotation_shows_page_words_and_difference(folder):
    (finding,) = outcome_of(folder, f'So "{FALSE}" [@pools].').findings
    assert (finding["rule"], finding["level"], finding["key"]) == ("misquoted", "warning", "pools")
    assert (finding["line"], finding["column"], finding["end_column"]) == (5, 5, 5 + len(FALSE))
    assert (finding["pages"], finding["printed_pages"]) == ([2], ["42"])
    assert finding["evidence"] == TRUE + "."
    changed = [
        (piece["in"], piece["text"]) for piece in finding["difference"] if piece["in"] != "same"
    ]
    assert changed == [("source", "air"), ("draft", "sea")]


FORMS = [
    '"%s" [@pools]',
    "“%s.” [@pools, p. 42]",
    "'%s' [@pools]",
    "‘%s’ [@pools]",
    "„%s“ [@pools]",
    "»%s« [@pools]",
    "« %s » [@pools]",
    "「%s」[@pools]",
    '"%s [@pools]."',
    '@pools [p. 42] writes that "%s".',
    'That "%s" was known early on [@pools].',
    '"%s."[^n]\n\n[^n]: @pools, 42.',
    '"%s."^[See @pools.]',
    '"%s" [@absent, quoted in @pools]',
    '"%s" (Someone, as cited in @pools)',
    "> %s. [@pools]",
    "> %s\n>\n> --- @pools",
    "As @pools puts it:\n\n> %s.\n\nMore.",
    "``%s'' \\cite{pools}",
    "`%s'~\\citep[42]{pools}",
    "\\enquote{%s}\\footcite{pools}",
    "\\enquote{%s}\\footnote{\\cite{pools}}",
    "\\textcquote[42]{pools}{%s}",
    "\\blockcquote{pools}{%s}",
    "\\blockquote[\\cite{pools}]{%s}",
    "\\glqq %s\\grqq{} \\cite{pools}",
    '"`%s"\' \\cite{pools}',
    "\\begin{quote}\n%s \\cite{pools}\n\\end{quote}",
    "\\begin{quoting}\n%s\n\\end{quoting}\n\\cite{pools}",
    "\\begin{displaycquote}{pools}\n%s\n\\end{displaycquote}",
    "\\citet{pools} write:\n\\begin{quotation}\n%s\n\\end{quotation}",
    "\\newcommand{\\q}[2]{``#1'' \\cite{#2}}\\q{%s}{pools}",
]


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_quoting(folder, form):
    assert tally(folder, form % TRUE) == "matched"
    assert tally(folder, form % FALSE) == "misquoted"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"small *pools* follow\nthe **air** temperature" [@pools]', "matched"),
        ("``Snails leave when $p<0.05$ holds in Malm\\\"{o}'' \\cite{pools}", "matched"),
        ("``Snails leave when $p>0.05$ holds in Malm\\\"o'' \\cite{pools}", "misquoted"),
        ("``small \\emph{pools} % aside\nfollow \\ldots{} closely'' \\cite{pools}", "matched"),
        ('"Small pools," they write, "follow the air temperature" [@pools].', "matched"),
        ('"Large pools," they write, "follow the air temperature" [@pools].', "misquoted"),
        (f'"{TRUE}" and "Snails leave when they must" [@pools].', "matched misquoted"),
        (f"“The first page is about method.\n\n“We saw that {TRUE}” [@pools]", "matched"),
        ("“We saw that ‘small pools’ follow the air” [@pools]", "matched"),
        (f"“small “pools follow the air” [@pools] and “{FALSE}” [@pools]", "matched misquoted"),
        ('"We saw that “small pools” follow the air" [@pools]', "matched"),
        ("‘We saw that ‘small pools’ follow the air’ [@pools]", "matched"),
        ('"The moon is made of nothing but old cheese" [@pools]', "misquoted"),
        (f'"{OTHER}" [@pools]', "wrong_source"),
        (f'"{TRUE}" [@rocks; @pools]', "matched"),
        (f'"{FALSE}" [@rocks; @pools]', "misquoted"),
        (f'"{TRUE}" [@absent]', "unresolved"),
        (f'"{TRUE}" [@unknown]', "unresolved"),
        (f'Pools were studied [@pools]. One reads "{TRUE}".', "matched"),
        (f'Pools were studied [@pools]. One reads "{FALSE}".', "misquoted"),
        (
            'A diver said "I never want to swim here again", as in earlier work [@pools].',
            "unresolved",
        ),
        (f'Pools were studied [@pools].\n\nAnd "{TRUE}" (ibid.).', "matched"),
        ('"die kleinen Becken sind nicht mit der Luft verbunden" [@pools]', "unresolved"),
        (f'"{FALSE}" [@pools, p. 42, my translation]', "exempt"),
        (f'"{FALSE}" [cf. @pools]', "exempt"),
        (
            'These "smart pools" [@pools] are in "A Study of Small Pools" [@pools].',
            "passed_over passed_over",
        ),
        (f'"{FALSE}", someone said.', "uncited"),
        ("The snails' shells and the crabs' claws aren't from the '90s [@pools].", ""),
        (f'`"{FALSE}"` [@pools] <!-- "{FALSE}" [@pools] -->', ""),
    ],
)
def test_outcomes(folder, body, expected):
    assert tally(folder, body) == expected


def test_a_hidden_negation_is_a_warning(folder):
    outcome = outcome_of(folder, '"Shade does ... harm the limpets" [@pools]')
    assert outcome.rules == ["hidden-negation"]


@pytest.mark.parametrize(
    ("locator", "notes"), [("p. 42", 0), ("p. 2", 0), ("ch. 9", 0), ("p. 41", 1)]
)
def test_another_page_is_a_note_and_no_finding(folder, locator, notes):
    outcome = outcome_of(folder, f'"{TRUE}" [@pools, {locator}]')
    assert (outcome.findings, len(outcome.data["notes"])) == ([], notes)
    assert outcome.data["matches"][0]["pages"] == [2]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f'"{TRUE}" ([report](s/r%20x.md), Abstract, verbatim.)', "matched"),
        (f'"{FALSE}." ([report](s/r%20x.md), Abstract, verbatim.)', "misquoted"),
        (f"> {FALSE}\n\nFrom the [report](<s/r x.md#top>), verbatim.", "misquoted"),
        (f'"{FALSE}" ([report](s/r%20x.md), paraphrase layer, verbatim)', "exempt"),
        (f'"{FALSE}" ([report](s/r%20x.md))', "uncited"),
        (f'"{TRUE}" ([report](s/gone.md), verbatim)', "unresolved"),
        ("Pools warm up ([report](s/r%20x.md), verbatim).", "unresolved"),
    ],
)
def test_linked_quotations_need_no_bibliography(folder, body, expected):
    folder.write(
        {
            "a.md": body,
            "s/r x.md": "# Report\n\nSo small *pools* follow the [air](u) temperature closely.",
        }
    )
    summary = folder.check("quotation").summary("quotation")
    assert [name for name in COUNTS if summary[name]] == [expected]


def test_dossier_quotes_are_reported_at_their_own_line(folder):
    evidence = f'## `pools`\nclaim: x\nquote: "{TRUE}"\n- quote: small pools follow\nthe sea\n\n## @rocks Title\nquote: {OTHER}\n'
    outcome = outcome_of(folder, "Text [@pools].", {"a.dossier/evidence.md": evidence})
    assert outcome.pick("rule", "path", "line", "end_line") == [
        ("misquoted", "a.dossier/evidence.md", 4, 5)
    ]
    assert outcome.summary("quotation")["matched"] == 2


def test_notes_beside_a_pdf_never_make_a_match(folder):
    assert tally(folder, f'"{FALSE}" [@pools]', {"pools.md": FALSE}) == "misquoted"


def test_a_miss_in_a_web_snapshot_is_unresolved(folder):
    assert tally(folder, f'"{FALSE}" [@absent]', {"absent.html": f"<p>{TRUE}</p>"}) == "unresolved"


def test_no_quotations_is_not_all_match(folder):
    outcome_of(folder, "Plain text [@pools].")
    assert "no quotations" in folder.run("chitlint-quotation").text


@pytest.mark.parametrize(("marker", "outcome"), [("3,4,5", "matched"), ("3,4,6", "misquoted")])
def test_a_range_of_references_may_be_spelled_out(folder, marker, outcome):
    files = {"rocks.pdf": pdf(f"In the second summer {OTHER} [3-5].")}
    assert tally(folder, f'"{OTHER} [{marker}]" [@rocks]', files) == outcome
