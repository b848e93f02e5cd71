"""Each genre's outline and brief."""

from __future__ import annotations

import textwrap
from typing import NamedTuple


class Genre(NamedTuple):
    aim: str
    headings: tuple[str, ...]
    #: How it is written; the steps before and after are the same for all.
    writing: str


GENRES = {
    "survey": Genre(
        "A survey maps what a body of work has found, theme by theme.",
        ("Introduction", "First theme", "Second theme", "Open questions"),
        "Name each section for a theme, never for a paper. Let each paragraph set two or more "
        "sources side by side: where they agree, where they differ, and why. Cite as you make each "
        "claim. If one source is all there is, put `<!-- single-source: WHY -->` above the "
        "paragraph.",
    ),
    "thesis-chapter": Genre(
        "A thesis chapter argues one step of your thesis.",
        ("Introduction", "Background", "Method", "Results", "Discussion"),
        "State the chapter's question first. In the background, weigh several sources in each "
        "paragraph, and end on the gap that you fill. Write your own method and results in the "
        "first person, so that nobody takes them for another's. Hold the results against the "
        "sources last.",
    ),
    "textbook-chapter": Genre(
        "A textbook chapter teaches settled matter to a reader who is new to it.",
        ("What you will learn", "First idea", "Worked example", "Summary", "Exercises"),
        "Bring in one idea at a time, each with an example of your own. Define a term before you "
        "use it. Settled facts need no citation, but a named result or a number does. Let each "
        "section draw on more than one source, so that it does not retell a single book.",
    ),
    "tutorial": Genre(
        "A tutorial takes a reader through one task to a result that they can check.",
        ("Goal", "What you need", "First step", "Check the result", "Further reading"),
        "Give one action in each step, and what the reader should see after it. Run every step "
        "yourself. Cite where a method or a number comes from, and two sources at least in all.",
    ),
    "deep-research": Genre(
        "A research report answers one question as far as the library allows.",
        ("Summary", "Evidence for", "Evidence against", "What is not known", "Conclusion"),
        "Search for the opposite of each answer as well. Give each finding with its source, its "
        "number and its limits. Say where sources conflict, and where the library is silent: that "
        "is no evidence either way. Write the summary last.",
    ),
    "digest": Genre(
        "A digest is a survey made of its sources' own sentences.",
        ("First theme", "Second theme"),
        "Copy whole sentences from the search's passages, with no quotation marks, and put the "
        "citation after each run: `Their sentence. Their next. [@key]`. Leave out their own "
        "reference marks. Mark any change with [brackets] or an ellipsis. Avoid sentences that "
        "point at a table or open with “this”. Put `<!-- own: WHY -->` above a paragraph of your "
        "own words, and give each paragraph two sources or more.",
    ),
}

_STEPS = (
    "Start with `chitlint new NAME --genre {genre}`. In `NAME.dossier/scope.md`, settle who the "
    "reader is and what is left out, and list the search queries.",
    'Search with `chitlint search "QUERY" --passages 3`; add `--format json` for a program, or '
    "`--key KEY` to look deeper into one source. `chitlint topics` shows what the library holds, "
    "once it is enriched. What is not in the library cannot be cited.",
    "Record evidence in `NAME.dossier/evidence.md`: a line `## KEY` for each source that you will "
    "cite, then `claim:` lines in your words and `quote:` lines in the source's.",
    "{writing} Cite only keys that the search returned, and never add an entry to the bibliography "
    "to make a key pass.",
    "Run `chitlint review NAME.md --format json --output before.json`. Mend the list from the "
    "top. After each round run `chitlint review NAME.md --baseline before.json`, which should "
    "show nothing new. Where you have read the source and a finding is wrong, accept it as the "
    "report says. Read each “could not check” too: it is not a pass.",
    "When the list is empty, `chitlint render NAME.md --to pdf`.",
)


def guide(name: str) -> str:
    genre = GENRES[name]
    steps = (
        textwrap.fill(
            f"{number}. {step.format(genre=name, writing=genre.writing)}",
            100,
            subsequent_indent="   ",
            break_on_hyphens=False,
        )
        for number, step in enumerate(_STEPS, 1)
    )
    return "\n\n".join([f"# Writing a {name.replace('-', ' ')}", genre.aim, *steps]) + "\n"
