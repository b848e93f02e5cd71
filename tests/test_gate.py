"""The gate, on what the compilers' cases do not cover."""

import os

import pytest
from support import bib, latex, markdown

REFS = {"refs.bib": bib("ponds2019", "tides2020")}


def errors(outcome):
    return [(f["rule"], f.get("key")) for f in outcome.findings if f["level"] == "error"]


def test_names_the_place_the_nearest_key_and_the_ways_out(folder):
    folder.write({**REFS, "a.md": markdown("Größe [@ponds2091].")})
    outcome = folder.check("gate")
    assert outcome.code == 1
    assert outcome.pick("line", "column", "end_column", "suggestions") == [
        (5, 9, 18, ["ponds2019"])
    ]
    text = folder.run("chitlint-gate").text
    assert all(way in text for way in ("allow-keys", "exclude", "chitlint: ignore"))


@pytest.mark.parametrize(
    ("body", "preamble", "unknown"),
    [
        (r"\cite<see>[p.~1]{a} \citeA{b} \cite<2->{c}", "", "abc"),
        (r"\volcite[see]{3}[12]{a} \Volcites{1}{b}{2}[4]{c}", "", "abc"),
        (r"\begin{displaycquote}[4]{a} Text \end{displaycquote}", "", "a"),
        (r"\foreignblockcquote{german}{a}{So \cite{b}}", "", "ab"),
        (r"\both{a}{b}", r"\newcommand{\both}[2]{\cite{#1} and \citep[x][]{#2}}", "ab"),
        (r"\poss{a}", r"\newcommand{\poss}[1]{\citeauthor{#1}'s (\citeyear{#1})}", "a"),
        (r"\outer{a}", r"\newcommand{\outer}[1]{\inner{#1}}\def\inner#1{\cite{#1}}", "a"),
        (r"\ct[3]{a}", r"\newcommand{\ct}{\citet}", "a"),
        (r"\x[p]{a}", r"\NewDocumentCommand{\x}{s O{} m}{\cite[#2]{#3}}", "a"),
        (r"\cite{a}", r"\let\old\cite\renewcommand{\cite}[1]{\textbf{\old{#1}}}", "a"),
        (r"\b{\b{\cite{a}}}", r"\renewcommand{\b}[1]{\textbf{#1}}", "a"),
        (r"\mine", r"\newcommand{\mine}{\cite{a}}\newcommand{\unused}{\cite{b}}", "a"),
        (r"\cut{\cite{a}} \cite{b}", r"\newcommand{\cut}[1]{}", "b"),
        (r"\loop \cite{a}", r"\def\loop{\loop\loop}", "a"),
        (r"\iffalse \ifx\p\q \cite{a} \fi \cite{b} \else \cite{c} \fi", "", "c"),
        (r"\iftrue \cite{a} \else \cite{b} \fi $p \iff q$ \cite{c}", "", "ac"),
        (r"\iflong \cite{a} \else \cite{b} \fi", r"\newif\iflong\longfalse", "b"),
        (r"\iflong \cite{a} \else \cite{b} \fi", r"\newif\iflong\longtrue", "a"),
        (r"\url{http://example.org/a%20b} \cite{a} \\% \cite{b}", "", "a"),
        (r"\mintinline{tex}{\cite{a}} \string\cite{b} \citestyle{c} \cite{d}", "", "d"),
        (r"\begin{code}\cite{a}\end{code} \cite{b}", r"\lstnewenvironment{code}{}{}", "b"),
        (r"\citeown{a}", r"\newcites{own}{Own work}", "a"),
        (r"\cite{ponds2019} \cite{Ponds2019}", "", ["Ponds2019"]),
        (r"\cite{Ponds2019}", r"\usepackage[backend=bibtex]{biblatex}", ""),
    ],
)
@pytest.mark.parametrize("command", ["gate", "check"])
def test_latex(folder, body, preamble, unknown, command):
    outcome = folder.write({**REFS, "a.tex": latex(body, preamble)}).check(command)
    assert errors(outcome) == [("unknown-key", key) for key in unknown]


@pytest.mark.parametrize(
    ("name", "body", "unknown"),
    [
        ("a.md", "@{odd/key!} and [-@b, p. 3; @c]", ["odd/key!", "b", "c"]),
        ("a.md", "Text^[A note on @a.] and[^n].\n\n[^n]: See @b.\n\n    More @c.", "abc"),
        ("a.md", "Text <!-- @a\n\n@b --> and \\textbf{@c} @d", "d"),
        (
            "a.md",
            "\\begin{table}\n@a\n\n@b\n\\end{table}\n\n<style>\n@media x\n</style>\n\n@c",
            "c",
        ),
        ("a.md", "a.  Item\n\n    More @a.\n\n(@ex) Example\n\n    More @b and @ex.", "ab"),
        ("a.md", "```\nnever closed @a", "a"),
        ("a.md", 'A [span]{.x title="@a"}, $5 or US$6 [@b]', "b"),
        ("a.md", "[@a]: colon\n\n[text @b](http://example.org/@c d)", "ab"),
        ("a.md", "@fig-one is a key without Quarto.", ["fig-one"]),
        ("a.qmd", '```{r}\n#| fig-cap: "After @a"\nx@b\n```\n\n{{< meta @c >}}', "a"),
        ("a.Rmd", "See \\@ref(fig:x), `r x@y` and [@a].\n\n```{r x, echo=FALSE}\n@b\n```", "a"),
    ],
)
@pytest.mark.parametrize("command", ["gate", "check"])
def test_markdown(folder, name, body, unknown, command):
    outcome = folder.write({**REFS, name: markdown(body)}).check(command)
    assert errors(outcome) == [("unknown-key", key) for key in unknown]


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "[@x]", "metadata.yaml": "---\nbibliography: lib/b.bib\n...\n"},
        {"c/a.qmd": "[@x]", "_quarto.yml": "format:\n  pdf:\n    bibliography: lib/b.bib\n"},
        {"01.Rmd": "[@x]", "index.Rmd": "---\nbibliography: [lib/b.bib]\n---\n"},
        {"a.md": "[@x]\n\n---\nbibliography: lib/b.bib\n---\n"},
        {"a.tex": "\\documentclass{own}\\cite{x}", "own.cls": "\\addbibresource{lib/b.bib}"},
        {"a.md": markdown("[@x]"), ".chitlint.yaml": "bibliography: lib/b.bib"},
    ],
)
def test_finds_the_declared_bibliography_and_no_other(folder, files):
    folder.write({**files, "lib/b.bib": bib("x"), "other.bib": bib("y")})
    assert folder.check("gate").code == 0
    draft = next(iter(files))
    folder.write({draft: files[draft].replace("x]", "y]").replace("{x}", "{y}")})
    assert errors(folder.check("gate")) == [("unknown-key", "y")]


def test_a_chapter_alone_uses_its_root(repo):
    root = latex(r"\input{c/one}\input{c/two}\cite{root}", r"\def\src#1{\cite{#1}}")
    chapters = {"c/one.tex": r"\src{ponds2019,old}", "c/two.tex": r"\cite{two}"}
    repo.commit({**REFS, **chapters, "old.bib": bib("old"), "main.tex": root})
    assert repo.check("gate", "one.tex", cwd="c").pick("key", "path") == [("old", "c/one.tex")]
    assert len(repo.check("gate").findings) == 3
    assert len(repo.check("gate", "refs.bib").findings) == 3


def test_an_r_markdown_child_and_an_include_cycle(folder):
    folder.write({**REFS, "a.Rmd": markdown('```{r child="b.Rmd"}\n```'), "b.Rmd": "[@x]"})
    folder.write({"m.tex": latex(r"\input{n}"), "n.tex": r"\input{m}\input{n}\cite{y}"})
    assert folder.check("gate").pick("key", "path") == [("x", "b.Rmd"), ("y", "n.tex")]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": latex(""), "old.tex": r"\cite{x}"},
        {"a.tex": latex(r"\src{x} \cite{\name}", r"\def\src#1{\cite{lib:#1}}")},
        {"a.md": markdown("[@doi:10.5555/x; @tag:y]")},
        {"a.Rmd": "---\nbibliography: [refs.bib, packages.bib]\n---\n[@R-base]"},
        {"a.qmd": markdown(""), "_unused.qmd": "[@x]"},
        {"meeting.md": "Ask @someone about this."},
    ],
)
def test_only_warns_when_it_is_not_sure(folder, files):
    outcome = folder.write({**REFS, **files}).check("gate")
    assert outcome.code == 0
    assert set(outcome.pick("rule", "level")) == {("unknown-key", "warning")}


def test_a_leftover_blocks_when_it_is_named_or_being_committed(repo):
    repo.commit({**REFS, "a.tex": latex(""), "old.tex": r"\cite{x}"})
    assert repo.check("gate", "old.tex").code == 1
    assert repo.check("gate", GIT_INDEX_FILE=".git/index").code == 0
    repo.write({"old.tex": r"More \cite{x}"}).git("add", "old.tex")
    assert repo.check("gate", GIT_INDEX_FILE=".git/index").code == 1


def test_an_include_that_cannot_be_followed_is_reported(folder):
    outcome = folder.write({**REFS, "a.tex": latex(r"\input{gone}\input{\dir/x}")}).check("gate")
    assert (outcome.code, outcome.summary("gate")["status"]) == (0, "incomplete")
    assert len(outcome.reasons) == 2


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": markdown("[@TODO-find]"), ".chitlint.yaml": "allow-keys: ['TODO*']"},
        {"old/a.md": markdown("[@x]"), ".chitlint.yaml": "exclude: [old/]"},
        {"a.md": markdown("[@x] <!-- chitlint: ignore unknown-key in press -->")},
        {"a.md": markdown("[@x] and, after a reflow,\nmore <!-- chitlint: ignore unknown-key -->")},
        {"a.tex": latex("% chitlint: ignore unknown-key in press\nText\n\\cite{x}")},
    ],
)
def test_the_ways_out(folder, files):
    outcome = folder.write({**REFS, **files}).check("gate")
    assert (outcome.code, outcome.findings) == (0, [])
    assert outcome.data["summary"]["silenced"] == ("ignore" in "".join(files.values()))


def test_an_ignore_comment_reaches_no_further_and_no_other_rule(folder):
    body = "\\cite{a} % chitlint: ignore unknown-key\n\\cite{b} % chitlint: ignore misquoted"
    assert errors(folder.write({**REFS, "a.tex": latex(body)}).check("gate")) == [
        ("unknown-key", "b")
    ]


def test_what_is_not_a_draft(repo):
    names = [
        "README.md",
        "CLAUDE.md",
        ".github/x.md",
        "ponds2019.md",
        "a.dossier/scope.md",
        "sources/s.md",
    ]
    repo.commit({**REFS, **dict.fromkeys(names, "[@x]")}).write({"untracked.md": "[@x]"})
    repo.run("chitlint-gate", "--format", "markdown", "--output", "report.md")
    repo.git("add", "report.md")
    outcome = repo.run("chitlint-gate")
    assert outcome.code == 0
    assert "no draft was found" in outcome.text
    repo.write({"README.md": markdown("[@x]")})
    assert repo.check("gate").pick("path") == [("README.md",)]


def test_a_configured_folder_is_read_though_git_ignores_it(repo):
    repo.commit({**REFS, ".gitignore": "d/", ".chitlint.yaml": "drafts: [d]", "d/a.md": "[@x]"})
    assert repo.check("gate").code == 1


def test_with_no_bibliography_only_citations_fail(folder):
    assert folder.write({"a.md": "Plain text."}).check("gate").code == 0
    assert errors(folder.write({"a.md": "Text [@x]."}).check("gate")) == [("unknown-key", "x")]


def test_a_missing_bibliography_fails_only_if_a_key_may_be_in_it(folder):
    outcome = folder.write({"a.md": markdown("[@x]")}).check("gate")
    assert (outcome.code, outcome.pick("rule", "line")) == (1, [("unreadable-bibliography", 2)])
    assert folder.write({"a.md": markdown("Nothing.")}).check("gate").code == 0


@pytest.mark.parametrize(
    ("broken", "line"),
    [("@book{x,\n title = {A}\n year = 1}\n", 2), ("@book{x,\n title = {A {B,\n year = 1}\n", 1)],
)
def test_a_broken_entry_hides_no_other_and_fails_only_if_cited(folder, broken, line):
    folder.write({"refs.bib": broken + bib("y"), "a.md": markdown("[@y]")})
    outcome = folder.check("gate")
    assert (outcome.code, outcome.pick("level", "path", "line")) == (
        0,
        [("warning", "refs.bib", line)],
    )
    outcome = folder.write({"a.md": markdown("[@x; @y]")}).check("gate")
    assert errors(outcome) == [("unreadable-bibliography", "x")]


def test_odd_but_valid_entries(folder):
    refs = (
        "@book{a,\n % note, with = signs\n title = {A},\n title = {B}}\n"
        "@ book {b, abstract = {50\n% of it}, note = {a@b{c}}}\nBy me@example{org}\n@misc{c}"
    )
    outcome = folder.write({"refs.bib": refs, "a.md": markdown("[@a; @b; @c]")}).check("gate")
    assert outcome.findings == []


@pytest.mark.parametrize(
    ("second", "cited", "code"), [("Tides", "x", 0), ("Limpets", "y", 0), ("Limpets", "x", 1)]
)
def test_duplicate_keys(folder, second, cited, code):
    refs = bib("x", title="Tides") + bib("x", title=second) + bib("y")
    outcome = folder.write({"refs.bib": refs, "a.md": markdown(f"[@{cited}]")}).check("gate")
    assert (outcome.code, outcome.pick("rule", "line")) == (code, [("duplicate-key", 5)])


def test_a_cited_key_in_two_files_for_different_works_fails(folder):
    folder.write(
        {"a.bib": bib("x", title="Tides"), "b.bib": bib("x", title="Limpets"), "a.md": "[@x]"}
    )
    assert errors(folder.check("gate")) == [("duplicate-key", "x")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_line_ends(folder, encoding):
    text = markdown("é [@x]").replace("\n", "\r\n")
    folder.write({"a.md": text.encode(encoding), "refs.bib": bib("é").encode("latin-1")})
    assert folder.check("gate").pick("line", "column") == [(5, 5)]


def test_an_undecodable_draft_fails_closed_and_names_the_encoding(folder):
    folder.write({**REFS, "a.tex": latex("Caf\xe9").encode("utf-16-le")})
    outcome = folder.run("chitlint-gate")
    assert outcome.code == 2
    assert "a.tex" in outcome.text and "UTF-8" in outcome.text
    assert folder.run("chitlint-quotation").code == 0


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (".chitlint.yaml", "exclude: []\nalow-keys: [x]", ".chitlint.yaml:2: `alow-keys`"),
        (".chitlint.yaml", "exclude: []\nsync-budget: soon", ".chitlint.yaml:2"),
        (".chitlint.yaml", "exclude: []\nfiles: a: b", ".chitlint.yaml:2"),
        (".chitlint.yaml", "version: 2", ".chitlint.yaml:1"),
        ("a.md", "---\ntitle: x\nbibliography: a: b\n---\n[@ponds2019]", "a.md:3"),
    ],
)
def test_broken_yaml_names_its_line(folder, name, text, said):
    folder.write({**REFS, "a.md": "[@ponds2019]", name: text})
    for hook, code in (("gate", 2), ("verbatim", 0)):
        outcome = folder.run(f"chitlint-{hook}")
        assert outcome.code == code
        assert said in outcome.text


def test_a_bibliography_that_git_lacks_is_noticed_at_commit_time(repo):
    repo.write({**REFS, "a.md": markdown("[@ponds2019]")}).git("add", "a.md")
    assert repo.check("gate", GIT_INDEX_FILE=".git/index").rules == ["untracked-bibliography"]
    repo.commit().git("rm", "-q", "--cached", "refs.bib")
    assert repo.check("gate", GIT_INDEX_FILE=".git/index").code == 1


def test_an_edited_bibliography_is_read_again(folder):
    folder.write({"refs.bib": bib("aaa"), "a.md": markdown("[@aaa]")})
    assert folder.check("gate").code == 0
    assert folder.write({"refs.bib": bib("bbb")}).check("gate").code == 1


def test_a_bibliography_is_read_again_though_its_size_and_date_are_kept(folder):
    path = folder.write({"refs.bib": bib("aaa"), "a.md": markdown("[@aaa]")}).root / "refs.bib"
    before = path.stat()
    assert [folder.check("gate").code for _ in range(4)] == [0] * 4
    path.write_text(bib("bbb"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [folder.check("gate").code for _ in range(4)] == [1] * 4


def test_a_named_folder_leaves_out_what_git_ignores(repo):
    repo.write({**REFS, ".gitignore": "out/", "p/a.md": "[@x]", "p/out/a.md": "[@y]"})
    assert repo.check("gate", "p").pick("key") == [("x",)]
    assert repo.check("gate", "p/out").pick("key") == [("y",)]


@pytest.mark.parametrize("text", ["See \\cite{x and more.", "\\begin{verbatim} \\cite{x}"])
def test_what_is_never_closed_is_not_called_clean(folder, text):
    assert "never closed" in folder.write({**REFS, "a.tex": text}).check("gate").reasons[0]
