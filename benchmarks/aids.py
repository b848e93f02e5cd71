"""The review aids that need no model."""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path

import labelled
import papers
import restated

#: A citation as the papers print it. Superscript numbers, which are flattened, are left in.
_PRINTED = re.compile(r"\s*\[[\d\s,;–−-]+\]|\s*\([^()]*(?:1[6-9]|20)\d\d[^()]*\)|\s*\([\d\s,–-]+\)")


def provenance(folder: Path, seed: int, failures: list[str]) -> None:
    """Sources are abstracts alone, with no title."""
    abstracts = {source["id"]: source for source in labelled.rows("scifact_sources")}
    papers.heading("SciFact", "claims with evidence", "a labelled sentence is in the top 3")
    for part in ("train", "dev"):
        claims = [row for row in labelled.rows(f"scifact_{part}") if row["evidence"]]
        project = folder.parent / f"provenance-{part}"
        labelled.project(project, "scifact", claims, titles=False)
        rated = {
            labelled.row_at(r["line"]): r for r in papers.run(project, "provenance")["ratings"]
        }
        hits = 0
        for number, row in enumerate(claims):
            sentences = abstracts[row["source_ids"][0]]["sentences"]
            wanted = [" ".join(sentences[at].split()) for group in row["evidence"] for at in group]
            shown = [passage["text"] for passage in rated.get(number, {}).get("passages", [])]
            hits += any(a in b or b in a for a in wanted for b in shown)
        papers.row(part, len(claims), f"{hits / len(claims):.1%}")
    papers.heading(
        "claims on the real papers",
        "number",
        "wording found",
        "weak",
        "no support found",
        "findings",
    )
    for label, items in restated.groups().items():
        said = papers.check(folder, "provenance", [f"{papers.escape(t)} [@{k}]." for k, t in items])
        counts = [
            said[0]["summary"][band] for band in ("wording_found", "weak", "no_support_found")
        ]
        counts.append(sum(bool(item["findings"]) for item in said))
        papers.row(label, len(items), *(f"{count / len(items):.0%}" for count in counts))


def _draft(key: str, *, cited: bool) -> tuple[str, dict[int, dict]]:
    """A paper with a sentence on each line, and what is on each line."""
    lines, sentences, heading = ["---", "bibliography: library.bib", "---"], {}, None
    for paragraph in json.loads((papers.PAPERS / f"truth/{key}.json").read_text())["paragraphs"]:
        if heading != paragraph["section"]:
            heading = paragraph["section"]
            lines += ["", f"# {papers.escape(heading)}"] * bool(heading)
        lines.append("")
        for sentence in paragraph["sentences"]:
            text = papers.escape(
                _PRINTED.sub("", sentence["text"]) if sentence["cites"] else sentence["text"]
            )
            text = re.sub(r"(?<=[a-z)][.,])\d[\d,–-]*(?= |$)", "", text).lstrip("-+:> ")
            text = re.sub(r"^(\d+)([.)])", r"\1\\\2", text)
            lines.append(
                f"{text.removesuffix('.')} [@{key}]." if cited and sentence["cites"] else text
            )
            sentences[len(lines)] = sentence | {"section": heading}
    return "\n".join(lines) + "\n", sentences


def uncited(folder: Path, seed: int, failures: list[str]) -> None:
    """Every second paper is held out. Headings have no levels, as the truth files give none."""
    papers.heading(
        "papers",
        "sentences",
        "flagged as published",
        "the worst paper",
        "cited sentences of introductions",
        "flagged with no citations",
    )
    keys = list(papers.manifest())
    for part, chosen in (("tuning", keys[0::2]), ("held out", keys[1::2])):
        counts, worst = Counter(), 0.0
        for key in chosen:
            flagged = {}
            for cited in (True, False):
                text, sentences = _draft(key, cited=cited)
                (folder / "draft.md").write_text(text)
                flagged[cited] = {
                    f["line"] for f in papers.run(folder, "uncited", "draft.md")["findings"]
                }
            wanted = {
                line
                for line, sentence in sentences.items()
                if sentence["cites"]
                and re.search("(?i)introduction|background", sentence["section"])
            }
            counts.update(all=len(sentences), flagged=len(flagged[True]), wanted=len(wanted))
            counts.update(found=len(wanted & flagged[False]))
            worst = max(worst, len(flagged[True]) / len(sentences))
            for kind, found in (("flagged", flagged[True]), ("missed", wanted - flagged[False])):
                failures += [
                    f"uncited, {part}: {kind}: {sentences[n]['section']}: {sentences[n]['text']}"
                    for n in found
                    if n in sentences
                ]
        shares = counts["flagged"] / counts["all"], worst, counts["found"] / counts["wanted"]
        papers.row(
            part,
            f"{counts['all']:,}",
            f"{shares[0]:.1%}",
            f"{shares[1]:.1%}",
            counts["wanted"],
            f"{shares[2]:.1%}",
        )
