"""What a wish can change in a content's blocks: a chart, boxes to tick, a hidden column."""

import re
from typing import cast

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Shape, plain
from anypage.core.runs import cut, joined, split, trimmed
from anypage.reading.structure.charts import as_chart, beside_chart
from anypage.reading.words import fold, meanings, word_set

_LAST_NUMBER = re.compile(r"(?<=\s)\S?\d[\d.,]*\S{0,2}$")
_CHARTED = ("table", "facts", "figures", "priced", "list", "paragraph", "timeline")
_HIDING = re.compile(
    r"\b(?:no|without|hide|remove|drop|delete|lose|skip|omit|ignore|exclude|rid of"
    r"|(?:leave|take|keep) (?:\w+ ){0,4}?(?:out|off)|(?:don'?t|do not|not|never) "
    r"(?:to )?(?:be )?(?:show|print|includ|want|need|put|go|appear)\w*|(?:shouldn'?t|mustn'?t) \w+"
    r"|(?:is|are) (?:just |only )?(?:internal|private|for us|for me))\b"
)


def with_chart(content: Content, wish: str) -> Content:
    """The numbers that `wish` names, or else the first that suit, drawn as a chart."""
    shapes = [key for key in meanings("features", wish) if key in ("bar", "line", "donut")]
    shape = cast(Shape, next(iter(shapes), ""))
    found, heading = [], ""
    for at, block in enumerate(content.blocks):
        heading = plain(block.heading) or heading
        if blocks := _charted(block, wish, shape):
            about = " ".join((heading, *map(plain, block.header)))
            rank = (len(_terms(wish) & _terms(about)), block.role in ("chart", "table"), -at)
            found.append((rank, at, blocks))
    if not found:
        return content
    _, at, blocks = max(found)
    return replace(content, blocks=(*content.blocks[:at], *blocks, *content.blocks[at + 1 :]))


def _terms(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d]{3,}", fold(text))) - word_set("wish_fillers")
    return {word.removesuffix("s") for word in words}


def _charted(block: Block, wish: str, shape: Shape) -> tuple[Block, ...]:
    """What takes a block's place. A table that says more than its chart stays under it."""
    if block.role == "chart":
        return (replace(block, shape=shape or block.shape),)
    if block.role not in _CHARTED:
        return ()
    if as_chart(block):
        return (*filter(None, [as_chart(block, shape)]), *beside_chart(block))
    if block.role == "table":
        return _above_table(block, wish, shape)
    lines = [joined([*filter(None, (i.label, i.title, i.value, i.text))], " ") for i in block.items]
    parts = [part for line in lines for part in split(trimmed(line, ". "), r"[;,]\s+")]
    pairs = [(part, found) for part in parts if (found := _LAST_NUMBER.search(plain(part)))]
    if len(pairs) < len(parts) or any(item.items or item.note for item in block.items):
        return ()
    items = tuple(
        Item(label=trimmed(cut(part, 0, found.start()), " :=-–"), value=cut(part, found.start()))
        for part, found in pairs
    )
    return tuple(filter(None, [as_chart(replace(block, items=items), shape)]))


def _above_table(table: Block, wish: str, shape: Shape) -> tuple[Block, ...]:
    """A chart of the column that the wish names, or else of the first with numbers."""
    columns = range(1, min((len(item.cells) for item in table.items), default=0))
    named = [
        n for n in columns if _terms("".join(map(plain, table.header[n : n + 1]))) & _terms(wish)
    ]
    for n in (*named, *columns):
        items = tuple(Item(cells=(item.cells[0], item.cells[n])) for item in table.items)
        header = (*table.header[:1], *table.header[n : n + 1])
        narrow = replace(table, items=items, header=header, totals=())
        if chart := as_chart(narrow, shape):
            rest = replace(table, id="", heading="", new_page=False, notes="")
            return (chart, *beside_chart(narrow), rest)
    return ()


def hides(wish: str) -> bool:
    """Whether a wish asks to keep something off the page."""
    return bool(_HIDING.search(fold(wish)))


def without_columns(content: Content, wish: str) -> tuple[Content, list[str]]:
    """The content without the tables' columns that `wish` asks to hide, and their names."""
    hidden: list[str] = []

    def narrowed(block: Block) -> Block:
        names = [_terms(plain(name)) for name in block.header]
        named = [n for n, name in enumerate(names) if name and name <= _terms(wish)]
        # "The cost price" is one column, though another is called "Price".
        gone = [n for n in named if not any(names[n] < names[other] for other in named)]
        if len(gone) > 1 and not re.search(r",|&|\b(?:and|or)\b", wish):
            gone = [min(gone, key=lambda n: fold(wish).find(min(names[n])))]
        # "No need to make the price huge" hides nothing.
        others = _terms(_HIDING.sub("", fold(wish))).difference(*names, word_set("wish_courtesies"))
        if others - {"print", "show"} and "column" not in _terms(wish):
            return block
        if not gone or len(gone) == len(names):
            return block
        hidden.extend(plain(block.header[n]) for n in gone)
        kept = [n for n in range(max(len(names), len(block.columns))) if n not in gone]
        rows = (
            replace(item, cells=tuple(c for n, c in enumerate(item.cells) if n not in gone))
            for item in block.items
        )
        return replace(
            block,
            header=tuple(block.header[n] for n in kept if n < len(names)),
            columns=tuple(block.columns[n] for n in kept if n < len(block.columns)),
            items=tuple(rows),
        )

    if not hides(wish):
        return content, []
    blocks = tuple(narrowed(b) if b.role in ("table", "week") else b for b in content.blocks)
    return replace(content, blocks=blocks), list(dict.fromkeys(hidden))


def with_markers(content: Content, wish: str, role: str) -> Content:
    """The lists that `wish` names, or else all, as a "checklist" or "numbered"."""
    lists = [block for block in content.blocks if block.role == "list"]
    named = [block for block in lists if _terms(plain(block.heading)) & _terms(wish)] or lists

    def marked(block: Block) -> Block:
        is_ticked = role == "checklist"
        return replace(block, role="checklist") if is_ticked else replace(block, shape="numbered")

    return replace(content, blocks=tuple(marked(b) if b in named else b for b in content.blocks))
