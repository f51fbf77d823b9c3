"""A tree of elements, written out as indented HTML and a stylesheet of shared classes."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from msgspec import Struct

from anypage.derendering.structure.paragraphs import Paragraph

Declarations = dict[str, str]
_BASE = files(__package__).joinpath("base.css").read_text("utf-8")
_UTILITIES = {"margin-top": "above", "margin-left": "indent", "gap": "gap"}
_SIDES = ("top", "right", "bottom", "left")


class Tag(Struct, eq=False):
    """`look` is what it shares with others of its `role`; `place` is its size and spacing."""

    name: str
    role: str = ""
    classes: list[str] = []  # from base.css
    look: Declarations = {}
    place: Declarations = {}
    attributes: dict[str, str] = {}
    children: list["Tag | str"] = []
    paragraph: Paragraph | None = None

    @property
    def elements(self) -> list["Tag"]:
        """Its children that are not text."""
        return [child for child in self.children if isinstance(child, Tag)]

    def walk(self) -> Iterator["Tag"]:
        """Itself and its descendants, in document order."""
        yield self
        for child in self.elements:
            yield from child.walk()

    def space(self, name: str, pixels: float) -> None:
        """Add to one of its margins or paddings."""
        total = round(pixels) + int(self.place.pop(name, "0").removesuffix("px"))
        if total:
            self.place[name] = f"{total}px"


def to_page(body: Tag, title: str) -> str:
    """A whole HTML page."""
    sheet = _Sheet()
    markup = "\n".join(_lines(body, sheet, 0))
    return (
        f'<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n<title>{escape(title)}</title>\n'
        f"<style>\n{_BASE}{sheet}</style>\n</head>\n{markup}\n</html>"
    )


class _Sheet:
    """Gives equal declarations one class."""

    def __init__(self) -> None:
        self._looks: dict[str, str] = {}
        self._places: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def __str__(self) -> str:
        sections = (
            sorted((name, rule) for rule, name in rules.items())
            for rules in (self._looks, self._places)
        )
        return "".join("\n" + "".join(f".{n} {{ {r} }}\n" for n, r in part) for part in sections)

    def classes(self, element: Tag) -> list[str]:
        names = [self._name(self._looks, element.look, element.role)] if element.look else []
        names += element.classes
        place = dict(element.place)
        for name, stem in _UTILITIES.items():
            if value := place.pop(name, None):
                utility = f"{stem}-{value.removesuffix('px').replace('-', 'minus-')}"
                names.append(self._places.setdefault(f"{name}: {value};", utility))
        if place:
            padded = any(name.startswith("padding") for name in place)
            stem = "columns" if "grid-template-columns" in place else "inset" if padded else "size"
            names.append(self._name(self._places, _shortened(place), stem))
        return names

    def _name(self, rules: dict[str, str], declarations: Declarations, stem: str) -> str:
        rule = " ".join(f"{name}: {value};" for name, value in declarations.items())
        if rule not in rules:
            self._counts[stem] += 1
            rules[rule] = stem if self._counts[stem] == 1 else f"{stem}-{self._counts[stem]}"
        return rules[rule]


def _shortened(place: Declarations) -> Declarations:
    sides = [place.pop(f"padding-{side}", "0") for side in _SIDES]
    if sides != ["0"] * 4:
        place["padding"] = " ".join(sides[:2] if sides[:2] == sides[2:] else sides)
    return dict(sorted(place.items()))


def _opening(element: Tag, sheet: _Sheet) -> str:
    classes = " ".join(sheet.classes(element))
    attributes = {"class": classes, **element.attributes} if classes else element.attributes
    return "".join(
        [f"<{element.name}", *(f' {k}="{escape(v)}"' for k, v in attributes.items()), ">"]
    )


def _inline(node: Tag | str, sheet: _Sheet) -> str:
    if isinstance(node, str):
        return escape(node, quote=False)
    opening = _opening(node, sheet)
    inside = "".join(_inline(child, sheet) for child in node.children)
    return opening if node.name == "img" else f"{opening}{inside}</{node.name}>"


def _lines(element: Tag, sheet: _Sheet, depth: int) -> Iterator[str]:
    indent = "  " * depth
    if element.paragraph or not element.children:
        yield indent + _inline(element, sheet)
        return
    yield indent + _opening(element, sheet)
    for child in element.elements:
        yield from _lines(child, sheet, depth + 1)
    yield f"{indent}</{element.name}>"
