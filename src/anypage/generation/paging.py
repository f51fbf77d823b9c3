"""Sharing finished text out between the pages that a model will write."""

from collections.abc import Mapping

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.addresses import identified, strings_of, texts_in, texts_of, with_texts
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.document import Asset, Page
from anypage.core.requests import Look

_SURELY_ONE_PAGE = 1100  # characters; a full flyer


def page_shares(content: Content, pictures: Mapping[str, Asset], look: Look) -> list[Content]:
    """The content of each page, broken where a built-in design breaks it."""
    has_breaks = any(block.new_page or block.place == "back" for block in content.blocks)
    is_long = sum(map(len, strings_of(content))) > _SURELY_ONE_PAGE
    if look.pages == 1 or not (look.pages or has_breaks or is_long):
        return [content]
    from anypage.design import design

    look = replace(look, variants=1)
    document = design(identified(content), pictures, look, effort="quick")[0].document
    if len(document.pages) == 1 or document.content is None:
        return [content]
    return [_share(document.content, page) for page in document.pages]


def _share(content: Content, page: Page) -> Content:
    tree = LexborHTMLParser(page.html.replace("<br>", "\n"))
    whole = texts_of(content)
    shown: dict[str, Text] = dict.fromkeys(whole, "")
    for element in tree.css("[data-text], th[data-copy], th [data-copy]"):
        address = element.attributes.get("data-text") or element.attributes.get("data-copy") or ""
        # Only a text that is cut by a page break loses its emphasis.
        words = element.text()
        shown[address] = whole[address] if words == plain(whole.get(address, "")) != "" else words
    ids = {element.attributes["data-id"] for element in tree.css("[data-id]")}

    def kept(items: tuple[Item, ...]) -> tuple[Item, ...]:
        pruned = (replace(item, items=kept(item.items)) for item in items)
        return tuple(i for i in pruned if i.items or any(texts_in(i)) or (i.image and i.id in ids))

    def block(old: Block) -> Block:
        return replace(old, items=kept(old.items), totals=kept(old.totals), new_page=False)

    share = with_texts(content, shown)
    blocks = (b for b in map(block, share.blocks) if b.heading or b.items or b.totals)
    figures = tuple(figure for figure in share.figures if figure.id in ids)
    return replace(share, blocks=tuple(blocks), figures=figures)
