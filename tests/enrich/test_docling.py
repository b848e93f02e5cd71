"""The docling stage, with the real Docling.

Its layout model is a tiny one with random weights, which tests the plumbing and not the quality.
"""

import io
import shutil

import pypdfium2
import pytest
from invented import POOLS
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from support import bib, markdown, pdf

from chitlint.enrich.ocr import Line, in_reading_order

QUOTE = "lowered the afternoon peak by 3.5 degrees in shallow pools"
#: No connection is tried, so Docling's own weights are out of reach wherever this runs.
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "absent"}


def with_image(image, box, caption=""):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True)
    canvas.drawImage(ImageReader(image), *box)
    canvas.drawString(100, 380, caption)
    canvas.save()
    return buffer.getvalue()


def docling(folder):
    return folder.check("enrich", "--stages", "docling", **OFFLINE).data["stages"]["docling"]


@pytest.fixture(scope="module")
def layout_weights(tmp_path_factory):
    import torch
    import transformers as library

    folder = tmp_path_factory.mktemp("weights") / "docling-project--docling-layout-heron"
    backbone = library.RTDetrResNetConfig(
        embedding_size=8, hidden_sizes=[8, 8, 8, 8], depths=[1, 1, 1, 1], out_indices=[2, 3, 4]
    )
    sizes = dict.fromkeys(
        ["encoder_hidden_dim", "encoder_ffn_dim", "d_model", "decoder_ffn_dim"], 32
    )
    config = library.RTDetrV2Config(
        backbone_config=backbone,
        encoder_in_channels=[8, 8, 8],
        decoder_in_channels=[32, 32, 32],
        decoder_layers=2,
        num_queries=5,
        id2label={0: "text"},
        **sizes,
    )
    torch.manual_seed(0)
    library.RTDetrV2ForObjectDetection(config).save_pretrained(folder)
    library.RTDetrImageProcessor().save_pretrained(folder)
    return folder.parent


def test_docx_epub_scans_and_figures_without_the_layout_weights(folder):
    page = pypdfium2.PdfDocument(pdf(POOLS[1]))[0].render(scale=2).to_pil()
    red = Image.new("RGB", (60, 40), "red")
    red.save(folder.root / "red.png")
    text = (
        f"# Pools\n\n{POOLS[1]}\n\n![Heat](red.png)\n\n| pool | peak |\n|---|---|\n| small | 31 |\n"
    )
    folder.write({"text.txt": text})
    for name in ("word.docx", "book.epub"):
        assert folder.run("pandoc", "-f", "markdown", "text.txt", "-o", name).code == 0
    keys = ("word", "book", "scan", "broken", "figure")
    folder.write(
        {
            "refs.bib": bib(*keys),
            "scan.pdf": with_image(page, (0, 0, 595, 842)),
            "broken.docx": b"PK not a document",
            "figure.pdf": with_image(red, (100, 400, 300, 200), "Figure 1. Heat by the hour"),
            "a.md": markdown("\n\n".join(f'Shade "{QUOTE}" [@{key}].' for key in keys[:4])),
        }
    )
    assert len(folder.check("quotation").reasons) == 4
    stage = docling(folder)
    assert (stage["status"], stage["done"]) == ("partial", 4)
    assert "could not read broken.docx" in stage["remarks"][0]
    assert "out of reach, so 2 PDFs keep the PDFium text" in stage["remarks"][1]
    said = folder.check("quotation")
    assert [match["key"] for match in said.data["matches"]] == ["word", "book", "scan"]

    (figure,) = folder.check("figures", "figure").data["items"]
    assert (figure["page"], figure["text"]) == (1, "Figure 1. Heat by the hour")
    picture = Image.open(folder.root / figure["file"]).convert("RGB")
    assert picture.size == (600, 400) and picture.getpixel((300, 200)) == (255, 0, 0)
    items = {item["kind"]: item for item in folder.check("figures", "word").data["items"]}
    assert "small | 31" in items["table"]["text"] and items["figure"]["file"]

    # OCR may have misread, so a miss in a scan is no misquotation.
    altered = "\n\n".join(f'Shade "{QUOTE.replace("3.5", "9")}" [@{k}].' for k in ("word", "scan"))
    said = folder.write({"a.md": markdown(altered)}).check("quotation")
    assert said.pick("key") == [("word",)] and "OCR" in said.reasons[0]

    folder.run("chitlint", "corpus", "export", "c.gz")
    shutil.rmtree(folder.root / ".chitlint")
    assert folder.run("chitlint", "corpus", "import", "c.gz").code == 0
    assert folder.check("quotation").data == said.data
    assert folder.check("figures", "figure").data["items"] == [figure]


def test_a_second_reading_of_a_real_paper_changes_no_match(folder, shared, layout_weights):
    import papers

    key = min(papers.manifest(), key=lambda key: papers.manifest()[key]["pages"])
    quotations = [f"“{papers.escape(text)}” [@{key}]" for text in papers.sentences(key)]
    copy = papers.escape(papers.sentences(key, shortest=20)[0])
    folder.write(
        {
            "refs.bib": bib(key),
            f"{key}.pdf": (shared / f"papers/pdf/{key}.pdf").read_bytes(),
            "a.md": markdown("\n\n".join([*quotations, copy])),
            ".chitlint.yaml": f"models:\n  docling: {layout_weights}\n",
        }
    )
    before = folder.check("check").data
    assert len(before["matches"]) > 20 and len(before["findings"]) == 1
    assert (docling(folder)["status"], docling(folder)["done"]) == ("ok", 0)
    after = folder.check("check").data
    assert all(match in after["matches"] for match in before["matches"])
    assert after["findings"] == before["findings"]
    assert folder.check("corpus", "status").data["entries"][0]["enrichment"] == ["docling"]


def test_the_standard_pipeline_gives_passages_with_page_and_kind(folder, layout_weights):
    from chitlint.enrich.converting import Converter

    folder.write({"pools.pdf": pdf(*POOLS)})
    converter = Converter(str(layout_weights), "cpu", with_layout=True)
    found = converter.convert(str(folder.root / "pools.pdf"), "pools.pdf", needs_ocr=False)
    assert (
        found.pipeline == "full" and "forty pools" in found.pages[0] and "Snails" in found.pages[1]
    )
    assert {(passage["page"], passage["kind"]) for passage in found.passages} == {
        (1, "text"),
        (2, "text"),
    }


def test_ocr_lines_are_read_column_by_column():
    boxes = {"title": (0, 20, 80), "right": (20, 55, 95), "left": (21, 5, 45), "below": (40, 5, 45)}
    lines = [Line(top, top + 10, left, right, text) for text, (top, left, right) in boxes.items()]
    assert [line.text for line in in_reading_order(lines, 100)] == [
        "title",
        "left",
        "below",
        "right",
    ]
