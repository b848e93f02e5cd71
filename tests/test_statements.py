"""What a citation is taken to claim, and how a source is cut up to be held against it."""

import pytest
from support import latex, markdown

from chitlint import manuscript
from chitlint.base.files import Files
from chitlint.manuscript.statements import statements
from chitlint.matching import facts, units


def claims(folder, text, name="a.md"):
    folder.write({name: markdown(text) if name.endswith(".md") else latex(text)})
    found = statements(manuscript.read(Files(str(folder.root)), name))
    return [(" ".join(c.key for c in s.citations), s.text) for s in found]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Shade cools shallow pools [@a].", [("a", "Shade cools shallow pools.")]),
        ("Shade cools shallow pools. [@a; @b] Then came more.", [("a b", "Shade cools shallow pools.")]),
        ("However, recent work has shown that shade cools pools [@a].", [("a", "Shade cools pools.")]),
        ("@a found that shade cools shallow pools.", [("a", "Shade cools shallow pools.")]),
        ("According to @a, shade cools shallow pools.", [("a", "Shade cools shallow pools.")]),
        ("@a measured the heat of forty pools.", [("a", "The study measured the heat of forty pools.")]),
        (
            "Shade cools the shallow pools [@a], but wind dries the young barnacles on open rock [@b].",
            [("a", "Shade cools the shallow pools."), ("b", "Wind dries the young barnacles on open rock.")],
        ),
        (
            "Shade cools the shallow pools [@a], whereas wind dries young barnacles [@b].",
            [("a", "Shade cools the shallow pools."), ("b", "Wind dries young barnacles.")],
        ),
        (
            "Young barnacles are killed by heat [@a] and by drought [@b].",
            [("a", "Young barnacles are killed by heat."), ("b", "Young barnacles are killed by heat and by drought.")],
        ),
        ("Shade cools the shallow pools [@a], which suits our design.", [("a", "Shade cools the shallow pools.")]),
        ("The canopy model [@a] predicts cooler pools.", [("a", "The canopy model predicts cooler pools.")]),
        ("Shade cools shallow pools (see @a for the data).", [("a", "Shade cools shallow pools.")]),
        ("Shade cools shallow pools.[^n]\n\n[^n]: See [@a].", [("a", "Shade cools shallow pools.")]),
        ("We used the loggers of @a in every pool.", [("a", "")]),
        ("Shade cools shallow pools [see also @a].", [("a", "")]),
        ("Pools were sampled as described previously [@a].", [("a", "")]),
        ("In line with earlier field surveys [@a], our pools were warm.", [("a", "")]),
        ("# Pools [@a]", []),
    ],
)  # fmt: skip
def test_a_claim_is_the_clause_that_its_citation_covers(folder, text, wanted):
    assert claims(folder, text) == wanted


def test_latex_commands_side_by_side_are_one_citation(folder):
    text = r"Shade cools shallow pools~\cite{a}, \cite{b}."
    assert claims(folder, text, "a.tex") == [("a b", "Shade cools shallow pools.")]


def test_a_pronoun_keeps_the_sentence_before_it(folder):
    folder.write({"a.md": markdown("Limpets graze at night. They return to one scar [@a].")})
    (statement,) = statements(manuscript.read(Files(str(folder.root)), "a.md"))
    assert statement.antecedent == "Limpets graze at night."


def test_a_source_is_cut_into_sentences_of_prose():
    text = (
        "Heat in the small pools\nAs Roe et al. (2020) saw in Fig. 2, the peak was 3.5 degrees lower under\n"
        "the shade.12 Large pools hardly changed at all.\n\n1.2 3.4 5.6 7.8 9.0 pool one two three 4.4 5.5 6.6"
        "\n\nRoe, J. & Doe, A. Heat in the invented pools of the north."
    )
    found = [" ".join(text[a:b].split()) for a, b in units.sentences(text, paged=False)]
    assert found == [
        "Heat in the small pools",
        "As Roe et al. (2020) saw in Fig. 2, the peak was 3.5 degrees lower under the shade.12",
        "Large pools hardly changed at all.",
    ]
    assert max(b - a for a, b in units.sentences("no stop " * 900, paged=True)) <= 701


@pytest.mark.parametrize(
    ("claim", "source", "lacking"),
    [
        ("It is 20 times slower.", "It is 2 times faster.", ["20"]),
        ("About 42% of 1,200 died.", "Of 1200 animals, 41.7% died.", []),
        ("It took 3 days.", "It took three days.", []),
        ("It fell by 5.3 degrees.", "It fell by 3.5 degrees.", ["5.3"]),
        ("In 2019, IL-6 rose in type 2 diabetes (Table 4).", "It rose.", []),
        ("Some 2 million were ill.", "Some 2.45 million were ill.", ["2"]),
    ],
)
def test_numbers_that_a_source_lacks(claim, source, lacking):
    assert facts.lacking(facts.stated_numbers(claim), facts.values(source)) == lacking


def test_opposite_directions_and_negation():
    assert facts.directions("It is slower.", "It runs faster.") == (0, 1)
    assert facts.directions("Shade lowers the peak.", "The peak was reduced.") == (1, 0)
    assert facts.is_negated("It didn't cool.") and not facts.is_negated("It not only cooled.")
