"""``chitlint rules`` and ``chitlint explain``."""

from __future__ import annotations

import difflib
import textwrap

import click

from chitlint import checks
from chitlint.base.findings import Rule
from chitlint.cli.common import say
from chitlint.reports.json_report import dumps
from chitlint.run.delivery import emit


def _all() -> list[tuple[str, Rule]]:
    loaded = ((name, checks.load(name)) for name in checks.REGISTRY)
    found = {
        rule.id: (name, rule) for name, check in loaded for rule in (*check.rules, *check.notes)
    }
    return list(found.values())


@click.command()
@click.option(
    "--format", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True
)
def rules(format: str) -> int:
    """List every rule."""
    if format == "json":
        fields = ("id", "level", "summary", "example", "advice")
        emit(dumps([{"check": c, **{f: getattr(rule, f) for f in fields}} for c, rule in _all()]))
    elif format == "markdown":
        emit(_page())
    else:
        say(*(f"{rule.id:24} {check:11} {rule.level:8} {rule.summary}" for check, rule in _all()))
    return 0


def _page() -> str:
    lines = ["# Rules", "", "This page is the output of `chitlint rules --format markdown`."]
    for check, rule in _all():
        lines += [
            "",
            f"## {rule.id}",
            "",
            f"[{check}](checks/{check}.md), {rule.level}. {rule.summary}",
        ]
        lines += ["", f"- Example: {rule.example}", f"- Fix: {rule.advice}"]
    return "\n".join(lines) + "\n"


@click.command()
@click.argument("name", metavar="RULE")
def explain(name: str) -> int:
    """Say what a rule means, with an example and the fix."""
    known = {rule.id: (check, rule) for check, rule in _all()}
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1)
        hint = f"Did you mean {near[0]}?" if near else "`chitlint rules` lists them."
        raise click.BadParameter(f"there is no rule {name!r}. {hint}", param_hint="RULE")
    check, rule = known[name]
    way_out = f"To silence one, put the comment `chitlint: ignore {name} WHY` beside it."
    if rule.is_judgement:
        way_out = "To accept one, run `chitlint agenda --accept ID --reason TEXT`."
    say(f"{name} ({rule.level}, from `chitlint {check}`)")
    for paragraph in (*rule.explanation.split("\n"), way_out):
        say("", *textwrap.wrap(paragraph, 100))
    return 0
