"""Floors on accuracy with the real papers. ``benchmarks/accuracy.py`` gives the full figures."""

import accuracy
import papers
import pytest
import reuse


@pytest.fixture(scope="module")
def library(shared, tmp_path_factory):
    return papers.library(tmp_path_factory.mktemp("papers"))


@pytest.mark.parametrize("columns", [1, 2])
def test_the_publishers_own_sentences_match(library, columns):
    keys = {key for key, paper in papers.manifest().items() if paper["columns"] == columns}
    outcomes = accuracy.quote(
        library, [item for item in accuracy.true_quotations() if item[0] in keys]
    )
    assert outcomes.count("match") >= 0.995 * len(outcomes) > 500
    assert outcomes.count("misquoted") <= 0.001 * len(outcomes)


@pytest.mark.parametrize("kind", ["word", "number"])
def test_altered_sentences_are_called_misquoted(library, kind):
    outcomes = accuracy.quote(library, accuracy.altered_quotations(kind, seed=1, most=400))
    assert outcomes.count("misquoted") >= 0.95 * len(outcomes) > 300
    assert outcomes.count("match") <= 0.01 * len(outcomes)


def test_every_paper_is_found_by_doi_or_title_alone(library, folder):
    keys = list(papers.manifest())
    for number, key in enumerate(keys):
        folder.write({f"pdfs/{number}.pdf": (library / f"pdf/{key}.pdf").read_bytes()})
    lines = (library / "library.bib").read_text().splitlines(keepends=True)
    for dropped in (("  file",), ("  file", "  doi"), ("  file", "  title")):
        folder.write({"refs.bib": "".join(line for line in lines if not line.startswith(dropped))})
        (folder.root / ".chitlint/corpus.sqlite").unlink(missing_ok=True)
        rows = folder.check("corpus", "status").data["entries"]
        assert {row["key"]: row["file"] for row in rows} == {
            key: f"pdfs/{n}.pdf" for n, key in enumerate(keys)
        }


def test_copied_and_changed_passages_are_found(library):
    failures = []
    reuse.copies(library, 1, failures)
    assert sum(line.startswith("copied") for line in failures) <= 10
    assert sum(line.startswith("one word") for line in failures) <= 50
