"""A table whose header names things, what they are and their prices, as priced items."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.content import Item, Text, plain
from anypage.core.runs import joined, unbolded
from anypage.reading.values import has_money
from anypage.reading.words import fold, meaning, meanings, other_words, word_set


def dishes_in(header: Sequence[Text], rows: Sequence[Item], *, is_menu: bool) -> tuple[Item, ...]:
    """The rows as priced items, or none if a column has no place in one.

    On a menu a column may also hold a dish's number, a tick for a diet, or one size's price.
    """
    names = [plain(cell) for cell in header]
    columns = [[plain(row.cells[n]) for row in rows if row.cells[n]] for n in range(len(names))]
    kinds = [_kind(name, cells, is_menu) for name, cells in zip(names, columns, strict=True)]
    first = int(kinds[:1] == ["label"])
    if "name" not in kinds and kinds[first:][:1] == ["text"]:
        kinds[first] = "name"
    if (
        len(kinds) < (2 if is_menu else 3)
        or not all(kinds)
        or kinds[first] != "name"
        or kinds.count("name") > 1
    ):
        return ()
    if "size" in kinds or kinds.count("price") > 1:
        # Without descriptions, the prices of several sizes are best read in columns.
        kinds = ["size" if kind == "price" else kind for kind in kinds]
        if not is_menu or "text" not in kinds:
            return ()
    elif "price" not in kinds:
        return ()
    return tuple(_dish(row, header, kinds) for row in rows if any(row.cells) or row.image)


def _kind(name: str, cells: list[str], is_menu: bool) -> str:
    """What a column gives to each dish."""
    kind = meaning("listing", name) or meaning("columns", name)
    if not is_menu:
        is_known = kind in ("name", "text", "note", "price") and len(name.split()) == 1
        return kind if is_known else ""
    if kind in ("name", "text", "note"):
        return "note" if "note" in meanings("listing", name) else kind
    if fold(name).strip(". ") in ("no", "nr", "#"):
        return "label"
    if kind != "price" and {*map(fold, cells)} <= word_set("ticks") | word_set("answers"):
        return "tick"
    amounts = sum(
        has_money(cell) or cell.replace(",", "").replace(".", "").isdigit() for cell in cells
    )
    if kind == "price" or (has_money(f"{name}1") and len(name) == 1):
        return "size" if word_set("servings") & {*other_words("columns", name)} else "price"
    is_serving = fold(name) in word_set("servings") or name[:1].isdigit()
    return "size" if is_serving and 2 * amounts > len(cells) else ""


def _dish(row: Item, header: Sequence[Text], kinds: list[str]) -> Item:
    def cells(wanted: str) -> list[tuple[Text, Text]]:
        columns = zip(header, row.cells, kinds, strict=True)
        return [(name, cell) for name, cell, kind in columns if kind == wanted and cell]

    def text(kind: str) -> Text:
        return joined((cell for _, cell in cells(kind)), " · ")

    ticked = (name for name, cell in cells("tick") if fold(plain(cell)) in word_set("ticks"))
    # "Nuts" under "Allergens" would not say by itself whether the dish has them.
    marks = (
        joined([name, cell], ": ") if "allerg" in fold(plain(name)) and _has_words(cell) else cell
        for name, cell in cells("note")
    )
    sizes = tuple(Item(title=name, value=cell, kind="price") for name, cell in cells("size"))
    about = text("text")
    is_diet = bool(about) and word_set("diets").issuperset(
        re.split(r" ?[,/] ?", fold(plain(about)))
    )
    return replace(
        row,
        label=text("label"),
        title=unbolded(text("name")),
        text="" if is_diet else about,
        note=joined([about if is_diet else "", joined(ticked, ", "), *marks], " · "),
        value=text("price"),
        kind="" if sizes else "price",
        cells=(),
        items=(*row.items, *sizes),
    )


def _has_words(cell: Text) -> bool:
    return any(map(str.islower, plain(cell)))
