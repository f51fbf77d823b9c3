"""CSS values as text: splitting shorthands into longhands, joining them again, scaling lengths."""

import re
from functools import lru_cache

from anypage.core.css_values import split

SIDES = ("top", "right", "bottom", "left")
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"
PX_PER_UNIT = {"px": 1.0, "pt": 4 / 3, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(rf"({NUMBER})([a-z%]*)", re.IGNORECASE)
_SCALED = re.compile(rf"calc\(((?:var|calc|min|max|clamp)\(.*\)) \* ({NUMBER})\)", re.DOTALL)
_ABSOLUTE = re.compile(
    rf""""[^"]*"|'[^']*'|url\([^)]*\)|(?<![\w#.-]){NUMBER}({"|".join(PX_PER_UNIT)})\b""",
    re.IGNORECASE,
)
_FUNCTION = re.compile(r"(?:var|calc|min|max|clamp)\(", re.IGNORECASE)
# Longhands in the order in which a shorthand lists them; one left out repeats its opposite.
_LISTS = {
    "inset": SIDES,
    "gap": ("row-gap", "column-gap"),
    "grid-gap": ("row-gap", "column-gap"),
    **{
        f"{box}{suffix}": tuple(f"{box}-{side}" for side in sides)
        for box in ("margin", "padding")
        for suffix, sides in {
            "": SIDES,
            "-block": ("top", "bottom"),
            "-inline": ("left", "right"),
            "-block-start": ("top",),
            "-block-end": ("bottom",),
        }.items()
    },
}


@lru_cache(maxsize=4096)
def words_of(value: str) -> tuple[str, ...]:
    """The space-separated parts of a value; brackets and strings stay whole, "/" stands alone."""
    return tuple(word for part in split(value, "/") for word in ("/", *split(part)))[1:]


@lru_cache(maxsize=4096)
def longhands(name: str, value: str) -> dict[str, str]:
    """The properties that a declaration sets, as far as fitting needs to tell them apart."""
    words = words_of(value)
    if (names := _LISTS.get(name)) and 0 < len(words) <= len(names):
        full = list(words)
        while len(full) < len(names):
            full.append(full[max(0, len(full) - 2)])
        return dict(zip(names, full, strict=True))
    if places := _places(name, words):
        return {longhand: words[place] for longhand, place in places.items()}
    return {name: value}


def joined(name: str, value: str, changed: dict[str, str]) -> str:
    """A declaration's value with some of its longhands changed."""
    if name in changed:
        return changed[name]
    if name in _LISTS:
        words = list((longhands(name, value) | changed).values())
        while len(words) > 1 and words[-1] == words[max(0, len(words) - 3)]:
            words.pop()
        return " ".join(words)
    words = list(words_of(value))
    for longhand, place in _places(name, tuple(words)).items():
        words[place] = changed.get(longhand, words[place])
    return " ".join(words).replace(" / ", "/")


def _places(name: str, words: tuple[str, ...]) -> dict[str, int]:
    """Where the lengths stand in a `font` or `flex` shorthand."""
    if name == "font" and "/" in words[1:-1]:
        return {"font-size": words.index("/") - 1, "line-height": words.index("/") + 1}
    if name == "font":
        sizes = [i for i, word in enumerate(words[:-1]) if unit_of(word) or _FUNCTION.match(word)]
        return {"font-size": sizes[0]} if sizes else {}
    if name == "flex" and words and (len(words) == 3 or unit_of(words[-1])):
        return {"flex-basis": len(words) - 1}
    return {}


def unit_of(value: str) -> str | None:
    """The unit of a plain length, "" for a bare number, and None for anything else."""
    match = _LENGTH.fullmatch(value)
    return match[2].lower() if match else None


def number_of(value: str) -> float:
    """The number that a value starts with, or 0."""
    match = _LENGTH.match(value)
    return float(match[1]) if match else 0.0


def is_scalable(value: str) -> bool:
    """Whether a value is a length, number or calculation other than zero."""
    return bool(number_of(value) if unit_of(value) is not None else _FUNCTION.match(value))


def length(number: float, unit: str = "px") -> str:
    """A length rounded as a person would write it."""
    coarse = unit in ("px", "pt")
    digits = (0 if abs(number) >= 40 else 1) if coarse else 2 if abs(number) >= 1 else 3
    return f"{round(number, digits):g}{unit}"


@lru_cache(maxsize=16384)
def scaled(value: str, factor: float) -> str:
    """A length times `factor`, in its own unit. Scaling twice gives one `calc`, not two."""
    if match := _LENGTH.fullmatch(value):
        return length(float(match[1]) * factor, match[2])
    if (match := _SCALED.fullmatch(value)) and len(words_of(match[1])) == 1:
        value, factor = match[1], factor * float(match[2])
    return f"calc({value} * {length(factor, '')})" if _FUNCTION.match(value) else value


def with_lengths_scaled(value: str, factor: float) -> str:
    """A value with each absolute length in it times `factor`."""
    return _ABSOLUTE.sub(lambda m: scaled(m[0], factor) if m[1] else m[0], value)
