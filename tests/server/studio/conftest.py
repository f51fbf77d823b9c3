import pytest
from playwright.sync_api import expect, sync_playwright

import anypage
from anypage.browser.locate import find_browser
from tests.support.chat_server import ChatServer
from tests.support.pages import page_html
from tests.support.served import Served
from tests.support.studio import MENU, NOTICE

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def menu_html():
    return anypage.make(MENU).html


@pytest.fixture(scope="module")
def model():
    with ChatServer(page_html("<h1>Dear {{name}}</h1>")) as scripted:
        yield scripted


@pytest.fixture(scope="module")
def served(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("workspace")
    with Served(folder, *model.flags) as server:
        server.folder = folder
        yield server


@pytest.fixture
def space(served, menu_html):
    """The server's workspace, with nothing in it but a designed menu and a hand-written notice."""
    for path in (*served.folder.rglob("*.html"), *served.folder.rglob("*.json")):
        path.unlink()
    (served.folder / "menu.html").write_text(menu_html)
    (served.folder / "notice.html").write_text(NOTICE)
    return served.folder


# Playwright's event loop must be gone before any other module's tests start one.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def tab(chromium):
    """A tab in a fresh profile. No script may fail in it, and nothing may be missing."""
    context = chromium.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(40_000)
    failures = []
    context.on("weberror", lambda failure: failures.append(failure.error.stack))
    context.on("response", lambda r: r.status >= 400 and failures.append(r.url))
    page = context.new_page()
    # Playwright starts to catch choosers a moment after it is asked to, so it is asked now.
    page.on("filechooser", lambda _: None)
    yield page
    context.close()
    assert failures == []
