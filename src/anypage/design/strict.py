"""Designed pages rewritten in the paper's strict dialect (appendix A.2), for training data."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from markupsafe import Markup

from anypage import browser, dialect
from anypage.core.colors import to_hex
from anypage.core.document import Asset, Page
from anypage.core.pictures import SVG
from anypage.design.alt_text import Artwork, describe
from anypage.design.solving import script

_RESET = "*{box-sizing:border-box;margin:0;min-width:0}"
_QR_CODE = "A square QR code of black modules on white, with a quiet margin, for a phone to scan"
_LENGTH = re.compile(r"-?\d+\.\d+(?:e-?\d+)?(?=px)")
_RGB = re.compile(r"rgb\((\d+), (\d+), (\d+)\)")
_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')
# What the body has anyway.
_USUAL = {
    "font-weight": "400", "font-style": "normal", "letter-spacing": "normal", "text-align": "start",
    "text-transform": "none", "text-shadow": "none", "white-space": "normal",
    "writing-mode": "horizontal-tb", "contain": "size",
}  # fmt: skip


def to_strict(pages: Sequence[Page], subjects: Sequence[str] = ()) -> list[Page | None]:
    """Each page with only div, p and img in flex and grid, and without content ids.

    Artwork becomes SVG pictures, described in their alt text; `subjects` are the pages' own. A page
    gives None if it needs columns or positioned text. Lines may wrap anew, so check the result.
    """
    trees = browser.run_script(script("strict"), [(page, None) for page in pages])
    about = [*subjects, *[""] * (len(pages) - len(subjects))]
    return [
        tree and _Writer(page, subject).page(tree)
        for page, tree, subject in zip(pages, trees, about, strict=True)
    ]


class _Writer:
    """Turns the tree from js/strict.js into markup, with one class for each distinct style."""

    def __init__(self, page: Page, subject: str) -> None:
        self._page, self._subject = page, subject
        self._assets = dict(page.assets)
        self._classes: dict[tuple[str, str], str] = {}
        self._uses: Counter[str] = Counter()

    def page(self, tree: list[Any]) -> Page:
        _, _, style, children = tree
        body = "\n".join(map(self._element, children))
        own = {name: value for name, value in style.items() if _USUAL.get(name) != value}
        rules = [_RESET, f"body{{{_declarations(own)}}}"]
        rules += [f".{name}{{{css}}}" for (_, css), name in self._classes.items()]
        opening = self._page.html[: self._page.html.index("<head>")]
        css = "\n".join(rules)
        html = f"{opening}<head><style>\n{css}\n</style></head><body>\n{body}\n</body></html>"
        return dialect.parse(html, self._page.canvas, assets=self._assets)

    def _element(self, node: list[Any]) -> str:
        tag, name, style, content = node
        key = (name, _declarations(style))
        if key not in self._classes:
            self._uses[name] += 1
            self._classes[key] = name if self._uses[name] == 1 else f"{name}-{self._uses[name]}"
        css = self._classes[key]
        if tag == "img":
            return Markup('<img class="{}" src="{}" alt="{}">').format(
                css, *self._picture(*content)
            )
        inner = content if tag == "p" else Markup("".join(map(self._element, content)))
        return Markup('<{0} class="{1}">{2}</{0}>').format(tag, css, inner)

    def _picture(self, source: str, about: str | dict[str, Any]) -> tuple[str, str]:
        if isinstance(about, str):
            return source, _QR_CODE if about == "QR code" else about
        size = _SIZE.search(source)
        asset = Asset.of(source.encode(), SVG, *map(int, size.groups() if size else (1, 1)))
        self._assets[name := f"art-{asset.digest[:8]}.svg"] = asset
        return name, describe(msgspec.convert(about, Artwork), self._subject)


def _declarations(style: dict[str, str]) -> str:
    css = ";".join(f"{name}:{value}" for name, value in style.items())
    css = _LENGTH.sub(lambda length: f"{round(float(length[0]), 1):g}", css)
    return _RGB.sub(lambda c: to_hex((int(c[1]), int(c[2]), int(c[3]))), css).replace(" 0px", " 0")
