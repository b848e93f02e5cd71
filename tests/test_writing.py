"""No report, export or rendering replaces a draft, a bibliography or a source."""

import shutil

import pytest
from support import bib, latex, pdf

from chitlint.reports import FORMATS

FILES = {
    "a.tex": latex("\\cite{pools}\\input{table.inc}"),
    "table.inc": "1 & 2",
    "refs.bib": bib("pools"),
    "refs.json": '[{"id": "pools"}]',
    "pools.pdf": pdf("Small pools follow the air."),
    "pools.txt": "Small pools follow the air.",
    "untracked.md": "A new chapter.",
}
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
RENDER = ("render", "a.tex", "--to", "html", "--output")


@pytest.mark.parametrize("target", [*FILES, "link.out"])
@pytest.mark.parametrize(
    "command",
    [("gate", "--output"), ("corpus", "export"), pytest.param(RENDER, marks=needs_pandoc)],
)
def test_an_input_is_never_replaced(folder, command, target):
    (folder.write(FILES).root / "link.out").symlink_to("refs.bib")
    before = (folder.root / target).read_bytes()
    said = folder.run("chitlint", *command, target)
    assert said.code == 2 and target in said.text
    assert (folder.root / target).read_bytes() == before


@pytest.mark.parametrize("format", FORMATS)
def test_an_earlier_report_is_replaced_in_any_clone(folder, format):
    name = {"markdown": "r.md", "html": "r.html", "text": "r.txt", "github": "r.txt"}.get(format, "r.json")  # fmt: skip
    command = ("chitlint", "check", "--format", format, "--output", name)
    assert folder.write(FILES).run(*command).code == 0
    shutil.rmtree(folder.root / ".chitlint")
    assert folder.write({"a.tex": latex("\\cite{ghost}")}).run(*command).code == 1
    assert "ghost" in (folder.root / name).read_text()


@needs_pandoc
def test_an_earlier_rendering_is_replaced_until_someone_edits_it(folder):
    folder.write(FILES)
    assert [folder.run("chitlint", *RENDER, "a.html").code for _ in range(2)] == [0, 0]
    assert folder.write({"a.html": "Edited."}).run("chitlint", *RENDER, "a.html").code == 2
