"""Prints a report and files its copies."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from chitlint import reports
from chitlint.base import state
from chitlint.base.errors import Problem, describe
from chitlint.base.files import Files
from chitlint.base.findings import PERSISTING
from chitlint.project.project import find_root
from chitlint.reports.model import Report
from chitlint.run import engine, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.run.options import Options

_MOST_PICTURES = 200
_FILED = {"sarif": "sarif", "json": "json", "markdown": "md"}
#: The fingerprint of the result in each filed report, so that the same is not written again.
_LEDGER = "cache/filed"


def execute(options: Options) -> int:
    """Run the checks, deliver the reports, and give the exit code."""
    if options.output:
        writing.refuse_to_replace_input(options.output)
    name = options.stdin_filename
    options.paths += (name,) if name else ()
    files = Files(find_root(options.paths))
    if name:
        from chitlint.base.decoding import decode

        files.unsaved[files.relative(name)] = decode(sys.stdin.buffer.read(), name)
    report = engine.run(files, options)
    try:
        if not name:  # what is filed is about the files as they are saved
            file_copies(report, files.root)
    except OSError as error:
        report.remarks.append(f"no reports were filed under {state.FOLDER}/ ({describe(error)})")
    if options.no_excerpts or (options.format in reports.PUBLIC and not report.public_excerpts):
        report.drop_excerpts()
    if deliver(report, options.format, options.output) or not report.can_fail:
        return report.exit_code
    return report.exit_code or 2


def deliver(report: Report, format: str, output: str | None) -> bool:
    """Print the report, or write it and print the text report. False if it cannot be written."""
    if format == "html":
        illustrate(report)
    show(report, "text" if output else format)
    try:
        if output:
            writing.save_output(output, _encode(reports.render(report, format)))
    except Problem as problem:
        print(f"error: {problem}", file=sys.stderr)
        return False
    return True


def illustrate(report: Report) -> None:
    """Add pictures of the sources' pages, for new findings first."""
    found = (f for section in report.sections for f in (*section.findings, *section.notes))
    current = [(f, spot) for f in found if (spot := f.sketch or (f.evidence and f.evidence.spot))]
    if chosen := sorted(current, key=lambda pair: pair[0].state == PERSISTING)[:_MOST_PICTURES]:
        from chitlint.corpus import pictures

        drawn = zip(chosen, pictures.draw([spot for _, spot in chosen]), strict=True)
        report.pictures = {finding.id: picture for (finding, _), picture in drawn if picture}


def file_copies(report: Report, root: str) -> None:
    """One set for each draft and check, so that runs on other drafts leave it whole."""
    ledger = Path(root, state.FOLDER, _LEDGER)
    try:
        filed = dict(json.loads(ledger.read_bytes()))
    except (OSError, TypeError, ValueError):
        filed = {}
    for section in report.sections:
        for result in section.results:
            # A failure of the whole run must replace every draft's earlier, clean report.
            drafts = [result.draft] if result.draft in report.drafts else []
            if result.draft == ".":
                drafts = _filed_drafts(root, section.name)
            for draft in drafts:
                name = f"reports/{draft.replace('../', '__/').lstrip('/')}.{section.name}"
                paths = [f"{root}/{state.FOLDER}/{name}.{ending}" for ending in _FILED.values()]
                if filed.get(name) == result.fingerprint != "" and all(map(os.path.exists, paths)):
                    continue
                single = Report([section.of(result)], [draft], [])
                for format, ending in _FILED.items():
                    state.write(root, f"{name}.{ending}", _encode(reports.render(single, format)))
                filed[name] = result.fingerprint
    if any(filed.values()) or ledger.exists():
        state.write(root, _LEDGER, json.dumps(filed).encode())


def _filed_drafts(root: str, check: str) -> list[str]:
    ending = f".{check}.json"
    filed = Files(os.path.join(root, state.FOLDER, "reports")).walk()
    return [name.removesuffix(ending) for name in filed if name.endswith(ending)]


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")


def show(report: Report, format: str) -> None:
    if format == "text":
        from chitlint.reports import terminal

        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        text = terminal.render(report, colour and os.environ.get("TERM") != "dumb")
    else:
        text = reports.render(report, format)
    emit(text)


def emit(text: str) -> None:
    """Write to standard output as UTF-8, whatever the locale."""
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(_encode(text))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
