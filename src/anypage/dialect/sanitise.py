"""Reducing a parsed page to static markup: nothing that runs, submits or fetches."""

import re

from selectolax.lexbor import LexborNode

from anypage.dialect.css import clean_css
from anypage.dialect.sources import Sources

_HTML = """html head body title meta style div p img span a b i u s em strong small sub sup mark br
    wbr hr h1 h2 h3 h4 h5 h6 hgroup ul ol li dl dt dd table thead tbody tfoot tr td th caption
    colgroup col header footer main section article aside nav figure figcaption blockquote q cite
    code pre kbd samp var abbr address time del ins bdi bdo ruby rt rp center font big strike tt
    label button fieldset legend details summary progress meter input textarea select option
    optgroup form output picture menu dfn data acronym dialog search nobr"""
_MATH = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover
    munderover mtable mtr mtd mstyle mpadded mphantom semantics annotation"""
_SVG = """svg g defs symbol use path rect circle ellipse line polyline polygon text tspan textpath
    lineargradient radialgradient stop clippath mask pattern marker desc filter fegaussianblur
    feoffset feblend fecolormatrix fecomposite fedropshadow feflood femerge femergenode
    feturbulence fedisplacementmap image fecomponenttransfer fefuncr fefuncg fefuncb fefunca
    femorphology fediffuselighting fespecularlighting fedistantlight fepointlight fetile"""
_ALLOWED = frozenset(f"{_HTML} {_SVG} {_MATH}".split())
# Other unknown elements give way to their children; these take their children with them.
_DROPPED = """script noscript template iframe frame frameset object embed applet link base audio
    video source track canvas foreignobject noembed noframes xmp plaintext annotation-xml""".split()
_INERT = frozenset(("class", "id", "alt", "width", "height", "lang", "dir", "role", "aria-level"))
_FETCHING = """src srcset href xlink:href action formaction background poster ping data srcdoc
    manifest lowsrc dynsrc longdesc cite usemap http-equiv xml:base is attributionsrc""".split()
_PROSE = ("title", "content", "value", "placeholder", "label")
_ATTRIBUTE_NAME = re.compile(r"[a-zA-Z][\w:-]*")
_SAFE_LINK = re.compile(r"https?://|mailto:|tel:|#|\{\{[^{}]+\}\}$", re.IGNORECASE)


def sanitise(elements: list[LexborNode], sources: Sources) -> bool:
    """Clean a tree's elements in place. True if any was removed, so it may now parse otherwise."""
    unwanted: list[LexborNode] = []
    for element in elements:
        tag = (element.tag or "").lower()
        attributes = element.attributes
        if tag not in _ALLOWED or (tag == "meta" and "http-equiv" in attributes):
            unwanted.append(element)
        elif not _INERT.issuperset(attributes):
            _clean_attributes(element, tag, attributes, sources)
    # Children go first, so that no node is touched after its parent has been freed.
    for element in reversed(unwanted):
        if (element.tag or "").lower() in _DROPPED or element.child is None:
            element.decompose()
        else:
            element.unwrap()
    return bool(unwanted)


def _clean_attributes(
    element: LexborNode, tag: str, attributes: dict[str, str | None], sources: Sources
) -> None:
    for name, raw in attributes.items():
        value = raw or ""
        if name in _INERT or (name == "src" and tag == "img"):
            continue
        if name.endswith("href") and _may_link(tag, value):
            continue
        if name in _FETCHING or name.startswith("on") or not _ATTRIBUTE_NAME.fullmatch(name):
            del element.attrs[name]
        elif name == "style" or (not name.startswith(("data-", "aria-")) and "(" in value):
            cleaned = value if name in _PROSE else clean_css(value, sources)
            if cleaned != value:
                element.attrs[name] = cleaned
    if tag == "img" and "src" in attributes:
        _resolve_image(element, (attributes["src"] or "").strip(), attributes, sources)


def _may_link(tag: str, value: str) -> bool:
    if tag == "a":
        return bool(_SAFE_LINK.match(value))
    return value.startswith(("data:image/png", "data:image/jpeg") if tag == "image" else "#")


def _resolve_image(
    element: LexborNode, src: str, attributes: dict[str, str | None], sources: Sources
) -> None:
    name = sources.resolve(src, attributes.get("data-src") or "")
    for attribute in ("src", "data-src"):
        if attribute in attributes:
            del element.attrs[attribute]
    if name is not None:
        element.attrs["src"] = name
    elif not src.lower().startswith(("data:", "javascript:")):
        element.attrs["data-src"] = src  # so that the fault can say what is missing
