"""`{{column}}` fields in a page, and QR codes."""

import html
import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from urllib.parse import quote

from anypage.core import limits
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.pictures import SVG
from anypage.core.sheets import column_key
from anypage.dialect.parsing import parse
from anypage.dialect.placeholders import FIELD

QR_PREFIX = "qr:"
_QUIET_ZONE = 4  # modules of blank border, as ISO/IEC 18004 requires
# A Page's serialiser double-quotes attributes, and escapes angle brackets in them and in text.
_PART = re.compile(r"<style[^>]*>[^<]*|<!--.*?-->|<title>[^<]*|<[^>]*>|[^<]+", re.DOTALL)
_ATTRIBUTE = re.compile(r'( ([\w:-]+)=")([^"]*\{\{[^"]*)')
_WORDED_ATTRIBUTES = ("alt", "title", "aria-label")
LINK_SCHEME = re.compile(r"https?://|mailto:|tel:", re.IGNORECASE)
# In {{column ? words}}. A column's own name may end in a question mark, or have one after a word.
_IF_TICKED = re.compile(r"\s\?\s+(?=\S)")
# In {{Sale ?or Price}} and {{Price ?if Sale}}. The mark sets them apart from a column's own words.
_OR_ELSE, _IF_FILLED = re.compile(r"\s\?or\s"), re.compile(r"\s\?if\s")
_JOINED = re.compile(r"\s\?(?:or|if)\s")
_TICKS = {"y", "yes", "x", "true", "1", "✓", "✔", "☑", "✅", "ja", "j", "oui", "si", "sí", "sim"}
_NO_TICKS = {"", "n", "no", "false", "0", "-", "–", "☐", "n/a", "nein", "nee", "non", "não"}

Cells = Mapping[str, str]
_Filler = Callable[[Cells, Callable[[str], str]], str]


def qr_asset(text: str, dark: str = "#000000", light: str = "#ffffff") -> Asset:
    """A square, scalable QR code of `text`, with its quiet zone."""
    import segno

    try:
        code = segno.make_qr(text, error="m", encoding=None if text.isascii() else "utf-8")
    except segno.DataOverflowError as error:
        raise InputError(f"{len(text):,} characters do not fit a QR code; shorten them.") from error
    buffer = io.BytesIO()
    code.save(buffer, "svg", scale=10, border=_QUIET_ZONE, dark=dark, light=light, xmldecl=False)
    side = int(code.symbol_size(scale=10, border=_QUIET_ZONE)[0])
    svg = buffer.getvalue().replace(b"<svg ", f'<svg viewBox="0 0 {side} {side}" '.encode(), 1)
    return Asset.of(svg, SVG, side, side)


class Template:
    """A page with fields in its text, alt text, links, picture sources and QR codes.

    Cells are keyed by `column_key`. A value is only ever text: it cannot add markup or fields.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        #: Each field's column key, with its name as written.
        self.fields: dict[str, str] = {}
        #: The keys of those that ask whether a cell is ticked.
        self.ticks: set[str] = set()
        self._sources: list[str] = []
        self._parts = [piece for part in _PART.findall(page.html) for piece in self._cut(part)]

    @property
    def codes(self) -> list[str]:
        """What each QR code with a field encodes."""
        return [s.removeprefix(QR_PREFIX) for s in self._sources if s.startswith(QR_PREFIX)]

    def pictures(self, cells: Cells) -> list[str]:
        """The picture files that a row names."""
        files = (source for source in self._sources if not source.startswith(QR_PREFIX))
        return [substitute(source, cells) for source in files]

    def fill(self, cells: Cells, load: Callable[[str], Asset]) -> Page:
        """The page for one row. `load` gives the picture that a cell names."""
        characters = sum(len(cells[key]) for key in self.fields)
        limits.enforce(characters, limits.MAX_TEXT_CHARS, "characters", "shorten its cells")
        assets = dict(self.page.assets)

        def attach(source: str) -> str:
            drawn = source.startswith(QR_PREFIX)
            written = source.removeprefix(QR_PREFIX)
            if empty := [name for name in _choices_in(written) if not _first_filled(name, cells)]:
                raise InputError(f'"{empty[0].strip()}" is empty, so its picture cannot be shown.')
            asset = (
                qr_asset(fill_address(written, cells))
                if drawn
                else load(substitute(written, cells))
            )
            name = f"{'qr' if drawn else 'picture'}-{asset.digest}"
            assets[name] = asset
            return name

        markup = "".join(p if isinstance(p, str) else p(cells, attach) for p in self._parts)
        return parse(markup, self.page.canvas, assets=assets)

    def _cut(self, part: str) -> Iterator[str | _Filler]:
        """One tag or run of text, as fixed strings and the fillers between them."""
        if "{{" not in part or part.startswith("<!--"):
            yield part
        elif part.startswith("<style"):
            self._refuse(part, "a style sheet")
            yield part
        elif part.startswith("<title>"):
            yield "<title>"
            yield partial(_words, self._noted(part.removeprefix("<title>")), " ")
        elif not part.startswith("<"):
            if "{{" in FIELD.sub("", part):
                raise InputError(
                    f"The field in {html.unescape(part).strip()[:60]!r} is not closed, or has "
                    "markup inside; write it whole, as {{column}}."
                )
            yield partial(_words, self._noted(part), "<br>")
        else:
            done = 0
            for match in _ATTRIBUTE.finditer(part):
                yield part[done : match.end(1)]
                yield self._attribute(match[2], match[3])
                done = match.end()
            yield part[done:]

    def _attribute(self, name: str, value: str) -> str | _Filler:
        if name in _WORDED_ATTRIBUTES:
            return partial(_words, self._noted(value), " ")
        if name == "href":
            address = self._noted(value)
            return lambda cells, _: html.escape(fill_address(address, cells))
        if name == "src":
            self._sources.append(source := self._noted(value))
            return lambda _, attach: attach(source)
        self._refuse(value, f"a {name} attribute")
        return value

    def _noted(self, markup: str) -> str:
        text = html.unescape(markup)
        self.fields |= fields_of(text)
        self.ticks |= ticks_of(text)
        return text

    def _refuse(self, markup: str, place: str) -> None:
        if field := FIELD.search(markup):
            raise InputError(
                f"The field {field[0][:60]} stands in {place}; "
                "put fields in text, alt text, links or the src of an img."
            )


def fields_of(text: str) -> dict[str, str]:
    """The column key of each field in a text, with its name as written."""
    return {column_key(name): name.strip() for name in _names_in(text)}


def substitute(text: str, cells: Cells, encode: Callable[[str], str] = str) -> str:
    """A text with a row's cells in its fields."""

    def value(field: re.Match[str]) -> str:
        name, *words = _IF_TICKED.split(field[0][2:-2], maxsplit=1)
        cell = _first_filled(name, cells)
        return encode((words[0].strip() if ticked(cell) else "") if words else cell)

    return FIELD.sub(value, text)


def optional_in(text: str) -> set[str]:
    """The column key of each field whose cell is expected to be empty at times."""
    parts = [_IF_FILLED.split(field) for field in _choices_in(text)]
    names = [name for own, *tests in parts for name in (*_OR_ELSE.split(own)[:-1], *tests)]
    return set(map(column_key, names))


def ticks_of(text: str) -> set[str]:
    """The column key of each field in a text that prints words where its cell is ticked."""
    return {key for f in FIELD.findall(text) if _IF_TICKED.search(f[2:-2]) for key in fields_of(f)}


def ticked(cell: str) -> bool | None:
    """Whether a cell says yes; None if it says neither yes nor no."""
    word = cell.casefold().strip(" .\ufe0f")
    return True if word in _TICKS else False if word in _NO_TICKS else None


def _names_in(text: str) -> list[str]:
    return [name for choices in _choices_in(text) for name in _JOINED.split(choices)]


def _choices_in(text: str) -> list[str]:
    return [_IF_TICKED.split(field[2:-2])[0] for field in FIELD.findall(text)]


def _first_filled(choices: str, cells: Cells) -> str:
    choices, *conditions = _IF_FILLED.split(choices)
    if not all(_first_filled(condition, cells).strip() for condition in conditions):
        return ""
    own = [cells[column_key(name)] for name in _OR_ELSE.split(choices)]
    return next(filter(str.strip, own), own[0])


def _words(text: str, line_break: str, cells: Cells, _: object) -> str:
    # A character that HTML text cannot hold stands for the cell's line breaks until after escaping.
    filled = substitute(text, cells, lambda cell: "\0".join(cell.replace("\0", "").splitlines()))
    return html.escape(filled).replace("\0", line_break)


def fill_address(text: str, cells: Cells) -> str:
    """Within a web address a value is one component; elsewhere it stands as it is."""
    return substitute(text, cells, partial(quote, safe="@") if LINK_SCHEME.match(text) else str)
