"""markdown-it, set up to keep what people type."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from anypage.core.errors import InputError
from anypage.reading.markdown.simple_tables import simple_table

#: markdown-it silently drops what lies deeper than this; a list takes two levels.
MAX_LEVELS = 100
#: Other words in angle brackets, such as `<your name>` or `List<T>`, are text.
_ELEMENTS = frozenset(
    "a abbr article aside audio b big blockquote body br caption center cite code col colgroup dd "
    "del details div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 head header hr html "
    "i iframe img input ins kbd li link main mark meta nav ol p picture pre q s samp script "
    "section small source span strike strong style sub summary sup svg table tbody td tfoot th "
    "thead time tr tt u ul var video wbr".split()
)
#: Scripts from here up are written without spaces, so their emphasis always touches letters.
_FIRST_UNSPACED = "\u2e80"
_STARS = re.compile(r"\*+")
_NUMBERED = re.compile(r"&#([0-9]{1,5});")


class _AsTyped(MarkdownIt):
    """Leaves addresses as they are. Links that would run a script are dropped when read."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@cache
def parser(*, exact: bool = False) -> MarkdownIt:
    """The parser of ordinary Markdown, or the `exact` one of the form that anypage writes."""
    markdown = _AsTyped("commonmark", {"maxNesting": MAX_LEVELS}).enable(["table", "strikethrough"])
    markdown.inline.ruler.before("emphasis", "inner_stars", _inner_stars)
    if exact:
        markdown.inline.ruler.before("entity", "any_character", _any_character)
        return markdown.disable("reference")
    markdown.block.ruler.before("table", "simple_table", simple_table)
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    return markdown.use(deflist_plugin).use(container_plugin, "div", validate=lambda *_: True)


def parse(text: str, env: dict[str, Any] | None = None, *, exact: bool = False) -> list[Token]:
    """A text's tokens; refused if it nests so deeply that words would be lost."""
    tokens = parser(exact=exact).parse(text, env)
    if any(token.level >= MAX_LEVELS - 1 for token in tokens):
        raise InputError("The Markdown's lists or quotations nest too deeply; flatten them.")
    return tokens


def is_tag(source: str) -> bool:
    """Whether text that starts with `<` is an HTML tag or comment."""
    name = re.match(r"\s*</?([A-Za-z][\w-]*)", source)
    return not name or name[1].lower() in _ELEMENTS


def _inner_stars(state: StateInline, silent: bool) -> bool:
    """Keep a star between letters or digits (A*A*A), and any stars between digits (2**8)."""
    stars = _STARS.match(state.src, state.pos, state.posMax)
    if not stars or not 0 < stars.start() < stars.end() < state.posMax:
        return False
    around = state.src[stars.start() - 1] + state.src[stars.end()]
    in_word = stars[0] == "*" and around.isalnum() and max(around) < _FIRST_UNSPACED
    return (in_word or around.isdigit()) and _take(state, silent, stars[0], stars.end())


def _any_character(state: StateInline, silent: bool) -> bool:
    """Read `&#NUMBER;` for control characters too, which CommonMark replaces."""
    found = _NUMBERED.match(state.src, state.pos, state.posMax)
    if not found or 0xD800 <= int(found[1]) <= 0xDFFF:
        return False
    return _take(state, silent, chr(int(found[1])), found.end())


def _take(state: StateInline, silent: bool, text: str, end: int) -> bool:
    if not silent:
        state.push("text", "", 0).content = text
    state.pos = end
    return True
