"""The only interpreter of CSS: a warm pool of Chromium pages that measure, capture and print."""

from anypage.browser.capture import screenshots
from anypage.browser.measuring import measure, measure_each
from anypage.browser.opening import open_document, open_documents, open_page, open_pages
from anypage.browser.pool import warm_up
from anypage.browser.scripting import run_script

__all__ = [
    "measure",
    "measure_each",
    "open_document",
    "open_documents",
    "open_page",
    "open_pages",
    "run_script",
    "screenshots",
    "warm_up",
]
