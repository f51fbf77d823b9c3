"""The fonts that come with anypage, and which one answers to a CSS name."""

import json
import re
import tomllib
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from anypage.core.errors import AnypageError

_TABLE = tomllib.loads(files(__package__).joinpath("fonts.toml").read_text("utf-8"))

_NEAR = 0.85  # a slip of the keys is this alike; "Source Serif" and "Source Sans" are not

CJK = "Noto Sans CJK"
CJK_CHARACTERS = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
_CJK_FILES = {
    400: ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
    700: ("noto_cjk_sans_jp_bold", "NotoSansCJKjp-Bold.otf"),
}

#: Every usable family and its kind: sans, condensed, serif, display, script, mono or fallback.
FAMILIES: dict[str, str] = {
    name: kind for kind, names in _TABLE["bundled"].items() for name in names
}
if all(find_spec(package) for package, _ in _CJK_FILES.values()):
    FAMILIES[CJK] = "fallback"
GENERIC: dict[str, str] = _TABLE["generic"]
DEFAULT = GENERIC["sans-serif"]
_BUNDLED = {name.lower(): name for name in FAMILIES}
_EQUIVALENTS = {
    common.lower(): name
    for name, names in _TABLE["equivalents"].items()
    for common in names
    if name in FAMILIES
}
# In order of preference: a character takes the first family in a stack that has it.
_FALLBACKS = {
    "Noto Sans Arabic": re.compile("[\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]"),
    "Noto Sans Devanagari": re.compile("[\u0900-\u097f]"),
    "Noto Sans Thai": re.compile("[\u0e00-\u0e7f]"),
    "Noto Sans": re.compile("[\u0100-\u052f\u1e00-\u1fff\u20a0-\u20ab\u20ad-\u20bf]"),
    "Arimo": re.compile("[\u0590-\u05ff]"),
    CJK: CJK_CHARACTERS,
    "Inter": re.compile("[\u2150-\u21ff\u2460-\u24ff\u25a0-\u25ff\u2605\u2606\u2665\u2713\u2717]"),
}


class Face(NamedTuple):
    """One weight and slant of a family."""

    family: str
    weight: int
    italic: bool

    def rule(self, url: str) -> str:
        """The `@font-face` rule that loads this face from `url`."""
        style = "italic" if self.italic else "normal"
        return (
            f"@font-face{{font-family:'{self.family}';font-weight:{self.weight};"
            f"font-style:{style};src:url({url})}}"
        )


def bundled(name: str) -> str | None:
    """The bundled family of this name, in any letter case."""
    return _BUNDLED.get(name.lower())


def equivalent(name: str) -> str | None:
    """The bundled family that is, or stands in for, a named or generic family."""
    key = name.lower()
    return _BUNDLED.get(key) or _EQUIVALENTS.get(key) or GENERIC.get(key)


def nearest_family(name: str) -> str:
    """The bundled family for any name: its equivalent, one spelt nearly so, or one of its kind."""
    known = _EQUIVALENTS | _BUNDLED
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    # "Futura PT Bold" is Futura.
    openings = [" ".join(words[:count]) for count in range(len(words), 0, -1)]
    if family := next(filter(None, map(equivalent, (name, *openings))), None):
        return family
    whole = " ".join(words)
    begun = [key for key in known if key.startswith(f"{whole} ")]
    if near := begun or get_close_matches(whole, known, 1, _NEAR):
        return known[near[0]]
    kinds = (family for word, family in _TABLE["kinds"].items() if word in words)
    return str(next(kinds, "Inter"))


def fallbacks_for(text: str) -> tuple[str, ...]:
    """The families that `text` needs for characters which Latin typefaces lack."""
    if text.isascii():
        return ()
    rare = "".join(c for c in set(text) if c > "\xff")
    return tuple(
        name for name, span in _FALLBACKS.items() if name in FAMILIES and span.search(rare)
    )


@lru_cache(maxsize=1024)
def families_in(stack: str) -> tuple[str, ...]:
    """The bundled families in a computed `font-family`, in order."""
    names = (bundled(name.strip(" \"'")) for name in stack.split(","))
    return tuple(name for name in names if name)


@cache
def faces(family: str) -> dict[Face, Path]:
    """A family's faces and their source files. A variable font gives every hundredth weight."""
    if family == CJK:
        return {
            Face(CJK, weight, False): _folder(package) / name
            for weight, (package, name) in _CJK_FILES.items()
        }
    # `fontpkg.family` reads this same file, but only after searching every installed package.
    folder = _folder(f"fontpkg_{family.lower().replace(' ', '_')}")
    entry = json.loads((folder / "metadata.json").read_bytes())
    axis = next((axis for axis in entry.get("axes", ()) if axis["tag"] == "wght"), None)
    span = [w for w in range(100, 1000, 100) if axis["min"] <= w <= axis["max"]] if axis else [400]
    return {
        Face(family, weight, file["style"] == "italic"): path
        for file in entry["files"]
        for path in [folder / file["path"]]
        for weight in (span if file["variable"] else [file["weight"]])
    }


def _folder(package: str) -> Path:
    spec = find_spec(package)
    if not spec or not spec.submodule_search_locations:
        raise AnypageError(f"The font package {package} is missing; install anypage again.")
    return Path(next(iter(spec.submodule_search_locations)))


def nearest_face(family: str, weight: int, italic: bool = False) -> Face:
    """The face that a browser picks, by CSS Fonts 4, section 5.2."""

    def rank(face: Face) -> tuple[bool, int, int]:
        if 400 <= weight <= 500:
            side = 0 if weight <= face.weight <= 500 else 1 if face.weight < weight else 2
        else:
            side = face.weight > weight if weight < 400 else face.weight < weight
        return face.italic != italic, side, abs(face.weight - weight)

    return min(faces(family), key=rank)
