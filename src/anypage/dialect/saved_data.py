"""A document's content, design, pictures and speaker notes, as JSON inside its saved file."""

import re
from collections.abc import Sequence
from html import escape, unescape

import msgspec
from msgspec.structs import replace

from anypage.core.addresses import parts_of
from anypage.core.content import Block
from anypage.core.content_json import from_json, to_json
from anypage.core.document import Asset, Design, Document, Page
from anypage.core.errors import InputError
from anypage.core.pictures import data_uri
from anypage.dialect import saved
from anypage.dialect.sources import Sources

# JSON has no line break inside a string, so one found there is an editor's wrapping.
_WRAPPED = re.compile(r"\n\s*")


class _Data(msgspec.Struct, omit_defaults=True):
    """A picture is given by its name on the pages or, if no page shows it, as a data URI."""

    content: msgspec.Raw = msgspec.Raw()  # in its own format, which has its own version
    design: Design | None = None
    notes: tuple[str, ...] = ()
    logo: str = ""
    pictures: dict[str, str] = {}


def data_element(document: Document) -> str:
    """The element that carries all of a document but its pages; empty if it has only those."""
    design, content = document.design, document.content
    if not (design or content or any(document.notes)):
        return ""
    logo = design.brand.logo if design else None
    named = {p.image for p in parts_of(content) if not isinstance(p, Block)} if content else set()
    data = _Data(
        msgspec.Raw(to_json(content) if content else "null"),
        design and replace(design, brand=replace(design.brand, logo=None)),
        document.notes if any(document.notes) else (),
        _reference(logo, document.pages) if logo else "",
        {k: _reference(p, document.pages) for k, p in document.pictures.items() if k in named},
    )
    return saved.added_data(msgspec.json.format(msgspec.json.encode(data), indent=1).decode())


def with_data(document: Document, html: str, numbers: Sequence[int] = (1,)) -> Document:
    """The pages that were opened from `html`, with the data that the file carries.

    `numbers` are those that the pages had when saved: notes follow a page that was moved by hand.
    """
    if "data-anypage" not in html or not (found := saved.DATA.search(html)):
        return document
    data = _decode(found[1])
    shown = {asset.file_name: asset for page in document.pages for asset in page.assets.values()}
    sources = Sources(shown | {n: a for p in document.pages for n, a in p.assets.items()}, None)

    def picture(reference: str) -> Asset | None:
        return sources.used.get(sources.resolve(reference) or "") if reference else None

    content, design, notes = bytes(data.content), data.design, dict(enumerate(data.notes, 1))
    return Document(
        document.pages,
        from_json(content) if content.startswith(b"{") else None,
        design and replace(design, brand=replace(design.brand, logo=picture(data.logo))),
        {key: asset for key, name in data.pictures.items() if (asset := picture(name))},
        tuple(notes.get(number, "") for number in numbers) if notes else (),
    )


def _reference(picture: Asset, pages: Sequence[Page]) -> str:
    for page in pages:
        for name, asset in page.assets.items():
            if asset.digest == picture.digest:
                # An img keeps its picture's name when saved; a url() in CSS does not.
                is_image = f' src="{escape(name, quote=False)}"' in page.html
                return name if is_image else asset.file_name
    return data_uri(picture)


def _decode(text: str) -> _Data:
    try:
        return msgspec.json.decode(_WRAPPED.sub(" ", unescape(text)), type=_Data)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"The content saved in this page is damaged: {error}; undo that edit, or delete the "
            'element <template data-anypage="document"> to keep only the pages.'
        ) from error
