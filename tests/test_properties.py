"""What holds for any draft in any format."""

import json
import re
import shutil
import subprocess

import pytest
from fuzz import PIECES, check_positions, read
from hypothesis import given
from hypothesis import strategies as st

from chitlint.drafting.pandoc import nodes


@pytest.mark.parametrize("name", PIECES)
@given(data=st.data())
def test_positions_map_back_to_the_same_text(name, data):
    text = "".join(data.draw(st.lists(st.sampled_from(PIECES[name]), max_size=40)))
    check_positions(name, text)


KEYS = st.sampled_from(["a1", "roe:2020", "b-c", "x_y", "Über9", "p.q"])
INLINES = st.one_of(
    st.sampled_from(["word", "*stress*", "**strong**", "a@example.org", "5 $", "<b>x</b>", "end."]),
    *(
        KEYS.map(form.format)
        for form in [
            "@{}", "[@{}]", "[see @{}, p. 3; -@z9]", "(@{} has)", "@{{{}}}", "`@{}`", "$@{}$", "\\@{}", "<!-- @{} -->",
            "[text](https://x.org/@{})", "<https://x.org/@{}>", "^[Note @{}.]", "[@{}](y)", "*see @{} here*", "@{}, and",
        ]
    ),
)  # fmt: skip
LINES = st.lists(INLINES, min_size=1, max_size=5).map(lambda parts: "So " + " ".join(parts))
BLOCKS = st.tuples(
    st.sampled_from(["{}", "# {}", "> {}", "- {}\n- x", "1. {}", "```\n{}\n```", "Text.\n\n    {}", "::: x\n{}\n:::"]), LINES
).map(lambda pair: pair[0].format(pair[1]))  # fmt: skip


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@given(st.lists(BLOCKS, min_size=1, max_size=5).map("\n\n".join))
def test_the_gate_sees_the_keys_that_pandoc_does(text):
    done = subprocess.run(
        ["pandoc", "-t", "json"], input=text.encode(), capture_output=True, check=True
    )
    theirs = {
        item["citationId"]
        for cite in nodes(json.loads(done.stdout), "Cite")
        for item in cite["c"][0]
    }
    for prose in (False, True):
        assert {citation.key for citation in read("a.md", text, prose).citations} == theirs


@pytest.mark.parametrize("name", PIECES)
def test_the_pieces_do_make_prose_and_citations(name):
    pieces = [piece for piece in PIECES[name] if re.search("Zword|key1", piece)]
    assert all(check_positions(name, " ".join(pieces)))
