"""Accuracy and speed of what needs models, through the command line: ``tox -e enrichment``."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import exploring
import labelled
import pan
import papers
import restated
from sklearn.metrics import f1_score, roc_auc_score

READINGS = ("supported", "contradicted", "falls_short", "not_addressed")


def labelled_sets(work: Path, nli: str | None = None) -> None:
    """A claim that chitlint passes over counts as supported, with a middling score."""
    papers.heading(
        "dev part",
        "macro-F1",
        "macro-F1, three verdicts as they are",
        "AUC",
        *(f"findings on the {label}" for label in ("first label", "second", "third")),
    )
    for name, title in labelled.SETS.items():
        claims = labelled.rows(f"{name}_dev")
        labelled.project(work / name, name, claims)
        (work / name / ".chitlint.yaml").write_text(f"models:\n  nli: {nli}\n" if nli else "")
        report = papers.run(work / name, "support", "draft.md")
        rated = {labelled.row_at(item["line"]): item for item in report["ratings"]}
        flagged = {labelled.row_at(item["line"]) for item in report["findings"]}
        found = [rated.get(n, {"reading": "supported", "score": 0.5}) for n in range(len(claims))]
        truth = [labelled.LABELS[row["label"]] for row in claims]
        cells = [
            f1_score(truth, [labels[READINGS.index(i["reading"])] for i in found], average="macro")
            for labels in (labelled.LABEL_OF_READING[name], (0, 1, 2, 2))
        ]
        cells.append(roc_auc_score([label == 0 for label in truth], [i["score"] for i in found]))
        hit = Counter(truth[n] for n in flagged)
        shares = (f"{hit[label] / truth.count(label):.1%}" for label in range(3))
        papers.row(
            f"{title}, {len(rated)} of {len(claims)} judged", *(f"{c:.3f}" for c in cells), *shares
        )


def real_papers(work: Path) -> None:
    folder, groups = papers.library(work / "papers"), restated.groups()
    papers.heading("claims on the real papers", "number", "support flags", "called supported")
    for label, items in groups.items():
        said = papers.check(folder, "support", [f"{papers.escape(t)} [@{k}]." for k, t in items])
        flagged = sum(bool(item["findings"]) for item in said)
        supported = said[0]["summary"]["supported"]
        papers.row(
            label, len(items), f"{flagged / len(items):.1%}", f"{supported / len(items):.1%}"
        )


def paraphrase(work: Path) -> None:
    """Each PAN pair is a project. They are embedded in this process, to load the model once."""
    from chitlint.base.files import Files
    from chitlint.base.models import DEFAULTS
    from chitlint.enrich import embed_stage
    from chitlint.enrich.job import Job
    from chitlint.enrich.models import Models
    from chitlint.project.project import Project
    from chitlint.run.engine import Run
    from chitlint.run.options import Options

    models = Models(DEFAULTS, "")
    papers.heading("PAN 2013, held out", "tier", "PlagDet", "precision", "recall", "granularity")
    for kind in ("translation", "summary"):
        found: dict[str, list] = {"without": [], "with": []}
        for number, row in enumerate(pan.rows(kind, "held out")):
            folder = work / "pan" / kind / str(number)
            shutil.rmtree(folder / ".chitlint", ignore_errors=True)
            found["without"].append((pan.truth(row), pan.detect(folder, row)))
            run = Run(Project(Files(str(folder))), Options(()), ["draft.md"], ["verbatim"])
            (context,) = run.contexts
            context.shelf = run.shelf()
            job = Job(context.shelf, list(context.library.entries.values()), [context])
            job.models = models
            embed_stage.run(job)
            found["with"].append((pan.truth(row), pan.detect(folder, row)))
        for tier, pairs in found.items():
            papers.row(kind, tier, *(f"{value:.3f}" for value in pan.plagdet(pairs)))


def between_papers(work: Path) -> None:
    """Each paper's text against the other papers. Every finding counts as false."""
    folder = papers.library(work / "papers")
    entries = (folder / "library.bib").read_text().split("\n\n")
    drafts = {key: f"drafts/{number}.md" for number, key in enumerate(papers.manifest())}
    (folder / "drafts").mkdir(exist_ok=True)
    for key, path in drafts.items():
        (folder / f"not-{key}.bib").write_text(
            "\n\n".join(e for e in entries if f"{{{key}," not in e)
        )
        text = (" ".join(s["text"] for s in paragraph) for paragraph in papers.paragraphs(key))
        body = "\n\n".join(f"\\ {papers.escape(paragraph)}" for paragraph in text)
        (folder / path).write_text(f"---\nbibliography: not-{key}.bib\n---\n\n{body}\n")
    papers.run(folder, "enrich", "--stages", "embed")
    report = papers.run(folder, "verbatim", "drafts")
    summary, count = report["summary"]["checks"]["verbatim"], len(report["findings"])
    assert "close-paraphrase" in summary["tiers_run"] and not summary["sources_not_embedded"]
    papers.heading(
        "each paper against the others: words", "findings, all tiers", "per 10,000 words"
    )
    papers.row(f"{summary['words']:,}", count, f"{count / summary['words'] * 10_000:.2f}")
    shutil.rmtree(folder / "drafts")
    for key in drafts:
        (folder / f"not-{key}.bib").unlink()


def speed(work: Path) -> None:
    """Against one pipeline call for each of the passages that chitlint retrieves for a claim."""
    import timing
    import transformers

    from chitlint.base.files import Files
    from chitlint.base.models import DEFAULTS
    from chitlint.checks import citing
    from chitlint.enrich import hub, judging, support_stage
    from chitlint.enrich.job import Job
    from chitlint.project.project import Project
    from chitlint.run.engine import Run
    from chitlint.run.options import Options

    folder, claims = work / "speed", labelled.rows("scifact_dev")[::3]
    labelled.project(folder, "scifact", claims)
    shutil.rmtree(folder / ".chitlint", ignore_errors=True)
    subprocess.run(
        timing.chitlint("enrich", "--stages", "embed"), cwd=folder, check=True, capture_output=True
    )
    ours, memory = timing.timed(timing.chitlint("support"), folder)
    ratings = {labelled.row_at(r["line"]): r for r in papers.run(folder, "support")["ratings"]}
    run = Run(Project(Files(str(folder))), Options(()), ["draft.md"], ["support"])
    (context,) = run.contexts
    context.shelf = run.shelf()
    given = [
        (s, citing.works(s, context)[0].sources[0]) for s in citing.statements_of(context.document)
    ]
    cases = judging.Judge(Job(context.shelf, [], []), support_stage.TOP_K).retrieve(given)
    start, plain = time.perf_counter(), []
    model = transformers.pipeline(
        "text-classification", hub.fetch(DEFAULTS["nli"], ""), dtype="float32"
    )
    for case in cases:
        texts = (case.source.sentence_texts[at] for at in case.candidates)
        answers = [model({"text": text, "text_pair": case.claim}) for text in texts]
        best = max(answers, key=lambda answer: (answer["label"] != "neutral", answer["score"]))
        plain.append(("entailment", "contradiction", "neutral").index(best["label"]))
    theirs, truth = time.perf_counter() - start, [labelled.LABELS[row["label"]] for row in claims]
    said = [min(2, READINGS.index(ratings[n]["reading"])) for n in range(len(claims))]
    papers.heading(f"{len(claims)} SciFact claims", "citations a second", "macro-F1", "peak memory")
    for label, seconds, labels, peak in (
        ("`chitlint support`, start-up included", ours, said, f"{memory:,.0f} MB"),
        ("one pipeline call for each passage", theirs, plain, ""),
    ):
        papers.row(
            label,
            f"{len(claims) / seconds:.2f}",
            f"{f1_score(truth, labels, average='macro'):.3f}",
            peak,
        )
    papers.row("ratio (target 3)", f"{theirs / ours:.2f}", "", "")


PARTS = {
    f.__name__: f
    for f in (
        labelled_sets,
        real_papers,
        between_papers,
        paraphrase,
        speed,
        exploring.topics,
        exploring.search,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PARTS))
    parser.add_argument("--keep", type=Path, help="keep the enriched projects in this folder")
    parser.add_argument("--nli", metavar="NAME@REVISION", help="judge the labelled sets with this")
    arguments = parser.parse_args()
    papers.require()
    PARTS["labelled_sets"] = partial(labelled_sets, nli=arguments.nli)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.names or PARTS:
            PARTS[name](arguments.keep or Path(scratch))
    return 0


if __name__ == "__main__":
    sys.exit(main())
