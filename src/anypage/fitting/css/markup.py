"""A page's markup with the places that hold its CSS, and the page written back with changes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from anypage.core.document import Page
from anypage.dialect.css import replace_text
from anypage.dialect.parsing import serialise
from anypage.fitting.css.rules import Declaration, read_declarations, read_rules, write_declarations
from anypage.fitting.css.values import length, number_of, unit_of


@dataclass(eq=False)
class Block:
    """The declarations of a rule, of a `style` attribute or of a picture's size attributes."""

    kind: Literal["rule", "style", "size"]
    declarations: tuple[Declaration, ...]
    selector: str = ""
    node: int = -1  # the element that has the attribute


@dataclass
class Plan:
    """Longhands to change by block and position, others to add to blocks, and new rules."""

    changed: dict[Block, dict[int, dict[str, str]]] = field(default_factory=dict)
    added: dict[Block, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    rules: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    marks: dict[tuple[Block, int], str] = field(default_factory=dict)  # to follow declarations

    def change(self, block: Block, position: int, name: str, value: str) -> None:
        self.changed.setdefault(block, {}).setdefault(position, {})[name] = value

    def text(self, block: Block) -> str:
        declarations = block.declarations
        if self.marks:
            marks = (self.marks.get((block, i), "") for i in range(len(declarations)))
            declarations = tuple(d._replace(tail=d.tail + next(marks)) for d in declarations)
        changed, added = self.changed.get(block, {}), self.added.get(block, {})
        return write_declarations(declarations, changed, added)


class Markup:
    """The elements and style sheets of one Page, as text. It knows nothing of the cascade."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._tree = LexborHTMLParser(page.html)
        self.elements = elements_of(self._tree)
        self._numbers = {element.mem_id: i for i, element in enumerate(self.elements)}
        self._matches: dict[str, list[int]] = {}
        self._sheets = [read_rules(sheet.text()) for sheet in self._tree.css("style")]
        rules = (rule for rules, _ in self._sheets for rule in rules)
        self.rules = [Block("rule", rule.declarations, rule.selector) for rule in rules]
        self.styles = [
            Block("style", read_declarations(element.attributes.get("style") or ""), node=node)
            for node, element in enumerate(self.elements)
        ]
        self.sizes = [self._size_block(node) for node in self.match("img,svg")]

    def _size_block(self, node: int) -> Block:
        stated = self.elements[node].attributes
        sizes = (
            Declaration("", side, ":", length(number_of(value)))
            for side in ("width", "height")
            if unit_of(value := stated.get(side) or "auto") in ("", "px")
        )
        return Block("size", tuple(sizes), node=node)

    def match(self, selector: str) -> list[int]:
        """The elements that a selector names; none if it is empty or names a pseudo-element."""
        if selector not in self._matches:
            try:
                found = {element.mem_id for element in self._tree.css(selector or "*|")}
            except SelectolaxError:
                found = set()
            self._matches[selector] = sorted(self._numbers[i] for i in found if i in self._numbers)
        return self._matches[selector]

    def rewriting(self, rewrite: Callable[[str], str]) -> Plan:
        """The plan to pass every value through `rewrite`, except those inside drawings."""
        plan, drawn = Plan(), set(self.match("svg *"))
        for block in (*self.sizes, *self.rules, *self.styles):
            if not (drawn and drawn.issuperset(self.match(block.selector) or [block.node])):
                for position, (_, name, _, value, _) in enumerate(block.declarations):
                    if (new := rewrite(value)) != value:
                        plan.change(block, position, name, new)
        return plan

    def written(self, plan: Plan) -> Page:
        """The page with `plan` carried out, and all else as it was to the letter."""
        tree = LexborHTMLParser(self.page.html)
        elements = elements_of(tree)
        for block in {*plan.changed, *plan.added, *(block for block, _ in plan.marks)}:
            if block.kind == "style":
                elements[block.node].attrs["style"] = plan.text(block)
            elif block.kind == "size":
                for side, value in (p for s in plan.changed[block].values() for p in s.items()):
                    elements[block.node].attrs[side] = str(max(1, round(number_of(value))))
        blocks = iter(self.rules)
        texts = [
            "".join(rule.before + plan.text(next(blocks)) for rule in rules) + rest
            for rules, rest in self._sheets
        ]
        added = "".join(
            f"{selector}{{{';'.join(f'{name}:{value}' for name, value in values.items())}}}\n"
            for selector, values in plan.rules.items()
        )
        if added and texts:
            texts[-1] = f"{texts[-1].rstrip()}\n{added}"
        for sheet, text in zip(tree.css("style"), texts, strict=True):
            replace_text(sheet, text)
        html = serialise(tree)
        if added and not texts:
            html = html.replace("</head>", f"<style>\n{added}</style></head>", 1)
        return replace(self.page, html=html)


def elements_of(tree: LexborHTMLParser) -> list[LexborNode]:
    """The body and its descendants, as a Layout numbers them."""
    return [*tree.css("body"), *tree.css("body *")]
