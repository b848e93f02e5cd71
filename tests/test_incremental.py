"""A hook that reuses the last commit's work must say what a run from nothing says."""

import json
import random

import pytest
from support import bib, pdf

from chitlint import manuscript
from chitlint.base.files import Files
from chitlint.checks import ADVICE
from chitlint.reports import json_report
from chitlint.run import delivery, engine
from chitlint.run.options import Options

TRUE = "small pools follow the air temperature closely"
COPY = "Young barnacles died at twice the rate seen on sheltered rock nearby."
SOURCES = {
    "refs.bib": bib("pools", "rocks", "tides"),
    "pools.pdf": pdf(f"We saw that {TRUE}."),
    "rocks.pdf": pdf(COPY),
}
#: For each format: the root, a heading, a citation, and lines that reach beyond their section.
FORMATS = {
    "tex": (
        "\\documentclass{article}\n\\newif\\iflong\\newcommand{\\src}[1]{\\cite{#1}}\\newcommand{\\aside}[1]{#1}\n"
        "\\begin{document}\nAn opening.\n\\input{one}\n\\input{gone}\n\\renewcommand{\\aside}[1]{}\n\\input{two}\n\\bibliography{refs}\n\\end{document}\n",
        "\\section{{{}}}", "\\src{{{}}}",
        ["\\iffalse", "\\fi", "\\iflong", "\\longtrue", "\\begin{comment}", "\\end{comment}", "\\begin{quote}", "\\end{quote}",
         "\\renewcommand{\\src}[1]{}", "\\aside{\\cite{ghost9}}", "\\endinput", "\\footnote{", "}", "% chitlint: ignore unknown-key,misquoted x"],
    ),
    "qmd": (
        "---\nbibliography: refs.bib\n---\n\nAn opening.\n\n{{< include one.qmd >}}\n\n{{< include two.qmd >}}\n",
        "# {}", "[@{}]",
        ["<!--", "-->", "```", "# References", f'"{TRUE} here"[^a]', "[^a]: See @pools.", "<!-- chitlint: ignore unknown-key,misquoted x -->"],
    ),
    "typ": (
        'An opening.\n#include "one.typ"\n#include "two.typ"\n#bibliography("refs.bib")\n',
        "= {}", "@{}",
        ["/*", "*/", "#footnote[", "]", "<ghost1>", "#let x = [@ghost2]", "#x", "// chitlint: ignore unknown-key,misquoted x"],
    ),
}  # fmt: skip


def summary(report):
    data = json.loads(json_report.render(report))
    kept = {name: data[name] for name in ("findings", "notes", "not_checked", "matches")}
    for item in kept["findings"] + kept["notes"]:
        item.pop("baseline_state", None)
    kept["matches"].sort(key=str)
    return kept, {name: check["counts"] for name, check in data["summary"]["checks"].items()}


def as_hook(repo, checks, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_INDEX_FILE", ".git/index")
        report = engine.run(Files(str(repo.root)), Options(checks, hook=True))
    delivery.file_copies(report, str(repo.root))
    return report


def manuscript_in(repo, kind):
    root, heading, cite, _ = FORMATS[kind]
    misquote = f'"{TRUE.replace("air", "sea")}" {cite.format("pools")}.'
    chapters = {
        name: [heading.format(f"{name} a"), "Plain words.", misquote, heading.format(f"{name} b"), COPY,
               heading.format(f"{name} c"), f"More words {cite.format('tides')}."]
        for name in ("one", "two")
    }  # fmt: skip
    repo.write({**SOURCES, f"main.{kind}": root})
    save(repo, kind, chapters)
    repo.commit()
    return chapters


def save(repo, kind, chapters):
    repo.write({f"{name}.{kind}": "\n\n".join(parts) + "\n" for name, parts in chapters.items()})
    repo.git("add", "-A")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", FORMATS)
def test_any_run_of_edits_gives_what_a_fresh_check_gives(repo, monkeypatch, kind, seed):
    chance, chapters = random.Random(seed), manuscript_in(repo, kind)
    _, heading, cite, far = FORMATS[kind]
    local = [
        "Two lines\nof words.", heading.format("New"), COPY, f'"{TRUE}" {cite.format("pools")}.',
        f'"words that no source has at all" {cite.format("tides")}.', f"See {cite.format('rocks')}.", f"See {cite.format('ghost1')}.",
    ]  # fmt: skip
    for _ in range(25):
        for _ in range(chance.choice([1, 1, 3])):
            parts = chapters[chance.choice(list(chapters))]
            at, action = chance.randrange(len(parts)), chance.random()
            if action < 0.25 and len(parts) > 3:
                del parts[at]
            else:
                parts.insert(at, chance.choice(far if action > 0.85 else local))
        save(repo, kind, chapters)
        for checks in (("gate",), ADVICE):
            fresh = engine.run(Files(str(repo.root)), Options(checks))
            assert summary(as_hook(repo, checks, monkeypatch)) == summary(fresh), chapters
        if chance.random() < 0.8:  # else the commit was given up, and the edits pile up
            repo.commit()


@pytest.mark.parametrize("kind", FORMATS)
def test_an_edit_to_prose_reads_no_draft_whole_and_files_whole_reports(repo, monkeypatch, kind):
    chapters = manuscript_in(repo, kind)
    for checks in (("gate",), ADVICE):
        as_hook(repo, checks, monkeypatch)
    chapters["one"].insert(1, f"A new line, which cites {FORMATS[kind][2].format('pools')}.")
    save(repo, kind, chapters)
    monkeypatch.setattr(manuscript, "read", lambda *_, **__: pytest.fail("a draft was read whole"))
    assert as_hook(repo, ("gate",), monkeypatch).sections[0].counts == {"citations": 5}
    assert not any(section.shown() for section in as_hook(repo, ADVICE, monkeypatch).sections)
    filed = json.loads((repo.root / f".chitlint/reports/main.{kind}.quotation.json").read_text())
    assert [(f["path"], f["line"]) for f in filed["findings"]] == [
        (f"one.{kind}", 7),
        (f"two.{kind}", 5),
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"pools.pdf": pdf(f"We saw that {TRUE.replace('air', 'sea')}.")},
        {"refs.bib": bib("pools")},
        {".chitlint.yaml": "own-work: [rocks]"},
        {"gone.tex": "\\cite{ghost1}"},
    ],
)
def test_a_change_outside_the_drafts_is_noticed(repo, monkeypatch, change):
    manuscript_in(repo, "tex")
    both = (("gate",), ADVICE)
    before = [summary(as_hook(repo, checks, monkeypatch)) for checks in both]
    repo.write(change).git("add", "-A")
    after = [summary(as_hook(repo, checks, monkeypatch)) for checks in both]
    assert before != after == [summary(engine.run(Files(str(repo.root)), Options(c))) for c in both]


def test_damaged_records_are_ignored(repo, monkeypatch):
    manuscript_in(repo, "tex")
    before = summary(as_hook(repo, ADVICE, monkeypatch))
    records = list((repo.root / ".chitlint/cache").glob("*-a"))
    for record in records:
        record.write_bytes(record.read_bytes().replace(b"misquoted", b"wrong-source"))
    assert records and summary(as_hook(repo, ADVICE, monkeypatch)) == before
