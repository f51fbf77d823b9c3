"""Reading a brand file: colours, fonts, a logo, a name and contacts, as JSON or TOML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from anypage.core.colors import to_hex
from anypage.core.document import Brand
from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_text
from anypage.pipeline.inputs import load_pictures, tidy_keys
from anypage.resources import fonts

_ADVICE = (
    'write {"colors": ["#0b5d4b"], "fonts": {"heading": "Lora"}, "logo": "logo.png", "name": "…", '
    '"contacts": {"address": "…", "phone": "…", "email": "…", "web": "…", "details": "…"}}'
)


class Contacts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Where an organisation is, and how to reach it. The address may be a list of lines."""

    address: str | tuple[str, ...] = ""
    phone: str = ""
    email: str = ""
    web: str = ""
    details: str | tuple[str, ...] = ""  # whole lines, such as "Registered charity 1234567"


class Sender(msgspec.Struct, frozen=True):
    """The words of a brand. Unlike its look, they are saved only with a page that prints them."""

    name: str = ""
    contacts: Contacts = Contacts()


class _Fonts(msgspec.Struct, forbid_unknown_fields=True):
    heading: str = ""
    body: str = ""


class _BrandFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str = ""
    colors: list[str] | dict[str, str] = []
    colours: list[str] | dict[str, str] = []
    fonts: dict[str, str] = {}
    logo: Any = None
    contacts: dict[str, Any] = {}


def load_brand(source: StrPath | Mapping[str, Any] | None) -> Brand:
    """A brand from a file or mapping. A file's logo path starts from the file's folder."""
    if source is None:
        return Brand()
    base = Path() if isinstance(source, Mapping) else Path(source).parent
    entry, names, _ = _checked(source)
    colors = entry.colors or entry.colours
    asked = dict.fromkeys((names.heading.strip()[:60], names.body.strip()[:60]))
    return Brand(
        tuple(map(_color, colors.values() if isinstance(colors, dict) else colors)),
        _family(names.heading),
        _family(names.body),
        next(iter(load_pictures([entry.logo], base).values())) if entry.logo else None,
        tuple((name, _family(name)) for name in asked if name and not fonts.bundled(name)),
    )


def load_sender(source: StrPath | Mapping[str, Any] | None) -> Sender:
    """The name and contacts in a brand's file or mapping."""
    entry, _, contacts = _checked(source or {})
    return Sender(entry.name.strip(), contacts)


def _checked(source: StrPath | Mapping[str, Any]) -> tuple[_BrandFile, _Fonts, Contacts]:
    try:
        entry = msgspec.convert(tidy_keys(_fields(source)), _BrandFile)
        names = msgspec.convert(tidy_keys(entry.fonts), _Fonts)
        return entry, names, msgspec.convert(tidy_keys(entry.contacts), Contacts)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"The brand file is not valid: {error}; {_ADVICE}.") from error


def _fields(source: StrPath | Mapping[str, Any]) -> object:
    if isinstance(source, Mapping):
        return source
    toml = Path(source).suffix.lower() == ".toml"
    return (msgspec.toml.decode if toml else msgspec.json.decode)(read_text(source))


def _color(css: str) -> str:
    from PIL import ImageColor

    try:
        red, green, blue = ImageColor.getrgb(css.strip())[:3]
    except ValueError as error:
        raise InputError(f"The brand's {css!r} is not a colour; write it as #rrggbb.") from error
    return to_hex((red, green, blue))


def _family(name: str) -> str:
    return fonts.nearest_family(name.strip()) if name.strip() else ""
