"""Invented sources and a draft on them, for the tests that load models."""

from support import bib, markdown, pdf

POOLS = (
    "Heat in tide pools\n"
    "We placed loggers in forty pools along a rocky shore for two summers. Small pools followed "
    "the air temperature closely, while large pools stayed near the temperature of the sea.",
    "Shade cloth lowered the afternoon peak by 3.5 degrees in shallow pools. Snails survived "
    "better in shaded pools than in open pools. The salinity of the water did not affect the "
    "growth of the snails.\nReferences\n1. Roe J, Doe A. Violins were first built in Cremona. 2019.",
)
CANOPY = (
    "Seaweed and barnacles\n"
    "Winter storms tore the seaweed canopy from nearly half of the plots that we had marked. "
    "Where the rock was left bare, young barnacles dried out at low tide and most of them died "
    "within a month. Adult barnacles were hardly harmed, because their thick shells hold water "
    "for many hours. The canopy needed three years to grow back, and the barnacles returned only "
    "after it had done so."
)
TRUE = "Shading makes shallow pools cooler in the afternoon [@pools]."
OPPOSITE = "Snails survive worse in shaded pools than in open pools [@pools]."
UNRELATED = "Violins were first built in the town of Cremona [@pools]."
RETOLD = (
    "Gales in winter stripped the cover of algae from almost half the marked sites. On the "
    "exposed stone, juvenile barnacles desiccated when the tide was out, and the majority perished "
    "inside four weeks. Mature barnacles suffered little, since their heavy shells retain moisture "
    "for hours."
)
WALKS = (
    "Regular exercise reduced the risk of heart disease in older adults by about a third over ten "
    "years. The benefit was largest among people who had been inactive at the start of the study."
)
TRANSLATED = (
    "Regelmäßige Bewegung senkte das Risiko für Herzkrankheiten bei älteren Erwachsenen über zehn "
    "Jahre um etwa ein Drittel. Der Nutzen war bei Menschen am größten, die zu Beginn der Studie "
    "inaktiv gewesen waren."
)
FAIR = "The seaweed canopy takes years to recover from storms [@canopy]."
#: The paragraphs are on lines 5, 7, 9, 11 and 13.
DRAFT = markdown("\n\n".join([TRUE, OPPOSITE, UNRELATED, RETOLD, FAIR]))
PROJECT = {
    "refs.bib": bib("pools", "canopy"),
    "pools.pdf": pdf(*POOLS),
    "canopy.pdf": pdf(CANOPY),
    "a.md": DRAFT,
}
