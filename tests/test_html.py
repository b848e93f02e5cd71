"""The HTML report, in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import CHECKOUT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

YELLOW = """image => {
  const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
  context.drawImage(image, 0, 0);
  const data = context.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data;
  let yellow = 0;
  for (let i = 0; i < data.length; i += 4) yellow += data[i] > 200 && data[i + 2] < 150;
  return yellow / (data.length / 4);
}"""


def test_the_page_shows_filters_and_moves_by_keyboard(repo):
    shutil.copytree(CHECKOUT / "examples", repo.root, dirs_exist_ok=True)
    paper = (repo.root / "paper.tex").read_text()
    repo.commit({"paper.tex": paper.replace("5.3", "3.5")})
    repo.write({"paper.tex": paper + "% <script>document.title = 'run'</script>"})
    repo.run("chitlint", "check", "--baseline", "HEAD", "--format", "html", "--output", "r.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        trouble, requests = [], []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: requests.append(request.url[:5]))
        page.goto((repo.root / "r.html").as_uri())

        def shown():
            return [
                text.split()[0] for text in page.locator("article:visible h3").all_inner_texts()
            ]

        assert (trouble, page.title()) == ([], "chitlint report")
        assert [url for url in requests if url != "data:"] == ["file:"]
        assert len(shown()) == 5
        assert "pools2012" in page.locator("mark").all_inner_texts()
        card = page.locator("article[data-check=quotation]")
        assert (card.locator("del").inner_text(), card.locator("ins").inner_text()) == (
            "3.5",
            "5.3",
        )
        assert 0.03 < card.locator("img").evaluate(YELLOW) < 0.5
        widths = page.locator("rect").evaluate_all("bars => bars.map(bar => bar.getBBox().width)")
        assert widths[0] / sum(widths) == pytest.approx(7 / 46, abs=0.01)

        for key in ("Tab", "Space"):  # the first filter is the gate's
            page.keyboard.press(key)
        assert "unknown-key" not in shown()
        for key in ("Tab", "Tab", "Tab", "Tab", "Space", "n"):
            page.keyboard.press(key)
        assert shown() == ["misquoted"]
        assert page.evaluate("document.activeElement.dataset.check") == "quotation"
        assert "5.3" in page.locator("mark.current").inner_text()

        colours = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(colours) == 2
