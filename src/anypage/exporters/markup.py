"""What exporters read from a page's markup rather than from its layout."""

import re
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.dialect.fields import LINK_SCHEME

_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z\d]{2,8})*")
_KEPT_IN_LINKS = ":/?#[]@!$&'()*+,;=%"  # Office rejects a file with, say, a space in a link
#: Characters that XML cannot hold.
UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def language_of(tree: LexborHTMLParser) -> str:
    """The page's declared language, if it is a well-formed tag."""
    declared = (tree.root.attributes.get("lang") if tree.root else None) or ""
    return declared if _LANGUAGE.fullmatch(declared) else ""


def words_of(node: LexborNode) -> str:
    """An element's text on one line."""
    parts = (
        " " if inner.tag == "br" else inner.text_content or ""
        for inner in node.traverse(include_text=True)
    )
    return " ".join(UNWRITABLE.sub("", "".join(parts)).replace("\u00ad", "").split())


def office_link(address: str) -> str:
    """A web, mail or phone link as office programs accept it; empty for any other address."""
    return quote(address, _KEPT_IN_LINKS) if LINK_SCHEME.match(address) else ""
