"""Lucide's line icons, and which one a text calls for."""

import io
import re
import tomllib
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from importlib.resources import files

from anypage.core.document import Asset
from anypage.core.pictures import SVG

GRID = 24
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]|['’](?=s\b)")  # and the apostrophe of a possessive


def icon_for(text: str) -> str | None:
    """The icon for the first subject in `text`, else for its first label, such as "email"."""
    return next((icon for table in vocabularies() for icon in mentions(text, table)), None)


def icons_for(text: str) -> list[str]:
    """The icon of every subject in `text`, in order of mention."""
    return list(dict.fromkeys(mentions(text, vocabularies()[0])))


@cache
def icon_shapes(name: str) -> str:
    """An icon's SVG shapes on a 24-unit grid, to be stroked with round caps and not filled."""
    svg = _archive().read(f"{name}.svg").decode()
    return " ".join(svg[svg.index(">") + 1 : svg.rindex("</svg>")].split())


def icon_asset(name: str, color: str, stroke: float = 2.0) -> Asset:
    """An icon as an SVG picture, drawn in `color` with lines `stroke` grid units wide."""
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{GRID}" height="{GRID}" '
        f'viewBox="0 0 {GRID} {GRID}" fill="none" color="{escape(color)}" stroke="currentColor" '
        f'stroke-width="{stroke:g}" stroke-linecap="round" stroke-linejoin="round">'
        f"{icon_shapes(name)}</svg>"
    )
    return Asset.of(svg.encode(), SVG, GRID, GRID)


def words_in(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


def by_word(table: Mapping[str, str]) -> dict[str, str]:
    """Turn a table of `name = "word two-words ..."` into the vocabulary that `mentions` reads."""
    return {word: name for name, words in table.items() for word in words.split()}


def mentions(text: str, vocabulary: Mapping[str, str]) -> Iterator[str]:
    """What a vocabulary gives for each word or two-word phrase of `text`, plurals included."""
    words, index = words_in(text), 0
    while index < len(words):
        for length in (2, 1):
            term = "-".join(words[index : index + length])
            if found := next(filter(None, map(vocabulary.get, singulars(term))), None):
                yield found
                break
        index += length


def singulars(term: str) -> tuple[str, ...]:
    """A word, and what it may be the plural of."""
    if not term.endswith("s"):
        return (term,)
    stem = term[:-2] if term.endswith(("ches", "shes", "sses", "xes")) else term[:-1]
    return term, stem, term.removesuffix("ies") + "y"


@cache
def vocabularies() -> tuple[dict[str, str], dict[str, str]]:
    """The icon for each word: of subjects, and of labels."""
    tables = tomllib.loads(files(__package__).joinpath("icons.toml").read_text("utf-8"))
    return by_word(tables["subjects"]), by_word(tables["labels"])


@cache
def _archive() -> zipfile.ZipFile:
    # The package's only public interface is a template tag; its data is one zip of SVG files.
    return zipfile.ZipFile(io.BytesIO(files("lucide").joinpath("lucide.zip").read_bytes()))
