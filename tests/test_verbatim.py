import pytest
from support import bib, latex, markdown, pdf

COPIED = "young barnacles died at twice the rate seen on sheltered rock nearby"
SOURCES = {
    "refs.bib": bib("rocks", "pools"),
    "rocks.pdf": pdf(
        "Running head\nAn opening page on seaweed.",
        f"Running head\nAfter the storm {COPIED} [12]. Bare patches wider than a",
        "Running head\nmetre stayed visible for three whole winters. We counted 40 snails in 12 "
        "shallow pools.\nReferences\n1. Group, A. Tall kelp forests soften winter waves along "
        "northern coasts. 2019.",
    ),
    "pools.pdf": pdf("Small pools follow the air temperature far more closely than large ones."),
}


def scan(folder, body, *arguments, files=None):
    draft = {"a.tex": latex(body)} if "\\" in body else {"a.md": markdown(body)}
    outcome = folder.write({**SOURCES, **draft, **(files or {})}).check("verbatim", *arguments)
    assert outcome.code == 0
    return outcome


def test_a_copy_is_shown_with_its_place_page_and_words(folder):
    (finding,) = scan(folder, f"We know that {COPIED}, sadly.").findings
    assert (finding["line"], finding["column"], finding["end_column"]) == (5, 14, 14 + len(COPIED))
    assert (finding["rule"], finding["key"], finding["pages"]) == ("copied-text", "rocks", [2])
    assert finding["evidence"] == COPIED


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        (f"So {COPIED} [@rocks].", "here"),
        (f"So {COPIED}.\n\nSee [@rocks].", "elsewhere"),
        (f"So {COPIED} [@pools].", "never"),
        (f'Someone said "{COPIED}".', "never"),
        (
            "So young \\emph{barnacles} died at % x\ntwice the rate \\cite{rocks} seen on",
            "here",
        ),
        ("Then we counted 40 snails in 12 shallow pools again.", "never"),
    ],
)
def test_says_where_the_source_is_cited(folder, body, cited):
    assert scan(folder, body).pick("key", "cited") == [("rocks", cited)]


def test_one_passage_over_sentences_markers_and_pages_is_one_finding(folder):
    body = f"{COPIED}. Bare patches wider than a metre stayed visible for three whole winters."
    assert scan(folder, body).pick("pages", "words") == [([2, 3], 24)]


@pytest.mark.parametrize(
    "body",
    [
        "Here young barnacles died at twice the rate of others.",
        f'"{COPIED}" [@rocks]',
        f"> {COPIED} [@rocks]",
        f'Rocks were studied [@rocks]. There "{COPIED}".',
        f"`{COPIED}` <!-- {COPIED} -->",
        f"# References\n\n{COPIED}",
        f"\\begin{{thebibliography}}{{9}}\\bibitem{{x}} {COPIED}\\end{{thebibliography}}",
        "Tall kelp forests soften winter waves along northern coasts.",
        f"<!-- chitlint: genre digest -->\n\n{COPIED}",
        f"<!-- chitlint: ignore copied-text agreed wording -->\n{COPIED}",
    ],
)
def test_what_is_not_a_copy(folder, body):
    assert scan(folder, body).findings == []


@pytest.mark.parametrize(
    "body",
    [
        "After the gale young barnacles perished at twice the rate observed on sheltered rock nearby.",
        "Young barnacles often died at about twice the rate seen on any sheltered rock nearby.",
        "On sheltered rock nearby, after the storm, at twice the rate seen, young barnacles died.",
    ],
)
def test_near_copies(folder, body):
    (finding,) = scan(folder, f"We begin elsewhere. {body} That is all.").findings
    assert (finding["rule"], finding["key"], finding["pages"]) == ("near-copy", "rocks", [2])
    assert finding["text"] == body[:-1]
    assert any(piece["in"] == "draft" for piece in finding["difference"])
    assert 30 < finding["similarity"]["score"] < 90 and finding["similarity"]["semantic"] is None


def test_a_passage_over_two_paragraphs_is_one_finding_and_moving_one_makes_none_new(repo):
    first, second = (
        f"After the storm {COPIED}.",
        "Bare patches wider than a metre stayed visible for three whole winters.",
    )
    repo.commit({"a.md": ""})
    assert scan(repo, f"{first}\n\n{second}").pick("line", "end_line") == [(5, 7)]
    repo.commit()
    moved = scan(repo, f"{second}\n\n{'Own words here. ' * 40}\n\n{first}", "--baseline", "HEAD")
    assert (moved.pick("baseline_state"), moved.data["resolved"]) == ([("persisting",)] * 2, [])


def test_names_are_nobodys_wording(folder):
    name = "the Invented Coastal Research Station of North Example Bay University"
    files = {"refs.bib": bib("s"), "s.txt": f"We thank {name} warmly."}
    assert scan(folder, f"Samples went to {name}.", files=files).findings == []


def test_wording_that_unrelated_sources_share_is_held_back(folder):
    stock = "All procedures followed the national guidelines for the care of laboratory animals."
    files = {f"s{n}.txt": f"Opening number {n}. {stock}" for n in range(3)}
    outcome = scan(folder, stock, files={**files, "refs.bib": bib("s0", "s1", "s2")})
    assert (outcome.findings, outcome.summary("verbatim")["stock_phrases"]) == ([], 1)
    related = bib("s0", "s1", "s2", author="{Invented Group}")
    assert len(scan(folder, stock, files={"refs.bib": related}).findings) == 1


def test_own_work_is_counted_and_not_reported(folder):
    outcome = scan(folder, COPIED, files={".chitlint.yaml": "own-work: [rocks]"})
    assert (outcome.findings, outcome.summary("verbatim")["own_work"]) == ([], 1)


def test_source_keeps_to_one(folder):
    body = f"{COPIED}.\n\nSmall pools follow the air temperature far more closely."
    assert scan(folder, body, "--source", "pools").pick("key") == [("pools",)]
    assert "not in the bibliography" in scan(folder, body, "--source", "nope").reasons[0]


def test_a_script_without_spaces(folder):
    text = "潮汐控制着古老的港口而且每天两次改变渔船出海的时间"
    files = {"refs.bib": bib("zh"), "zh.txt": f"开头。{text}。结尾。"}
    assert scan(folder, f"我们认为{text}", files=files).pick("key", "evidence") == [("zh", text)]
    assert scan(folder, f"我们认为{text[:9]}", files=files).findings == []


def test_with_no_source_at_all_it_prints_one_line(folder):
    folder.write(
        {"refs.bib": bib("a", "b"), "a.md": markdown('"One two three four" [@a]. More [@b].')}
    )
    for hook in ("verbatim", "quotation"):
        (line,) = folder.run(f"chitlint-{hook}").text.splitlines()
        assert "could not check" in line and "no source file" in line


def test_locate_gives_key_and_page(folder):
    folder.write(SOURCES)
    assert folder.run("chitlint", "locate", "twice the rate").out.startswith("rocks, page 2: ")
    assert folder.check("locate", "wider than a metre").data["matches"][0]["pages"] == [2, 3]
    assert folder.run("chitlint", "locate", "thrice the rate").out == "Not found in 2 sources.\n"
