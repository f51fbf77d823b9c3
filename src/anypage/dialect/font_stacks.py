"""Leading every font stack with a bundled family, so that no machine's own fonts decide layout."""

import re
from functools import lru_cache

from anypage.dialect.css import quoted
from anypage.resources import fonts

_VALUE = r"""((?:[^;{}"'!]|"[^"\n]*"|'[^'\n]*')*)"""
_FONT_FACE = re.compile(r"@font-face\s*\{[^}]*\}", re.IGNORECASE)
_DECLARATION = re.compile(
    rf"@font-face\s*\{{[^}}]*\}}|(?<![\w-])(font|font-family|--[\w-]+)\s*:{_VALUE}", re.IGNORECASE
)
_FAMILY = re.compile(rf"font-family\s*:{_VALUE}", re.IGNORECASE)
_KEYWORDS = {"inherit", "initial", "unset", "revert", "revert-layer"}
_SIZES = {"medium", "small", "large", "x-small", "x-large", "xx-small", "xx-large"}


def own_families(css: str) -> frozenset[str]:
    """The lower-cased families that `css` defines with a font file."""
    rules = (rule for rule in _FONT_FACE.findall(css) if 'url("' in rule)
    return frozenset(name.strip(" \"'").lower() for rule in rules for name in _FAMILY.findall(rule))


class FontPinner:
    """Rewrites the font declarations of one page and remembers what it substituted."""

    def __init__(self, own: frozenset[str], fallbacks: tuple[str, ...]) -> None:
        self._own = own
        self._fallbacks = fallbacks
        self.substituted: dict[str, str] = {}

    def pin(self, css: str) -> str:
        """`css` with its font stacks pinned; pinning twice changes nothing."""
        pinned, swaps = _pinned(css, self._own, self._fallbacks)
        self.substituted.update(swaps)
        return pinned


# The pages of a deck, and the trials of a design, repeat their style sheets.
@lru_cache(maxsize=32)
def _pinned(
    css: str, own: frozenset[str], fallbacks: tuple[str, ...]
) -> tuple[str, tuple[tuple[str, str], ...]]:
    swaps = []

    def declaration(match: re.Match[str]) -> str:
        if not match[1] or "#" in match[2]:
            return match[0]
        value, swap = _pin(match[1].lower(), match[2], own, fallbacks)
        if swap:
            swaps.append(swap)
        return match[0].removesuffix(match[2]) + value

    return _DECLARATION.sub(declaration, css), tuple(swaps)


@lru_cache(maxsize=4096)
def _pin(
    name: str, value: str, own: frozenset[str], fallbacks: tuple[str, ...]
) -> tuple[str, tuple[str, str] | None]:
    prefix, stack = _split(name, value)
    names = [family for family, _ in stack]
    known = [family for family in map(fonts.equivalent, names) if family]
    if not names or names[0].lower() in _KEYWORDS or (name.startswith("--") and not known):
        return value, None
    written, swap = [source for _, source in stack], None
    if not fonts.bundled(names[0]) and names[0].lower() not in own:
        stand_in = known[0] if known else fonts.DEFAULT
        swap = None if names[0].lower() in fonts.GENERIC else (names[0], stand_in)
        names.insert(0, stand_in)
        written.insert(0, f"'{stand_in}'")
    written[1:1] = [f"'{family}'" for family in fallbacks if family not in names]
    return (value if len(written) == len(stack) else prefix + ",".join(written)), swap


def _split(name: str, value: str) -> tuple[str, list[tuple[str, str]]]:
    """What precedes the families in a value, and each family's name and source text."""
    import tinycss2

    tokens = tinycss2.parse_component_value_list(value)
    start = len(tokens)
    while start and (
        tokens[start - 1].type in ("ident", "string", "whitespace") or tokens[start - 1] == ","
    ):
        start -= 1
    before = tokens[:start]
    if before and (before[-1] == "/" or name == "font-family"):
        # The families follow a keyword line height, or a var() hides the first of them.
        start += 2 if name == "font" else len(tokens)
    elif name == "font" and not before:
        sizes = (i for i, t in enumerate(tokens) if t.type == "ident" and t.lower_value in _SIZES)
        start = next(sizes, len(tokens)) + 1
    while start < len(tokens) and tokens[start].type == "whitespace":
        start += 1
    groups: list[list[str]] = [[]]
    sources = [""]
    for token in tokens[start:]:
        if token == ",":
            groups.append([])
            sources.append("")
        else:
            sources[-1] += quoted(token.value) if token.type == "string" else token.serialize()
            if token.type != "whitespace":
                groups[-1].append(token.value)
    stack = [(" ".join(words), source) for words, source in zip(groups, sources, strict=True)]
    usable = all(groups) and not any(token.type == "error" for token in tokens)
    return tinycss2.serialize(tokens[:start]), stack if usable else []


def base_css(html: str) -> str:
    """Bundled fonts for text that the page gives none; any rule of the page's own outranks it.

    `geometricPrecision` turns hinting off, which would make lines longer in some browsers.
    """
    fallbacks = "".join(f",'{family}'" for family in fonts.fallbacks_for(html))
    return (
        f"@layer base{{html{{font-family:'{fonts.DEFAULT}'{fallbacks};"
        "text-rendering:geometricPrecision}"
        f"code,pre,kbd,samp,tt{{font-family:'{fonts.GENERIC['monospace']}'{fallbacks}}}"
        "button,input,select,textarea{font-family:inherit;text-rendering:inherit}}"
    )
