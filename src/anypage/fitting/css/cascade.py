"""Which declaration styles which element. The browser decides, through cascade.js."""

import re
from dataclasses import dataclass, field
from importlib.resources import files

from selectolax.lexbor import LexborNode

from anypage.browser import run_script
from anypage.fitting.css.markup import Block, Markup, Plan
from anypage.fitting.css.values import longhands, words_of

_SCRIPT = (files(__package__) / "cascade.js").read_text("utf-8")
_MARK = "/*\ufdd0{}*/"  # with a character that no text may hold
_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*")


@dataclass(eq=False)
class Setting:
    """One longhand of one declaration, and the elements for which it is in force."""

    name: str
    value: str  # as written; or as resolved, if it cannot be edited where it is written
    block: Block
    position: int
    is_editable: bool = True
    nodes: list[int] = field(default_factory=list)

    @property
    def is_important(self) -> bool:
        return self.block.declarations[self.position].is_important


@dataclass
class Styling:
    """What is in force for one element or pseudo-element."""

    settings: dict[str, Setting] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # with variables replaced
    top_rule: Block | None = None  # the rule that outranks its others
    #: Selectors for which a new rule would outrank all of those.
    outranking: list[str] = field(default_factory=list)


class Cascade:
    """The `Styling` of each element by its number and part: "", "::before" or "::after"."""

    def __init__(self, markup: Markup) -> None:
        places = [
            (block, position)
            for block in (*markup.rules, *markup.styles)
            for position, declaration in enumerate(block.declarations)
            if declaration.name
        ]
        self.selectors = [selectors_for(element) for element in markup.elements]
        levels = [list(dict.fromkeys(level)) for level in zip(*self.selectors, strict=True)]
        self.root_px, report = _ask(markup, places, levels)
        self._known: dict[object, Setting] = {}
        self.stylings: dict[tuple[int, str], Styling] = {}
        for node, part, winners, (rule, *news) in report:
            outranking = [level[n] for level, n in zip(levels, news, strict=True) if n >= 0]
            top_rule = places[rule][0] if rule >= 0 else None
            self.stylings[node, part] = Styling(top_rule=top_rule, outranking=outranking)
            for name, number, resolved in winners:
                self._record(node, part, name, *places[number], resolved)
        for block in markup.sizes:
            for position, size in enumerate(block.declarations):
                if size.name not in self.stylings[block.node, ""].settings:
                    self._record(block.node, "", size.name, block, position, "")
        #: Every setting that is in force for some element.
        self.settings = list({s: None for s in self._known.values() if s.nodes})

    def _record(
        self, node: int, part: str, name: str, block: Block, position: int, resolved: str
    ) -> None:
        _, shorthand, _, written, _ = block.declarations[position]
        value = longhands(shorthand, resolved or written).get(name, "")
        stated = longhands(shorthand, written).get(name, "")
        # A variable may hide several values of a shorthand, or a shorthand leave one unsaid.
        is_whole = name == shorthand or len(words_of(resolved or written)) == len(words_of(written))
        is_editable = bool(stated) and is_whole
        setting = Setting(name, stated if is_editable else value, block, position, is_editable)
        setting = self._known.setdefault((block, position, name, setting.value), setting)
        setting.nodes += [] if part else [node]
        styling = self.stylings[node, part]
        styling.settings[name], styling.values[name] = setting, value


def selectors_for(element: LexborNode) -> tuple[str, str]:
    """The selectors that an author would write for an element: its own, then with its parent's."""
    own = _selector(element)
    return own, f"{_selector(element.parent or element)} > {own}"


def _selector(element: LexborNode) -> str:
    name = element.attributes.get("id") or ""
    if _PLAIN_NAME.fullmatch(name):
        return f"#{name}"
    classes = (element.attributes.get("class") or "").split()
    tag = element.tag if _PLAIN_NAME.fullmatch(element.tag or "") else None
    return "".join(f".{c}" for c in classes if _PLAIN_NAME.fullmatch(c)) or tag or "*"


_Report = list[tuple[int, str, list[tuple[str, int, str]], list[int]]]


def _ask(
    markup: Markup, places: list[tuple[Block, int]], selectors: list[list[str]]
) -> tuple[float, _Report]:
    marking, declarations = Plan(), []
    names: dict[str, None] = {}
    for number, (block, position) in enumerate(places):
        _, name, _, value, _ = declaration = block.declarations[position]
        marking.marks[block, position] = _MARK.format(number)
        parts = [] if name.startswith("--") else [*longhands(name, value)]
        parts = ["font-size", "line-height"] if name == "font" else parts
        names |= dict.fromkeys(parts)
        declarations.append((name, value, parts, declaration.is_important, block.kind == "rule"))
    # Reading styles is most of the cost, so a pseudo-element is read only if the page names it.
    html = markup.page.html.lower()
    pseudo = [part for part in ("::before", "::after") if part[1:] in html]
    argument = {"declarations": declarations, "names": [*names], "selectors": selectors}
    argument["parts"] = ["", *pseudo]
    ((root_px, report),) = run_script(_SCRIPT, [(markup.written(marking), argument)])
    return root_px, report
