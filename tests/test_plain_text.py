"""Whatever a manuscript or a source holds stays text in every output."""

import json
import re
import shutil

import pytest
from runner import commands
from support import bib, latex

NASTY = "::error::boom ##[error]old %0A <script>alert(1)</script> **bold** [link](u) @user \x1b[31mred \u202ertl"
NAME = "a,b:: ##[x].tex"


@pytest.fixture
def hostile(folder):
    words = "one two three four five six seven eight nine ten eleven twelve"
    quoted = f"{words} differ\n{NASTY.replace('%', chr(92) + '%')} {words}"
    draft = latex(f"``{quoted}'' \\cite{{k}}\n::stop-commands::x \\cite{{<b>::y::}}")
    return folder.write(
        {"refs.bib": bib("k"), "k.txt": f"{words} agree {NASTY} {words}", NAME: draft}
    )


def render(folder, format):
    text = folder.run("chitlint", "check", "--format", format).out
    assert "boom" in text
    assert "\x1b" not in text and "\u202e" not in text
    return text


@pytest.mark.parametrize("format", ["text", "json", "sarif", "markdown", "html", "gitlab"])
def test_no_output_holds_a_workflow_command(hostile, format):
    assert commands(render(hostile, format)) == []


def test_annotations_are_escaped(hostile):
    found = commands(render(hostile, "github"))
    assert [(level, properties["line"]) for level, properties, _ in found] == [
        ("error", "5"),
        ("warning", "3"),
    ]
    assert found[0][1]["file"].startswith("a,b:: #")
    assert "%0A <script>" in found[1][2]


def test_json_keeps_the_words_exactly(hostile):
    finding = json.loads(render(hostile, "json"))["findings"][1]
    assert finding["path"] == NAME and NASTY in finding["evidence"]


def test_sarif_messages_make_no_link(hostile):
    results = json.loads(render(hostile, "sarif"))["runs"][0]["results"]
    assert "\\[link\\](u)" in results[1]["message"]["text"]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_markdown_renders_as_text(hostile):
    page = hostile.run("pandoc", "-f", "gfm", "--wrap=none", stdin=render(hostile, "markdown")).out
    assert set(re.findall(r"<(\w+)", page)) <= {
        "h1",
        "h2",
        "h3",
        "p",
        "em",
        "ul",
        "li",
        "strong",
        "del",
        "ins",
    }
    assert "**bold** [link](u)" in page and "&lt;script&gt;" in page


def test_html_has_only_its_own_script(hostile):
    assert render(hostile, "html").count("<script") == 1
