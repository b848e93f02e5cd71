"""Builds small projects and runs the real commands on them. Every source here is invented."""

import io
import json
import os
import subprocess
import textwrap
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

CHECKOUT = Path(__file__).resolve().parent.parent
SHARED = CHECKOUT.parent / "shared"


def pdf(*pages, title="", encrypt=None, width=78):
    """A PDF with one page for each text. Its own line breaks are kept."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True, encrypt=encrypt)
    canvas.setTitle(title)
    for page in pages:
        text = canvas.beginText(60, 780)
        for line in page.split("\n"):
            for row in textwrap.wrap(line, width, break_on_hyphens=False):
                text.textLine(row)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def bib(*keys, **fields):
    extra = "".join(f",\n  {name} = {{{value}}}" for name, value in fields.items())
    title = "" if "title" in fields else ",\n  title = {{Invented study {}}}"
    return "".join(f"@article{{{key}{title.format(key)}{extra}\n}}\n\n" for key in keys)


def markdown(body, **metadata):
    """A draft whose body starts on line 5."""
    fields = "".join(f"{name}: {value}\n" for name, value in metadata.items())
    return f"---\nbibliography: refs.bib\n{fields}---\n{'' if metadata else chr(10)}{body}\n"


def latex(body, preamble=""):
    """A draft whose body starts on line 3."""
    return (
        f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n"
        "\\bibliography{refs}\n\\end{document}\n"
    )


class Outcome:
    def __init__(self, done):
        self.code = done.returncode
        self.out = done.stdout
        self.text = done.stdout + done.stderr
        assert "Traceback" not in self.text
        assert "chitlint failed" not in self.text, self.text

    @property
    def data(self):
        return json.loads(self.out)

    @property
    def findings(self):
        return self.data["findings"]

    @property
    def rules(self):
        return [finding["rule"] for finding in self.findings]

    @property
    def reasons(self):
        return [item["reason"] for item in self.data["not_checked"]]

    def pick(self, *fields):
        return [tuple(finding.get(field) for field in fields) for finding in self.findings]

    def summary(self, check):
        return self.data["summary"]["checks"][check]


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def run(self, *command, cwd=".", stdin="", **environment):
        done = subprocess.run(
            command,
            cwd=self.root / cwd,
            env={**os.environ, **environment},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        return Outcome(done)

    def check(self, name, *arguments, **options):
        return self.run("chitlint", name, *arguments, "--format", "json", **options)

    def git(self, *arguments):
        outcome = self.run("git", *arguments)
        assert outcome.code == 0, outcome.text
        return outcome.out.strip()

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        return self
