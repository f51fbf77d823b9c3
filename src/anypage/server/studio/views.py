"""Documents as the browser is given them."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import msgspec

from anypage.core.content import Content
from anypage.core.document import Asset, Page
from anypage.design.library import designs
from anypage.dialect.font_stacks import base_css
from anypage.dialect.sources import replace_sources
from anypage.server.studio.content_edits import with_breaks
from anypage.server.studio.journal import Journal
from anypage.server.studio.markup_edits import MARK, unmarked_page
from anypage.server.studio.versions import Pictures, Version
from anypage.server.wording import for_people

ASSETS = "/studio/assets/"
_STAND_IN = re.compile(rf"{ASSETS}stand-in\?src=([\w%.~-]+)")
_STORED = re.compile(rf"{ASSETS}(?=[0-9a-f]{{20}}\.)")
_DIGEST_NAME = re.compile(r"\S*\b[0-9a-f]{20}\.[a-z]+\b")
_BODY_MARK = re.compile(rf'<body[^>]* {MARK}="(\w+)"')


def view(journal: Journal, version: Version, pictures: Pictures) -> dict[str, Any]:
    """All that the editor shows of a document."""
    source, shown = version.source, version.shown
    template = designs().get(source.design.name) if version.designed and source.design else None
    pages = [
        {**_page(page, pictures), "start": start}
        for page, start in zip(shown.pages, _starts(version), strict=True)
    ]
    design = source.design if version.designed else None
    return {
        **understood(version),
        "key": journal.key,
        "name": Path(journal.file).stem,
        "revision": journal.revision,
        "version": journal.version,
        "can_undo": journal.place > 0,
        "can_redo": journal.place < len(journal.steps) - 1,
        "paging": template.pages if template else "",
        "design": design and {"name": design.name, "style": design.style},
        "pictures": {key: ASSETS + pictures.store(one) for key, one in source.pictures.items()},
        "pages": pages,
        "problem": for_people(version.problem),
        "faults": [
            msgspec.to_builtins(fault) | {"message": _worded(fault.message)}
            for fault in version.faults
        ],
    }


def understood(version: Version) -> dict[str, Any]:
    """A document's content, what was left out of it, and the notes on both."""
    return {
        "content": msgspec.to_builtins(version.source.content) if version.designed else None,
        "left_out": version.left_out,
        "notes": [*map(_worded, version.notes)],
    }


def stored_markup(html: str) -> str:
    """Markup from the editor, with its pictures named as they are in their folder."""
    return _STORED.sub("", _STAND_IN.sub(lambda match: escape(unquote(match[1])), html))


def _page(page: Page, pictures: Pictures) -> dict[str, Any]:
    def url_of(name: str, asset: Asset) -> str:
        is_real = name in page.assets
        return ASSETS + (
            pictures.store(asset) if is_real else f"stand-in?src={quote(name, safe='')}"
        )

    return {
        **msgspec.structs.asdict(page.canvas),
        "html": replace_sources(page, url_of),
        "source": unmarked_page(page).html,
        "css": base_css(page.html),
    }


def _starts(version: Version) -> Iterator[str]:
    """What names each page in an edit of pages. One that only goes on from another has no name."""
    blocks = with_breaks(version.shown.content or Content()).blocks
    waiting = {block.id for block in blocks if block.new_page}
    for page in version.shown.pages:
        if not version.designed:
            yield found[1] if (found := _BODY_MARK.search(page.html)) else ""
            continue
        ids = re.findall(r' data-id="(\w+)"', page.html)
        yield next((own for own in ids if own in waiting), "")
        waiting.difference_update(ids)


def _worded(message: str) -> str:
    return _DIGEST_NAME.sub("a picture", for_people(message))
