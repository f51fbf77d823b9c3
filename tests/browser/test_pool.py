import contextlib
import socket
import subprocess
import sys

import psutil
import pytest

from anypage.browser import measure, measure_each, screenshots
from anypage.browser.printing import start_printing
from anypage.core.document import Page
from anypage.core.errors import PageError
from tests.support.pages import CANVAS, page

FINE = page("<p>Fine</p>")


def renderers(process):
    found = []
    for child in process.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "--type=renderer" in " ".join(child.cmdline()):
                found.append(child)
    return found


def test_a_page_that_hangs_fails_alone(monkeypatch):
    measure([FINE] * 8)
    monkeypatch.setenv("ANYPAGE_PAGE_TIMEOUT", "3")
    # Each level of nested columns multiplies the work of laying out the next.
    endless = page("<div>a b c " * 60, "div{columns:2;float:left;orphans:1;widows:1}")
    outcomes = list(measure_each([FINE, endless, FINE]))
    assert [isinstance(outcome, PageError) for outcome in outcomes] == [False, True, False]


@pytest.mark.parametrize("victim", ["renderer", "browser"])
def test_the_pool_recovers_when_killed(victim):
    expected = measure([FINE])
    for renderer in renderers(psutil.Process()):
        with contextlib.suppress(psutil.Error):
            family = [p for p in renderer.parents() if "chrom" in p.name() or "edge" in p.name()]
            for process in family if victim == "browser" else [renderer]:
                process.kill()
    assert measure([FINE]) == expected


def test_no_process_outlives_a_killed_program():
    code = "import anypage; anypage.check('<p>Hi'); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) as program:
        program.stdout.readline()
        children = psutil.Process(program.pid).children(recursive=True)
        assert len(children) > 2
        program.kill()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


def test_even_unsanitised_markup_neither_runs_nor_fetches():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        rewrite = "document.querySelector('p').textContent='ran'"
        html = (
            f"<html><head><link rel=stylesheet href={url}><style>@import '{url}';</style></head>"
            f'<body><p>still</p><img src={url} onerror="{rewrite}"><script>{rewrite}</script>'
            f"<iframe src={url}></iframe></body></html>"
        )
        page = Page(html, CANVAS)
        assert [text.text for text in measure([page])[0].texts] == ["still"]
        assert next(screenshots([page])) and start_printing([page])[0].pdf.result()
        listener.settimeout(0.3)
        with pytest.raises(TimeoutError):
            listener.accept()
