import io

import numpy as np
import pypdfium2
import pytest
from fontTools.ttLib import TTFont

import anypage
from anypage import InputError
from anypage.core.pictures import open_image
from anypage.resources.font_files import face_subset
from anypage.resources.fonts import CJK, Face
from tests.support.pages import SAMPLES, page_html, picture_bytes


@pytest.mark.parametrize(
    ("name", "size_pt", "words"),
    [
        ("pages/resume", (595.2, 841.9), "Northbeam Health"),
        ("pages/event-flyer", (612, 792), "Velvet Comet"),
        ("strained/newsletter-longer", (612, 792), "Millbrook"),
        ("traps/off-the-side", (450, 300), "reusable"),
    ],
)
def test_a_pdf_is_one_page_of_real_text_that_matches_the_png(name, size_pt, words):
    result = anypage.check(SAMPLES / f"{name}.html")
    (sheet,) = pypdfium2.PdfDocument(result.to_bytes("pdf"))
    assert sheet.get_size() == pytest.approx(size_pt, abs=0.1)
    assert words in sheet.get_textpage().get_text_range()
    shot = open_image(result.to_bytes("png"))
    assert shot.size == (result.canvas.width, result.canvas.height)
    printed = sheet.render(result.canvas.dpi / 72).to_pil().convert("RGB").crop((0, 0, *shot.size))
    difference = np.asarray(printed.reduce(4), float) - np.asarray(shot.reduce(4), float)
    assert np.abs(difference).mean() < 3


def test_saving_and_reopening_changes_nothing(tmp_path):
    (tmp_path / "dot.png").write_bytes(picture_bytes())
    body = '<p>Grüße 你好</p><img src="dot.png" alt="a"><img src="https://picsum.photos/40/30">'
    (tmp_path / "page.html").write_text(page_html(body, "p{font-family:Georgia}"), "utf-8")
    first = anypage.export(tmp_path / "page.html", tmp_path / "away/page.html", size="600x400@200")
    again = anypage.check(tmp_path / "away/page.html")
    assert again.page.html == first.page.html
    assert again.page.assets == first.page.assets
    assert again.canvas.dpi == 200
    assert again.html == first.html
    assert first.html.index("Grüße") < first.html.index("@font-face")


def test_a_background_picture_survives_saving(tmp_path):
    (tmp_path / "red.png").write_bytes(picture_bytes("red"))
    (tmp_path / "page.html").write_text(page_html('<p style="background:url(red.png)">Hi</p>'))
    saved = anypage.check(anypage.check(tmp_path / "page.html").html)
    assert open_image(saved.to_bytes("png")).getpixel((500, 10)) == (255, 0, 0)


def test_a_page_from_a_later_release_is_not_misread():
    with pytest.raises(InputError, match="upgrade"):
        anypage.check(anypage.check(page_html("Hi")).html.replace("format=2", "format=3"))


@pytest.mark.parametrize(
    ("face", "text", "typed_later"),
    [(Face("Lora", 700, False), "Да", "Жюль œuvre €"), (Face(CJK, 400, False), "你好", "菜单价格")],
)
def test_embedded_fonts_cover_the_script_and_not_only_the_text(face, text, typed_later):
    covered = TTFont(io.BytesIO(face_subset(face, text))).getBestCmap()
    assert set(map(ord, typed_later)) <= set(covered)
