"""A page's CSS as it is in force, and edits written back where its author would have put them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from anypage.core.document import Page
from anypage.fitting.css.cascade import Cascade, Setting
from anypage.fitting.css.markup import Block, Markup, Plan
from anypage.fitting.css.values import longhands, unit_of


class Edit(NamedTuple):
    """Give some elements, numbered as in a Layout, a value for one property."""

    nodes: Collection[int]
    name: str
    value: str
    part: str = ""  # or "::before" or "::after"


class Source:
    """The declarations of one Page. Making one takes a trip to the browser."""

    def __init__(self, page: Page) -> None:
        self._markup = Markup(page)
        self._cascade = Cascade(self._markup)
        self._stylings = self._cascade.stylings
        self.settings = self._cascade.settings
        self.root_px = self._cascade.root_px

    def setting(self, node: int, name: str) -> Setting | None:
        """The declaration that gives an element a longhand; None if it has none of its own."""
        return self._stylings[node, ""].settings.get(name)

    def value(self, node: int, name: str, part: str = "") -> str:
        """What an element's own declaration says, with variables replaced; or ""."""
        styling = self._stylings.get((node, part))
        return styling.values.get(name, "") if styling else ""

    def resolved(self, setting: Setting) -> str:
        """What a setting says for the first of its elements."""
        return self.value(setting.nodes[0], setting.name)

    def edited(self, edits: Iterable[Edit], rewrite: Callable[[str], str] | None = None) -> Page:
        """The page with `edits` made, each in the most natural place that affects nothing else.

        That is the declaration in force; else a rule that is there already; else a new rule named
        after the element's classes; else its `style` attribute. Later edits find these again.
        Every other value is passed through `rewrite`.
        """
        wanted: dict[tuple[str, str, str], set[int]] = defaultdict(set)
        for nodes, name, value, part in edits:
            wanted[name, value, part].update(nodes)
        plan = self._markup.rewriting(rewrite) if rewrite else Plan()
        for (name, value, part), targets in wanted.items():
            pending = set(targets)
            for node in sorted(targets):
                if part:
                    self._place_for_part(plan, node, name, value, part)
                elif node in pending:
                    pending.difference_update(self._place(plan, node, targets, name, value))
        return self._markup.written(plan)

    def _place(
        self, plan: Plan, node: int, targets: set[int], name: str, value: str
    ) -> Iterable[int]:
        """Plan the edit for `node`, and return all the elements that this serves."""
        own = self.setting(node, name)
        if own and targets.issuperset(own.nodes) and _can_hold(own, value):
            plan.change(own.block, own.position, name, value)
            return own.nodes
        rule = self._stylings[node, ""].top_rule
        if rule and self._can_serve(rule, node, targets, name, value):
            plan.added[rule][name] = value
            return self._markup.match(rule.selector)
        for selector in self._cascade.selectors[node]:
            if self._can_serve(selector, node, targets, name, value):
                plan.rules[selector][name] = value
                return self._markup.match(selector)
        is_forced = any(rival.is_important for rival in self._rivals(node, name, value))
        plan.added[self._markup.styles[node]][name] = f"{value} !important" if is_forced else value
        return [node]

    def _can_serve(
        self, rule: Block | str, node: int, targets: set[int], name: str, value: str
    ) -> bool:
        """Whether a rule, or a new one with this selector, reaches only targets and wins there."""
        matches = self._markup.match(rule if isinstance(rule, str) else rule.selector)
        if not targets.issuperset(matches) or node not in matches:
            return False
        return all(
            rival.block.kind == "rule"
            and not rival.is_important
            and rule in (self._stylings[n, ""].top_rule, *self._stylings[n, ""].outranking)
            for n in matches
            for rival in self._rivals(n, name, value)
        )

    def _place_for_part(self, plan: Plan, node: int, name: str, value: str, part: str) -> None:
        """A pseudo-element has no attribute, so it changes with the others of its rule."""
        styling = self._stylings[node, part]
        if (own := styling.settings.get(name)) and _can_hold(own, value):
            plan.change(own.block, own.position, name, value)
        elif styling.top_rule:
            plan.added[styling.top_rule][name] = value

    def _rivals(self, node: int, name: str, value: str) -> list[Setting]:
        """The page's declarations that a new one would have to outrank."""
        settings = self._stylings[node, ""].settings
        names = (name, name.rpartition("-")[0], *longhands(name, value))
        return [settings[n] for n in names if n in settings and settings[n].block.kind != "size"]


def _can_hold(setting: Setting, value: str) -> bool:
    return unit_of(value) == "px" if setting.block.kind == "size" else setting.is_editable
