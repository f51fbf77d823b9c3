"""Saved pages in browsers as readers have them: without our flags, and in Firefox."""

import json
import os
import queue
import shutil
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import anypage
from anypage.browser.locate import find_browser
from tests.support.pages import SAMPLES, page_html

SCRIPT = (Path(__file__).parent / "read_saved_pages.js").read_text()
BLEEDING = page_html(
    "<p>Harbour lights</p><div></div>",
    "div{position:absolute;right:-40px;bottom:0;width:300px;height:90px;rotate:30deg;background:red}",
)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def chromium(profile):
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    folder = f"--user-data-dir={profile}"
    return [find_browser(), "--headless", "--no-sandbox", "--no-proxy-server", offline, folder]


def firefox(profile):
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    offline = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
    (profile / "user.js").write_text(offline)
    return [FIREFOX, "--headless", "--no-remote", "--profile", str(profile)]


def read_in(command, pages):
    """The scrolling size and the number of lines of each page."""
    reports = queue.SimpleQueue()
    sizes = [[page.canvas.width, page.canvas.height] for page in pages]
    files = {f"/{number}": page.html for number, page in enumerate(pages)}
    files["/"] = f"<!DOCTYPE html><body><script>{SCRIPT};readSavedPages({sizes})</script>"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(files.get(self.path, "").encode())

        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, address], start_new_session=True, **quiet) as browser:
            try:
                return reports.get(timeout=120)
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
                server.shutdown()


def measured(pages):
    return [
        [page.canvas.width, page.canvas.height, sum(len(text.lines) for text in page.layout.texts)]
        for page in pages
    ]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Pages as they were written, then fitted ones, then derendered ones."""
    found = [SAMPLES / f"html/{name}.html" for name in ("okposter", "print-css", "vh")]
    written = anypage.check(BLEEDING, *found, *sorted(SAMPLES.glob("pages/*.html"))[::2]).pages
    fitted = [anypage.fit(path) for path in sorted(SAMPLES.glob("strained/*.html"))[::4]]
    derendered = []
    for path in sorted(SAMPLES.glob("pages/*.html"))[::10]:
        pdf = tmp_path_factory.mktemp("printed") / "page.pdf"
        anypage.check(path).save(pdf)
        derendered.append(anypage.derender(pdf))
    return [*written, *fitted, *derendered]


@pytest.mark.parametrize("browser", [chromium, firefox])
def test_a_saved_page_does_not_scroll_and_keeps_its_lines(browser, saved, tmp_path):
    assert read_in(browser(tmp_path), saved) == measured(saved)
