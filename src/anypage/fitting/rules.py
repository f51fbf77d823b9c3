"""Style sheets cut into rules and declarations that join up again to the very same text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from anypage.fitting.values import joined

_DECLARATION = re.compile(
    r"((?:\s|/\*.*?\*/)*)([\w-]+)(\s*:\s*)(.*?)((?:\s|/\*.*?\*/)*(?:!\s*important\s*)?)",
    re.DOTALL | re.IGNORECASE,
)
_GROUPING = ("media", "supports", "layer")
Specificity = tuple[int, int, int]


class Declaration(NamedTuple):
    """`name: value` with the text around each part. Text that is no declaration is all `lead`."""

    lead: str
    name: str = ""
    colon: str = ""
    value: str = ""
    tail: str = ""


class Rule(NamedTuple):
    """A style rule: `before` is all the text from the previous rule's declarations to its own."""

    before: str
    selectors: tuple[str, ...]
    media: str
    declarations: tuple[Declaration, ...]


@lru_cache(maxsize=64)
def read_rules(css: str) -> tuple[tuple[Rule, ...], str]:
    """The style rules of a sheet, and the text after the last one's declarations."""
    source = _Text(css)
    rules, done = [], 0
    for selectors, media, block, start, end in source.blocks(source.tokens, len(source.css), ""):
        declarations = source.declarations(block.content, start, end)
        rules.append(Rule(source.css[done:start], selectors, media, declarations))
        done = end
    return tuple(rules), source.css[done:]


@lru_cache(maxsize=2048)
def read_declarations(css: str) -> tuple[Declaration, ...]:
    """The declarations of a `style` attribute."""
    source = _Text(css)
    return source.declarations(source.tokens, 0, len(source.css))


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


@lru_cache(maxsize=2048)
def specificity(selector: str) -> Specificity:
    """The ids, classes and types that a selector counts."""
    plain = re.sub(r":where\([^)]*\)|:(?:not|is|has)(?=\()|(?<=\()[\dn+ -]+|odd|even", "", selector)
    plain = re.sub(r"\[[^]]*\]", ".a", plain)
    types = re.findall(r"(?:^|[\s>+~(])[a-zA-Z]", plain)
    return plain.count("#"), plain.count(".") + plain.count(":"), len(types)


def media_applies(query: str, width: int, height: int) -> bool:
    """Whether a media query holds on screen, judged by its type, orientation and pixel bounds."""
    if not query:
        return True
    wrong = ("print", "dark", "landscape" if height >= width else "portrait")
    bounds = re.findall(r"(min|max)-(width|height)\s*:\s*([\d.]+)px", query)
    sides = {"width": width, "height": height}
    return not any(word in query for word in wrong) and all(
        sides[side] >= float(px) if end == "min" else sides[side] <= float(px)
        for end, side, px in bounds
    )


class _Text:
    """CSS with its tokens. Slicing at their positions keeps the author's quotes and comments."""

    def __init__(self, css: str) -> None:
        import tinycss2

        self.css = css.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
        self.tokens = tinycss2.parse_component_value_list(self.css)
        self._lines = [0, *accumulate(len(line) + 1 for line in self.css.split("\n"))]

    def _at(self, token: Any) -> int:
        return int(self._lines[token.source_line - 1] + token.source_column - 1)

    def blocks(
        self, tokens: list[Any], end: int, media: str
    ) -> Iterator[tuple[tuple[str, ...], str, Any, int, int]]:
        """Each style rule's selectors, media query and block, and the span inside its braces."""
        prelude: list[Any] = []
        for number, token in enumerate(tokens):
            if token.type != "{} block":
                if token == ";":
                    prelude = []
                elif prelude or token.type not in ("whitespace", "comment"):
                    prelude.append(token)
                continue
            opening = self._at(token)
            closing = self._at(tokens[number + 1]) if number + 1 < len(tokens) else end
            closing -= self.css[closing - 1] == "}"
            if prelude and prelude[0].type != "at-keyword":
                cuts = [self._at(prelude[0]) - 1, *(self._at(t) for t in prelude if t == ",")]
                names = (self.css[a + 1 : b].strip() for a, b in pairwise([*cuts, opening]))
                yield tuple(names), media, token, opening + 1, closing
            elif prelude and prelude[0].lower_value in _GROUPING:
                query = self.css[self._at(prelude[0]) : opening].lower()
                yield from self.blocks(token.content, closing, media + query * ("@media" in query))
            prelude = []

    def declarations(self, tokens: list[Any], start: int, end: int) -> tuple[Declaration, ...]:
        """What stands between the semicolons among `tokens`."""
        cuts = [start - 1, *(self._at(token) for token in tokens if token == ";"), end]
        pieces = (self.css[a + 1 : b] for a, b in pairwise(cuts))
        return tuple(map(_declaration, pieces))


def _declaration(text: str) -> Declaration:
    match = _DECLARATION.fullmatch(text)
    if not match or "{" in match[4].replace("{{", ""):
        return Declaration(text)
    name = match[2] if match[2].startswith("--") else match[2].lower()
    return Declaration(match[1], name, match[3], match[4], match[5])
