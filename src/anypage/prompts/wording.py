"""Prompt templates, and putting a user's data into them."""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template

from anypage.core.document import Asset
from anypage.models.chat import IMAGE_MARKER
from anypage.resources import fonts

# Trainers and tokenizers would take these for pictures or control tokens in a user's text.
_CONTROL = re.compile(r"<(?=(?:image|video|audio|end_of_\w+|fake_token_\w+|/?s)>|\|)")
_SLOT = "\udfff"  # a lone surrogate: no text that was read from a file holds one


@cache
def _template(name: str) -> Template:
    return Template(files(__package__).joinpath(f"templates/{name}.txt").read_text("utf-8"))


def wording(name: str, /, **values: object) -> str:
    """The text of templates/NAME.txt with its `$fields` filled in."""
    return _template(name).substitute(values)


def font_names() -> str:
    """The typefaces that a model may choose from."""
    return ", ".join(name for name, kind in fonts.FAMILIES.items() if kind != "fallback")


def json_parts(fields: dict[str, object], lead: str = "") -> tuple[str | Asset, ...]:
    """`lead` and then `fields` as one line of JSON, split round each Asset among the values."""
    pictures: list[Asset] = []

    def slot(picture: Asset) -> str:
        pictures.append(picture)
        return _SLOT + IMAGE_MARKER

    line = json.dumps(fields, ensure_ascii=False, default=slot)
    first, *rest = (_CONTROL.sub(r"\\u003c", text) for text in line.split(_SLOT + IMAGE_MARKER))
    return (lead + first, *_alternate(pictures, rest))


def _alternate(pictures: Sequence[Asset], texts: Sequence[str]) -> list[str | Asset]:
    return [part for pair in zip(pictures, texts, strict=True) for part in pair]
