"""The CSS of Bootstrap and the icon fonts, cut down to the classes that a page uses."""

import base64
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from anypage.resources.web_libraries import installed, libraries

# In order of trial. Font Awesome and Bootstrap Icons are often served from Bootstrap's CDN.
_ADDRESSES = {
    "font-awesome": re.compile(r"font-?awesome", re.IGNORECASE),
    "bootstrap-icons": re.compile(r"bootstrap-icons", re.IGNORECASE),
    "material-symbols": re.compile(r"material[-+ ]symbols", re.IGNORECASE),
    "material-icons": re.compile(r"material[-+ ]icons", re.IGNORECASE),
    "bootstrap": re.compile(r"^(?!.*bootswatch).*bootstrap(\.min)?\.css", re.IGNORECASE),
}
_MAJOR_VERSION = re.compile(r"[@/v-](\d)(?:\.\d+\.\d+|(?:\.\d+)?/)")
_CLASS = re.compile(r"\.(-?[a-zA-Z_][\w-]*)")
_ARGUMENTS = re.compile(r"\([^()]*\)|\[[^\]]*\]")
_FAMILY = re.compile(r"""font-family:\s*["']?([^;"'}]+)""")
_FONT_SOURCES = re.compile(r"src:[^;}]*;?")
_WOFF2 = re.compile(r"""url\(["']?([^"')?]+\.woff2)""")


class Framework(NamedTuple):
    """One of our libraries, and the major version that the page asked for; 0 if it did not say."""

    library: str
    version: int


class _Rule(NamedTuple):
    text: str  # all of a plain rule; the prelude of a conditional one
    needs: tuple[frozenset[str], ...] = (frozenset(),)  # the classes of each of its selectors
    inner: "tuple[_Rule, ...] | None" = None
    defines: str = ""  # the name of a font family or of keyframes


def framework_at(address: str) -> Framework | None:
    """The library that a style sheet's address names, if we have it."""
    name = next((name for name, pattern in _ADDRESSES.items() if pattern.search(address)), None)
    version = int(match[1]) if (match := _MAJOR_VERSION.search(address)) else 0
    if "font-awesome.min.css" in address or "font-awesome.css" in address:
        version = 4  # later versions name the file otherwise
    if name == "bootstrap":
        name = f"bootstrap-{version or 5}"
    return Framework(name, version) if name and name in libraries() else None


def framework_css(framework: Framework, classes: frozenset[str], page_css: str) -> str | None:
    """The rules that a page with `classes` can use, with their fonts; None if not installed."""
    folder = installed(framework.library)
    if folder is None:
        return None
    sheet = folder / libraries()[framework.library].files[0]
    css = sheet.read_text("utf-8")
    if framework.library == "font-awesome":
        css = _earlier_font_awesome(css, framework.version, sheet.parent)
    used = used_rules(css, classes, page_css)
    return re.sub(r"@font-face\s*\{[^}]*\}", lambda face: _embedded(face[0], sheet.parent), used)


def used_rules(css: str, classes: frozenset[str], page_css: str) -> str:
    """A framework's style sheet without the rules, fonts and keyframes that the page cannot use."""
    rules = _parsed(css)
    kept = _kept(rules, classes)
    named = "".join(r.text for r in rules if r.defines and r.defines in kept + page_css)
    licence = re.search(r"/\*!.*?\*/", css, re.DOTALL)
    return f"{licence[0] if licence else ''}{named}{kept}"


def _earlier_font_awesome(css: str, version: int, folder: Path) -> str:
    """Version 7 with the names and the natural icon widths of the version asked for."""
    if version == 4:
        css += (folder / "v4-shims.min.css").read_text("utf-8")
    if version < 7:
        css = css.replace("Font Awesome 7", "Font Awesome 6")
        css = css.replace("width:var(--fa-width,1.25em)}", "width:var(--fa-width,auto)}", 1)
    return css


def _embedded(face: str, folder: Path) -> str:
    file = _WOFF2.search(face)
    if file is None:
        return ""
    data = base64.b64encode((folder / file[1]).read_bytes()).decode()
    return _FONT_SOURCES.sub("", face).replace("{", f"{{src:url(data:font/woff2;base64,{data});", 1)


def _kept(rules: tuple[_Rule, ...], classes: frozenset[str]) -> str:
    parts = []
    for rule in rules:
        if rule.inner is not None:
            if inside := _kept(rule.inner, classes):
                parts.append(f"{rule.text}{{{inside}}}\n")
        elif not rule.defines and any(needed <= classes for needed in rule.needs):
            parts.append(f"{rule.text}\n")
    return "".join(parts)


@lru_cache(maxsize=8)
def _parsed(css: str) -> tuple[_Rule, ...]:
    import tinycss2

    return _rules(tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True))


def _rules(nodes: list[Any]) -> tuple[_Rule, ...]:
    import tinycss2

    rules = []
    for node in nodes:
        if node.type == "error" or node.content is None:
            continue
        prelude = tinycss2.serialize(node.prelude).strip()
        if node.type == "qualified-rule":
            selectors = _ARGUMENTS.sub("", prelude).split(",")
            needs = tuple(frozenset(_CLASS.findall(selector)) for selector in selectors)
            rules.append(_Rule(node.serialize(), needs))
        elif node.lower_at_keyword in ("media", "supports"):
            inner = _rules(tinycss2.parse_rule_list(node.content, True, True))
            if prelude == "print":
                # Its own print rules strip colours to save ink, which no author chose.
                inner = tuple(rule for rule in inner if "print" in rule.text)
            rules.append(_Rule(f"@{node.lower_at_keyword} {prelude}", inner=inner))
        elif node.lower_at_keyword == "keyframes":
            rules.append(_Rule(node.serialize(), defines=prelude))
        elif family := _FAMILY.search(text := node.serialize()):
            rules.append(_Rule(text, defines=family[1]))
    return tuple(rules)
