"""What counts as the same text, and what does not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chitlint.matching import nearest, quoting, words
from chitlint.matching.folding import skeleton
from chitlint.matching.text import SourceText

TIDES = "The tides, as Lee (1999) showed, govern the old harbours. They do not govern the new ones."
FLOAT = "Figure 2. Depth of each harbour.\nBars are means over ten years of tides.\n"


def verdict(quotation, source):
    found = quoting.find(quotation, SourceText(f"Opening words. {source} Closing words."))
    return "differs" if not found else "doubt" if found[0].doubt else "same"


@pytest.mark.parametrize(
    ("quotation", "source"),
    [
        ("the tides,", TIDES),
        ("[t]he tides, as Lee", TIDES),
        ("The tides . . . govern", TIDES),
        ("The tides […] govern the old harbours", TIDES),
        ("The tides (...) govern", TIDES),
        ("[They] govern[ed] the old harbour[]", TIDES),
        ("govern the [ancient] harbours", TIDES),
        ("govern the old [sic] harbours [emphasis added]", TIDES),
        ("Les marées, écrit-il, règlent les ports", "Les marées règlent les ports"),
        ("govern / the old harbours", TIDES),
        ("The tides, as Lee showed, govern", TIDES),
        ("a well-known difficult effect", "a well\xad\nknown diﬃ\xad\ncult eﬀect"),
        ("the first effect on fish", "the \uf001rst e\ue09dect on \uf001sh"),
        ("it's a “so-called” tide -- now", 'it’s a "so–called" tide—now'),
        ("Häfen für Gäste", "Ha\u0308fen f¨ur G¨aste"),
        (
            "tides rise quickly and fall",
            "tides [3, 7–9] rise quickly12,13 and (Roe et al., 2019) fall",
        ),
        ("the tides of the north", "the tides of12 the north"),
        ("tides rise. They fall", "tides rise.²³ They fall"),
        ("the peak [in summer] was late", "the peak [in summer] was late"),
        ("rose by 5 µg and fell by -0.42", "rose by 5μg and fell by −0.42"),
        ("from 10-20 to 1,000 m", "from 10–\n20 to 1 000 m"),
        ("we found p <= 0.05 and 3 +/- 1", "we found p ≤ 0.05 and 3 ± 1"),
        (
            "the tides govern the old harbours of the north",
            f"the tides govern the old\n{FLOAT}harbours of the north",
        ),
        (
            "the tides govern the old harbours",
            "the tides govern the old har\xad\n1 A note.\n\fbours",
        ),
        ("The tides govern the old harbours", f"The\n{FLOAT}tides govern the old harbours"),
        ("groups were small (n = 12) and", "groups were small (n ¼ 12) and"),
        ("潮汐控制着古老的港口", "我们发现潮汐控制着\n古老的港口和船"),
        ("приливы управляют гаванями", "Приливы управ\xad\nляют гаванями"),
    ],
)
def test_the_same(quotation, source):
    assert verdict(quotation, source) == "same"


@pytest.mark.parametrize(
    ("quotation", "source"),
    [
        ("govern the new harbours", TIDES),
        ("govern the very old harbours", TIDES),
        ("govern the harbours", TIDES),
        ("They do govern the new ones", TIDES),
        ("govern the harbours old", TIDES),
        ("govern the old harbour", TIDES),
        ("the old harbours . . . The tides", TIDES),
        ("as Lee (1998) showed", TIDES),
        ("the tides ... govern harbours", "the tides " + "and so on " * 400 + "govern harbours"),
        ("it rose by 35 mm", "it rose by 3.5 mm"),
        ("it rose by 3.5 mm", "it rose by 35 mm"),
        ("it rose by 3 mm", "it rose by 3.5 mm"),
        ("it rose by 3", "it rose by 3.5 mm"),
        ("5 mm was the rise", "3.5 mm was the rise"),
        ("it rose by 35 mm", "it rose by 3,5 mm"),
        ("it rose by 1020 mm", "it rose by 10–20 mm"),
        ("the slope was 0.42 here", "the slope was -0.42 here"),
        ("the slope was -0.42 here", "the slope was 0.42 here"),
        ("0.42 was the slope", "−0.42 was the slope"),
        ("we found p > 0.05", "we found p < 0.05"),
        ("we found p < 0.05", "we found p ≤ 0.05"),
        ("we added 5 g of salt", "we added 5 μg of salt"),
        ("we added 5 μg of salt", "we added 5 mg of salt"),
        ("a width of 5 mm here", "a width of 5 mM here"),
        ("an area of 5 m here", "an area of 5 m2 here"),
        ("the β value was high", "the α value was high"),
        ("reliable over many years", "unreliable over many years"),
        ("reliable over many years", "un\xad\nreliable over many years"),
        ("linear over many years", "non-linear over many years"),
        ("the method was reliable", "the method was unreliable"),
        ("we saw ponds in spring", "we saw 22 ponds in spring"),
        ("so the tides can", "so the tides can't turn"),
        ("das ist schon so", "das ist schön so"),
        ("the peak [in winter] was late", "the peak [in summer] was late"),
        (
            "the tides govern the old ships",
            f"the tides govern the old\nharbours.\n{FLOAT}ships come in",
        ),
        ("潮汐控制着新的港口", "潮汐控制着古老的港口"),
        (
            "the tides govern the old harbours of the north",
            "the tides govern the old\nbut never the newer and deeper\nharbours of the north",
        ),
    ],
)
def test_not_the_same(quotation, source):
    assert verdict(quotation, source) == "differs"


def test_a_sign_that_the_text_layer_lost_is_a_doubt():
    assert verdict("patients aged ≥18 years", "patients aged 18 years") == "doubt"


@pytest.mark.parametrize(
    ("quotation", "negation"),
    [("They do ... govern the new ones", "not"), ("The tides ... govern the old", "")],
)
def test_an_ellipsis_that_hides_a_negation(quotation, negation):
    assert quoting.find(quotation, SourceText(TIDES))[0].negation == negation


def test_the_difference_leaves_out_reference_markers():
    source = SourceText("Before it. The tides [4] govern the old harbours of the north. After.")
    near = nearest.nearest("The tides govern the new harbours of the north", source)
    assert near.differing == [("old", "new")]
    assert near.text == "The tides [4] govern the old harbours of the north."


TEXT = st.text(alphabet="ab cd-’\n\xad1.(É)ﬁß潮汐—\ue000", max_size=60)


@given(TEXT, TEXT)
def test_a_skeleton_is_that_of_its_pieces(first, second):
    assert skeleton(first + second) == skeleton(first) + skeleton(second)


@given(TEXT)
def test_every_word_number_has_its_span(text):
    assert len(words.numbers(text)) == len(words.spans(text))


@given(
    st.lists(st.sampled_from("tide pool 3.5 snail −2 the of (n=4) rock".split()), min_size=4),
    st.data(),
)
def test_any_stretch_of_words_is_found(tokens, data):
    start = data.draw(st.integers(0, len(tokens) - 3))
    assert verdict(" ".join(tokens[start : start + 3]), " ".join(tokens)) == "same"


def test_many_ellipses_in_repetitive_text_do_not_take_exponential_time():
    assert (
        verdict(" ... ".join(["one two three"] + ["one"] * 30 + ["seven"]), "one two three " * 60)
        == "differs"
    )


def test_a_footnote_that_was_half_taken_for_a_footer_still_interrupts():
    note = "3 See the appendix for the details, which"
    text = f"Here the tides govern the old\n{note}\nwe do not repeat at any length.\n\fharbours of the north."
    source = SourceText(text, [(text.index(note), text.index(note) + len(note))])
    assert quoting.find("the tides govern the old harbours of the north", source)
