"""Removing from CSS whatever would be fetched."""

import re
from itertools import accumulate
from typing import Any

from selectolax.lexbor import LexborNode

from anypage.core import limits
from anypage.core.errors import InputError
from anypage.dialect.missing import PICTURE_PREFIX, missing_picture
from anypage.dialect.sources import Sources

# CSS can name a resource only through these; a backslash could spell any of them.
_MAY_FETCH = re.compile(r"url\(|src\(|image\(|image-set\(|@import|\\", re.IGNORECASE)
_PLAIN_DATA_URL = re.compile(r"""url\((["']?)(data:[\w/+.-]+;base64,[\w+/=]+)\1\)""")
_MISSING = re.compile(rf"{PICTURE_PREFIX}[\w%/:.~-]*", re.ASCII)
_FONT = re.compile(
    r"^data:(font|application)|\.(woff2?|[ot]tf|eot)\b|\.svg\??[^#]*#", re.IGNORECASE
)
_QUERY = re.compile(r"@(?:media|container)\b[^{};@]*", re.IGNORECASE)
_RISING_RANGE = re.compile(r"\((?=[^()<]*<)([^()>]*)\)")
_NOTHING = "none"


def clean_css(css: str, sources: Sources) -> str:
    """`css` with each `url()` resolved to `url("name")` or removed, and no `@import`."""
    css = _without_brackets(css)
    if css.count("{") > limits.MAX_DEPTH:  # far deeper rules crash the browser
        deepest = max(accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", css)))
        limits.enforce(deepest, limits.MAX_DEPTH, "levels of nested CSS", "close its braces")
    if _MAY_FETCH.search(css):
        import tinycss2

        # Embedded files are taken out first: the tokeniser would spend seconds on each.
        css = _PLAIN_DATA_URL.sub(lambda match: _url(match[2], sources), css)
        try:
            css = _clean(tinycss2.parse_component_value_list(css), sources)
        except RecursionError as error:
            raise InputError("The page's CSS is nested too deeply; simplify it.") from error
    return _without_brackets(css)


def replace_text(sheet: LexborNode, css: str) -> None:
    """Make `css` the contents of a `style` element."""
    for child in list(sheet.iter(include_text=True)):
        child.decompose()
    sheet.insert_child(_without_brackets(css))


def _without_brackets(css: str) -> str:
    """A "<" in a style sheet could open a tag when the page is parsed again."""
    if "<" not in css:
        return css
    css = _QUERY.sub(lambda query: _RISING_RANGE.sub(_falling, query[0]), css.replace("<!--", ""))
    return re.sub(r"\\?<", r"\\3c ", css)


def _falling(condition: re.Match[str]) -> str:
    """A range such as `(20em <= width)` the other way round."""
    terms = reversed(re.split("(<=?)", condition[1]))
    return f"({' '.join(term.strip().replace('<', '>') for term in terms)})"


def _clean(tokens: list[Any], sources: Sources) -> str:
    parts: list[str] = []
    importing = False
    for token in tokens:
        if importing or (token.type == "at-keyword" and token.lower_value == "import"):
            importing = token != ";" and token.type != "{} block"
        elif token.type == "url":
            parts.append(_url(token.value, sources))
        elif token.type == "function":
            parts.append(_function(token, sources))
        elif token.type.endswith(" block"):
            parts.append(f"{token.type[0]}{_clean(token.content, sources)}{token.type[1]}")
        elif token.type == "string":
            parts.append(quoted(token.value))
        elif token.type != "error":
            parts.append(token.serialize())
        else:
            parts.append(" ")
    return "".join(parts)


def _function(token: Any, sources: Sources) -> str:
    from tinycss2.serializer import serialize_identifier

    if token.lower_name in ("url", "src", "image") or token.lower_name.endswith("image-set"):
        first = next((t for t in token.arguments if t.type in ("string", "url", "function")), None)
        if first is None:
            return _NOTHING
        return _function(first, sources) if first.type == "function" else _url(first.value, sources)
    return f"{serialize_identifier(token.name)}({_clean(token.arguments, sources)})"


def quoted(value: str) -> str:
    """A CSS string, in single quotes where possible: they read better inside an attribute."""
    from tinycss2.serializer import serialize_string_value

    escaped = serialize_string_value(value)
    return f'"{escaped}"' if "'" in value else f"'{escaped}'"


def _url(reference: str, sources: Sources) -> str:
    if re.fullmatch(r"#[\w-]+", reference):
        return f"url({reference})"
    if _MISSING.fullmatch(reference):
        return f"url({reference})"
    reference = reference.strip()
    name = sources.resolve(reference)
    if name and not re.search(r'["\\<\n]', name):
        return f'url("{name}")'
    # A font that cannot be read has a stand-in, and a warning of its own.
    return _NOTHING if not reference or _FONT.search(reference) else missing_picture(reference)
