"""Taking out of a template the labels and lines whose cells are empty in a row."""

import html
import re
from collections.abc import Collection

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.addresses import parts_of, texts_in, texts_of, with_texts
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.document import Page
from anypage.core.runs import joined, split
from anypage.dialect.fields import Cells, substitute, ticks_of
from anypage.dialect.parsing import parse
from anypage.dialect.placeholders import FIELD

# Up to three words before a field and a unit after it: "Contains: {{x}}", "{{height}} cm". With
# more, or with a sentence's marks, the words say something without the field, and stay.
_WORD = r"[^\s,;!?·•|–—\0]*[^\s,;!?·•|–—\0-]"
_LABELLED = re.compile(rf"(?:{_WORD}\s+){{0,2}}(?:{_WORD}\s*)?(?::\s*)?\0\s*[^\s.,;:!?\0]{{0,4}}")
_LONGEST_LABELLED = 60  # characters
_INLINE = ("a", "b", "bdi", "br", "code", "em", "i", "mark", "s", "small", "span", "strong", "u")
_TAG = re.compile(r"<[^>]*>")
#: In these an empty value is room to write in, or holds a place in a grid.
_KEEPING = ("fields", "signatures", "table", "week", "calendar", "questions", "qr", "picture")


def vanishes(line: str, cells: Cells, *, with_label: bool = True) -> bool:
    """Whether a line has fields, all empty, and besides them only marks or one field's label."""
    fields = FIELD.findall(line)
    if not fields or any(substitute(field, cells).strip() for field in fields):
        return False
    rest = FIELD.sub("\0", line).strip()
    if not any(map(str.isalnum, rest)):
        return True
    is_label = with_label and not ticks_of(line) and len(rest) <= _LONGEST_LABELLED
    return is_label and bool(_LABELLED.fullmatch(rest))


def pruned_content(content: Content, cells: Cells) -> Content:
    """An identified content without its vanishing lines, and the items and blocks that they end."""

    def text(address: str, before: Text) -> Text:
        lines = split(before, "\n")
        kept = [t for t in lines if not vanishes(plain(t), cells, with_label=address != "title")]
        return before if kept == lines else joined(kept, "\n")

    before = texts_of(content)
    after = with_texts(content, {a: text(a, t) for a, t in before.items() if "{{" in plain(t)})
    worded = {address.partition(".")[0] for address in before.keys() - texts_of(after).keys()}

    def is_ended(item: Item, block: Block) -> bool:
        is_run_in = block.role in ("paragraph", "list") and "{{" not in plain(item.title)
        rest = replace(item, title="" if is_run_in else item.title)
        rest = replace(rest, label=item.label if "{{" in plain(item.label) else "")
        return item.id in worded and not (item.image or item.items or any(texts_in(rest)))

    blocks: list[Block] = []
    for block in reversed(after.blocks):
        items = tuple(i for i in block.items if block.role in _KEEPING or not is_ended(i, block))
        heads_more = block.heading and blocks and not blocks[0].heading
        heads_more = heads_more and blocks[0].role not in ("note", "contacts")
        if items or not block.items or heads_more or block.new_page:
            blocks.insert(0, replace(block, items=items))
    return replace(after, blocks=tuple(blocks))


def removed(before: Content, after: Content) -> set[str]:
    """The ids and addresses that pruning took out of a content."""
    ids = {part.id for part in parts_of(before)} - {part.id for part in parts_of(after)}
    return ids | (texts_of(before).keys() - texts_of(after).keys())


def pruned_page(page: Page, cells: Cells, gone: Collection[str] = ()) -> Page:
    """A page without its vanishing lines, and the elements with an id or address in `gone`."""
    tree, is_changed = LexborHTMLParser(page.html), False
    # Inner elements come first, so that none is visited after the one around it has gone.
    for node in reversed(tree.css("body *")):
        marks = node.attributes
        is_gone = marks.get("data-id") in gone or marks.get("data-text") in gone
        if is_gone and node.tag not in ("td", "th"):
            node.decompose()
            is_changed = True
        elif _holds_lines(node):
            is_changed |= _prune_lines(node, cells)
    return parse(tree.html or "", page.canvas, assets=page.assets) if is_changed else page


def _holds_lines(node: LexborNode) -> bool:
    is_own = node.tag not in _INLINE or "data-text" in node.attributes
    if not is_own or "{{" not in node.text():
        return False
    inner = (other for other in node.traverse() if other.mem_id != node.mem_id)
    return all(other.tag in _INLINE and "data-text" not in other.attributes for other in inner)


def _prune_lines(node: LexborNode, cells: Cells) -> bool:
    is_title = node.attributes.get("data-text", "title" if node.tag == "h1" else "") == "title"

    def goes(line: str) -> bool:
        is_whole = len(_TAG.findall(line)) == 2 * line.count("</")
        words = html.unescape(_TAG.sub("", line))
        return is_whole and vanishes(words, cells, with_label=not is_title)

    lines = (node.inner_html or "").split("<br>")
    kept = [line for line in lines if not goes(line)]
    # An element that holds only a field keeps its place: it may be a box to write in.
    is_box = FIELD.fullmatch(words := node.text().strip()) and not ticks_of(words)
    if kept == lines or is_box:
        return False
    if kept or node.tag in ("td", "th"):
        node.inner_html = "<br>".join(kept)
    else:
        node.decompose()
    return True
