"""A page's style sheet: the rules in css/ that it uses, with the theme's values in plain pixels.

The files are valid CSS, read with a few conventions of our own:
- `rem` is the size of body text, and `rcap` that of subheads.
- `rlh` is the unit of spacing down the page, and `rch` that across it.
- `--face:NAME` stands for the font properties of one of the theme's faces.
- The custom properties in `Metrics.constants` are replaced by their values; the colours stay.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from anypage.composer.markup import px
from anypage.composer.palette import SCRIM
from anypage.composer.theme import Theme
from anypage.core.colors import to_hex
from anypage.resources import fonts
from anypage.resources.catalog.styles import Typeface

_SHEETS = ("base", "head", "blocks", "tables", "pictures", "ornament", "skeletons")
_CLASSES = re.compile(r'class="([^"]*)"')
_LENGTH = re.compile(r"(font-size:)?(-?[\d.]+)(rem|rcap|rlh|rch)\b")
_VARIABLE = re.compile(r"var\(--([\w-]+)\)")
_FACE = re.compile(r"--face:(\w+)")
_NEEDED = re.compile(r"(?<!:not\()\.([\w-]+)")
_PRODUCT = re.compile(r"calc\((-?[\d.]+) \* (\d+)px\)")
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_GENERIC = {"serif": "serif", "script": "cursive", "mono": "monospace"}


class Metrics(NamedTuple):
    """The lengths, in pixels, that one candidate's rules are written in."""

    units: dict[str, float]
    smallest: float  # no font size is less
    constants: dict[str, str]


def stylesheet(
    markup: str,
    theme: Theme,
    metrics: Metrics,
    sizes: dict[str, float],
    matches: Callable[[str], bool] | None = None,
) -> str:
    """The CSS for `markup`, with the font `sizes` of some selectors.

    A rule is kept if the page has all its classes and, given `matches`, if that accepts it.
    """
    present = frozenset(" ".join(_CLASSES.findall(markup)).split())
    rules = _rules_for(present)
    rules = rules + [
        ([s], f"font-size:{px(max(size, metrics.smallest))}") for s, size in sizes.items()
    ]
    if matches:
        rules = [([s for s in selectors if matches(s)], body) for selectors, body in rules]

    def length(match: re.Match[str]) -> str:
        value = float(match[2]) * metrics.units[match[3]]
        return match[1] + px(max(value, metrics.smallest)) if match[1] else px(value)

    css = "\n".join(f"{','.join(selectors)}{{{body}}}" for selectors, body in rules if selectors)
    css = _LENGTH.sub(length, css)
    css = _FACE.sub(lambda match: _font(theme, match[1]), css)
    css = _VARIABLE.sub(lambda match: metrics.constants.get(match[1], match[0]), css)
    css = _PRODUCT.sub(lambda match: px(float(match[1]) * int(match[2])), css)
    if matches:
        css = _without_repeats(css)
    return "\n".join((*_theme_rules(theme, present, set(_VARIABLE.findall(css))), css))


def _without_repeats(css: str) -> str:
    """Rules, one to a line, with each selector and each of its properties given once."""
    merged: dict[str, dict[str, str]] = {}
    for selector, body in _RULE.findall(css):
        declarations = merged.setdefault(selector.strip(), {})
        declarations.update(declaration.split(":", 1) for declaration in body.split(";"))
    return "\n".join(
        selector + "{" + ";".join(f"{name}:{value}" for name, value in declarations.items()) + "}"
        for selector, declarations in merged.items()
    )


def _theme_rules(theme: Theme, present: frozenset[str], used: set[str]) -> Iterator[str]:
    colors = {name.replace("_", "-"): color for name, color in theme.palette._asdict().items()}
    values = {name: to_hex(color) for name, color in colors.items()}
    for name, face in theme.faces.items():
        if name in ("display", "body") or f"{name}-font" in used:
            generic = _GENERIC.get(fonts.FAMILIES[face.family], "sans-serif")
            values[f"{name}-font"] = f"'{face.family}',{generic}"
    if "scrim" in used:
        values["scrim"] = "rgba({},{},{},{})".format(*theme.surfaces["photo"].ground, SCRIM)
    yield ":root{" + ";".join(f"--{name}:{value}" for name, value in values.items()) + "}"
    named = {color: f"var(--{name})" for name, color in reversed(colors.items())}
    for surface, tones in theme.surfaces.items():
        if f"on-{surface}" in present:
            tone = {
                key: named.get(color) or to_hex(color) for key, color in tones._asdict().items()
            }
            own = "".join(f"--{key}:{value};" for key, value in tone.items() if key in used)
            yield f".on-{surface}{{{own}background:{tone['ground']};color:{tone['text']}}}"


def _font(theme: Theme, name: str) -> str:
    face: Typeface = theme.faces[name]
    owner = next(n for n in ("body", "display", name) if theme.faces[n].family == face.family)
    parts = [f"font-family:var(--{owner}-font)"] * (owner != "body" or name == "body")
    parts += [f"font-weight:{face.weight}"]
    parts += ["font-style:italic"] * face.italic + ["text-transform:uppercase"] * face.caps
    parts += [f"letter-spacing:{face.tracking:g}em"] * bool(face.tracking)
    if name in ("display", "flourish", "subhead"):
        parts += [f"line-height:{max(face.leading, 1.14 * (name != 'display')):g}"]
    return ";".join(parts)


@lru_cache(maxsize=512)
def _rules_for(present: frozenset[str]) -> list[tuple[list[str], str]]:
    kept = (
        ([s for s, needs in selectors if needs <= present], body) for selectors, body in _library()
    )
    return [(selectors, body) for selectors, body in kept if selectors]


@cache
def _library() -> list[tuple[list[tuple[str, frozenset[str]]], str]]:
    """Every rule: its selectors, each with the classes that it needs, and its declarations."""
    folder = files(__package__).joinpath("css")
    css = "".join(folder.joinpath(f"{name}.css").read_text("utf-8") for name in _SHEETS)
    css = re.sub(r"/\*.*?\*/|\n\s*", "", css, flags=re.DOTALL)
    return [
        ([(s, frozenset(_NEEDED.findall(s))) for s in selectors.strip().split(",")], body)
        for selectors, body in _RULE.findall(css)
    ]
