"""The bibliographies that LaTeX documents name but do not keep beside them."""

import posixpath
import re

from chitlint.base.errors import Problem
from chitlint.base.files import Files
from chitlint.manuscript.document import Document

#: These come with TeX. The first hold only journals' names, and the second hold entries.
_STRINGS_ONLY = ("IEEEabrv.bib", "IEEEfull.bib", "mrabbrev.bib", "cjl.bib")
_EXAMPLES = ("xampl.bib", "biblatex-examples.bib", "IEEEexample.bib", "tugboat.bib", "typeset.bib")
_BBL_KEY = re.compile(r"\\(?:bibitem\s*(?:\[.*?\]\s*)?|entry)(?:%\s*)?\{([^{}\s]+)\}", re.S)


def settle(document: Document, files: Files) -> None:
    """Account for each declared bibliography that is absent: TeX or a ``.bbl`` may supply it."""
    absent = [d for d in document.declarations if d.content is None and not files.is_file(d.path)]
    typeset = _typeset_keys(document, files) if absent else []
    document.references += ({"id": key} for key in typeset)
    for declaration in absent:
        name = posixpath.basename(declaration.path)
        if typeset or name in _STRINGS_ONLY:
            document.declarations.remove(declaration)
        elif name in _EXAMPLES:
            declaration.doubt = "it comes with TeX"


def _typeset_keys(document: Document, files: Files) -> list[str]:
    """The keys in the document's ``.bbl``. One that Git lacks is only a leftover of a build."""
    path = posixpath.splitext(document.path)[0] + ".bbl"
    try:
        return _BBL_KEY.findall(files.text(path)) if files.is_in_clone(path) else []
    except Problem:
        return []
