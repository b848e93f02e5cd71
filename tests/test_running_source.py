"""A quotation finds its source as a reader would. Every work here is invented."""

import pytest
from support import latex, markdown, pdf

FERNS = "young ferns unroll their fronds only after the third warm night"
ALTERED = FERNS.replace("warm", "calm")
MOSS = "moss holds a week of rain in the joints of an old wall"
LIBRARY = {
    "refs.bib": "".join(
        f"@{kind}{{{key}, author={{{author}}}, title={{Invented study of {key}}}, year=2020}}\n"
        for kind, key, author in (
            ("article", "ferns", "Fernexample, A."),
            ("article", "moss", "Mossexample, B."),
            ("article", "absent", "Goneexample, C."),
        )
    ),
    "ferns.pdf": pdf(f"We watched a bank for years. Here {FERNS}. That was all."),
    "moss.pdf": pdf(f"Walls were weighed. We learnt that {MOSS}."),
}


def checked(folder, body, files=None, *flags):
    draft = {"a.tex": latex(body)} if "\\" in body else {"a.md": markdown(body)}
    return folder.write({**LIBRARY, **draft, **(files or {})}).check("quotation", *flags)


RUNNING = [
    '@ferns watched a bank. There "%s" (p. 1), unlike walls [@moss].',
    'It was watched [@ferns]. There "%s" (ibid.), unlike walls [@moss].',
    'It was watched [@ferns].\n\nThere "%s" (Ibid., p. 1).',
    'Es wurde beobachtet [@ferns].\n\nDort "%s" (ebd., S. 1).',
    'It was watched.[^a] There "%s".[^b]\n\n[^a]: @ferns.\n\n[^b]: Ibid., 1.',
    "It was watched [@ferns].\n\n> %s. (ibid.)",
    'It was watched [@ferns].\n\nWalls differ [@moss].\n\nStill, "%s".',
    'So "%s".\n\nThat is the finding of @ferns.',
    'Against @moss, Fernexample writes that "%s".',
    '# One\n\nSee @ferns.\n\n# Two\n\nAs Fernexample has it, "%s".',
    'It was watched [@ferns].^[There "%s".]',
    'Both agree that "%s" [@moss; @ferns].',
    "*%s* [@ferns]",
    "Banks differ.\\footnote{\\emph{%s.} \\cite{ferns}}",
]


@pytest.mark.parametrize("form", RUNNING)
def test_the_running_source_is_followed(folder, form):
    exact = checked(folder, form % FERNS)
    assert [match["key"] for match in exact.data["matches"]] == ["ferns"]
    assert not exact.findings and not exact.reasons
    assert not folder.check("verbatim").findings
    assert checked(folder, form % ALTERED).pick("rule", "key") == [("misquoted", "ferns")]


def test_a_quotation_with_its_own_citation_is_held_to_that_work(folder):
    said = checked(folder, f'It was watched [@ferns]. There "{FERNS}" [@moss].')
    assert said.pick("rule", "key") == [("wrong-source", "ferns")]


def test_another_section_is_no_running_source(folder):
    said = checked(folder, f'# One\n\nSee @ferns.\n\n# Two\n\nThere "{FERNS}".')
    assert said.summary("quotation")["uncited"] == 1
    assert "has no citation" in folder.check("verbatim").findings[0]["message"]


def test_ibid_with_nothing_before_it_is_not_passed_in_silence(folder):
    said = checked(folder, 'There "nothing at all grows on the north side" (ibid.).')
    assert "points back to a work" in said.reasons[0]


@pytest.mark.parametrize(
    "quoted", [f'Fernexample (2020) says "{ALTERED}".', f'One reads "{ALTERED}".']
)
def test_a_work_that_repeats_the_misquotation_is_not_blamed(folder, quoted):
    said = checked(folder, f'So "{ALTERED}" [@ferns].', {"moss.pdf": pdf(quoted)})
    assert said.pick("rule", "key") == [("misquoted", "ferns")]


def test_a_second_hand_copy_does_not_stand_in_for_an_absent_work(folder):
    files = {"moss.pdf": pdf(f'Goneexample says "{MOSS}".')}
    said = checked(folder, f'Walls matter [@moss]. That "{MOSS}" is old news [@absent].', files)
    assert not said.findings and not said.data["matches"]
    assert "no source file" in said.reasons[0]


def test_a_page_beyond_the_file_is_not_the_authors_fault(folder):
    said = checked(folder, 'So "nothing at all grows on the north side" [@ferns, p. 212].')
    assert not said.findings and "no page 212" in said.reasons[0]


def test_a_page_printed_as_pictures_is_not_taken_for_the_whole_text(folder):
    pages = [f"Ferns https://example.org/ferns\n{n} of 4" for n in range(1, 5)]
    said = checked(folder, f'So "{FERNS}" [@ferns].', {"ferns.pdf": pdf(*pages)})
    assert not said.findings and "no text layer" in said.reasons[0]


@pytest.mark.parametrize(
    ("theirs", "is_damage"),
    [
        ("young fems unroll tlieir fronds only after the third wann night", True),
        ("young ferns unroIl their fr0nds only after the third warm night", True),
        ("young fems unroll their fronds only after the third cold night", False),
        ("young ferns unroll their fronds only after the third warm light", False),
    ],
)
def test_misread_words_are_told_from_changed_ones(folder, theirs, is_damage):
    said = checked(folder, f'So "{FERNS}" [@ferns].', {"ferns.pdf": pdf(f"Here {theirs}.")})
    assert (len(said.reasons), said.rules) == ((1, []) if is_damage else (0, ["misquoted"]))


def test_the_changed_part_of_a_shortened_quotation_is_shown(folder):
    source = pdf(f"Here {MOSS}. {'Nothing else was of any note in that year. ' * 12}Then {FERNS}.")
    said = checked(folder, f'So "{MOSS} … {ALTERED}" [@ferns].', {"ferns.pdf": source})
    changed = [piece["text"] for piece in said.findings[0]["difference"] if piece["in"] != "same"]
    assert changed == ["warm", "calm"]


def test_all_lists_every_quotation_with_its_verdict(folder):
    body = (
        f'"{FERNS}" [@ferns].\n\n"{ALTERED}" [@ferns].\n\n"{MOSS}" [@absent].\n\n'
        'A "term".\n\nShe said "we never went there at all".'
    )
    rows = checked(folder, body, None, "--all").data["ratings"]
    assert [(r["line"], r["rating"], r["key"], r.get("pages")) for r in rows] == [
        (7, "misquoted", "ferns", [1]),
        (9, "not checked", "absent", None),
        (13, "no citation", None, None),
        (5, "matched", "ferns", [1]),
        (11, "term or title", None, None),
    ]
    assert "matched at a.md:5: ferns, page 1" in folder.run("chitlint", "quotation", "--all").out


def test_the_ledger_prints_no_private_character(folder):
    checked(folder, 'So "young ferns `code` only after the third warm night" [@ferns].')
    assert "young ferns … only" in folder.run("chitlint", "quotation", "--all").out


def test_italics_cited_to_another_work_are_still_a_copy(folder):
    words = f"we watched a bank for years. Here {FERNS}"
    assert not checked(folder, f"*{words}* [@moss]").findings
    assert folder.check("verbatim").pick("rule", "key") == [("copied-text", "ferns")]


def test_a_quotation_that_is_only_partly_a_nearby_works_is_not_lost_between_the_checks(folder):
    invented = "and nobody in the valley had ever thought to count them or to ask the gardeners why"
    assert not checked(folder, f'See @ferns.\n\nThere "{FERNS} {invented}".').findings
    assert folder.check("verbatim").pick("rule", "key") == [("copied-text", "ferns")]
