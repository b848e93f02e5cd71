"""Typesets the example's two sources. Both are invented, and so are their findings.

Run it with reportlab installed: ``python examples/make_sources.py``.
"""

from pathlib import Path

from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

NOTICE = "An invented paper, written as an example for chitlint. It reports no real study."
PAPERS = {
    "tidepools.pdf": (
        "Heat and shade in tide pools (invented example)",
        211,
        [
            [
                "Tide pools are cut off from the sea for several hours a day. While they are "
                "isolated, small pools follow the air temperature far more closely than large "
                "ones do.",
                "We logged the temperature of forty pools on one rocky shore through two "
                "summers, and shaded half of them with mesh.",
            ],
            [
                "Shading lowered the afternoon peak by 3.5 degrees in shallow pools, but had no "
                "measurable effect in deep ones. Table 2 lists the peaks for each pool.",
                "Snails left the unshaded pools within an hour of the peak and did not return "
                "until the tide had covered the shore twice. Limpets stayed where they were.",
            ],
        ],
    ),
    "download (3).pdf": (
        "Seaweed canopies as refuges (invented example)",
        1,
        [
            [
                "A canopy of brown seaweed keeps the rock beneath it damp and cool at low tide. "
                "Where storms had torn the canopy away, young barnacles died at twice the rate "
                "seen on sheltered rock nearby.",
            ],
            [
                "Recovery was slow. Bare patches wider than a metre were still visible after "
                "three winters, because few spores settle far from a parent plant.",
            ],
        ],
    ),
}


def typeset(path: Path, title: str, first_page: int, pages: list[list[str]]) -> None:
    styles = getSampleStyleSheet()
    story = [Paragraph(title, styles["Title"]), Paragraph(NOTICE, styles["Italic"])]
    for page in pages:
        story += [*(Paragraph(text, styles["BodyText"]) for text in page), PageBreak()]

    def footer(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 40, f"Invented Shore Letters {first_page + document.page - 1}")

    document = SimpleDocTemplate(str(path), pagesize=A5, title=title, invariant=True)
    document.build(story[:-1], onFirstPage=footer, onLaterPages=footer)


if __name__ == "__main__":
    for name, paper in PAPERS.items():
        typeset(Path(__file__).parent / "sources" / name, *paper)
