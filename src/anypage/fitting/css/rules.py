"""A page's CSS cut into rules and declarations that join up again to the very same text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from anypage.fitting.css.values import joined

_DECLARATION = re.compile(
    r"((?:\s|/\*.*?\*/)*)([\w-]+)(\s*:\s*)(.*?)((?:\s|/\*.*?\*/)*(?:!\s*important\s*)?)",
    re.DOTALL | re.IGNORECASE,
)
# The at-rules that hold style rules. The rest, such as `@font-face`, style no element.
_GROUPING = ("media", "supports", "layer", "container", "scope")


class Declaration(NamedTuple):
    """`name: value` with the text around each part. Text that is no declaration is all `lead`."""

    lead: str
    name: str = ""
    colon: str = ""
    value: str = ""
    tail: str = ""

    @property
    def is_important(self) -> bool:
        return self.tail.rstrip().lower().endswith("important")


class Rule(NamedTuple):
    """A run of declarations: `before` is all the text from the previous run to this one."""

    before: str
    selector: str  # "" if it means nothing alone, as in a nested rule
    declarations: tuple[Declaration, ...]


@lru_cache(maxsize=64)
def read_rules(css: str) -> tuple[tuple[Rule, ...], str]:
    """The style rules of a sheet, and the text after the last one's declarations."""
    text = _Text(css)
    rules, done = [], 0
    for selector, cuts in text.runs(text.tokens, 0, len(text.css), None):
        rules.append(Rule(text.css[done : cuts[0] + 1], selector, text.declarations(cuts)))
        done = cuts[-1]
    return tuple(rules), text.css[done:]


@lru_cache(maxsize=2048)
def read_declarations(css: str) -> tuple[Declaration, ...]:
    """The declarations of a `style` attribute."""
    text = _Text(css)
    return text.declarations([-1, *(text.at(t) for t in text.tokens if t == ";"), len(text.css)])


def write_declarations(
    declarations: tuple[Declaration, ...],
    changed: Mapping[int, dict[str, str]],
    added: Mapping[str, str],
) -> str:
    """Declarations with longhands `changed` by position and others `added` in the same format."""
    parts = [
        f"{lead}{name}{colon}{joined(name, value, changed[i]) if i in changed else value}{tail}"
        for i, (lead, name, colon, value, tail) in enumerate(declarations)
    ]
    if added:
        like = next((d for d in reversed(declarations) if d.name), Declaration("", colon=":"))
        lead = like.lead[len(like.lead.rstrip()) :]
        at = len(parts) - (not parts[-1].strip())
        parts[at:at] = [f"{lead}{name}{like.colon}{value}" for name, value in added.items()]
    return ";".join(parts)


class _Text:
    """CSS with its tokens. Slicing at their positions keeps the author's quotes and comments."""

    def __init__(self, css: str) -> None:
        import tinycss2

        self.css = css.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
        self.tokens = tinycss2.parse_component_value_list(self.css)
        self._lines = [0, *accumulate(len(line) + 1 for line in self.css.split("\n"))]

    def at(self, token: Any) -> int:
        return int(self._lines[token.source_line - 1] + token.source_column - 1)

    def runs(
        self, tokens: list[Any], start: int, end: int, selector: str | None
    ) -> Iterator[tuple[str, list[int]]]:
        """Each run's selector, and the offsets around its declarations.

        `selector` is that of the rule which holds `tokens`; None outside any style rule.
        """
        cuts, first = [start - 1], None
        for number, token in enumerate(tokens):
            if token == ";":
                cuts, first = [*cuts, self.at(token)], None
            elif token.type != "{} block":
                first = first or (None if token.type in ("whitespace", "comment") else token)
            elif first:
                if selector is not None and len(cuts) > 1:
                    yield selector, cuts
                closing = self.at(tokens[number + 1]) if number + 1 < len(tokens) else end
                closing -= self.css[closing - 1] == "}"
                inside = token.content, self.at(token) + 1, closing
                selector = None if selector is None else ""
                if first.type != "at-keyword":
                    own = self.css[self.at(first) : self.at(token)].strip()
                    yield from self.runs(*inside, own if selector is None else "")
                elif first.lower_value in _GROUPING:
                    yield from self.runs(*inside, "" if first.lower_value == "scope" else selector)
                cuts, first = [closing], None
        if selector is not None and cuts[-1] < end:
            yield selector, [*cuts, end]

    def declarations(self, cuts: list[int]) -> tuple[Declaration, ...]:
        """What stands between the offsets."""
        return tuple(_declaration(self.css[a + 1 : b]) for a, b in pairwise(cuts))


def _declaration(text: str) -> Declaration:
    if not (match := _DECLARATION.fullmatch(text)):
        return Declaration(text)
    name = match[2] if match[2].startswith("--") else match[2].lower()
    return Declaration(match[1], name, match[3], match[4], match[5])
