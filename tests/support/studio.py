"""Documents for the studio's tests, and the gestures that a person makes in it."""

from playwright.sync_api import expect

from anypage.core.content_json import from_json
from tests.support.pages import page_html

DISHES = ["Leek soup", "Bean stew", "Plum tart"]
MENU = from_json(
    {
        "category": "restaurant menu",
        "title": "Crumb",
        "subtitle": "Open daily",
        "blocks": [
            {
                "role": "priced",
                "heading": "Lunch",
                "items": [{"title": name, "value": f"${n}"} for n, name in enumerate(DISHES, 5)],
            }
        ],
    }
)
NOTICE = page_html(
    "<div><h1>Choir night</h1><p>First</p><p>Second</p></div>"
    '<img src="https://picsum.photos/90/60" alt="Hall">',
    "h1{color:#aa2200;font-size:60px;line-height:70px}",
)


def opened(tab, served, name):
    """The frame of a document, once the editor shows it."""
    tab.goto(f"{served.url}/#{name}")
    expect(tab.locator("#page-name")).to_contain_text(name.replace("-", " "), ignore_case=True)
    saved(tab)
    return tab.frame_locator("#page")


def saved(tab):
    expect(tab.locator("#save-status")).to_have_text("Saved")


def append(tab, text, words):
    tab.frame_locator("#page").get_by_text(text).first.click()
    tab.keyboard.press("Control+End")
    tab.keyboard.type(words)


def act(tab, label):
    tab.locator(".bar").get_by_label(label, exact=True).click()


def choose(tab, button, *files):
    """Press a button that asks for files, and give it these (name, type, bytes)."""
    with tab.expect_file_chooser() as chooser:
        button()
    chooser.value.set_files([{"name": n, "mimeType": kind, "buffer": b} for n, kind, b in files])
