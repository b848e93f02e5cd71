"""The checks as text is written: standard input, the after-write hook, the server and the API."""

import asyncio
import json
import random

import editor as client
import generated
import pytest
from lsprotocol import types
from support import bib, latex, markdown, pdf

from chitlint import api
from chitlint.editor.session import Session

PROJECT = {
    "refs.bib": bib("pools2021", year="2021") + bib("rocks", year="1999"),
    "pools2021.pdf": pdf("Shade lowered the afternoon peak by 3.5% in shallow pools, we found."),
    "rocks.pdf": pdf("Bare rock and shallow pools grew hot."),
    "a.md": markdown("Shade cools shallow pools [@pools2021]."),
}


def test_standard_input_stands_for_a_chapter_saved_or_not(repo):
    repo.commit({**PROJECT, "t.tex": latex("\\input{ch/one}"), "ch/one.tex": "\\cite{rocks}"})
    said = repo.check("gate", "--stdin-filename", "one.tex", cwd="ch", stdin="\n\\cite{rock}")
    assert (said.code, said.pick("path", "line", "key")) == (1, [("ch/one.tex", 2, "rock")])
    assert repo.check("gate", "--stdin-filename", "new.md", stdin="[@rocks]").code == 0
    assert not (repo.root / ".chitlint/reports").exists()


@pytest.mark.parametrize(
    "event",
    [
        {"tool_name": "Write", "tool_input": {"file_path": "{root}/a.md", "content": "x"}},
        {"cwd": "{root}", "tool_input": {"command": "*** Begin Patch\n*** Update File: a.md\n"}},
        {"file_path": "{root}/a.md"},
    ],
)
def test_the_after_write_hook_hands_back_unknown_keys(repo, event):
    def hook(text):
        return repo.run(
            "chitlint", "after-write", cwd="..", stdin=text.replace("{root}", str(repo.root))
        )

    repo.commit(PROJECT)
    assert (hook(json.dumps(event)).code, hook(json.dumps(event)).text) == (0, "")
    repo.write({"a.md": markdown("See [@pools2012]."), "a.py": "@pools2012"})
    said = hook(json.dumps(event))
    assert (
        (said.code, said.out) == (2, "") and "a.md:5" in said.text and "`pools2021`?" in said.text
    )
    assert hook(json.dumps(event).replace("a.md", "a.py")).code == 0
    assert hook("[").code == 1


def test_a_client_opens_edits_and_applies_quick_fixes(folder):
    folder.write({**PROJECT, "a.tex": latex("Shade cools shallow pools \\cite{pools2021}.\n")})

    async def fixed(editor, diagnostic):
        params = types.CodeActionParams(
            editor.document, diagnostic.range, types.CodeActionContext([])
        )
        actions = await editor.client.text_document_code_action_async(params)
        (action,) = (action for action in actions if action.diagnostics[0] == diagnostic)
        (edit,) = action.edit.changes[editor.document.uri]
        return edit.new_text, await editor.replace(edit.range, edit.new_text)

    async def session():
        async with client.opened(folder.root / "a.tex") as editor:
            assert await editor.diagnostics() == []
            typed = "𝒫 ``lowered the afternoon peak by 5.3\\% in shallow pools'' \\cite{pools2012}."
            (unknown,) = await editor.insert(3, 0, typed)
            assert unknown.code == "unknown-key"
            assert unknown.range.start == types.Position(3, typed.index("pools2012") + 1)  # UTF-16

            position = types.Position(3, typed.index("pools2012") + 4)
            items = await editor.client.text_document_completion_async(
                types.CompletionParams(editor.document, position)
            )
            assert [item.label for item in items] == ["pools2021", "rocks"]
            assert items[0].text_edit.range.start == unknown.range.start

            key, (misquoted,) = await fixed(editor, unknown)
            assert (key, misquoted.code) == ("pools2021", "misquoted")
            assert await fixed(editor, misquoted) == (
                "lowered the afternoon peak by 3.5\\% in shallow pools",
                [],
            )
            hover = await editor.client.text_document_hover_async(
                types.HoverParams(editor.document, types.Position(2, 35))
            )
            assert "Invented study pools2021" in hover.contents.value
            assert "Shade lowered the afternoon peak" in hover.contents.value
            assert await editor.diagnostics() == []  # the whole check, once the typing stops

    asyncio.run(session())


@pytest.mark.parametrize("name", ["draft.tex", "draft.md"])
def test_checking_around_an_edit_gives_what_the_whole_check_does(folder, name):
    generated.library(folder.root, 3)
    is_latex, rng = name.endswith("tex"), random.Random(0)
    text = generated.draft(1_500, 3, 3, latex=is_latex)
    quick, whole = (Session(str(folder.write({name: text}).root / name)) for _ in range(2))
    quick.check(text, {})
    insertions = [" \\cite{nope} " if is_latex else " [@nope] ", "\n\n", " word ", "\n"]
    insertions += [f" {generated.paper(1)[9]} ", "\\iffalse " if is_latex else "<!-- "]
    shortcuts = 0
    for _ in range(30):
        at = text.index(" ", rng.randrange(200, len(text) - 200))
        text = (
            text[:at]
            + rng.choices(insertions, [6, 6, 6, 6, 6, 1])[0]
            + text[at + rng.choice((0, 0, 9)) :]
        )
        is_quick = quick.edit(text)
        if not is_quick:
            quick.check(text, {})
        shortcuts += is_quick
        whole.check(text, {})
        assert quick.marks == whole.marks
    assert shortcuts > 15 and whole.marks


def test_the_api_gives_what_the_commands_do(folder):
    folder.write({**PROJECT, "b.md": markdown("See [@nope].")})
    assert api.check(root=folder.root) == folder.check("check").data
    assert [f["key"] for f in api.check(folder.root / "b.md", checks=["gate"])["findings"]] == [
        "nope"
    ]
    assert api.search("pools", root=folder.root) == folder.check("search", "pools").data
    with pytest.raises(ValueError, match="no check"):
        api.check(checks=["spelling"])


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        (["--key", "ro*"], ["rocks"]),
        (["--year", "2000-"], ["pools2021"]),
        (["--year", "1999"], ["rocks"]),
        (["--cited"], ["pools2021"]),
        (["--uncited"], ["rocks"]),
        (["--uncited", "--year", "2021"], []),
    ],
)
def test_search_filters(folder, options, keys):
    results = folder.write(PROJECT).check("search", "shallow pools", *options).data["results"]
    assert [hit["key"] for hit in results] == keys
