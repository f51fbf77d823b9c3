"""A page's own CSS: which declaration styles which element, and edits written back in place."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from anypage.core.document import Page
from anypage.fitting.rules import (
    Declaration,
    Specificity,
    media_applies,
    read_declarations,
    read_rules,
    specificity,
    write_declarations,
)
from anypage.fitting.values import PX_PER_UNIT, length, longhands, number_of, unit_of, words_of

_INLINE: Specificity = (1000, 0, 0)
_ATTRIBUTE: Specificity = (-1, 0, 0)
_FEW = 6  # elements that are worth a rule each
_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,[^()]*)?\)")


class Edit(NamedTuple):
    """Give some elements, numbered as in a Layout, a value for one longhand property."""

    nodes: Collection[int]
    name: str
    value: str


@dataclass(eq=False)
class _Block:
    """The declarations of a rule, of a `style` attribute or of a picture's size attributes."""

    declarations: tuple[Declaration, ...]
    nodes: dict[int, Specificity]
    order: int


@dataclass(eq=False)
class Setting:
    """One longhand of one declaration, and the elements for which it wins the cascade."""

    name: str
    value: str
    block: _Block
    position: int
    important: bool
    nodes: list[int] = field(default_factory=list)

    def rank(self, node: int) -> tuple[bool, Specificity, int]:
        """What the cascade orders declarations by."""
        return self.important, self.block.nodes[node], self.block.order


@dataclass
class _Plan:
    """Where each edit is to be written."""

    changed: dict[_Block, dict[int, dict[str, str]]] = field(default_factory=dict)
    added: dict[_Block, dict[str, str]] = field(default_factory=dict)
    rules: dict[str, dict[str, str]] = field(default_factory=dict)

    def text(self, block: _Block) -> str:
        changed, added = self.changed.get(block, {}), self.added.get(block, {})
        return write_declarations(block.declarations, changed, added)


class Source:
    """The markup and style sheets of one Page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._tree = LexborHTMLParser(page.html)
        self.elements = elements_of(self._tree)
        self._numbers = {element.mem_id: i for i, element in enumerate(self.elements)}
        self._matches: dict[str, list[int]] = {}
        self._sheets = [read_rules(sheet.text()) for sheet in self._tree.css("style")]
        self._rules = list(self._rule_blocks())
        self._inline: dict[int, _Block] = {}
        self._sizes = dict(self._size_blocks())
        for node, element in enumerate(self.elements):
            if element.attributes.get("style"):
                self._inline_block(node)
        blocks = [*self._sizes.values(), *self._rules, *self._inline.values()]
        declarations = (d for block in blocks for d in block.declarations)
        self._variables = {d.name: d.value for d in declarations if d.name.startswith("--")}
        self._winners: list[dict[str, Setting]] = [{} for _ in self.elements]
        self.settings = self._cascade(blocks)

    @cached_property
    def root_px(self) -> float:
        """The length of a `rem`."""
        size = 16.0
        for rule in (rule for rules, _ in self._sheets for rule in rules):
            for _, name, _, value, _ in (
                rule.declarations if {"html", ":root"} & {*rule.selectors} else ()
            ):
                stated = self.resolve(longhands(name, value).get("font-size", ""))
                units = {**PX_PER_UNIT, "%": 0.16, "em": 16.0, "rem": 16.0}
                size = number_of(stated) * units.get(unit_of(stated) or "", 0.0) or size
        return size

    def setting(self, node: int, name: str) -> Setting | None:
        """The declaration that gives an element a longhand; None if it has none of its own."""
        return self._winners[node].get(name)

    def value(self, node: int, name: str) -> str:
        """What an element's own declaration says, with variables replaced; or ""."""
        setting = self._winners[node].get(name)
        return self.resolve(setting.value) if setting else ""

    def resolve(self, value: str) -> str:
        """A value with each custom property replaced by its last definition."""
        for _ in range(3):
            if "var(" in value and len(value) < 1000:
                value = _VARIABLE.sub(lambda found: self._variables.get(found[1], found[0]), value)
        return value

    def edited(self, edits: Iterable[Edit]) -> Page:
        """The page with `edits` made, each in the most natural place that affects nothing else.

        That is the declaration in force; else a rule that is there already; else a new rule named
        after the element's classes; else its `style` attribute. Later edits find these again.
        """
        wanted: dict[tuple[str, str], set[int]] = defaultdict(set)
        for nodes, name, value in edits:
            wanted[name, value].update(nodes)
        plan = _Plan()
        for (name, value), targets in wanted.items():
            pending = set(targets)
            for node in sorted(targets):
                if node in pending:
                    pending.difference_update(self._place(plan, node, targets, name, value))
        return replace(self.page, html=self._write(plan))

    def rewritten(self, rewrite: Callable[[str], str]) -> Page:
        """The page with every value passed through `rewrite`, except those inside drawings."""
        plan = _Plan()
        drawn = set(self._match("svg *"))
        for block in (*self._sizes.values(), *self._rules, *self._inline.values()):
            if not (block.nodes and drawn.issuperset(block.nodes)):
                values = enumerate((d.name, d.value, rewrite(d.value)) for d in block.declarations)
                if changed := {i: {name: new} for i, (name, old, new) in values if new != old}:
                    plan.changed[block] = changed
        return replace(self.page, html=self._write(plan))

    def _place(
        self, plan: _Plan, node: int, targets: set[int], name: str, value: str
    ) -> Iterable[int]:
        """Plan the edit for `node`, and return all the elements that this serves."""
        own = self.setting(node, name)
        if own and targets.issuperset(own.nodes) and self._can_hold(own, value):
            plan.changed.setdefault(own.block, {}).setdefault(own.position, {})[name] = value
            return own.nodes

        def wins(other: int, weight: Specificity, order: int) -> bool:
            rival = self.setting(other, name) or self.setting(other, name.rpartition("-")[0])
            return not rival or rival.rank(other) <= (False, weight, order)

        for block in sorted(self._rules, key=lambda b: b.nodes.get(node, _ATTRIBUTE))[::-1]:
            if node not in block.nodes:
                break
            if all(n in targets and wins(n, w, block.order) for n, w in block.nodes.items()):
                plan.added.setdefault(block, {})[name] = value
                return block.nodes
        for selector in self._selectors_for(node, by_place=len(targets) <= _FEW):
            weight, matches = specificity(selector), self._match(selector)
            if all(n in targets and wins(n, weight, len(self._rules)) for n in matches):
                plan.rules.setdefault(selector, {})[name] = value
                return matches
        force = " !important" if own and own.important else ""
        plan.added.setdefault(self._inline_block(node), {})[name] = value + force
        return [node]

    def _can_hold(self, setting: Setting, value: str) -> bool:
        """Size attributes take only pixels, and a list hidden in a variable cannot be edited."""
        if setting.block.order < 0:
            return unit_of(value) == "px"
        declaration = setting.block.declarations[setting.position]
        return setting.name == declaration.name or not self._hides_list(declaration.value)

    def _hides_list(self, value: str) -> bool:
        whole = "var(" in value and _VARIABLE.fullmatch(value)
        return bool(whole) and len(words_of(self.resolve(value))) > 1

    def _selectors_for(self, node: int, *, by_place: bool) -> Iterator[str]:
        element = self.elements[node]
        yield _selector(element)
        if node and (parent := element.parent):
            child = f"{_selector(parent)} > {_selector(element)}"
            yield child
            if by_place:
                siblings = [other.mem_id for other in parent.iter() if other.is_element_node]
                yield f"{child}:nth-child({siblings.index(element.mem_id) + 1})"

    def _match(self, selector: str) -> list[int]:
        if selector not in self._matches:
            try:
                found = {element.mem_id for element in self._tree.css(selector)}
            except SelectolaxError:
                found = set()  # a pseudo-element, or a selector that no browser knows
            self._matches[selector] = [self._numbers[i] for i in found if i in self._numbers]
        return self._matches[selector]

    def _rule_blocks(self) -> Iterator[_Block]:
        canvas = self.page.canvas
        for order, rule in enumerate(rule for rules, _ in self._sheets for rule in rules):
            applies = media_applies(rule.media, canvas.width, canvas.height)
            selectors = sorted(rule.selectors if applies else (), key=specificity)
            nodes = {node: specificity(s) for s in selectors for node in self._match(s)}
            yield _Block(rule.declarations, nodes, order)

    def _size_blocks(self) -> Iterator[tuple[int, _Block]]:
        for node in self._match("img,svg"):
            stated = self.elements[node].attributes
            sizes = [
                Declaration("", side, ":", length(number_of(value)))
                for side in ("width", "height")
                if unit_of(value := stated.get(side) or "auto") in ("", "px")
            ]
            yield node, _Block(tuple(sizes), {node: _ATTRIBUTE}, -1)

    def _inline_block(self, node: int) -> _Block:
        if node not in self._inline:
            declarations = read_declarations(self.elements[node].attributes.get("style") or "")
            self._inline[node] = _Block(declarations, {node: _INLINE}, len(self._rules))
        return self._inline[node]

    def _cascade(self, blocks: list[_Block]) -> list[Setting]:
        settings = []
        for block in blocks:
            for position, (_, name, _, value, tail) in enumerate(block.declarations):
                value = self.resolve(value) if self._hides_list(value) else value
                for longhand, part in longhands(name, value).items() if name else ():
                    setting = Setting(longhand, part, block, position, "!" in tail)
                    settings.append(setting)
                    for node in block.nodes:
                        rival = self._winners[node].get(longhand)
                        if not rival or rival.rank(node) <= setting.rank(node):
                            self._winners[node][longhand] = setting
        for node, winners in enumerate(self._winners):
            for setting in winners.values():
                setting.nodes.append(node)
        return [setting for setting in settings if setting.nodes]

    def _write(self, plan: _Plan) -> str:
        tree = LexborHTMLParser(self.page.html)
        elements = elements_of(tree)
        for node, block in self._inline.items():
            if block in plan.changed or block in plan.added:
                elements[node].attrs["style"] = plan.text(block)
        for node, block in self._sizes.items():
            for sides in plan.changed.get(block, {}).values():
                for side, value in sides.items():
                    elements[node].attrs[side] = str(max(1, round(number_of(value))))
        blocks = iter(self._rules)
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
            set_text(sheet, text)
        html = serialise(tree)
        if added and not texts:
            return html.replace("</head>", f"<style>\n{added}</style></head>", 1)
        return html


def set_text(element: LexborNode, text: str) -> None:
    """Replace all that an element holds by `text`."""
    for child in list(element.iter(include_text=True)):
        child.decompose()
    element.insert_child(text)


def serialise(tree: LexborHTMLParser) -> str:
    """A tree as a Page's HTML."""
    return f"<!DOCTYPE html>\n{tree.root.html if tree.root else ''}"


def elements_of(tree: LexborHTMLParser) -> list[LexborNode]:
    """The body and its descendants, as a Layout numbers them."""
    return [*tree.css("body"), *tree.css("body *")]


def _selector(element: LexborNode) -> str:
    name = element.attributes.get("id") or ""
    if _PLAIN_NAME.fullmatch(name):
        return f"#{name}"
    classes = (element.attributes.get("class") or "").split()
    return "".join(f".{c}" for c in classes if _PLAIN_NAME.fullmatch(c)) or element.tag or "*"
