"""Rewriting a page so that it looks the same inside a shadow root, and undoing that exactly.

A shadow root keeps one page's CSS and ids from another's. It has no html or body element, no
viewport and no root font size, so stand-ins take their places; each has "anypage" in its name.
"""

import hashlib
import re
from collections.abc import Callable
from functools import partial

from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.dialect.font_stacks import own_families

#: For the file's own style sheet: a registered length is inherited as pixels, not as "1em".
REM_RULE = "@property --anypage-rem{syntax:'\\3c length>';inherits:true;initial-value:16px}"
# What a browser gives html, head and body. It is a layer, so any rule of the page outranks it.
_STAND_IN_RULES = (
    "@layer base{{anypage-html{{display:flow-root;min-height:100%;--anypage-rem:1em;{backdrop}}}"
    "anypage-head{{display:none}}anypage-body{{display:block;margin:8px}}}}"
)
_BODY_RULES = re.compile(
    r'anypage-body\s*(?:,[^{}<>]*)?\{([^{}]*)|<anypage-body[^>]*\sstyle="([^"]*)', re.IGNORECASE
)
_BACKGROUND = re.compile(r"""(?<![\w-])background(?:-color)?\s*:[^;!<"'\\]+(?=[;!]|$)""")

_OPAQUE = r"""/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|url\([^)]*+\)?|\\."""
_STATEMENT = re.compile(rf"(?:{_OPAQUE}|[^{{}};])*+[{{}};]?", re.DOTALL)
_ROOTS = re.compile(
    rf"{_OPAQUE}|\[[^\]]*+\]?|(?<![\w.#:-])(html|body)(?![\w-])|(:root)\b", re.DOTALL | re.I
)
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_UNIT = r"rem|[dsl]?v(?:w|h|min|max)"
_LENGTHS = re.compile(rf"{_OPAQUE}|(?<![\w.#+-])({_NUMBER})({_UNIT})(?![\w-])", re.DOTALL)
_NAMES_FONTS = re.compile(r"(?:font|font-family|--[\w-]+)\s*:", re.I)
# These at-rules are ignored inside a shadow root.
_GLOBAL_RULES = re.compile(
    rf"{_OPAQUE}|(@(?:font-face|property|counter-style)[^{{}};]*+\{{[^{{}}]*+\}})", re.DOTALL | re.I
)
_LEFT_BEHIND = re.compile(r"/\*anypage-rule (\d+)\*/")
_MOVED = re.compile(r"/\*anypage-rule (\d+)\*/\s*(@[^{}]*+\{[^{}]*+\})")
_MARKUP = re.compile(r"(<!--.*?(?:-->|\Z))|(<style[^>]*+>)([^<]*+)|<[^>]*+>?", re.DOTALL)
_STYLE_ATTRIBUTE = re.compile(r'(?<=\sstyle=")[^"]*')
_ROOT_TAG = re.compile(r"^(</?)(?=(?:html|head|body)[\s>])")
_STAND_INS = re.compile(
    r"anypage-(html|body)|(\[anypage-root\])|-anypage[0-9a-f]{6}"
    rf"|calc\(({_NUMBER})\s*\*\s*var\(--anypage-({_UNIT})\)\)",
    re.I,
)


def scoped(page: Page) -> str:
    """A page's markup as the contents of a shadow root, whose host has the `host_style`."""
    rename = _font_renamer(page)

    def tag(text: str) -> str:
        text = _ROOT_TAG.sub(r"\1anypage-", text)
        return text.replace("<anypage-html", "<anypage-html anypage-root", 1)

    markup = page.html[page.html.index("<html") :]
    return _rewritten(markup, partial(scoped_css, rename=rename), tag)


def scoped_css(css: str, rename: Callable[[str], str] = str) -> str:
    """CSS with the stand-ins in its selectors and lengths."""

    def root(match: re.Match[str]) -> str:
        return f"anypage-{match[1]}" if match[1] else "[anypage-root]" if match[2] else match[0]

    def length(match: re.Match[str]) -> str:
        return f"calc({match[1]}*var(--anypage-{match[2]}))" if match[1] else match[0]

    def statement(match: re.Match[str]) -> str:
        if match[0].endswith("{"):
            return _ROOTS.sub(root, match[0])
        return rename(_LENGTHS.sub(length, match[0]))

    return _STATEMENT.sub(statement, css)


def unscoped(markup: str) -> str:
    """The HTML that `scoped` was given."""

    def own(match: re.Match[str]) -> str:
        return match[1] or (":root" if match[2] else f"{match[3]}{match[4]}" if match[3] else "")

    def tag(text: str) -> str:
        return re.sub(r"^(</?)anypage-", r"\1", re.sub(r'\s+anypage-root(?:="")?', "", text))

    return "<!DOCTYPE html>\n" + _rewritten(markup, partial(_STAND_INS.sub, own), tag)


def stand_in_rules(markup: str) -> str:
    """The defaults for scoped markup. As in a window, the body's ground covers the whole canvas."""
    declared = ";".join("".join(found) for found in _BODY_RULES.findall(markup))
    grounds = (ground for ground in _BACKGROUND.findall(declared) if "url(" not in ground)
    return _STAND_IN_RULES.format(backdrop=";".join(grounds))


def host_style(canvas: Canvas, markup: str) -> str:
    """The declarations that make a host the viewport of the scoped `markup`."""
    sides = canvas.width, canvas.height
    shares = {"w": sides[0], "h": sides[1], "min": min(sides), "max": max(sides)}
    units = sorted(set(re.findall(r"var\(--anypage-([dsl]?v(w|h|min|max))\)", markup)))
    lengths = "".join(f";--anypage-{unit}:{shares[side] / 100:g}px" for unit, side in units)
    return f"width:{sides[0]}px;height:{sides[1]}px{lengths}"


def without_global_rules(markup: str, moved: dict[str, int]) -> str:
    """Scoped markup without the rules that only work outside it. `moved` gains and numbers them."""

    def move(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        return f"/*anypage-rule {moved.setdefault(match[1], len(moved) + 1)}*/"

    return _rewritten(markup, lambda css: _GLOBAL_RULES.sub(move, css) if "@" in css else css, str)


def global_rules(moved: dict[str, int]) -> str:
    """The CSS for the rules that were moved out of shadow roots."""
    return "".join(f"\n/*anypage-rule {number}*/{rule}" for rule, number in moved.items())


def rule_restorer(outside: str) -> Callable[[str], str]:
    """Gives scoped markup back its rules from `outside`, the text that holds the `global_rules`."""
    rules = dict(_MOVED.findall(outside))
    return partial(_LEFT_BEHIND.sub, lambda match: rules.get(match[1], ""))


def _rewritten(markup: str, css: Callable[[str], str], tag: Callable[[str], str]) -> str:
    """Markup with its CSS and its tags changed, and never its text or comments."""

    def piece(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        if match[2]:
            return match[2] + css(match[3])
        return tag(_STYLE_ATTRIBUTE.sub(lambda style: css(style[0]), match[0]))

    return _MARKUP.sub(piece, markup)


def _font_renamer(page: Page) -> Callable[[str], str]:
    """Font names are shared by a whole file, and two pages may give one name to different fonts."""
    families = sorted(own_families(page.html), key=len, reverse=True)
    if not families:
        return str
    files = "".join(sorted(a.digest for a in page.assets.values() if a.mime.startswith("font/")))
    suffix = f"-anypage{hashlib.sha256(files.encode()).hexdigest()[:6]}"
    whole = r"""(?<![\w-])(?:{})(?=["']?\s*(?:[,;}}!&]|$))"""
    names = re.compile(whole.format("|".join(map(re.escape, families))), re.I)
    return lambda text: names.sub(rf"\g<0>{suffix}", text) if _NAMES_FONTS.search(text) else text
