"""The English words by which a sentence shows whose claim it makes."""

from chitlint.base.patterns import lazy

# Headings.
BACKGROUND = lazy(
    r"(?i)\b(?:introduction|background|related|literature|state of the art|(?:prior|previous|"
    r"earlier) (?:work|research|studies)|motivation|theor(?:y|etical))\b"
)
DISCUSSION = lazy(r"(?i)^(?!.*\bresults?\b).*\b(?:discussion|implications?|interpretation)\b")
OWN_PART = lazy(
    r"(?i)\b(?:method|material|result|finding|experiment|evaluation|implementation|participant|"
    r"procedure|protocol|analys[ei]s|statistic|set-?up|our |proposed|proof|case (?:report|"
    r"presentation)|conclu|limitation|future|outlook|contribution|(?:study|research) (?:design|"
    r"area|site|population)|data(?:sets?| collection| availability|$)|sampl(?:ing|es?)\b)"
)
NO_CLAIMS = lazy(
    r"(?i)\b(?:abstract|summary|acknowledg|funding|dedication|preface|declaration|conflicts? of|"
    r"competing|ethic|keywords|abbreviations|notation|glossary|exercises?|supplement|appendix)"
)

# Sentences.
#: It speaks of the author's own work.
OWN = lazy(
    r"(?i)\b(?:(?:we|ours?|my|your?|let us|here(?:in)?)\b|the study (?:seeks|aims)|(?:this|the "
    r"(?:present|current|proposed|following|next|rest of the|remainder of the)) (?:\w+ )?(?:study|"
    r"paper|article|work|thesis|dissertation|chapter|section|review|survey|research|report|book|"
    r"tutorial|experiment)\b|(?:aim|objective|purpose|goal)s? (?:was|were|is|are)\b|"
    r"p ?[<=>] ?0?\.\d)|(?-i:\bI [a-z])"
)
#: It points at another part of the text.
SIGNPOST = lazy(
    r"(?i)\b(?:(?:the|these) (?:results?|findings|participants|respondents)|(?:fig(?:ure)?s?|"
    r"tables?|sections?|chapters?|appendix|eq(?:uation)?s?|algorithm|theorem|lemma)\.?[\s(]*"
    r"[\d\ufdd2]|as follows|(?:see|shown|described|discussed|mentioned|noted|cited) "
    r"(?:above|below|earlier))"
)
#: It reports what others have found.
OTHERS = lazy(
    r"(?i)\b(?:(?:studies|an? (?:\w+ )?study|research(?:ers)?|evidence|authors|scholars|reports|"
    r"literature|trials|surveys|experts|critics|others|(?:prior|previous|recent|earlier|past|"
    r"existing) \w+) (?:(?!should|must|need|that|which)\w+ ){0,4}?(?:show|suggest|indicate|find|"
    r"found|report|demonstrate|argue|propose|reveal|confirm|link|estimate|claim|agree|establish)"
    r"(?:s|e?d|n)?\b|(?:has|have) (?:\w+ )?been (?:\w+ly )?(?:shown|"
    r"reported|found|demonstrated|suggested|proposed|linked|associated|observed|documented|"
    r"estimated|implicated|proved|proven)|(?:is|are) (?:\w+ )?(?:known|thought|believed|estimated|"
    r"reported) (?:to|that)|well[- ](?:known|established|documented)|widely (?:accepted|believed|"
    r"recogni[sz]ed|reported)|according to (?!the (?:manufacturer|protocol|equation|formula))|"
    r"et al\b)"
)
#: It does so in as many words, and names nobody: the plainest case of a missing citation.
STUDIES = lazy(
    r"(?i)(?<!these )(?<!this )(?<!such )\b(?:stud(?:y|ies)|research(?:ers)?|evidence|scholars|"
    r"literature|trials|surveys|experts|critics|(?:prior|previous|recent|earlier) work)\b|"
    r"\bit (?:has|is) (?:\w+ ){0,2}(?:shown|reported|found|demonstrated|known|established|"
    r"estimated|believed|accepted)|been (?:\w+ly )?(?:reported|found|linked|associated|estimated)"
)
#: It states something general: it has a verb in the present or the perfect, or none in the past.
GENERAL = lazy(r"\b(?:is|are|has|have|can|cannot|may|does|do)\b|^(?!.*\b(?:was|were|had|\w+ed)\b)")
#: It is the author's judgement, a gap that they point out, or a step in their own reasoning.
OPINION = lazy(
    r"(?i)\b(?:should|ought|would|might|will|perhaps|needs? (?:to|for)|needed|"
    r"(?:little|few|no|not) (?:\w+ )?(?:known|stud(?:y|ies|ied)|research|attention)|"
    r"unclear|unknown)\b"
    r"|^\W*(?:thus|therefore|hence|so|consequently|in (?:other words|short|sum\w*|conclusion)|"
    r"that is|overall|note|consider|suppose|assume|let|if|to (?:do|this)|this (?:means|suggests))\b"
)
#: A fact that is plainly from somewhere: a share, a count, a date, a record.
FIGURE = lazy(
    r"(?i)\d ?(?:%|per ?cent|[mb]illion|times\b)|\b(?:in|since|by) (?:1[5-9]|20)\d\d\b|"
    r"\b(?:worldwide|globally|leading cause|most common)\b"
)
#: A citation that was typed by hand, or a link in its place.
TYPED = lazy(
    r"\[\d+(?:[,;–-] ?\d+)*\]|[A-Z][\w’'-]+(?: et al\.?)?,? \(?(?:1[6-9]|20)\d\d[a-z]?[);]|"
    r"https?://|\bdoi:|\bibid\b"
)
