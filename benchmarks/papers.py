"""The open-access test papers. The publisher's XML is the truth; chitlint reads the PDF."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
PAPERS = SHARED / "papers"


def require() -> None:
    if not PAPERS.is_dir():
        sys.exit("This needs the test papers in ../shared/papers, which is absent.")


def manifest() -> dict[str, dict[str, Any]]:
    return {paper["key"]: paper for paper in json.loads((PAPERS / "manifest.json").read_text())}


def paragraphs(key: str) -> list[list[dict[str, Any]]]:
    truth = json.loads((PAPERS / "truth" / f"{key}.json").read_text())
    return [paragraph["sentences"] for paragraph in truth["paragraphs"]]


def sentences(key: str, *, plain: bool | None = True, shortest: int = 6) -> list[str]:
    """Those with no maths, cross-reference or superscript; the others; or with None, all."""
    return [
        sentence["text"]
        for paragraph in paragraphs(key)
        for sentence in paragraph
        if plain in (None, sentence["plain"]) and len(sentence["text"].split()) >= shortest
    ]


def escape(text: str) -> str:
    """Markdown that shows *text*."""
    return re.sub(r"([\\`*_\[\]<>$@^~#&|{])", r"\\\1", " ".join(text.split()))


def library(folder: Path) -> Path:
    shutil.copytree(
        PAPERS / "pdf", folder / "pdf", dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    shutil.copyfile(PAPERS / "library.bib", folder / "library.bib")
    (folder / "pdf").chmod(0o755)
    return folder


def check(folder: Path, name: str, items: list[str], *options: str, head: str = "") -> list[dict]:
    """Run a check on a draft with one paragraph for each item; give what it said of each."""
    front = f"---\nbibliography: library.bib\n{head}\n---\n\n"
    (folder / "draft.md").write_text(front + "\n\n".join(items) + "\n")
    report = run(folder, name, "draft.md", *options)
    said: list[dict] = [
        {"item": item, "summary": report["summary"]["checks"][name]} for item in items
    ]
    for kind in ("findings", "not_checked", "matches"):
        for entry in said:
            entry[kind] = []
        for record in report[kind]:
            if record["path"] != "draft.md" or not record["line"]:
                raise RuntimeError(record)
            said[(record["line"] - front.count("\n") - 1) // 2][kind].append(record)
    return said


def run(folder: Path, *arguments: str) -> Any:
    command = [str(Path(sys.executable).parent / "chitlint"), *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
