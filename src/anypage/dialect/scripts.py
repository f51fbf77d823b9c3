"""Telling, without running them, whether a page's scripts would have changed what shows.

Scripts that only answer clicks, print or count visitors leave no mark.
"""

import contextlib
import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from anypage.dialect.missing import mark, mark_page
from anypage.dialect.sources import Sources
from anypage.resources import icons

_JAVASCRIPT = re.compile(r"$|module|.*(java|ecma)script|text/babel", re.IGNORECASE)
# Libraries that draw nothing of their own accord, or only into an element that gets its own mark.
_IDLE_LIBRARY = re.compile(
    r"jquery|bootstrap|popper|modernizr|html5shiv|respond|polyfill|html2canvas|html2pdf|jspdf"
    r"|html-to-image|dom-to-image|filesaver|gtag|analytics|plausible|cloudflare-static|beacon"
    r"|chart|confetti|gsap|aos|qrcode|barcode|d3[.@/]|lightbox|fancybox|magnific",
    re.IGNORECASE,
)
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\.)*`?""",
    re.DOTALL,
)
_WRITES = re.compile(
    r"\.(?:innerHTML|outerHTML|textContent|innerText)\s*\+?=(?!=)|\bnew\s+(?:QRCode|Vue)\b"
    r"|\.(?:append(?:Child)?|prepend|insert(?:Adjacent\w+|Before|Row)|replaceChildren|render|mount"
    r"|setOption|newPlot|write(?:ln)?)\s*\(|\.(?:html|text)\(\s*[^)\s]|\bJsBarcode\b"
)
_WRITES_HERE = re.compile(r"document\.write(?:ln)?\s*\(")
_LOOKUP = re.compile(
    r"""(getElementById|querySelector(?:All)?|getElementsByClassName|select|QRCode|JsBarcode|\$)"""
    r"""\(\s*["'`]([^"'`$]{1,80})["'`]"""
)
_FUNCTION = re.compile(
    r"\bfunction\s+(\w+)\s*\([^(){}]*\)\s*\{|\b(\w+)\s*=\s*(?:async\s*)?"
    r"(?:function\s*\([^(){}]*\)|\([^(){}]*\)\s*=>|\w+\s*=>)\s*\{"
)
_ON_EVENT = re.compile(r"(?:addEventListener\(\s*E\s*,|\.on(?!load)[a-z]+\s*=|\.click\()[^{};]*\{")
_LOAD_EVENT = re.compile(r"""["'`](DOMContentLoaded|load)["'`]""")
_REVEALS = re.compile(r"IntersectionObserver|\.style\.opacity|\.classList\.add|gsap\.")
#: Set on the body where a script may have faded text in, so that clear text is not taken as hidden.
_REVEAL_MARK = "data-revealed-by-script"
_ADDED_ON_SCROLL = re.compile(r"""\.target\.classList\.add\(\s*["']([\w-]+)["']""")
_RENAMED_ICONS = {"home": "house", "edit": "square-pen", "unlock": "lock-open", "filter": "funnel"}
_MOST_LOOKUPS = 200
_LONGEST_SCRIPT = 50_000  # anything longer is a library, of which we can tell nothing


def mark_script_work(tree: LexborHTMLParser, sources: Sources) -> None:
    """Mark each element that a script would have filled, or the page if that is unknown."""
    for script in tree.css("script"):
        attributes = script.attributes
        if not _JAVASCRIPT.match(attributes.get("type") or ""):
            continue
        address = (attributes.get("src") or "").strip()
        if re.search("lucide|feather", address, re.IGNORECASE):
            _draw_icons(tree)
        elif "tailwind" in address.lower():
            mark_page(tree, "style", address)
        elif _IDLE_LIBRARY.search(address):
            continue
        else:
            code = sources.text_beside(address, ".js") if address else script.text()
            name = address or "an inline script"
            if code is None or len(code) > _LONGEST_SCRIPT:
                mark_page(tree, "script", name)
            else:
                _mark_targets(tree, script, code, name)


def _mark_targets(tree: LexborHTMLParser, script: LexborNode, code: str, name: str) -> None:
    if "IntersectionObserver" in code:
        _reveal_on_scroll(tree, code)
    if _REVEALS.search(code) and tree.body:
        tree.body.attrs[_REVEAL_MARK] = ""
    bare, running = _at_load(code, tree.body.attributes.get("onload") or "" if tree.body else "")
    writes = [write for write in _WRITES.finditer(bare) if running[write.start()]]
    if not writes:
        return
    if script.parent and any(running[write.start()] for write in _WRITES_HERE.finditer(bare)):
        mark(script.parent, "script", name)
        return
    targets = _written_elements(tree, code, bare, writes)
    for element in targets:
        mark(element, "script", name)
    if not targets:
        mark_page(tree, "script", name)


def _written_elements(
    tree: LexborHTMLParser, code: str, bare: str, writes: list[re.Match[str]]
) -> list[LexborNode]:
    """The elements that are looked up and then written to, directly or through a variable."""
    starts = {write.start() for write in writes}
    receivers = {m[1] for m in re.finditer(r"\b(\w+)(?=\.)", bare) if m.end() in starts}
    # An element with an id is a global variable too.
    found = [element for element in tree.css("[id]") if element.attributes["id"] in receivers]
    for lookup in list(_LOOKUP.finditer(code))[:_MOST_LOOKUPS]:
        function, argument = lookup.groups()
        variable = re.search(
            r"(\w+)\s*=[^=;\n]*$", bare[max(0, lookup.start() - 60) : lookup.start()]
        )
        is_written = lookup.end() + 1 in starts or (variable and variable[1] in receivers)
        prefix = {"getElementById": "#", "QRCode": "#", "getElementsByClassName": "."}
        try:
            elements = tree.css(prefix.get(function, "") + argument)
        except SelectolaxError:
            continue
        found += (e for e in elements if is_written or (e.attributes.get("id") and _is_empty(e)))
    return found


def _is_empty(element: LexborNode) -> bool:
    is_void = element.tag in ("input", "img", "textarea", "button")
    return not is_void and not element.text().strip() and next(element.iter(), None) is None


def _at_load(code: str, onload: str) -> tuple[str, bytearray]:
    """The code with strings and comments blanked, and which of its characters run at load."""

    def blank(match: re.Match[str]) -> str:
        is_string = match[0][0] != "/"
        return ("L" if _LOAD_EVENT.match(match[0]) else "E" if is_string else " ").ljust(
            len(match[0])
        )

    bare = _NOT_CODE.sub(blank, code)
    closing, opened = {}, []
    for brace in re.finditer("[{}]", bare):
        if brace[0] == "{":
            opened.append(brace.end())
        elif opened:
            closing[opened.pop()] = brace.end()
    bodies = [
        (match.start(), closing.get(match.end(), len(bare)), match[match.lastindex or 0])
        for pattern in (_FUNCTION, _ON_EVENT)
        for match in pattern.finditer(bare)
    ]
    # A named function runs if code that runs calls it, or hands it to a load event or a timer.
    called: set[str] = set()
    while True:
        running = bytearray(b"\1") * len(bare)
        for start, end, name in bodies:
            if name not in called:
                running[start:end] = bytes(end - start)
        calls = re.finditer(r"\b(\w+)\s*\(|(?:\bL\s*,|onload\s*=|forEach\(|ready\()\s*(\w+)", bare)
        names = {call[1] or call[2] for call in calls if running[call.start()]}
        names.update(re.findall(r"\w+", onload))
        if names <= called:
            return bare, running
        called |= names


def _icon_shapes(name: str) -> str:
    """Lucide still answers to its earlier names, most of which had the outline last."""
    subject, _, outline = re.sub(r"-\d$", "", name).rpartition("-")
    for candidate in (name, f"{outline}-{subject}", _RENAMED_ICONS.get(name, name)):
        with contextlib.suppress(KeyError):
            return icons.icon_shapes(candidate)
    return ""


def _reveal_on_scroll(tree: LexborHTMLParser, code: str) -> None:
    """Give the class that a scroll observer adds to the elements whose rules wait for it."""
    css = "".join(sheet.text() for sheet in tree.css("style"))
    for added in set(_ADDED_ON_SCROLL.findall(code)):
        for waiting in set(re.findall(rf"\.([a-zA-Z][\w-]*)\.{added}(?![\w-])", css)):
            for element in tree.css(f".{waiting}") if f".{waiting}" in code else ():
                element.attrs["class"] = f"{element.attrs['class']} {added}"


def _draw_icons(tree: LexborHTMLParser) -> None:
    """Do what Lucide's script does. Lucide began as Feather, and keeps most of its names."""
    for element in tree.css("[data-lucide], [data-feather]"):
        own = element.attributes
        name = own.get("data-lucide") or own.get("data-feather") or ""
        if not (shapes := _icon_shapes(name)):
            mark(element, "picture", f"the icon {name}")
            continue
        attributes = {
            "width": "24",
            "height": "24",
            "viewBox": f"0 0 {icons.GRID} {icons.GRID}",
            "fill": "none",
            "stroke": "currentColor",
            "stroke-width": "2",
            "stroke-linecap": "round",
            "stroke-linejoin": "round",
            "aria-hidden": "true",
            **own,
            "class": f"lucide feather {own.get('class') or ''}",
        }
        written = " ".join(f'{key}="{escape(value or "")}"' for key, value in attributes.items())
        if drawing := LexborHTMLParser(f"<svg {written}>{shapes}</svg>").css_first("svg"):
            element.replace_with(drawing)
