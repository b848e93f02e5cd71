"""The characters that TeX commands stand for, in drafts, inline maths and ``.bib`` fields."""

import re
import unicodedata

ACCENTS = dict(
    zip("`'^~=u.\"rHvdckb", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b"
        "\u030c\u0323\u0327\u0328\u0331", strict=True)
)  # fmt: skip

_NAMED = """
ss ß  ae æ  AE Æ  oe œ  OE Œ  o ø  O Ø  aa å  AA Å  l ł  L Ł  i i  j j  dh ð  th þ  dj đ
ldots …  dots …  textellipsis …  cdots …  textendash –  textemdash —  slash /  S §  P ¶
textquoteleft ‘  textquoteright ’  textquotedblleft “  textquotedblright ”  textquotesingle '
textquotedbl "  dq "  lq ‘  rq ’  glqq „  grqq “  glq ‚  grq ‘  flqq «  frqq »  flq ‹  frq ›
og «  fg »  guillemotleft «  guillemotright »  guillemetleft «  guillemetright »
quotedblbase „  textdegree °  degree °  circ °  textcelsius ℃  textmu μ  textperthousand ‰
textless <  textgreater >  lt <  gt >  le ≤  leq ≤  leqslant ≤  ge ≥  geq ≥  geqslant ≥  ne ≠
neq ≠  pm ±  textpm ±  mp ∓  times ×  texttimes ×  cdot ·  div ÷  approx ≈  sim ∼  infty ∞
textminus −  prime ′  to →  rightarrow →  leftarrow ←  textbar |  textasciitilde ~
textasciicircum ^  textunderscore _  textbackslash \\  textbraceleft {  textbraceright }
lbrack [  rbrack ]  pounds £  textsterling £  euro €  texteuro €  textdollar $  copyright ©
textregistered ®  texttrademark ™  dag †  ddag ‡  textbullet •  TeX TeX  LaTeX LaTeX
BibTeX BibTeX  % %  & &  $ $  # #  _ _  { {  } }
alpha α  beta β  gamma γ  delta δ  epsilon ε  varepsilon ε  zeta ζ  eta η  theta θ  vartheta θ
iota ι  kappa κ  lambda λ  mu μ  upmu μ  nu ν  xi ξ  pi π  rho ρ  sigma σ  tau τ  upsilon υ
phi φ  varphi φ  chi χ  psi ψ  omega ω  Gamma Γ  Delta Δ  Theta Θ  Lambda Λ  Xi Ξ  Pi Π
Sigma Σ  Phi Φ  Psi Ψ  Omega Ω  textalpha α  textbeta β  textgamma γ  textdelta δ
""".split()

SYMBOLS = dict(zip(_NAMED[::2], _NAMED[1::2], strict=True))
SYMBOLS |= dict.fromkeys([*" ,;:\\\n\t", "quad", "qquad", "space", "newline", "thinspace"], " ")
SYMBOLS |= dict.fromkeys("-/@!()", "")

_WRAPPERS = frozenset(
    "text textrm textit textbf mathrm mathit mathbf mathsf mbox ensuremath left right rm it "
    "operatorname".split()
)
_PIECE = (
    r"""\\([`'^~=."]|[urHvdckb](?![a-zA-Z]))\s*(?:\{\s*\\?([^\W\d_]?)\s*\}|\\?([^\W\d_]))"""
    r"|\\([a-zA-Z]+) ?|\\(.)|[{}$]"
)


def accented(accent: str, letter: str) -> str:
    """``\\"{o}`` is ö; with no letter, the accent itself."""
    return unicodedata.normalize("NFC", letter + ACCENTS[accent]) if letter else accent


def to_text(tex: str) -> str:
    """Plain text; unknown commands are dropped and their arguments kept."""
    if "\\" not in tex:
        return tex.replace("{", "").replace("}", "")
    return re.sub(_PIECE, _replace, tex, flags=re.S)


def maths_to_text(tex: str) -> str | None:
    """Simple maths as it reads on a page (``p < 0.05``); None if it is not simple."""
    if any(n not in SYMBOLS and n not in _WRAPPERS for n in re.findall(r"\\([a-zA-Z]+)", tex)):
        return None
    return to_text(tex.replace("'", "′")).replace("^", "").replace("_", "").replace("~", " ")


def _replace(piece: re.Match[str]) -> str:
    if piece[1]:
        return accented(piece[1], piece[2] or piece[3] or "")
    return SYMBOLS.get(piece[4] or piece[5] or "", "")
