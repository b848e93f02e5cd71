"""What common commands and environments contribute to the prose."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _counts(*groups: str) -> dict[str, int]:
    return {name: count for count, text in enumerate(groups, 1) for name in text.split()}


#: Each with its level.
HEADINGS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3,
            "paragraph": 4, "subparagraph": 5, "frametitle": 4}  # fmt: skip
CAPTIONS = _names("caption subcaption captionof")
#: Each defines a glossary's entry, which is printed wherever it is defined.
GLOSSARY_ENTRIES = _names("newglossaryentry longnewglossaryentry provideglossaryentry")
FOOTNOTES = _names("footnote footnotetext endnote sidenote marginpar thanks")
ITALICS = _names("emph textit textsl")
BREAKS = _names("par item newpage clearpage maketitle bigskip medskip smallskip")

#: Commands that quote, with the number of arguments that come before the text.
QUOTES = {"enquote": 0, "textquote": 0, "say": 0, "mkbibquote": 0, "frquote": 0, "blockquote": 0,
          "foreignquote": 1, "hyphenquote": 1, "foreigntextquote": 1, "hyphentextquote": 1,
          "foreignblockquote": 1, "hyphenblockquote": 1, "hybridblockquote": 1}  # fmt: skip

#: Commands whose first one, two or three arguments print nothing, or nothing that is prose.
UNSEEN = _counts(
    """label index includegraphics includepdf vspace hspace color textcolor colorbox pagestyle
    thispagestyle bibliographystyle setcitestyle citestyle graphicspath hypersetup selectlanguage
    foreignlanguage lstinputlisting cline cmidrule parbox raisebox scalebox rotatebox todo title
    author date affiliation address email keywords institute markright hyperlink hypertarget
    linespread captionsetup tikzset phantom addvspace citetext includeonly nomenclature""",
    """setlength addtolength setcounter addtocounter resizebox multicolumn multirow markboth
    fontsize rule defcitealias inputminted newtheorem""",
    "addcontentsline definecolor newacronym",
)

#: Commands that print something which cannot be known here, and take one argument.
GENERATED = _names(
    """ref eqref pageref autoref Autoref cref Cref vref nameref subref gls Gls glspl Glspl ac acp
    acs acl acf acrshort acrlong acrfull si unit ce Sexpr"""
)

#: Commands that only change how text looks.
INVISIBLE = _names(
    """em it bf rm sc sf tt sl itshape bfseries scshape upshape slshape mdseries rmfamily
    sffamily ttfamily normalfont tiny scriptsize footnotesize small normalsize large Large LARGE
    huge Huge centering raggedright raggedleft noindent indent protect relax xspace unskip
    ignorespaces leavevmode linebreak nolinebreak pagebreak nopagebreak allowbreak nobreak hfill
    vfill hline toprule midrule bottomrule selectfont sloppy appendix tableofcontents
    listoffigures listoftables printbibliography frontmatter mainmatter backmatter makeatletter
    makeatother footnotemark singlespacing onehalfspacing doublespacing pause"""
)

QUOTE_ENVIRONMENTS = _names(
    """quote quotation quoting verse displayquote displaycquote foreigndisplayquote
    foreigndisplaycquote hyphendisplayquote hyphendisplaycquote"""
)
MATHS_ENVIRONMENTS = _names(
    "equation align alignat flalign gather multline eqnarray displaymath math IEEEeqnarray dmath"
)
UNSEEN_ENVIRONMENTS = _names(
    "thebibliography tikzpicture picture pgfpicture algorithmic titlepage axis forest alltt"
)
TABLE_ENVIRONMENTS = _names("tabular tabularx tabulary longtable tblr supertabular")

#: Environments that start with one or two arguments that are not prose.
ENVIRONMENT_ARGUMENTS = _counts(
    """tabular longtable tblr supertabular minipage subfigure subtable multicols otherlanguage
    spacing foreigndisplayquote hyphendisplayquote column""",
    "tabularx tabulary wrapfigure wraptable adjustwidth list",
)
#: Environments that do not end the paragraph around them.
INLINE_ENVIRONMENTS = _names("otherlanguage small footnotesize em itshape singlespace spacing")
#: Environments that keep their usual meaning however a class or an author defines them.
KNOWN_ENVIRONMENTS = _names("document abstract figure table itemize enumerate description").union(
    QUOTE_ENVIRONMENTS,
    MATHS_ENVIRONMENTS,
    UNSEEN_ENVIRONMENTS,
    TABLE_ENVIRONMENTS,
    INLINE_ENVIRONMENTS,
    ENVIRONMENT_ARGUMENTS,
)
