import shutil
from pathlib import Path

import pytest

import anypage
from anypage.core.document import Document
from anypage.dialect import parse
from anypage.exporters.pptx import to_pptx
from tests.support.slides import compare

SAMPLES = Path(__file__).parents[2] / "samples"
PAGES = ("pages/ticket.html", "pages/web-banner.html", "slides/shapes.html", "slides/text.html")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice Impress is not installed")
def test_libreoffice_draws_the_browsers_page(tmp_path):
    pages = [anypage.check(SAMPLES / name).page for name in PAGES]
    decks = [to_pptx(Document((page,))) for page in pages]
    fonts = {name: data for deck in decks for name, data in deck.fonts.items()}
    # The same deck against a narrower page shows that the comparison can fail.
    narrowed = parse(pages[-1].html.replace("1fr 1fr 1fr", "1fr 1fr"), pages[-1].canvas)
    files = [deck.data for deck in (*decks, decks[-1])]
    *found, control = compare([*pages, narrowed], files, fonts, tmp_path)
    for name, one in zip(PAGES, found, strict=True):
        one.office.save(tmp_path / f"{Path(name).stem}.png", compress_level=1)
        assert (one.native >= 0.98, one.changed) == (True, []), name
        assert one.error <= 6, f"{name}: see {tmp_path}"
    assert control.changed and control.error > 6
