"""Keywords, topics and search by meaning, on a small invented library."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from support import Repo, bib, markdown

from chitlint.enrich import clustering

SUBJECTS = {
    "pool": "Tide pools warm on the rocky shore. Snails and barnacles in tide pools suffer from heat.",
    "violin": "The violin varnish of Cremona was studied. Violin varnish changes the tone of the wood.",
    "bank": "The central bank raised interest rates. Inflation fell after the central bank acted.",
}
EXTRAS = ["It was seen in winter too.", "We measured it for years.", "The old records agree."]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    texts = {
        f"{name}{n}": f"{text} {extra}"
        for name, text in SUBJECTS.items()
        for n, extra in enumerate(EXTRAS)
    }
    refs = bib(*list(texts)[1:]) + bib("pool0", title="<img src=x onerror=alert(1)> pools")
    project = Repo(tmp_path_factory.mktemp("topics")).write(
        {f"{k}.txt": t for k, t in texts.items()}
    )
    seeds = "topics: [monetary policy and inflation, volcanoes on Mars]"
    project.write(
        {
            "refs.bib": refs,
            "a.md": markdown("# Hot tide pools\n\nHot [@pool0]."),
            ".chitlint.yaml": seeds,
        }
    )
    assert "no topics" in project.run("chitlint", "topics").text
    assert project.run("chitlint", "enrich", "--stages", "embed,keywords,topics").code == 0
    return project


def test_clusters_and_seeds_are_one_set_that_is_the_same_each_time(library, tmp_path):
    data = library.check("topics").data
    topics = {topic["label"]: sorted(topic["keys"]) for topic in data["topics"]}
    assert topics.pop("monetary policy and inflation") == ["bank0", "bank1", "bank2"]
    assert topics.pop("volcanoes on Mars") == []
    assert sorted((keys, label.lower().partition(",")[0]) for label, keys in topics.items()) == [
        (["pool0", "pool1", "pool2"], "tide pools"),
        (["violin0", "violin1", "violin2"], "violin varnish"),
    ]
    assert data["sources"]["bank1"]["keywords"][0] == "central bank"
    again = Repo(
        shutil.copytree(
            library.root, tmp_path / "again", ignore=shutil.ignore_patterns(".chitlint")
        )
    )
    again.run("chitlint", "enrich", "--stages", "embed,keywords,topics")
    assert again.check("topics").data == data


def test_sources_beyond_the_sample_join_the_nearest_cluster(monkeypatch):
    monkeypatch.setattr(clustering, "_SAMPLE", 16)
    vectors = np.eye(8)[np.arange(60) % 4] + np.random.default_rng(0).normal(0, 0.05, (60, 8))
    found = sorted(map(sorted, clustering.clusters(vectors)))
    assert found == [list(range(first, 60, 4)) for first in range(4)]


def test_too_few_sources_is_skipped_with_the_reason(folder):
    folder.write({"refs.bib": bib("a"), "a.txt": SUBJECTS["pool"]})
    stage = folder.check("enrich", "--stages", "topics").data["stages"]["topics"]
    assert stage["status"] == "skipped" and "need 6" in stage["message"]


def test_search_and_discover_go_by_meaning_and_coverage_names_what_is_untouched(library):
    assert library.check("search", "fiddle lacquer", "--no-models").data["results"] == []
    found = library.check("discover", "lacquer on a fiddle or other string instrument").data
    assert {source["key"][:-1] for source in found["sources"]} == {"violin"}
    (note,) = library.check("coverage", "--no-models").data["notes"]
    assert note["rule"] == "untouched-topic" and len(note["topics"]) == 2


def test_topics_travel_only_with_all_their_sources(library, folder):
    library.run("chitlint", "corpus", "export", str(folder.root / "all.gz"))
    library.run("chitlint", "corpus", "export", "--tracked-only", str(folder.root / "none.gz"))
    folder.write({"refs.bib": (library.root / "refs.bib").read_text()})
    for name, code in (("none.gz", 2), ("all.gz", 0)):
        assert folder.run("chitlint", "corpus", "import", name).code == 0
        assert folder.run("chitlint", "topics").code == code


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_map_in_chromium(library, tmp_path):
    library.run("chitlint", "topics", "--format", "html", "--output", str(tmp_path / "map.html"))
    with sync_playwright() as playwright:
        page, events = (
            playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
            [],
        )
        for kind in ("request", "console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto((tmp_path / "map.html").as_uri())
        page.locator(".map circle.cited").click()
        assert "<img src=x" in page.locator(".topic:target").inner_text()
        page.fill("input", "varnish")
        assert (
            page.inner_text("output") == "1 of 4 shown" and page.locator(".map .off").count() == 3
        )
        assert events == [(tmp_path / "map.html").as_uri()]
