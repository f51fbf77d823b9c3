"""The studio, driven in real Chromium as a person would use it."""

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

import anypage
from anypage.browser.locate import find_browser
from tests.support.chat_server import ChatServer
from tests.support.pages import page_html, picture_bytes
from tests.support.served import Served

NOTICE = page_html(
    "<h1>Choir night</h1><p>First</p><p>Second</p>"
    '<img src="https://picsum.photos/90/60" alt="Hall">',
    "h1{color:#aa2200;font-size:60px;line-height:70px}",
)
expect.set_options(timeout=60_000)


@pytest.fixture
def context():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def notice(tmp_path):
    (tmp_path / "notice.html").write_text(NOTICE)
    return tmp_path / "notice.html"


def opened(context, served, name="notice"):
    tab = context.new_page()
    tab.goto(f"{served.url}/#{name}")
    settled(tab)
    return tab, tab.frame_locator("#page")


def settled(tab):
    expect(tab.locator("#save-status")).to_have_text("Saved")


def append(tab, text, words):
    tab.frame_locator("#page").get_by_text(text).first.click()
    tab.keyboard.press("Control+End")
    tab.keyboard.type(words)


def texts(path):
    return [text.text for text in anypage.check(path).layout.texts]


def test_brief_edit_resize_download_reopen(context, tmp_path):
    with Served(tmp_path) as served:
        tab = context.new_page()
        tab.goto(served.url)
        expect(tab.get_by_text("Nothing here yet")).to_be_visible()
        tab.fill("#words", "# Seed Swap\n\nBring what you have spare\n\nDate: 9 March")
        tab.keyboard.press("Control+Enter")
        tab.locator("#design-cards button").first.click()
        settled(tab)
        append(tab, "Bring what", " <b>and</b> take home what you like")
        settled(tab)
        tab.click("#resize")
        tab.fill("#picker-search", "a5")
        tab.keyboard.press("Enter")
        expect(tab.locator("#resize")).to_have_text("874 × 1240")
        tab.get_by_role("button", name="Download").click()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="PDF for print").click()
        (sheet,) = pypdfium2.PdfDocument(download.value.path())
        assert sheet.get_size() == pytest.approx((419.5, 595.2), abs=0.1)
        tab.goto(served.url)
        tab.get_by_role("link", name="seed swap").click()
        expect(tab.frame_locator("#page").get_by_text("<b>and</b> take home")).to_be_visible()
        expect(tab.locator("#verdict")).to_have_text("Everything fits")
        before = sorted(texts(tmp_path / "seed-swap.html"))
        tab.click("#restyle")
        tab.fill("#picker-search", "neon")
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            tab.keyboard.press("Enter")
    assert sorted(texts(tmp_path / "seed-swap.html")) == before
    assert anypage.check(tmp_path / "seed-swap.html").sound


def test_blocks_pictures_colours_fonts_history_source_revise_and_fill(context, notice):
    revised = page_html("<h1>Dear {{name}}</h1>")
    with ChatServer(revised) as model, Served(notice.parent, *model.flags) as served:
        tab, sheet = opened(context, served)
        sheet.get_by_text("Second").click()
        tab.keyboard.press("Alt+ArrowUp")
        expect(sheet.locator("p")).to_have_text(["Second", "First"])
        tab.click("#remove")
        expect(sheet.locator("p")).to_have_text(["First"])
        tab.click("#undo")
        expect(sheet.locator("p")).to_have_count(2)
        tab.click("#redo")
        expect(sheet.locator("p")).to_have_count(1)
        settled(tab)
        sheet.locator("img").click()
        with tab.expect_file_chooser() as chooser:
            tab.keyboard.press("Enter")
        chooser.value.set_files(
            {"name": "pier.png", "mimeType": "image/png", "buffer": picture_bytes()}
        )
        expect(sheet.locator("img")).to_have_attribute("alt", "pier")
        tab.get_by_label("Colour #aa2200").fill("#0044aa")
        expect(sheet.locator("h1")).to_have_css("color", "rgb(0, 68, 170)")
        tab.get_by_label("Font Inter").select_option("Lora")
        expect(sheet.locator("h1")).to_have_css("font-family", "Lora")
        assert anypage.check(notice).layout.pictures[0].natural_width == 120
        tab.click("#show-source")
        tab.fill("#source", page_html("<p>Lost</p><script>parent.ran=1</script>", "p{color:#fff}"))
        expect(tab.locator(".mark.error")).to_have_count(1)
        assert tab.evaluate("window.ran") is None
        tab.fill("#instruction", "Make it a greeting")
        tab.click("#revise")
        expect(sheet.locator("h1")).to_have_text("Dear {{name}}")
        with tab.expect_file_chooser() as chooser:
            tab.click("#fill")
        with tab.expect_download() as download:
            chooser.value.set_files(
                {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Name\nAda\nBo"}
            )
        assert len(pypdfium2.PdfDocument(download.value.path())) == 2


def test_typing_past_the_edge_refits_the_page(context, notice):
    with Served(notice.parent) as served:
        tab, sheet = opened(context, served)
        append(tab, "Choir night", " ")
        tab.keyboard.insert_text("with carols, mince pies and a raffle " * 3)
        tab.keyboard.type("!")
        settled(tab)
        expect(sheet.locator("h1")).not_to_have_css("font-size", "60px")
    assert anypage.check(notice).sound
    assert texts(notice)[0].endswith("raffle !")


def test_a_killed_server_and_a_closed_tab_lose_no_edit(context, notice):
    with Served(notice.parent) as first:
        tab, _ = opened(context, first)
    append(tab, "First", " rehearsal")
    expect(tab.locator("#save-status")).to_contain_text("Offline")
    tab.close()
    with Served(notice.parent, port=first.port) as second:
        tab, _ = opened(context, second)
        append(tab, "Second", " half")
        tab.reload()
        settled(tab)
        expect(tab.frame_locator("#page").locator("p")).to_have_text(
            ["First rehearsal", "Second half"]
        )
    assert [path.name for path in notice.parent.glob("*.html")] == ["notice.html"]


def test_a_second_tab_keeps_both_versions(context, notice):
    with Served(notice.parent) as served:
        (one, _), (two, _) = opened(context, served), opened(context, served)
        append(one, "First", " A")
        settled(one)
        append(two, "Second", " B")
        settled(two)
    assert texts(notice)[1:] == ["First A", "Second"]
    assert texts(notice.with_name("notice-copy.html"))[1:] == ["First", "Second B"]
