"""Saved files: what they carry, how several pages share one, and what an older release wrote."""

import os
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

import anypage
from anypage import InputError
from anypage.browser import measure
from anypage.browser.locate import find_browser
from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.document import Asset, Brand, Design, Document, Override
from anypage.core.pictures import encode_image, open_image, read_picture
from anypage.dialect import parse
from anypage.exporters.html import document_html
from anypage.resources.font_files import face_subset
from anypage.resources.fonts import Face
from tests.support.pages import SAMPLES, page, picture_bytes

NOISE = np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)
LOGO = encode_image(Image.fromarray(NOISE).resize((120, 80), Image.Resampling.BICUBIC))
HOSTILE = '</template><script>alert(1)</script> <div data-anypage-page="9"> & "a" \\ \u2028'


def own_font(family):
    data = face_subset(Face(family, 400, False), "")
    css = "@font-face{font-family:Brand;src:url(brand.ttf)}p{font:40px 'Brand',serif}"
    return page("<p>Own font</p>", css, assets={"brand.ttf": Asset.of(data, "font/ttf")})


def unrelated_pages():
    """Pages whose selectors, ids, units and font names would all clash in one tree."""
    gradient = (
        '<svg width="90" height="60"><linearGradient id="g"><stop stop-color="{}"/>'
        '</linearGradient><rect width="90" height="60" fill="url(#g)"/></svg>'
    )
    first = page(
        '<p class="body">html, body and 10vw stay words</p><img src="a.png">'
        + gradient.format("red"),
        ":root{--ink:navy}html{font-size:24px}BODY>p.body{color:var(--ink);margin:1.5rem}"
        "body{background:gold}/* body{} */p::after{content:'body 2rem'}",
        assets={"a.png": LOGO},
    )
    second = parse(
        '<body style="margin:0;width:100vw;height:300px;background:#dfe"><!-- </template> -->'
        '<p style="position:fixed;left:10vw;bottom:0">Second</p><img src="a.png">'
        + gradient.format("blue"),
        Canvas(500, 300, 150),
        assets={"a.png": read_picture(picture_bytes("plum"))},
    )
    return Document((first, second, own_font("Lora"), own_font("Pacifico")))


def designed_pages():
    blocks = tuple(
        Block(
            "list", heading=f"Part {n}", items=(Item(text="A point"),), new_page=True, notes=f"N{n}"
        )
        for n in (1, 2)
    )
    content = Content(category="presentation", title="Plan", blocks=blocks)
    brand = {"logo": ("logo.png", LOGO.data)}
    return anypage.make(content, size="960x540@144", brand=brand).document


@pytest.fixture(scope="module", params=[unrelated_pages, designed_pages])
def saved(request, tmp_path_factory):
    document = request.param()
    path = tmp_path_factory.mktemp("saved") / "pages.html"
    path.write_text(document_html(document, measure(document.pages)), "utf-8")
    return document, path


def difference(first, second):
    first, second = (np.asarray(i.convert("RGB").reduce(4), float) for i in (first, second))
    return np.abs(first - second).mean()


def test_several_pages_open_again_exactly(saved):
    document, path = saved
    again = anypage.check(path)
    assert again.html == path.read_text("utf-8")
    assert [p.canvas for p in again.document.pages] == [p.canvas for p in document.pages]
    assert again.layouts[0].texts == measure(document.pages[:1])[0].texts
    assert (again.document.content, again.document.design) == (document.content, document.design)
    assert again.document.notes == document.notes
    assert "<script" not in again.html
    assert ("shadowrootmode" in again.html) == (document.design is None)


def test_a_picture_is_in_the_file_once(saved):
    _, path = saved
    assert path.read_text("utf-8").count(
        "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAHgAAABQ"
    ) == (
        1 if saved[0].design else 2  # the unrelated pages have two pictures of this size
    )


def test_a_plain_browser_shows_and_prints_each_page_as_it_was_checked(saved):
    _, path = saved
    pages = anypage.check(path).pages
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        tab = browser.new_page(viewport={"width": 1200, "height": 700})
        tab.goto(path.as_uri())
        shots = [host.screenshot() for host in tab.locator("[data-anypage-page]").all()]
        printed = pypdfium2.PdfDocument(tab.pdf(prefer_css_page_size=True))
        browser.close()
    for one, shot, sheet in zip(pages, shots, printed, strict=True):
        assert difference(open_image(shot), open_image(one.to_bytes("png"))) < 1
        assert sheet.get_size() == pytest.approx(one.canvas.size_pt, abs=1)


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs Firefox")
def test_firefox_shows_the_same_pages(saved, tmp_path):
    _, path = saved
    shot = tmp_path / "shot.png"
    # Left to itself, a new profile calls its maker's services.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    options = [
        "--headless",
        "--offline",
        "--profile",
        tmp_path,
        "--window-size=1200",
        "--screenshot",
        shot,
    ]
    env = os.environ | {"HOME": str(tmp_path)}
    subprocess.run(
        ["firefox-esr", *options, path.as_uri()], env=env, capture_output=True, check=True
    )
    whole, top = Image.open(shot), 24
    for one in anypage.check(path).pages:
        left = (whole.width - one.canvas.width) // 2
        seen = whole.crop((left, top, left + one.canvas.width, top + one.canvas.height))
        assert difference(seen, open_image(one.to_bytes("png"))) < 2
        top += one.canvas.height + 24


def test_all_that_a_document_carries_comes_back_and_stays_inert():
    photo, unseen = read_picture(picture_bytes("red")), read_picture(picture_bytes("blue"))
    made = anypage.make(
        Content(title=HOSTILE.replace("\u2028", "x"), notes=HOSTILE), images=[photo.data]
    )
    design = Design(
        "own",
        template=f"<div>{HOSTILE}</div>",
        brand=Brand(("#102030",), "Lora", logo=unseen),
        overrides={"title": Override(1.2), "f1": Override(focus=(0.25, 0.5))},
    )
    before = made.document
    document = Document(before.pages, before.content, design, before.pictures, (HOSTILE,))
    html = document_html(document, made.layouts)
    assert "<script" not in html
    assert html.count("data:image/png") == 2
    again = anypage.check(html).document
    assert (again.content, again.design, again.notes) == (before.content, design, (HOSTILE,))
    assert list(again.pictures.values()) == [photo]
    assert isinstance(again.content.figures[0], Figure)


def test_notes_follow_a_page_that_was_moved_by_hand():
    document = Document((page("One"), page("Two")), notes=("first", "second"))
    html = document_html(document, measure(document.pages))
    one, two = (html.index(f'<div data-anypage-page="{n}"') for n in (1, 2))
    end = html.index('<template data-anypage="document"')
    again = anypage.check(html[:one] + html[two:end] + html[one:two] + html[end:])
    assert [layout.texts[0].text for layout in again.layouts] == ["Two", "One"]
    assert again.document.notes == ("second", "first")


def test_damaged_data_is_explained():
    html = anypage.make("# Notice\n\nThe lift is closed.").html
    with pytest.raises(InputError, match="undo that edit"):
        anypage.check(html.replace('"design": {', '"design": '))


@pytest.mark.parametrize("name", ["card", "menu", "fitted"])
def test_a_page_of_format_1_opens_whole(name):
    # The release that wrote these also embedded fonts, which are not read back and were cut out.
    path = SAMPLES / f"format-1/{name}.html"
    old = path.read_text("utf-8")
    result = anypage.check(path)
    assert result.sound
    assert f"canvas={result.canvas}@{result.canvas.dpi:g}" in old
    assert result.html.count("data:image/") == old.count("data:image/")
    assert anypage.check(result.html).layout == result.layout

    words = {"card": "hello@tidewater.example", "menu": "Leek", "fitted": result.title.split()[0]}
    assert words[name] in " ".join(strings_of(result.content))
