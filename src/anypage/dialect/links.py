"""Web and mail addresses that a design prints, made into links in a file and taken back out."""

import re
from html import escape, unescape

from msgspec.structs import replace

from anypage.core.document import Page

_OPENING = '<a data-anypage-link style="all:unset;cursor:pointer" href="{}">'
_ADDED = re.compile(r"<a\s+data-anypage-link\b[^>]*>([^<]*)</a\s*>")
# An author's own link is matched first, so that nothing within it is linked again.
_PRINTED = re.compile(r'<a\b.*?</a>|(<span class="is-address\b[^"]*">)([^<]+)', re.DOTALL)
_MAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_WEB = re.compile(
    r"(?:https?://|www\.)[^\s<>\"]+|(?<![\w@.-])(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|info|biz|app"
    r"|shop|church|school|co|io|uk|ie|ca|au|nz|za|in|us|eu|de|at|ch|fr|es|it|nl|be|se|dk|no|fi|pl"
    r"|pt|br|mx|jp|sg|ke|ng)\b(?![.@-]\w)(?:/[^\s<>\"]*)?"
)


def with_links(page: Page) -> Page:
    """A designed page whose addresses can be clicked. It looks the same."""

    def linked(printed: re.Match[str]) -> str:
        text = unescape(printed[2] or "")
        if "{{" in text or not (found := _MAIL.search(text) or _WEB.search(text)):
            return printed[0]
        address = found[0].rstrip(".,;:!?)'")
        scheme = "mailto:" if found.re is _MAIL else "" if "://" in address else "https://"
        return f"{printed[1]}{_OPENING.format(escape(scheme + address))}{printed[2]}</a>"

    return (
        replace(page, html=_PRINTED.sub(linked, page.html)) if "is-address" in page.html else page
    )


def without_links(html: str) -> str:
    """A saved page as it was designed, so that an edited address never keeps its old target."""
    return _ADDED.sub(r"\1", html)
