"""What a wish can change in a content's blocks: a chart, boxes to tick, a hidden column."""

import re
from typing import cast

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Shape, Text, plain
from anypage.reading.words import fold, meanings, word_set

_NUMBER = r"[-−]?[^\w\s]?[ ]?\d[\d.,]*(?: ?(?:[%€£$]|[kKmM]\b|bn\b))?"
_AMOUNT = re.compile(_NUMBER)
_PAIR = re.compile(rf"(.{{1,40}}?)[\s:=–-]+?({_NUMBER})\.?")
_BETWEEN_PAIRS = re.compile(r"\s*(?:[;\n]|,\s)\s*")
_CHARTED = ("table", "facts", "figures", "priced", "list", "paragraph", "timeline")
_FEWEST_MARKS, _MOST_MARKS = 2, 24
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
    column = _column(block, wish) if block.role == "table" else 0
    pairs = [pair for item in block.items for pair in _pairs(item, column)]
    is_numeric = all(label and _AMOUNT.fullmatch(plain(value)) for label, value in pairs)
    if not (is_numeric and _FEWEST_MARKS <= len(pairs) <= _MOST_MARKS):
        return ()
    items = tuple(Item(label=label, value=value) for label, value in pairs)
    chart = replace(block, role="chart", items=items, header=(), columns=(), shape=shape)
    if block.role != "table":
        return (chart,)
    name = block.header[column] if column < len(block.header) else ""
    if any(len(item.cells) > 2 for item in block.items) or block.totals:
        table = replace(block, id="", heading="", new_page=False, notes="")
        after = (table,)
    else:
        after = ()
    is_named = not name or _terms(plain(name)) <= _terms(plain(block.heading))
    caption = () if is_named else (Block("note", items=(Item(text=name),), place=block.place),)
    return (replace(chart, totals=()), *caption, *after)


def _column(table: Block, wish: str) -> int:
    """The column of numbers that the wish names, or else the first."""
    width = min((len(item.cells) for item in table.items), default=0)
    numeric = [
        n
        for n in range(1, width)
        if all(_AMOUNT.fullmatch(plain(item.cells[n])) for item in table.items)
    ]
    named = [n for n, name in enumerate(table.header) if _terms(plain(name)) & _terms(wish)]
    return next((n for n in (*named, *numeric) if n in numeric), 0)


def _pairs(item: Item, column: int) -> list[tuple[Text, Text]]:
    """An item as labels and values; one of them is empty if a chart would lose any of it."""
    if column:
        return [(item.cells[0], item.cells[column])]
    texts = [text for text in (item.label, item.title, item.text, item.value) if text]
    if item.items or item.note or item.was or item.cells or not 0 < len(texts) <= 2:
        return [("", "")]
    if len(texts) == 2 and _AMOUNT.fullmatch(plain(texts[1])):
        return [(texts[0], texts[1])]
    found = map(_PAIR.fullmatch, _BETWEEN_PAIRS.split(" ".join(map(plain, texts))))
    return [(pair[1], pair[2].strip().rstrip(".")) if pair else ("", "") for pair in found]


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
