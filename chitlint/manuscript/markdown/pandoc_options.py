"""The bibliographies that a Makefile or a pandoc defaults file names for a draft."""

import re

from chitlint.base.errors import Problem
from chitlint.base.files import Files, folders_above, join, suffix
from chitlint.manuscript.document import Declaration, Document, Span, TextFile
from chitlint.manuscript.markdown import metadata

_USUAL_DEFAULTS = ("defaults.yaml", "defaults.yml", "pandoc.yaml", "pandoc.yml")
_OPTION = re.compile(r"""(?<!\S)(--defaults|-d|--bibliography)[ =]+["']?([^\s"']+)""")


def declared(files: Files, document: Document) -> list[Declaration]:
    """Return the bibliographies of the nearest build that names any."""
    for folder in folders_above(document.path):
        options = _make_options(files, join(folder, "Makefile"))
        named = [value for option, value in options if option == "--bibliography"]
        found = [Declaration(join(folder, value.text), value) for value in named]
        if not all(files.is_file(declaration.path) for declaration in found):
            return []  # make works a name out, so any bibliography may be the one
        names = [value.text for option, value in options if option != "--bibliography"]
        names = [name if suffix(name) else f"{name}.yaml" for name in names]
        for name in dict.fromkeys([*names, *_USUAL_DEFAULTS]):
            is_yaml = suffix(name) in (".yaml", ".yml")
            for block in metadata.read_file(files, join(folder, name), document) if is_yaml else []:
                inputs = [join(folder, path.removeprefix("${.}/")) for path in block.inputs]
                if not inputs or document.path in inputs:
                    found += metadata.declare(files, block, folder)
        if found:
            return found
    return []


def _make_options(files: Files, path: str) -> list[tuple[str, Span]]:
    """Each pandoc option of interest with its value, in which plain variables are filled in."""
    try:
        file = TextFile(path, files.text(path) if files.is_file(path) else "")
    except Problem:
        return []
    text = re.sub("#.*", lambda comment: " " * len(comment[0]), file.text)
    variables = dict(re.findall(r"(?m)^(\w+)\s*[:?]?=[ \t]*(\S+)[ \t]*$", text))

    def filled(value: str) -> str:
        return re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), value)

    options = _OPTION.finditer(text) if "pandoc" in text.lower() else []
    return [(option[1], Span(filled(option[2]), file, *option.span(2))) for option in options]
