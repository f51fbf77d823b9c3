"""What a page says: exactly for anypage's own, and as well as can be told for any other."""

from collections.abc import Sequence

from anypage.core.document import Document
from anypage.core.layout import Layout
from anypage.core.reading import Reading
from anypage.reading.pages.edits import edited_content
from anypage.reading.structure.pictures import images_of

__all__ = ["edited_content", "read_pages"]


def read_pages(document: Document, layouts: Sequence[Layout]) -> Reading:
    """A document's content and pictures. What was edited by hand in its HTML wins."""
    if document.content is None:
        from anypage.reading.pages.foreign import read_foreign

        return read_foreign(document, layouts)
    content = edited_content(document)
    assets = {name: asset for page in document.pages for name, asset in page.assets.items()}
    named = {name: assets[name] for name in images_of(content) if name in assets}
    dropped = set(images_of(document.content)) - set(images_of(content))
    kept = {name: asset for name, asset in document.pictures.items() if name not in dropped}
    return Reading(content, named | kept)
