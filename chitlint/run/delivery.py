"""Prints a report and files its copies."""

from __future__ import annotations

import os
import sys

from chitlint import reports
from chitlint.base import state
from chitlint.base.errors import describe
from chitlint.base.files import Files
from chitlint.project.project import find_root
from chitlint.reports.model import Report
from chitlint.run import engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chitlint.run.options import Options

_FILED = {"sarif": "sarif", "json": "json", "markdown": "md"}


def execute(options: Options) -> int:
    """Run the checks, deliver the reports, and give the exit code."""
    files = Files(find_root(options.paths))
    report = engine.run(files, options)
    try:
        file_copies(report, files.root)
    except OSError as error:
        report.remarks.append(f"no reports were filed under {state.FOLDER}/ ({describe(error)})")
    if options.output is None:
        show(report, options.format)
        return report.exit_code
    show(report, "text")
    try:
        write(options.output, reports.render(report, options.format))
    except OSError as error:
        fix = "Choose another place for --output."
        print(
            f"error: {options.output}: cannot write it ({describe(error)}). {fix}", file=sys.stderr
        )
        return report.exit_code or (0 if all(s.advisory for s in report.sections) else 2)
    return report.exit_code


def file_copies(report: Report, root: str) -> None:
    """One set for each draft and check, so that runs on other drafts leave it whole."""
    for section in report.sections:
        for result in section.results:
            # A failure of the whole run must replace every draft's earlier, clean report.
            drafts = [result.draft] if result.draft in report.drafts else []
            if result.draft == ".":
                drafts = _filed_drafts(root, section.name)
            for draft in drafts:
                single = Report([section.of(result)], [draft], [])
                name = f"reports/{draft.replace('../', '__/').lstrip('/')}.{section.name}"
                for format, ending in _FILED.items():
                    state.write(root, f"{name}.{ending}", _encode(reports.render(single, format)))


def _filed_drafts(root: str, check: str) -> list[str]:
    ending = f".{check}.json"
    filed = Files(os.path.join(root, state.FOLDER, "reports")).walk()
    return [name.removesuffix(ending) for name in filed if name.endswith(ending)]


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")


def write(path: str, text: str) -> None:
    if os.path.exists(path) and (os.path.islink(path) or not os.path.isfile(path)):
        with open(path, "wb") as stream:  # such as /dev/stdout, which cannot be replaced
            stream.write(_encode(text))
    else:
        state.replace(path, _encode(text))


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
