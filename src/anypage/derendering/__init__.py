"""The built-in derenderer: a picture or a PDF becomes an editable page, without a language model.

A page passes through `lifting`, `graphics`, `structure` and `markup`, in that order.
`rebuilding` and `assembling` drive them, and check the result in the browser.
"""

from collections.abc import Iterator

from anypage.core import extras
from anypage.core.document import Draft
from anypage.core.progress import log
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest


def require_extra() -> None:
    """Refuse to start without the libraries that the derenderer needs."""
    extras.require("derender", "cv2", "onnxruntime", "rapidocr", "spellchecker")


def derender(request: DerenderRequest) -> Iterator[Draft]:
    """One draft for each page asked for."""
    require_extra()
    pages = read_pages(request)
    from anypage.derendering.rebuilding import rebuild

    for page in pages:
        if page.count > 1:
            log.info("Derendering page %d of %d", page.number, page.count)
        yield rebuild(request, page)
