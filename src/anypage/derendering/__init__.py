"""The built-in derenderer: a picture or a PDF becomes an editable page, without a language model.

A page passes through `lifting`, `graphics`, `structure` and `markup`, in that order.
`rebuilding` and `assembling` drive them, and check the result in the browser; `checking`
compares it with the source.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core import extras
from anypage.core.document import Document, Draft
from anypage.core.progress import log
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest


def require_extra() -> None:
    """Refuse to start without the libraries that the derenderer needs."""
    extras.require("derender", "cv2", "onnxruntime", "rapidocr", "spellchecker")


def derender(request: DerenderRequest) -> Iterator[Draft]:
    """One draft, whose document has every page asked for."""
    require_extra()
    pages = read_pages(request)
    from anypage.derendering.rebuilding import rebuild

    drafts = []
    for page in pages:
        if page.count > 1:
            log.info("Derendering page %d of %d", page.number, page.count)
        drafts.append(rebuild(request, page))
    yield _joined(drafts)


def _joined(drafts: list[Draft]) -> Draft:
    """Drafts of one page each as one. A note that not all pages share says whose it is."""
    pages_of: dict[str, list[str]] = {}
    for number, draft in enumerate(drafts, 1):
        for note in draft.notes:
            pages_of.setdefault(note, []).append(str(number))
    notes = tuple(
        note if len(pages) == len(drafts) else f"Page {', '.join(pages)}: {note}"
        for note, pages in pages_of.items()
    )
    faults = tuple(replace(f, page=n) for n, draft in enumerate(drafts, 1) for f in draft.faults)
    origins = ", ".join(dict.fromkeys(str(draft.provenance["text"]) for draft in drafts))
    provenance = {"engine": "derender", "page": drafts[0].provenance["page"], "text": origins}
    return Draft(Document(tuple(draft.page for draft in drafts)), notes, {**provenance}, faults)
