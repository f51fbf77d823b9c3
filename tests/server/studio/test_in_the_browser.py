"""The studio, driven in real browsers as a person would use it."""

import random
import re

import httpx
import pypdfium2
import pytest
from playwright.sync_api import Error, expect

import anypage
from anypage.core.addresses import strings_of
from anypage.core.content import Run, plain
from tests.support import firefox
from tests.support.chat_server import prompt_text
from tests.support.pages import page_html, picture_bytes
from tests.support.served import Served
from tests.support.studio import DISHES, NOTICE, act, append, choose, opened, saved

PHOTO = ("pier.png", "image/png", picture_bytes())
DECK = (
    "---\ncategory: presentation\n---\n# Tools\n\n## Why\n\n- Few have room\n\n## Next\n\n- Bikes"
)


def dishes(path):
    return [plain(item.title) for item in anypage.read(path).content.blocks[0].items]


def texts(path):
    return [text.text for text in anypage.check(path).layout.texts]


def download(tab, kind):
    tab.get_by_label("Download").click()
    with tab.expect_download() as file:
        tab.locator(f"[data-kind={kind}]").first.click()
    return file.value.path()


def test_a_menu_gets_a_new_dish_and_undo_survives_a_reload(tab, served, space):
    page = opened(tab, served, "menu")
    page.get_by_text("Leek soup").click()
    act(tab, "Add an item")
    expect(page.locator(":focus")).to_have_text("[Name]")
    tab.keyboard.type("Fish <b>pie")
    tab.keyboard.press("Shift+Control+ArrowLeft")
    tab.keyboard.press("Control+i")
    tab.keyboard.press("Tab")
    tab.keyboard.type("$9")
    act(tab, "Move later")
    saved(tab)
    new = anypage.read(space / "menu.html").content.blocks[0].items[2]
    assert (new.title, new.value) == ((Run("Fish <b>"), Run("pie", italic=True)), "$9")
    page.get_by_text("Open daily").click()
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Backspace")
    saved(tab)
    tab.reload()
    tab.get_by_label("Subtitle").click()
    tab.evaluate(
        """(text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
          document.activeElement.dispatchEvent(event);
        }""",
        "Closed\r\non Mondays\r\n",
    )
    saved(tab)
    assert anypage.read(space / "menu.html").content.subtitle == "Closed\non Mondays"
    for _ in range(3):
        tab.click("#undo")
    saved(tab)
    assert dishes(space / "menu.html") == ["Leek soup", "Fish <b>pie", "Bean stew", "Plum tart"]
    (sheet,) = pypdfium2.PdfDocument(download(tab, "pdf"))
    assert "Open daily" in sheet.get_textpage().get_text_range()


def test_a_deck_gets_a_new_slide_on_a_phone(tab, served, space):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(served.url)
    tab.fill("#words", DECK)
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#understood")).to_contain_text("Few have room")
    tab.locator("#design-cards button").first.dblclick()
    tab.get_by_label("Page 2").click()
    tab.click("#add-page")
    expect(tab.frame_locator("#page").locator(":focus")).to_have_text("[Heading]")
    tab.keyboard.type("Who")
    tab.keyboard.press("Escape")
    act(tab, "Move page earlier")
    expect(tab.get_by_label("Download")).to_be_in_viewport(ratio=1)
    tab.get_by_label("Download").click()
    tab.locator("[data-kind=pptx]").click()
    expect(tab.locator("#question")).to_contain_text("Still to fill in: [Text]")
    blocks = anypage.read(space / "tools.html").content.blocks
    assert [(b.heading, b.new_page) for b in blocks] == [(h, True) for h in ("Who", "Why", "Next")]
    assert len(list(space.glob("tools*"))) == 1


def test_a_page_without_content_stays_editable(tab, served, space):
    page = opened(tab, served, "notice")
    page.get_by_text("Second").click()
    tab.keyboard.press("Alt+ArrowUp")
    expect(page.locator("p")).to_have_text(["Second", "First"])
    tab.locator("#page").click(position={"x": 300, "y": 300})
    tab.keyboard.press("Backspace")
    page.get_by_text("First").click()
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Backspace")
    saved(tab)
    tab.reload()
    page.locator("p").last.click()
    tab.keyboard.type("Third")
    page.locator("img").click()
    choose(tab, lambda: tab.keyboard.press("Enter"), PHOTO)
    expect(page.locator("img")).to_have_attribute("alt", "pier")
    tab.click("#tab-design")
    tab.get_by_label("Colour #aa2200").fill("#0044aa")
    expect(page.locator("h1")).to_have_css("color", "rgb(0, 68, 170)")
    tab.get_by_label("Font Inter").select_option("Lora")
    expect(page.locator("h1")).to_have_css("font-family", "Lora")
    assert texts(space / "notice.html") == ["Choir night", "Second", "Third"]
    assert "data-node" not in (space / "notice.html").read_text()
    tab.click("#choose-style")
    tab.fill("#picker-search", "retro")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Title", exact=True)).to_have_text("Choir night")
    (picture,) = anypage.read(space / "notice.html").pictures.values()
    assert picture.width == 120


def test_a_picture_under_an_overlay_is_replaced_and_a_wide_logo_stays_whole(tab, served, space):
    veil = '<div style="position:absolute;inset:0;background:#0001"></div>'
    (space / "notice.html").write_text(NOTICE.replace('alt="Hall">', f'alt="Hall">{veil}'))
    page = opened(tab, served, "notice")
    box = page.locator("img").bounding_box()
    logo = (
        b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 9"><path d="M0 0h80v5z"/></svg>'
    )
    choose(
        tab,
        lambda: tab.mouse.dblclick(box["x"] + 20, box["y"] + 20),
        ("a.svg", "image/svg+xml", logo),
    )
    expect(page.locator("img")).to_have_css("object-fit", "contain")
    box = page.locator("h1").bounding_box()
    tab.mouse.click(box["x"] + 20, box["y"] + 20)
    tab.keyboard.press("Control+End")
    tab.keyboard.type("s")
    saved(tab)
    assert texts(space / "notice.html")[0] == "Choir nights"


def test_a_text_that_runs_over_pages_is_edited_whole(tab, served, space):
    words = " ".join(f"word{n}" for n in range(900))
    anypage.make(f"# Minutes\n\n{words}", category="report").save(space / "minutes.html")
    page = opened(tab, served, "minutes")
    tab.get_by_label("Page 2").click()
    rest = page.locator("[data-continued]")
    first = rest.text_content().split()[0]
    rest.click(position={"x": 1, "y": 4})
    tab.keyboard.type("here ")
    saved(tab)
    assert words.replace(f"{first} ", f"here {first} ") in strings_of(
        anypage.read(space / "minutes.html").content
    )


def test_a_download_is_the_version_shown_and_other_sizes_are_copies(served, space):
    with httpx.Client(base_url=f"{served.url}/studio", timeout=120) as client:
        path = f"/documents/{client.get('/pages/menu').json()['key']}"
        removal = {"op": "remove", "target": "i1"}
        edit = {"author": "a", "number": 1, "revision": 0, "version": 0, "operation": removal}
        client.post(f"{path}/edits", json=edit).raise_for_status()
        assert "Leek soup" in client.get(f"{path}/download/html?version=0").text
        assert "Leek soup" not in client.get(f"{path}/download/html?version=1").text
        client.post(f"{path}/sizes?version=1", json={"size": "post", "name": "post"})
        for picture in ("/samples/category?name=resume", f"{path}/preview?version=1&style=retro"):
            assert client.get(picture).content.startswith(b"\xff\xd8")
    assert anypage.check(space / "menu-post.html").canvas.height == 1350
    assert dishes(space / "menu-post.html") == dishes(space / "menu.html") == DISHES[1:]


def test_the_model_designs_and_revises_and_blank_cells_are_told(tab, served, space, model):
    tab.goto(served.url)
    tab.fill("#words", "# A greeting")
    tab.get_by_label("Use scripted").check()
    tab.click("#design")
    tab.locator("#design-cards button").first.click()
    page = tab.frame_locator("#page")
    expect(page.locator("h1")).to_have_text("Dear {{name}}")
    tab.click("#tab-tools")
    tab.click("#show-source")
    tab.fill("#source", page_html("<p>Lost</p><script>parent.ran=1</script>", "p{color:#fff}"))
    expect(tab.locator(".mark.error")).to_have_count(1)
    assert tab.evaluate("window.ran") is None
    tab.fill("#instruction", "Make it a greeting again")
    tab.click("#revise")
    expect(page.locator("h1")).to_have_text("Dear {{name}}")
    assert any("greeting again" in prompt_text(request) for request in model.requests)
    choose(tab, lambda: tab.click("#fill"), ("a.csv", "text/csv", b"Name,Seat\nAda,1\n,2\nBo,3"))
    expect(tab.locator("#question")).to_contain_text("row 3")
    with tab.expect_download() as file:
        tab.click("#question-yes")
    assert "Ada" in pypdfium2.PdfDocument(file.value.path())[0].get_textpage().get_text_range()


def test_the_first_screen_forgets_nothing_and_deletes_one_page(tab, served, space):
    tab.goto(served.url)
    tab.get_by_text("Texts and photos").click()
    choose(tab, lambda: tab.click("#add-photos"), PHOTO, ("quay.png", *PHOTO[1:]))
    expect(tab.locator("#photos li")).to_have_count(2)
    tab.click("#pick-size")
    tab.fill("#picker-search", "8.5 x 11")
    tab.keyboard.press("Enter")
    expect(tab.locator("#pick-size")).to_have_text("8.5 × 11 in")
    tab.reload()
    expect(tab.locator("#photos li")).to_have_count(2)
    expect(tab.locator("#pick-size")).to_have_text("8.5 × 11 in")
    expect(tab.get_by_label("Texts and photos")).to_be_checked()
    tab.get_by_label("Delete notice").dblclick()
    expect(tab.get_by_label("Restore notice")).to_be_visible()
    assert [path.name for path in space.glob("*.html")] == ["menu.html"]
    tab.get_by_label("Restore notice").click()
    expect(tab.get_by_label("Delete notice")).to_be_attached()
    tab.get_by_label("Rename menu").click()
    tab.get_by_label("Name", exact=True).fill("दिवाली मेनू")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Rename दिवाली-मेनू")).to_be_attached()
    tab.fill("#page-search", "noti")
    expect(tab.locator("#page-cards li")).to_have_count(1)
    word = anypage.export(space / "दिवाली-मेनू.html").to_bytes("docx")
    tab.get_by_text("A file", exact=True).click()
    files = [("menu.docx", "", word), ("a.html", "text/html", NOTICE.encode())]
    choose(tab, lambda: tab.click("#dropzone"), *files)
    expect(tab.locator("#design-cards button")).to_have_text(["menu.docx", "a.html"])


def test_two_tabs_show_and_keep_each_others_edits(tab, served, space):
    other = tab.context.new_page()
    opened(tab, served, "menu")
    second = opened(other, served, "menu")
    other.route("**/edits", lambda route: route.abort())
    append(other, "Plum tart", " B")
    append(tab, "Leek soup", " A")
    saved(tab)
    other.unroute("**/edits")
    saved(other)
    expect(second.get_by_text("Leek soup A")).to_be_visible()
    expect(tab.frame_locator("#page").get_by_text("Plum tart B")).to_be_visible()
    other.route("**/edits", lambda route: route.abort())
    append(other, "Bean stew", " B")
    append(tab, "Bean stew", " A")
    saved(tab)
    other.close()
    tab.reload()
    expect(tab.locator("#toast")).to_contain_text("menu-copy.html")
    assert dishes(space / "menu.html") == ["Leek soup A", "Bean stew A", "Plum tart B"]
    assert dishes(space / "menu-copy.html") == ["Leek soup A", "Bean stew B", "Plum tart B"]


def test_edits_of_every_kind_wait_out_a_stopped_server(tab, tmp_path):
    (tmp_path / "notice.html").write_text(NOTICE)
    with Served(tmp_path) as first:
        page = opened(tab, first, "notice")
        tab.click("#tab-tools")
        tab.click("#show-source")
    tab.fill("#source", tab.input_value("#source").replace("<p>First", "<p>Free</p><p>First"))
    tab.click("#tab-design")
    tab.get_by_label("Colour #aa2200").fill("#0044aa")
    page.locator("img").click()
    choose(tab, lambda: tab.keyboard.press("Enter"), PHOTO)
    expect(tab.locator("#save-status")).to_contain_text("Offline")
    page.get_by_text("First").click()
    for _ in range(2):
        tab.keyboard.press("Alt+Delete")
    append(tab, "Second", " half")
    with Served(tmp_path, port=first.port):
        tab.reload()
        saved(tab)
        expect(page.locator("h1")).to_have_css("color", "rgb(0, 68, 170)")
        expect(page.locator("img")).to_have_attribute("alt", "pier")
    assert texts(tmp_path / "notice.html") == ["Choir night", "Free", "Second half"]
    assert [path.name for path in tmp_path.glob("*.html")] == ["notice.html"]


@pytest.mark.parametrize("seed", [1])
def test_random_edits_outages_and_reloads_end_with_every_edit_present(tab, served, space, seed):
    chance, network = random.Random(seed), {"state": "up"}
    names, subtitle = dict(zip(("i1", "i2", "i3"), DISHES, strict=True)), "Open daily"
    order = list(names)

    def unreliable(route):
        try:
            if network["state"] == "deaf":  # the server applies the edit, and its answer is lost
                route.fetch()
            route.continue_() if network["state"] == "up" else route.abort()
        except Error:
            pass  # the tab was reloaded meanwhile

    def settle():
        network["state"] = "up"
        saved(tab)

    page = opened(tab, served, "menu")
    tab.route("**/edits", unreliable)
    for step in range(18):
        network["state"] = chance.choice(["up", "up", "down", "deaf"])
        own, gesture = chance.choice(order), chance.choice("TTTSMMDCR")
        title = page.locator(f'[data-text="{own}.title"]')
        if gesture in "TS":
            (title if gesture == "T" else tab.get_by_label("Subtitle")).focus()
            tab.keyboard.press("Control+End")
            tab.keyboard.type(f" {step}")
            names[own] += f" {step}" * (gesture == "T")
            subtitle += f" {step}" * (gesture == "S")
        elif gesture == "M":
            title.focus()
            tab.keyboard.press("Alt+ArrowUp")
            place = order.index(own)
            order.insert(max(0, place - 1), order.pop(place))
        elif gesture == "D" and len(order) > 2:
            title.focus()
            tab.keyboard.press("Alt+Delete")
            order.remove(own)
        elif gesture == "C":
            title.focus()
            tab.keyboard.press("Alt+d")
            settle()
            ids = page.locator(".priced .item").evaluate_all("all => all.map(n => n.dataset.id)")
            (new,) = set(ids) - set(order)
            order.insert(order.index(own) + 1, new)
            names[new] = names[own]
        else:
            network["state"] = "up"
            tab.reload()
            saved(tab)
    settle()
    assert dishes(space / "menu.html") == [names[own] for own in order]
    assert subtitle in strings_of(anypage.read(space / "menu.html").content)
    assert sorted(path.stem for path in space.glob("*.html")) == ["menu", "notice"]


@pytest.mark.skipif(not firefox.PROGRAM, reason="needs Firefox")
def test_firefox_types_adds_moves_and_undoes(served, space, tmp_path):
    with firefox.Firefox(tmp_path / "profile") as browser:

        def wait(expression):
            return firefox.until(lambda: browser.evaluate(expression))

        def settle():
            wait('document.getElementById("save-status").textContent === "Saved"')

        def click(selector):
            browser.click(*wait(_MIDDLE.replace("SELECTOR", selector)))

        browser.call("Navigate", url=f"{served.url}/#menu")
        settle()
        click("[data-text='i2.title']")
        browser.press("Control+End", *" for two", "Enter", *"hot", "Alt+ArrowUp", "Alt+Enter")
        settle()
        browser.press(*"Fish pie")
        settle()
        browser.press("Control+b", "Tab", *"$9")
        settle()
        first, new, *_ = anypage.read(space / "menu.html").content.blocks[0].items
        assert first.title == "Bean stew for two\nhot"
        assert (new.title, new.value) == ((Run("Fish pie", bold=True),), "$9")
        browser.call("Refresh")
        settle()
        browser.press(*["Control+z"] * 4)
        settle()
        assert dishes(space / "menu.html") == ["Bean stew for two\nhot", "Leek soup", "Plum tart"]
        browser.call("Navigate", url=f"{served.url}/#notice")
        wait('document.title === "Notice"')
        click("p")
        browser.press("Control+End", *" half")
        settle()
    assert re.sub(r"\s", " ", texts(space / "notice.html")[1]) == "First half"


_MIDDLE = """(() => {
  const frame = document.getElementById("page");
  if (frame.contentDocument.fonts.status !== "loaded") return null;
  const outer = frame.getBoundingClientRect(), zoom = outer.width / frame.offsetWidth;
  const inner = frame.contentDocument.querySelector("SELECTOR").getBoundingClientRect();
  return [outer.x + zoom * (inner.x + 8), outer.y + zoom * (inner.y + inner.height / 2)];
})()"""
