import pytest
from support import bib, latex, markdown, pdf

ONE = "Tide pools are cut off from the sea for several hours a day."
TWO = "Small pools follow the air temperature closely."
THREE = "Snails left the unshaded pools within an hour of the peak."
POINTER = "The peaks are plotted in Figure 2 for every pool."
THUS = "Thus shade protects the animals of shallow pools."
ROCK = "Young barnacles died at twice the usual rate."
SOURCES = {
    "refs.bib": bib("pools", "rocks", "absent"),
    "pools.pdf": pdf(
        f"{ONE} [3] {TWO} Limpets stayed put.", f"{THREE} {POINTER} {THUS} where t is the time."
    ),
    "rocks.pdf": pdf(ROCK),
}


def digest(folder, body):
    outcome = folder.write({**SOURCES, "a.md": markdown(body, genre="digest")}).check("digest")
    assert outcome.code == 0
    return outcome


def shares(outcome):
    return {
        name: words for name, words in outcome.summary("digest")["share_words"].items() if words
    }


@pytest.mark.parametrize(
    ("body", "rules", "words"),
    [
        (f"# Title\n\n{ONE} {TWO} [@pools] {ROCK[:-1]} [@rocks].", [], {"copied": 28}),
        ("[They] follow the air temperature closely. [@pools]", [], {"copied": 6}),
        (f"{TWO} {ROCK} [@pools; @rocks]", [], {"copied": 15}),
        (f"As @rocks reports, {ROCK.lower()}", [], {"copied": 10}),
        (
            "Small pools follow the sea temperature closely. [@pools]",
            ["copy-mismatch"],
            {"unsupported": 7},
        ),
        (
            "Small pools do not follow the air temperature closely. [@pools]",
            ["copy-mismatch"],
            {"unsupported": 9},
        ),
        ("Heat drives snails from pools. [@pools]", ["unquoted-text"], {"unsupported": 5}),
        (
            "Markets reward patient investors. [@pools]",
            ["unsupported-text", "unquoted-text"],
            {"unsupported": 4},
        ),
        (
            f"{TWO} [@pools] This matters.",
            ["unsupported-text", "unquoted-text"],
            {"copied": 7, "unsupported": 2},
        ),
        ("Heat drives snails from pools [see @pools].", [], {"declared_own": 5}),
        (
            "Markets reward patient investors [see also @pools].",
            ["unsupported-text"],
            {"unsupported": 4},
        ),
        ("<!-- own: a link -->\nThis matters.", [], {"declared_own": 2}),
        ("| Pool | Snails |\n|--|--|\n| small | few [@pools] |", [], {"declared_own": 4}),
        ("Anything at all. [@absent]", [], {"not_checkable": 3}),
        (f"{POINTER} [@pools]", ["dangling-reference"], {"copied": 10}),
        (f"{POINTER} [@pools]\n\n![Figure 2 of [@pools]](f.png)", [], {"copied": 10}),
        (f"{THUS} [@pools]", ["dangling-reference"], {"copied": 8}),
        (f"{THREE} [@pools] {THUS} [@pools]", [], {"copied": 19}),
        (f"{ROCK} [@rocks] {THUS} [@pools]", ["dangling-reference"], {"copied": 16}),
        ("$$ y = t $$\n\nwhere t is the time. [@pools]", [], {"copied": 5}),
        (f"{ONE} [3] {TWO} [@pools]", ["dangling-reference"], {"copied": 21}),
        (f"{ONE} [@pools]\n\n{ONE} [@pools]", ["repeated-text"], {"copied": 26}),
    ],
)
def test_classes_and_shares(folder, body, rules, words):
    outcome = digest(folder, body)
    assert (outcome.rules, shares(outcome)) == (rules, words)
    assert sum(outcome.summary("digest")["shares"].values()) == pytest.approx(1)


def test_findings_are_sorted_by_class_and_name_what_is_wrong(folder):
    body = f"{ONE} [@pools]\n\n{ONE} [@pools]\n\nSnails left the sunny pools within an hour. [@pools]\n\nOh no."
    outcome = digest(folder, body)
    assert outcome.pick("rule", "line") == [
        ("unsupported-text", 11), ("copy-mismatch", 9), ("repeated-text", 7), ("unquoted-text", 11),
    ]  # fmt: skip
    assert outcome.pick("pages", "missing")[1] == ([2], ["sunny"])
    assert "line 5" in outcome.findings[2]["message"]


def test_notes_are_not_findings(folder):
    outcome = digest(folder, f"{THREE} {ONE} [@pools]\n\n{TWO} [@pools, p. 2]")
    assert outcome.findings == []
    assert [note["rule"] for note in outcome.data["notes"]] == ["assembled-run", "wrong-page"]
    assert "2 places" in outcome.data["notes"][0]["message"]


def test_a_run_over_a_page_break_gives_both_pages(folder):
    outcome = digest(folder, f"Limpets stayed put. {THREE} [@pools]")
    assert ([match["pages"] for match in outcome.data["matches"]], outcome.data["notes"]) == (
        [[1, 2]],
        [],
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": latex("% chitlint: genre digest\nOwn words.")},
        {"a.md": "Own words.", ".chitlint.yaml": "digests: [a.md]"},
        {"a.md": "Own words.", "a.dossier/scope.md": "- genre: digest\n"},
    ],
)
def test_each_way_of_declaring_a_digest(folder, files):
    assert "unsupported-text" in folder.write({**SOURCES, **files}).check("digest").rules


def test_it_does_not_apply_to_other_drafts(folder):
    outcome = folder.write({**SOURCES, "a.md": markdown("Own words.")}).check("digest")
    assert outcome.summary("digest")["status"] == "not-applicable"
    assert "shares" not in outcome.summary("digest")


def test_support_is_found_anywhere_in_a_long_source(folder):
    filler = "Nothing of note happened on that day. " * 60
    folder.write({**SOURCES, "pools.pdf": pdf(filler, f"{THREE} {TWO}", filler)})
    claim = (
        "Within an hour, exposed molluscs, crabs and snails flee small pools as temperature climbs"
    )
    outcome = folder.write({"a.md": markdown(f"{claim} [see @pools].", genre="digest")}).check(
        "digest"
    )
    assert (outcome.rules, shares(outcome)) == ([], {"declared_own": 14})


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Snails never left the unshaded pools within an hour of the peak.", "a negation differs"),
        ("The peaks are plotted in Figure 3 for every pool.", "a number differs"),
        (
            "Tide pools are cut off from the sea, and so our committee recommends a long, costly and careful survey of every beach.",
            "part of this sentence",
        ),
    ],
)
def test_a_changed_number_or_negation_and_a_half_copy_are_named(folder, sentence, said):
    (finding,) = digest(folder, f"{sentence} [@pools]").findings
    assert finding["rule"] == "copy-mismatch" and said in finding["message"]


def test_an_abbreviation_may_end_a_sentence(folder):
    first, second = "The mesh was from Invented Inc.", "Each pool was logged twice."
    folder.write({**SOURCES, "pools.pdf": pdf(f"{first} Other words come between. {second}")})
    outcome = folder.write({"a.md": markdown(f"{first} {second} [@pools]", genre="digest")}).check(
        "digest"
    )
    assert (outcome.rules, shares(outcome)) == ([], {"copied": 11})
