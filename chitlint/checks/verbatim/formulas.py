"""Phrases that scholarly writing prescribes, as patterns."""

from chitlint.base.patterns import lazy

#: A paragraph with one of these is a declaration, a licence or thanks, and follows a template.
_BOILERPLATE = (
    r"\b(?:I|we)(?:, [^,]{3,40},)? (?:\w+ )?(?:declare|certify|affirm|confirm) that "
    r"(?=.{0,200}\b(?:thesis|dissertation|work|report|interests?)\b)",
    r"hereby (?:declare|certify|confirm|grant)",
    r"partial fulfill?ment of the|(?:submitted|presented) [^.]{0,80}for the degree of",
    r"(?:versichere|erkläre)(?: ich)?,? (?:hiermit|an Eides|eidesstattlich|dass ich)",
    r"hiermit (?:erkläre|versichere)|zur Erlangung des (?:\w+ )?\w*grades",
    r"déclare sur l['’]honneur|pour obtenir le grade",
    r"hierbij verklaar|behalen van de graad|toestemming van (?:zowel )?de (?:promotor|auteur)",
    r"under (?:a|the) (?:terms of the )?(?:Creative Commons|GNU)|all rights reserved",
    r"permission (?:of|from) the (?:thesis )?(?:authors?|supervisors?|publisher)",
    r"(?:would like|wish|want) to (?:thank|express (?:my|our))|received funding from",
    r"\bno (?:known )?(?:competing|conflicts? of) (?:financial )?interests?",
)
#: These belong to nobody, but the words around them may be a source's.
_PHRASES = (
    r"(?:the (?:remainder|rest|structure|outline) of )?th(?:is|e) "
    r"(?:paper|thesis|chapter|article|report|section|dissertation|work) is "
    r"(?:(?:organi[sz]ed|structured|arranged) )?as follows",
    r"to the best of (?:our|my|the authors?['’]s?) knowledge",
    r"(?:is|are|lies?) (?:beyond|outside) the scope of th(?:is|e present) \w+",
    r"without loss of generality|if and only if",
    r"(?:the|interested) readers? (?:is|are) referred to",
    # A sentence that gives symbols their meaning.
    r"\blet (?:\S{1,12} (?:and \S{1,12} )?)(?:be|denote|represent)\b[^.]*",
)

BOILERPLATE = lazy("(?i)" + "|".join(_BOILERPLATE))
PHRASE = lazy("(?i)" + "|".join(_PHRASES))
