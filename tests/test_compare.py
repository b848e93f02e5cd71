import pytest
from support import bib, latex, markdown, pdf

from chitlint.matching import similarity

SOURCE = "Shading lowered the afternoon peak by 3.5 degrees in shallow pools, but had no measurable effect in deep ones."
NEAR = "Shade lowered the afternoon peak by 3.5 degrees in small pools, yet had no measurable effect in deep water."
PARAPHRASE = (
    "In deep pools shading did little, while the peak of shallow ones was lowered considerably."
)
RESTATEMENT = "Cover only helps when pools hold little water."
FILES = {
    "refs.bib": bib("pools", "rocks"),
    "pools.pdf": pdf(
        "Invented Letters 11\nAn opening page.",
        f"Invented Letters 12\n3. Results\n{SOURCE}\nSnails left at noon.",
    ),
    "rocks.pdf": pdf("Young barnacles died on bare rock."),
}


def compare(folder, *arguments, files=None):
    outcome = folder.write(FILES | (files or {})).check("compare", *arguments)
    assert outcome.code == 0
    return outcome.data


def test_the_score_orders_copy_near_copy_paraphrase_and_restatement():
    scores = [
        similarity.measure(text, SOURCE).score for text in (SOURCE, NEAR, PARAPHRASE, RESTATEMENT)
    ]
    assert scores[0] == 100 and scores == sorted(set(scores), reverse=True)


def test_the_parts_and_their_weights():
    measured = similarity.measure("tides govern old harbours", "tides govern old ports")
    # Three of five content words; one 3-gram of two 3-grams and one 4-gram; the same order.
    assert measured.as_json() == {
        "score": 52,
        "lexical": 60,
        "ngram": 25,
        "structural": 100,
        "semantic": None,
    }
    assert measured._replace(semantic=100).score == round(
        0.3 * 60 + 0.35 * 25 + 0.15 * 100 + 0.2 * 100
    )
    assert (
        similarity.measure("harbours old govern tides", "tides govern old harbours").structural
        == 60
    )


@pytest.mark.parametrize(
    ("text", "action", "paste"),
    [
        (SOURCE, "quote it", f"“{SOURCE[:-1]}” [@pools, p. 12]"),
        (NEAR, "rewrite and cite", "[@pools, p. 12]"),
        (PARAPHRASE, "just cite", "[@pools, p. 12]"),
        (
            "Cover cools small ponds by some 3.5 degrees on hot summer days, we are told.",
            "just cite",
            "[@pools, p. 12]",
        ),
        ("Markets reward patient investors.", "verify by hand", None),
    ],
)
def test_one_action_with_something_to_paste(folder, text, action, paste):
    data = compare(folder, text)
    assert (data["action"], data["paste"]) == (action, paste)


def test_it_gives_section_page_and_shared_phrases(folder):
    (best,) = compare(folder, NEAR)["sources"]
    assert (best["key"], best["section"], best["pages"], best["numbers"]) == (
        "pools",
        "3. Results",
        [2],
        ["3.5"],
    )
    assert best["too_close"] == [
        "lowered the afternoon peak by 3.5 degrees in",
        "had no measurable effect in deep",
    ]
    assert "action: rewrite and cite" in folder.run("chitlint", "compare", NEAR).out


def test_a_term_of_art_is_not_too_close(folder):
    (best,) = compare(folder, "We too watched the afternoon peak closely.", "--source", "pools")[
        "sources"
    ]
    assert (best["terms"], best["too_close"]) == (["the afternoon peak"], [])


def test_a_line_of_a_draft_is_answered_in_its_own_syntax(folder):
    draft = latex(f"See \\parencite{{rocks}}.\n\n{SOURCE}")
    assert (
        compare(folder, "a.tex:5", files={"a.tex": draft})["paste"]
        == f"``{SOURCE[:-1]}'' \\parencite[p.~12]{{pools}}"
    )
    assert folder.run("chitlint", "compare", "a.tex:4").code == 2


@pytest.mark.parametrize("line", [f'"{SOURCE}" [@pools]', f"{PARAPHRASE[:-1]} [@pools]."])
def test_what_is_in_order_needs_nothing(folder, line):
    assert compare(folder, "a.md:5", files={"a.md": markdown(line)})["action"] == "nothing"


def test_notes_are_searched_and_named_as_notes(folder):
    data = compare(
        folder,
        "Heat is the main killer of young animals.",
        files={"rocks.md": "Heat is the main killer of young animals."},
    )
    assert (data["sources"][0]["key"], data["sources"][0]["is_notes"], data["action"]) == (
        "rocks",
        True,
        "verify by hand",
    )


def test_an_unreadable_source_is_never_nothing(folder):
    data = compare(folder, RESTATEMENT, files={"rocks.pdf": b"broken"})
    assert data["action"] == "verify by hand" and data["not_checked"][0]["key"] == "rocks"
